"""Text formats as bytes. Their keywords and numbers are ASCII, so the encoding of a comment never matters."""

import codecs
from functools import cached_property
from pathlib import Path

from hecton.files import read_bytes, read_text
from hecton.models.scene import FILE_LIMIT


def plain_bytes(path: Path, raw: bytes | None = None) -> bytes:
    """A text file with `\\n` line ends, and one byte for each ASCII character."""
    raw = read_bytes(path, FILE_LIMIT) if raw is None else raw
    if b"\0" in raw[:64]:
        return read_text(path, FILE_LIMIT).encode()
    return raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


class Lines:
    def __init__(self, path: Path) -> None:
        self.path, self.raw = path, plain_bytes(path).split(b"\n")

    @cached_property
    def _decoded(self) -> list[str]:
        return read_text(self.path, FILE_LIMIT, errors="backslashreplace").split("\n")

    def text(self, number: int) -> str:
        """A line that holds a name. Only a name in another script needs the file decoded."""
        return (self.raw[number].decode() if self.raw[number].isascii() else self._decoded[number]).strip()

    def rest(self, number: int) -> str:
        """What follows its keyword."""
        return [*self.text(number).split(None, 1), "", ""][1]
