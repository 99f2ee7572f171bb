"""The seabed as a volume of rock: its slope, its landmarks and its biomes. See `docs/terrain.md`.

Every value is a function of the scenario and a place alone, in arithmetic that is the same on every machine, so any
piece of the world can be made without the rest.
"""
