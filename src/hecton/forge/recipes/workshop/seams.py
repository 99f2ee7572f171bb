"""What a hull's plating wears: seams, ribs, cladding, conduits, patches and its livery."""

from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.trims import SHEET_PX, STRIPS, on_strip
from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings, hulls
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.finishes import Livery
from hecton.forge.recipes.workshop.hulls import SHOULDERS_DEG, SKIN_M, TRIM_DEPTH_M, WALL_M, on_flat, section
from hecton.forge.recipes.workshop.tooling import Tooling, band_round, two_ended
from hecton.forge.toolkit import Z


class Row(NamedTuple):
    strip: str
    aside_m: float  # from the middle of the flat
    width_m: float


class Course(NamedTuple):
    surface: str
    up_m: float  # from the middle of the shoulder
    tall_m: float
    butts: tuple[float, ...]  # where its panels end, as shares of the bay


# The seams along each flat but the keel, and across the ends of each bay.
_SEAMED_DEG = range(-45, 226, hulls.FLAT_DEG)
_HALF_PLATE_M = hulls.HALF_FLAT * SKIN_M - 0.1
_RIVETS_M = 0.04
_ROWS = (
    Row("seam", aside_m=_HALF_PLATE_M + 0.03, width_m=0.045),
    Row("rivets", aside_m=_HALF_PLATE_M - 0.015, width_m=_RIVETS_M),
    Row("rivets", aside_m=-_HALF_PLATE_M, width_m=_RIVETS_M),
)
_END_ROW_M = 0.17  # from a bay's end to the rivets across it
_HALF_ROW_M = _HALF_PLATE_M - 0.05
_STRAP_M, _STRAP_HIGH_M, _STRAP_AT = 0.16, 0.018, 0.7  # a butt strap; its place is a share of the bay

# The cladding on a shoulder.
_COURSES = (
    Course("accent", up_m=-0.24, tall_m=0.33, butts=(0, 0.5, 1)),
    Course("plate", up_m=0.165, tall_m=0.48, butts=(0, 0.68, 1)),
)
_PANEL_M, _GAP_M, _CORNER_M = 0.028, 0.016, 0.06  # a panel's height, the gap round it, and its clipped corners
_FLAT_PANEL = ((0.0, -0.004), (-0.01, _PANEL_M))  # (outward, z) in metres, up its edge
_PRESSED_PANEL = (*_FLAT_PANEL, (-0.066, _PANEL_M), (-0.08, 0.01))  # and on, over its rim and into its sunken middle
_BOLT_M, _BOLT_IN_M = 0.042, 0.052
CLADDING_TRIANGLES = 550  # for both shoulders of a bay

# The conduit over the cladding.
_CONDUIT_UP_M, _CONDUIT_LIFT_M = 0.16, 0.018  # from the middle of the shoulder, and off the plating
_LANES_M = {"hose": -0.024, "primer": 0.024}  # each cable's offset, by its surface
_DROOP = np.array([0, 0.8, 0.3, 0, 0.3, 0.8, 0])  # along a cable, as shares of its slack
_HALF_CLEAT = ((-0.01, 0.085), (0.01, 0.085), (0.012, 0.052), (0.044, 0.036))  # (z, y) in metres: foot and bridge
_CLEATS_X = np.array([-0.4, 0.4])  # from the junction box
CONDUIT_TRIANGLES = 340  # for one shoulder of a bay

# The livery.
_STRIPE_Y, _BELLY_Y = (0.58, 0.8), (-9, -0.64)
_ANTIFOULING, _SILT = "#4a5a62", "#4c4030"
_LOT_STEPS = (0.618, 0.37, 0.21)


def _axis(z: ArrayLike) -> tk.Array:
    return np.multiply(Z, z)


def fit_seams(works: Assembly, start_z: float, end_z: float, is_clad: bool = False) -> None:
    """The joints between one bay's plates: a seam and rivets along each flat, and rivets across its ends.

    Shoulders that are clad get none.
    """
    for degrees in (one for one in _SEAMED_DEG if not (is_clad and one in SHOULDERS_DEG)):
        out, across = hulls.flat_axes(degrees)
        middle, reach = SKIN_M * out, _HALF_ROW_M * across
        for strip, aside_m, width_m in _ROWS:
            row = middle + aside_m * across
            works.trim(strip, row + _axis(start_z), row + _axis(end_z), out, width_m, TRIM_DEPTH_M)
        if degrees in SHOULDERS_DEG:
            _fit_strap(works, middle + _axis(tk.mix(start_z, end_z, _STRAP_AT)), out, across)
        for z in (start_z + _END_ROW_M, end_z - _END_ROW_M):
            works.trim("rivets", middle - reach + _axis(z), middle + reach + _axis(z), out, _RIVETS_M, TRIM_DEPTH_M)


def _fit_strap(works: Assembly, at: tk.Array, out: tk.Array, across: tk.Array) -> None:
    """A strip over the butt between two plates, riveted to each."""
    strap = tk.box(size=(_STRAP_M, 2 * _HALF_PLATE_M - 0.08, 2 * _STRAP_HIGH_M)).painted("paint")
    works.add(strap.placed(at, out, across), last_lod=0)
    reach, rows_z = _HALF_ROW_M * across, (-0.042, 0.042)
    for row in (at + _STRAP_HIGH_M * out + _axis(z) for z in rows_z):
        works.trim("rivets", row - reach, row + reach, out, width_m=0.034, depth_m=0.003)


def _bolt_head() -> tk.Mesh:
    """One from the trim sheet, on a square. Projected onto a panel's corner, it would be cut into a dozen pieces."""
    square = tk.oblong(1.0, 1.0)
    mesh = tk.Mesh(tk.flat(_BOLT_M * square, z=0.002), np.array([(0, 1, 2), (0, 2, 3)]))
    uv = (square * (1, -1) + (1, 0.5)) * (STRIPS["bolts"][1] / SHEET_PX[0], 1)
    return replace(mesh, uv=on_strip("bolts", uv)[mesh.faces])


def fit_cladding(works: Assembly, degrees: float, start_z: float, end_z: float, is_pressed: bool) -> None:
    """Two rows of panels, bolted to one bay's shoulder. Flat ones take a fifth of the triangles of pressed ones."""
    for surface, up_m, tall_m, butts in _COURSES:
        for low, high in pairwise(tk.mix(start_z + _END_ROW_M, end_z - _END_ROW_M, np.array(butts))):
            size, middle = np.array([high - low, tall_m]) - _GAP_M, (low + high) / 2
            outline = tk.oblong(size[0], size[1], _CORNER_M * is_pressed, segments=1)
            panel = works.tool.pressing(outline, _PRESSED_PANEL if is_pressed else _FLAT_PANEL, surface)
            works.add(on_flat(panel.moved((0, up_m, 0)), degrees, middle), last_lod=0)
            corners = product(*np.outer(size / 2 - _BOLT_IN_M, (-1, 1)))
            heads = tk.join(_bolt_head().moved((x, up_m + y, _PANEL_M)) for x, y in corners)
            works.skin(tk.Beam(on_flat(heads, degrees, middle), strip=None, last_lod=0))


def fit_rib(works: Assembly, z: float) -> None:
    """A frame that stands proud of the plating on both sides."""
    proud_m, half_top_m = 0.14, 0.063
    outer = fittings.rib(works.tool, section(), proud_m, width_m=0.22)
    inner = fittings.rib(works.tool, section(SKIN_M - WALL_M), height_m=-0.07, width_m=0.16)
    works.add(outer.moved((0, 0, z)), last_lod=1)
    works.add(inner.moved((0, 0, z)), last_lod=0)
    works.ribbon("channel", band_round(section(), (proud_m, z + half_top_m), (proud_m, z - half_top_m)))


def _conduit(tool: Tooling, length_m: float, box_x: float, random: np.random.Generator) -> tk.Mesh:
    """Along X on z = 0."""
    pieces = [tool.block(at=(box_x, _CONDUIT_UP_M, 0.03), size=(0.26, 0.2, 0.14), surface="frame", bevel_m=0.02)]
    end_x = length_m / 2 - 0.02
    for surface, lane_m in _LANES_M.items():
        slack_m = random.uniform(0, 0.016)
        course = np.column_stack([np.linspace(-end_x, end_x, len(_DROOP)), _CONDUIT_UP_M + lane_m - slack_m * _DROOP])
        path = tk.flat(course, z=0.02)
        cable = tk.sweep(path, radius=0.018, profile=tk.circle(sides=8), run=tk.arc_lengths(path) / 0.03)
        pieces.append(cable.painted(surface))
    for x in box_x + _CLEATS_X:
        cleat = replace(tool, level=1).cheek(two_ended(_HALF_CLEAT), width_m=0.035, surface="steel", corner_m=0.0, x=x)
        pieces.append(cleat.moved((0, _CONDUIT_UP_M, 0)))
    return tk.join(pieces)


def fit_conduit(works: Assembly, degrees: float, start_z: float, end_z: float, random: np.random.Generator) -> None:
    """Across one bay's shoulder: two cables in saddles, which loop through a junction box."""
    length, middle, side = end_z - start_z, (start_z + end_z) / 2, np.sign(hulls.ROOF_DEG - degrees)
    box_x, lid_z = random.uniform(-0.12, 0.12) * length, 0.1
    conduit = _conduit(works.tool, length, box_x, random)
    works.add(on_flat(conduit.moved((0, 0, _CONDUIT_LIFT_M)), degrees, middle), last_lod=0)
    out, across = hulls.flat_axes(degrees)
    lid = (SKIN_M + _CONDUIT_LIFT_M + lid_z) * out + _CONDUIT_UP_M * side * across + _axis(middle - side * box_x)
    works.emblem("caution" if random.random() < 0.5 else "access", lid, out, size_m=0.16, depth_m=0.005)


def fit_patch(works: Assembly, random: np.random.Generator, degrees: float, z: float) -> None:
    """A plate welded on askew, over a leak in one flat."""
    patch = fittings.patch(works.tool, width_m=random.uniform(0.3, 0.45), height_m=random.uniform(0.24, 0.3))
    askew = patch.turned(Z, degrees=random.uniform(-9, 9))
    works.add(on_flat(askew.moved((0, -0.15, 0.03)), degrees, z), last_lod=0)


def plate_lot(*numbers: tk.Array) -> tk.Array:
    """A share from 0 to 1 for each plate of a grid, unlike its neighbours', from its numbers on up to three axes."""
    return np.asarray(sum(number * step for number, step in zip(numbers, _LOT_STEPS, strict=False)) % 1)


def dark_bellied(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """With antifouling paint below the windows."""
    return paint.layer(tk.band(t.position[:, 1], *_BELLY_Y, t), colour=_ANTIFOULING)


def faded(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
    """As dull as the plating that it is fixed to, with silt in its creases."""
    creases = 0.6 * tk.smoothstep(-0.05, -0.5, t.curvature)
    return paint.tinted(0.84).layer(creases, colour=_SILT, roughness=0.9)


def livery(bay_m: float) -> Livery:
    """Plates that differ a little, a stripe along the shoulder, and a dark belly."""

    def paint_hull(t: tk.Texels, paint: tk.Paint) -> tk.Paint:
        x, y, z = t.position.T
        paint = dark_bellied(t, paint.layer(tk.band(y, *_STRIPE_Y, t), colour=hulls.ACCENT))
        bay, strake = np.floor(z / bay_m), np.floor((y + hulls.SEAM_Y) / (2 * hulls.SEAM_Y))
        shade = 0.8 + 0.12 * plate_lot(bay, strake, x > 0)
        return paint.tinted(shade)

    return paint_hull
