"""What settles and grows on rock, each where its cause puts it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

SAND = ("#b3a078", "#e0d2aa")


def spalled(
    flake_m: ArrayLike, amount: float, seed: int, across: ArrayLike = (0.0, 0.0, 0.0)
) -> Callable[[tk.Texels], Array]:
    """A surface's `bend`, which breaks it into the flat scars that flakes leave. They are thinner `across`."""

    def bend(t: tk.Texels) -> Array:
        p = (t.position + np.asarray(across) * tk.dot(t.position, across)[:, None]) / np.asarray(flake_m)
        large = tk.cells(p + 0.07 * tk.noise(p, 0.4, seed, 2)[:, None], 1.0, seed).value
        small = tk.cells(p + large[:, None], 0.36, seed + 1).value
        tilt = (large[:, None] * (17, 59, 131)) % 1 - 0.5
        tilt += ((small[:, None] * (17, 59, 131)) % 1 - 0.5) * (1.2 * large * large)[:, None]
        return tk.unit(t.normal + 2 * amount * tilt)

    return bend


def grained(paint: tk.Paint, t: tk.Texels, flake_m: float, seed: int) -> tk.Paint:
    """With the flakes and worn edges of bare stone. Its substance gives the grain that is finer than a texel."""
    flakes = tk.noise(t.position, flake_m, seed, 3, 0.5)
    grit = tk.noise(t.position, 2.4 * t.size_m, seed + 1, 1)
    lip = min(4 * t.size_m / flake_m, 0.5)
    steps = np.floor(1.6 * flakes) + tk.smoothstep(0.0, lip, 1.6 * flakes % 1)
    edge = tk.smoothstep(0.2, 0.55, t.curvature + 0.14 * grit + 0.15 * flakes)
    crease = tk.smoothstep(-0.1, -0.8, t.curvature)
    paint = paint.tinted(1 + 0.04 * grit + 0.05 * steps + 0.2 * edge - 0.35 * crease)
    paint = paint.layer(1.0, roughness=np.asarray(paint.roughness) + 0.06 * grit - 0.04 * steps - 0.08 * edge)
    return paint.raised(t.size_m * (1.0 * steps + 0.1 * grit))


def barnacled(paint: tk.Paint, t: tk.Texels, colony: Array, shell_m: float, seed: int) -> tk.Paint:
    """With barnacles where `colony` is above 0, packed wall to wall and smaller toward its edge."""
    shells = tk.cells(t.position, shell_m, seed)
    girth = 0.8 * tk.smoothstep(0.0, 0.22, colony - 0.2 * shells.value)
    cone = np.clip(np.minimum(girth - shells.distance, 1.3 * shells.border), 0, 0.34)
    shell = tk.ramp(2 * cone + 0.35 * shells.value, ["#4c463c", "#9a9078", "#d8d0b8"])
    paint = paint.layer(tk.smoothstep(0.0, 0.1, girth - shells.distance), colour=shell, roughness=0.6, metal=0.0)
    return paint.raised(shell_m * (0.6 * cone - 0.1 * girth * tk.smoothstep(0.25, 0.1, shells.distance)))


def overgrown(paint: tk.Paint, t: tk.Texels, age: float | Array, silt: float, patch_m: float, seed: int) -> tk.Paint:
    """Turf where light falls, pink crusts on the walls, sponge in the shade and silt on the ledges."""
    up, speck = t.normal[:, 1], max(patch_m / 14, 5 * t.size_m)
    patches, fine = tk.noise(t.position, patch_m, seed, 2, 0.5), tk.noise(t.position, speck, seed + 1)
    grit = tk.noise(t.position, 2.4 * t.size_m, seed + 3)
    # Crusts spread from many spots and merge, which scallops their edges. Each is palest where it grows.
    discs = tk.cells(t.position + 0.2 * speck * fine[:, None], 2.0 * speck, seed + 2)
    spread = 0.75 * age - 0.36 - 0.7 * patches - 0.4 * np.abs(up) - 0.22 * discs.distance + 0.1 * fine
    spread += 0.05 * grit - 0.15 * t.curvature
    crust = tk.smoothstep(0.0, 0.035, spread)
    pink = tk.ramp(0.25 + 0.4 * discs.value + 0.2 * (grit + fine) - 0.3 * spread, ["#503840", "#7a5458", "#9c7c74"])
    paint = paint.layer(crust * (0.55 + 0.2 * grit), colour=pink, roughness=0.55, metal=0.0)
    rims = np.maximum(tk.smoothstep(0.1, 0.03, spread), 0.6 * tk.smoothstep(0.14, 0.03, discs.border))
    paint = paint.layer(0.4 * crust * rims, colour="#c8aca4")

    shade = 0.5 * age + 0.45 * patches - 0.45 * up - 0.55 * t.occlusion - 0.35 * discs.distance - 0.1
    sponge, vents = tk.smoothstep(0.0, 0.03, shade), tk.smoothstep(0.3, 0.16, discs.distance)
    orange = tk.ramp(0.35 + 0.12 * grit + 0.4 * discs.value - 0.7 * vents, ["#642814", "#c46424", "#e0a03c"])
    paint = paint.layer(sponge * (0.7 + 0.2 * grit), colour=orange, roughness=0.8, metal=0.0)

    lush = 0.5 * patches + 0.65 * up + 0.8 * age - 0.9
    turf = tk.smoothstep(0.0, 0.14, lush + 0.14 * fine + 0.17 * grit)
    green = tk.ramp(
        0.62 - 0.45 * lush + 0.25 * grit + 0.2 * fine + 0.3 * (discs.value - 0.5), ["#34402c", "#58603c", "#8c8458"]
    )
    paint = paint.layer(
        turf * (0.78 + 0.2 * grit), colour=green, roughness=0.92, metal=0.0, grime=0.7, substance="growth"
    )
    relief = crust * (0.16 - 0.14 * discs.distance) + sponge * (0.2 - 0.2 * vents) + turf * (0.08 + 0.06 * fine)
    paint = paint.raised(speck * relief + 0.3 * t.size_m * turf * grit)

    return silted(paint, t, silt, 0.04 * fine + 0.05 * grit - 0.25 * patches)


def silted(paint: tk.Paint, t: tk.Texels, silt: float, ragged: Array) -> tk.Paint:
    """With sand in the hollows of its ledges. `ragged` moves the edge of each drift."""
    up = t.normal[:, 1]
    shelter = up + 0.6 * (1 - t.occlusion) - 0.6 * t.curvature + 0.6 * silt - 1.35 + ragged
    drift = tk.smoothstep(0.0, 0.14, shelter) * tk.smoothstep(0.3, 0.5, up)
    return paint.layer(
        np.interp(t.curvature, (0, 0.3), (0.7, 0.52)) * drift,
        colour=tk.ramp(0.5 + ragged, SAND),
        roughness=0.95,
        metal=0.0,
        substance="sand",
    )
