"""Gates on UVs, maps, materials and vertex channels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array
from hecton.assets.model import CELL_UNITS
from hecton.forge.gates.candidate import Candidate, Finding, at_least, at_most, none_of
from hecton.forge.geometry import topology
from hecton.forge.geometry.charts import stretches
from hecton.forge.geometry.raster import nearest_filled, rasterise

_LEAST_COLOUR_SPREAD = 2.0
"""In 255ths: the mean distance of a texel from the mean colour."""
_LEAST_CHANNEL_RANGE = 8
_MOST_BAKED_LIGHT = 0.3


def stretch(candidate: Candidate) -> Iterator[Finding]:
    flipped = 0
    for level, mesh in enumerate(candidate.levels):
        errors = stretches(mesh.positions[mesh.faces], candidate.uv(level) * (1, -1))
        share = mesh.areas[errors <= rules.STRETCH[level]].sum() / mesh.areas.sum()
        fix = f"this share of the surface must be within {rules.STRETCH[level]:.0%} of the mean density"
        yield at_least("uv_stretch", share, rules.STRETCH_SHARE, fix, f"LOD{level}")
        flipped += int(np.isinf(errors).sum())
    yield at_most("uv_flipped", flipped, 0, "no face may be mirrored in a baked map")
    asset, area = candidate.asset, float(candidate.levels[0].areas.sum())
    least = rules.least_density(asset.family, asset.asset_class, candidate.declaration.camera, area, candidate.quality)
    fix = "declare a lower cells_across, or use fewer small pieces" if candidate.from_recipe else "scale or split it"
    # A user's mesh keeps its size, and one that overflows a whole page can be given no more texels.
    beyond_a_page = not candidate.from_recipe and candidate.side_px == asset.page_size and area > rules.LARGE_SURFACE_M2
    is_kits_choice = asset.cell.side < CELL_UNITS // candidate.declaration.cells_wanted
    fix = "the kit gives it a smaller cell than its recipe asks for; lower its cells_across" if is_kits_choice else fix
    yield replace(at_least("texel_density", candidate.density, least, fix), warning=beyond_a_page or is_kits_choice)


def _narrowest_gap(islands: Array) -> float:
    """The least distance between texels of two islands; twice the distance to the cell's edge counts too."""
    filled = islands >= 0
    if not filled.any():
        return 0.0
    rows, columns = nearest_filled(filled)
    owner, used = islands[rows, columns], np.flatnonzero(filled.any(axis=0) | filled.any(axis=1))
    gap = 2.0 * min(used[0], len(islands) - 1 - used[-1]) + 1.0
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        meet = owner[here] != owner[there]
        dy, dx = rows[here][meet] - rows[there][meet], columns[here][meet] - columns[there][meet]
        gap = min(gap, np.sqrt(dx * dx + dy * dy).min(initial=np.inf))
    return float(gap)


def islands(candidate: Candidate) -> Iterator[Finding]:
    corners, labels, count = [], [], 0
    for level, mesh in enumerate(candidate.levels):
        if candidate.asset.lods[level].own_islands:
            twins = topology.edge_twins(mesh.faces)
            labels.append(topology.face_regions(twins, topology.continuous(candidate.uv(level), twins)) + count)
            corners.append(candidate.uv(level) * candidate.side_px)
            count = labels[-1].max() + 1
    owner, overlaps = rasterise(np.concatenate(corners), candidate.side_px)
    yield at_most("uv_overlap", overlaps, 0, "each texel of a baked map belongs to one face")
    gap = _narrowest_gap(np.append(np.concatenate(labels), np.int32(-1))[owner])
    yield at_least(
        "island_gap", gap, rules.ISLAND_GAP.get(candidate.asset.page_size, 24), "pack the islands further apart"
    )
    colours = candidate.asset.maps["BaseColor"][::2, ::2][owner[::2, ::2] >= 0, :3].astype(np.float64)
    spread = np.abs(colours - colours.mean(axis=0)).mean() if len(colours) else 0.0
    yield at_least("flat_colour", spread, _LEAST_COLOUR_SPREAD, "vary the colour with wear, growth and grain")


def materials(candidate: Candidate) -> Iterator[Finding]:
    asset = candidate.asset
    faults = [f"'{shared.slot}' is no slot" for shared in asset.shared if shared.slot not in rules.SLOTS]
    slots = len(asset.materials) - (len(asset.lods) - len(asset.modelled_lods))
    faults += [f"{slots} slots"] * (not 1 <= slots <= rules.MOST_SLOTS)
    faults += ["a page of its own, and no hero"] * (
        not asset.cell.page.startswith("Atlas") and not candidate.declaration.hero
    )
    yield none_of("material_slots", faults, f"use at most four shared materials: {', '.join(rules.SLOTS)}")
    yield at_most(
        "page_size", asset.page_size, max(rules.page_size(candidate.quality), 2048), "only ultra has pages of 4096"
    )
    faults = [f"no {role} map" for role in ("BaseColor", "Normal", "Mask") if role not in asset.maps]
    for role, settings in candidate.imports.items():
        actual = {**settings["mipmaps"], **settings}
        wanted = {**rules.TEXTURE_IMPORT[role], "enableMipMap": 1, "textureShape": 1}
        faults += [f"{role} has {key} {actual[key]}" for key, value in wanted.items() if actual[key] != value]
        faults += [f"{role} is shrunk on import"] * (settings["maxTextureSize"] < asset.page_size)
    yield none_of(
        "texture_import", faults, "only colour and emission are sRGB, and only the normal map is typed as one"
    )
    for name, unevenness in candidate.baked_light.items():
        fix = "this texture seems to have light baked in; use an evenly lit one"
        yield replace(at_most("baked_light", unevenness, _MOST_BAKED_LIGHT, fix, name), warning=True)


def vertex_channels(candidate: Candidate) -> Iterator[Finding]:
    colours, family = np.concatenate([mesh.colours for mesh in candidate.asset.lods[0].meshes]), candidate.family
    for name in family.varying:
        fix = f"tag the mesh with a '{name}' attribute, or paint one, that varies"
        finding = at_least(
            "flat_channel", np.ptp(colours[:, family.channels.index(name)]), _LEAST_CHANNEL_RANGE, fix, name
        )
        yield replace(finding, warning=not candidate.from_recipe)
    if candidate.asset.family in ("flora", "coral") and candidate.from_recipe:
        yield at_most("sway", colours[:, 0].min(), 0, "roots do not sway", "roots")
        if candidate.declaration.stony:
            yield at_most("sway", colours[:, 0].max(), rules.STONY_SWAY, "stony coral barely sways", "tips")
        else:
            yield at_least(
                "sway", colours[:, 0].max(), rules.SOFT_TIP_SWAY, "soft tips sway fully; or declare it stony", "tips"
            )
