"""The JSON files that an audit keeps in a repository."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from hecton.files import MIB, InputError, read_text

VERSION = 1
_LIMIT = 256 * MIB


def read_stored(path: Path, kind: str, flag: str, if_new: dict[str, Any] | None) -> dict[str, Any]:
    """`if_new` stands in for a file that is about to be written for the first time."""
    if if_new is not None and not (path.exists() and path.stat().st_size):
        return if_new
    if not path.exists():
        raise InputError(f"{path}: no such file; create it with {flag}")
    try:
        stored = json.loads(read_text(path, _LIMIT))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: is not a {kind} file (not valid JSON: {error})") from None
    if not isinstance(stored, dict) or stored.get("format") != kind:
        raise InputError(f"{path}: is not a {kind} file; name another path")
    if stored.get("version") != VERSION:
        raise InputError(f"{path}: has version {stored.get('version')!r}, and this Hecton reads only {VERSION}")
    return stored


def stored_text(kind: str, content: dict[str, Any]) -> str:
    return json.dumps({"format": kind, "version": VERSION, **content}, indent=1) + "\n"
