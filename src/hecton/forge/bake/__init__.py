"""Baking the dense source, and its painted surfaces, onto a game mesh."""
