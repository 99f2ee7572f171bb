"""Records, the vault, signals, saves and black boxes."""
