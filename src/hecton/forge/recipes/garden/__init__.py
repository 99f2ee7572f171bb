"""What the built-in plants and corals share."""
