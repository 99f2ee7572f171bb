"""Bodies: their spines, how they steer round things, and how they swim."""
