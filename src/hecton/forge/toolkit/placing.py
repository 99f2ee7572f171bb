"""Directions and bearings, and ways to set out many things so that no two are alike."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, unit
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos, sin

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
LEVEL = (1.0, 0.0, 1.0)
"""Multiplying a vector by this takes its height away."""
GOLDEN_DEG = 137.5
"""Shoots that each turn this far from the last never line up."""
_GOLDEN_RADIANS, _GOLDEN_SHARE = 2.399963, 0.618
Number = TypeVar("Number", float, Array)


def lot(number: Number, step: float = _GOLDEN_SHARE) -> Number:
    """A share from 0 to 1 for each of a row of things, far from its neighbours'. Another `step` deals them afresh."""
    return number * step % 1


def bearings(count: int) -> Array:
    """That many, in degrees, evenly round a circle from 0."""
    return np.arange(count) * 360 / count


def around(degrees: ArrayLike, radius: ArrayLike = 1.0, y: ArrayLike = 0.0) -> Array:
    """Points at bearings from +X toward +Z."""
    angle = np.radians(degrees)
    return np.stack(np.broadcast_arrays(radius * cos(angle), y, radius * sin(angle)), axis=-1)


def spread(count: int, random: np.random.Generator, jitter: float = 0.25) -> Array:
    """Directions (count, 3) all round a sphere, none of them close to another."""
    y = 1 - (2 * np.arange(count) + 1) / count
    angle, radius = np.arange(count) * _GOLDEN_RADIANS + random.uniform(0, 6.3), np.sqrt(1 - y * y)
    return unit(np.column_stack([radius * cos(angle), y, radius * sin(angle)]) + random.normal(0, jitter, (count, 3)))


def walked(start: ArrayLike, steps: Array) -> Array:
    """The path (n, 3) that begins at `start` and takes each of the steps after the first."""
    return np.asarray(start + np.cumsum(steps, axis=0) - steps[0])


def flat(points: ArrayLike, z: float = 0.0) -> Array:
    """Points (n, 2) at a depth."""
    return np.column_stack([np.asarray(points, np.float64), np.full(len(np.asarray(points)), z)])


def symmetric(half: ArrayLike, column: int = 0) -> Array:
    """These points, and the way back along their mirror image. A last point on the mirror is not repeated."""
    points = np.asarray(half, np.float64)
    twins = points[::-1].copy()
    twins[:, column] *= -1
    return np.vstack([points, twins if points[-1, column] else twins[1:]])


def mirrored(mesh: Mesh) -> Mesh:
    """The mesh and its twin on the other side of x = 0."""
    return mesh + mesh.scaled((-1, 1, 1))


def upright(mesh: Mesh) -> Mesh:
    """Stood on end, so that its +Z points up and its -Y forward."""
    return mesh.turned(X, -90)
