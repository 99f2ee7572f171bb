"""Writing files so that a failure or a kill leaves the last good one whole."""

import contextlib
import os
import secrets
from collections.abc import Mapping
from pathlib import Path

from hecton.files.errors import InputError


def write_atomic(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    """Write beside `path`, then rename into place. Text is UTF-8 with `\\n` line ends.

    `durable` waits for the disk first, which a file that cannot be rebuilt deserves.
    """
    write_together({path: content}, durable=durable)


def write_together(files: Mapping[Path, bytes | str], *, durable: bool = False) -> None:
    """Write every file before renaming any, so that a full disk leaves no mix of old and new."""
    partials = {path: path.with_name(f".{secrets.token_hex(6)}.partial") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partials[path].open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
        for path in files:
            partials[path].replace(path)
            del partials[path]
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        for partial in partials.values():
            with contextlib.suppress(OSError):
                partial.unlink()
