"""Pacing: stress, tokens, phases, and permission to spawn and to attack."""
