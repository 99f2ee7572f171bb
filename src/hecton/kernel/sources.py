"""A hash of a module's source and of all the source that it stands on."""

import hashlib
import re
from functools import cache
from pathlib import Path
from types import ModuleType

_SOURCE_ROOT = Path(__file__).parents[2]
_PLUMBING = _SOURCE_ROOT / "hecton" / "files"  # it reads and writes bytes, and has no say in what they are
_IMPORT = re.compile(r"^[ \t]*(?:from (\.*[\w.]*) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


@cache
def _module_file(base: Path, *parts: str) -> Path | None:
    stem = base.joinpath(*parts)
    # A lazy package's stub is what says where its names come from.
    candidates = (stem / "__init__.pyi", stem / "__init__.py", stem.parent / f"{stem.name}.py")
    return next((file for file in candidates if file.is_file()), None)


@cache
def _scan(file: Path) -> tuple[bytes, frozenset[Path]]:
    """A file's digest, and the files that it imports from Hecton or from beside itself."""
    raw = file.read_bytes().replace(b"\r\n", b"\n")
    imported = set()
    for source, names, plain in _IMPORT.findall(raw.decode(errors="replace")):
        module = source or plain
        dots = len(module) - len(module.lstrip("."))
        parts = [part for part in module.split(".") if part]
        base = _SOURCE_ROOT if parts[:1] == ["hecton"] and not dots else file.parents[max(dots - 1, 0)]
        own = _module_file(base, *parts)
        is_package = own is None or own.stem == "__init__"
        submodules = [_module_file(base, *parts, name) if is_package else None for name in re.findall(r"\w+", names)]
        imported.update(submodules)
        if not submodules or None in submodules:
            imported.add(own)
    return hashlib.sha256(raw).digest(), frozenset(found for found in imported if found and found.parent != _PLUMBING)


@cache
def source_hash(file: Path) -> str:
    """Changes when `file`, or anything that it imports directly or not, changes. It does not depend on the folder."""
    seen, waiting = {file}, [file]
    while waiting:
        fresh = _scan(waiting.pop())[1] - seen
        seen |= fresh
        waiting += fresh
    return hashlib.sha256(b"".join(sorted(_scan(found)[0] for found in seen))).hexdigest()


def revision_of(module: ModuleType) -> int:
    """63 bits that tell one version of a module's code, and of all that it stands on, from another."""
    return int(source_hash(Path(str(module.__file__)))[:16], 16) >> 1
