"""The dive in a window."""
