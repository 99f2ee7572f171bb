"""Writers for Godot 4's text formats."""
