"""The one continuous quality setting, and its four names."""

from hecton.files.errors import InputError

QUALITIES = {"compact": 0.15, "middle": 0.45, "high": 0.7, "ultra": 1.0}


def parse_quality(value: str | float) -> float:
    """A quality from 0 to 1, given as a number or a name."""
    text = str(value).strip().casefold()
    try:
        quality = QUALITIES[text] if text in QUALITIES else float(text)
    except ValueError:
        quality = -1.0
    if not 0.0 <= quality <= 1.0:
        raise InputError(f"quality '{value}' is neither a number from 0 to 1 nor one of: {', '.join(QUALITIES)}")
    return quality
