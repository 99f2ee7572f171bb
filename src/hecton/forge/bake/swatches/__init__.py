"""The generated substances, each drawn as a height, a shade and a roughness that tile."""
