"""Seconds to forge and save one asset of each built-in recipe at middle quality, proof sheet included.

python benchmarks/recipes.py [RECIPE ...]
"""

import statistics
import sys
import tempfile
import time

from hecton.forge import AssetSpec, Kit, build
from hecton.forge.registry import recipe_names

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


if __name__ == "__main__":
    forge("reef_fish", 0.0)  # loads the kernels
    print(f"{'recipe':24}{'wall s':>8}{'CPU s':>8}")
    times = []
    for name in sys.argv[1:] or recipe_names(built_in_only=True):
        times.append(forge(name))
        print(f"{name:24}{times[-1][0]:8.1f}{times[-1][1]:8.1f}", flush=True)
    wall, cpu = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{'median':24}{wall:8.1f}{cpu:8.1f}   target: {TARGET_S:g} s of wall time on two cores")
