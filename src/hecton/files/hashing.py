"""Digests by which Hecton knows a file again."""

import codecs
import hashlib
from pathlib import Path

from hecton.files.errors import InputError

_HEAD = 8000
"""Git takes a file for text if this much of it has no zero byte."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_digest(data: bytes) -> str:
    """Text hashes alike with either line end and any byte-order mark, since git and editors change those."""
    return digest(data if b"\0" in data[:_HEAD] else data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


def raw_digest(path: Path) -> str:
    """Of a file's exact bytes."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def file_digest(path: Path) -> str | None:
    """The `content_digest` of a file, if there is one."""
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD)
            return raw_digest(path) if b"\0" in head else content_digest(head + stream.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
