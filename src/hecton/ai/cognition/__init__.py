"""What creatures sense, remember, want and decide."""
