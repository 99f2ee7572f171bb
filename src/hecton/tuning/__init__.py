"""The designer's loop: searching for settings that meet goals."""
