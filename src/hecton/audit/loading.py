"""Reads many files: from the cache those that have not changed, and the rest on several cores."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from hecton.audit.hlsl import Shader, read_shader
from hecton.audit.reading import read_file, read_names, read_source, read_types
from hecton.audit.sources import File
from hecton.audit.syntax import SourceFile
from hecton.files import InputError
from hecton.files.workers import Lost, run_jobs
from hecton.machine import cache_dir, keep_newest

T = TypeVar("T")
_BYTES_PER_JOB = 200_000
_LEAST_TO_SHARE = 800_000  # bytes of source; less does not repay starting processes
_LEAST_TO_CACHE = 100_000
_CACHES_KEPT = 16


class Reader(NamedTuple, Generic[T]):
    read: Callable[[str, frozenset[str]], T]
    result: type[T]
    cost: float = 1.0  # for each byte, beside parsing
    conditional: bool = True  # its result depends on the symbols for `#if`


SOURCE = Reader(read_source, SourceFile)
TYPES = Reader(read_types, SourceFile, 0.5)
NAMES = Reader(read_names, list[str], 0.15, conditional=False)
SHADER = Reader(read_shader, Shader, 0.3, conditional=False)


class _Request(NamedTuple):
    reader: Reader[Any]
    path: str
    defines: frozenset[str]


class Loader:
    """`edited` gives texts to read in place of what is on disk."""

    def __init__(self, paths: Sequence[Path], jobs: int | None, edited: Mapping[str, str]) -> None:
        self.warnings: list[str] = []
        self._jobs, self._edited = jobs, edited
        name = hashlib.sha256(os.fsencode("\n".join([str(Path.cwd()), *map(str, paths)]))).hexdigest()[:24]
        self._path = cache_dir() / "audit" / f"{name}.json"
        self._stored = self._read_cache()
        self._used: dict[str, msgspec.Raw] = {}
        self._fetched: dict[_Request, msgspec.Raw | str] = {}  # JSON, or why there is none
        self._bytes_read = 0

    def load(self, reader: Reader[T], files: Sequence[File]) -> list[T | None]:
        """None, and a warning, for a file that cannot be read."""
        self.fetch((reader, files))
        results: list[T | None] = []
        for file in files:
            request = _request(reader, file)
            if file.path in self._edited:
                results.append(reader.read(self._edited[file.path], request.defines))
            elif isinstance(found := self._fetched[request], str):
                self.warnings.append(f"{found}; skipped")
                results.append(None)
            else:
                results.append(msgspec.json.decode(found, type=reader.result))
        return results

    def fetch(self, *groups: tuple[Reader[Any], Sequence[File]]) -> None:
        """Gets files ready for `load`. Those fetched together share one start of the workers."""
        missing: dict[_Request, tuple[str, int]] = {}
        for request in (_request(reader, file) for reader, files in groups for file in files):
            if request not in self._fetched and request.path not in self._edited:
                key, size = _stamp(request)
                if key in self._stored:
                    self._fetched[request] = self._used[key] = self._stored[key]
                else:
                    missing[request] = key, size
        self._bytes_read += sum(size for _, size in missing.values())
        work = {request: size * request.reader.cost for request, (_, size) in missing.items()}
        cores = self._jobs if sum(work.values()) >= _LEAST_TO_SHARE else 1
        for batch, results in run_jobs(_read_batch, _batches(work), cores, None):
            if isinstance(results, Lost):
                raise InputError(f"{batch[0].path} or a file read with it: {results.reason}")
            for request, result in zip(batch, results, strict=True):
                self._fetched[request] = found = result if isinstance(result, str) else msgspec.Raw(result)
                if isinstance(found, msgspec.Raw) and (key := missing[request][0]):
                    self._used[key] = found

    def _read_cache(self) -> dict[str, msgspec.Raw]:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            head, _, body = self._path.read_bytes().partition(b"\n")
            if head == _header(body):
                return msgspec.json.decode(body, type=dict[str, msgspec.Raw])
        return {}

    def save(self) -> None:
        """Keeps what this run used. A cache that cannot be written only costs time."""
        if self._edited or not self._bytes_read or not (self._stored or self._bytes_read >= _LEAST_TO_CACHE):
            return
        from hecton.files import write_atomic  # not at the top, which every worker must import

        self._bytes_read = 0
        body = msgspec.json.encode(self._used)
        with contextlib.suppress(OSError, InputError):
            write_atomic(self._path, _header(body) + b"\n" + body)
            keep_newest(self._path.parent.glob("*.json"), _CACHES_KEPT)


def _request(reader: Reader[Any], file: File) -> _Request:
    return _Request(reader, file.path, file.assembly.defines if reader.conditional else frozenset())


def _batches(work: Mapping[_Request, float]) -> list[list[_Request]]:
    """The large files first, so that the workers finish together."""
    batches: list[list[_Request]] = []
    room = 0.0
    for request in sorted(work, key=lambda each: -work[each]):
        if room <= 0:
            batches.append([])
            room = _BYTES_PER_JOB
        batches[-1].append(request)
        room -= work[request]
    return batches


def _read_batch(batch: list[_Request], _threads: int) -> list[bytes | str]:
    """Each file's result as JSON, or why it has none."""
    results: list[bytes | str] = []
    for reader, path, defines in batch:
        try:
            results.append(msgspec.json.encode(reader.read(read_file(Path(path)).text, defines)))
        except InputError as error:
            results.append(str(error))
    return results


def _stamp(request: _Request) -> tuple[str, int]:
    """The key of a file's entry in the cache, and its size. A file that could change unnoticed has no key."""
    try:
        status = os.stat(request.path)  # noqa: PTH116 - a Path for each of thousands of files costs more than the call
    except OSError:
        return "", 0
    tick = 50_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_000_000_000  # of the file system's clock, in ns
    if 0 <= time.time_ns() - status.st_mtime_ns < tick:
        return "", status.st_size
    state = (request.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return f"{request.reader.read.__name__} {_digest(request.defines)} {state!a}", status.st_size


@cache
def _digest(defines: frozenset[str]) -> str:
    return hashlib.sha256(ascii(sorted(defines)).encode()).hexdigest()[:12]


def _header(body: bytes) -> bytes:
    return b"hecton-audit-cache %s %08x" % (_code_version(), zlib.crc32(body))


@cache
def _code_version() -> bytes:
    """An entry is only good for the code that made it."""
    package = Path(__file__).parent
    files = [*sorted(package.glob("*.py")), package.parent / "files" / "reading.py"]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16].encode()
