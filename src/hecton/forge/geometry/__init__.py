"""Mesh algorithms: topology, simplification, unwrapping, packing and ray tracing."""
