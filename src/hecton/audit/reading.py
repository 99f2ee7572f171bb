"""Reads one C# file into a `SourceFile`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hecton.audit.buffers import find_buffer_uses
from hecton.audit.declarations import Declarations
from hecton.audit.growth import growth_places, growth_suspects
from hecton.audit.lifetimes import disposals, leak_places, leak_suspects
from hecton.audit.locks import lock_places, lock_suspects
from hecton.audit.nodes import Code
from hecton.audit.outline import NOT_CODE, Outline
from hecton.audit.padding import padding_uses
from hecton.audit.parsing import doubtful_places, first_error, parse_declarations
from hecton.audit.preprocess import Preprocessed, preprocess
from hecton.audit.report import RULES
from hecton.audit.salvage import salvage
from hecton.audit.syntax import Scope, SourceFile
from hecton.audit.uses import find_uses
from hecton.files import MIB, Decoded, InputError, decode, nearest, read_bytes

FILE_LIMIT = 32 * MIB
ROLE_MARKS = ("hot", "cold", "gpu", "signal")
EDITOR_DEFINES = frozenset(
    {"UNITY_EDITOR", "ENABLE_UNITY_COLLECTIONS_CHECKS", "ENABLE_PROFILER", "UNITY_ASSERTIONS", "DEBUG", "TRACE"}
)
_MARK = re.compile(rb"(?://+|/\*)\s*hecton:\s*(ignore-file|ignore|hot|cold|gpu|signal|twin)\b([^\n]*)", re.IGNORECASE)
_OTHER_SPACES = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\ufeff]")  # C# takes these as spaces too
_NEXT_CODE = re.compile(rb"(?:\s|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_AUTHORING = re.compile(rb"namespace [\w.]*(?:Authoring|Baking)\b")
_SYSTEM = re.compile(rb"Update\((?:\)|ref SystemState \w+\))\s*[{=]")
_NAMESPACE = re.compile(r"namespace\s+([\w.]+)\s*(?://[^\n]*\s*)*[{;#]")
_DECLARED = [re.compile(rf"{word}\s+(\w+)") for word in ("struct", "class", "enum", "interface", "record")]
_DELEGATE = re.compile(r"delegate\s[^(;]*?(\w+)\s*(?:<[^(;]*>)?\s*\(")


def read_file(path: Path) -> Decoded:
    if not path.is_file():
        raise InputError(f"{path.as_posix()}: is a broken link, or not a regular file")
    return decode(read_bytes(path, FILE_LIMIT), path.as_posix(), "surrogateescape")


def as_code(text: str) -> bytes:
    """UTF-8, with plain spaces and `\\n` line ends."""
    text = text if text.isascii() else _OTHER_SPACES.sub(" ", text)
    data = text.rstrip("\x1a").replace("\0", " ").encode(errors="replace")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def read_source(text: str, defines: frozenset[str]) -> SourceFile:
    """All that an audit judges."""
    data = as_code(text)
    live = preprocess(data, defines)
    outline = Outline(live.text)
    locks, leaks, lists = (list(places(outline)) for places in (lock_places, leak_places, growth_places))
    source, code, declarations = _read(live, outline, [*locks, *leaks, *lists, *doubtful_places(outline)])
    source.lines = data.count(b"\n") + (not data.endswith(b"\n"))
    source.suspects += lock_suspects(code) if locks else ()
    source.suspects += leak_suspects(code) if leaks else ()
    source.suspects += growth_suspects(code) if lists else ()
    source.evidence.update(disposals(outline, declarations))
    for position, use in (*find_uses(outline), *find_buffer_uses(outline)):
        if use.type and use not in (uses := declarations.scope_at(position).uses):
            uses.append(use)
    source.padding_uses = padding_uses(data, declarations.all())
    source.bakes, source.runs = _bakes(outline.code), _runs(outline.code)
    if b"ecton:" in data or b"ECTON:" in data:
        _read_marks(live.text, source)
    _add_editor_view(source, data, defines, live, outline)
    return source


def read_types(text: str, defines: frozenset[str]) -> SourceFile:
    """Only the declarations, for a file that is not judged."""
    data = as_code(text)
    live = preprocess(data, defines)
    outline = Outline(live.text)
    source = _read(live, outline, [])[0]
    _add_editor_view(source, data, defines, live, outline)
    return source


def read_names(text: str, _defines: frozenset[str]) -> list[str]:
    """The file's namespaces, and its types' names, each joined by spaces. Being unparsed, they may be too many."""
    names = {name for pattern in (*_DECLARED, _DELEGATE) for name in pattern.findall(text)}
    spaces = list(dict.fromkeys(_NAMESPACE.findall(text)))[:32]
    nested = [f"{outer}.{inner}" for index, outer in enumerate(spaces) for inner in spaces[index + 1 :]]
    return [" ".join(spaces + nested), " ".join(sorted(names))]


def _read(live: Preprocessed, outline: Outline, needed: list[int]) -> tuple[SourceFile, Code, Declarations]:
    source = SourceFile(hiding_conditions=live.hiding_conditions, warnings=live.warnings, unparsed=bool(live.warnings))
    code = Code(outline, parse_declarations(outline, needed))
    declarations = Declarations(code, source, outline.lines_outside_bodies(live.branch_lines))
    if code.root.has_error:
        source.unparsed = True
        source.warnings.append((first_error(code.root), "syntax error; read as far as possible"))
        salvage(code.data, declarations, source.root)
    return source, code, declarations


def _add_editor_view(
    source: SourceFile, data: bytes, defines: frozenset[str], player: Preprocessed, outline: Outline
) -> None:
    if player.symbols.isdisjoint(EDITOR_DEFINES - defines) or not outline.lines_outside_bodies(player.branch_lines):
        return
    editor = preprocess(data, defines | EDITOR_DEFINES)
    other = Outline(editor.text)
    if _outside_bodies(other) != _outside_bodies(outline):
        root = _read(editor, other, [])[0].root
        if list(_types(root)) != list(_types(source.root)):
            source.editor_root = root


def _outside_bodies(outline: Outline) -> list[bytes]:
    edges = [0, *(edge for body in outline.bodies for edge in body), len(outline.code)]
    return [outline.code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _types(scope: Scope) -> Iterator[bytes]:
    yield msgspec.json.encode(scope.declaration)
    for inner in scope.inner:
        yield from _types(inner)


def _bakes(code: bytes) -> bool:
    return b"Baker<" in code or b".BakingSystem" in code or _AUTHORING.search(code) is not None


def _runs(code: bytes) -> bool:
    return len(_SYSTEM.findall(code)) > code.count(b".BakingSystem")


def _read_marks(text: bytes, source: SourceFile) -> None:
    """A `// hecton:` comment marks its own line, or the next line of code when it stands alone."""
    for comment in NOT_CODE.finditer(text):
        for match in _MARK.finditer(comment[0]) if comment[0].startswith(b"/") else ():
            start, word = comment.start(), match[1].decode().lower()
            line = text.count(b"\n", 0, start) + 1
            names = re.findall(r"[\w-]+", re.split(r"--|\*/|[:(]| - ", match[2].decode(errors="replace"))[0])
            if word.startswith("ignore"):
                words = [name.lower() for name in names] or ["*"]
                unknown = (rule for rule in words if rule not in (*RULES, "*"))
                source.warnings += ((line, f"unknown rule '{rule}'; {nearest(rule, RULES)}") for rule in unknown)
            else:
                words = [f"twin {name}" for name in names[:1]] if word == "twin" else [word]
            if not text[text.rfind(b"\n", 0, start) + 1 : start].strip() and (gap := _NEXT_CODE.match(text, start)):
                line += gap[0].count(b"\n")
            source.marks.setdefault(0 if word == "ignore-file" else line, []).extend(words)
