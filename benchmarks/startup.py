"""How long a user waits: for help, for the first dive with nothing cached, and for a later one.

The peers are Python doing nothing, and Python importing Numba.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise

HECTON = [sys.executable, "-m", "hecton"]


def waited(command, folder):
    """Seconds in all, and the longest of them with nothing printed."""
    times = [time.perf_counter()]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": os.environ | {"HECTON_CACHE": folder}}
    with subprocess.Popen(command, cwd=folder, **options) as process:
        times += [time.perf_counter() for _ in process.stdout]
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}")
    times.append(time.perf_counter())
    return times[-1] - times[0], max(after - before for before, after in pairwise(times))


if __name__ == "__main__":
    print(f"{'':28}{'seconds':>9}{'longest silence':>17}{'target':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for title, command, repeats, target in (
            ("python, doing nothing", [sys.executable, "-c", ""], 5, ""),
            ("python, importing numba", [sys.executable, "-c", "import numba"], 3, ""),
            ("hecton --help", [*HECTON, "--help"], 5, 0.3),
            ("the first hecton dive", [*HECTON, "dive"], 1, 60),
            ("a later hecton dive", [*HECTON, "dive"], 3, 15),
        ):
            seconds, silence = sorted(waited(command, scratch) for _ in range(repeats))[repeats // 2]
            print(f"{title:28}{seconds:9.2f}{silence:17.1f}{target:>8}", flush=True)
