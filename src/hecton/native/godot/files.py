"""What a Godot project gets: the extension for each target, its description, and the scripts."""

import hashlib
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from hecton.assets.godot.text import uid
from hecton.files import Progress, read_text, write_atomic
from hecton.kernel.sources import source_hash
from hecton.native.c_header import c_header
from hecton.native.godot.methods import generated_header
from hecton.native.godot.scripts import calls_script, vocabulary_script
from hecton.native.targets import Target, cached_files, zig
from hecton.native.unity import library_path, package_guid

_HERE = Path(__file__).parent
_DESCRIPTION = "hecton.gdextension"
_FEATURES = {"x64": "x86_64", "arm64": "arm64"}


def script_uid(name: str) -> str:
    """Of a node's script, such as `hecton_world.gd`."""
    return uid(package_guid(f"Nodes/{name}"))


def extension_path(target: Target) -> str:
    return library_path(target).replace("hecton.", "hecton_godot.")


def _texts(folder: str) -> dict[str, str]:
    return {file.name: file.read_text("utf-8") for file in sorted((_HERE / folder).iterdir())}


@cache
def _sources() -> tuple[dict[str, str], int]:
    """The extension's C, and a digest of it."""
    written = _texts("extension") | {"hecton.h": c_header()}
    bindings = int.from_bytes(hashlib.sha256(repr((written, generated_header(0))).encode()).digest()[:6])
    return written | {"generated.h": generated_header(bindings)}, bindings


def extension_origin(library_origin: str) -> str:
    """All that an extension is made from."""
    return f"{library_origin}-{_sources()[1]:x}-{source_hash(Path(__file__))[:12]}"


def _extension(target: Target, archive: bytes, progress: Progress) -> bytes:
    """The library is linked in, so a game ships one file."""
    (sources, bindings), name = _sources(), Path(extension_path(target)).name
    options = ("-shared", "-s", "-O2", "-fvisibility=hidden", "-fno-math-errno", "-Werror", "-target", target.zig)

    def build() -> dict[str, bytes]:
        progress(f"{target.name}: linking the Godot extension")
        with tempfile.TemporaryDirectory() as place:
            folder = Path(place)
            for source, text in sources.items():
                (folder / source).write_text(text, "utf-8")
            (folder / "libhecton.a").write_bytes(archive)
            zig(folder, "cc", *options, "extension.c", "libhecton.a", "-o", name)
            return {name: (folder / name).read_bytes()}

    return cached_files(f"{target.name}-godot", (bindings, options, hashlib.sha256(archive).digest()), build, progress)[
        name
    ]


def _description(targets: list[Target]) -> str:
    lines = [
        "[configuration]",
        'entry_symbol = "hecton_godot_init"',
        'compatibility_minimum = "4.3"',
        "",
        "[libraries]",
    ]
    for target in sorted(targets, key=lambda target: target.name):
        system, processor = target.name.split("-")
        lines.append(f'{system}.single.{_FEATURES[processor]} = "{extension_path(target)}"')
    return "\n".join([*lines, ""])


def announce_extension(root: Path, folder: str) -> None:
    """Adds the extension to Godot's cached list. A windowless editor that finds one by itself crashes as it exits."""
    listing, line = root / ".godot" / "extension_list.cfg", f"res://{folder}/{_DESCRIPTION}"
    listed = read_text(listing).splitlines() if listing.exists() else []
    if line not in listed and (root / folder / _DESCRIPTION).exists():
        write_atomic(listing, "\n".join([*listed, line, ""]).encode())


def godot_files(archives: Mapping[Target, bytes], progress: Progress) -> dict[str, bytes]:
    """By path in the world's folder. `archives` has each target's static library."""
    scripts = _texts("nodes") | {"hecton.gd": vocabulary_script(_sources()[1]), "hecton_calls.gd": calls_script()}
    return {
        _DESCRIPTION: _description(list(archives)).encode(),
        **{f"Nodes/{name}": text.encode() for name, text in scripts.items()},
        **{extension_path(target): _extension(target, archive, progress) for target, archive in archives.items()},
    }
