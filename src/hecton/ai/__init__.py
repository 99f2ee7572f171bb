"""The Director, cognition, navigation and swarms. `hecton.World` is the way in."""
