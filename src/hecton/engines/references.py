"""Who in a project refers to Hecton's files, and where else their ids have turned up."""

import contextlib
import mmap
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import zstandard

from hecton.engines.finding import Project

_UNITY_REFERENCE = re.compile(rb"\{fileID: (-?\d+),\s+guid: ([0-9a-f]{32})")
_GODOT_REFERENCE = re.compile(rb"""uid://[a-z0-9]+|res://[^"'\r\n]+""")
_GODOT_TEXT = (".tscn", ".tres", ".gd", ".cs", ".godot", ".gdshader", ".csproj")
_OWN_ID = re.compile(rb"^guid: ([0-9a-f]{32})|(?:\A\[gd_[^\]]*uid=\"|^uid=\"|\A)(uid://[a-z0-9]+)", re.MULTILINE)
_HEAD = 1024
_UNITY_ASSETS = (".unity", ".prefab", ".asset", ".mat", ".controller", ".terrainlayer")
"""Some are binary whatever a project's settings say, such as a terrain with its trees and details."""
_GODOT_PLAIN, _GODOT_COMPRESSED = b"RSRC", b"RSCC"
_GODOT_MEDIA = (".png", ".jpg", ".wav", ".ogg", ".glb", ".import", ".uid")


def own_id(data: bytes) -> str | None:
    """The id that a `.meta`, `.import`, `.uid`, `.tscn` or `.tres` gives its file."""
    found = _OWN_ID.search(data[:_HEAD].removeprefix(b"\xef\xbb\xbf"))
    return (found[1] or found[2]).decode() if found else None


def _unpacked(data: bytes) -> bytes | None:
    """A binary resource of Godot's, which the editor compresses in blocks. None if that cannot be undone."""
    if not data.startswith(_GODOT_COMPRESSED):
        return data
    try:
        block, total = struct.unpack_from("<II", data, 8)
        sizes = struct.unpack_from(f"<{total // block + 1}I", data, 16)
        blocks = data[16 + 4 * len(sizes) :][: sum(sizes)]
        return zstandard.ZstdDecompressor().stream_reader(blocks, read_across_frames=True).read(total)
    except (struct.error, ZeroDivisionError, zstandard.ZstdError):
        return None


class References:
    """Reads the project only when asked, which a run that adds and removes nothing never does."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _files(self) -> list[str]:
        return list(self._project.walk())

    def _head(self, path: str) -> bytes:
        with contextlib.suppress(OSError), (self._project.root / path).open("rb") as stream:
            return stream.read(_HEAD)
        return b""

    @cached_property
    def owners(self) -> dict[str, str]:
        """The file or folder that has each id."""
        owners, there = {}, set(self._files)
        for path in self._files:
            stem, _, suffix = path.rpartition(".")
            owner = path if suffix in ("tscn", "tres") else stem
            if suffix in ("meta", "import", "uid", "tscn", "tres") and (identity := own_id(self._head(path))):
                if owner in there or (self._project.root / owner).is_dir():
                    owners[identity] = owner
        return owners

    def _matches(self, path: str, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        with (
            contextlib.suppress(OSError, ValueError),
            (self._project.root / path).open("rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            yield from pattern.finditer(data)

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        users = defaultdict(set)
        for path in self._files:
            if self._project.engine == "godot" and path.endswith(_GODOT_TEXT):
                for match in self._matches(path, _GODOT_REFERENCE):
                    users[match[0].decode(errors="replace")].add(path)
            elif self._project.engine == "unity" and b"%YAML" in self._head(path)[:8]:
                for match in self._matches(path, _UNITY_REFERENCE):
                    users[match[2].decode()].add(path)
                    users[f"{match[2].decode()}:{match[1].decode()}"].add(path)
        return users

    @cached_property
    def _binaries(self) -> dict[str, bytes | None]:
        """The scenes and resources that are not text."""
        if self._project.engine == "unity":
            paths = (p for p in self._files if p.endswith(_UNITY_ASSETS) and b"%YAML" not in self._head(p)[:8])
        else:
            others = (path for path in self._files if not path.endswith((*_GODOT_TEXT, *_GODOT_MEDIA)))
            paths = (path for path in others if self._head(path).startswith((_GODOT_PLAIN, _GODOT_COMPRESSED)))
        return {path: _unpacked(self._project.read(path) or b"") for path in paths}

    def _binary_users(self, identity: str, path: str) -> set[str]:
        """Unity keeps a GUID with the halves of each byte swapped. A file that cannot be read may use anything."""
        is_unity = self._project.engine == "unity"
        sign = bytes.fromhex(identity[::-1])[::-1] if is_unity else f"res://{path}".encode()
        return {user for user, data in self._binaries.items() if data is None or sign in data}

    def users(self, identity: str, path: str) -> set[str]:
        """The files that refer to a file."""
        in_text = self._users.get(identity, set()) | self._users.get(f"res://{path}", set())
        return (in_text | self._binary_users(identity, path)) - {path}

    def users_by_path_alone(self, identity: str, path: str) -> set[str]:
        """Those that would lose a Godot file if it moved."""
        return self._users.get(f"res://{path}", set()) - self._users.get(identity, set()) - {path}

    def node_users(self, identity: str, path: str, node: str) -> set[str]:
        """The files that refer to one object of a prefab by its fileID, or to one node of a scene by its path."""
        if self._project.engine == "unity":
            return self._users.get(f"{identity}:{node}", set())
        name = re.compile(rb"\b%s\b" % re.escape(node.rpartition("/")[2].encode()))
        return {user for user in self.users(identity, path) if name.search(self._project.read(user) or b"")}
