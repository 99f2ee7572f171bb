"""What a scene, a prefab or a material says, apart from how an editor spells it when it saves it again.

Only differences that are known to mean nothing are dropped. Any other counts as an edit, which loses nobody's work.
"""

import json
import re
import struct
from functools import lru_cache
from typing import Any

from hecton.assets.unity.material import VERSION_SCRIPT
from hecton.engines.lock import content_hash
from hecton.files import InputError, decode

_GODOT_FILES, _UNITY_FILES = (".tscn", ".tres"), (".mat", ".prefab", ".asset", ".anim", ".controller")

_GODOT_TOKEN = re.compile(r'[&^]?("(?:[^"\\]++|\\.)*+")|([\w/.+-]++)|([^\s,])', re.DOTALL)
_GODOT_BOOKKEEPING = {"load_steps", "format", "unique_id", "id", "path", "parent_id_path", "owner_uid_path"}
_GODOT_DEFAULTS = """[defaults]
    transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)
    visibility_range_begin = 0  visibility_range_begin_margin = 0  visibility_range_fade_mode = 0
    visibility_range_end = 0  visibility_range_end_margin = 0  gi_mode = 1  cast_shadow = 1
    collision_layer = 1  collision_mask = 1  monitoring = true  monitorable = true
    size = Vector3(1, 1, 1)  radius = 0.5  height = 2
    autoplay = ""  length = 1  loop_mode = 0  name = ""  render_priority = 0  blend_shape_mode = 1
"""
"""Godot leaves out a property that has its default, or adds it."""

_UNITY_NUMBER = re.compile(r"(?<=: )-?\d+\.\d+(?:[eE][+-]?\d+)?(?=[,}]|$)|(?<=: )-0(?=[,}]|$)", re.MULTILINE)
_UNITY_WRAP = re.compile(r",\n +")
_UNITY_NOISE = re.compile(
    r"""^\ +-\ \w+:\n\ +m_Texture:\ \{fileID:\ 0\}\n\ +m_Scale:\ \{x:\ 1,\ y:\ 1\}\n\ +m_Offset:\ \{x:\ 0,\ y:\ 0\}\n
    | ^\ +-\ (_GlossMapScale|_Glossiness|_GlossyReflections|_AddPrecomputedVelocity):\ 0\n
    | ^\ +-\ _XRMotionVectorsPass:\ 1\n
    | ^\ +(-\ MOTIONVECTORS|m_InvalidKeywords:.*|m_AllowLocking:\ 1|serializedVersion:\ \d+)\n
    | (?<=m_ValidKeywords:)\ \[\] | (?<=disabledShaderPasses:)\ \[\]""",
    re.MULTILINE | re.VERBOSE,
)
"""What URP adds to a material as it upgrades or validates it: empty slots, and defaults that no inspector shows."""


def meaning(path: str, data: bytes) -> str:
    """A hash that an editor's save does not change. It is empty for other kinds of file, and for a damaged one."""
    if not path.endswith((*_GODOT_FILES, *_UNITY_FILES)):
        return ""
    try:
        text = decode(data, path).text.replace("\r\n", "\n")
        said = _godot(text) if path.endswith(_GODOT_FILES) else _unity(text, path.endswith(".mat"))
    except (InputError, ValueError, LookupError, AttributeError, TypeError, RecursionError, OverflowError):
        return ""
    return content_hash(json.dumps(said, sort_keys=True).encode())


def _number(text: str) -> str:
    """Both editors hold 32-bit floats. Some versions write six digits of them, and a tiny one as zero."""
    (value,) = struct.unpack("f", struct.pack("f", float(text)))
    return "0" if abs(value) < 1e-6 else f"{value:.6g}"


def _unity(text: str, is_material: bool) -> list[Any]:
    text = _UNITY_NUMBER.sub(lambda found: _number(found[0]), _UNITY_WRAP.sub(", ", text))
    documents = re.split(r"^--- ", text, flags=re.MULTILINE)[1:]
    if not documents:
        raise ValueError("it holds no object")
    if is_material:  # its lists are sorted again, and URP's stamp of its own version rises
        kept = (_UNITY_NOISE.sub("", document) for document in documents if VERSION_SCRIPT not in document)
        return sorted(sorted(re.split(r"\n(?! {8})", document)) for document in kept)
    return sorted(documents)


class _Reader:
    """Godot's text format, as nested lists and dictionaries of tokens."""

    def __init__(self, text: str) -> None:
        self._tokens = ["", *map("".join, reversed(_GODOT_TOKEN.findall(text)))]
        self.sections: list[tuple[str, dict[str, Any], dict[str, Any]]] = []
        self._resources: dict[tuple[str, str], Any] = {}
        while self._skip("["):
            tag, heading, fields = self._tokens.pop(), self._pairs("=", "]"), self._pairs("=", "[", "", take=False)
            identity = heading.get("uid", heading.get("path")) if tag == "ext_resource" else None
            own, heading = heading.get("id"), {k: v for k, v in heading.items() if k not in _GODOT_BOOKKEEPING}
            if tag.endswith("_resource") and own:
                self._resources[tag[:3], own] = identity or [heading, _settled(fields)]
            else:
                self.sections.append((tag, heading, fields))
        if self._tokens != [""] or not self.sections:
            raise ValueError("it is not whole")

    def _skip(self, token: str) -> bool:
        if is_next := self._tokens[-1] == token:
            self._tokens.pop()
        return is_next

    def _pairs(self, between: str, *ends: str, take: bool = True) -> dict[str, Any]:
        pairs = {}
        while self._tokens[-1] not in ends:
            key = self._tokens.pop()
            if not self._skip(between):
                raise ValueError("a value is missing")
            pairs[key] = self._value()
        del self._tokens[len(self._tokens) - take :]
        return pairs

    def _items(self, end: str) -> list[Any]:
        items = []
        while not self._skip(end):
            items.append(self._value())
        return items

    def _value(self) -> Any:
        token = self._tokens.pop()
        if token in ("[", "{"):
            return self._items("]") if token == "[" else self._pairs(":", "}")
        if token == "Array" and self._skip("["):  # a typed array says its type first
            self._items("]")
            return self._skip("(") and self._items(")")[0]
        if self._skip("("):
            items = list(map(_word, iter(self._tokens.pop, ")"))) if token == "PackedVector3Array" else self._items(")")
            return self._resources[token[:3].lower(), items[0]] if token.endswith("Resource") else [token, *items]
        return token if token.startswith('"') else _word(token)


@lru_cache(1 << 14)  # the ground's collision has millions of numbers, each several times over
def _word(token: str) -> str:
    is_real = re.fullmatch(r"-?\d+(\.\d+)?(e[+-]?\d+)?", token) and not re.fullmatch(r"\d{7,}", token)
    return _number(token) if is_real else token


def _settled(fields: dict[str, Any]) -> dict[str, Any]:
    """Without defaults, and with an animation player's libraries as Godot 4.6 lists them."""
    libraries = {f"libraries/{json.loads(name)}": value for name, value in fields.get("libraries", {}).items()}
    return libraries | {
        key: value
        for key, value in fields.items()
        if key != "libraries" and value not in ("null", _DEFAULTS.get(re.sub(r"^bind/\d+/", "", key)))
    }


def _godot(text: str) -> list[Any]:
    """Nodes keep their order among their siblings, which is all that a file's order means."""
    sections = [(tag, heading, _settled(fields)) for tag, heading, fields in _Reader(text).sections]
    return sorted(sections, key=lambda section: (section[0], str(section[1].get("parent"))))


_DEFAULTS = _Reader(_GODOT_DEFAULTS).sections[0][2]
