"""A struct's size in the Editor, where safety checks and `#if UNITY_EDITOR` add fields."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from hecton.audit.layout import Layouts, Slot, is_struct, with_shapes
from hecton.audit.symbols import Symbols, Type
from hecton.audit.unity import Shape, known_types


class EditorSizes:
    """Most structs have the same fields there, so names are looked up afresh only for those that do not."""

    def __init__(self, player: Layouts, editor_symbols: Callable[[], Symbols]) -> None:
        self._player, self._editor_symbols = player, editor_symbols
        self._shapes: dict[Type, Shape] = {}

    def of(self, struct: Type) -> int | None:
        shape = self._player.of(struct).shape
        return self._shape(struct).size if shape.varies and shape.size is not None else shape.size

    @cached_property
    def _editor(self) -> Layouts:
        return Layouts(self._editor_symbols())

    def _shape(self, struct: Type) -> Shape:
        if struct not in self._shapes:
            layout = self._player.of(struct)
            if struct.symbol and struct.symbol.varies:
                same = self._editor.symbols.counterpart(struct)
                self._shapes[struct] = self._editor.of(same).shape if is_struct(same) else Shape()
            else:
                self._shapes[struct] = with_shapes(layout, list(map(self._field, layout.slots)))
        return self._shapes[struct]

    def _field(self, slot: Slot) -> Shape:
        if not slot.shape.varies:
            return slot.shape
        return self._shape(slot.type) if is_struct(slot.type) else known_types(True).get(slot.type.key, Shape())
