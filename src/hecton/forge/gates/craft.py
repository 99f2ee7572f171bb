"""Gates on how manufactured things are modelled: bevels, panels and round cylinders."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.forge.gates.candidate import Candidate, Finding, at_least, at_most
from hecton.forge.geometry import topology
from hecton.forge.geometry.bvh import Bvh, build_bvh
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos_deg
from hecton.forge.geometry.rays import cast_rays

_FLAT_DEG = 0.5
_CHAMFER_DEG = 72.0
"""A one-segment bevel leaves two edges, each no sharper than this."""
_BREAK_STEPS = 12


def craft(candidate: Candidate) -> Iterator[Finding]:
    if not candidate.family.manufactured:
        return
    mesh, camera = candidate.levels[0], candidate.declaration.camera
    twins, tree = topology.edge_twins(mesh.faces), build_bvh(mesh.positions, mesh.faces)
    cosines = topology.edge_cosines(mesh.positions, mesh.faces, twins)
    flat = (twins >= 0) & (cosines >= cos_deg(_FLAT_DEG))
    regions, starts = topology.face_regions(twins, flat), mesh.positions[mesh.faces.ravel()]
    ends = starts[topology.after(np.arange(len(starts)))]
    # Twice the area over the perimeter is the width of a strip, and half that of a square.
    perimeters = np.bincount(np.repeat(regions, 3), length(ends - starts) * ~flat)
    widths = (2 * np.bincount(regions, mesh.areas) / np.maximum(perimeters, 1e-12))[regions]
    raw = _raw_edges(candidate, tree, twins, cosines, widths, (starts + ends) / 2)
    panel, place = _widest_panel(mesh, tree, widths, starts[~flat], ends[~flat], rules.widest_panel_m(camera))
    near = f"; one is near {np.round(raw[0], 3).tolist()}" if len(raw) else ""
    findings = [
        at_most(
            "bevels",
            len(raw),
            0,
            f"bevel edges sharper than {rules.bevel_angle_deg(candidate.asset.asset_class):g}°{near}",
        ),
        at_most(
            "panels",
            panel,
            rules.widest_panel_m(camera),
            f"break the flat panel near {place} with ribs, seams or bolts",
        ),
    ]
    if candidate.cylinder_sides:
        findings.append(
            at_least("cylinders", min(candidate.cylinder_sides), rules.least_sides(camera), "give cylinders more sides")
        )
    yield from (replace(finding, warning=not candidate.from_recipe) for finding in findings)


def _in_view(mesh: Mesh, tree: Bvh, points: Array, outward: Array) -> Array:
    """False for points buried in another piece, or pressed against one."""
    face, distance, _ = cast_rays(tree, points + 1e-4 * outward, outward)
    from_inside = dot(area_vectors(mesh.positions, mesh.faces[face]), outward) > 0
    return np.asarray((face < 0) | (~from_inside & (distance > 0.002)))


def _raw_edges(candidate: Candidate, tree: Bvh, twins: Array, cosines: Array, widths: Array, middles: Array) -> Array:
    """The middles of sharp, convex, visible edges that have room for a bevel and lack one."""
    mesh, (narrowest, widest) = candidate.levels[0], rules.BEVEL_WIDTHS_M[candidate.declaration.bevel]
    normals = unit(area_vectors(mesh.positions, mesh.faces))
    edges = np.flatnonzero(
        (twins > np.arange(len(twins))) & (cosines < cos_deg(rules.bevel_angle_deg(candidate.asset.asset_class) + 0.01))
    )
    here, there = edges // 3, twins[edges] // 3
    narrower = np.minimum(widths[here], widths[there])
    raw = dot(mesh.centres[there] - middles[edges], normals[here]) < 0
    raw &= narrower * rules.BEVEL_SHARE >= narrowest
    raw &= (cosines[edges] < cos_deg(_CHAMFER_DEG)) | (narrower > 1.5 * widest)
    for socket in candidate.asset.sockets:  # a mating face keeps its sharp rim, so that modules meet with no groove
        x, y, z, w = socket.rotation
        outward = (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))
        raw &= np.abs(dot(middles[edges] - socket.position, outward)) > 1e-4
    points = middles[edges[raw]]
    return np.asarray(points[_in_view(mesh, tree, points, unit(normals[here[raw]] + normals[there[raw]]))])


def _widest_panel(
    mesh: Mesh, tree: Bvh, widths: Array, starts: Array, ends: Array, limit_m: float
) -> tuple[float, list[float]]:
    """The diameter of the largest visible flat circle that no edge of any piece comes into, and where it is."""
    from scipy.spatial import KDTree

    wide = np.flatnonzero(widths > 0.4 * limit_m)
    steps = np.arange(0.5, _BREAK_STEPS) / _BREAK_STEPS
    weights = np.array([(u, v, 1 - u - v) for u in steps for v in steps if u + v <= 1])
    points = (mesh.positions[mesh.faces[wide]][:, None] * weights[..., None]).sum(axis=2).reshape(-1, 3)
    outward = np.repeat(unit(area_vectors(mesh.positions, mesh.faces[wide])), len(weights), axis=0)
    points = points[_in_view(mesh, tree, points, outward)]
    if not len(points):
        return 0.0, []
    counts = np.ceil(length(ends - starts) * _BREAK_STEPS / limit_m).astype(int)
    edge = np.repeat(np.arange(len(starts)), counts)
    share = (np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]) / counts[edge]
    clear = KDTree(starts[edge] + (ends - starts)[edge] * share[:, None]).query(points)[0]
    return 2 * float(clear.max()), np.round(points[clear.argmax()], 3).tolist()
