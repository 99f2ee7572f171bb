"""The compiled subset."""
