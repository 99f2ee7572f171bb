"""The inside of the submarine's cabin, about its middle. The pilot faces +Z, and side views are (z, y)."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import fittings
from hecton.forge.recipes.workshop.assembly import CABIN, Assembly
from hecton.forge.recipes.workshop.finishes import Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import X, Y, Z

LINING_M = 0.76
"""The cabin's radius."""
_HOOP, _HOOPS_Z = ((0.01, -0.035), (0.01, 0.035), (-0.05, 0.02), (-0.05, -0.02)), (0.16, 0.44)  # a section, as (out, z)
_DESK = ((0.85, -0.68), (1.12, -0.55), (1.32, -0.24), (1.16, -0.2))  # from the side

# The seat: where its cushions are, a bolster from the side, and a shoulder strap from the top down.
_BACK_Y, _SQUAB_Z = (-0.28, -0.11, 0.06, 0.23), (0.44, 0.61, 0.78)
_BOLSTER = ((0.15, -0.55), (0.48, -0.5), (0.44, -0.1), (0.3, 0.3), (0.12, 0.3))
_HARNESS = ((0.12, 0.34, 0.24), (0.115, 0.26, 0.325), (0.1, 0.0, 0.365), (0.03, -0.34, 0.43))
_PLEAT_M, _LEATHER, _RUBBED = 0.07, "#8c3c24", "#b8845c"

# An armrest: its middle, its outer face and its top; then its outline and its bolts, from the side.
_ARM_X, _ARM_FACE_X, _ARM_Y = 0.4, 0.48, -0.26
_ARMREST = ((0.3, -0.56), (0.85, -0.56), (1.0, -0.34), (0.97, _ARM_Y), (0.52, _ARM_Y), (0.3, -0.16))
_ARM_BOLTS = ((0.56, -0.32), (0.9, -0.32), (0.8, -0.5))
_BUTTONS_X, _STICK_Z = (0.37, 0.43), 0.88
_STICK = (  # as (radius, height)
    (0, 0),
    (0.05, 0.01),  # the gaiter
    (0.03, 0.03),
    (0.036, 0.04),
    (0.009, 0.06),  # the shaft
    (0.009, 0.09),
    (0.022, 0.1),  # the handle
    (0.018, 0.17),
    (0.026, 0.2),
    (0, 0.21),
)

# A side panel: its outline from the front, and the lead from its top to the console overhead.
_PANEL = ((-0.1, -0.25), (0.09, -0.25), (0.12, 0.0), (0.08, 0.28), (-0.1, 0.28))
_PANEL_AT, _PANEL_FACES, _PANEL_M, _GAUGES_Y = (0.65, -0.03, 0.54), (-0.5, 0, 1), 0.1, (0.02, 0.17)
_LEAD = ((0.63, 0.24, 0.55), (0.56, 0.42, 0.55), (0.24, 0.67, 0.58))

# Overhead.
_TOGGLES_X, _TOGGLE_Z = (-0.15, -0.05, 0.05, 0.15), 0.68
_LIGHT_Y, _LIGHT_Z, _LIGHT_M, _LIGHT_BARS = 0.67, 0.76, 0.36, 6


def fit_cockpit(works: Assembly) -> None:
    """Two hoops, a seat and a desk; on each side a stick, keys and gauges; and a light overhead."""
    tool = works.tool
    hoop = tool.frame(tk.circle(sides=24, radius=LINING_M), _HOOP, "frame")
    works.add(*(hoop.moved((0, 0, z)) for z in _HOOPS_Z), last_lod=0)
    works.add(tool.cheek(_DESK, width_m=0.5, surface="frame", corner_m=0.03), _seat(tool), last_lod=1)
    display = fittings.display(tool, width_m=0.36, height_m=0.2)
    works.add(display.placed(at=(0, -0.12, 1.22), outward=(0, 0.6, -0.8)), last_lod=0)
    lead = fittings.cable(tool, _LEAD, radius_m=0.014, steps=6)
    works.add(tk.mirrored(tk.join([_armrest(tool), _stick(tool), _panel(tool), lead])), last_lod=0)
    for side in (-1, 1):
        _placards(works, side)
    dimmed = 0.25
    works.glow("Cabin", at=(0, 0.3, 0.8), range_m=1.1, colour=np.multiply(CABIN, dimmed))
    works.add(*_overhead(tool), last_lod=0)


def _seat(tool: Tooling) -> tk.Mesh:
    """Ribbed cushions between bolsters, with a headrest and a harness."""
    back = [tool.block(at=(0, y, 0.27 - 0.17 * y), size=(0.4, 0.18, 0.16), surface="cushion") for y in _BACK_Y]
    squab = [tool.block(at=(0, -0.49 + 0.06 * z, z), size=(0.42, 0.16, 0.18), surface="cushion") for z in _SQUAB_Z]
    headrest = tool.block(at=(0, 0.45, 0.22), size=(0.26, 0.19, 0.14), surface="rubber")
    bolster = tool.cheek(_BOLSTER, width_m=0.09, surface="rubber", corner_m=0.04).moved(offset=(0.24, 0, 0))
    webbing = tk.oblong(width_m=0.055, height_m=0.008)
    strap = tk.sweep(tk.spline(_HARNESS, count=7), 1.0, profile=webbing, up=Z).painted("strap")
    buckle = tk.box(size=(0.07, 0.04, 0.02)).moved(offset=(0.1, 0.1, 0.355)).painted("steel")
    return tk.join([*back, *squab, headrest, tk.mirrored(bolster + (strap + buckle))])


def _armrest(tool: Tooling) -> tk.Mesh:
    """With an elbow pad, two buttons, and the plate that the stick stands on."""
    body = tool.cheek(_ARMREST, width_m=0.16, surface="frame", corner_m=0.015, x=_ARM_X)
    pad = tool.block(at=(_ARM_X, -0.2, 0.44), size=(0.15, 0.07, 0.26), surface="cushion")
    bolts = fittings.bolts([(_ARM_FACE_X, y, z) for z, y in _ARM_BOLTS], X, radius_m=0.014)
    plate = tool.block(at=(_ARM_X, _ARM_Y, _STICK_Z), size=(0.13, 0.02, 0.14), surface="steel")
    buttons = (
        tool.rod(start=(x, -0.27, 0.74), end=(x, -0.235, 0.74), radius_m=0.016, surface="red") for x in _BUTTONS_X
    )
    return tk.join([body, pad, bolts, plate, *buttons])


def _stick(tool: Tooling) -> tk.Mesh:
    stick = tool.lathe(_STICK, "rubber").placed(at=(_ARM_X, -0.27, _STICK_Z), outward=(-0.05, 1, 0.25), up=Z)
    thumb_button = tool.block(at=(0.39, -0.06, 0.93), size=(0.022, 0.022, 0.03), surface="signal")
    return stick + thumb_button


def _panel(tool: Tooling) -> tk.Mesh:
    gauges = tk.join(fittings.gauge(tool, radius_m=0.07).moved(offset=(0, y, 0.072)) for y in _GAUGES_Y)
    return (tool.plate(_PANEL, _PANEL_M, "accent", corner_m=0.04) + gauges).placed(_PANEL_AT, _PANEL_FACES)


def _placards(works: Assembly, side: int) -> None:
    """One side's decals: on the armrest, on the panel, and on the wall."""
    mirror, keys_on_panel = (side, 1, 1), (0, -0.14, _PANEL_M)
    works.emblem("dial", centre=(_ARM_X * side, _ARM_Y, 0.62), outward=Y, size_m=0.09, up=Z, depth_m=0.005)
    x, y = _ARM_FACE_X * side, -0.42
    works.trim("rivets", start=(x, y, 0.34), end=(x, y, 0.9), outward=(side, 0, 0), width_m=0.035, depth_m=0.004)
    keys = np.add(_PANEL_AT, tk.rotate(keys_on_panel, tk.facing(_PANEL_FACES)))
    works.emblem("keys", keys * mirror, np.multiply(_PANEL_FACES, mirror), size_m=0.14, depth_m=0.005)
    works.emblem("nameplate", centre=(0.755 * side, 0.05, 0.3), outward=(-side, 0, 0), size_m=0.2, depth_m=0.03)
    works.emblem("caution", centre=(0.66 * side, 0.37, 0.3), outward=(-0.87 * side, -0.5, 0), size_m=0.14, depth_m=0.03)


def _overhead(tool: Tooling) -> list[tk.Mesh]:
    """A console of switches, and a caged light."""
    console = tool.block(at=(0, 0.69, 0.6), size=(0.5, 0.1, 0.3), surface="frame")
    toggles = (
        tool.rod(start=(x, 0.65, _TOGGLE_Z), end=(x, 0.6, _TOGGLE_Z + 0.015), radius_m=0.008, surface="bolt")
        for x in _TOGGLES_X
    )
    bar = tk.box(size=(0.014, 0.06, 0.06)).painted("frame")
    cage = (bar.moved((x, _LIGHT_Y, _LIGHT_Z)) for x in np.linspace(-_LIGHT_M / 2, _LIGHT_M / 2, _LIGHT_BARS))
    light = tool.block(at=(0, _LIGHT_Y, _LIGHT_Z), size=(_LIGHT_M, 0.035, 0.04), surface="charge")
    return [console, *toggles, *cage, light]


def upholstery(finish: Finish, scale: float, t: tk.Texels) -> tk.Paint:
    """Stitched into pleats, dark in its creases and rubbed pale where the pilot sits."""
    marks, pleats = finish.blemishes(t), np.sqrt(np.abs(tk.sin(np.pi * t.position[:, 0] / (_PLEAT_M * scale))))
    shading = 0.5 + 0.5 * pleats
    blotches = 1 + 0.1 * marks.broad + 0.05 * marks.fine
    rubbed = 0.5 * tk.smoothstep(0.1, 0.9, t.curvature + 0.3 * marks.fine) * pleats
    paint = tk.Paint(_LEATHER, roughness=0.55, height=0.012 * pleats + 0.002 * marks.broad, substance="metal")
    return finish.lit_indoors(t, paint.tinted(shading * blotches).layer(rubbed, colour=_RUBBED), marks)
