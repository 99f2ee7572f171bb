"""A scenario as a scene in a Unity project."""
