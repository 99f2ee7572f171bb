"""Offline asset authoring."""
