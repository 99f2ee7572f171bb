"""The container format, read and written by kernels in the host's memory. `data.container` is its Python twin."""

from typing import Any

from hecton.ai.status import Status
from hecton.data.container import FILE_LIMIT, FileHeader, SectionHeader
from hecton.data.directory import ALIGNMENT
from hecton.data.records import I64, Record
from hecton.kernel import kernel
from hecton.kernel.addresses import copy_bytes, zero_bytes
from hecton.kernel.arena import raw_view
from hecton.kernel.references import Span
from hecton.kernel.shapes import ScalarShape
from hecton.native.tables import CRC, MAGIC, NAME_BYTES, NAMES

HEADER_BYTES, ROW_BYTES = FileHeader.layout.size, SectionHeader.layout.size
MOST_SECTIONS = 1024
bytes_at = raw_view(ScalarShape("u8"))
_header_at, _rows_at = raw_view(FileHeader.shape), raw_view(SectionHeader.shape)


@kernel
def aligned(size: int) -> int:
    return (size + ALIGNMENT - 1) // ALIGNMENT * ALIGNMENT


@kernel
def crc32(address: int, size: int, earlier: int) -> int:
    data, crc = bytes_at(address, 0, size), earlier ^ 0xFFFFFFFF
    for index in range(size):
        crc = CRC[(crc ^ data[index]) & 0xFF] ^ crc >> 8
    return int(crc ^ 0xFFFFFFFF)


@kernel
def _table_crc(file: int, sections: int) -> int:
    return crc32(file + HEADER_BYTES, sections * ROW_BYTES, crc32(file, HEADER_BYTES - 4, 0))


@kernel
def check_file(file: int, size: int, kind: int, newest: int) -> int:
    """`OK` if every section lies within the file and passes its checksum."""
    if file == 0:
        return Status.NULL_POINTER
    if file % 8:
        return Status.MISALIGNED
    if not HEADER_BYTES <= size <= FILE_LIMIT:
        return Status.CORRUPT_FILE
    header = _header_at(file, 0, 1)[0]
    end = HEADER_BYTES + header.sections * ROW_BYTES
    if header.magic != MAGIC or header.size != size or header.sections > MOST_SECTIONS or end > size:
        return Status.CORRUPT_FILE
    if header.checksum != _table_crc(file, header.sections):
        return Status.CORRUPT_FILE
    if header.kind != kind or not 1 <= header.version <= newest:
        return Status.MISMATCHED_FILE
    rows = _rows_at(file, HEADER_BYTES, header.sections)
    for index in range(header.sections):
        row = rows[index]
        if row.offset != aligned(end) or not 0 <= row.size <= size - row.offset:
            return Status.CORRUPT_FILE
        if row.checksum != crc32(file + row.offset, row.size, 0):
            return Status.CORRUPT_FILE
        end = row.offset + row.size
    return Status.OK


@kernel
def is_named(stored: Span[int], name: int) -> bool:
    for index in range(NAME_BYTES):
        if stored[index] != NAMES[name * NAME_BYTES + index]:
            return False
    return True


@kernel
def set_name(stored: Span[int], name: int) -> None:
    for index in range(NAME_BYTES):
        stored[index] = NAMES[name * NAME_BYTES + index]


@kernel
def section(file: int, name: int) -> tuple[int, int]:
    """The address and size of a checked file's section. The size is -1 if there is none."""
    rows = _rows_at(file, HEADER_BYTES, _header_at(file, 0, 1)[0].sections)
    for index in range(len(rows)):
        if is_named(rows[index].name, name):
            return file + rows[index].offset, rows[index].size
    return 0, -1


@kernel
def section_tag(file: int, name: int) -> int:
    rows = _rows_at(file, HEADER_BYTES, _header_at(file, 0, 1)[0].sections)
    for index in range(len(rows)):
        if is_named(rows[index].name, name):
            return int(rows[index].tag)
    return 0


class Writer(Record):
    """With `file` 0 it only measures, so the same code gives a file's size and then its bytes."""

    file: I64
    sections: I64
    written: I64
    end: I64


@kernel
def start_file(writer: Writer, file: int, sections: int) -> None:
    writer.file, writer.sections, writer.written, writer.end = file, sections, 0, HEADER_BYTES + sections * ROW_BYTES


@kernel
def add_section(writer: Writer, name: int, tag: int, size: int) -> int:
    """The address of a zeroed section for the caller to fill, or 0 while measuring."""
    start = aligned(writer.end)
    if writer.file:
        zero_bytes(writer.file + writer.end, start + size - writer.end)
        row = _rows_at(writer.file, HEADER_BYTES, writer.sections)[writer.written]
        row.offset, row.size, row.tag = start, size, tag
        set_name(row.name, name)
    writer.written, writer.end = writer.written + 1, start + size
    return writer.file + start if writer.file else 0


@kernel
def add_copy(writer: Writer, name: int, tag: int, source: int, size: int) -> int:
    target = add_section(writer, name, tag, size)
    if target:
        copy_bytes(target, source, size)
    return target


@kernel
def add_constant(writer: Writer, name: int, constant: Any, first: int, size: int) -> int:
    target = add_section(writer, name, 0, size)
    if target:
        data = bytes_at(target, 0, size)
        for index in range(size):
            data[index] = constant[first + index]
    return target


@kernel
def finish_file(writer: Writer, kind: int, version: int) -> int:
    """Returns its size."""
    if writer.file:
        rows, header = _rows_at(writer.file, HEADER_BYTES, writer.sections), _header_at(writer.file, 0, 1)[0]
        for index in range(writer.sections):
            rows[index].checksum = crc32(writer.file + rows[index].offset, rows[index].size, 0)
        header.magic, header.size, header.kind, header.version = MAGIC, writer.end, kind, version
        header.sections = writer.sections
        header.checksum = _table_crc(writer.file, writer.sections)
    return writer.end
