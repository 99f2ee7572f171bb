"""Godot's text format for scenes and resources, and its stable identifiers."""

import base64
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import NO_ROTATION, Array, rotate
from hecton.assets.names import distinct
from hecton.assets.unity.text import Fields, Raw

_DIGITS = "abcdefghijklmnopqrstuvwxy012345678"
"""Godot's own base 34, which has no z and no 9."""


class Link(NamedTuple):
    """Another file of the project. Godot finds it by its uid, and falls back on the path."""

    uid: str
    path: str


def uid(guid: str) -> str:
    """The resource UID that stands for a GUID."""
    number, text = int(guid, 16) >> 65 | 1, ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        text = _DIGITS[digit] + text
    return f"uid://{text}"


def numbers(kind: str, *values: ArrayLike) -> Raw:
    """Such as `Vector3(1, 2, 3)`."""
    flat = np.concatenate([np.ravel(value) for value in values]).astype(float)
    each, order = np.unique(flat, return_inverse=True)  # a mesh's corners repeat, and spelling a number is slow
    spelt = np.array(list(map(_value, each.tolist())), object)
    return Raw(f"{kind}({', '.join(spelt[order])})")


def strings(texts: Iterable[str]) -> Raw:
    return Raw(f"PackedStringArray({', '.join(map(_value, texts))})")


def godot_names(names: Iterable[str]) -> list[str]:
    """Clips and morph targets keep their names, but for the marks by which Godot divides a path."""
    return distinct(re.sub(r"[/:,\[]", "_", name) for name in names)


def transform(position: ArrayLike, rotation: ArrayLike = NO_ROTATION, scale: float = 1.0) -> Raw:
    """The basis is written row by row."""
    return numbers("Transform3D", (scale * rotate(np.eye(3), rotation)).T.round(7), position)


def aabb(low: Array, high: Array) -> Raw:
    return numbers("AABB", low, high - low)


def node_path(path: str) -> Raw:
    return Raw(f"NodePath({_value(path)})")


def _value(value: Any) -> str:
    if isinstance(value, Raw):
        return value
    if isinstance(value, bytes):
        return f'PackedByteArray("{base64.b64encode(value).decode()}")'
    if isinstance(value, float):
        return np.format_float_positional(np.float32(value + 0.0), trim="-")
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{_value(key)}: {_value(item)}" for key, item in value.items()) + "\n}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return json.dumps(value)


def _key(name: str) -> str:
    """The name of a property, which is quoted unless it is plain."""
    return name if re.fullmatch(r"[\w/]+", name, re.ASCII) else _value(name)


def _id(name: str) -> str:
    """An id within a file, which can hold only ASCII letters, digits and underscores."""
    return re.sub(r"\W", lambda found: f"_{ord(found[0]):x}_", name, flags=re.ASCII)


def _section(tag: str, heading: Fields, fields: Fields) -> str:
    def assigned(value: Any) -> str:
        # A float keeps its point, or it would be read as an integer.
        return f"{text}.0" if "." not in (text := _value(value)) and isinstance(value, float) else text

    head = " ".join([tag, *(f"{key}={_value(value)}" for key, value in heading.items())])
    return "".join([f"[{head}]\n", *(f"{_key(key)} = {assigned(value)}\n" for key, value in fields.items())])


class Document:
    """A `.tscn` or `.tres` in the making. `links` gives the files that it may refer to, by name."""

    def __init__(self, links: Mapping[str, Link]) -> None:
        self._links = links
        self._external: dict[str, str] = {}
        self._internal: list[str] = []
        self._nodes: list[str] = []

    def external(self, kind: str, name: str) -> Raw:
        key, link = _id(name if name.endswith(".gd") else name.partition(".")[0]), self._links[name]
        self._external[key] = _section(
            "ext_resource", {"type": kind, **{k: v for k, v in link._asdict().items() if v}, "id": key}, {}
        )
        return Raw(f'ExtResource("{key}")')

    def internal(self, kind: str, name: str, fields: Fields) -> Raw:
        key = _id(f"{kind}_{name}")
        self._internal.append(_section("sub_resource", {"type": kind, "id": key}, fields))
        return Raw(f'SubResource("{key}")')

    def node(self, name: str, kind: str, parent: str | None, fields: Fields, groups: Sequence[str] = ()) -> str:
        """Returns its path from the root."""
        heading: Fields = {"name": name, "type": kind} | ({"parent": parent} if parent else {})
        self._nodes.append(_section("node", heading | ({"groups": sorted(groups)} if groups else {}), fields))
        return "." if parent is None else name if parent == "." else f"{parent}/{name}"

    def instance(self, name: str, parent: str | None, scene: Raw, fields: Fields) -> str:
        """Another scene as a node; or with no parent, as the scene that this one inherits."""
        heading = {"name": name} | ({"parent": parent} if parent else {}) | {"instance": scene}
        self._nodes.append(_section("node", heading, fields))
        return name if parent in (None, ".") else f"{parent}/{name}"

    def _file(self, tag: str, heading: Fields, name: str, version: int, body: list[str]) -> bytes:
        steps = 1 + len(self._external) + len(self._internal)
        head = _section(tag, heading | {"load_steps": steps, "format": version, "uid": self._links[name].uid}, {})
        return "\n".join(filter(None, [head, "".join(self._external.values()), *self._internal, *body])).encode()

    def scene(self, name: str, has_bytes: bool = False) -> bytes:
        return self._file("gd_scene", {}, name, 3 + has_bytes, self._nodes)

    def resource(self, kind: str, name: str, fields: Fields, has_bytes: bool = False) -> bytes:
        """Format 4, from Godot 4.3, is format 3 with bytes in base 64."""
        return self._file("gd_resource", {"type": kind}, name, 3 + has_bytes, [_section("resource", {}, fields)])
