"""Follows a file's GPU buffers by name: what each holds, its stride, and the shader variable that it is bound to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from hecton.audit.outline import Outline
from hecton.audit.syntax import Use
from hecton.audit.uses import TYPE, element_type, variable_type

_PARENTHESES = reduce(lambda inner, _: rb"\((?:[^();]++|%s)*+\)" % inner, range(6), rb"(?!)")
_ARGUMENT = re.compile(rb"(?:<[\w.,\s]*>|[^(),]|%s)+" % _PARENTHESES)
_BUFFER = rb"(?:\w+\.)*(?:Compute|Graphics)Buffer\w*"
_INDEX = rb"(?:\[[^\]]*\])?"
_CREATION = re.compile(rb"(?:\b(\w+)%s\s*\??\??=\s*)?\bnew\s*(%s)?\s*(%s)" % (_INDEX, _BUFFER, _PARENTHESES))
_CALL = re.compile(
    rb"\b(?:(?P<target>\w+)\s*=\s*)?(?:\w+\.)*?(?:(?P<receiver>\w+)%s\??\.)?" % _INDEX
    + rb"(?P<method>[GS]etData|BeginWrite|LockBufferForWrite|(?:Set|Create|Push)\w*Buffer(?:Data|Param)?)\s*"
    + rb"(?:<(?P<type>%s)>)?\s*(?P<arguments>%s)" % (TYPE, _PARENTHESES)
)
_MEASURED = re.compile(rb"(?:SizeOf\s*<|sizeof\s*\(|SizeOf\s*\(\s*(?:typeof\s*\(|default\s*\(|new ))\s*(%s)" % TYPE)
_OWN_SIZE = re.compile(rb"([\w.]+)\.(?:Get)?(?i:stride|size)\w*(?:\(\))?")
_UNSTRUCTURED = re.compile(rb"\.(?:Raw|Vertex|Index|IndirectArguments|CopySource)\b")
_VARIABLE = re.compile(rb"(?:ref |in )?(?:\w+\.)*?(\w+)%s(?:\.(?:ToArray|AsArray)\(\))?" % _INDEX)
_PROPERTY_ID = re.compile(rb'(\w+)\s*=\s*Shader\.PropertyToID\(\s*("\d+")')
_CREATION_WORDS = re.compile(rb"new\s*(?:\(|%s)" % _BUFFER)
_CALL_WORDS = re.compile(rb"Data\s*[(<]|Buffer\w*\s*[(<]|BeginWrite")
_ID_WORD = re.compile(rb"PropertyToID")
_Key = tuple[bytes, tuple[int, int] | None]  # a variable, and the body that it is local to


@dataclass
class _Buffer:
    at: int = 0
    kind: str = "gpu"  # until its creation shows that it is "structured" or "constant"
    stride: bytes = b""
    creations: int = 0
    types: dict[str, int] = field(default_factory=dict)  # and where each was seen
    names: dict[str, int] = field(default_factory=dict)  # in shaders


def find_buffer_uses(outline: Outline) -> Iterator[tuple[int, Use]]:
    code = outline.code
    if b"ComputeBuffer" not in code and b"GraphicsBuffer" not in code:
        return
    buffers: dict[_Key, _Buffer] = defaultdict(_Buffer)
    for creation in _in_statements(outline, _CREATION_WORDS, _CREATION):
        if creation[2] or (creation[1] and _is_buffer(outline, creation[1], creation.start(3))):
            key = _key(outline, creation[1], creation.start(3)) if creation[1] else (b"", creation.span())
            _read_creation(outline, creation, buffers[key])
    ids = {
        name: outline.as_written(text.decode())
        for name, text in (each.groups() for each in _in_statements(outline, _ID_WORD, _PROPERTY_ID))
    }
    for call in _in_statements(outline, _CALL_WORDS, _CALL):
        _read_call(outline, call, buffers, ids)
    for buffer in buffers.values():
        # A name that is given several buffers, or several types, says nothing sure about either.
        sure = len(buffer.types) == 1
        for held, at in buffer.types.items():
            yield at, Use(buffer.kind, held)
            if sure and buffer.kind == "structured" and buffer.stride and buffer.creations == 1:
                yield buffer.at, Use("stride", held, buffer.stride.decode(), outline.line_at(buffer.at))
            yield from ((at, Use("bound", held, name)) for name in buffer.names if sure)


def _in_statements(outline: Outline, sign: re.Pattern[bytes], pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
    """The matches of a slow pattern, sought only in the statements that show its sign."""
    done = 0
    for found in sign.finditer(outline.code):
        if found.start() >= done:
            start, done = outline.statement_at(found.start())
            yield from pattern.finditer(outline.code, start, done)


def _is_buffer(outline: Outline, name: bytes, near: int) -> bool:
    return re.match(_BUFFER, variable_type(outline, name, near).encode()) is not None


def _key(outline: Outline, name: bytes, near: int) -> _Key:
    """Tells a local variable from its namesakes in other methods."""
    body = outline.body_at(near)
    declared = rb"(?:var|Buffer)\s+%s\b" % re.escape(name)
    local = body and re.compile(declared).search(outline.code, outline.statement_at(body[0])[0], near)
    return name, body if local else None


def _arguments(parenthesised: bytes) -> list[bytes]:
    return [re.sub(rb"^\w+:\s*", b"", each.strip()) for each in _ARGUMENT.findall(parenthesised[1:-1])]


def _read_creation(outline: Outline, creation: re.Match[bytes], buffer: _Buffer) -> None:
    arguments, at = _arguments(creation[3]), creation.start(3)
    if len(arguments) < 2:
        return
    graphics = b"Graphics" in (creation[2] or variable_type(outline, creation[1], at).encode())
    stride = arguments[-1 if graphics else 1]
    if stride.decode(errors="replace").isidentifier() and (values := _values_of(outline, stride, at)):
        stride = values[0] if len(values) == 1 else b""
    buffer.at, buffer.creations = at, buffer.creations + 1
    kind = arguments[0] if graphics else b"".join(arguments[2:3]) or b".Default"
    if not _UNSTRUCTURED.search(kind) and re.search(rb"\.(Constant|Structured|Append|Counter|Default)\b", kind):
        buffer.kind = "constant" if b".Constant" in kind else "structured"
    if measured := _MEASURED.fullmatch(stride.rstrip(b"()>").rpartition(b"Utility.")[2].rpartition(b"Marshal.")[2]):
        buffer.types[measured[1].decode(errors="replace")] = at
        return
    buffer.stride = stride
    if own := _OWN_SIZE.fullmatch(stride):
        buffer.types[own[1].decode()] = at


def _values_of(outline: Outline, name: bytes, near: int) -> list[bytes]:
    """What a variable is ever set to, in its method if it is set there."""
    assignment = re.compile(rb"\b%s\s*([-+*]?=>?)(?!=)\s*([^;]*)" % re.escape(name))
    found = assignment.findall(outline.code, *(outline.body_at(near) or (0, 0))) or assignment.findall(outline.code)
    return [value.strip() if sign in (b"=", b"=>") else b"" for sign, value in found]


def _read_call(outline: Outline, call: re.Match[bytes], buffers: dict[_Key, _Buffer], ids: dict[bytes, str]) -> None:
    method, at = call["method"], call.start("method")
    arguments = _arguments(call["arguments"])
    variables = [match[1] if (match := _VARIABLE.fullmatch(each)) else b"" for each in arguments]
    if b"Set" in method and not method.endswith(b"Data"):
        names = [
            ids.get(name) or outline.as_written(each.decode()) for name, each in zip(variables, arguments, strict=True)
        ]
        shader_name = next((found[1] for name in names if (found := re.search(r'"(\w+)"\)?$', name))), "")
        for key in (_key(outline, name, at) for name in variables if name and shader_name):
            if key in buffers or _is_buffer(outline, key[0], at):
                buffers[key].names[shader_name] = at
        if method.startswith(b"Set"):
            return
    if method.startswith(b"Create") or method == b"SetBufferData":
        by_argument = method == b"SetBufferData" or (arguments and arguments[0].startswith(b"ref "))
        name, data = (variables[0], 1) if by_argument and variables else (call["target"], 0)
    else:
        name, data = call["receiver"], 0
    if not name or not ((key := _key(outline, name, at)) in buffers or _is_buffer(outline, name, at)):
        return
    held = (call["type"] or b"").decode(errors="replace")
    if not held and len(arguments) > data:
        created = re.match(rb"new (%s)\s*\[" % TYPE, arguments[data])
        held = created[1].decode() if created else element_type(variable_type(outline, variables[data], at))
    if held:
        buffers[key].types.setdefault(held, at)
        if b"Structured" in method:
            buffers[key].kind = "structured"
