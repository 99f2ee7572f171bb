"""A plain billet, and ways to pick out the faces of a turned part."""

from hecton.forge import toolkit as tk


def billet(radius_m: float, start_z: float, end_z: float) -> list[tuple[float, float]]:
    """The lathe profile of a plain, solid cylinder."""
    return [(0, start_z), (radius_m, start_z), (radius_m, end_z), (0, end_z)]


def tipped(mesh: tk.Mesh, surface: str, beyond_z: float) -> tk.Mesh:
    """With another surface on its +Z end."""
    return mesh.painted(surface, mesh.centres[:, 2] > beyond_z)


def corner_radii(mesh: tk.Mesh) -> tk.Array:
    """How far each face's corners (n, 3) are from the Z axis."""
    return tk.length(mesh.positions[mesh.faces] * (1, 1, 0))
