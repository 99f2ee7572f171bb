"""Reading PLY, as scanners write it."""

import re
from typing import Any

import numpy as np

from hecton.files import read_bytes
from hecton.models.images import to_linear
from hecton.models.lines import plain_bytes
from hecton.models.material import Map, Material
from hecton.models.polygons import triangulate
from hecton.models.scene import FILE_LIMIT, Node, Piece, Scene
from hecton.models.transforms import Array

_NAMES = "char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64"
_TYPES = dict(zip(_NAMES.split(), ["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"] * 2, strict=True))
_UNDEFINED = re.compile(rb"(?i)nan\(\w*\)|1\.#\w+")
"""How Microsoft's C library prints a number that is none."""
Properties = list[tuple[str, str, str | None]]
"""Each property's name and type, and for a list the type of its length."""
Element = dict[str, tuple[Array, Array]]
"""For each property, its values end to end, and how many each row has."""


class _Body:
    """Text is parsed into doubles first, and then read just as binary is."""

    def __init__(self, body: bytes, form: str) -> None:
        self.text, self.order, self.place = form == "ascii", ">" if form == "binary_big_endian" else "<", 0
        self.data = np.array(_UNDEFINED.sub(b"nan", body).split(), float).tobytes() if self.text else body

    def dtype(self, kind: str) -> np.dtype[Any]:
        return np.dtype("=f8" if self.text else self.order + kind)

    def take(self, dtype: np.dtype[Any], count: int) -> Array:
        values: Array = np.frombuffer(self.data, dtype, count, self.place)
        self.place += values.nbytes
        return values

    def row(self, properties: Properties) -> list[Array]:
        return [
            self.take(self.dtype(kind), int(self.take(self.dtype(size), 1)[0]) if size else 1)
            for _, kind, size in properties
        ]

    def element(self, properties: Properties, count: int) -> Element:
        if count == 0:
            return {}
        start, first = self.place, self.row(properties)
        fields: list[tuple[Any, ...]] = []
        for (name, kind, size), values in zip(properties, first, strict=True):
            fields += [(f"{name} size", self.dtype(size))] if size else []
            fields.append((name, self.dtype(kind), (len(values),)))
        self.place, dtype = start, np.dtype(fields)
        if start + count * dtype.itemsize <= len(self.data):  # nearly always, every row is shaped like the first
            table = self.take(dtype, count)
            if all((table[f"{name} size"] == table[name].shape[1]).all() for name, _, size in properties if size):
                return {name: (table[name].ravel(), np.full(count, table[name].shape[1])) for name, _, _ in properties}
        self.place = start
        columns = zip(*(self.row(properties) for _ in range(count)), strict=True)
        return {
            name: (np.concatenate(rows), np.array([*map(len, rows)]))
            for (name, _, _), rows in zip(properties, columns, strict=True)
        }


def _read(scene: Scene) -> tuple[dict[str, Element], dict[str, dict[str, str]], list[str]]:
    """The elements, the type of each one's properties, and the names of the textures."""
    raw = read_bytes(scene.path, FILE_LIMIT)
    raw = raw if re.search(rb"(?i)format\s+binary", raw[:4096]) else plain_bytes(scene.path, raw).lstrip()
    end = re.search(rb"(?i)[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r)", raw)
    if not end or raw[:3].lower() != b"ply":
        raise scene.refuse("has no whole PLY header; export it again")
    form, declared, textures = "ascii", list[tuple[str, int, Properties]](), []
    for line in (line.decode(errors="replace") for line in raw[: end.start()].splitlines()):
        match line.lower().split():
            case ["format", form, _]:
                pass
            case ["comment", "texturefile", _, *_]:
                textures.append(line.split(None, 2)[2])
            case ["element", name, count]:
                declared.append((name, int(count), []))
            case ["property", "list", size, kind, name]:
                declared[-1][2].append((name, _TYPES[kind], _TYPES[size]))
            case ["property", kind, name]:
                declared[-1][2].append((name, _TYPES[kind], None))
    body = _Body(raw[end.end() :], form)
    elements = {name: body.element(properties, count) for name, count, properties in declared}
    return elements, {name: {key: kind for key, kind, _ in listed} for name, _, listed in declared}, textures


def _columns(element: Element, *choices: str) -> Array | None:
    names = next((names.split() for names in choices if element.keys() >= set(names.split())), None)
    return None if names is None else np.column_stack([element[name][0] for name in names]).astype(float)


def _colours(element: Element, types: dict[str, str]) -> Array | None:
    """Linear and opaque. Full brightness is the most that an unsigned type holds; other types go to 1 or 255."""
    for names in ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"):
        if (values := _columns(element, names)) is not None:
            full = {"u1": 255, "u2": 65535}.get(types[names.split()[0]], 255 if values.max() > 1.001 else 1)
            return np.asarray(np.c_[to_linear(values / full), np.ones(len(values))])
    return None


def _polygons(elements: dict[str, Element]) -> tuple[Array, Array] | None:
    """Their vertices end to end, and how many each has."""
    if strips := elements.get("tristrips"):
        order = strips["vertex_indices"][0].astype(np.int64)
        starts = np.flatnonzero((np.lib.stride_tricks.sliding_window_view(order, 3) >= 0).all(axis=1))
        odd = (starts - np.maximum.accumulate(np.where(order < 0, np.arange(len(order)) + 1, 0))[starts]) % 2
        return order[np.column_stack([starts, starts + 1 + odd, starts + 2 - odd])].ravel(), np.full(len(starts), 3)
    face = elements.get("face", {})
    if face and not face.keys() & {"vertex_indices", "vertex_index"}:
        raise ValueError(f"its faces have {', '.join(face)}, and no vertex_indices")
    return face.get("vertex_indices") or face.get("vertex_index")


def read_ply(scene: Scene) -> None:
    elements, types, textures = _read(scene)
    vertex, face = elements.get("vertex", {}), elements.get("face", {})
    if (listed := _polygons(elements)) is None:
        return
    points, indices = np.asarray(_columns(vertex, "x y z")), listed[0].astype(np.int64)
    corners, polygons = triangulate(points, listed[1], indices)
    piece = Piece(points, faces := indices[corners])
    uv, normals = _columns(vertex, "s t", "u v", "texture_u texture_v"), _columns(vertex, "nx ny nz")
    uv, piece.normals = (None if values is None else values[faces] for values in (uv, normals))
    if "texcoord" in face and len(face["texcoord"][0]) == 2 * len(indices):
        uv = face["texcoord"][0].reshape(-1, 2)[corners].astype(float)
    piece.uvs = () if uv is None else (uv * (1, -1) + (0, 1),)
    for name, where in (("face", np.repeat(polygons[:, None], 3, axis=1)), ("vertex", faces)):
        if (colours := _colours(elements.get(name, {}), types.get(name, {}))) is not None:
            piece.colours = colours[where]
    for name in textures if scene.with_materials else ():
        image = scene.load_image(name)
        scene.materials.append(Material(image or name, maps={"colour": Map(image)} if image else {}))
    if scene.materials:
        piece.materials = face["texnumber"][0].astype(int)[polygons] if "texnumber" in face else 0
    scene.nodes, scene.pieces = [Node("")], [piece]
