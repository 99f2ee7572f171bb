"""Why a creature does what it does, and why not something else."""
