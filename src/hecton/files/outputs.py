"""Reports replace earlier reports, and never a file of the same name that someone else wrote."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hecton.files.errors import InputError
from hecton.files.writing import write_together

MARK = '<meta name="generator" content="hecton">'
_SIGNS = {
    ".html": MARK.encode(),
    ".json": b'"generator": "hecton"',
    ".jsonl": b'{"t": ',
}


def require_own(path: Path) -> None:
    """Refuse, before any work is done, if `path` holds something that Hecton did not write."""
    try:
        with path.open("rb") as stream:
            head = stream.read(512)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(f"{path}: cannot be replaced: {error.strerror}") from None
    if head and _SIGNS.get(path.suffix, b"HECTON\r\n") not in head:
        raise InputError(f"{path}: was not written by Hecton, so it is left alone; move it, or choose another --out")


def prepare_folder(out: Path, names: Iterable[str]) -> None:
    """Find out before a long run, and not after it, that these files cannot be written into `out`."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"{out}: cannot be written into: {error.strerror}") from None
    for name in names:
        require_own(out / name)


def write_own(path: Path, content: bytes | str) -> None:
    write_all_own({path: content})


def write_all_own(files: Mapping[Path, bytes | str]) -> None:
    for path in files:
        require_own(path)
    write_together(files)


def own_json(result: Mapping[str, Any]) -> str:
    return json.dumps({"generator": "hecton", **result}, indent=2, allow_nan=False) + "\n"
