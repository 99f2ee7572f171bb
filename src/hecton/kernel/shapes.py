"""What kernels need to know about bytes in memory: the shape of one element."""

import hashlib
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class ScalarShape:
    """Loads as float64 or int64 whatever its width, and narrows when stored."""

    code: str
    """`f`, `i` or `u`, then the bits."""

    @property
    def size(self) -> int:
        return int(self.code[1:]) // 8


@dataclass(frozen=True)
class VectorShape:
    """Three floats, which load as a `Vec3`."""

    part: ScalarShape

    @property
    def size(self) -> int:
        return 3 * self.part.size


@dataclass(frozen=True)
class ArrayShape:
    item: "Shape"
    count: int

    @property
    def size(self) -> int:
        return self.count * self.item.size


@dataclass(frozen=True)
class RecordShape:
    name: str
    size: int
    fields: tuple[tuple[str, int, "Shape"], ...]
    """Name, offset and shape."""

    def find(self, name: str) -> tuple[int, "Shape"] | None:
        return next(((offset, shape) for field, offset, shape in self.fields if field == name), None)


Shape: TypeAlias = ScalarShape | VectorShape | ArrayShape | RecordShape


def label(shape: Shape) -> str:
    """A short name that differs whenever the shape does."""
    digest = hashlib.sha256(repr(shape).encode()).hexdigest()[:10]
    return f"{shape.name}_{digest}" if isinstance(shape, RecordShape) else digest
