"""The parts, hull sections and finishes that manufactured recipes are assembled from."""
