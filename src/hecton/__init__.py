"""Assets, creatures and data for underwater games."""
