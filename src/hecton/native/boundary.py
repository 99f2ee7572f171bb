"""Declaring a C entry point, and the checks that all of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from hecton.ai.commands import Status
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.shapes import ScalarShape, VectorShape
from hecton.native.creation import check_pointer

F = TypeVar("F", bound=Callable[..., int])


@dataclass(frozen=True)
class Entry:
    module: str
    name: str
    kernel: Callable[..., int]
    parameters: dict[str, str]
    """Each name, and its type: `u32`, `u64`, or a pointer such as `const Command*`."""
    doc: str


DECLARED: list[Entry] = []


def entry(types: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        names, compiled = function.__code__.co_varnames[: function.__code__.co_argcount], kernel(function)
        parameters = dict(zip(names, filter(None, types.split(", ")), strict=True))
        DECLARED.append(
            Entry(
                function.__module__, function.__name__, compiled, parameters, " ".join((function.__doc__ or "").split())
            )
        )
        return compiled

    return register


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
