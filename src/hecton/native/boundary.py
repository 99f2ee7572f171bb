"""Declaring a C entry point, and the checks that all of them share."""

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from hecton.ai.status import Status
from hecton.data.records import Record
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.shapes import ScalarShape, VectorShape
from hecton.native.creation import check_pointer

F = TypeVar("F", bound=Callable[..., int])


@dataclass(frozen=True)
class Pointer:
    """An argument that a kernel takes as an address: `Annotated[int, Pointer(Config, const=True)]`."""

    to: type[Record] | typing.Literal["World", "void", "u32", "u64", "f32"]
    const: bool = False

    @property
    def name(self) -> str:
        return self.to if isinstance(self.to, str) else self.to.__name__


World = Annotated[int, Pointer("World")]
ConstWorld = Annotated[int, Pointer("World", const=True)]
FileIn = Annotated[int, Pointer("void", const=True)]
FileOut = Annotated[int, Pointer("void")]
U32Out = Annotated[int, Pointer("u32")]
U64Out = Annotated[int, Pointer("u64")]
FloatsIn = Annotated[int, Pointer("f32", const=True)]
FloatsOut = Annotated[int, Pointer("f32")]


@dataclass(frozen=True)
class Entry:
    module: str
    name: str
    kernel: Callable[..., int]
    parameters: dict[str, Pointer | str]
    """Each name, and its type: a pointer, `u32` or `u64`."""
    doc: str


DECLARED: list[Entry] = []


def entry(function: F) -> F:
    """Compile `function`, and export it as `hecton_<name>` with the C types that its annotations give."""
    compiled, hints = kernel(function), inspect.get_annotations(function)
    parameters = {name: typing.get_args(hint)[1] for name, hint in hints.items() if name != "return"}
    doc = " ".join((function.__doc__ or "").split())
    DECLARED.append(Entry(function.__module__, function.__name__, compiled, parameters, doc))
    return compiled


u32_at, u64_at = raw_view(ScalarShape("u32")), raw_view(ScalarShape("i64"))
points_at = raw_view(VectorShape(ScalarShape("f32")))


@kernel
def give(count: int, needed: int, capacity: int, target: int, alignment: int) -> int:
    """Store how many there are, and say whether `target` can take them."""
    status = check_pointer(count, 4)
    if status != Status.OK:
        return status
    u32_at(count, 0, 1)[0] = needed
    return Status.SHORT_BUFFER if capacity < needed else check_pointer(target, alignment) if needed else Status.OK
