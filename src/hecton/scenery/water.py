"""The formulas of the water and of what drifts in it, which every engine's scene includes."""

from pathlib import Path

from hecton.scenery.tiles import CAUSTIC_FRAMES


def water_sources() -> dict[str, bytes]:
    """By the stems of their files."""
    files = sorted(Path(__file__).with_name("shaders").iterdir())
    return {
        file.stem: file.read_text("utf-8").replace("CAUSTIC_FRAMES", f"{CAUSTIC_FRAMES}.0").encode() for file in files
    }
