"""The built-in recipes, one to a module. Packages, and modules whose names start with `_`, hold shared parts."""
