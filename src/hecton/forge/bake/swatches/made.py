"""Swatches of paint and metal."""

import numpy as np

from hecton.forge.bake.patterns import Square
from hecton.forge.bake.swatches.shaping import Swatch, billows, prominence, rise, stained


def paint(square: Square) -> Swatch:
    """Orange peel, scratches, chips with lifted rims, and the specks and tide marks that the sea leaves."""
    scratches, specks = square.scratches(80), square.warped(70, 0.007, 81, 2).cells(22, 82)
    bare = 2.2 * (specks.value - 0.87) * rise(-0.2, 0.5, square.noise(4, 83)) - specks.distance
    chips, rims = rise(0.0, 0.04, bare), rise(0.1, 0.0, np.abs(bare + 0.05)) * (specks.value > 0.9)
    film, silt = square.noise(5, 84, 6, 0.72), square.cells(120, 86)
    dirt = rise(0.35, 0.15, silt.distance) * (silt.value < 0.3 * film)
    height = 0.55 * square.noise(75, 85) - 1.3 * scratches - 2 * chips + rims + 0.6 * dirt
    runs = rise(0.1, 1.0, 0.7 * square.noise((22, 5), 87, 3, 0.6) + 0.8 * square.noise(3, 88, 2))
    shade = 1 + 0.03 * film - 0.05 * rise(0.25, 0.35, film) - 0.2 * scratches - 0.42 * chips - 0.2 * dirt
    colour = stained(shade, (chips, (1.1, 0.95, 0.85)), (runs, (0.93, 0.915, 0.87)))
    return Swatch(height, colour, 0.12 * film + 0.2 * (scratches + chips + dirt))


def flaking(square: Square) -> Swatch:
    """Old paint, which has crazed and blistered. Where flakes have dropped off, rust shows and runs down."""
    rough, failing = square.warped(16, 0.008, 230, 3), square.noise(4, 231, 3, 0.6)
    flakes, blisters, grit = rough.cells((21, 15), 232), square.cells(46, 233), square.noise(120, 234, 2)
    loose = failing + 0.5 * (flakes.value - 0.5) + 0.12 * square.noise(40, 235, 2)
    bare, edge = rise(0.6, 0.63, loose), rise(0.46, 0.6, loose)
    cracks = rise(0.07, 0.02, flakes.border) * rise(-0.1, 0.4, failing) * (1 - bare)
    lumps = np.sqrt(rise(0.0, 0.3, 1.5 * (blisters.value - 0.72) - blisters.distance))
    burst = rise(0.0, 0.05, 2 * (blisters.value - 0.9) - blisters.distance)
    above = np.max([np.roll(bare + burst, rows, axis=0) * (1 - rows / 60) for rows in range(0, 60, 3)], axis=0)
    runs = np.minimum(above, 1) * rise(-0.3, 0.6, square.noise((70, 3), 236, 2))
    height = (1 - bare) * (2.2 + 1.5 * edge + 1.6 * lumps - 1.2 * cracks) + grit * (0.08 + 0.7 * bare)
    shade = 1 + 0.04 * square.noise(7, 237, 5, 0.7) + 0.1 * edge * (1 - bare) - 0.3 * cracks + 0.12 * grit * bare
    colour = stained(shade, (0.6 * runs, (0.86, 0.72, 0.62)), (np.maximum(bare, burst), (0.66, 0.5, 0.5)))
    return Swatch(height, colour, 0.3 * bare + 0.1 * runs)


def metal(square: Square) -> Swatch:
    """Brushed, scratched and pitted."""
    brushed, scratches, pits = square.noise((3, 95), 90, 2), square.scratches(91), square.cells(25, 92)
    pitted, film = rise(0.0, 0.1, 2 * (pits.value - 0.87) - pits.distance), square.noise(3, 93, 5, 0.7)
    shade = 1 + 0.035 * brushed + 0.03 * film + 0.14 * scratches - 0.25 * pitted
    return Swatch(0.8 * brushed - 2 * scratches - 4 * pitted, shade, 0.06 * brushed + 0.09 * film + 0.2 * pitted)


def rust(square: Square) -> Swatch:
    """Dark scale that lifts in layers, over orange powder, blisters and pits."""
    layers, blisters = 1.5 * square.noise(4, 100, 6, 0.5), square.warped(30, 0.006, 101, 2).cells(30, 102)
    steps, grit = np.floor(layers) + rise(0.85, 1.0, layers % 1), square.noise(110, 103, 2)
    lumps, nodules = rise(0.0, 0.4, 0.65 * blisters.value - blisters.distance), billows(square, 24, 190, 3)
    scale, lip = rise(0.0, 1.0, steps), rise(0.62, 0.85, layers % 1) * (layers % 1 < 0.9)
    shade = 1 + 0.04 * grit + 0.07 * lumps + 0.1 * (steps % 2) - 0.26 * lip + 0.04 * nodules * (1 - scale)
    colour = stained(shade, (scale, (0.78, 0.82, 0.9)), (lumps, (1.07, 1.02, 0.9)))
    height = 6 * steps + 4 * lumps + 0.5 * grit + nodules * (1.7 - scale)
    colour *= np.clip(1 + 0.09 * prominence(height, 50), 0.6, 1.25)[..., None]
    return Swatch(height, colour, 0.05 * grit - 0.2 * scale)
