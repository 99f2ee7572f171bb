"""Which files Hecton may replace: those that it wrote, and that nobody has edited since.

An output folder has a `Ledger` of digests, and a project has its lock file. A file that travels alone, such as a save,
has no record beside it, and is known by the sign that Hecton writes near its start.
"""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.files.errors import InputError
from hecton.files.hashing import content_digest, file_digest
from hecton.files.transaction import commit, require_writable

HTML_SIGN = '<meta name="generator" content="hecton">'
IMAGE_SIGN = "HECTON\r\n"
"""A PNG's `Software` text, or a GIF's comment."""

_HEAD = 1024


def _container(kind: bytes) -> bytes:
    """One that was cut short before its kind is Hecton's too."""
    return rb"(?s)\AHECTON\r\n(.{8}%s|.{,11}\Z)" % kind


_SIGNS = {
    "save": _container(b"SAVE"),
    "level": _container(b"LEVL"),
    "tile": _container(b"TILE"),
    "capture": _container(b"CAPT"),
    "report": rb'%s|"generator": "hecton"|\A\{"t": ' % re.escape(HTML_SIGN.encode()),
    "picture": rb"(?s)\A(\x89PNG|GIF8).*%s" % IMAGE_SIGN.encode(),
    "black box": _container(b"DUMP") + rb'|"kind": "hecton-forge-blackbox"',
    "audit baseline": rb'"format": *"hecton-audit-baseline"',
    "audit layouts": rb'"format": *"hecton-audit-layouts"',
    "SARIF report": rb'"name": *"hecton audit"',
}

FOREIGN = "was not written by Hecton; move it, or delete it"
EDITED = "was edited; Hecton has nothing newer for it"
EDITED_AND_STALE = "was edited, and is out of date; revert or delete it to update it"
EDITED_AND_UNUSED = "was edited, so it was not removed; delete it if it is unused"


@dataclass(frozen=True)
class Conflict:
    """Something that was left alone."""

    path: str
    reason: str
    blocks: bool = True
    """Whether it keeps a change out."""


def is_signed(path: Path, *kinds: str) -> bool:
    """Whether a file is empty, or bears the sign of one of these kinds."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD)
    return not head or any(re.search(_SIGNS[kind], head) for kind in kinds)


def require_own(path: Path, kind: str) -> None:
    """Refuses, before any work is done, a path where a file of this kind could not go without harm."""
    require_writable(path)
    if path.exists() and not is_signed(path, kind):
        raise InputError(f"{path}: is not a Hecton {kind}, so it is left alone; move it, or choose another name")


def write_own(files: Mapping[Path, bytes | str], kind: str | None = None, *, durable: bool = False) -> None:
    """Writes files that travel alone. They replace only their own `kind`; with none, only an identical file."""
    for path, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        if kind is not None:
            require_own(path, kind)
        elif file_digest(path) not in (None, content_digest(data)):
            raise InputError(f"{path}: already exists, and is left alone; choose another folder")
    write_all(files, durable=durable)


def write_all(files: Mapping[Path, bytes | str], *, durable: bool = False) -> None:
    """One transaction over files in several folders. The caller has made sure that they are its to replace."""
    real = {path.resolve(): content for path, content in files.items()}
    if real:
        root = Path(os.path.commonpath([path.parent for path in real]))
        commit(root, {path.relative_to(root).as_posix(): content for path, content in real.items()}, durable=durable)


def own_json(result: Mapping[str, Any]) -> str:
    """A JSON report, with its sign."""
    return json.dumps({"generator": "hecton", **result}, indent=2, allow_nan=False) + "\n"
