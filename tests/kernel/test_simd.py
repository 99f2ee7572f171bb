import os
import subprocess
import sys

import numpy as np

from hecton.data.records import U32, Float3, Record, rows
from hecton.kernel import Vec3, kernel, simd
from hecton.kernel.arena import raw_view
from hecton.kernel.shapes import ArrayShape, RecordShape, ScalarShape
from hecton.kernel.simd import Floats, Ints, Vectors


class Pair(Record):
    a: Float3
    i: U32
    b: Float3
    j: U32


pairs_at = raw_view(Pair.shape)
lists_at = raw_view(RecordShape("List", 8192, (("items", 0, ArrayShape(ScalarShape("u32"), 2048)),)))


@kernel
def work(address, count, list_address, least):
    pairs, listed, length = pairs_at(address, 0, count), lists_at(list_address, 0, 1)[0].items, 0
    for group in range(count // 8):
        a, i, b, j = simd.load_columns(pairs, 8 * group)
        least[group], length = simd.lowest(b.z), simd.append_lanes(listed, length, 8 * group, a.x < b.x)
        mixed = Vectors(simd.square_root(simd.dot_lanes(a, a)) / b.x, simd.minimum(a.y, b.y), Floats(i >> 9) - 0.1)
        whole = simd.select((a.x > 0.5) | (i < j), Ints(b.y * 100.0), simd.maximum(i, j))
        simd.store_columns(pairs, 8 * group, a * b.x + b - Vec3(0.1, 0.2, 0.3), (i * j + 7) ^ (i << 3), mixed, whole)
    return length


def test_lanes_give_numpys_bits():
    random, f32 = np.random.default_rng(0), np.float32
    (a, b), (i, j) = random.normal(size=(2, 2000, 3)).astype(f32), random.integers(2**32, size=(2, 2000), dtype="u4")
    pairs, listed, least = rows(Pair, 2000, a=a, b=b, i=i, j=j), np.zeros(2048, "u4"), np.zeros(250)
    length = work(pairs.ctypes.data, 2000, listed.ctypes.data, least)
    size = np.sqrt(a[:, 0] * a[:, 0] + a[:, 1] * a[:, 1] + a[:, 2] * a[:, 2])
    mixed = np.stack([size / b[:, 0], np.minimum(a[:, 1], b[:, 1]), (i >> 9).astype(f32) - f32(0.1)], 1)
    signed = i.view("i4"), j.view("i4")
    whole = np.where((a[:, 0] > 0.5) | np.less(*signed), np.floor(b[:, 1] * f32(100)).astype("i4"), np.maximum(*signed))
    moved = a * b[:, :1] + b - f32([0.1, 0.2, 0.3])
    assert pairs.tobytes() == rows(Pair, 2000, a=moved, i=(i * j + 7) ^ (i << 3), b=mixed, j=whole.view("u4")).tobytes()
    assert listed[:length].tolist() == np.flatnonzero(a[:, 0] < b[:, 0]).tolist()
    assert (least == b[:, 2].reshape(-1, 8).min(1)).all()


def test_a_processor_without_wide_registers_gives_them_too(tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "HECTON_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_lanes_give_numpys_bits"]
    assert subprocess.run(command, env=os.environ | plain).returncode == 0


@kernel
def round_down(value):
    return Ints(Floats(value))[5]


def test_rounding_down_is_defined_for_every_float():
    values = (-0.5, -2.0, 2.9, np.inf, -1e30, np.nan)
    assert [round_down(value) for value in values] == [-1, -2, 2, 2**30, -(2**30), -(2**30)]
