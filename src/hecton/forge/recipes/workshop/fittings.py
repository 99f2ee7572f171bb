"""Real parts. Each stands on z = 0 and faces +Z, ready for `Mesh.placed`, unless it is given its own points."""

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import Y, Z


def _faced(mesh: tk.Mesh, half_size: ArrayLike) -> tk.Mesh:
    """With coordinates from -1 to 1 across its face, for dials, lenses and displays."""
    return mesh.tagged(face=mesh.positions[:, :2] / np.asarray(half_size))


def bolt(radius_m: float) -> tk.Mesh:
    """A hexagon head. One small enough for a hand tool is seen closely, and has a chamfered crown."""
    steps = ((1, -0.15), (1, 0.6), (0.78, 0.82)) if radius_m < 0.02 else ((1.05, -0.15), (0.9, 0.75))
    rings = [tk.flat(tk.circle(6, r * radius_m), z * radius_m) for r, z in steps]
    return tk.convex(np.concatenate(rings)).painted("bolt")


def bolts(points: ArrayLike, outward: ArrayLike, radius_m: float) -> tk.Mesh:
    """Heads at these points, each left at its own angle."""
    head = bolt(radius_m)
    return tk.join(head.turned(Z, 23 * n).placed(at, outward) for n, at in enumerate(np.asarray(points)))


def bolt_ring(count: int, circle_m: float, radius_m: float, z: float = 0.0) -> tk.Mesh:
    """Heads on a pitch circle."""
    return bolts(tk.flat(tk.circle(count, circle_m), z), Z, radius_m).turned(Z, 180 / count)


def flange(tool: Tooling, pipe_m: float, count: int = 6) -> tk.Mesh:
    """A bolted pair of flanges about z = 0, with the gasket showing between them."""
    half = [(0, 0.36), (1.6, 0.36), (1.6, 0.05), (1.5, 0.0)]
    profile = np.array([(r, -z) for r, z in half] + half[-2::-1]) * pipe_m
    large = pipe_m > 0.15
    eased = tk.fillet(profile, np.array([0, 1, 0, 0, 0, 1, 0]) * 0.1 * pipe_m * large, 1, False)
    discs = tool.lathe(eased, "frame", 16 * large)
    stud = tk.extrude(tk.circle(6, 0.17 * pipe_m), 1.1 * pipe_m).moved((0, 0, -0.55 * pipe_m))
    return discs + tk.ring_of(stud.painted("bolt"), count, 1.29 * pipe_m, 30)


def rib(tool: Tooling, outline: ArrayLike, height_m: float, width_m: float, surface: str = "frame") -> tk.Mesh:
    """A tapered stiffener round an outline. A negative height stands it inside."""
    foot, half = -0.15 * height_m, width_m / 2
    if tool.is_room_sized and not tool.level and height_m > 0:  # rolled steel, too narrow to need a bevel
        side = np.array([(foot, half), (0.3 * height_m, half), (0.3 * height_m, 0.62 * half), (height_m, 0.58 * half)])
        return tool.frame(outline, np.vstack([side * (1, -1), side[::-1]]), surface)
    profile = np.array([(foot, -half), (height_m, -0.75 * half), (height_m, 0.75 * half), (foot, half)])
    eased = np.array([0, 1, 1, 0]) * (0 if tool.level else min(tool.bevel_m, 0.3 * abs(height_m)))
    return tool.frame(outline, tk.fillet(profile, eased, 1), surface)


def gasket_lip(tool: Tooling, outline: ArrayLike, width_m: float) -> tk.Mesh:
    """A rubber seal round an outline."""
    return tool.frame(outline, np.array([(-0.5, -0.2), (0.5, -0.2), (0.3, 0.5), (-0.3, 0.5)]) * width_m, "rubber")


def weld_bead(outline: ArrayLike, width_m: float) -> tk.Mesh:
    """A run of weld round an outline. Its ripples are in the finish."""
    return Tooling(0.0, 12).frame(outline, np.array([(-0.7, -0.1), (0.7, -0.1), (0, 0.45)]) * width_m, "weld")


def hinge(tool: Tooling, length_m: float, radius_m: float) -> tk.Mesh:
    """Three knuckles on a pin along Y."""
    half = [(0, 0.5), (0.7, 0.5), (1, 0.46), (1, 0.2), (0.75, 0.18), (1, 0.16)]
    profile = np.array([(r, -z) for r, z in half] + half[::-1]) * (radius_m, length_m)
    return tool.lathe(profile, "steel").placed((0, 0, 0), Y)


def latch(tool: Tooling, length_m: float) -> tk.Mesh:
    """An over-centre catch whose lever hangs down."""
    lever = np.array([(0.05, 0.42), (0.24, 0.38), (0.22, -0.1), (0.3, -0.55), (0.2, -0.57), (0.08, -0.1)]) * length_m
    base = tool.block((0, 0.1 * length_m, 0.04 * length_m), np.array([0.62, 0.8, 0.2]) * length_m, "frame")
    return base + tool.cheek(lever, 0.4 * length_m, "steel", 0.04 * length_m)


def handwheel(tool: Tooling, radius_m: float, spokes: int = 4, surface: str = "red", sides: int = 20) -> tk.Mesh:
    """A dished wheel on its spindle."""
    rim = tool.lathe((tk.circle(6, 0.12) + np.array([1.0, 0.6])) * radius_m, surface, sides, ring=True)
    hub = tool.lathe(np.array([(0, -0.1), (0.2, -0.1), (0.2, 0.55), (0.1, 0.66), (0, 0.66)]) * radius_m, "brass")
    ends = [(x, y, z + 0.17 * x) for x in (0.1, 1.0) for y in (-0.07, 0.07) for z in (0.38, 0.48)]
    return rim + hub + tk.ring_of(tk.convex(np.array(ends) * radius_m).painted(surface), spokes, 0.0, 45)


def valve(tool: Tooling, pipe_m: float) -> tk.Mesh:
    """A gate valve in a pipe along Y, with its bonnet, yoke and wheel toward +Z."""
    body = np.array([(0, -1.7), (1.05, -1.7), (1.45, -0.7), (1.45, 0.7), (1.05, 1.7), (0, 1.7)]) * pipe_m
    bonnet = np.array([(0, 0), (0.85, 0), (0.85, 1.7), (1.2, 1.7), (1.2, 2.1), (0.55, 2.2), (0.3, 3.1), (0, 3.1)])
    pieces = [
        tool.lathe(body, "accent", 16).placed((0, 0, 0), Y),
        tool.lathe(bonnet * pipe_m, "accent", 0, 0.08 * pipe_m * (pipe_m > 0.15)),
        handwheel(tool, 1.75 * pipe_m, 5).moved((0, 0, 3.0 * pipe_m)),
    ]
    return tk.join(
        [*pieces, *(flange(tool, pipe_m, 6 if pipe_m > 0.15 else 4).placed((0, y * pipe_m, 0), Y) for y in (-1.9, 1.9))]
    )


def _cupped(tool: Tooling, profile: ArrayLike, radius_m: float, case: str, face: str, sides: int = 0) -> tk.Mesh:
    """A turned case whose last inner rings are its face."""
    mesh = tool.lathe(np.asarray(profile) * radius_m, case, sides)
    corners = mesh.positions[mesh.faces] / radius_m
    inside = (tk.length(corners * (1, 1, 0)).max(axis=1) < 0.81) & (corners[..., 2].min(axis=1) > 0.01)
    return _faced(mesh.painted(face, inside), 0.8 * radius_m)


def gauge(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A dial sunk behind a bezel."""
    case = [(0, 0), (0.94, 0.05), (0.94, 0.62), (0.82, 0.62), (0.8, 0.55), (0, 0.55)]
    return _cupped(
        tool, case, radius_m, "frame" if tool.is_room_sized else "brass", "dial", 32 if radius_m > 0.1 else 16
    )


def viewport(tool: Tooling, radius_m: float, count: int = 8, sunk: float = 0.3, blister: bool = False) -> tk.Mesh:
    """Thick domed glass in a bolted seat, which reaches `sunk` radii into the wall. A `blister` is half a sphere."""
    glass = [(0.72, 0.42), (0.53, 0.68), (0.28, 0.84), (0, 0.89)] if blister else [(0.45, 0.19), (0, 0.23)]
    seat = [(0, -sunk), (1.2, -sunk), (1.2, 0.13), (1.13, 0.2), (0.88, 0.2), (0.8, 0.08), *glass]
    mesh = _cupped(tool, seat, radius_m, "frame", "glass", 24)
    return mesh + bolt_ring(count, radius_m, 0.085 * radius_m, 0.2 * radius_m) if count else mesh


def lamp(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A floodlight in a hooded can."""
    can = [(0, -0.9), (0.6, -0.9), (0.85, -0.5), (0.85, 0), (1, 0.1), (1, 0.5), (0.88, 0.55), (0.8, 0.35), (0, 0.5)]
    return _cupped(tool, can, radius_m, "frame", "lamp")


def beacon(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A signal lens on a foot."""
    foot = tool.lathe(np.array([(0, -0.6), (1.3, -0.6), (1.3, 0.4), (1.1, 0.6), (0, 0.6)]) * radius_m, "frame")
    return foot + tool.lathe(np.array([(0, 0.5), (1, 0.5), (0.95, 1.6), (0.6, 2.1), (0, 2.25)]) * radius_m, "signal")


def caged_lamp(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A beacon under a guard of crossed hoops."""
    half = np.array([(1.2, 0, 0.5), (1.2, 0, 1.7), (0.75, 0, 2.4)])
    hoop = tk.sweep(radius_m * np.vstack([half, half[::-1] * (-1, 1, 1)]), 0.1 * radius_m, profile=tk.circle(4))
    return beacon(tool, radius_m) + tk.join(hoop.turned(Z, 60 * n) for n in range(3)).painted("bolt")


def gland(radius_m: float) -> tk.Mesh:
    """The nut that seals a cable of this radius into a wall."""
    rings = [tk.flat(tk.circle(6, r * radius_m), z * radius_m) for r, z in ((1.9, -0.6), (1.9, 1.4), (1.3, 2.4))]
    return tk.convex(np.concatenate(rings)).painted("brass")


def cable(tool: Tooling, points: ArrayLike, radius_m: float, steps: int = 10, surface: str = "hose") -> tk.Mesh:
    """A slack cable or hose through these points, with a gland at each end."""
    path = tk.spline(points, steps)
    line = tk.sweep(path, radius_m, tool.sides(), run=tk.arc_lengths(path) / radius_m).painted(surface)
    return tk.join([line, *(gland(radius_m).placed(path[a], path[b] - path[a]) for a, b in ((0, 1), (-1, -2)))])


def vent(tool: Tooling, width_m: float, height_m: float, slats: int = 4) -> tk.Mesh:
    """Louvres in a dark surround."""
    pitch = 0.8 * height_m / slats
    corners = [
        (x * width_m, y * pitch, z * pitch) for x in (-0.42, 0.42) for y, z in ((0.45, 0.2), (-0.3, 0.2), (-0.3, 0.8))
    ]
    slat = tk.convex(corners).painted("frame")
    back = tool.block((0, 0, 0), (width_m, height_m, 0.7 * pitch), "rubber")
    return tk.join([back, *(slat.moved((0, (n - slats / 2 + 0.5) * pitch, 0)) for n in range(slats))])


def grip(tool: Tooling, length_m: float) -> tk.Mesh:
    """A moulded pistol grip about the origin, along Y, with finger swells toward +Z."""
    heights = np.linspace(-0.5, 0.5, 11)
    swell = np.array([3, 3, 0, 3, 0, 3.2, 0, 3.2, -0.5, 0, 4]) * 0.001
    palm = tk.spline([0.022, 0.022, 0.024, 0.019, 0.025], 11)
    x, z = tk.circle(16).T
    depth = np.where(z > 0, (0.019 + swell)[:, None], palm[:, None]) * z
    rings = np.dstack([0.0175 * x + 0 * depth, (heights * length_m)[:, None] + 0 * depth, depth])
    butt = tool.block((0, -0.5 * length_m - 0.006, 0.002), (0.043, 0.022, 0.06), "frame")
    return tk.loft(rings).painted("grip") + butt


def grab_rail(tool: Tooling, length_m: float, radius_m: float, surface: str = "steel") -> tk.Mesh:
    """A handle along X."""
    half, rise = length_m / 2, 4.5 * radius_m
    corners = [(-half, 0, -2 * radius_m), (-half, 0, rise), (half, 0, rise), (half, 0, -2 * radius_m)]
    return tool.bent(corners, radius_m, 2.5 * radius_m, surface, 2)


def label_plate(tool: Tooling, width_m: float, height_m: float, surface: str = "plate") -> tk.Mesh:
    """A screwed-on plate, for a stencil to be put on."""
    depth = 0.07 * height_m
    plate = tool.block((0, 0, 0), (width_m, height_m, 2 * depth), surface)
    screws = [(side * (width_m / 2 - 0.16 * height_m), 0, depth) for side in (-1, 1)]
    return plate + bolts(screws, Z, 0.09 * height_m)


def patch(tool: Tooling, width_m: float, height_m: float) -> tk.Mesh:
    """A repair: primed plate, welded on all round."""
    depth = 0.04 * height_m
    plate = tool.block((0, 0, -depth), (width_m, height_m, 4 * depth), "primer")
    return plate + weld_bead(tk.oblong(width_m, height_m, depth, 1), 2 * depth)


def display(tool: Tooling, width_m: float, height_m: float) -> tk.Mesh:
    """A screen sunk behind a rubber bezel."""
    rim, outline = 0.11 * height_m, tk.oblong(width_m, height_m, 0.1 * height_m)
    bezel = tool.frame(outline, np.array([(0, 0), (1.3, -0.2), (1.1, 0.8), (0.4, 0.9)]) * rim, "rubber")
    screen = tool.pressing(outline, [(0.3 * rim, -0.1 * rim), (0.3 * rim, 0.2 * rim)], "screen")
    return bezel + _faced(screen, (width_m / 2, height_m / 2))


def flask(tool: Tooling, radius_m: float, length_m: float, surface: str = "accent") -> tk.Mesh:
    """A strapped gas bottle along Z, about the origin."""
    half = length_m / 2 / radius_m
    dome = tk.circle(20 if radius_m > 0.24 else 16)
    end = [(z, half - 0.85 + 0.85 * r) for r, z in dome[: len(dome) // 4 + 1]]
    sides = 24 if radius_m > 0.3 else 16
    bottle = tool.lathe(np.array([(r, -z) for r, z in end] + end[::-1]) * radius_m, surface, sides)
    profile = np.array([(-0.02, -0.22), (0.07, -0.18), (0.07, 0.18), (-0.02, 0.22)]) * radius_m
    band = tool.frame(tk.circle(tool.sides(sides), radius_m), profile, "frame")
    return tk.join([bottle, *(band.moved((0, 0, z * length_m)) for z in (-0.24, 0.24))])


_DOG = ((0.1, 0.15), (0.42, 0.095), (0.74, 0.115), (0.88, 0.135), (0.97, 0.09), (1.0, 0.0))
"""The radius of a dog's handle at places along it."""


def dog(tool: Tooling, length_m: float, sides: int = 0) -> tk.Mesh:
    """A forged catch that locks a door, reaching along +X from its pivot."""
    along, girth = np.array(_DOG).T
    path = length_m * np.column_stack([along, 0 * along, 0.14 + 0.16 * along * along])
    wedge = tk.sweep(path, length_m * girth, profile=tk.circle(8), up=Z).painted("steel")
    pivot = np.array([(0, 0), (0.27, 0), (0.24, 0.3), (0, 0.3)])
    boss = tool.lathe(pivot * length_m, "steel", sides)
    return wedge + boss + bolt(0.15 * length_m).moved((0, 0, 0.3 * length_m))


def binding(tool: Tooling, outline: ArrayLike, length_m: float, thickness_m: float) -> tk.Mesh:
    """A field repair: tape wound round an outline."""
    profile = np.array([(-1, -0.5), (0.7, -0.5), (1.1, -0.1), (0.8, 0.5), (-1, 0.5)]) * (thickness_m, length_m)
    return tool.frame(outline, profile, "tape")


def stack(tool: Tooling, radius_m: float, height_m: float, surface: str = "accent") -> tk.Mesh:
    """A vent pipe on a foot, under a mushroom cap."""
    top = height_m / radius_m
    pipe = [(0, -0.3), (1.5, -0.3), (1.5, 0.4), (1, 0.7), (1, top - 1.3), (1.8, top - 1.3), (1.8, top - 0.7)]
    return tool.lathe(np.array([*pipe, (1.1, top - 0.15), (0, top)]) * radius_m, surface, 16)


def thruster(tool: Tooling, radius_m: float, surface: str, blades: int) -> tk.Mesh:
    """A screw in a duct about the origin, with its motor toward -Z."""
    duct = tool.lathe(
        np.array([(0.9, -0.4), (1.0, -0.5), (1.08, -0.3), (0.96, 0.45), (0.88, 0.45)]) * radius_m,
        surface,
        24,
        ring=True,
    )
    motor = tool.lathe(
        np.array([(0, -1.0), (0.22, -0.85), (0.32, -0.45), (0.28, 0.1), (0.12, 0.45), (0, 0.5)]) * radius_m, "frame"
    )
    outline = np.array([(0.2, -0.1), (0.7, -0.24), (0.86, -0.05), (0.78, 0.2), (0.2, 0.1)]) * radius_m
    blade = tk.extrude(outline, 0.04 * radius_m).turned((1, 0, 0), 32).moved((0, 0, 0.12 * radius_m)).painted("brass")
    stator = (
        tk.box(np.array([0.7, 0.05, 0.14]) * radius_m).moved((0.6 * radius_m, 0, -0.25 * radius_m)).painted("frame")
    )
    return tk.join([duct, motor, tk.ring_of(blade, blades), tk.ring_of(stator, 3, 0, 90)])


def manway(tool: Tooling, radius_m: float, height_m: float) -> tk.Mesh:
    """A trunk that a diver could climb through, under a domed lid with a wheel."""
    top = height_m / radius_m
    trunk = [(0, -0.4), (1, -0.4), (1, top - 0.25), (1.18, top - 0.25), (1.18, top), (0.92, top + 0.02)]
    mesh = tool.lathe(np.array([*trunk, (0.6, top + 0.24), (0, top + 0.34)]) * radius_m, "frame", 20, 0.04 * radius_m)
    mesh = mesh.painted("accent", mesh.centres[:, 2] > height_m + 0.005 * radius_m)
    lug = tk.box(np.array([0.26, 0.14, 0.42]) * radius_m).moved((0, 0, height_m - 0.08 * radius_m)).painted("steel")
    band = tool.lathe(np.array([(0.9, 0.0), (1.14, 0.0), (1.14, 0.13), (0.9, 0.3)]) * radius_m, "steel", 16, ring=True)
    wheel = handwheel(tool, 0.45 * radius_m).moved((0, 0, height_m + 0.34 * radius_m))
    return tk.join([mesh, tk.ring_of(lug, 4, 1.16 * radius_m, 30), band.moved((0, 0, 0.22 * height_m)), wheel])
