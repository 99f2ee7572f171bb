"""Seconds to forge and save one asset of each built-in recipe at middle quality, proof sheet included.

python benchmarks/recipes.py [RECIPE ...]
python benchmarks/recipes.py --kit        # First-20's materials, and its textures' memory on the GPU
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from hecton.forge import AssetSpec, Kit, build, load_kit
from hecton.forge.registry import recipe_names
from hecton.scenery import BUILT_IN_KIT

TARGET_S = 6.0


def forge(recipe, quality=0.45):
    """Wall and CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        result = build(Kit([AssetSpec(recipe, recipe)], quality), folder)
        seconds = time.perf_counter() - wall, time.process_time() - cpu
    if result.failed:
        raise SystemExit(f"{recipe}: {result.failed[0].failures[0]}")
    return seconds


def gpu_bytes(png):
    """As Unity imports it, with mipmaps: BC1 at the plain setting if it has no alpha, or else a byte a texel."""
    with Image.open(png) as image:
        is_bc1 = image.mode == "RGB" and "textureCompression: 1" in Path(f"{png}.meta").read_text()
        return image.width * image.height * 4 / 3 / (1 + is_bc1)


def weigh_kit():
    with tempfile.TemporaryDirectory() as folder:
        assert not build(load_kit(BUILT_IN_KIT), folder).failed
        unity = Path(folder, "unity")
        used = [png for png in unity.rglob("*.png") if not png.stem.endswith("_Data")]  # no material reads that
        print(f"{len(list(unity.rglob('*.mat')))} materials, against a target of under 20")
        print(f"{sum(map(gpu_bytes, used)) / 1e6:.1f} MB of textures, against a target of under 256")


if __name__ == "__main__" and sys.argv[1:] == ["--kit"]:
    weigh_kit()
elif __name__ == "__main__":
    forge("reef_fish", 0.0)  # loads the kernels
    print(f"{'recipe':24}{'wall s':>8}{'CPU s':>8}")
    times = []
    for name in sys.argv[1:] or recipe_names(built_in_only=True):
        times.append(forge(name))
        print(f"{name:24}{times[-1][0]:8.1f}{times[-1][1]:8.1f}", flush=True)
    wall, cpu = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{'median':24}{wall:8.1f}{cpu:8.1f}   target: {TARGET_S:g} s of wall time on two cores")
