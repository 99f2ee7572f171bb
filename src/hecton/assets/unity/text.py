"""Unity's dialect of YAML, its stable identifiers and its left-handed space."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array
from hecton.assets.names import plain_name

Fields = dict[str, Any]
Entry = tuple[int, int | str, str, Fields]
"""One object of a file: its class ID, fileID, class name and fields."""
MESH_ID, MATERIAL_ID, TEXTURE_ID, CLIP_ID, CONTROLLER_ID = 4300000, 2100000, 2800000, 7400000, 9100000
MIRROR = np.array([-1.0, 1.0, 1.0])
MIRROR_ROTATION = np.array([1.0, -1.0, -1.0, 1.0])
_PLAIN = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_./-]*")


class Inline(dict[str, Any]):
    """A mapping written on one line."""


class Raw(str):
    """Text written as it is."""


def guid(namespace: str, name: str) -> str:
    """The GUID of a file, from its kit's namespace and its name alone."""
    if name.endswith(".anim"):  # it shows the clip's name as written, in which spaces and marks do not count
        name = f"{plain_name(name.removesuffix('.anim'))}.anim"
    return hashlib.sha256(f"hecton\0{namespace}\0{name}".encode()).hexdigest()[:32]


def file_id(node: str, kind: str) -> int:
    """The fileID of one object in a prefab, from its node's name and its class alone."""
    return int.from_bytes(hashlib.sha256(f"{node}\0{kind}".encode()).digest()[:8], "little") >> 2 | 1 << 61


def ref(identifier: int | str = 0, in_file: str | None = None, kind: int = 2) -> Inline:
    """A reference to an object here, to one in the file with that GUID, or to nothing."""
    return Inline(fileID=identifier, guid=Raw(in_file), type=kind) if in_file else Inline(fileID=identifier)


def vector(values: ArrayLike, keys: str = "xyzw") -> Inline:
    """A vector, quaternion or colour."""
    return Inline(zip(keys, np.asarray(values, np.float64).tolist(), strict=False))


def box(low: Array, high: Array) -> Fields:
    """An AABB from two opposite corners."""
    return {"m_Center": vector((low + high) / 2), "m_Extent": vector(np.abs(high - low) / 2)}


def opening(hide_flags: int = 0) -> Fields:
    """The fields with which every object begins."""
    return {
        "m_ObjectHideFlags": hide_flags,
        "m_CorrespondingSourceObject": ref(),
        "m_PrefabInstance": ref(),
        "m_PrefabAsset": ref(),
    }


@lru_cache(4096)
def _number(value: float) -> str:
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return np.format_float_positional(np.float32(value + 0.0), trim="-")


def _quoted(text: str) -> str:
    """YAML has no surrogate pairs, so a character beyond the first plane takes one long escape."""
    return '"' + "".join(f"\\U{ord(c):08X}" if ord(c) > 0xFFFF else json.dumps(c)[1:-1] for c in text) + '"'


def _scalar(value: Any) -> str:
    if isinstance(value, float):
        return _number(value)
    if isinstance(value, Raw):
        return value
    if isinstance(value, str):
        return value if not value or _PLAIN.fullmatch(value) else _quoted(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_scalar(item)}" for key, item in value.items()) + "}"
    return "[]" if isinstance(value, list) else str(int(value))


def _is_block(value: Any) -> bool:
    return isinstance(value, dict) and not isinstance(value, Inline) and bool(value)


def _lines(fields: Fields, indent: str) -> Iterator[str]:
    for key, value in fields.items():
        if _is_block(value):
            yield f"{indent}{key}:"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list) and value:
            yield f"{indent}{key}:"
            for item in value:
                first, *rest = _lines(item, indent + "  ") if _is_block(item) else [_scalar(item)]
                yield f"{indent}- {first.lstrip()}"
                yield from rest
        else:
            yield f"{indent}{key}: {_scalar(value)}"


def plain(fields: Fields) -> bytes:
    """A file with no header, such as a `.meta`."""
    return ("\n".join(_lines(fields, "")) + "\n").encode()


def documents(objects: Iterable[Entry]) -> bytes:
    """A file of objects."""
    parts = [b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"]
    for class_id, identifier, name, fields in objects:
        parts += [f"--- !u!{class_id} &{identifier}\n".encode(), plain({name: fields})]
    return b"".join(parts)
