"""Reading a user's file within a size limit, however their editor encoded it."""

import codecs
from pathlib import Path

from hecton.files.errors import InputError

MIB = 1 << 20

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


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


def guess_encoding(raw: bytes) -> str:
    """The codec for `raw`: by its byte-order mark, by UTF-16's zero bytes, UTF-8, or else Windows-1252."""
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    head = raw[:256]
    if head[1::2].count(0) > len(head) // 4:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) // 4:
        return "utf-16-be"
    try:
        raw.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def read_text(path: Path, limit: int = 64 * MIB) -> str:
    """The file's text, with `\\n` line ends and no byte-order mark."""
    raw = read_bytes(path, limit)
    encoding = guess_encoding(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not text (bad byte at offset {error.start}); save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: is a binary file, and text is needed")
    return text.replace("\r\n", "\n").replace("\r", "\n")
