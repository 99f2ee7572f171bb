"""Who in a project refers to Hecton's files, and where else their ids have turned up."""

import contextlib
import mmap
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from hecton.engines.finding import Project

_UNITY_REFERENCE = re.compile(rb"\{fileID: (-?\d+),\s+guid: ([0-9a-f]{32})")
_GODOT_REFERENCE = re.compile(rb"""uid://[a-z0-9]+|res://[^"'\r\n]+""")
_GODOT_TEXT = (".tscn", ".tres", ".gd", ".cs", ".godot", ".gdshader", ".csproj")
_OWN_ID = re.compile(rb"^guid: ([0-9a-f]{32})|(?:\A\[gd_[^\]]*uid=\"|^uid=\"|\A)(uid://[a-z0-9]+)", re.MULTILINE)
_HEAD = 1024


def own_id(data: bytes) -> str | None:
    """The id that a `.meta`, `.import`, `.uid`, `.tscn` or `.tres` gives its file."""
    found = _OWN_ID.search(data[:_HEAD].removeprefix(b"\xef\xbb\xbf"))
    return (found[1] or found[2]).decode() if found else None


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

    def users(self, identity: str, path: str) -> set[str]:
        """The files that refer to a file."""
        return (self._users.get(identity, set()) | self._users.get(f"res://{path}", set())) - {path}

    def users_by_path_alone(self, identity: str, path: str) -> set[str]:
        """Those that would lose a Godot file if it moved."""
        return self.users(identity, path) - self._users.get(identity, set())

    def node_users(self, identity: str, path: str, node: str) -> set[str]:
        """The files that refer to one object of a prefab by its fileID, or to one node of a scene by its path."""
        if self._project.engine == "unity":
            return self._users.get(f"{identity}:{node}", set())
        name = re.compile(rb"\b%s\b" % re.escape(node.rpartition("/")[2].encode()))
        return {user for user in self.users(identity, path) if name.search(self._project.read(user) or b"")}
