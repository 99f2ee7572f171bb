"""Files that a release wrote. `v1` is commit 2b975b7; a folder is added for each release, and never rewritten."""

import lzma
import shutil
from pathlib import Path

V1 = Path(__file__).with_name("v1")


def unpack_v1(folder):
    """A copy in `folder` of every version 1 file, with the archives opened."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in V1.iterdir():
        if file.name.endswith(".tar.xz"):
            shutil.unpack_archive(file, folder, filter="data")
        elif file.suffix == ".xz":
            (folder / file.stem).write_bytes(lzma.decompress(file.read_bytes()))
        else:
            shutil.copy(file, folder)
    return folder
