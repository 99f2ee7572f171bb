"""Writing files so that a failure or a kill leaves the last good one whole."""

import os
import secrets
from pathlib import Path

from hecton.inputs.errors import InputError


def write_atomic(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    """Write beside `path`, then rename into place. Text is UTF-8 with `\\n` line ends.

    `durable` waits for the disk first, which a file that cannot be rebuilt deserves.
    """
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
