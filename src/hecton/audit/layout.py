"""Offsets, size and alignment of a struct in unmanaged memory, as Unity's runtimes lay it out on 64 bits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations, takewhile

from msgspec.structs import replace

from hecton.audit.constants import Constants, NotConstantError
from hecton.audit.symbols import NULLABLE, TUPLE, Symbol, Symbols, Type
from hecton.audit.syntax import Declaration, Member
from hecton.audit.type_names import simple_name
from hecton.audit.unity import Shape, plain, reference

MAX_DEPTH = 256
"""How many structs may lie one inside another."""
_KINDS = {"Sequential": 0, "Explicit": 2, "Auto": 3}
_MAX_PARTS_TRIED = 5


@dataclass(slots=True)
class Slot:
    """A member, placed."""

    member: Member
    part: Declaration
    type: Type
    shape: Shape = field(default_factory=Shape)  # a fixed buffer's covers all its elements
    offset: int | None = None

    @property
    def size(self) -> int:
        return self.shape.size or 0

    @property
    def end(self) -> int:
        return (self.offset or 0) + self.size


@dataclass(slots=True)
class Layout:
    slots: list[Slot]
    shape: Shape = field(default_factory=Shape)
    explicit: bool = False
    auto: bool = False
    pack: int = 0
    declared_size: int = 0
    repeats: int = 1  # of an InlineArray's one field
    notes: list[str] = field(default_factory=list)

    def gaps(self) -> list[tuple[int, int]]:
        """Offset and size of each run of bytes that no field covers, up to the first field of unknown size."""
        if not self.slots or self.repeats > 1:
            return []
        placed = sorted((slot for slot in self.slots if slot.offset is not None), key=lambda slot: slot.offset or 0)
        gaps, covered = [], 0
        for slot in placed:
            if (start := slot.offset or 0) > covered:
                gaps.append((covered, start - covered))
            if slot.shape.size is None:
                return gaps
            covered = max(covered, slot.end)
        size = self.shape.size or 0
        return [*gaps, (covered, size - covered)] if size > covered else gaps


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def is_struct(target: Type) -> bool:
    return target.symbol is not None and target.symbol.first.kind == "struct"


class Layouts:
    """Lays out each type once."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.constants = Constants(symbols)
        self._done: dict[Type, Layout] = {}

    def of(self, struct: Type) -> Layout:
        if struct not in self._done:
            self._lay_out_inside_first(struct)
        return self._done[struct]

    def _lay_out_inside_first(self, struct: Type) -> None:
        # A stack of our own, because a chain of structs can be longer than Python's.
        stack = [(struct, self._slots(struct), 0)]
        started = {struct}
        while stack:
            current, slots, index = stack.pop()
            while index < len(slots) and not (index and slots[index - 1].shape.defect):
                inner = self._unfinished(slots[index].type)
                if inner is not None and inner not in started:
                    started.add(inner)
                    stack += [(current, slots, index), (inner, self._slots(inner), 0)]
                    break
                cycle = Shape(unknown=f"{inner.name} holds itself", defect="cyclic-type") if inner else None
                slots[index].shape = cycle or self._shape(slots[index].type)
                index += 1
            else:
                self._done[current] = self._arrange(current, slots)

    def _slots(self, struct: Type) -> list[Slot]:
        assert struct.symbol is not None
        bindings = dict(zip(struct.symbol.parameters, struct.arguments, strict=False))
        return [
            Slot(member, part, self.symbols.resolve(member.type, part.scope, bindings))
            for part in struct.symbol.parts
            for member in part.members
        ]

    def _unfinished(self, target: Type) -> Type | None:
        """A struct that `target` holds by value and that has no layout yet."""
        if is_struct(target):
            return None if target in self._done else target
        by_value = target.arguments if target.symbol is None and target.shape is None else ()
        return next(filter(None, map(self._unfinished, by_value)), None)

    def _shape(self, target: Type) -> Shape:
        if target.shape is not None:
            return target.shape
        if target.symbol is None:
            return self._composite(target)
        declaration = target.symbol.first
        if declaration.kind == "struct":
            return self._done[target].shape
        if declaration.kind != "enum":
            return reference("an interface" if declaration.kind == "interface" else f"a {declaration.kind}")
        if not declaration.bases:
            return plain(4, 4, "int")
        base = self.symbols.resolve(declaration.bases[0], declaration.scope)
        return base.shape or Shape(unknown=f"{base.name} cannot underlie an enum")

    def _composite(self, target: Type) -> Shape:
        """A nullable, a tuple or a key-value pair."""
        shapes = [self._shape(argument) for argument in target.arguments]
        if unknown := next((each for each in shapes if each.managed or each.defect), None):
            return unknown
        if target.key.startswith(TUPLE):
            return Shape(unknown="the runtime chooses the layout of a tuple")
        if unknown := next((each for each in shapes if each.size is None), None):
            return unknown
        shapes[:0] = [plain(1, 1)] if target.key == NULLABLE else []
        _, end, alignment = _in_sequence(shapes, 0)
        return replace(plain(round_up(end, alignment), alignment), varies=any(each.varies for each in shapes))

    def _arrange(self, struct: Type, slots: list[Slot]) -> Layout:
        assert struct.symbol is not None
        layout = Layout(slots)
        problem = self._read_constants(struct.symbol, layout)
        held = Shape(
            natural_alignment=max((slot.shape.natural_alignment for slot in slots), default=1),
            managed=next((_holding(slot) for slot in slots if slot.shape.managed), ""),
            boolean=any(slot.shape.boolean and slot.type in struct.arguments for slot in slots),
            lanes=any(slot.shape.lanes for slot in slots),
            container=any(slot.shape.container for slot in slots)
            or any("NativeContainer" in part.attributes for part in struct.symbol.parts),
            varies=struct.symbol.varies or any(slot.shape.varies for slot in slots),
            depth=1 + max((slot.shape.depth for slot in slots), default=0),
        )
        if known := self.symbols.known.get(struct.key):  # its source does not say how a shader reads it
            held = replace(held, boolean=known.boolean, lanes=known.lanes)
        if broken := next((slot.shape for slot in slots if slot.shape.defect), None):
            layout.shape = replace(held, unknown=broken.unknown, defect=broken.defect)
        elif held.depth > MAX_DEPTH:
            layout.shape = replace(held, unknown=f"structs nest more than {MAX_DEPTH} deep", defect="type-too-deep")
        elif problem := problem or _why_unknown(struct.symbol, layout):
            layout.shape = replace(
                held, unknown=problem, alignment=_place_what_is_known(struct.symbol, layout, problem)
            )
        else:
            size, alignment = _place(layout)
            layout.shape = replace(held, size=size, alignment=alignment)
        return layout

    def _read_constants(self, symbol: Symbol, layout: Layout) -> str:
        """Evaluates the attributes and buffer lengths, and returns the first that has no value."""
        problem = ""
        for part in symbol.parts:
            try:
                self._read_attributes(part, layout)
            except NotConstantError as error:
                problem = problem or f"StructLayout: {error}"
        for slot in layout.slots:
            member, scope = slot.member, slot.part.scope
            try:
                if member.count and slot.shape.size:
                    element, slot.shape = slot.shape, replace(slot.shape, size=None)
                    length = self.constants.whole_number(member.count, scope)
                    slot.shape = replace(element, size=(element.size or 0) * length)
                if member.offset and layout.explicit:
                    slot.offset = self.constants.whole_number(member.offset, scope)
            except NotConstantError as error:
                problem = problem or f"{member.name}: {error}"
        return problem

    def _read_attributes(self, part: Declaration, layout: Layout) -> None:
        for name, value in _arguments(part, "StructLayout").items():
            if name == "0":
                kind = _KINDS.get(simple_name(value.strip("() ")))
                kind = self.constants.whole_number(value, part.scope) if kind is None else kind
                layout.explicit, layout.auto = kind == _KINDS["Explicit"], kind == _KINDS["Auto"]
            elif name == "Pack":
                layout.pack = self.constants.whole_number(value, part.scope)
            elif name == "Size":
                layout.declared_size = self.constants.whole_number(value, part.scope)
        for value in _arguments(part, "InlineArray").values():
            layout.repeats = self.constants.whole_number(value, part.scope)


def with_shapes(layout: Layout, shapes: list[Shape]) -> Shape:
    """What the struct would be if its fields had these shapes."""
    if any(shape.size is None for shape in shapes):
        return Shape()
    slots = [
        Slot(slot.member, slot.part, slot.type, shape, slot.offset)
        for slot, shape in zip(layout.slots, shapes, strict=True)
    ]
    return Shape(
        *_place(
            Layout(slots, layout.shape, layout.explicit, layout.auto, layout.pack, layout.declared_size, layout.repeats)
        )
    )


def _arguments(part: Declaration, attribute: str) -> dict[str, str]:
    return part.attributes[attribute].arguments if attribute in part.attributes else {}


def _holding(slot: Slot) -> str:
    inner = slot.shape.managed
    return inner if inner.startswith("a struct") else f"a struct that holds {slot.member.type} {slot.member.name}"


def _why_unknown(symbol: Symbol, layout: Layout) -> str:
    if unreadable := next((part.unreadable for part in symbol.parts if part.unreadable), ""):
        return unreadable
    if symbol.assembly.absent and "partial" in symbol.first.modifiers:
        return "it may be part of a type in the assembly that its .asmref names, which was not found"
    for slot in layout.slots:
        if slot.shape.size is None:
            return f"{slot.member.name}: {slot.shape.unknown[-300:]}"
        if layout.explicit and slot.offset is None:
            return f"{slot.member.name} has no FieldOffset"
    if layout.auto:
        return "LayoutKind.Auto leaves the layout to the runtime"
    by_file: dict[str, list[Shape]] = {}
    for slot in layout.slots:
        by_file.setdefault(slot.part.scope.path, []).append(slot.shape)
    if len(by_file) > 1 and not layout.explicit:
        undefined = "its fields are spread over several files, whose order C# leaves open"
        if len(by_file) > _MAX_PARTS_TRIED or len(_sizes_in_any_order(by_file.values(), layout.pack)) > 1:
            return undefined
        layout.notes.append(f"{undefined}; the size is the same in any, and offsets follow the order of the paths")
    return ""


def _place_what_is_known(symbol: Symbol, layout: Layout, problem: str) -> int | None:
    """Sets the offsets up to the first field of unknown size, and returns the alignment if that is settled."""
    slots = layout.slots
    in_order = len({slot.part.scope.path for slot in slots}) == 1 or layout.explicit
    certain = not (layout.auto or problem.startswith("StructLayout") or any(part.unreadable for part in symbol.parts))
    certain &= not problem.startswith("it may be part")
    unplaced = layout.explicit and any(slot.offset is None for slot in slots)
    # A missing type may be a class, but not in native memory, and only there do the offsets matter.
    if not (in_order and certain) or unplaced or any(slot.shape.managed for slot in slots):
        for slot in slots:
            slot.offset = None
        return None
    if not layout.explicit:
        sized = len(list(takewhile(lambda slot: slot.shape.size is not None, slots)))
        known = slots[: sized + (sized < len(slots) and slots[sized].shape.alignment is not None)]
        for slot, offset in zip(known, _in_sequence([slot.shape for slot in known], layout.pack)[0], strict=True):
            slot.offset = offset
    return min(8, layout.pack or 8) if any(slot.shape.alignment == 8 for slot in slots) else None


def _sizes_in_any_order(groups: Iterable[list[Shape]], pack: int) -> set[int]:
    placed = (_in_sequence([shape for group in order for shape in group], pack) for order in permutations(groups))
    return {round_up(end, alignment) for _, end, alignment in placed}


def _in_sequence(shapes: list[Shape], pack: int) -> tuple[list[int], int, int]:
    """Each field's offset, the end of the last, and the alignment of the whole."""
    offsets, end, widest = [], 0, 1
    for shape in shapes:
        alignment = min(shape.alignment or 1, pack or 8)
        offsets.append(round_up(end, alignment))
        end, widest = offsets[-1] + (shape.size or 0), max(widest, alignment)
    return offsets, end, widest


def _place(layout: Layout) -> tuple[int, int]:
    """Sets the offsets, and returns size and alignment."""
    offsets, end, alignment = _in_sequence([slot.shape for slot in layout.slots], layout.pack)
    if layout.explicit:
        end = max((slot.end for slot in layout.slots), default=0)
    else:
        for slot, offset in zip(layout.slots, offsets, strict=True):
            slot.offset = offset
    exact = max(end * layout.repeats, layout.declared_size, 1)
    if layout.explicit and layout.declared_size:
        return exact, alignment
    size = round_up(exact, alignment)
    if layout.declared_size and size != exact:
        layout.notes.append(f"Unity's Mono rounds this Size up to {size} bytes; .NET gives {exact}")
    return size, alignment
