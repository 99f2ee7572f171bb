import math

import numpy as np
import pytest

from hecton.kernel import Vec3, kernel, maths, random
from hecton.kernel.vector import UP, cross, unit

SAMPLES = np.random.default_rng(1).uniform(-1, 1, 2000)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sin", SAMPLES * 1e3),
        ("cos", SAMPLES * 1e3),
        ("exp", SAMPLES * 700),
        ("log", 10 ** (SAMPLES * 200)),
        ("acos", SAMPLES),
    ],
)
def test_agrees_with_the_c_library(name, values):
    ours, theirs = getattr(maths, name), getattr(math, name)
    assert [ours(x) for x in values] == pytest.approx([theirs(x) for x in values], rel=1e-14, abs=1e-15)


def test_atan2_in_every_quadrant():
    pairs = [*zip(SAMPLES, SAMPLES[::-1], strict=True), (0.0, -1.0), (1.0, 0.0), (0.0, 0.0)]
    assert [maths.atan2(*p) for p in pairs] == pytest.approx([math.atan2(*p) for p in pairs], abs=1e-14)


def test_edges_stay_defined():
    assert maths.power(0.0, 2.0) == 0.0
    assert maths.power(0.0, 0.0) == 1.0
    assert maths.clamp(math.nan, 1.0, 2.0) == 1.0
    assert [maths.floor_int(x) for x in (-1.5, -1.0, 1.5, math.inf)] == [-2, -1, 1, 4 * 10**18]


def test_mix_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [random.mix(1234567, i) % 2**64 for i in range(3)] == published


def test_directions_cover_the_sphere():
    points = np.array([[*random.direction(random.mix(5, i))] for i in range(4000)])
    assert np.linalg.norm(points, axis=1) == pytest.approx(1.0)
    assert np.abs(points.mean(axis=0)).max() < 0.04


def test_vector_arithmetic_matches_python():
    def blend(a, b):
        a += b * 2 - UP
        return -(0.5 * a) / 3.0 + Vec3(1, a.x, b.z)

    a, b = Vec3(1.0, 2.0, 3.5), Vec3(-4.0, 0.25, 9.0)
    assert kernel(blend)(a, b) == blend(a, b)
    assert [*cross(a, b)] == np.cross([*a], [*b]).tolist()
    assert unit(Vec3(0.0, 0.0, 0.0)) == Vec3(0.0, 0.0, 0.0)
