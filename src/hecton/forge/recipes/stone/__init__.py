"""The blocks, rubble and crusts that the built-in rocks share."""
