"""A C11 and C++11 header whose static asserts prove every size and offset."""

import hashlib
from collections.abc import Iterable
from typing import Any

from hecton.data.bindings.naming import NOTICE, Scope, enumerations, ordered, summary
from hecton.data.layouts import Field, Layout

_SCALARS = {"f32": "float", "f64": "double"}
_SCALARS |= {f"{sign}{bits}": f"{'u' * (sign == 'u')}int{bits}_t" for sign in "iu" for bits in (8, 16, 32, 64)}
_WORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
consteval constexpr constinit const_cast continue decltype default delete do double dynamic_cast else enum explicit
export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
offsetof operator or or_eq private protected public register reinterpret_cast requires restrict return short signed
size_t sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid
typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq NULL linux unix"""
_RESERVED = {*_WORDS.split(), *_SCALARS.values()}
_PREAMBLE = """#include <stddef.h>
#include <stdint.h>

#ifndef HECTON_ASSERT
#ifdef __cplusplus
#define HECTON_ASSERT(test) static_assert(test, #test)
#else
#define HECTON_ASSERT(test) _Static_assert(test, #test)
#endif
#endif
"""


def _member(field: Field, name: str, types: Scope) -> str:
    kind = field.type
    length = f"[{kind.count}]" if kind.count else ""
    if isinstance(kind.base, Layout):
        return f"    struct {types[kind.base]} {name}{length};"
    code, lanes = kind.scalar
    note = f" /* {types[kind.names]}_* */" if kind.names else ""
    return f"    {_SCALARS[code]} {name}{length}{f'[{lanes}]' * (lanes > 1)};{note}"


def _struct(layout: Layout, types: Scope) -> str:
    name, members = types[layout], Scope(_RESERVED)
    lines = [f"typedef struct {name} {{"]
    lines += [_member(field, members.add(field, field.name), types) for field in layout.fields]
    lines += [f"}} {name};"]
    if layout.packed:
        lines = ["#pragma pack(push, 1)", *lines, "#pragma pack(pop)"]
    lines += [f"#define {types.add((layout, 1), f'{name}_VERSION')} {layout.version}u"]
    lines += [f"#define {types.add((layout, 2), f'{name}_LAYOUT_HASH')} UINT64_C(0x{layout.hash:016x})"]
    lines += [f"HECTON_ASSERT(sizeof({name}) == {layout.size});"]
    lines += [f"HECTON_ASSERT(offsetof({name}, {members[field]}) == {field.offset});" for field in layout.fields]
    return "\n".join([f"/* {summary(layout)} */", *lines, ""])


def c_declarations(records: Iterable[Any], prefix: str = "") -> str:
    """Includes, constants and structs, for a header that has a guard of its own. `prefix` starts every name."""
    layouts, types = ordered(records), Scope(_RESERVED)
    for layout in layouts:
        types.add(layout, prefix + layout.name)
    types.taken |= {field.name for layout in layouts for field in layout.fields}  # a macro would replace them
    blocks = [_PREAMBLE]
    for names in dict.fromkeys(names for names, _ in enumerations(layouts)):
        stem, lines = types.add(names, prefix + names.name), []
        for member, value in names.members:
            constant = types.add((names, member), f"{stem}_{member.upper()}")
            literal = f"({value})" if value < 0 else f"{value}{'u' * (value >= 2**31 or names.is_flags)}"
            lines.append(f"#define {constant} {literal}\n")
        blocks.append("".join(lines))
    return "\n".join([*blocks, *(_struct(layout, types) for layout in layouts)])


def emit_c(records: Iterable[Any]) -> str:
    body = c_declarations(records)
    guard = f"HECTON_RECORDS_{hashlib.sha256(body.encode()).hexdigest()[:8].upper()}_H"
    return f"/* {NOTICE} */\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"
