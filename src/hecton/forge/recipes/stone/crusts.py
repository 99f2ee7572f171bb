"""What settles and grows on rock, each where its cause puts it."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

SAND = ("#b9a67c", "#e2d3a9")


def grained(paint: tk.Paint, t: tk.Texels, flake_m: float, seed: int) -> tk.Paint:
    """With the flakes, pores and worn edges of bare stone."""
    flakes = 2.5 * tk.noise(t.position, flake_m, seed, 3, 0.55)
    steps = np.floor(flakes) + tk.smoothstep(0.0, 0.3, flakes % 1)
    grain = tk.noise(t.position, max(flake_m / 16, 3 * t.size_m), seed + 1, 2, 0.8)
    paint = paint.tinted(1 + 0.07 * grain + 0.035 * steps + 0.3 * t.curvature)
    paint = paint.layer(1.0, roughness=np.asarray(paint.roughness) + 0.06 * grain - 0.03 * steps)
    return paint.raised(flake_m * (0.011 * steps + 0.003 * grain))


def barnacled(paint: tk.Paint, t: tk.Texels, colony: Array, shell_m: float, seed: int) -> tk.Paint:
    """With barnacles where `colony` is above 0."""
    shells = tk.cells(t.position, shell_m, seed)
    alive = tk.smoothstep(0.0, 0.1, colony - 0.4 * shells.value)
    cone, mouth = alive * tk.smoothstep(0.52, 0.25, shells.distance), alive * tk.smoothstep(0.22, 0.1, shells.distance)
    paint = paint.layer(1.5 * cone, colour="#ddd6c3", roughness=0.55, metal=0.0).layer(mouth, colour="#4a4038")
    return paint.raised(0.16 * shell_m * (cone - mouth))


def overgrown(paint: tk.Paint, t: tk.Texels, age: float | Array, silt: float, patch_m: float, seed: int) -> tk.Paint:
    """Turf where light falls, pink crusts on the walls, sponge in the shade and silt on the ledges."""
    up, speck = t.normal[:, 1], max(patch_m / 12, 5 * t.size_m)
    patches, fine = tk.noise(t.position, patch_m, seed, 2, 0.6), tk.noise(t.position, speck, seed + 1, 2, 0.8)
    # Crusts spread from many spots and merge, which scallops their edges.
    discs = tk.cells(t.position + 0.25 * speck * fine[:, None], 1.7 * speck, seed + 2)
    spread = 0.8 * age - 0.18 - 0.6 * patches - 0.35 * np.abs(up) - 0.6 * discs.distance - 0.3 * discs.value
    crust = tk.smoothstep(0.0, 0.06, spread)
    pink = tk.ramp(
        0.8 * discs.distance + 0.5 * discs.value - 0.5 * spread + 0.15 * fine, ["#5c3446", "#8e5662", "#bc9490"]
    )
    paint = paint.layer(crust * (0.72 + 0.15 * fine), colour=pink, roughness=0.6, metal=0.0)
    shade = tk.smoothstep(
        0.0, 0.07, 0.5 * age + 0.45 * patches - 0.45 * up - 0.55 * t.occlusion - 0.35 * discs.distance
    )
    sponge = tk.ramp(0.4 + 0.3 * fine + 0.6 * (discs.value - 0.5), ["#8c3a1c", "#c46c28", "#dca040"])
    paint = paint.layer(0.85 * shade, colour=sponge, roughness=0.8, metal=0.0)
    turf = tk.smoothstep(0.0, 0.55, 0.45 * patches + 0.2 * fine + 0.7 * up + 0.8 * age - 0.85)
    green = tk.ramp(
        0.4 + 0.3 * fine + 0.5 * (discs.value - 0.5) * (1 - discs.distance) + 0.2 * patches,
        ["#2c4422", "#566c2a", "#8c9440"],
    )
    paint = paint.layer(0.92 * turf, colour=green, roughness=0.9, metal=0.0, grime=0.7)
    paint = paint.raised(speck * (0.1 * crust * (1.2 - discs.distance) + 0.08 * shade + 0.05 * turf * (1 + fine)))
    drift = tk.smoothstep(
        0.0, 0.25, up + 0.5 * (1 - t.occlusion) - 0.5 * t.curvature - 0.25 * patches + 0.05 * fine + 0.6 * silt - 1.3
    )
    return paint.layer(
        0.92 * drift * (up > 0.3), colour=tk.ramp(0.5 + 0.3 * fine, SAND), roughness=0.95, metal=0.0, height=0.0
    )
