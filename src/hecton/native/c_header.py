"""`hecton.h`."""

import textwrap

from hecton.ai.vocabulary import SCHOOL_PARTY, TARGET_PARTY, TICK_HZ
from hecton.data.bindings import c_declarations
from hecton.native.boundary import Entry, Pointer
from hecton.native.calls import CALLS, ENUMERATIONS, RECORDS, STATUS_TEXTS, Call, Kind
from hecton.native.library import ENTRIES
from hecton.native.records import API_VERSION

_TYPES = {"u32": "uint32_t", "u64": "uint64_t", "f32": "float", "void": "void"}
_PARAMETERS: dict[object, str] = {Kind.NUMBER: "float", Kind.FLAG: "int", Kind.POINT: "HectonVec3"}
_STORED: dict[object, str] = {Kind.FLAG: "{} != 0", Kind.TARGET: "HECTON_TARGET_PARTY({})"}
_OPENING = f"""/* Hecton's world, as a native library. Generated; do not edit.
 *
 * Every function returns a HectonStatus. Anything but HectonStatus_OK has changed nothing in a world; with
 * SHORT_BUFFER, the count or size that is needed has been stored. The library has no globals and never allocates.
 * A world serves one thread at a time, and different worlds can run on different threads.
 * Positions are metres from the host's origin: Y up, right-handed. Files must be aligned to 8 bytes.
 */
#ifndef HECTON_H
#define HECTON_H

#include <string.h>

#define HECTON_API_VERSION {API_VERSION}u
#define HECTON_TICK_HZ {TICK_HZ}
#define HECTON_ALIGNMENT 64
#define HECTON_TARGET_PARTY(target) ({TARGET_PARTY}u + (target))
#define HECTON_SCHOOL_PARTY(school) ({SCHOOL_PARTY}u + (school))
"""
_HANDLES = """typedef struct HectonWorld HectonWorld;
typedef struct HectonVec3 { float x, y, z; } HectonVec3;

#ifdef __cplusplus
extern "C" {
#endif
"""


def c_type(kind: Pointer | str) -> str:
    if isinstance(kind, str):
        return f"{_TYPES[kind]} "
    return "const " * kind.const + _TYPES.get(kind.name, f"Hecton{kind.name}") + " *"


def _wrapped(line: str) -> str:
    return textwrap.fill(line, 116, subsequent_indent="    ")


def _prototype(entry: Entry) -> str:
    parameters = ", ".join(c_type(kind) + name for name, kind in entry.parameters.items()) or "void"
    return f"/* {entry.doc} */\n{_wrapped(f'int32_t hecton_{entry.name}({parameters});')}\n"


def _inline(call: Call) -> str:
    listed = "".join(f", {_PARAMETERS.get(p.kind, 'uint32_t')} {p.name}" for p in call.parameters)
    lines = [f"/* {call.doc} */", _wrapped(f"static inline int32_t hecton_{call.name}(HectonWorld *world{listed}) {{")]
    lines += ["    HectonCommand command;", "    memset(&command, 0, sizeof command);"]
    lines += [f"    command.kind = HectonCommandKind_{call.command.name};"]
    for p in call.parameters:
        value = _STORED.get(p.kind, "{}").format(p.name)
        lines.append(
            f"    memcpy(command.{p.member}, &{p.name}, sizeof {p.name});"
            if p.kind is Kind.POINT
            else f"    command.{p.member} = {value};"
        )
    return "\n".join([*lines, "    return hecton_submit_commands(world, &command, 1);", "}", ""])


def _status_text() -> str:
    cases = "".join(f'    case HectonStatus_{status.name}: return "{text}";\n' for status, text in STATUS_TEXTS.items())
    return (
        "/* What a status means, for a log. */\nstatic inline const char *hecton_status_text(int32_t status) {\n"
        f'    switch (status) {{\n{cases}    default: return "unknown status";\n    }}\n}}\n'
    )


def c_header() -> str:
    constants = ["".join(f"#define Hecton{kind.__name__}_{m.name} {m.value}\n" for m in kind) for kind in ENUMERATIONS]
    parts = [
        _OPENING,
        c_declarations(RECORDS, "Hecton"),
        *constants,
        _HANDLES,
        _status_text(),
        *map(_prototype, ENTRIES),
        *map(_inline, CALLS),
    ]
    return "\n".join([*parts, "#ifdef __cplusplus\n}\n#endif\n#endif\n"])
