"""The trim sheet's weeds, corals, shells and rust, which are cut out of cards."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from hecton.assets.arrays import Array
from hecton.forge.bake.stamps import Relief, blend, heading
from hecton.forge.bake.surfaces import rgb

_ROOT = np.array([0.0, 0.03])
_SHELL = ("#605840", "#80785c", "#a0947c")
_STONE, _WEED, _MAUVE = (
    ("#443c30", "#706450", "#988a70"),
    ("#303020", "#646038", "#989060"),
    ("#382c28", "#6c5050", "#947470"),
)
_SPONGE = ("#443018", "#946028", "#c8a060")
_RUST = ("#241a16", "#442a1c", "#643820", "#885428")


def _forks(
    relief: Relief, stems: int, fan_deg: float, steps: Sequence[float], fork_deg: float, lift: float = 0.25
) -> Iterator[tuple[Array, float, float, float]]:
    """Branches that fork after each step, and turn up by `lift`: a path, its depth, and its span from root to tip."""
    random = relief.random
    tips = [(_ROOT, lean, random.uniform(-0.03, 0.03)) for lean in np.linspace(-fan_deg, fan_deg, stems)]
    for number, step in enumerate(steps):
        grown = []
        for start, lean, z in tips:
            path = relief.path(start, lean, (1 - lift) * lean, step * random.uniform(0.65, 1.3), 7)
            if np.abs(path - (0, 0.5)).max() < 0.475:
                yield path, z, number / len(steps), (number + 1) / len(steps)
                sides = (side for side in (-1, 1) if random.random() < 0.9)
                grown += [
                    (
                        path[-1],
                        (1 - lift) * lean + side * fork_deg * random.uniform(0.5, 1.3),
                        z + random.normal(0, 0.008),
                    )
                    for side in sides
                ]
        tips = grown


def _turf(relief: Relief) -> None:
    """Fine green blades."""
    random = relief.random
    for x, z, long in random.uniform((-0.2, -0.02, 0.2), (0.2, 0.02, 0.95), (110, 3)):
        lean = 110 * x + random.normal(0, 8)
        path = relief.path((x, 0.02), 0.4 * lean, 1.7 * lean, long * (1 - 12 * x * x), 9)
        colours = blend(("#2c381c", "#4c6428", "#909c48"), np.array([0, 0.4, 0.75]) + random.uniform(0, 0.3))
        relief.stroke(path, z, (0.009, 0.012, 0.009, 0.003), colours, 0.7)


def _wrack(relief: Relief) -> None:
    """Golden straps, with a midrib."""
    for path, z, first, last in _forks(relief, 5, 48, (0.22, 0.2, 0.18, 0.15, 0.11), 24, 0.35):
        colours = blend(("#3c3418", "#7c6824", "#c8ac48"), np.array([first, last]) + 4 * z)
        relief.stroke(path, z, (0.008 + 0.016 * first, 0.008 + 0.016 * last), colours, 0.35)
        relief.stroke(path, z + 0.007, (0.003, 0.003), 0.8 * colours)


def _dulse(relief: Relief) -> None:
    """A bush of red weed."""
    for path, z, first, last in _forks(relief, 6, 55, (0.17, 0.15, 0.14, 0.12, 0.1, 0.07), 24, 0.3):
        colours = blend(("#38181c", "#682428", "#985054"), np.array([first, last]) + 4 * z)
        relief.stroke(path, z, (0.014 - 0.007 * first, 0.014 - 0.007 * last), colours, 0.6)


def _coins(relief: Relief) -> None:
    """Halimeda, which grows in chains of chalky discs."""
    for path, z, first, _ in _forks(relief, 5, 50, (0.2, 0.2, 0.19, 0.17), 24, 0.3):
        discs = path[:: len(path) // 3 + 1]
        colours = blend(("#2c4c2c", "#486838", "#7c9458"), first + relief.random.uniform(0, 0.35, len(discs)))
        relief.balls(discs, z + 0.004 * np.arange(len(discs)), 0.036, colours, 0.45)


def _plumes(relief: Relief) -> None:
    """Hydroids, like ferns."""
    random = relief.random
    for lean in np.linspace(-24, 24, 7):
        quill, z = (
            relief.path(_ROOT, 0.7 * lean, 1.5 * lean, random.uniform(0.6, 0.95) - abs(lean) / 200, 5),
            lean / 900,
        )
        relief.stroke(quill, z + 0.004, (0.008, 0.003), blend(("#4c3424", "#b8946c"), [0, 1]))
        for t in np.linspace(0.22, 0.99, 24):
            at, long = quill[int(t * len(quill))], 0.2 * np.sqrt(t * (1.03 - t))
            for side in (-1, 1):
                barb = relief.path(at, lean + 62 * side, lean + 30 * side, long)
                relief.stroke(barb, z, (0.006, 0.004), blend(("#846040", "#b8a884"), [0, 1]))


def _soft_coral(relief: Relief) -> None:
    """Pale, swollen stems under clusters of polyps."""
    random = relief.random
    for path, z, first, last in _forks(relief, 3, 30, (0.25, 0.2, 0.16, 0.12, 0.07), 32, 0.25):
        colours = blend(("#6c5450", "#b08470", "#c87038"), [first, last])
        relief.stroke(path, z, (0.036 - 0.03 * first, 0.036 - 0.03 * last), colours)
        if first > 0.5:
            polyps = np.clip(path[-1] + random.normal(0, 0.017, (9, 2)), (-0.48, 0), (0.48, 0.98))
            relief.balls(polyps, z + random.uniform(0, 0.03, 9), 0.011, blend(("#b83818", "#f8a444"), random.random(9)))


def _worms(relief: Relief) -> None:
    """Ringed tubes that wind out of one tangle. Most have spread a crown of red feathers."""
    random = relief.random
    for x, z, long in random.uniform((-0.1, -0.05, 0.16), (0.1, 0.05, 0.72), (11, 3)):
        lean = 210 * x + random.normal(0, 5)
        tube = relief.path((x, 0.0), 2.4 * lean, 0.1 * lean, long, 22)
        t, tone = np.linspace(0, 1, len(tube)), random.uniform(-0.25, 0.05)
        rings = np.square(18 * long * t % 1)
        colours = blend(("#4c4030", "#94886c", "#c4b89c"), t - 0.3 * rings + tone)
        relief.balls(tube, z, 0.017 + 0.007 * t + 0.004 * rings, colours)
        spread, reach = random.uniform(25, 75), random.uniform(0.13, 0.2)
        for side in np.linspace(-1, 1, 13):
            feather = relief.path(
                tube[-1], 0.2 * lean + 0.4 * spread * side, lean + 1.3 * spread * side, reach * random.uniform(0.7, 1)
            )
            colours = blend(("#400c10", "#8c1c1c", "#c4644c"), np.array([0.1, 0.5, 1]) + tone)
            relief.stroke(
                feather.clip((-0.48, 0), (0.48, 0.98)),
                z + random.uniform(0, 0.015),
                (0.006, 0.008, 0.006, 0.002),
                colours,
            )


def _whips(relief: Relief) -> None:
    """Violet sea rods, furred with polyps."""
    for path, z, first, last in _forks(relief, 3, 50, (0.14, 0.26, 0.5), 30, 0.8):
        relief.stroke(path, z, (0.016, 0.013), blend(("#30203c", "#543c74", "#7c60a0"), [first, last]))
        polyps = path[::3] + relief.random.normal(0, 0.008, path[::3].shape)
        relief.balls(polyps, z + 0.011, 0.005, blend(("#543c74", "#b8a4cc"), last))


def _gorgonian(colours: Sequence[str]) -> Callable[[Relief], None]:
    def draw(relief: Relief) -> None:
        steps = (0.08, 0.1, 0.11, 0.12, 0.12, 0.11, 0.1, 0.09, 0.07)
        for path, z, first, last in _forks(relief, 4, 45, steps, 22, 0.16):
            girths = [0.0026 + 0.011 * (1 - t) * (1 - t) * (1 - t) for t in (first, last)]
            relief.stroke(path, 0.1 * z, girths, blend(colours, np.array([first, last]) + 2 * z))

    return draw


def barnacle(relief: Relief, at: Array, radius: float, z: float = 0.0, colours: Sequence[str] = _SHELL) -> None:
    """Ribbed plates that lean in round a dark mouth."""
    random, t = relief.random, np.linspace(0, 1, 7)[:, None]
    ribs, tone = heading(np.arange(13) * 360 / 13 + random.uniform(0, 27)), random.uniform(-0.2, 0.15)
    reach = radius * (0.4 + (1 - t) * random.uniform(0.36, 0.5, 13))
    shade = np.broadcast_to(t + tone + random.uniform(-0.15, 0.15, 13), reach.shape).ravel()
    relief.balls(
        at + reach[..., None] * ribs, z + 0.7 * radius * np.repeat(t, 13), 0.16 * radius, blend(colours, shade)
    )
    relief.balls(at, z, 0.8 * radius, blend(colours, 0.1), 0.4)
    relief.balls(at, z + 0.5 * radius, 0.3 * radius, rgb("#443c30"), -0.3)


def _barnacles(relief: Relief) -> None:
    """A straggling colony, whose youngest have settled round its edges."""
    random, settled = relief.random, np.array([[9.0, 9.0, 0.0]])
    seats = np.array([(-0.26, 0.36), (-0.08, 0.5), (0.12, 0.52), (0.2, 0.76), (0.1, 0.2)])
    for radius in np.square(np.linspace(0.23, 0.09, 170)):
        at = seats[random.integers(len(seats))] + random.normal(0, 0.085 - radius, 2)
        is_clear = (np.sqrt(np.square(settled[:, :2] - at).sum(axis=1)) > 0.75 * (settled[:, 2] + radius)).all()
        if is_clear and np.square(at - (0, 0.5)).sum() < np.square(0.44 - radius):
            settled = np.vstack([settled, [*at, radius]])
            barnacle(relief, at, radius)


def _mat(relief: Relief, count: int, radius: float) -> Array:
    """Places over a ragged patch, no two of them nearer than that."""
    random, kept = relief.random, np.full((1, 2), 9.0)
    lobes = random.uniform(0.26, 0.43, 9)
    for bearing, out in random.random((count, 2)):
        at = (0, 0.5) + heading(360 * bearing) * np.sqrt(out) * np.interp(bearing, np.arange(9) / 9, lobes, period=1)
        if np.square(kept - at).sum(axis=1).min() > radius * radius:
            kept = np.vstack([kept, at])
    return kept[1:]


def _cups(relief: Relief) -> None:
    """Orange cup corals, each ringed with short tentacles."""
    for at in _mat(relief, 300, 0.07):
        radius, z = relief.random.uniform(0.03, 0.052), relief.random.uniform(0, 0.03)
        relief.balls(at, -0.02, 0.065, rgb("#4c3020"), 0.3)
        relief.balls(at, z, radius, blend(_SPONGE, 0.35 + 6 * z), 0.5)
        relief.balls(
            at + 0.85 * radius * heading(np.arange(0, 360, 20)), z + 0.35 * radius, 0.2 * radius, rgb("#a87838")
        )
        relief.balls(at, z + 0.5 * radius, 0.28 * radius, rgb("#582410"), 0.0)


def _nodules(relief: Relief) -> None:
    """Coralline crust, in knobs that are palest where they grow."""
    random, at = relief.random, np.array([0, 0.5])
    for _ in range(420):  # it creeps, and doubles back toward its heart
        at = at + random.normal(0, 0.035, 2) - 0.25 * np.square(at - (0, 0.5)).sum() * np.sign(at - (0, 0.5))
        knobs = at + random.normal(0, 0.014, (4, 2))
        knobs, z = knobs[np.square(knobs - (0, 0.5)).sum(axis=1) < 0.17], random.uniform(0, 0.025)
        relief.balls(knobs, z, random.uniform(0.008, 0.024), blend(_MAUVE, 0.1 + 14 * z + random.uniform(0, 0.25)), 0.6)


def _rusticles(relief: Relief) -> None:
    """They hang from a crust along the top, in knobbly drips that run together."""
    random = relief.random
    for x, z, long in random.uniform((-0.5, -0.004, 0.1), (0.5, 0.004, 1.0), (260, 3)):
        long *= long * long * 0.22 * (0.35 + 0.65 * abs(2 * (3 * x % 1) - 1))
        drip = relief.path((x, 0.248), 180, 180, long + 0.012, 5)
        t, lumps = (
            np.linspace(0, 1, len(drip)),
            np.interp(np.arange(len(drip)), np.arange(0, 200, 2), random.random(100)),
        )
        girth = (0.003 + 0.022 * long) * (1.3 - t) * (0.65 + 0.6 * lumps) + 0.0008
        drip += random.normal(0, 0.25, drip.shape) * girth[:, None]
        relief.balls(drip, z + 0.02 * long, girth, blend(_RUST, 0.15 + 0.55 * t + 0.3 * lumps))


def _pile(colours: Sequence[str]) -> Callable[[Relief], None]:
    """A strip of fine, forked filaments in tufts. Like every fringe, it is rooted along its top."""

    def draw(relief: Relief) -> None:
        random = relief.random
        for x, z, tone, tall in random.uniform((-0.5, -0.004, 0, 0.25), (0.5, 0.004, 0.4, 1), (36, 4)):
            for lean, long in random.uniform((-45, 0.3), (45, 1), (14, 2)):
                blade = relief.path(
                    (x - lean / 5000, 0.124), 180 + 0.4 * lean, 180 + lean, 0.1 * tall * tall * long + 0.016, 14
                )
                tints = blend(colours, tone + np.array([0, 0.6 * long]))
                relief.stroke(blade, z, (0.002, 0.002, 0.001), tints)
                for side in (-30, 30):
                    twig = relief.path(
                        blade[int(len(blade) * random.uniform(0.4, 0.8))], 180 + lean + side, 180 + lean, 0.018
                    )
                    relief.stroke(twig, z, (0.0015, 0.001), tints[1])

    return draw


def _crags(relief: Relief) -> None:
    """Crumbs of stone and knots of turf, with gaps between them."""
    random, top = relief.random, 0.0625
    for x, bulk, kind in zip(np.arange(46) / 46 + random.normal(0, 0.007, 46), *random.random((2, 46)), strict=True):
        is_stone, wide = kind < 0.45, 0.008 + 0.022 * bulk * bulk
        count, radii = (14, (0.003, 0.004 + 0.25 * wide)) if is_stone else (150, (0.001, 0.0026))
        out, bearings = np.sqrt(random.random(count)), random.uniform(80, 280, count)
        at = (x - 0.5, top - 0.012) + wide * out[:, None] * heading(bearings) * (1, 1.3)
        colours = _STONE if is_stone else _WEED if kind < 0.85 else _MAUVE
        tones = 0.15 + 0.3 * out + 0.55 * random.random(count)
        relief.balls(
            at, 0.5 * wide * (1 - out * out), random.uniform(radii[0], radii[1], count), blend(colours, tones), 0.7
        )


SPRIGS: dict[str, Callable[[Relief], None]] = {
    "fan": _gorgonian(("#38181c", "#882830", "#bc5850")),
    "lace": _gorgonian(("#402c14", "#9c6c24", "#c8a458")),
    "turf": _turf,
    "wrack": _wrack,
    "dulse": _dulse,
    "coins": _coins,
    "plumes": _plumes,
    "soft_coral": _soft_coral,
    "worms": _worms,
    "whips": _whips,
    "barnacles": _barnacles,
    "cups": _cups,
    "nodules": _nodules,
    "moss": _pile(("#303420", "#505828", "#888848")),
    "red_moss": _pile(("#302420", "#5c3830", "#986c58")),
    "rusticles": _rusticles,
    "crags": _crags,
}
