"""The one binary file format: named, checksummed sections behind a magic and a version. All of it is little-endian."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from hecton.data.directory import ALIGNMENT
from hecton.data.layouts import Boundary, align_up
from hecton.data.records import U8, U32, U64, Record, rows
from hecton.files import MIB, InputError, read_bytes
from hecton.kernel.references import Span

MAGIC = b"HECTON\r\n"
FILE_LIMIT = 4096 * MIB
KINDS = {
    "save": b"SAVE",
    "level": b"LEVL",
    "species": b"SPEC",
    "capture": b"CAPT",
    "black box": b"DUMP",
    "tile": b"TILE",
}


class FileHeader(Record, boundaries=Boundary.COLD | Boundary.FILE):
    magic: U64
    size: U64
    """Of the whole file."""
    kind: U32
    version: U32
    sections: U32
    checksum: U32
    """CRC-32 of the 28 bytes before it, then of the section table."""


class SectionHeader(Record, boundaries=Boundary.COLD | Boundary.FILE):
    offset: U64
    size: U64
    tag: U32
    """For a section that holds a buffer, its slot."""
    checksum: U32
    """CRC-32 of the section."""
    name: Annotated[Span[U8], 40]


_HEADER, _ROW = FileHeader.layout.size, SectionHeader.layout.size


@dataclass(frozen=True)
class Section:
    name: str
    data: bytes | memoryview
    tag: int = 0


@dataclass(frozen=True)
class Container:
    source: str
    """What to call it in an error."""
    kind: str
    version: int
    sections: Mapping[str, Section]

    def data(self, name: str) -> bytes | memoryview:
        if name not in self.sections:
            raise InputError(f"{self.source}: this {self.kind} file has no '{name}' section")
        return self.sections[name].data

    def array(self, name: str, dtype: Any) -> NDArray[Any]:
        """A read-only view of a section as elements of `dtype`."""
        data = self.data(name)
        if len(data) % np.dtype(dtype).itemsize:
            raise InputError(f"{self.source}: section '{name}' does not hold a whole number of records")
        return np.frombuffer(data, dtype)


def pack_container(kind: str, version: int, sections: Iterable[Section]) -> bytes:
    listed = list(sections)
    table = rows(SectionHeader, len(listed))
    body, end = [], _HEADER + table.nbytes
    for row, section in zip(table, listed, strict=True):
        start, name, data = align_up(end, ALIGNMENT), section.name.encode(), bytes(section.data)
        row["offset"], row["size"], row["tag"], row["checksum"] = start, len(data), section.tag, zlib.crc32(data)
        row["name"][: len(name)] = list(name)
        body += [bytes(start - end), data]
        end = start + len(data)
    magic, code = int.from_bytes(MAGIC, "little"), int.from_bytes(KINDS[kind], "little")
    header = rows(FileHeader, magic=magic, size=end, kind=code, version=version, sections=len(listed))
    header["checksum"] = zlib.crc32(header.tobytes()[:-4] + table.tobytes())
    return b"".join([header.tobytes(), table.tobytes(), *body])


def unpack_container(raw: bytes, source: str, newest: Mapping[str, int]) -> Container:
    """Check and open a file. `newest` gives the kinds that the caller reads, each with the last version it knows."""

    def refuse(cause: str) -> InputError:
        return InputError(f"{source}: {cause}")

    wanted = " or ".join(newest)
    if not raw or not MAGIC.startswith(raw[: len(MAGIC)]):
        raise refuse(f"is not a Hecton {wanted} file" if raw else "is empty")
    if len(raw) < _HEADER:
        raise refuse("is truncated inside its header")
    header = np.frombuffer(raw, FileHeader.layout.dtype, 1)[0]
    end = _HEADER + int(header["sections"]) * _ROW
    if len(raw) < end or header["checksum"] != zlib.crc32(raw[: _HEADER - 4] + raw[_HEADER:end]):
        raise refuse("is truncated or damaged: its header fails its checksum")
    if len(raw) != header["size"]:
        cause = "is truncated" if len(raw) < header["size"] else "has bytes added"
        raise refuse(f"{cause}: {len(raw):,} bytes where its header says {header['size']:,}")
    kind = next((name for name, code in KINDS.items() if code == raw[16:20]), "newer kind of")
    if kind not in newest:
        raise refuse(f"is a {kind} file, and a {wanted} file is needed")
    if not 1 <= header["version"] <= newest[kind]:
        raise refuse(f"is {kind} format {header['version']}, and this Hecton reads 1 to {newest[kind]}; upgrade Hecton")
    sections = {}
    for row in np.frombuffer(raw[_HEADER:end], SectionHeader.layout.dtype):
        name = row["name"].tobytes().rstrip(b"\0").decode(errors="replace")
        start, size = int(row["offset"]), int(row["size"])
        if start != align_up(end, ALIGNMENT) or start + size > len(raw) or any(raw[end:start]) or name in sections:
            raise refuse(f"is damaged: section '{name}' is out of place")
        sections[name] = Section(name, memoryview(raw)[start : start + size], int(row["tag"]))
        if zlib.crc32(sections[name].data) != row["checksum"]:
            raise refuse(f"is damaged: section '{name}' fails its checksum")
        end = start + size
    return Container(source, kind, int(header["version"]), sections)


def read_container(path: Path, newest: Mapping[str, int]) -> Container:
    return unpack_container(read_bytes(path, FILE_LIMIT), str(path), newest)
