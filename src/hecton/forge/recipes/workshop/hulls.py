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
from hecton.forge.toolkit import X, Z

SKIN_M, WALL_M = 1.2, 0.1
"""From the axis to the outside of a flat, and the plating's thickness."""
BORE_M, RIM_M, COLLAR_M = 1.02, 1.42, 0.2
"""The socket: from the axis to its inner and outer flats, and its depth."""
DIVER_M = 0.5
"""The radius that stays clear through every module."""
ACCENT = "#d9661e"
DECK_Y, GROUND_Y = -0.86, -1.75
LEDGES = (1.14, 0.47, -0.47)
"""The heights of the roof's edge and the riveted seams."""
HALF_FLAT = 0.41421356237309503
"""Half an octagon's flat, as a share of its distance from the axis."""
_DISH_M = 0.02
_JAW = ((1.24, -0.42), (1.34, -0.42), (1.57, -0.22), (1.57, -0.04), (1.45, -0.04), (1.24, -0.15))
_LEVER = ((1.34, -0.43), (1.39, -0.46), (1.61, -0.25), (1.54, -0.18))
"""A clamp from the side, as distances from the axis and from the socket's face."""
_SADDLE = ((0.4, -1.17), (0.42, -1.32), (0.6, -1.3), (1.28, -0.62), (1.29, -0.36), (1.17, -0.34), (1.1, -0.55))
_PAD = ((0, 0), (0.3, 0), (0.28, 0.05), (0, 0.17))


def section(across_m: float = SKIN_M) -> tk.Array:
    """An octagon with eased corners, whose flats are this far from the axis."""
    a, b = 1.0, HALF_FLAT
    corners = [(a, -b), (a, b), (b, a), (-b, a), (-a, b), (-a, -b), (-b, -a), (b, -a)]
    return tk.fillet(corners, 0.09, 1) * across_m


def tooling(quality: float) -> Tooling:
    """The set-up for anything the size of a room."""
    return Tooling(0.035, 12, tk.bevel_segments(quality, 2))


def collar(tool: Tooling) -> tk.Mesh:
    """The socket's flange, behind z = 0. Its rims are sharp. At LOD0 it is dished between them, under `mating_face`."""
    inner, outer = BORE_M - SKIN_M, RIM_M - SKIN_M
    profile = [(inner, 0), *[((inner + outer) / 2, -_DISH_M)] * (tool.level == 0), (outer, 0)]
    back = tk.fillet(
        [profile[-1], (outer, -COLLAR_M), (inner, -COLLAR_M), profile[0]], 0 if tool.level else tool.bevel_m, 1, False
    )
    ring = tool.frame(section(), [*profile, *back[1:-1]], "collar")
    return ring.tagged(face=ring.positions[:, :2], mating=ring.positions[:, 2] >= -_DISH_M)


def mating_face() -> tk.Mesh:
    """The same ring that a far collar has in z = 0. Each flat shows the whole strip, and each corner its plain ends."""
    ring = band_round(section(), (BORE_M - SKIN_M, 0), (RIM_M - SKIN_M, 0))
    outward = tk.unit(tk.flat(section() + np.roll(section(), -1, axis=0))).repeat(2, axis=0)
    along = tk.dot(ring.positions[ring.faces], np.cross(outward, Z)[:, None]) / (2 * HALF_FLAT * RIM_M)
    is_flat = np.ptp(along, axis=1, keepdims=True) > 0.4
    uv = np.dstack([along + 0.5 * is_flat, ring.attributes["across"][ring.faces] < 0])
    return replace(ring, uv=on_strip("mating", uv))


def fit_socket(works: Assembly, socket: tk.Marker, bolted: bool = True) -> None:
    """The collar and, if it is `bolted`, a clamp on each corner, whose lever lies back along the hull."""

    def seated(mesh: tk.Mesh) -> tk.Mesh:
        return mesh.rotated(socket.rotation).moved(socket.position)

    works.add_levels(lambda tool: seated(collar(tool)))
    works.skin(tk.Beam(seated(mating_face()), None, 0))
    works.ribbon("channel", seated(band_round(section(), (RIM_M - SKIN_M, -0.004), (RIM_M - SKIN_M, 0.04 - COLLAR_M))))
    if bolted:
        jaw, lever = (
            tk.extrude(outline, wide_m).moved((0, 0, -wide_m / 2)).turned(X, 90).painted(surface)
            for outline, wide_m, surface in ((_JAW, 0.17, "frame"), (_LEVER, 0.12, "accent"))
        )
        works.add(seated(tk.ring_of(jaw, 8, 0.0, 22.5)), last_lod=1)
        works.add(seated(tk.ring_of(lever + fittings.bolts([(1.57, 0, -0.1)], X, 0.045), 8, 0.0, 22.5)), last_lod=0)


def plating(tool: Tooling, start_z: float, end_z: float) -> tk.Mesh:
    """A length of hull, whose ends are to be buried in collars."""
    return tool.frame(section(), [(0, start_z), (0, end_z), (-WALL_M, end_z), (-WALL_M, start_z)], "paint")


def walls(
    name: str, start: ArrayLike, end: ArrayLike, flats_m: tuple[float, float] = (SKIN_M - WALL_M, SKIN_M + 0.03)
) -> list[tk.Collider]:
    """Eight boxes round the line between two points, anticlockwise from its own +X, between these two flats."""
    span, middle, (inner_m, outer_m) = np.subtract(end, start), np.add(start, end) / 2, flats_m
    size = (outer_m - inner_m, 2 * HALF_FLAT * outer_m, float(tk.length(span)))
    turns = [tk.compose(tk.facing(span), tk.turn(Z, 45 * side)) for side in range(8)]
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


def fit_legs(works: Assembly, z: float, spread_m: float = 1.15) -> None:
    """A saddle on two braced jacks, whose pads are this far from the middle."""
    tool, hip, ankle = works.tool, np.array([1.1, -0.56, z]), np.array([spread_m, GROUND_Y + 0.12, z])
    saddle = tk.extrude(_SADDLE, 0.14).moved((0, 0, z - 0.07)).painted("frame")
    ram, rod = tool.rod(hip, tk.mix(hip, ankle, 0.55), 0.11, "accent"), tool.rod(hip, ankle, 0.065, "steel")
    brace = tk.sweep(np.array([(0.5, -1.24, z), ankle]), 0.045, profile=tk.circle(4)).painted("frame")
    pad = tk.upright(tool.lathe(_PAD, "frame")).moved((spread_m, GROUND_Y, z))
    works.add(tk.mirrored(tk.join([saddle, ram, rod, brace, pad])))


def fit_interior(works: Assembly, start_z: float, end_z: float, bulkhead_z: float = np.inf) -> None:
    """Deck plates, a strip light, and a pipe run that stops at any bulkhead."""
    tool, middle, span = works.tool, (start_z + end_z) / 2, end_z - start_z
    works.add(tool.block((0, DECK_Y - 0.04, middle), (1.3, 0.08, span), "deck"), last_lod=1)
    lens = tool.block((0, 0, 0), (0.14, 0.6 * span, 0.16), "lamp")
    lens = lens.tagged(face=lens.positions[:, :2] / (0.1, 0.6 * span))
    light = lens + tool.block((0, 0, -0.04), (0.26, 0.6 * span + 0.15, 0.14), "frame")
    works.add(light.turned(X, 90).moved((0, 1.03, middle)), last_lod=1)
    works.glow("Cabin", (0, 0.6, middle), span / 2 + 0.8)
    for x, y, surface in ((0.66, 0.76, "red"), (0.77, 0.65, "steel"), (-0.72, 0.7, "accent")):
        works.add(tool.rod((x, y, start_z), (x, y, min(end_z, bulkhead_z)), 0.045, surface), last_lod=0)


def end_sockets(length_m: float) -> list[tk.Marker]:
    """The two sockets of a module that runs along +Z from the origin."""
    return [tk.Marker.at("A", (0, 0, 0), (0, 0, -1)), tk.Marker.at("B", (0, 0, length_m))]


def passage(length_m: float) -> tk.Collider:
    """The diver's way from one of those sockets to the other."""
    return tk.Collider.capsule("Way", (0, 0, -0.5), (0, 0, length_m + 0.5), DIVER_M)


def deck_collider(length_m: float) -> tk.Collider:
    """What is walked on."""
    return tk.Collider.box("Deck", (0, DECK_Y - 0.04, length_m / 2), (1.3, 0.08, length_m))


def fit_straight(works: Assembly, length_m: float, windows: Sequence[Window] = (), bulkhead_z: float = np.inf) -> None:
    """Plating between two sockets, and its interior."""
    works.add_levels(lambda tool: pierced(plating(tool, COLLAR_M / 2, length_m - COLLAR_M / 2), [*windows], tool))
    for window in windows:
        window.fit(works)
    for socket in end_sockets(length_m):
        fit_socket(works, socket)
    fit_interior(works, 0.003, length_m - 0.003, bulkhead_z)


def octagon_m(a: tk.Array, b: tk.Array) -> tk.Array:
    """How far from the axis are the flats of the octagon that passes through each point."""
    return np.asarray(np.maximum(np.maximum(np.abs(a), np.abs(b)), (np.abs(a) + np.abs(b)) * np.sqrt(0.5)))


def lit_bore(start_z: float, end_z: float) -> Callable[[tk.Array], tk.Array]:
    """For `Finish.indoors`. The light fades toward each end."""

    def lit(p: tk.Array) -> tk.Array:
        within = tk.smoothstep(0.3, 0.9, np.minimum(p[:, 2] - start_z, end_z - p[:, 2]))
        return np.asarray(within * (octagon_m(p[:, 0], p[:, 1]) < SKIN_M - WALL_M / 2))

    return lit
