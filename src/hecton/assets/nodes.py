"""What an asset carries besides its meshes: colliders, anchors, sockets, joints and lights.

Everything is in the asset's own space at rest: metres, Y up, right-handed, as in glTF.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import NO_ROTATION, Array, Point, Quaternion, facing, length, point, rotate, unit

_BOX_FACES = (
    (0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1),
    (2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3),
)  # fmt: skip
_HALF = 0.5**0.5
_EIGHTHS = ((1, 0), (_HALF, _HALF), (0, 1), (-_HALF, _HALF), (-1, 0), (-_HALF, -_HALF), (0, -1), (_HALF, -_HALF))


@dataclass(frozen=True)
class Collider:
    """A primitive or a convex hull. A capsule lies along its own Z axis."""

    name: str
    kind: Literal["box", "sphere", "capsule", "hull"]
    centre: Point = (0.0, 0.0, 0.0)
    rotation: Quaternion = NO_ROTATION
    size: Point = (0.0, 0.0, 0.0)
    """A box's full extents."""
    radius: float = 0.0
    height: float = 0.0
    """A capsule's length from tip to tip."""
    vertices: tuple[Point, ...] = ()
    faces: tuple[tuple[int, int, int], ...] = ()
    trigger: bool = False
    parent: str | None = None
    """The joint that carries it."""

    @classmethod
    def box(
        cls,
        name: str,
        centre: ArrayLike,
        size: ArrayLike,
        rotation: ArrayLike = NO_ROTATION,
        *,
        trigger: bool = False,
        parent: str | None = None,
    ) -> Self:
        """A box of full extents `size`."""
        x, y, z, w = np.asarray(rotation, np.float64).tolist()
        return cls(name, "box", point(centre), (x, y, z, w), point(size), trigger=trigger, parent=parent)

    @classmethod
    def sphere(
        cls, name: str, centre: ArrayLike, radius: float, *, trigger: bool = False, parent: str | None = None
    ) -> Self:
        """A sphere."""
        return cls(name, "sphere", point(centre), radius=float(radius), trigger=trigger, parent=parent)

    @classmethod
    def capsule(
        cls,
        name: str,
        start: ArrayLike,
        end: ArrayLike,
        radius: float,
        *,
        trigger: bool = False,
        parent: str | None = None,
    ) -> Self:
        """All points within `radius` of the line from `start` to `end`."""
        a, b = np.asarray(start, np.float64), np.asarray(end, np.float64)
        span = float(length(b - a))
        rotation = facing(b - a) if span > 0 else NO_ROTATION
        height = span + 2 * float(radius)
        middle = point((a + b) / 2)
        return cls(
            name, "capsule", middle, rotation, radius=float(radius), height=height, trigger=trigger, parent=parent
        )

    def mesh(self) -> tuple[Array, Array]:
        """Vertices (n, 3) in the asset's space and outward faces (m, 3). Round shapes get 16 sides."""
        if self.kind == "hull":
            local, faces = np.array(self.vertices, np.float64), np.array(self.faces, np.int32)
        elif self.kind == "box":
            signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
            local, faces = signs * np.array(self.size) / 2, np.array(_BOX_FACES, np.int32)
        else:
            local, faces = _capsule(self.radius, max(self.height / 2 - self.radius, 0.0))
        return rotate(local, self.rotation) + self.centre, faces

    def triangles(self) -> Array:
        """The closed surface as corners (m, 3, 3) in the asset's space."""
        vertices, faces = self.mesh()
        return np.asarray(vertices[faces])


def _capsule(radius: float, half_span: float) -> tuple[Array, Array]:
    eighths = np.array([(x, y, 0.0) for x, y in _EIGHTHS])
    circle = np.stack([eighths, unit(eighths + np.roll(eighths, -1, axis=0))], axis=1).reshape(16, 3)
    upper = [(across * radius, along * radius + half_span) for across, along, _ in circle[:4]]
    rings = [(r, -z) for r, z in reversed(upper if half_span > 0 else upper[1:])] + upper
    poles = np.array([[0.0, 0.0, -radius - half_span], [0.0, 0.0, radius + half_span]])
    vertices = np.concatenate([circle * r + (0.0, 0.0, z) for r, z in rings] + [poles])
    last, faces = 16 * (len(rings) - 1), []
    for side in range(16):
        after = (side + 1) % 16
        faces += [(last + 16, after, side), (last + 17, last + side, last + after)]
        for row in range(0, last, 16):
            faces += [(row + side, row + after, row + 16 + after), (row + side, row + 16 + after, row + 16 + side)]
    return vertices, np.array(faces, np.int32)


@dataclass(frozen=True)
class Marker:
    """A named place, whose +Z points out of the surface."""

    name: str
    position: Point
    rotation: Quaternion = NO_ROTATION
    parent: str | None = None
    """The joint that carries it."""

    @classmethod
    def at(
        cls,
        name: str,
        position: ArrayLike,
        outward: ArrayLike = (0.0, 0.0, 1.0),
        up: ArrayLike = (0.0, 1.0, 0.0),
        *,
        parent: str | None = None,
    ) -> Self:
        """A marker at `position` that looks along `outward`."""
        return cls(name, point(position), facing(outward, up), parent)


@dataclass(frozen=True)
class Light(Marker):
    """A lamp with no shadows."""

    colour: Point = (1.0, 1.0, 1.0)
    """Linear, and above 1 for a bright one."""
    range_m: float = 5.0
    cone_deg: float = 0.0
    """The whole width of its beam, which runs along its +Z. With none, it shines all round."""

    @classmethod
    def glow(cls, name: str, position: ArrayLike, colour: ArrayLike, range_m: float, parent: str | None = None) -> Self:
        """One that shines all round."""
        return cls(name, point(position), NO_ROTATION, parent, point(colour), float(range_m))

    def aimed(self, toward: ArrayLike, cone_deg: float) -> Self:
        """As a beam."""
        return replace(self, rotation=facing(toward), cone_deg=float(cone_deg))

    @property
    def strength(self) -> float:
        return max(self.colour)

    @property
    def tint(self) -> Array:
        """Its colour at a strength of 1."""
        return np.divide(self.colour, self.strength)

    @property
    def reversed_rotation(self) -> Quaternion:
        """For Godot and glTF, whose lights shine along -Z."""
        x, y, z, w = self.rotation
        return -z, w, x, -y


@dataclass(frozen=True)
class Joint:
    """A bone, or with an `axis` the hinge of a rigid part. At rest no joint is rotated."""

    name: str
    position: Point
    parent: str | None = None
    axis: Point | None = None
    range_deg: tuple[float, float] = (0.0, 0.0)
