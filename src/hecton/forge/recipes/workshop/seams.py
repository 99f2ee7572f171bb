"""What a hull's plating wears: seams, ribs, patches, pipe entries and its livery."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.trims import SHEET_PX, STRIPS, on_strip
from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.finishes import Livery
from hecton.forge.recipes.workshop.hulls import ACCENT, HALF_FLAT, SKIN_M, WALL_M, on_flat, section
from hecton.forge.recipes.workshop.tooling import band_round
from hecton.forge.toolkit import X, Y, Z

_HALF_PLATE_M = HALF_FLAT * SKIN_M - 0.1
_ROWS = (
    ("seam", _HALF_PLATE_M + 0.03, 0.045),
    ("rivets", _HALF_PLATE_M - 0.015, 0.04),
    ("rivets", -_HALF_PLATE_M, 0.04),
)
"""Along each flat: the strip, how far it lies from the middle, and its width."""
_END_ROW_M = 0.17
"""From a bay's end to the rivets across it."""
_SHOULDERS_DEG = (45, 135)
_STRIPE_Y = (0.58, 0.8)
_PANELS = (("accent", -0.24, 0.33, (0, 0.5, 1)), ("plate", 0.165, 0.48, (0, 0.68, 1)))
"""Each row's paint, its place up the shoulder, its height, and where its panels meet as shares of the bay."""
_PRESSING = ((0.0, -0.004), (-0.01, 0.028), (-0.066, 0.028), (-0.08, 0.01))
"""From a panel's edge, over its rim and into its sunken middle."""
_GAP_M, _CORNER_M, _BOLT_M, _BOLT_IN_M = 0.016, 0.06, 0.042, 0.052
CONDUIT_TRIANGLES, CLADDING_TRIANGLES = 340, 550
"""For one shoulder of a bay, and for both."""
_CONDUIT_M, _CONDUIT_LIFT_M = 0.16, 0.018
"""How far above the middle of the shoulder it runs, and how far the cladding lifts it."""
_CLEAT = (
    (-0.01, -0.085),
    (0.01, -0.085),
    (0.012, -0.052),
    (0.044, -0.036),
    (0.044, 0.036),
    (0.012, 0.052),
    (0.01, 0.085),
    (-0.01, 0.085),
)
_STRAP_M, _STRAP_AT = (0.16, 0.018), 0.7
"""A butt strap's width and height, and its place as a share of the bay."""


def _axis(z: ArrayLike) -> tk.Array:
    return np.multiply(Z, z)


def fit_seams(works: Assembly, start_z: float, end_z: float, is_clad: bool = False) -> None:
    """The joints between one bay's plates: a seam and rivets along each flat, and rivets across its ends.

    Shoulders that are clad get none.
    """
    for degrees in (one for one in range(-45, 226, 45) if not (is_clad and one in _SHOULDERS_DEG)):
        out, across = tk.rotate([X, Y], tk.turn(Z, degrees))
        middle, reach = SKIN_M * out, (_HALF_PLATE_M - 0.05) * across
        for strip, aside_m, width_m in _ROWS:
            row = middle + aside_m * across
            works.trim(strip, row + _axis(start_z), row + _axis(end_z), out, width_m, 0.012)
        if degrees in _SHOULDERS_DEG:
            _fit_strap(works, middle + _axis(tk.mix(start_z, end_z, _STRAP_AT)), out, across)
        for z in (start_z + _END_ROW_M, end_z - _END_ROW_M):
            works.trim("rivets", middle - reach + _axis(z), middle + reach + _axis(z), out, 0.04, 0.012)


def _bolt_head() -> tk.Mesh:
    """One from the trim sheet, on a square. Projected onto a panel's corner, it would be cut into a dozen pieces."""
    square = tk.oblong(1.0, 1.0)
    mesh = tk.Mesh(tk.flat(_BOLT_M * square, 0.002), np.array([(0, 1, 2), (0, 2, 3)]))
    uv = (square * (1, -1) + (1, 0.5)) * (STRIPS["bolts"][1] / SHEET_PX[0], 1)
    return replace(mesh, uv=on_strip("bolts", uv)[mesh.faces])


def fit_cladding(works: Assembly, degrees: float, start_z: float, end_z: float, is_pressed: bool) -> None:
    """Two rows of panels, bolted to one bay's shoulder. Flat ones take a fifth of the triangles of pressed ones."""
    for surface, row_m, tall_m, butts in _PANELS:
        for low, high in pairwise(tk.mix(start_z + _END_ROW_M, end_z - _END_ROW_M, np.array(butts))):
            size, middle = np.array([high - low, tall_m]) - _GAP_M, (low + high) / 2
            outline = tk.oblong(size[0], size[1], _CORNER_M * is_pressed, 1)
            panel = works.tool.pressing(outline, _PRESSING if is_pressed else _PRESSING[:2], surface)
            works.add(on_flat(panel.moved((0, row_m, 0)), degrees, middle), last_lod=0)
            corners = product(*np.outer(size / 2 - _BOLT_IN_M, (-1, 1)))
            heads = tk.join(_bolt_head().moved((x, row_m + y, _PRESSING[1][1])) for x, y in corners)
            works.skin(tk.Beam(on_flat(heads, degrees, middle), None, 0))


def _fit_strap(works: Assembly, at: tk.Array, out: tk.Array, across: tk.Array) -> None:
    """A strip over the butt between two plates, riveted to each."""
    (wide_m, high_m), reach = _STRAP_M, (_HALF_PLATE_M - 0.05) * across
    strap = tk.box((wide_m, 2 * _HALF_PLATE_M - 0.08, 2 * high_m)).painted("paint")
    works.add(strap.placed(at, out, across), last_lod=0)
    for row in (at + high_m * out + _axis(z) for z in (-0.042, 0.042)):
        works.trim("rivets", row - reach, row + reach, out, 0.034, 0.003)


def fit_rib(works: Assembly, z: float) -> None:
    """A frame that stands proud of the plating on both sides."""
    works.add(fittings.rib(works.tool, section(), 0.14, 0.22).moved((0, 0, z)), last_lod=1)
    works.add(fittings.rib(works.tool, section(SKIN_M - WALL_M), -0.07, 0.16).moved((0, 0, z)), last_lod=0)
    works.ribbon("channel", band_round(section(), (0.14, z + 0.063), (0.14, z - 0.063)))


def fit_conduit(works: Assembly, degrees: float, start_z: float, end_z: float, random: np.random.Generator) -> None:
    """Across one bay's shoulder: two cables in saddles, which loop through a junction box."""
    tool, side, box_x = works.tool, np.sign(90 - degrees), random.uniform(-0.12, 0.12) * (end_z - start_z)
    half, row = (end_z - start_z) / 2, _CONDUIT_M
    pieces = [tool.block((box_x, row, 0.03), (0.26, 0.2, 0.14), "frame", 0.02)]
    xs, droop = np.linspace(0.02 - half, half - 0.02, 7), np.array([0, 0.8, 0.3, 0, 0.3, 0.8, 0])
    for lane, surface in ((-0.024, "hose"), (0.024, "primer")):
        path = np.column_stack([xs, row + lane - random.uniform(0, 0.016) * droop, np.full(len(xs), 0.02)])
        pieces.append(tk.sweep(path, 0.018, profile=tk.circle(8), run=tk.arc_lengths(path) / 0.03).painted(surface))
    cleats = (replace(tool, level=1).cheek(_CLEAT, 0.035, "steel", 0.0, x) for x in box_x + np.array([-0.4, 0.4]))
    pieces += [cleat.moved((0, row, 0)) for cleat in cleats]
    middle = (start_z + end_z) / 2
    works.add(on_flat(tk.join(pieces).moved((0, 0, _CONDUIT_LIFT_M)), degrees, middle), last_lod=0)
    out, across = tk.rotate([X, Y], tk.turn(Z, degrees))
    lid = (SKIN_M + _CONDUIT_LIFT_M + 0.1) * out + row * side * across + _axis(middle - side * box_x)
    works.emblem("caution" if random.random() < 0.5 else "access", lid, out, 0.16, depth_m=0.005)


def fit_patch(works: Assembly, random: np.random.Generator, degrees: float, z: float) -> None:
    """A plate welded on askew, over a leak in one flat."""
    patch = fittings.patch(works.tool, random.uniform(0.3, 0.45), random.uniform(0.24, 0.3))
    works.add(on_flat(patch.turned(Z, random.uniform(-9, 9)).moved((0, -0.15, 0.03)), degrees, z), last_lod=0)


def fit_entry(works: Assembly, at: ArrayLike, outward: ArrayLike, pipe_m: float) -> None:
    """Where a pipe goes through the plating: a sleeve on a bolted pad."""
    sleeve = np.array([(0, -0.3), (2.0, -0.3), (2.0, 0.2), (1.3, 0.2), (1.2, 0.9), (0, 0.9)]) * pipe_m
    works.add(works.tool.lathe(sleeve, "frame", 16).placed(at, outward), last_lod=0)
    down, aside = tk.rotate([(0, -1, 0), X], tk.facing(outward))
    stain = np.add(at, 3.4 * pipe_m * down)
    works.trim("leak", stain - 1.3 * pipe_m * aside, stain + 1.3 * pipe_m * aside, outward, 3.2 * pipe_m, 0.012)
    works.emblem("flange", np.add(at, 0.2 * pipe_m * tk.unit(outward)), outward, 4 * pipe_m, depth_m=0.004)


def dark_bellied(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """With antifouling paint below the windows."""
    return paint.layer(tk.band(t.position[:, 1], -9, -0.64, t), colour="#4a5a62")


def faded(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """As dull as the plating that it is fixed to, with silt in its creases."""
    return paint.tinted(0.84).layer(0.6 * tk.smoothstep(-0.05, -0.5, t.curvature), colour="#4c4030", roughness=0.9)


def livery(bay_m: float) -> Livery:
    """Plates that differ a little, a stripe along the shoulder, and a dark belly."""

    def paint_hull(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T
        paint = paint.layer(tk.band(y, *_STRIPE_Y, t), colour=ACCENT)
        paint = dark_bellied(t, paint)
        plate = np.floor(z / bay_m) * 0.618 + np.floor((y + 0.47) / 0.94) * 0.37 + (x > 0) * 0.21
        return paint.tinted(0.8 + 0.12 * (plate % 1))

    return paint_hull
