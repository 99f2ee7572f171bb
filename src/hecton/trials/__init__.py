"""Generated games: proof of fairness and liveness that does not depend on the sample."""
