"""A camera."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.scenery import SUN

NEAR_M = 0.06
FOV_DEG = 62.0
HALF_HEIGHT = math.tan(math.radians(FOV_DEG) / 2)


def heading(yaw: float, pitch: float) -> Array:
    """Yaw turns from +Z toward +X, which is to the left."""
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def angles(way: Array) -> tuple[float, float]:
    x, y, z = map(float, way)
    return math.atan2(x, z), math.atan2(y, math.hypot(x, z))


@dataclass(frozen=True)
class Camera:
    eye: Array
    yaw: float
    pitch: float
    aspect: float
    far_m: float

    @cached_property
    def place(self) -> list[float]:
        """The eye, for arithmetic on single points."""
        return list(self.eye.tolist())

    @cached_property
    def axes(self) -> Array:
        """Rows: right, up and forward."""
        right = (-math.cos(self.yaw), 0.0, math.sin(self.yaw))
        return np.array([right, heading(self.yaw, self.pitch + math.pi / 2), heading(self.yaw, self.pitch)])

    @cached_property
    def matrix(self) -> Array:
        """To clip space, with no far plane."""
        right, up, forward = np.column_stack([self.axes, -self.axes @ self.eye])
        return np.array([right / (HALF_HEIGHT * self.aspect), up / HALF_HEIGHT, forward - (0, 0, 0, NEAR_M), forward])

    def matrix_to(self, far_m: float) -> Array:
        """The same view with a far plane, for culling."""
        return np.asarray(self.matrix * ((1,), (1,), (far_m / (far_m - NEAR_M),), (1,)))

    def sees(self, offsets: Array, radii: Array | float) -> Array:
        """Which balls, at these offsets from the eye, touch the four sides' pyramid."""
        x, y, z = self.axes.astype(np.float32) @ offsets.T
        wide = HALF_HEIGHT * self.aspect
        across = np.abs(x) - z * wide < radii * math.hypot(1, wide)
        return np.asarray(across & (np.abs(y) - z * HALF_HEIGHT < radii * math.hypot(1, HALF_HEIGHT)))

    def shadow_centre(self, half_m: float, pixels: int) -> Array:
        """The middle of the sun's view of what lies ahead, moved by whole texels so that shadows do not crawl."""
        axes, texel_m = Camera(self.eye, *angles(-SUN), 1.0, 1.0).axes, 2 * half_m / pixels
        return np.asarray(np.round(axes @ (self.eye + self.axes[2] * 0.6 * half_m) / texel_m) * texel_m @ axes)
