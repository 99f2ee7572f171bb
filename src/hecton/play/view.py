"""A camera, and what one quality setting means for the picture."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hecton.assets.arrays import Array

NEAR_M = 0.06
FOV_DEG = 62.0
HALF_HEIGHT = math.tan(math.radians(FOV_DEG) / 2)
SUN = np.array([-0.5, 0.85, -0.16]) / math.hypot(0.5, 0.85, 0.16)


@dataclass(frozen=True)
class Detail:
    quality: float

    def _between(self, least: float, most: float) -> float:
        return least + (most - least) * self.quality

    @property
    def resolution(self) -> float:
        """The scene's pixels across, for each of the window's."""
        return float(np.interp(self.quality, (0, 0.15, 0.45, 0.7, 1), (0.45, 0.64, 1.25, 1.5, 2)))

    @property
    def reach(self) -> float:
        """How far one sees, over the water's visibility."""
        return self._between(1.05, 1.9)

    @property
    def density(self) -> float:
        return min(1.0, self._between(0.45, 1.3))

    @cached_property
    def lod_radii(self) -> tuple[float, float, float]:
        """How many of its own radii away a thing takes LOD1, LOD2 and its card."""
        return self._between(0.5, 7), self._between(2.2, 17), self._between(4.5, 32)

    @property
    def fine(self) -> bool:
        """Whether to pay for what a software adapter cannot afford: shadows, smooth filters, more lights and fish."""
        return self.quality >= 0.3

    @property
    def shadow_pixels(self) -> int:
        return 0 if not self.fine else 2048 if self.quality < 0.85 else 4096

    @property
    def map_pixels(self) -> int:
        return 2048 if self.fine else 1024

    @property
    def shaft_steps(self) -> int:
        return round(self._between(4, 28))

    @property
    def lights(self) -> int:
        return 4 if self.fine else 1

    @property
    def particles(self) -> int:
        return round(self._between(300, 3500))

    @property
    def fish(self) -> int:
        """Room for single fish. The swarm itself shows fewer at a lower quality."""
        return round(self._between(1000, 11_000))


def heading(yaw: float, pitch: float) -> Array:
    """Yaw turns from +Z toward +X, which is to the left."""
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def angles(way: Array) -> tuple[float, float]:
    x, y, z = map(float, way)
    return math.atan2(x, z), math.atan2(y, math.hypot(x, z))


def orientation(yaw: float, pitch: float = 0.0, roll: float = 0.0) -> tuple[float, float, float, float]:
    """The quaternion that points +Z along that heading."""
    sy, sx, sz = math.sin(yaw / 2), math.sin(-pitch / 2), math.sin(roll / 2)
    cy, cx, cz = math.cos(yaw / 2), math.cos(pitch / 2), math.cos(roll / 2)
    x, y, z, w = cy * sx, sy * cx, -sy * sx, cy * cx
    return x * cz + y * sz, y * cz - x * sz, z * cz + w * sz, w * cz - z * sz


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
