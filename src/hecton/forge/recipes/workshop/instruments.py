"""The faces of lamps, ports, gauges and displays, which do not weather. `face` runs from -1 to 1 across each."""

import numpy as np

from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.patterns import FINE_TEXEL_M

# A floodlight's glow, from its bulb to its rim, and the radius at which it has each colour.
_REFLECTOR, _BEAM, _BEAM_STOPS = "#78766c", ("#fff4d8", "#c8a468", "#3c2c14"), (0.2, 0.55, 1.15)

# Thick glass. The light behind it is from top to bottom.
_GLASS, _GLASS_FILM, _BEHIND_GLASS, _UNLIT = "#0b2530", "#27362f", ("#010608", "#04181e", "#14444e"), "#000000"

# A dial. Its angles are radians, to either side of the top.
_CARD, _HIGH_SECTOR, _LOW_SECTOR = "#e6e0c8", "#c8321e", "#3d9a55"
_SCALE_END, _SECTOR_START, _TICK = 2.35, 1.3, 0.78
_NEEDLE_TAIL, _NEEDLE_TIP = -0.25, 0.8

# A sonar display. Its scope is on the left, and is narrowed to look round on a wide screen.
_SCREEN, _BACKGROUND, _TRACE, _CONTACT = "#06141a", "#04202a", "#2fd6d0", "#ffb030"
_SCOPE_AT, _SCOPE_RADIUS, _ASPECT = (-0.36, -0.17), 0.73, 1.4
_SWEEP = 0.9  # radians from the top to its leading edge, and back to where it has faded
_BARS_LEFT, _BARS_BOTTOM, _BARS_TOP, _BAR_PITCH = 0.3, -0.8, 0.6, 0.2


def _polar(x: tk.Array, y: tk.Array) -> tuple[tk.Array, tk.Array]:
    """The radius, and the angle from the top toward +X."""
    return np.sqrt(x * x + y * y), tk.atan2(x, y)


def lamp(t: tk.Texels) -> tk.Paint:
    """A bright bulb in a ringed reflector."""
    x, y = t["face"].T
    radius, bulb = np.sqrt(x * x + y * y), 0.3
    rings = 0.3 * tk.stripes(radius, period_m=0.3, soft_m=0.08) * (radius > bulb)
    return tk.Paint(_REFLECTOR, roughness=0.15, emission=tk.ramp(radius + rings, _BEAM, _BEAM_STOPS))


def lens(t: tk.Texels, colour: str) -> tk.Paint:
    """A fluted lens, which is dimmer at its edges and where it enters its housing."""
    radians_per_m = 0.9 / t.size_m
    flutes = tk.sin(t.position.sum(axis=1) * radians_per_m) * (t.size_m < FINE_TEXEL_M)
    off_edge = 1 - np.abs(t.curvature) / 2
    shine = 0.25 + 0.42 * t.occlusion * off_edge + 0.05 * flutes
    unlit = 0.3 * tk.rgb(colour)
    return tk.Paint(unlit, roughness=0.2, emission=np.outer(shine, tk.rgb(colour)), substance="metal")


def glass(t: tk.Texels, blemish_m: float, seed: int, is_lit: bool) -> tk.Paint:
    """Thick glass with a film round its rim, and perhaps a light somewhere behind it."""
    x, y = t["face"].T
    ragged = 0.2 * tk.noise(t.position, blemish_m, seed, octaves=2)
    film = 0.8 * tk.smoothstep(0.45, 1.0, x * x + y * y + ragged)
    glow = is_lit * tk.ramp((1 - y) / 2, _BEHIND_GLASS)
    paint = tk.Paint(_GLASS, roughness=0.07, metal=0.3, emission=glow, substance="metal")
    return paint.layer(film, colour=_GLASS_FILM, roughness=0.5, emission=_UNLIT)


def _needle(x: tk.Array, y: tk.Array, reading: float) -> tk.Array:
    along, aside = x * tk.sin(reading) + y * tk.cos(reading), np.abs(x * tk.cos(reading) - y * tk.sin(reading))
    half_width, soft = 0.07 * (0.9 - along), 0.03
    return np.asarray(tk.smoothstep(soft, 0, aside - half_width) * (along > _NEEDLE_TAIL) * (along < _NEEDLE_TIP))


def dial(t: tk.Texels, seed: int, ink: str) -> tk.Paint:
    """Ticks, a green sector and a red one, and a needle on its boss."""
    x, y = t["face"].T
    radius, angle = _polar(x, y)
    scale = (np.abs(angle) < _SCALE_END) * tk.smoothstep(0.62, 0.66, radius) * tk.smoothstep(0.92, 0.88, radius)
    ticks = tk.stripes(angle + _TICK / 2, _TICK, soft_m=0.15, duty=0.22)
    reading = (seed % 100) / 40 - 1.25
    boss = tk.smoothstep(0.17, 0.13, radius)
    paint = tk.Paint(_CARD, roughness=0.15).layer(scale * (angle > _SECTOR_START), colour=_HIGH_SECTOR)
    paint = paint.layer(scale * (angle < -_SECTOR_START), colour=_LOW_SECTOR)
    return paint.layer(scale * ticks, colour=ink).layer(_needle(x, y, reading) + boss, colour=ink)


def _bars(u: tk.Array, v: tk.Array, seed: int) -> tk.Array:
    """A column of readings."""
    row = np.floor(v / _BAR_PITCH) + seed % 7
    reading = 0.55 + 0.35 * tk.lot(row)
    is_within = (u > _BARS_LEFT) * (u < reading) * (v > _BARS_BOTTOM) * (v < _BARS_TOP)
    return np.asarray(is_within * tk.stripes(v, _BAR_PITCH, soft_m=0.02, duty=0.55))


def sonar(t: tk.Texels, seed: int) -> tk.Paint:
    """The picture on a display: a sweep with contacts, beside a column of readings."""
    u, v = t["face"].T
    x, y = _ASPECT * (u - _SCOPE_AT[0]), v - _SCOPE_AT[1]
    radius, angle = _polar(x, y)
    scope = radius < _SCOPE_RADIUS
    range_rings = tk.stripes(radius + 0.14, period_m=0.24, soft_m=0.02, duty=0.12)
    cross_hairs = np.minimum(np.abs(x), np.abs(y)) < 0.012
    lines = scope * (range_rings + cross_hairs)
    sweep = scope * (angle < _SWEEP) * tk.smoothstep(-_SWEEP, _SWEEP, angle)
    echoes = tk.cells(np.column_stack([x, y, 0 * x]), size_m=0.26, seed=seed)
    contacts = scope * tk.smoothstep(0.24, 0.16, echoes.distance)
    trace = 0.3 * sweep + 0.45 * lines + 0.7 * _bars(u, v, seed)
    return tk.Paint(_BACKGROUND).layer(trace, colour=_TRACE).layer(contacts, colour=_CONTACT)


def screen(picture: tk.Paint) -> tk.Paint:
    """Dark glass, which glows with a picture."""
    return tk.Paint(_SCREEN, roughness=0.15, emission=0.75 * tk.rgb(picture.colour))
