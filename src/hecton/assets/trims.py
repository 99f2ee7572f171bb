"""Where each strip, letter and emblem lies on the trim sheet, the one texture that all decals share."""

import numpy as np

from hecton.assets.arrays import Array

SHEET_PX = (1024, 4096)
STRIPS = {
    "bolts": (0, 64),
    "rivets": (64, 32),
    "seam": (96, 32),
    "weld": (128, 32),
    "rail": (160, 48),
    "grille": (208, 48),
    "hazard": (256, 80),
    "leak": (336, 112),
    "rags": (448, 64),
    "channel": (1024, 96),
    "stripe": (1120, 64),
    "mating": (1184, 352),
    "rusticles": (3328, 256),
    "girder": (3584, 192),
    "moss": (3776, 128),
    "red_moss": (3904, 128),
    "crags": (4032, 64),
}
"""Each strip's first row and its height, in pixels. It repeats along its length."""
LETTERS = "".join(map(chr, range(32, 96)))
LETTER_PX, LETTERS_ACROSS, CAPITAL_PX = 64, 16, 40
INKS = {"dark": 512, "light": 768}
"""The first row of the letters in each ink."""
EMBLEM_PX = 256
_SQUARES = {  # by their first row and their side
    (1536, EMBLEM_PX): ("dial", "flange", "access", "caution", "nameplate", "keys", "scuff", "locker"),
    (2048, 2 * EMBLEM_PX): ("fan", "lace"),
    (2560, EMBLEM_PX): ("turf", "wrack", "dulse", "coins", "plumes", "soft_coral", "worms", "whips"),
    (3072, EMBLEM_PX): ("barnacles", "cups", "nodules"),
}
EMBLEMS = {
    name: (number * side % SHEET_PX[0], top + number * side // SHEET_PX[0] * side, side)
    for (top, side), names in _SQUARES.items()
    for number, name in enumerate(names)
}
"""The left, top and side of each square picture."""


def on_strip(strip: str, uv: Array) -> Array:
    """Places on the sheet, from its widths along a strip and shares down that strip."""
    top, tall = STRIPS[strip]
    return np.asarray((uv * (SHEET_PX[0], tall - 4) + (0, top + 2)) / SHEET_PX)
