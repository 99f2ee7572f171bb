"""The Director, cognition, navigation and swarms."""
