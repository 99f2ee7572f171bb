"""The methods of the extension's class, as C: one for each typed call, and one for each entry point."""

from dataclasses import dataclass, field

from hecton.ai.swarm.fish import HIGH_SCHOOL_SHIFT, SCHOOL_BITS, SCHOOL_MASK
from hecton.native.boundary import Entry, Pointer
from hecton.native.c_header import c_type
from hecton.native.calls import CALLS, Call, Kind
from hecton.native.library import ENTRIES

_OWN_MEMORY = ("memory_needed", "memory_needed_to_load", "create", "load", "destroy", "read_events", "help_step")
_POSING = ("prepare_fish", "flock_fish", "read_fish")
WRAPPED = tuple(entry for entry in ENTRIES if entry.name not in (*_OWN_MEMORY, *_POSING))
"""The rest keep state between calls, and are written out in `extension/`."""
_READ = {
    "INT": "AS(int64_t, {})",
    "FLOAT": "AS(double, {})",
    "BOOL": "AS(uint8_t, {})",
    "VECTOR3": "AS(HectonVec3, {})",
}
_TYPES: dict[object, str] = {Kind.NUMBER: "FLOAT", Kind.FLAG: "BOOL", Kind.POINT: "VECTOR3"}


@dataclass
class Method:
    """It returns the library's status, or else what the library wrote, and then keeps the status in the object."""

    name: str
    parameters: dict[str, str] = field(default_factory=dict)
    """Each name, and its type in `godot.h`."""
    gives: Pointer | None = None
    gives_many: bool = False
    _arguments: list[str] = field(default_factory=list)
    _checks: list[str] = field(default_factory=list)

    def take(self, name: str, kind: str) -> str:
        place = f"in[{len(self.parameters)}]"
        self.parameters[name] = kind
        if kind == "INT":
            self._checks.append(f"is_u32({place})")
        return _READ.get(kind, "bytes_in({})").format(place)

    @classmethod
    def of_call(cls, call: Call) -> "Method":
        method = cls(call.name)
        method._arguments = ["core->world", *(method.take(p.name, _TYPES.get(p.kind, "INT")) for p in call.parameters)]
        return method

    @classmethod
    def of_entry(cls, entry: Entry) -> "Method":
        method, left = cls(entry.name), list(entry.parameters.items())
        while left:
            name, kind = left.pop(0)
            following = left[0][0] if left else ""
            if isinstance(kind, str):
                method._arguments.append(method.take(name, "INT"))
            elif kind.to == "World":
                method._arguments.append("core->world")
            elif kind == Pointer("f32", const=True):
                method._arguments.append(f"&{method.take(name, 'VECTOR3')}.x")
            elif kind.const:
                given = method.take(name, "BYTES")
                method._arguments.append(f"{given}.data")
                if following.endswith(("size", "count")):
                    method._arguments.append(f"{given}.size / {_item_size(kind)}")
                    del left[0]
                else:
                    method._checks.append(f"{given}.size == {_item_size(kind)}")
            elif following == "capacity":
                method.gives, method.gives_many = kind, True
                method._arguments += ["items", "capacity", "(void *)&count"]
                del left[:2]
            else:
                method.gives = kind
                method._arguments.append("(void *)&core->number" if isinstance(kind.to, str) else "items")
        return method

    @property
    def result(self) -> str:
        if self.gives and (self.gives_many or not isinstance(self.gives.to, str)):
            return "BYTES"
        return "FLOAT" if self.gives == Pointer("f32") else "INT"

    def _body(self) -> list[str]:
        run = f"hecton_{self.name}({', '.join(self._arguments)})"
        run = f"{' && '.join(self._checks)} ? {run} : HectonStatus_OUT_OF_RANGE" if self._checks else run
        if self.gives is None:
            return [f"AS(int64_t, out) = {run};"]
        if self.result != "BYTES":
            number = "AS(uint64_t, out) = core->number;"
            fraction = "AS(double, out) = *(float *)memcpy(&(float){0}, &core->number, sizeof(float));"
            return ["core->number = 0;", f"core->status = {run};", number if self.result == "INT" else fraction]
        size = "sizeof(HectonVec3)" if self.gives.to == "f32" else _item_size(self.gives)
        first = 0 if self.gives_many else 1
        return [
            f"uint64_t capacity, count = {first};",
            "void *items;",
            "core->number = 0;",
            "do {",
            f"    items = resized(out, BYTES, (capacity = count) * {size});",
            f"    core->status = {run};",
            "} while (core->status == HectonStatus_SHORT_BUFFER && count > capacity);",
            f"resized(out, BYTES, core->status ? 0 : count * {size});",
        ]

    def definition(self) -> str:
        return f"METHOD({self.name}) {{\n" + "".join(f"    {line}\n" for line in self._body()) + "}\n"

    def row(self) -> str:
        return f'{{"{self.name}", core_{self.name}, {self.result}, {{{", ".join(self.parameters.values()) or 0}}}}}'


def _item_size(pointer: Pointer) -> str:
    return "1" if pointer.to == "void" else f"sizeof({c_type(pointer).removesuffix(' *')})"


def generated_header(bindings: int) -> str:
    """`bindings` is a digest of all the rest, by which the scripts know their own library."""
    methods = [*map(Method.of_call, CALLS), *map(Method.of_entry, WRAPPED)]
    rows = ['{"bindings", core_bindings, INT}', *(method.row() for method in methods)]
    school = f"((state) & {SCHOOL_MASK} | (state) >> {HIGH_SCHOOL_SHIFT} << {SCHOOL_BITS})"
    return "\n".join(
        [
            f'#define HECTON_SCHOOL_OF(state) {school}\n#include "posing.h"\n',
            f"METHOD(bindings) {{ AS(int64_t, out) = {bindings}; }}\n",
            *(method.definition() for method in methods),
            "#define GENERATED_METHODS " + ", \\\n    ".join(rows) + "\n",
        ]
    )
