"""Reading a user's file within a size limit, however their editor encoded it."""

import codecs
from dataclasses import dataclass
from pathlib import Path

import chardet

from hecton.files.errors import InputError

MIB = 1 << 20

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")


def read_bytes(path: Path, limit: int = 64 * MIB) -> bytes:
    """The file's bytes. A file over `limit` bytes is refused before it is read."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: is a folder, and a file is needed")
        size = path.stat().st_size
        if size > limit:
            raise InputError(f"{path}: is {size / MIB:,.1f} MiB, over the limit of {limit / MIB:,.0f} MiB")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


@dataclass(frozen=True)
class Decoded:
    """A file's text, with its line ends as they were and no byte-order mark."""

    text: str
    encoding: str
    errors: str
    big_endian: bool

    def encode(self, text: str) -> bytes:
        """Other text, as this file would hold it."""
        if self.big_endian:
            return f"\ufeff{text}".encode(f"{self.encoding}-be", self.errors)
        return text.encode(self.encoding, self.errors)


def decode(raw: bytes, source: Path | str, errors: str = "strict") -> Decoded:
    """UTF-8, UTF-16, UTF-32 or Windows-1252. Lenient `errors` suit a format in which only ASCII counts."""
    found = chardet.detect(raw, include_encodings=("ascii", *_ENCODINGS), max_bytes=len(raw) + 1)["encoding"]
    if found is None:
        raise InputError(f"{source}: is a binary file, and text is needed")
    try:
        text = raw.decode(found, errors)
    except UnicodeDecodeError as error:
        raise InputError(f"{source}: is not text (bad byte at offset {error.start}); save it as UTF-8") from None
    return Decoded(text, found, errors, raw.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)))


def read_text(path: Path, limit: int = 64 * MIB, errors: str = "strict") -> str:
    """The file's text, with `\\n` line ends and no byte-order mark."""
    text = decode(read_bytes(path, limit), path, errors).text
    if "\0" in text:
        raise InputError(f"{path}: is a binary file, and text is needed")
    return text.replace("\r\n", "\n").replace("\r", "\n")
