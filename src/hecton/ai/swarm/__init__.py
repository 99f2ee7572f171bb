"""Schools, which are truth, and their single fish, which are presentation."""
