"""Enumerations that are plain integers inside kernels, so they index, shift and mix with stored values freely."""

import enum
from typing import Any

from numba import types
from numba.core import imputils
from numba.core.typing import templates
from numba.extending import models, register_model, typeof_impl


class _CompiledEnum(enum.EnumType):
    """Marks the enumerations that kernels know."""


class Choice(enum.IntEnum, metaclass=_CompiledEnum):
    """One value out of several."""


class Flags(enum.IntFlag, metaclass=_CompiledEnum):
    """Bit flags, which stand in for `bool` in records."""


class _EnumType(types.Opaque):
    def __init__(self, members: tuple[tuple[str, int], ...]) -> None:
        self.members = dict(members)
        super().__init__(f"enum{members}")


register_model(_EnumType)(models.OpaqueModel)


@typeof_impl.register(_CompiledEnum)
def _type_of_class(value: Any, _context: Any) -> Any:
    return _EnumType(tuple((name, int(member)) for name, member in value.__members__.items()))


for _base in (Choice, Flags):
    typeof_impl.register(_base)(lambda _value, _context: types.int64)


@templates.infer_getattr
class _Members(templates.AttributeTemplate):
    key = _EnumType

    def generic_resolve(self, kind: _EnumType, name: str) -> Any:
        return types.int64 if name in kind.members else None


@imputils.lower_getattr_generic(_EnumType)
def _member(context: Any, _builder: Any, kind: _EnumType, _value: Any, name: str) -> Any:
    return context.get_constant(types.int64, kind.members[name])


@imputils.lower_constant(_EnumType)
def _constant(context: Any, *_unused: Any) -> Any:
    return context.get_dummy_value()
