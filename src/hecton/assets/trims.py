"""Where each strip, letter and emblem lies on the trim sheet, the one texture that all decals share."""

SHEET_PX = (1024, 2048)
STRIPS = {
    "bolts": (0, 64),
    "rivets": (64, 32),
    "seam": (96, 32),
    "weld": (128, 32),
    "rail": (160, 48),
    "grille": (208, 48),
    "hazard": (256, 80),
    "leak": (336, 112),
    "girder": (448, 64),
    "channel": (1024, 96),
    "stripe": (1120, 64),
    "mating": (1184, 352),
}
"""Each strip's first row and its height, in pixels. It repeats along its length."""
LETTERS = "".join(map(chr, range(32, 96)))
LETTER_PX, LETTERS_ACROSS, CAPITAL_PX = 64, 16, 40
INKS = {"dark": 512, "light": 768}
"""The first row of the letters in each ink."""
EMBLEM_PX = 256
EMBLEMS = {
    name: (number % 4 * EMBLEM_PX, 1536 + number // 4 * EMBLEM_PX)
    for number, name in enumerate(("dial", "flange", "access", "caution", "nameplate", "keys", "scuff", "locker"))
}
"""The left and top of each square picture."""
