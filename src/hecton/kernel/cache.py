"""Compiled code on disk, keyed on source hashes.

Numba's own cache goes stale when a callee in another file changes, and its index files race between processes. Here
each compiled function is one checksummed file whose name covers all that went into it.
"""

import contextlib
import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import compiler, config
from numba.core.caching import NullCache
from numba.core.serialize import dumps

from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir


class SourceKeyedCache(NullCache):
    """Stands in for a dispatcher's cache. A missing, damaged or read-only cache only costs a recompile."""

    def __init__(self, function: Callable[..., Any], variant: str) -> None:
        self._function = function
        self._variant = variant

    def _file(self, signature: Any, codegen: Any) -> Path | None:
        code = self._function.__code__
        source = Path(code.co_filename)
        if self._function.__closure__ or not source.is_file():
            return None  # what it captured, or its source, is not covered by the hash
        folder = f"{self._function.__module__[-48:]}-{source_hash(source)[:16]}"
        build = (numba.__version__, sys.version_info[:2], codegen.magic_tuple(), config.BOUNDSCHECK, config.NRT_STATS)
        key = hashlib.sha256(repr((self._variant, code.co_firstlineno, str(signature), build)).encode()).hexdigest()
        return cache_dir() / "kernels" / folder / f"{code.co_name.strip('<>')[:40]}-{key[:16]}"

    def holds(self, signature: Any, codegen: Any) -> bool:
        return bool((file := self._file(signature, codegen)) and file.is_file())

    def load_payload(self, signature: Any, codegen: Any) -> Any:
        file = self._file(signature, codegen)
        try:
            return pickle.loads(zlib.decompress(file.read_bytes())) if file else None
        except (OSError, zlib.error):
            return None

    def save_payload(self, signature: Any, codegen: Any, payload: Any) -> None:
        if file := self._file(signature, codegen):
            with contextlib.suppress(OSError):  # a torn write fails zlib's checksum, and is compiled again
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(zlib.compress(dumps(payload), 1))

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        target_context.refresh()
        payload = self.load_payload(signature, target_context.codegen())
        return payload and compiler.CompileResult._rebuild(target_context, *payload)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            self.save_payload(signature, result.codegen, result._reduce())
