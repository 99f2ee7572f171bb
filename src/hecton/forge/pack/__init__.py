"""A user's own mesh, read, repaired and turned into a recipe for the same pipeline."""
