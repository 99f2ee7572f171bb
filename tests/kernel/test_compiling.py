import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.errors import NumbaError

from hecton.kernel import kernel, maths, offline, parallel_ranges


def test_allocation_is_a_compile_error():
    def wasteful(count):
        return np.zeros(count).sum()

    assert offline(wasteful)(3) == 0
    with pytest.raises(NumbaError):
        kernel(wasteful)(3)


def test_offline_code_allocates_and_calls_kernels():
    @offline
    def sines(values):
        out = np.empty_like(values)
        for i in range(len(values)):
            out[i] = maths.sin(values[i])
        return out

    assert sines(np.arange(4.0)) == pytest.approx(np.sin(np.arange(4.0)))


@pytest.mark.parametrize("threads", [1, 3])
def test_ranges_cover_every_index_once(threads):
    hits = np.zeros(101, int)

    def mark(target, lo, hi):
        target[lo:hi] += 1

    parallel_ranges(mark, len(hits), hits, threads=threads)
    assert (hits == 1).all()


def test_cache_follows_a_callee_in_another_file_and_survives_damage(tmp_path):
    def run(factor):
        (tmp_path / "inner.py").write_text(
            f"from hecton.kernel import kernel\n@kernel\ndef scale(x): return x * {factor}"
        )
        script = "import outer; print(outer.run(10), sum(outer.run.stats.cache_hits.values()))"
        environment = {**os.environ, "HECTON_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, env=environment).split()

    (tmp_path / "outer.py").write_text(
        "from hecton.kernel import kernel\nfrom inner import scale\n@kernel\ndef run(x): return scale(x) + 1"
    )
    assert run(2) == [b"21", b"0"]
    assert run(2) == [b"21", b"1"]
    assert run(3) == [b"31", b"0"]
    for file in (tmp_path / "cache").glob("kernels/*/*"):
        file.write_bytes(file.read_bytes()[:-9])
    assert run(3) == [b"31", b"0"]
