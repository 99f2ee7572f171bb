"""A whole scenario as a Godot scene: `composing.py` joins its terrain, dressing, water and life."""
