"""Finds a project's C# files and reads each into a `SourceFile`, on several cores when there are many."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from hecton.audit.declarations import read_declarations
from hecton.audit.lifetimes import read_lifetimes
from hecton.audit.locks import lock_suspects
from hecton.audit.nodes import Code, line_of
from hecton.audit.preprocess import preprocess
from hecton.audit.report import RULES
from hecton.audit.salvage import salvage
from hecton.audit.syntax import Imports, Scope, SourceFile
from hecton.audit.uses import read_uses
from hecton.files import MIB, InputError, decode, nearest, read_bytes

FILE_LIMIT = 32 * MIB
ROLE_MARKS = ("hot", "cold", "gpu", "signal")
_FILES_PER_WORKER = 24  # fewer than this do not repay starting a process
_MARK = re.compile(rb"(?://+|/\*)\s*hecton:\s*(ignore-file|ignore|hot|cold|gpu|signal)\b([^\n]*)", re.IGNORECASE)
_NEXT_CODE = re.compile(rb"(?:\s|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)


def find_sources(paths: Sequence[Path], exclude: Sequence[str], warnings: list[str]) -> list[tuple[Path, str]]:
    """Each C# file once, in a fixed order, with the folder of the assembly that it belongs to."""
    found: dict[str, tuple[Path, str]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if not path.is_dir() and path.suffix.lower() != ".cs":
            raise InputError(f"{path}: is not C# source; give .cs files or folders that hold them")
        for file, assembly in _walk(path, warnings) if path.is_dir() else [(path, "")]:
            if not any(fnmatch(f"/{file.as_posix()}/", f"*/{pattern.strip('/')}/*") for pattern in exclude):
                found.setdefault(os.path.realpath(file), (file, assembly))
    if not found:
        raise InputError(f"no C# files in {', '.join(map(str, paths))} (Library/, obj/ and excluded paths are skipped)")
    return sorted(found.values(), key=lambda entry: entry[0].as_posix())


def _walk(root: Path, warnings: list[str]) -> Iterator[tuple[Path, str]]:
    assemblies: dict[Path, str] = {}
    for name, folders, files in os.walk(root, onerror=lambda e: warnings.append(f"{e.filename}: {e.strerror}")):
        folder = Path(name)
        suffixes = {file.rpartition(".")[2].lower() for file in files}
        inherited = "" if "asmref" in suffixes else assemblies.get(folder.parent, "")
        assemblies[folder] = name if "asmdef" in suffixes or folder.name == "Assets" else inherited
        # Inside Assets/, a folder called Library is the team's own code.
        generated = {"obj"} if "Assets" in folder.parts else {"obj", "library"}
        generated |= {"library", "temp"} if "Assets" in folders else set()
        folders[:] = [each for each in folders if each.lower() not in generated and not each.startswith(".")]
        for file in files:
            if file.lower().endswith(".cs") and not file.startswith("."):
                yield folder / file, assemblies[folder]


def read_sources(files: Sequence[tuple[Path, str]], defines: Sequence[str], jobs: int | None) -> list[SourceFile]:
    read = partial(_read_source, defines=defines)
    workers = min(jobs or os.cpu_count() or 1, len(files) // _FILES_PER_WORKER, 32)
    if workers < 2:
        return [read(file) for file in files]
    with ProcessPoolExecutor(workers) as pool:
        return list(pool.map(read, files, chunksize=8))


@cache
def _language() -> Language:
    return Language(tree_sitter_c_sharp.language())


def _read_source(file: tuple[Path, str], defines: Sequence[str]) -> SourceFile:
    path, assembly = file
    source = SourceFile(path.as_posix().encode(errors="replace").decode(), assembly)
    try:
        data = _as_utf8(path, source)
    except InputError as error:
        source.warnings.append(f"{error}; skipped")
        return source
    source.lines = data.count(b"\n") + (not data.endswith(b"\n"))
    data = preprocess(data, defines, source)
    parser = Parser(_language())
    code = Code(data, parser.parse(data).root_node)
    root = Scope(source.path, "", imports=Imports())
    read_uses(code, read_declarations(code, root, source), source)
    if code.root.has_error:
        source.warnings.append(f"{source.path}:{_first_error(code.root)}: syntax error; read as far as possible")
        salvage(parser, data, root, source)
    source.declarations.sort(key=lambda declaration: declaration.line)
    source.suspects.extend(lock_suspects(code))
    read_lifetimes(code, source)
    if b"ecton:" in data or b"ECTON:" in data:
        _read_marks(code, source)
    return source


def _as_utf8(path: Path, source: SourceFile) -> bytes:
    if not path.is_file():
        raise InputError(f"{source.path}: is a broken link, or not a regular file")
    raw = read_bytes(path, FILE_LIMIT)
    decoded = decode(raw, source.path, "replace")
    text, encoding = decoded.text, decoded.encoding.lower()
    if text.rstrip("\0").count("\0") > len(text) // 200 + 1:
        raise InputError(f"{source.path}: is a binary file")
    if not encoding.startswith(("utf-8", "ascii")):
        source.warnings.append(f"{source.path}: is not UTF-8; read as {encoding}")
    return text.rstrip("\x1a").replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n").encode()


def _first_error(node: Node) -> int:
    while inner := next((part for part in node.children if part.has_error), None):
        node = inner
    return line_of(node)


def _read_marks(code: Code, source: SourceFile) -> None:
    """A `// hecton:` comment marks its own line, or the next line of code when it stands alone."""
    for match in _MARK.finditer(code.data):
        comment = code.root.descendant_for_byte_range(match.start(), match.start() + 1)
        if comment is None or comment.type != "comment":
            continue
        line, word = line_of(comment), match[1].decode().lower()
        rules = re.findall(r"[\w-]+", re.split(r"--|\*/|[:(]| - ", match[2].decode().lower())[0])
        for rule in rules if word not in ROLE_MARKS else ():
            if rule not in RULES:
                source.warnings.append(f"{source.path}:{line}: unknown rule '{rule}'; {nearest(rule, RULES)}")
        if not code.data[comment.start_byte - comment.start_point[1] : comment.start_byte].strip():
            gap = _NEXT_CODE.match(code.data, comment.start_byte)
            line += gap[0].count(b"\n") if gap else 0
        marks = source.marks.setdefault(0 if word == "ignore-file" else line, [])
        marks.extend([word] if word in ROLE_MARKS else rules or ["*"])
