"""The platforms that a library can be built for, and linking with Zig's toolchain."""

import hashlib
import importlib.util
import os
import platform
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from numba.core import config

from hecton.ai.status import Status
from hecton.files import InputError, Progress, nearest, write_atomic
from hecton.files.hashing import digest
from hecton.kernel import native
from hecton.kernel.sources import source_hash
from hecton.machine import cache_dir
from hecton.native.library import ENTRIES


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    zig: str
    cpu: str
    library: str
    unity_os: str
    unity_platform: str
    unity_cpu: str


TARGETS = {
    target.name: target
    for target in (
        Target(
            "linux-x64",
            "x86_64-unknown-linux-gnu",
            "x86_64-linux-gnu.2.17",
            "x86-64-v2",
            "libhecton.so",
            "Linux",
            "Linux64",
            "x86_64",
        ),
        Target(
            "linux-arm64",
            "aarch64-unknown-linux-gnu",
            "aarch64-linux-gnu.2.17",
            "generic",
            "libhecton.so",
            "Linux",
            "Linux64",
            "ARM64",
        ),
        Target(
            "windows-x64",
            "x86_64-w64-windows-gnu",
            "x86_64-windows-gnu",
            "x86-64-v2",
            "hecton.dll",
            "Windows",
            "Win64",
            "x86_64",
        ),
        Target(
            "macos-arm64",
            "arm64-apple-macosx11.0.0",
            "aarch64-macos.11.0",
            "apple-m1",
            "libhecton.dylib",
            "OSX",
            "OSXUniversal",
            "ARM64",
        ),
    )
}
AVX2_CPU = "x86-64-v3"


def find_target(name: str | None) -> Target:
    """By name, or the machine that this runs on."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    wanted = name or f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"
    if wanted.casefold() not in TARGETS:
        raise InputError(f"cannot export for '{wanted}'; {nearest(wanted, TARGETS)}")
    return TARGETS[wanted.casefold()]


def require_zig() -> None:
    if importlib.util.find_spec("ziglang") is None:
        raise InputError("export needs a linker; install Hecton with its extra: pip install '.[export]'")


def zig(folder: Path, *arguments: str) -> None:
    environment = {
        "ZIG_GLOBAL_CACHE_DIR": str(cache_dir() / "zig"),
        "ZIG_LOCAL_CACHE_DIR": str(cache_dir() / "zig"),
        **os.environ,
    }
    done = subprocess.run(
        [sys.executable, "-m", "ziglang", *arguments], cwd=folder, env=environment, capture_output=True, check=False
    )
    if done.returncode:
        raise InputError(f"zig {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()[-400:]}")


def _build(target: Target, cpu: str, progress: Progress) -> dict[str, bytes]:
    functions = [
        native.CFunction(
            f"hecton_{entry.name}",
            entry.kernel,
            [kind if isinstance(kind, str) else "pointer" for kind in entry.parameters.values()],
        )
        for entry in ENTRIES
    ]
    code, text = native.compile_library(
        functions, target.triple, cpu, Status.INTERNAL, lambda step: progress(f"{target.name}: compiling {step}")
    )
    progress(f"{target.name}: linking (the first link for a platform can take minutes)")
    naming = {"Linux": ["-Wl,-soname,libhecton.so"], "OSX": ["-Wl,-install_name,@rpath/libhecton.dylib"], "Windows": []}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "hecton.o").write_bytes(code)
        zig(
            folder,
            "cc",
            "-shared",
            "-s",
            "-O2",
            "-target",
            target.zig,
            *naming[target.unity_os],
            "hecton.o",
            "-o",
            target.library,
        )
        zig(folder, "ar", "rcsD", "libhecton.a", "hecton.o")
        (folder / "hecton.o").unlink()
        return {
            "hecton.ll": text.encode(),
            **{file.name: file.read_bytes() for file in sorted(folder.iterdir()) if file.is_file()},
        }


def cached_files(
    label: str, made_from: object, build: Callable[[], dict[str, bytes]], progress: Progress
) -> dict[str, bytes]:
    """What `build` gives, by name. It runs once for each value of `made_from`."""
    folder = cache_dir() / "libraries" / f"{label}-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:16]}"
    try:
        names = zlib.decompress((folder / "index").read_bytes()).decode().split()
        return {name: zlib.decompress((folder / name).read_bytes()) for name in names}
    except (OSError, zlib.error):
        files = build()
    try:
        for name, data in (*files.items(), ("index", " ".join(files).encode())):
            write_atomic(folder / name, zlib.compress(data, 1))
    except InputError as error:
        progress(f"not cached: {error}")
    return files


def _cpu(target: Target, avx2: bool) -> str:
    return AVX2_CPU if avx2 and target.unity_cpu == "x86_64" else target.cpu


def library_origin(target: Target, avx2: bool) -> str:
    """All that a library is made from. Two builds do the same, though their bytes follow the order of compiling."""
    return digest(repr((source_hash(Path(__file__)), _cpu(target, avx2), bool(config.BOUNDSCHECK))).encode())[:24]


def library_files(target: Target, avx2: bool, progress: Progress) -> dict[str, bytes]:
    """The shared library, static archive and LLVM IR, by name. They hold no scenario, so they are cached."""
    origin = library_origin(target, avx2)
    return cached_files(target.name, origin, lambda: _build(target, _cpu(target, avx2), progress), progress)
