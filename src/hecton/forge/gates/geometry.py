"""Gates on the meshes: sound data, budgets, solids, shading vectors, LODs and bounds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import area_vectors, dot, length
from hecton.assets.model import posed
from hecton.forge.finishing import hinge_clips
from hecton.forge.gates.candidate import Candidate, Finding, at_least, at_most, none_of
from hecton.forge.geometry import topology
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.measure import Outline
from hecton.forge.geometry.mesh import Mesh

_SMALL_PROP_M = 0.5


def sound_data(candidate: Candidate) -> Iterator[Finding]:
    """No other gate can run unless these pass."""
    asset = candidate.asset
    meshes = [mesh for lod in asset.lods for mesh in lod.meshes]
    arrays = [
        a for m in meshes for a in (m.positions, m.normals, m.tangents, m.uv, m.colours, m.weights) if a is not None
    ]
    arrays += [
        asset.bounds,
        *(track for clip in asset.clips for track in clip.tracks),
    ]
    arrays += [np.array([*n.position, *n.rotation]) for n in (*asset.anchors, *asset.sockets)]
    arrays += [np.array([*n.position, *n.rotation, *n.colour, n.range_m]) for n in asset.lights]
    arrays += [np.array(joint.position) for joint in asset.joints] + [c.mesh()[0] for c in asset.colliders]
    yield at_most(
        "finite", sum(int((~np.isfinite(a)).sum()) for a in arrays), 0, "look for a division by zero in the recipe"
    )
    wild = sum(int(((m.faces < 0) | (m.faces >= len(m.positions))).sum()) for m in meshes)
    wild += sum(int((m.joints >= len(asset.joints)).sum()) for m in meshes if m.joints is not None)
    wild += sum(int(((m.materials < 0) | (m.materials >= len(asset.materials))).sum()) for m in meshes)
    yield at_most("indices", wild, 0, "every index must name a vertex, joint or material")


def budgets(candidate: Candidate) -> Iterator[Finding]:
    asset, declared = candidate.asset, candidate.declaration
    ceilings = rules.CLASSES[asset.asset_class].ceilings
    for level, lod in enumerate(asset.modelled_lods):
        ceiling = min(ceilings[min(level, 2)], (declared.ceilings or ceilings)[min(level, 2)])
        fix, excuse = "use fewer pieces, holes or pinned vertices, or give small parts a lower last_lod", ""
        if not candidate.from_recipe and lod.triangles > ceiling:
            border = int((topology.edge_twins(candidate.levels[level].faces) == topology.BORDER).sum())
            fix = "choose a class with a higher ceiling, or give it LODs of your own"
            if "lods" in declared.own:
                excuse = "your own LODs are kept as they are"
            elif border > ceiling / 2 and lod.triangles <= ceiling + 2 * border:
                excuse = f"its {border:,} open edges stay put, so that tiles meet"
        yield replace(at_most("triangles", lod.triangles, ceiling, excuse or fix, f"LOD{level}"), warning=bool(excuse))
    size = float(np.ptp(candidate.levels[0].positions, axis=0).max())
    exempt = declared.lod_policy != "lods" and asset.asset_class in ("prop", "rock_small") and size <= _SMALL_PROP_M
    yield at_least(
        "lods", len(asset.lods), 1 if exempt else 3, "only a prop or small rock under half a metre may go without"
    )
    ratio = max(size / declared.scale_m, declared.scale_m / size)
    yield at_most("scale", ratio, 2, f"the asset is {size:.3g} m across and declares {declared.scale_m:.3g} m")
    heights = [lod.screen_height for lod in asset.lods]
    rises = int((np.diff([1.0, *heights, 0.0]) >= 0).sum())
    yield at_most("lod_switches", rises, 0, "screen heights must fall from each LOD to the next")


def _near(mesh: Mesh, faces: np.ndarray) -> str:
    return f"; one is near {np.round(mesh.centres[faces[0]], 3).tolist()}" if len(faces) else ""


def solids(candidate: Candidate) -> Iterator[Finding]:
    two_sided = np.array([material.two_sided for material in candidate.asset.materials])
    for level, mesh in enumerate(candidate.levels):
        where = f"LOD{level}"
        tiny = np.flatnonzero(mesh.areas < rules.LEAST_AREA * candidate.diagonal_m**2)
        yield at_most("degenerate", len(tiny), 0, f"weld or widen triangles with no area{_near(mesh, tiny)}", where)
        twins = topology.edge_twins(mesh.faces)
        sheet = two_sided[np.array(mesh.surface_names, int)[mesh.surface]] | candidate.declaration.open
        faults = np.flatnonzero((twins == topology.TANGLED) | ((twins == topology.BORDER) & ~np.repeat(sheet, 3)))
        fix = f"close each hole, and let touching pieces overlap, not share an edge{_near(mesh, faults // 3)}"
        yield at_most("closed", len(faults), 0, fix, where)
        pieces, normals = topology.face_regions(twins), area_vectors(mesh.positions, mesh.faces)
        volumes = np.bincount(pieces, dot(normals, mesh.centres - mesh.positions.mean(axis=0))) / 6
        is_closed = np.bincount(np.repeat(pieces, 3), twins < 0) == 0
        # A far blade may flatten to no volume at all, which is not inside out.
        areas = np.bincount(pieces, mesh.areas)
        inverted = (is_closed & (volumes < -0.004 * areas * np.sqrt(areas)))[pieces]
        backwards = inverted | (dot(np.asarray(mesh.normals).sum(axis=1), normals) < 0)
        share = 1.0 if inverted.any() else mesh.areas[backwards].sum() / mesh.areas.sum()
        yield at_most(
            "winding", share, 0.002, f"flip the faces that point inward{_near(mesh, np.flatnonzero(backwards))}", where
        )


def shading(candidate: Candidate) -> Iterator[Finding]:
    meshes = [mesh for lod in candidate.asset.lods for mesh in lod.meshes]
    normals = max(np.abs(length(mesh.normals) - 1).max() for mesh in meshes)
    yield at_most("normals", round(float(normals), 5), rules.UNIT_TOLERANCE, "give every normal a length of 1")
    errors = [np.abs([length(m.tangents[:, :3]) - 1, dot(m.tangents[:, :3], m.normals)]).max() for m in meshes]
    yield at_most(
        "tangents", round(float(max(errors)), 5), rules.UNIT_TOLERANCE, "tangents are unit length and square to normals"
    )
    wrong = sum(
        int((m.tangents[m.faces, 3] != -np.sign(signed_areas(m.uv[m.faces].astype(float)))[:, None]).sum())
        if candidate.asset.shared
        else int((np.abs(m.tangents[:, 3]) != 1).sum())  # the artist's own may be smoothed across a mirrored seam
        for m in meshes
    )
    yield at_most("handedness", wrong, 0, "a tangent's w is 1 or -1, as its UVs wind")
    skins = [mesh.weights for mesh in meshes if mesh.weights is not None]
    error = max((max(np.abs(weights.sum(axis=1) - 1).max(), -weights.min()) for weights in skins), default=0.0)
    yield at_most("skin_weights", abs(error), 1e-4, "each vertex's weights are positive and add up to 1")


def silhouettes(candidate: Candidate) -> Iterator[Finding]:
    limits = rules.THIN_SILHOUETTE if candidate.declaration.thin else rules.SILHOUETTE
    first, *farther = (mesh.positions[mesh.faces] for mesh in candidate.levels)
    outline, own = Outline(first), candidate.declaration.own
    for level, corners in enumerate(farther[:2], 1):
        fix = "keep the parts that make the outline, or give this LOD a mesh of its own"
        finding = at_least("silhouette", outline.overlap(corners), limits[level], fix, f"LOD{level}")
        ceiling = rules.CLASSES[candidate.asset.asset_class].ceilings[level]
        # No mesh within the ceiling can trace more loose pieces than it has triangles for.
        hopeless = (
            not candidate.from_recipe and (candidate.levels[0].pieces().max() + 1) * rules.TRIANGLES_PER_PIECE > ceiling
        )
        yield replace(finding, warning=bool(hopeless) or "lods" in own)


def bounds(candidate: Candidate) -> Iterator[Finding]:
    asset = candidate.asset
    points = [posed(mesh).positions for lod in asset.lods for mesh in lod.meshes]
    for clip in (*asset.clips, *hinge_clips(asset.joints)):
        poses = clip.poses(asset.joints)
        for key in range(0, clip.keys, max(clip.keys // 4, 1)):
            points += [
                posed(mesh, asset.joints, poses[key], clip.weights_at(key)).positions
                for mesh in asset.lods[min(1, len(asset.lods) - 1)].meshes
            ]
    outside = max(np.maximum(asset.bounds[0] - p.min(axis=0), p.max(axis=0) - asset.bounds[1]).max() for p in points)
    yield at_most("bounds", max(outside + asset.sway_m, 0.0), 0, "the bounds must hold every pose and all sway")
    low, high = candidate.levels[0].bounds
    stray = length(np.maximum(np.maximum(low, -high), 0.0)) > 0.25 * candidate.diagonal_m
    yield none_of(
        "pivot", ["the origin is far from the mesh"] * bool(stray), "model about the root, base, grip or first socket"
    )
