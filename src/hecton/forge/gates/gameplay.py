"""Gates on what a game relies on: colliders, openings, anchors, joints, clips, prefab settings and the manifest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import area_vectors, dot, length, rotate, unit
from hecton.assets.model import Asset
from hecton.assets.names import plain_name
from hecton.assets.nodes import Collider, Marker
from hecton.forge.colliders.aiming import Aim
from hecton.forge.colliders.fitting import STOPS_A_DIVER_M
from hecton.forge.colliders.gaps import MOST_BOXES
from hecton.forge.gates.candidate import Candidate, Finding, at_least, at_most, manifest_hash, none_of
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.rays import nearest_points
from hecton.forge.geometry.topology import edge_twins

_LONGEST_NAME = 48
_MANIFEST_KEYS = (
    "seed",
    "generator",
    "quality",
    "lane",
    "family",
    "declaration",
    "lods",
    "materials",
    "textures",
    "paths",
)


def _is_fit(name: str, is_free: bool) -> bool:
    """A clip's name is any line of text. Other names become parts of paths."""
    is_plain = name[:1].isalpha() and plain_name(f"{name}x") == f"{name}x" and len(name) <= _LONGEST_NAME
    return bool(name) and name.isprintable() if is_free else is_plain


def structure(candidate: Candidate) -> Iterator[Finding]:
    """Names and references, which the other gates follow."""
    asset, faults = candidate.asset, []
    for kind in ("colliders", "anchors", "sockets", "joints", "clips", "lights"):
        names = [node.name for node in getattr(asset, kind)]
        faults += [f"'{name}' is no plain name" for name in names if not _is_fit(name, kind == "clips")]
        faults += [f"two {kind} are called '{name}'" for name, n in Counter(map(str.casefold, names)).items() if n > 1]
    known: list[str | None] = [None]
    for joint in asset.joints:
        faults += [f"joint '{joint.name}' comes before its parent"] * (joint.parent not in known)
        faults += [f"joint '{joint.name}' has a reserved prefix"] * joint.name.startswith(
            ("LOD_", "COL_", "ANCHOR_", "SOCKET_")
        )
        known.append(joint.name)
    carried: list[Collider | Marker] = [*asset.colliders, *asset.anchors, *asset.sockets, *asset.lights]
    faults += [f"'{node.name}' hangs on no joint" for node in carried if node.parent not in known]
    for light in asset.lights:
        faults += [f"light '{light.name}' has the node name of a joint"] * (f"LIGHT_{light.name}" in known)
        is_sound = min(light.colour) >= 0 and min(light.strength, light.range_m) > 0 and 0 <= light.cone_deg < 180
        faults += [f"light '{light.name}' needs a colour, a range, and a cone under 180°"] * (not is_sound)
    for clip in asset.clips:
        tracks = [*clip.rotations.items(), *clip.offsets.items(), *clip.scales.items()]
        faults += [f"clip '{clip.name}' moves '{name}', which is no joint" for name, _ in tracks if name not in known]
        lengths = set(map(len, clip.tracks))
        faults += [f"clip '{clip.name}' needs tracks of one length"] * (
            len(lengths) != 1 or min(lengths) < 2 or clip.seconds <= 0
        )
    yield none_of("nodes", faults, "names are letters, digits and underscores, used once, and parents exist")


def _is_convex_solid(collider: Collider) -> bool:
    vertices, faces = collider.mesh()
    normals = unit(area_vectors(vertices, faces))
    heights = dot(vertices[None] - vertices[faces[:, 0], None], normals[:, None])
    return bool((edge_twins(faces) >= 0).all() and heights.max() < 1e-3 * np.ptp(vertices) and heights.min() < 0)


def _collider_faults(asset: Asset, is_free: bool) -> Iterator[str]:
    """`is_free` lets colliders be of any kind and number."""
    budget = rules.CLASSES[asset.asset_class]
    hulls = [collider for collider in asset.colliders if collider.kind == "hull"]
    if not asset.colliders:
        yield "there is none"
    if len(hulls) > budget.hulls and not is_free:
        yield f"{len(hulls)} hulls"
    for collider in asset.colliders:
        if collider.kind not in budget.colliders and not is_free:
            yield f"'{collider.name}' is a {collider.kind}"
        elif collider.kind == "hull" and len(collider.faces) >= asset.lods[0].triangles and not is_free:
            yield f"'{collider.name}' is as detailed as LOD0"
        elif collider.kind != "hull" and (min(collider.size) if collider.kind == "box" else collider.radius) <= 0:
            yield f"'{collider.name}' has no size"
        elif collider.kind == "hull" and not _is_convex_solid(collider):
            yield f"'{collider.name}' is not a convex solid"
        if asset.asset_class == "fauna" and collider.parent is None:
            yield f"'{collider.name}' is on no bone"
    if asset.asset_class.startswith("flora") and not any(collider.trigger for collider in asset.colliders):
        yield "there is no trigger at the root"


def colliders(candidate: Candidate) -> Iterator[Finding]:
    asset = candidate.asset
    budget = rules.CLASSES[asset.asset_class]
    # The artist's colliders are kept, and boxes that leave a gap open come before the class's hulls.
    is_free = "colliders" in candidate.declaration.own or (
        not candidate.from_recipe and all(c.kind == "box" for c in asset.colliders)
    )
    kinds = f"a {asset.asset_class} has: {', '.join(budget.colliders)}"
    yield none_of("colliders", list(_collider_faults(asset, is_free)), kinds)
    triangles = sum(len(collider.faces) for collider in asset.colliders)
    yield replace(at_most("hull_triangles", triangles, budget.hull_triangles, "use simpler hulls"), warning=is_free)
    if not candidate.from_recipe and "colliders" not in candidate.declaration.own:
        yield at_most("collider_count", len(asset.colliders), MOST_BOXES - 1, "split the model, or give it colliders")
    fixed = [collider.mesh() for collider in asset.colliders if not collider.trigger and collider.parent is None]
    for opening in candidate.openings:
        half = max(opening.height / 2 - opening.radius, 0.0)
        line = rotate(np.linspace(-half, half, 64)[:, None] * (0, 0, 1), opening.rotation) + opening.centre
        clearance = candidate.diagonal_m + opening.radius
        for vertices, faces in fixed:
            outside = (dot(line[:, None] - vertices[faces[:, 0]], area_vectors(vertices, faces)) > 0).any(axis=1)
            clearance = min(clearance, (nearest_points(build_bvh(vertices, faces), line)[1] * outside).min())
        yield at_least("openings", clearance, opening.radius, "move the colliders that block it", opening.name)


def aim(candidate: Candidate) -> Iterator[Finding]:
    """A tool that is aimed at what is seen must meet a collider, and near that place."""
    asset, declared = candidate.asset, candidate.declaration
    is_soft = asset.asset_class.startswith("flora") and not (declared.stony and declared.scale_m >= STOPS_A_DIVER_M)
    if is_soft or "colliders" in declared.own or not (candidate.from_recipe or asset.family == "fauna"):
        return
    gaps = np.abs(Aim(candidate.aimed_at, grounded=asset.family != "fauna").gaps(asset.colliders))
    met, fix = gaps[np.isfinite(gaps)], "add colliders, or name none and they are fitted"
    share = len(met) / max(len(gaps), 1)
    if asset.family == "fauna":
        yield replace(at_least("hitboxes", share, rules.HITBOX_COVER, fix), warning=not candidate.from_recipe)
        return
    yield at_least("collider_cover", share, rules.COLLIDER_COVER, fix)
    least_m, of_diagonal = rules.COLLIDER_GAP.get(asset.asset_class, rules.COLLIDER_GAP[""])
    limit_m = max(least_m, of_diagonal * candidate.diagonal_m)
    gap_m = float(np.quantile(met, 0.95)) if len(met) else 0.0
    yield at_most(
        "collider_fit", gap_m, limit_m, "follow the surface more closely, or name no colliders and they are fitted"
    )


def prefab(candidate: Candidate) -> Iterator[Finding]:
    asset = candidate.asset
    faults = [f"'{a.name}' is no verb" for a in asset.anchors if a.name.partition("_")[0] not in rules.VERBS]
    faults *= candidate.from_recipe  # a team names its own anchors
    for anchor in asset.anchors:
        gap = length(anchor.position - np.clip(anchor.position, *asset.bounds))
        faults += [f"'{anchor.name}' is far from the asset"] * bool(gap > 0.25 * candidate.diagonal_m)
    yield none_of("anchors", faults, f"anchors lie on the asset, and are named {', '.join(rules.VERBS)}, or like Cut_2")
    faults = [f"layer {asset.layer}"] * (not 0 <= asset.layer <= 31)
    faults += [f"tag {asset.tag!r}"] * (not asset.tag.strip() or not asset.tag.isprintable())
    moves = candidate.declaration.movable or any(mesh.joints is not None for mesh in asset.lods[0].meshes)
    faults += ["static, yet it moves"] * (moves and asset.static_flags != 0)
    faults += ["batched, yet it sways"] * (asset.sway_m > 0 and bool(asset.static_flags & rules.STATIC_BATCHING))
    yield none_of("prefab", faults, "the layer is 0 to 31, the tag is named, and only what never moves is static")
    faults = [f"no {key}" for key in _MANIFEST_KEYS if key not in candidate.manifest]
    try:
        manifest_hash(candidate.manifest)
    except (TypeError, ValueError) as error:
        faults.append(str(error))
    yield none_of("manifest", faults, "the manifest is whole, and holds only plain finite values")
