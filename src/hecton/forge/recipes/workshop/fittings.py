"""Real parts. Each stands on z = 0 and faces +Z, ready for `Mesh.placed`, unless it is given its own points.

Each part's profiles stand above it. Unless they say otherwise, they are (radius, z) in radii of the part.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.tooling import Tooling, two_ended
from hecton.forge.toolkit import X, Y, Z

LARGE_PIPE_M = 0.15  # a wider pipe's fittings are bevelled, and have more sides
_FACE = 0.8  # the radius of a dial, a lens or a glass, as a share of its case's


def _faced(mesh: tk.Mesh, half_size: ArrayLike) -> tk.Mesh:
    """With coordinates from -1 to 1 across its face, for dials, lenses and displays."""
    return mesh.tagged(face=mesh.positions[:, :2] / np.asarray(half_size))


def _cupped(tool: Tooling, profile: ArrayLike, radius_m: float, case: str, face: str, sides: int = 0) -> tk.Mesh:
    """A turned case whose last inner rings are its face."""
    mesh = tool.lathe(np.multiply(profile, radius_m), case, sides)
    corners, slack = mesh.positions[mesh.faces] / radius_m, 0.01
    inside = (tk.length(corners * (1, 1, 0)).max(axis=1) < _FACE + slack) & (corners[..., 2].min(axis=1) > slack)
    return _faced(mesh.painted(face, inside), _FACE * radius_m)


def _hexagonal(profile: Sequence[tuple[float, float]], radius_m: float) -> tk.Mesh:
    rings = [tk.flat(tk.circle(sides=6, radius=r * radius_m), z * radius_m) for r, z in profile]
    return tk.convex(np.concatenate(rings))


_PLAIN_HEAD = ((1.05, -0.15), (0.9, 0.75))
_CROWNED_HEAD = ((1, -0.15), (1, 0.6), (0.78, 0.82))


def bolt(radius_m: float) -> tk.Mesh:
    """A hexagon head. One small enough for a hand tool is seen closely, and has a chamfered crown."""
    is_small = radius_m < 0.02
    return _hexagonal(_CROWNED_HEAD if is_small else _PLAIN_HEAD, radius_m).painted("bolt")


def bolts(points: ArrayLike, outward: ArrayLike, radius_m: float) -> tk.Mesh:
    """Heads at these points, each left at its own angle."""
    head = bolt(radius_m)
    return tk.join(head.turned(Z, degrees=23 * n).placed(at, outward) for n, at in enumerate(np.asarray(points)))


def bolt_ring(count: int, circle_m: float, radius_m: float, z: float = 0.0) -> tk.Mesh:
    """Heads on a pitch circle."""
    return bolts(tk.flat(tk.circle(count, circle_m), z), Z, radius_m).turned(Z, degrees=180 / count)


_HALF_FLANGE = ((0, 0.36), (1.6, 0.36), (1.6, 0.05), (1.5, 0.0))  # in pipe radii: its back, its rim, and the gasket


def flange(tool: Tooling, pipe_m: float, count: int = 6) -> tk.Mesh:
    """A bolted pair of flanges about z = 0, with the gasket showing between them."""
    is_large = pipe_m > LARGE_PIPE_M
    bevels_m = np.multiply((0, 0.1, 0, 0, 0, 0.1, 0), pipe_m * is_large)  # on the two outer rims
    profile = tk.fillet(two_ended(_HALF_FLANGE) * pipe_m, bevels_m, segments=1, closed=False)
    discs = tool.lathe(profile, "frame", sides=16 * is_large)
    stud_m = 1.1 * pipe_m
    stud = tk.extrude(tk.circle(sides=6, radius=0.17 * pipe_m), stud_m).moved((0, 0, -stud_m / 2))
    return discs + tk.ring_of(stud.painted("bolt"), count, radius_m=1.29 * pipe_m, start_deg=30)


# A rib's side, from its buried foot to its top, as shares of (its height, half its width).
_ROLLED_RIB = ((-0.15, 1), (0.3, 1), (0.3, 0.62), (1, 0.58))
_TAPERED_RIB = ((-0.15, 1), (1, 0.75))


def rib(tool: Tooling, outline: ArrayLike, height_m: float, width_m: float, surface: str = "frame") -> tk.Mesh:
    """A tapered stiffener round an outline. A negative height stands it inside."""
    size_m = (height_m, width_m / 2)
    if tool.is_room_sized and not tool.level and height_m > 0:  # rolled steel, too narrow to need a bevel
        return tool.frame(outline, two_ended(_ROLLED_RIB) * size_m, surface)
    widest_m = 0.3 * abs(height_m)
    bevels_m = np.array([0, 1, 1, 0]) * (0 if tool.level else min(tool.bevel_m, widest_m))
    return tool.frame(outline, tk.fillet(two_ended(_TAPERED_RIB) * size_m, bevels_m, segments=1), surface)


# Sections, as (outward, z) in widths: the two buried corners, and then the top.
_GASKET = ((-0.5, -0.2), (0.5, -0.2), (0.3, 0.5), (-0.3, 0.5))
_BEAD = ((-0.7, -0.1), (0.7, -0.1), (0, 0.45))


def gasket_lip(tool: Tooling, outline: ArrayLike, width_m: float) -> tk.Mesh:
    """A rubber seal round an outline."""
    return tool.frame(outline, np.multiply(_GASKET, width_m), "rubber")


def weld_bead(outline: ArrayLike, width_m: float) -> tk.Mesh:
    """A run of weld round an outline. Its ripples are in the finish."""
    return Tooling(bevel_m=0.0, least_sides=12).frame(outline, np.multiply(_BEAD, width_m), "weld")


_HALF_HINGE = (  # in (radii, lengths)
    (0, 0.5),
    (0.7, 0.5),  # the chamfered end
    (1, 0.46),
    (1, 0.2),  # the outer knuckle
    (0.75, 0.18),  # the groove
    (1, 0.16),  # the middle knuckle
)


def hinge(tool: Tooling, length_m: float, radius_m: float) -> tk.Mesh:
    """Three knuckles on a pin along Y."""
    return tool.lathe(two_ended(_HALF_HINGE) * (radius_m, length_m), "steel").placed((0, 0, 0), Y)


_LEVER = (  # from the side, as (z, y) in lengths
    (0.05, 0.42),  # the top
    (0.24, 0.38),
    (0.22, -0.1),
    (0.3, -0.55),  # the flared tip
    (0.2, -0.57),
    (0.08, -0.1),  # its back
)


def latch(tool: Tooling, length_m: float) -> tk.Mesh:
    """An over-centre catch whose lever hangs down."""
    base_at = (0, 0.1, 0.04)
    base_size = (0.62, 0.8, 0.2)
    base = tool.block(np.multiply(base_at, length_m), np.multiply(base_size, length_m), "frame")
    lever = np.multiply(_LEVER, length_m)
    return base + tool.cheek(lever, width_m=0.4 * length_m, surface="steel", corner_m=0.04 * length_m)


_HUB = ((0, -0.1), (0.2, -0.1), (0.2, 0.55), (0.1, 0.66), (0, 0.66))  # the spindle, and its chamfered top


def handwheel(tool: Tooling, radius_m: float, spokes: int = 4, surface: str = "red", sides: int = 20) -> tk.Mesh:
    """A dished wheel on its spindle."""
    rim_z, dish = 0.6, 0.17
    section = np.add(tk.circle(sides=6, radius=0.12), (1, rim_z))
    rim = tool.lathe(section * radius_m, surface, sides, ring=True)
    hub = tool.lathe(np.multiply(_HUB, radius_m), "brass")
    ends, edges = (0.1, 1.0), (-0.07, 0.07)
    faces = (0.38, 0.48)
    corners = [(x, y, z + dish * x) for x in ends for y in edges for z in faces]
    spoke = tk.convex(np.multiply(corners, radius_m)).painted(surface)
    return rim + hub + tk.ring_of(spoke, spokes, start_deg=45)


_GAUGE = (
    (0, 0),
    (0.94, 0.05),
    (0.94, 0.62),  # the bezel
    (0.82, 0.62),
    (_FACE, 0.55),  # the dial
    (0, 0.55),
)


def gauge(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A dial sunk behind a bezel."""
    case = "frame" if tool.is_room_sized else "brass"
    return _cupped(tool, _GAUGE, radius_m, case, "dial", sides=32 if radius_m > 0.1 else 16)


_SEAT, _SEAT_TOP = 1.2, 0.2  # a viewport's seat: its radius and its height
_SEAT_LIP = ((_SEAT, 0.13), (1.13, _SEAT_TOP), (0.88, _SEAT_TOP), (_FACE, 0.08))  # over the top and down to the glass
_DOME = ((0.45, 0.19), (0, 0.23))
_BLISTER = ((0.72, 0.42), (0.53, 0.68), (0.28, 0.84), (0, 0.89))


def viewport(tool: Tooling, radius_m: float, count: int = 8, sunk: float = 0.3, blister: bool = False) -> tk.Mesh:
    """Thick domed glass in a bolted seat, which reaches `sunk` radii into the wall. A `blister` is half a sphere."""
    profile = [(0, -sunk), (_SEAT, -sunk), *_SEAT_LIP, *(_BLISTER if blister else _DOME)]
    mesh = _cupped(tool, profile, radius_m, "frame", "glass", sides=24)
    return mesh + bolt_ring(count, radius_m, radius_m=0.085 * radius_m, z=_SEAT_TOP * radius_m) if count else mesh


_CAN = ((0, -0.9), (0.6, -0.9), (0.85, -0.5), (0.85, 0))  # from its back to the wall
_HOOD = ((1, 0.1), (1, 0.5), (0.88, 0.55))
_LAMP_LENS = ((_FACE, 0.35), (0, 0.5))


def lamp(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A floodlight in a hooded can."""
    return _cupped(tool, [*_CAN, *_HOOD, *_LAMP_LENS], radius_m, "frame", "lamp")


_BEACON_FOOT = ((0, -0.6), (1.3, -0.6), (1.3, 0.4), (1.1, 0.6), (0, 0.6))  # a chamfered disc
_BEACON_LENS = ((0, 0.5), (1, 0.5), (0.95, 1.6), (0.6, 2.1), (0, 2.25))  # a thimble
_HALF_HOOP = np.array([(1.2, 0, 0.5), (1.2, 0, 1.7), (0.75, 0, 2.4)])  # (x, y, z), from the foot to over the lens


def beacon(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A signal lens on a foot."""
    foot = tool.lathe(np.multiply(_BEACON_FOOT, radius_m), "frame")
    return foot + tool.lathe(np.multiply(_BEACON_LENS, radius_m), "signal")


def caged_lamp(tool: Tooling, radius_m: float) -> tk.Mesh:
    """A beacon under a guard of crossed hoops."""
    path = radius_m * np.vstack([_HALF_HOOP, _HALF_HOOP[::-1] * (-1, 1, 1)])
    hoop, bearings_deg = tk.sweep(path, radius=0.1 * radius_m, profile=tk.circle(sides=4)), (0, 60, 120)
    return beacon(tool, radius_m) + tk.join(hoop.turned(Z, degrees) for degrees in bearings_deg).painted("bolt")


_GLAND = ((1.9, -0.6), (1.9, 1.4), (1.3, 2.4))  # in cable radii: the nut, and its taper


def gland(radius_m: float) -> tk.Mesh:
    """The nut that seals a cable of this radius into a wall."""
    return _hexagonal(_GLAND, radius_m).painted("brass")


def cable(tool: Tooling, points: ArrayLike, radius_m: float, steps: int = 10, surface: str = "hose") -> tk.Mesh:
    """A slack cable or hose through these points, with a gland at each end."""
    path = tk.spline(points, steps)
    line = tk.sweep(path, radius_m, tool.sides(), run=tk.arc_lengths(path) / radius_m).painted(surface)
    return tk.join([line, *(gland(radius_m).placed(path[a], path[b] - path[a]) for a, b in ((0, 1), (-1, -2)))])


_SLAT = ((0.45, 0.2), (-0.3, 0.2), (-0.3, 0.8))  # a wedge, as (y, z) in pitches


def vent(tool: Tooling, width_m: float, height_m: float, slats: int = 4) -> tk.Mesh:
    """Louvres in a dark surround."""
    pitch, end = 0.8 * height_m / slats, 0.42 * width_m
    slat = tk.convex([(x, y * pitch, z * pitch) for x in (-end, end) for y, z in _SLAT]).painted("frame")
    back = tool.block((0, 0, 0), size=(width_m, height_m, 0.7 * pitch), surface="rubber")
    return tk.join([back, *(slat.moved((0, (n - (slats - 1) / 2) * pitch, 0)) for n in range(slats))])


# A grip fits a hand whatever its length. From the butt up: how far it reaches from its axis, to each side.
_GRIP_SIDE_M, _GRIP_FRONT_M = 0.0175, 0.019
_GRIP_PALM_M = (0.022, 0.022, 0.024, 0.019, 0.025)
_FINGER_SWELLS_M = np.array([3, 3, 0, 3, 0, 3.2, 0, 3.2, -0.5, 0, 4]) * 0.001  # added to the front


def grip(tool: Tooling, length_m: float) -> tk.Mesh:
    """A moulded pistol grip about the origin, along Y, with finger swells toward +Z."""
    rows, (x, z) = len(_FINGER_SWELLS_M), tk.circle(sides=16).T
    heights = np.linspace(-0.5, 0.5, rows) * length_m
    front, palm = _GRIP_FRONT_M + _FINGER_SWELLS_M, tk.spline(_GRIP_PALM_M, rows)
    depth = np.where(z > 0, front[:, None], palm[:, None]) * z
    rings = np.dstack(np.broadcast_arrays(_GRIP_SIDE_M * x, heights[:, None], depth))
    butt = tool.block(at=(0, -length_m / 2 - 0.006, 0.002), size=(0.043, 0.022, 0.06), surface="frame")
    return tk.loft(rings).painted("grip") + butt


def grab_rail(tool: Tooling, length_m: float, radius_m: float, surface: str = "steel") -> tk.Mesh:
    """A handle along X."""
    half, foot, rise = length_m / 2, -2 * radius_m, 4.5 * radius_m
    corners = [(-half, 0, foot), (-half, 0, rise), (half, 0, rise), (half, 0, foot)]
    return tool.bent(corners, radius_m, bend_m=2.5 * radius_m, surface=surface, steps=2)


def label_plate(tool: Tooling, width_m: float, height_m: float, surface: str = "plate") -> tk.Mesh:
    """A screwed-on plate, for a stencil to be put on."""
    depth, screw_x = 0.07 * height_m, width_m / 2 - 0.16 * height_m
    plate = tool.block((0, 0, 0), (width_m, height_m, 2 * depth), surface)
    return plate + bolts([(-screw_x, 0, depth), (screw_x, 0, depth)], Z, radius_m=0.09 * height_m)


def patch(tool: Tooling, width_m: float, height_m: float) -> tk.Mesh:
    """A repair: primed plate, welded on all round."""
    proud = 0.04 * height_m
    plate = tool.block(at=(0, 0, -proud), size=(width_m, height_m, 4 * proud), surface="primer")
    return plate + weld_bead(tk.oblong(width_m, height_m, corner_m=proud, segments=1), width_m=2 * proud)


# As (outward, z), in widths of the rim: round the bezel from its inner foot, and the screen's back and front.
_BEZEL = ((0, 0), (1.3, -0.2), (1.1, 0.8), (0.4, 0.9))
_SCREEN = ((0.3, -0.1), (0.3, 0.2))


def display(tool: Tooling, width_m: float, height_m: float) -> tk.Mesh:
    """A screen sunk behind a rubber bezel."""
    rim_m = 0.11 * height_m
    outline = tk.oblong(width_m, height_m, corner_m=0.1 * height_m)
    bezel = tool.frame(outline, np.multiply(_BEZEL, rim_m), "rubber")
    screen = tool.pressing(outline, np.multiply(_SCREEN, rim_m), "screen")
    return bezel + _faced(screen, (width_m / 2, height_m / 2))


FLASK_STRAPS = (-0.24, 0.24)  # from its middle, in lengths
_STRAP = ((-0.02, -0.22), (0.07, -0.18), (0.07, 0.18), (-0.02, 0.22))  # a section, as (outward, z)


def flask(tool: Tooling, radius_m: float, length_m: float, surface: str = "accent") -> tk.Mesh:
    """A strapped gas bottle along Z, about the origin."""
    half, dome_height = length_m / 2 / radius_m, 0.85
    arc = tk.circle(sides=20 if radius_m > 0.24 else 16)
    quarter = len(arc) // 4 + 1
    end = [(out, half - dome_height + dome_height * up) for up, out in arc[:quarter]]
    sides = 24 if radius_m > 0.3 else 16
    bottle = tool.lathe(two_ended(end) * radius_m, surface, sides)
    strap = tool.frame(tk.circle(tool.sides(sides), radius_m), np.multiply(_STRAP, radius_m), "frame")
    return tk.join([bottle, *(strap.moved((0, 0, z * length_m)) for z in FLASK_STRAPS)])


_DOG = (  # the handle, as (place along it, radius) in lengths
    (0.1, 0.15),  # the root
    (0.42, 0.095),  # the waist
    (0.74, 0.115),
    (0.88, 0.135),  # the knob
    (0.97, 0.09),
    (1.0, 0.0),
)
_BOSS_TOP = 0.3
_BOSS = ((0, 0), (0.27, 0), (0.24, _BOSS_TOP), (0, _BOSS_TOP))  # the pivot, as (radius, z) in lengths


def dog(tool: Tooling, length_m: float, sides: int = 0) -> tk.Mesh:
    """A forged catch that locks a door, reaching along +X from its pivot."""
    along, girth = np.array(_DOG).T
    rise = 0.14 + 0.16 * along * along
    path = length_m * np.column_stack([along, 0 * along, rise])
    handle = tk.sweep(path, length_m * girth, profile=tk.circle(sides=8), up=Z).painted("steel")
    boss = tool.lathe(np.multiply(_BOSS, length_m), "steel", sides)
    return handle + boss + bolt(radius_m=0.15 * length_m).moved((0, 0, _BOSS_TOP * length_m))


_TAPE = ((-1, -0.5), (0.7, -0.5), (1.1, -0.1), (0.8, 0.5), (-1, 0.5))  # (outward, z) in (thicknesses, lengths)


def binding(tool: Tooling, outline: ArrayLike, length_m: float, thickness_m: float) -> tk.Mesh:
    """A field repair: tape wound round an outline."""
    return tool.frame(outline, np.multiply(_TAPE, (thickness_m, length_m)), "tape")


_DUCT = ((0.9, -0.4), (1.0, -0.5), (1.08, -0.3), (0.96, 0.45), (0.88, 0.45))  # a foil, from its blunt edge to its thin
_MOTOR = (
    (0, -1.0),  # the pod's tip
    (0.22, -0.85),
    (0.32, -0.45),  # its widest
    (0.28, 0.1),  # the screw's hub
    (0.12, 0.45),
    (0, 0.5),
)
_BLADE = ((0.2, -0.1), (0.7, -0.24), (0.86, -0.05), (0.78, 0.2), (0.2, 0.1))  # (x, y): root, tip, and root again


def thruster(tool: Tooling, radius_m: float, surface: str, blades: int) -> tk.Mesh:
    """A screw in a duct about the origin, with its motor toward -Z."""
    duct = tool.lathe(np.multiply(_DUCT, radius_m), surface, sides=24, ring=True)
    motor = tool.lathe(np.multiply(_MOTOR, radius_m), "frame")
    blade = tk.extrude(np.multiply(_BLADE, radius_m), depth_m=0.04 * radius_m).turned(X, degrees=32)
    screw = tk.ring_of(blade.moved((0, 0, 0.12 * radius_m)).painted("brass"), blades)
    stator_size = (0.7, 0.05, 0.14)
    stator_at = (0.6, 0, -0.25)
    stator = tk.box(np.multiply(stator_size, radius_m)).moved(np.multiply(stator_at, radius_m)).painted("frame")
    return tk.join([duct, motor, screw, tk.ring_of(stator, count=3, start_deg=90)])


_TRUNK_FOOT, _CROWN = ((0, -0.4), (1, -0.4)), 0.34
_TRUNK_HEAD = (  # z is from the top of the trunk
    (1, -0.25),
    (1.18, -0.25),  # the rim
    (1.18, 0),
    (0.92, 0.02),  # the lid
    (0.6, 0.24),
    (0, _CROWN),
)
_TRUNK_BAND = ((0.9, 0.0), (1.14, 0.0), (1.14, 0.13), (0.9, 0.3))  # a ring with a sloping top


def manway(tool: Tooling, radius_m: float, height_m: float) -> tk.Mesh:
    """A trunk that a diver could climb through, under a domed lid with a wheel."""
    profile = np.vstack([_TRUNK_FOOT, np.add(_TRUNK_HEAD, (0, height_m / radius_m))])
    trunk = tool.lathe(profile * radius_m, "frame", sides=20, bevel_m=0.04 * radius_m)
    is_lid = trunk.centres[:, 2] > height_m + 0.005 * radius_m
    lug_z, band_z = height_m - 0.08 * radius_m, 0.22 * height_m
    lug_size = (0.26, 0.14, 0.42)
    lug = tk.box(np.multiply(lug_size, radius_m)).moved((0, 0, lug_z)).painted("steel")
    lugs = tk.ring_of(lug, count=4, radius_m=1.16 * radius_m, start_deg=30)
    band = tool.lathe(np.multiply(_TRUNK_BAND, radius_m), "steel", sides=16, ring=True).moved((0, 0, band_z))
    wheel = handwheel(tool, radius_m=0.45 * radius_m).moved((0, 0, height_m + _CROWN * radius_m))
    return tk.join([trunk.painted("accent", is_lid), lugs, band, wheel])
