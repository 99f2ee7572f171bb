"""Colliders for an asset whose recipe or file names none."""
