"""Finds the places where a file puts a type into native memory or a signal, or relies on its exact bytes.

These are found in the text, since they lie in almost every method and parsing all of those is slow.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache, reduce

from hecton.audit.outline import Outline
from hecton.audit.syntax import Use
from hecton.audit.type_names import type_name
from hecton.audit.unity import KEYWORDS

_ARGUMENTS = reduce(lambda inner, _: rb"<(?:[^<>;{}=&|]++|%s)*+>" % inner, range(8), rb"(?!)")
TYPE = rb"[\w.:\x80-\xff]+(?:\s*%s)?(?:\.\w+)*" % _ARGUMENTS
_GENERIC = re.compile(_ARGUMENTS)
_OPENING = re.compile(rb"<(?=[\w@(\x80-\xff]|\s+[\w.]+\s*[<>,])")
_NAME_BEFORE = re.compile(rb"\s*(\w*)")
_KINDS = (
    ("structured", re.compile(r"\w*(Structured|Append)Buffer")),
    ("gpu", re.compile(r"LockBufferForWrite|BeginWrite|SetData|SetBufferData|\w*(Graphics|Compute)Buffer")),
    ("signal", re.compile(r"\w*(Signal(Bus|Lane|Queue|Channel)\w*|Signal|EventBus)")),
    ("blob", re.compile(r"Blob(Array|Ptr|AssetReference|BuilderArray)")),
    ("vertex", re.compile(r"[GS]etVertex(Buffer)?Data|GetPixelData|SetPixelData|GetRawTextureData")),
    ("reinterpreted", re.compile(r"Reinterpret\w*|As|Cast|BitCast|SliceConvert|SliceWithStride")),
    ("marshalled", re.compile(r"PtrToStructure|StructureToPtr|OffsetOf")),
    (
        "native",
        re.compile(
            r"(Create)?(Native|Unsafe)\w*(Array|List|Queue|Map|Set|Slice|Reference|Stream|Buffer|Stack|Heap)\w*"
            r"|FixedList\d+(Bytes)?|DynamicBuffer|SharedStatic|Vault\w*Handle"
        ),
    ),
)
_PUBLISH = re.compile(rb"SignalBus\s*\.\s*\w+\s*(?:<(%s)>)?\(\s*(?:(?:in|ref) )?(new )?(%s)" % (TYPE, TYPE))
_NATIVE_CALL = re.compile(rb"extern\b([^;{]*)")
_MARSHAL = re.compile(rb"(?:PtrToStructure|OffsetOf)\s*\([^;]*?typeof\((%s)\)" % TYPE)
_RECEIVER = re.compile(rb"(\w+)(?:\[[^\]]*\])?(?:\.As\w+\(\))?\s*\.\s*$")
_VERTICES = re.compile(rb"SetVertexBufferData\s*\(\s*(\w+)")
_DECLARED_AS = re.compile(rb"(?<![\w.])(%s(?:\[\])?)\s+$" % TYPE)
_CREATED_AS = re.compile(rb"\s*=\s*(?:new\s+(%s\[?)|[\w.]+?(\w+%s)\()" % (TYPE, _ARGUMENTS))
_NOT_TYPES = {"in", "ref", "out", "return", "var", "new", "else", "using", "await", "is", "as", "case"}


def find_uses(outline: Outline) -> Iterator[tuple[int, Use]]:
    """Each with its position."""
    code = outline.code
    for opening in _OPENING.finditer(code):
        at = opening.start()
        name = _NAME_BEFORE.match(code[max(0, at - 60) : at][::-1])
        if name and (kind := _kind(name[1])) and (arguments := _GENERIC.match(code, at)):
            types = type_arguments(f"T{arguments[0].decode(errors='replace')}")
            if kind == "reinterpreted":
                types += _reinterpreted(outline, at - name.end())
            yield from ((at, Use(kind, each)) for each in types if each not in KEYWORDS)
    for call in _PUBLISH.finditer(code):
        named = call[1] or (call[3] if call[2] else b"")
        yield call.start(), Use("signal", named.decode() or variable_type(outline, call[3], call.start()))
    for call in _VERTICES.finditer(code):
        yield call.start(), Use("vertex", element_type(variable_type(outline, call[1], call.start())))
    for call in _MARSHAL.finditer(code) if b"Marshal" in code else ():
        yield call.start(), Use("marshalled", call[1].decode())
    for call in _NATIVE_CALL.finditer(code):
        names = {name.decode() for name in re.findall(TYPE, call[1])}
        yield from ((call.start(), Use("marshalled", name)) for name in sorted(names - KEYWORDS.keys()))


@lru_cache(maxsize=4096)
def _kind(reversed_name: bytes) -> str:
    name = reversed_name[::-1].decode()
    return next((kind for kind, pattern in _KINDS if pattern.fullmatch(name)), "")


def _reinterpreted(outline: Outline, call: int) -> list[str]:
    """What `x` holds in `x.Reinterpret<T>()`."""
    before = outline.code[outline.statement_at(call)[0] : call]
    if fetched := re.search(rb"\w(%s)\([^()]*\)(?:\.As\w+\(\))?\s*\.\s*$" % _ARGUMENTS, before):
        return type_arguments(f"T{fetched[1].decode()}")
    receiver = _RECEIVER.search(before)
    return type_arguments(variable_type(outline, receiver[1], call)) if receiver else []


def type_arguments(written: str) -> list[str]:
    segments = type_name(" ".join(written.split())).segments
    return [argument.text for segment in segments for argument in segment.arguments]


def element_type(collection: str) -> str:
    """`T` of `T[]` or `List<T>`."""
    return collection.rstrip("[]") if collection.endswith(("[", "]")) else next(iter(type_arguments(collection)), "")


def variable_type(outline: Outline, name: bytes, near: int) -> str:
    """As declared in the same method, or else outside any method. Empty if that does not settle it."""
    code, body = outline.code, outline.body_at(near)
    start = outline.statement_at(body[0])[0] if body else near
    local = reversed(list(outline.words(name, start, near)))
    fields = (at for at in outline.words(name) if not outline.body_at(at) and not _is_parameter(outline, at))
    for places in (local, fields):
        for at in places:
            before = code[max(outline.statement_at(at)[0], at - 200) : at]
            declared = _DECLARED_AS.search(before) if before[-1:].isspace() else None
            written = declared[1].decode(errors="replace") if declared else ""
            if written == "var":
                created = _CREATED_AS.match(code, at + len(name))
                return (created[1] or created[2]).decode(errors="replace") if created else ""
            if written and written not in _NOT_TYPES:
                return written
    return ""


def _is_parameter(outline: Outline, position: int) -> bool:
    before = outline.code[outline.statement_at(position)[0] : position]
    return before.count(b"(") > before.count(b")")
