"""Forging a scenario's kit and baking its level."""
