"""What settles and grows on rock, each where its cause puts it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

SAND = ("#b3a078", "#e0d2aa")
_BARNACLE = ("#4c463c", "#9a9078", "#d8d0b8")
_CORALLINE, _CORALLINE_RIM = ("#503840", "#7a5458", "#9c7c74"), "#c8aca4"
_SPONGE = ("#642814", "#c46424", "#e0a03c")
_TURF = ("#34402c", "#58603c", "#8c8458")
_SMALL_FLAKE = 0.36  # beside a large one
_CONE = 0.34  # where a barnacle's top is cut off, as a share of its width


def grit(t: tk.Texels, seed: int) -> Array:
    """The finest noise that the texels can show."""
    return tk.noise(t.position, size_m=2.4 * t.size_m, seed=seed)


def _tilts(flakes: Array) -> Array:
    """A direction for each flake, dealt from its number."""
    return np.asarray((flakes[:, None] * (17, 59, 131)) % 1 - 0.5)


def spalled(
    flake_m: ArrayLike, amount: float, seed: int, across: ArrayLike = (0.0, 0.0, 0.0)
) -> Callable[[tk.Texels], Array]:
    """A surface's `bend`, which breaks it into the flat scars that flakes leave. They are thinner `across`."""

    def bend(t: tk.Texels) -> Array:
        p = (t.position + np.asarray(across) * tk.dot(t.position, across)[:, None]) / np.asarray(flake_m)
        wander = 0.07 * tk.noise(p, size_m=0.4, seed=seed, octaves=2)
        large = tk.cells(p + wander[:, None], 1.0, seed).value
        small = tk.cells(p + large[:, None], _SMALL_FLAKE, seed + 1).value
        tilt = _tilts(large) + _tilts(small) * (1.2 * large * large)[:, None]
        return tk.unit(t.normal + 2 * amount * tilt)

    return bend


def grained(paint: tk.Paint, t: tk.Texels, flake_m: float, seed: int) -> tk.Paint:
    """With the flakes and worn edges of bare stone. Its substance gives the grain that is finer than a texel."""
    flakes, grain = tk.noise(t.position, flake_m, seed, octaves=3), grit(t, seed + 1)
    layers, lip = 1.6 * flakes, min(4 * t.size_m / flake_m, 0.5)
    steps = np.floor(layers) + tk.smoothstep(0.0, lip, layers % 1)
    edge = tk.smoothstep(0.2, 0.55, t.curvature + 0.14 * grain + 0.15 * flakes)
    crease = tk.smoothstep(-0.1, -0.8, t.curvature)
    brightness = 1 + 0.04 * grain + 0.05 * steps + 0.2 * edge - 0.35 * crease
    roughness = np.asarray(paint.roughness) + 0.06 * grain - 0.04 * steps - 0.08 * edge
    return paint.tinted(brightness).layer(1.0, roughness=roughness).raised(t.size_m * (steps + 0.1 * grain))


def barnacled(paint: tk.Paint, t: tk.Texels, colony: Array, shell_m: float, seed: int) -> tk.Paint:
    """With barnacles where `colony` is above 0, packed wall to wall and smaller toward its edge."""
    shells = tk.cells(t.position, shell_m, seed)
    girth = 0.8 * tk.smoothstep(0.0, 0.22, colony - 0.2 * shells.value)
    cone = np.clip(np.minimum(girth - shells.distance, 1.3 * shells.border), 0, _CONE)
    is_shell, mouth = tk.smoothstep(0.0, 0.1, girth - shells.distance), tk.smoothstep(0.25, 0.1, shells.distance)
    paint = paint.layer(is_shell, colour=tk.ramp(2 * cone + 0.35 * shells.value, _BARNACLE), roughness=0.6, metal=0.0)
    return paint.raised(shell_m * (0.6 * cone - 0.1 * girth * mouth))


class _Growth(NamedTuple):
    """What the things that compete for a rock all answer to. Each returns its paint and its mask."""

    t: tk.Texels
    age: float | Array
    patches: Array
    fine: Array
    grain: Array
    discs: tk.Cells

    def coralline(self, paint: tk.Paint) -> tuple[tk.Paint, Array]:
        """Crusts spread over walls from many spots and merge, which scallops their edges. Their rims are palest."""
        t, age, patches, fine, grain, discs = self
        room = 0.75 * age - 0.36 - 0.7 * patches - 0.4 * np.abs(t.normal[:, 1])
        spread = room - 0.22 * discs.distance + 0.1 * fine
        spread += 0.05 * grain - 0.15 * t.curvature
        crust = tk.smoothstep(0.0, 0.035, spread)
        pink = tk.ramp(0.25 + 0.4 * discs.value + 0.2 * (grain + fine) - 0.3 * spread, _CORALLINE)
        paint = paint.layer(crust * (0.55 + 0.2 * grain), colour=pink, roughness=0.55, metal=0.0)
        margin, meeting = tk.smoothstep(0.1, 0.03, spread), tk.smoothstep(0.14, 0.03, discs.border)
        return paint.layer(0.4 * crust * np.maximum(margin, 0.6 * meeting), colour=_CORALLINE_RIM), crust

    def sponge(self, paint: tk.Paint, vents: Array) -> tuple[tk.Paint, Array]:
        t, age, patches, _, grain, discs = self
        shade = 0.5 * age + 0.45 * patches - 0.45 * t.normal[:, 1] - 0.55 * t.occlusion
        sponge = tk.smoothstep(0.0, 0.03, shade - 0.35 * discs.distance - 0.1)
        orange = tk.ramp(0.35 + 0.12 * grain + 0.4 * discs.value - 0.7 * vents, _SPONGE)
        return paint.layer(sponge * (0.7 + 0.2 * grain), colour=orange, roughness=0.8, metal=0.0), sponge

    def turf(self, paint: tk.Paint) -> tuple[tk.Paint, Array]:
        t, age, patches, fine, grain, discs = self
        lush = 0.5 * patches + 0.65 * t.normal[:, 1] + 0.8 * age - 0.9
        turf, thin = tk.smoothstep(0.0, 0.14, lush + 0.14 * fine + 0.17 * grain), 0.62 - 0.45 * lush
        green = tk.ramp(thin + 0.25 * grain + 0.2 * fine + 0.3 * (discs.value - 0.5), _TURF)
        cover = turf * (0.78 + 0.2 * grain)
        return paint.layer(cover, colour=green, roughness=0.92, metal=0.0, grime=0.7, substance="growth"), turf


def overgrown(paint: tk.Paint, t: tk.Texels, age: float | Array, silt: float, patch_m: float, seed: int) -> tk.Paint:
    """Turf where light falls, pink crusts on the walls, sponge in the shade and silt on the ledges."""
    speck_m, grain = max(patch_m / 14, 5 * t.size_m), grit(t, seed + 3)
    patches, fine = tk.noise(t.position, patch_m, seed, octaves=2), tk.noise(t.position, speck_m, seed + 1)
    discs = tk.cells(t.position + 0.2 * speck_m * fine[:, None], 2.0 * speck_m, seed + 2)
    growth, vents = _Growth(t, age, patches, fine, grain, discs), tk.smoothstep(0.3, 0.16, discs.distance)
    paint, crust = growth.coralline(paint)
    paint, sponge = growth.sponge(paint, vents)
    paint, turf = growth.turf(paint)
    domed, vented, tufted = 0.16 - 0.14 * discs.distance, 0.2 - 0.2 * vents, 0.08 + 0.06 * fine
    paint = paint.raised(speck_m * (crust * domed + sponge * vented + turf * tufted) + 0.3 * t.size_m * turf * grain)
    return silted(paint, t, silt, ragged=0.04 * fine + 0.05 * grain - 0.25 * patches)


def silted(paint: tk.Paint, t: tk.Texels, silt: float, ragged: Array) -> tk.Paint:
    """With sand in the hollows of its ledges, and thinner on their edges. `ragged` moves the edge of each drift."""
    up = t.normal[:, 1]
    shelter = up + 0.6 * (1 - t.occlusion) - 0.6 * t.curvature + 0.6 * silt - 1.35 + ragged
    drift = tk.smoothstep(0.0, 0.14, shelter) * tk.smoothstep(0.3, 0.5, up)
    depth, sand = np.interp(t.curvature, (0, 0.3), (0.7, 0.52)), tk.ramp(0.5 + ragged, SAND)
    return paint.layer(depth * drift, colour=sand, roughness=0.95, metal=0.0, substance="sand")
