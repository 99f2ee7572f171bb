"""Reading STL and PLY, as scanners and CAD programs write them."""

import re
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.polygons import triangulate
from hecton.files import read_bytes, read_text
from hecton.forge.pack.scene import FILE_LIMIT, Look, Node, Piece, Scene, to_linear

_STL_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
_STL_HEADER = 84
_PLY_NAMES = "char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64"
_PLY_TYPES = dict(zip(_PLY_NAMES.split(), ["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"] * 2, strict=True))
Properties = list[tuple[str, str, str | None]]
"""Each property's name and type, and for a list the type of its length."""


def read_stl(scene: Scene) -> None:
    """Its length tells a binary file from a text one, since both may begin with `solid`."""
    raw = read_bytes(scene.path, FILE_LIMIT)
    count, head = (
        int.from_bytes(raw[80:_STL_HEADER], "little"),
        raw[:1024].replace(b"\0", b"").decode("ascii", "ignore").lower(),
    )
    fits = 0 <= len(raw) - _STL_HEADER - count * _STL_FACE.itemsize < _STL_FACE.itemsize
    if not fits and head.lstrip().startswith("solid"):
        text = read_text(scene.path, FILE_LIMIT).lower()
        if "endsolid" not in text:
            raise scene.refuse("is truncated: it has no 'endsolid'; export it again")
        points = np.array(re.findall(r"vertex\s+(\S+)\s+(\S+)\s+(\S+)", text), float).reshape(-1, 3)
    elif len(raw) < _STL_HEADER + count * _STL_FACE.itemsize:
        raise scene.refuse(f"is truncated: its header promises {count:,} triangles; export it again")
    else:
        points = np.frombuffer(raw, _STL_FACE, count, _STL_HEADER)["corners"].reshape(-1, 3).astype(float)
    scene.nodes, scene.pieces = [Node("")], [Piece(points, np.arange(len(points)).reshape(-1, 3))]


class _PlyBody:
    """Text is parsed into doubles first, and then read just as binary is."""

    def __init__(self, body: bytes, form: str) -> None:
        self.text, self.order, self.place = form == "ascii", ">" if form == "binary_big_endian" else "<", 0
        self.data = np.array(body.split(), float).tobytes() if self.text else body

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

    def element(self, properties: Properties, count: int) -> dict[str, tuple[Array, Array]]:
        """For each property, its values end to end, and how many each row has."""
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


def _ply_elements(scene: Scene, look: Look) -> dict[str, dict[str, tuple[Array, Array]]]:
    raw = read_bytes(scene.path, FILE_LIMIT)
    raw = raw if raw[:3].lower() == b"ply" else read_text(scene.path, FILE_LIMIT).lstrip().encode()
    end = re.search(rb"(?i)end_header[ \t]*(\r\n|\n|\r)", raw)
    if not end or raw[:3].lower() != b"ply":
        raise scene.refuse("has no whole PLY header; export it again")
    form, declared = "ascii", list[tuple[str, int, Properties]]()
    for line in raw[: end.start()].decode(errors="replace").splitlines():
        match line.lower().split():
            case ["format", form, _]:
                pass
            case ["comment", "texturefile", *_]:
                scene.attach(look, "colour", line.split(None, 2)[2])
            case ["element", name, count]:
                declared.append((name, int(count), []))
            case ["property", "list", size, kind, name]:
                declared[-1][2].append((name, _PLY_TYPES[kind], _PLY_TYPES[size]))
            case ["property", kind, name]:
                declared[-1][2].append((name, _PLY_TYPES[kind], None))
    body = _PlyBody(raw[end.end() :], form)
    return {name: body.element(properties, count) for name, count, properties in declared}


def read_ply(scene: Scene) -> None:
    look = Look("texture")
    elements = _ply_elements(scene, look)
    vertex, face = elements.get("vertex", {}), elements.get("face", {})
    listed = face.get("vertex_indices") or face.get("vertex_index")
    if listed is None:
        return

    def columns(table: dict[str, tuple[Array, Array]], *choices: str) -> Array | None:
        names = next((names.split() for names in choices if table.keys() >= set(names.split())), None)
        return None if names is None else np.column_stack([table[name][0] for name in names]).astype(float)

    points, indices = np.asarray(columns(vertex, "x y z")), listed[0].astype(np.int64)
    corners, polygons = triangulate(points, listed[1], indices)
    faces, uv, normals = (
        indices[corners],
        columns(vertex, "s t", "u v", "texture_u texture_v"),
        columns(vertex, "nx ny nz"),
    )
    piece = Piece(
        points,
        faces,
        0,
        0 if look.images else -1,
        None if uv is None else uv[faces],
        None if normals is None else normals[faces],
    )
    if "texcoord" in face and len(face["texcoord"][0]) == 2 * len(indices):
        piece.uv = face["texcoord"][0].reshape(-1, 2)[corners].astype(float)
    for table, where in ((face, np.repeat(polygons[:, None], 3, axis=1)), (vertex, faces)):
        if (colours := columns(table, "red green blue", "diffuse_red diffuse_green diffuse_blue")) is not None:
            piece.colours = to_linear(colours / (255 if colours.max() > 1 else 1))[where]
    scene.nodes, scene.pieces, scene.looks = [Node("")], [piece], [look]
