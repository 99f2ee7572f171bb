"""Everything that a recipe is written with. `docs/forge-recipes.md` is the manual."""

from hecton.assets.arrays import Array, compose, dot, facing, length, rotate, unit
from hecton.assets.model import Clip
from hecton.assets.nodes import Collider, Joint, Marker
from hecton.forge.bake.surfaces import Paint, Surface, Texels, rgb
from hecton.forge.bake.textures import Texture
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.geometry.portable import atan2, cos, exp, log, power, sin, turn
from hecton.forge.geometry.simplify import simplify
from hecton.forge.recipe import Declaration, Design, Layout, Parameters, Part, Recipe, Swim
from hecton.forge.toolkit.decals import Decal, TrimSheet, label, stripes
from hecton.forge.toolkit.fields import (
    isosurface,
    sd_box,
    sd_capsule,
    sd_ellipsoid,
    sd_limbs,
    sd_sphere,
    sd_torus,
    smooth_max,
    smooth_min,
)
from hecton.forge.toolkit.growth import Growth, grow, reaction_diffusion, sway
from hecton.forge.toolkit.layers import edge_wear, mix, mottled, painted_metal, ramp, settled, smoothstep, streaks
from hecton.forge.toolkit.noises import Cells, cells, noise, warp
from hecton.forge.toolkit.proxies import hull, scatter, surface_points
from hecton.forge.toolkit.rigs import chain, clip, hinge, skin_along, undulation, weighted
from hecton.forge.toolkit.solids import (
    bevel_segments,
    bevelled,
    box,
    convex,
    cylinder,
    difference,
    extrude,
    fillet,
    intersection,
    ring_of,
    subdivided,
    union,
)
from hecton.forge.toolkit.sweeps import arc_lengths, circle, frames, loft, resample, revolve, sheet, spline, sweep

__all__ = [
    "Array", "Cells", "Clip", "Collider", "Decal", "Declaration", "Design", "Growth", "Joint", "Layout", "Marker",
    "Mesh", "Paint", "Parameters", "Part", "Recipe", "Surface", "Swim", "Texels", "Texture", "TrimSheet",
    "arc_lengths", "atan2", "bevel_segments", "bevelled", "box", "cells", "chain", "circle", "clip", "compose",
    "convex", "cos", "cylinder", "difference", "dot", "edge_wear", "exp", "extrude", "facing", "fillet", "frames",
    "grow", "hinge", "hull", "intersection", "isosurface", "join", "label", "length", "loft", "log", "mix", "mottled",
    "noise", "painted_metal", "power", "ramp", "reaction_diffusion", "resample", "revolve", "rgb", "ring_of",
    "rotate", "scatter", "sd_box", "sd_capsule", "sd_ellipsoid", "sd_limbs", "sd_sphere", "sd_torus", "settled",
    "sheet", "simplify", "sin", "skin_along", "smooth_max", "smooth_min", "smoothstep", "spline", "streaks",
    "stripes", "subdivided", "surface_points", "sway", "sweep", "turn", "undulation", "union", "unit", "warp",
    "weighted",
]  # fmt: skip
