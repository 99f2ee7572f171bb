"""The pressure hull's section, and the one socket that every module shares."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.trims import on_strip
from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import Assembly
from hecton.forge.recipes.workshop.tooling import Tooling, band_round
from hecton.forge.recipes.workshop.windows import Window, pierced
from hecton.forge.toolkit import X, Y, Z

ACCENT = "#d9661e"

# The section is an octagon.
SKIN_M, WALL_M = 1.2, 0.1  # from the axis to the outside of a flat, and the plating's thickness
HALF_FLAT = 0.41421356237309503  # half a flat, as a share of its distance from the axis
FLATS, FLAT_DEG, CORNER_DEG = 8, 45, 22.5  # how many, the turn from one to the next, and from one to its corner
SIDES_DEG, SHOULDERS_DEG, ROOF_DEG, BILGES_DEG, KEEL_DEG = (0, 180), (45, 135), 90, (-45, 225), 270  # from +X
SEAM_Y = 0.47  # the riveted seams are this far above and below the axis
LEDGES = (1.14, SEAM_Y, -SEAM_Y)  # the heights of the roof's edge and those seams
TRIM_DEPTH_M = 0.012  # a trim this deep stays on the plating, and off what is fitted to it

# The socket.
BORE_M, RIM_M, COLLAR_M = 1.02, 1.42, 0.2  # from the axis to its inner and outer flats, and its depth
_BORE_OUT_M, _RIM_OUT_M = BORE_M - SKIN_M, RIM_M - SKIN_M
_DISH_M = 0.02
DIVER_M = 0.5  # the radius that stays clear through every module

# A clamp from the side, in metres from the axis and from the socket's face.
_JAW_TIP_M = 1.57
_JAW = (
    (1.24, -0.42),  # the heel, on the hull
    (1.34, -0.42),
    (_JAW_TIP_M, -0.22),
    (_JAW_TIP_M, -0.04),  # the tip, over the collar's rim
    (1.45, -0.04),
    (1.24, -0.15),
)
_LEVER = ((1.34, -0.43), (1.39, -0.46), (1.61, -0.25), (1.54, -0.18))  # along the jaw's sloping back

# The legs.
GROUND_Y = -1.75
_SADDLE = (  # (x, y) in metres
    (0.4, -1.17),  # under the keel
    (0.42, -1.32),
    (0.6, -1.3),
    (1.28, -0.62),  # round the bilge
    (1.29, -0.36),
    (1.17, -0.34),  # against the side
    (1.1, -0.55),
)
_PAD = ((0, 0), (0.3, 0), (0.28, 0.05), (0, 0.17))  # a low cone, as (radius, y) in metres

# The interior.
DECK_Y, DECK_WIDE_M, DECK_THICK_M = -0.86, 1.3, 0.08
_PIPES = {"red": (0.66, 0.76), "steel": (0.77, 0.65), "accent": (-0.72, 0.7)}  # each one's (x, y), by its surface
END_GAP_M = 0.003  # the interior stops this short of a socket's face


def section(across_m: float = SKIN_M) -> tk.Array:
    """An octagon with eased corners, whose flats are this far from the axis."""
    a, b = 1.0, HALF_FLAT
    corners = [(a, -b), (a, b), (b, a), (-b, a), (-a, b), (-a, -b), (-b, -a), (b, -a)]
    return tk.fillet(corners, width_m=0.09, segments=1) * across_m


def plain_section(across_m: float) -> tk.Array:
    """For far levels: `section`, with one point for each eased corner."""
    return np.asarray(section(across_m).reshape(FLATS, 2, 2).mean(axis=1))


def tooling(quality: float) -> Tooling:
    """The set-up for anything the size of a room."""
    return Tooling(bevel_m=0.035, least_sides=12, segments=tk.bevel_segments(quality, most=2))


def collar(tool: Tooling) -> tk.Mesh:
    """The socket's flange, behind z = 0. Its rims are sharp. At LOD0 it is dished between them, under `mating_face`."""
    inner, outer = _BORE_OUT_M, _RIM_OUT_M
    dish = [((inner + outer) / 2, -_DISH_M)] if tool.level == 0 else []
    back = tool.rounded([(outer, 0), (outer, -COLLAR_M), (inner, -COLLAR_M), (inner, 0)], tool.bevel_m, closed=False)
    ring = tool.frame(section(), [(inner, 0), *dish, *back[:-1]], "collar")
    return ring.tagged(face=ring.positions[:, :2], mating=ring.positions[:, 2] >= -_DISH_M)


def mating_face() -> tk.Mesh:
    """The same ring that a far collar has in z = 0. Each flat shows the whole strip, and each corner its plain ends."""
    ring = band_round(section(), (_BORE_OUT_M, 0), (_RIM_OUT_M, 0))
    outward = tk.unit(tk.flat(section() + np.roll(section(), -1, axis=0))).repeat(2, axis=0)
    along = tk.dot(ring.positions[ring.faces], np.cross(outward, Z)[:, None]) / (2 * HALF_FLAT * RIM_M)
    is_flat = np.ptp(along, axis=1, keepdims=True) > 0.4
    uv = np.dstack([along + is_flat / 2, ring.attributes["across"][ring.faces] < 0])
    return replace(ring, uv=on_strip("mating", uv))


def _clamp_plate(outline: ArrayLike, wide_m: float, surface: str) -> tk.Mesh:
    return tk.extrude(outline, wide_m).moved((0, 0, -wide_m / 2)).turned(X, degrees=90).painted(surface)


def fit_socket(works: Assembly, socket: tk.Marker, bolted: bool = True) -> None:
    """The collar and, if it is `bolted`, a clamp on each corner, whose lever lies back along the hull."""

    def seated(mesh: tk.Mesh) -> tk.Mesh:
        return mesh.rotated(socket.rotation).moved(socket.position)

    works.add_levels(lambda tool: seated(collar(tool)))
    works.skin(tk.Beam(seated(mating_face()), strip=None, last_lod=0))
    front_z, back_z = -0.004, 0.04 - COLLAR_M
    works.ribbon("channel", seated(band_round(section(), (_RIM_OUT_M, front_z), (_RIM_OUT_M, back_z))))
    if bolted:
        jaw = _clamp_plate(_JAW, wide_m=0.17, surface="frame")
        lever = _clamp_plate(_LEVER, wide_m=0.12, surface="accent")
        bolt = fittings.bolts(points=[(_JAW_TIP_M, 0, -0.1)], outward=X, radius_m=0.045)
        works.add(seated(tk.ring_of(jaw, FLATS, start_deg=CORNER_DEG)), last_lod=1)
        works.add(seated(tk.ring_of(lever + bolt, FLATS, start_deg=CORNER_DEG)), last_lod=0)


def plating(tool: Tooling, start_z: float, end_z: float) -> tk.Mesh:
    """A length of hull, whose ends are to be buried in collars."""
    return tool.frame(section(), [(0, start_z), (0, end_z), (-WALL_M, end_z), (-WALL_M, start_z)], "paint")


def walls(
    name: str, start: ArrayLike, end: ArrayLike, flats_m: tuple[float, float] = (SKIN_M - WALL_M, SKIN_M + 0.03)
) -> list[tk.Collider]:
    """Eight boxes round the line between two points, anticlockwise from its own +X, between these two flats."""
    span, middle, (inner_m, outer_m) = np.subtract(end, start), np.add(start, end) / 2, flats_m
    size = (outer_m - inner_m, 2 * HALF_FLAT * outer_m, float(tk.length(span)))
    turns = [tk.compose(tk.facing(span), tk.turn(Z, FLAT_DEG * side)) for side in range(FLATS)]
    return [
        tk.Collider.box(f"{name}{side}", middle + tk.rotate(((outer_m + inner_m) / 2, 0, 0), turn), size, turn)
        for side, turn in enumerate(turns)
    ]


def collar_colliders(*sockets: tk.Marker) -> list[tk.Collider]:
    backs = (socket.position + tk.rotate((0, 0, -COLLAR_M), socket.rotation) for socket in sockets)
    return [
        box
        for socket, back in zip(sockets, backs, strict=True)
        for box in walls(f"Collar{socket.name}", back, socket.position, (BORE_M, RIM_M))
    ]


def on_flat(mesh: tk.Mesh, degrees: float, z: float, across_m: float = SKIN_M) -> tk.Mesh:
    """A fitting stood on the flat that is this far anticlockwise from +X; on the inside if `across_m` is less."""
    outward = np.array([tk.cos(np.radians(degrees)), tk.sin(np.radians(degrees)), 0.0])
    return mesh.placed(across_m * outward + (0, 0, z), outward if across_m >= SKIN_M else -outward)


def flat_axes(degrees: float) -> tk.Array:
    """The direction out of that flat, and the one across it, anticlockwise."""
    return tk.rotate([X, Y], tk.turn(Z, degrees))


def fit_legs(works: Assembly, z: float, spread_m: float = 1.15) -> None:
    """A saddle on two braced jacks, whose pads are this far from the middle."""
    tool, thick_m = works.tool, 0.14
    hip, ankle = (1.1, -0.56, z), (spread_m, GROUND_Y + 0.12, z)
    under_keel = (0.5, -1.24, z)
    saddle = tk.extrude(_SADDLE, thick_m).moved((0, 0, z - thick_m / 2)).painted("frame")
    ram = tool.rod(hip, tk.mix(hip, ankle, share=0.55), radius_m=0.11, surface="accent")
    rod = tool.rod(hip, ankle, radius_m=0.065, surface="steel")
    brace = tk.sweep([under_keel, ankle], radius=0.045, profile=tk.circle(sides=4)).painted("frame")
    pad = tk.upright(tool.lathe(_PAD, "frame")).moved((spread_m, GROUND_Y, z))
    works.add(tk.mirrored(tk.join([saddle, ram, rod, brace, pad])))


def _strip_light(tool: Tooling, length_m: float) -> tk.Mesh:
    """Along Z, facing down."""
    lens = tool.block((0, 0, 0), size=(0.14, length_m, 0.16), surface="lamp")
    lens = lens.tagged(face=lens.positions[:, :2] / (0.1, length_m))
    housing = tool.block(at=(0, 0, -0.04), size=(0.26, length_m + 0.15, 0.14), surface="frame")
    return (lens + housing).turned(X, degrees=90)


def fit_interior(works: Assembly, start_z: float, end_z: float, bulkhead_z: float = np.inf) -> None:
    """Deck plates, a strip light, and a pipe run that stops at any bulkhead."""
    tool, middle, span = works.tool, (start_z + end_z) / 2, end_z - start_z
    works.add(tool.block((0, DECK_Y - DECK_THICK_M / 2, middle), (DECK_WIDE_M, DECK_THICK_M, span), "deck"), last_lod=1)
    works.add(_strip_light(tool, length_m=0.6 * span).moved((0, 1.03, middle)), last_lod=1)
    works.glow("Cabin", at=(0, 0.6, middle), range_m=span / 2 + 0.8)
    for surface, (x, y) in _PIPES.items():
        pipe = tool.rod((x, y, start_z), (x, y, min(end_z, bulkhead_z)), radius_m=0.045, surface=surface)
        works.add(pipe, last_lod=0)


def end_sockets(length_m: float) -> list[tk.Marker]:
    """The two sockets of a module that runs along +Z from the origin."""
    return [tk.Marker.at("A", (0, 0, 0), (0, 0, -1)), tk.Marker.at("B", (0, 0, length_m))]


def passage(length_m: float) -> tk.Collider:
    """The diver's way from one of those sockets to the other."""
    return tk.Collider.capsule("Way", (0, 0, -DIVER_M), (0, 0, length_m + DIVER_M), DIVER_M)


def deck_collider(length_m: float) -> tk.Collider:
    """What is walked on."""
    return tk.Collider.box("Deck", (0, DECK_Y - DECK_THICK_M / 2, length_m / 2), (DECK_WIDE_M, DECK_THICK_M, length_m))


def fit_straight(works: Assembly, length_m: float, windows: Sequence[Window] = (), bulkhead_z: float = np.inf) -> None:
    """Plating between two sockets, and its interior."""
    works.add_levels(lambda tool: pierced(plating(tool, COLLAR_M / 2, length_m - COLLAR_M / 2), [*windows], tool))
    for window in windows:
        window.fit(works)
    for socket in end_sockets(length_m):
        fit_socket(works, socket)
    fit_interior(works, END_GAP_M, length_m - END_GAP_M, bulkhead_z)


def octagon_m(a: tk.Array, b: tk.Array) -> tk.Array:
    """How far from the axis are the flats of the octagon that passes through each point."""
    return np.asarray(np.maximum(np.maximum(np.abs(a), np.abs(b)), (np.abs(a) + np.abs(b)) * np.sqrt(0.5)))


def lit_bore(start_z: float, end_z: float) -> Callable[[tk.Array], tk.Array]:
    """For `Finish.indoors`. The light fades toward each end."""

    def lit(p: tk.Array) -> tk.Array:
        within = tk.smoothstep(0.3, 0.9, np.minimum(p[:, 2] - start_z, end_z - p[:, 2]))
        return np.asarray(within * (octagon_m(p[:, 0], p[:, 1]) < SKIN_M - WALL_M / 2))

    return lit
