"""The library as a GDExtension, and the GDScript nodes that stand on it."""
