"""Reading OBJ."""

import re
from collections import defaultdict
from typing import NoReturn

import numpy as np

from hecton.models.images import to_linear
from hecton.models.lines import Lines
from hecton.models.material import Material
from hecton.models.mtl import read_mtl
from hecton.models.polygons import triangulate
from hecton.models.scene import Node, Piece, Scene
from hecton.models.transforms import Array

_WIDTHS = {b"v": 3, b"vt": 2, b"vn": 3}
_UNDEFINED = re.compile(rb"(?i)\S*(nan|inf|#ind)\S*")
"""How C libraries print a number that is none: `-nan(ind)`, `1.#QNAN` and so on."""
_COMMENT = re.compile(rb"(^|\s)#.*|(?<!\.)#.*")
_FACE = "three or more vertices that are in the file; it may be truncated"


class _Reader:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.lines = scene, Lines(scene.path)
        self.lists: dict[bytes, list[tuple[int, bytes]]] = {keyword: [] for keyword in _WIDTHS}
        self.words: list[bytes] = []
        self.faces: list[tuple[int, ...]] = []
        """Each face's corners, line, material and node, and how many of each list came before it."""
        self.used: dict[bytes, int] = defaultdict(lambda: len(self.used))
        self.libraries: list[str] = []

    def refuse(self, number: int, needed: str) -> NoReturn:
        raise self.scene.refuse(f"line {number + 1}: {self.lines.text(number)[:60]!r} needs {needed}")

    def scan(self) -> None:
        scene, lists, (points, uv, normals) = self.scene, self.lists, self.lists.values()
        scene.nodes, material, whole, node, begun = [Node("")], self.used[b""], 0, 0, b""
        for number, line in enumerate(self.lines.raw):
            keyword, rest = [*(begun + line).split(None, 1), b"", b""][:2]
            keyword, begun = keyword.lower(), b""
            if keyword == b"f" or keyword in lists:
                rest = _COMMENT.sub(b"", rest) if b"#" in rest else rest
                if rest.rstrip().endswith(b"\\"):  # only these continue, since a comment or a name may end in one
                    begun = b"%s %s " % (keyword, rest.rstrip()[:-1])
                elif keyword == b"f":
                    self.words += (listed := rest.split())
                    self.faces.append((len(listed), number, material, node, len(points), len(uv), len(normals)))
                else:
                    lists[keyword].append((number, rest))
            elif keyword == b"usemtl":
                material = self.used[rest.strip()]
            elif keyword == b"mtllib":
                self.libraries.append(self.lines.rest(number))
            elif keyword in (b"o", b"g"):
                node, parent = len(scene.nodes), whole if keyword == b"g" else 0
                scene.nodes.append(Node(self.lines.rest(number), parent))
                whole = node if keyword == b"o" else whole
            elif keyword == b"surf":
                raise scene.refuse("has free-form surfaces, which are not read; export them as polygons")

    def table(self, keyword: bytes) -> Array:
        """As wide as its widest line. A vertex with no colour among those that have one is white."""
        rows, least = self.lists[keyword], _WIDTHS[keyword]
        listed = [rest.split() for _, rest in rows]
        width = max(least, *map(len, listed), 0)
        try:
            return np.array(listed, float).reshape(len(rows), width)
        except ValueError:
            table = np.full((len(rows), width), float(keyword == b"v"))
        for row, (number, rest) in zip(table, rows, strict=True):
            try:
                values = [*map(float, _UNDEFINED.sub(b"nan", rest).split())]
            except ValueError:
                values = []
            if len(values) < (1 if keyword == b"vt" else least):
                self.refuse(number, f"{least} numbers, such as 0.5; the file may be truncated")
            row[: len(values)] = values
        return table

    def corners(self, table: Array) -> Array:
        """Each corner's position, UV and normal, from 0; -1 where it has none."""
        words = self.words
        text, slashes = b" ".join(words), words[0].count(b"/")
        if any(word.count(b"/") != slashes for word in words):
            text, slashes = b" ".join(word + b"/" * (2 - word.count(b"/")) for word in words), 2
        text = (text + b" ").replace(b"//", b"/0/").replace(b"/ ", b"/0 ").replace(b"/", b" ")
        try:
            given = np.array(text.split(), np.int64).reshape(len(words), slashes + 1)
        except (ValueError, OverflowError):
            odd = (n for n, word in enumerate(words) if not re.fullmatch(rb"-?\d{1,18}(/(-?\d{1,18})?){0,2}", word))
            self.refuse(np.repeat(table[:, 1], table[:, 0])[next(odd, 0)], "whole numbers")
        given = np.pad(given, [(0, 0), (0, 2 - slashes)])
        return np.where(given < 0, given + np.repeat(table[:, 4:], table[:, 0], axis=0), given - 1)

    def materials(self) -> Array:
        """For each name that the faces use, its place among the scene's materials."""
        scene, known = self.scene, dict[bytes, Material]()
        for line in dict.fromkeys(filter(None, self.libraries)) if scene.with_materials else ():
            for name in re.split(r"(?i)(?<=\.mtl)\s+", line):
                try:
                    file = scene.locate(name)
                except FileNotFoundError as error:
                    # Renaming the two files leaves the old name inside.
                    if not (file := scene.path.with_suffix(".mtl")).is_file():
                        scene.warn(f"it has no materials: {error}")
                        continue
                scene.files.append(file)
                known |= read_mtl(scene, file, set(self.used))
        scene.materials += known.values()
        return np.array([list(known).index(name) if name in known else -1 for name in self.used])


def read_obj(scene: Scene) -> None:
    reader = _Reader(scene)
    reader.scan()
    points, uv, normals = map(reader.table, _WIDTHS)
    if not reader.words:
        return
    table = np.array(reader.faces)
    corners = reader.corners(table)
    corners[:, 1:][:, [not len(uv), not len(normals)]] = -1  # some exporters count what they then leave out
    stray = (corners < (0, -1, -1)).any(axis=1) | (corners >= (len(points), len(uv), len(normals))).any(axis=1)
    for number in (*table[table[:, 0] < 3, 1][:1], *np.repeat(table[:, 1], table[:, 0])[stray][:1]):
        reader.refuse(number, _FACE)
    for vertex in corners[~np.isfinite(points[corners[:, 0], :3]).all(axis=1), 0][:1]:
        reader.refuse(reader.lists[b"v"][vertex][0], "three finite numbers")
    triangles, polygons = triangulate(points[:, :3], table[:, 0], corners[:, 0])
    materials, nodes, colours = reader.materials()[table[polygons, 2]], table[polygons, 3], None
    if points.shape[1] >= 6:
        colours = points[:, -3:] if points.shape[1] == 7 and (points[:, 3] == 1).all() else points[:, 3:6]
        colours = np.c_[to_linear(colours / (255 if colours.max() > 1.001 else 1)), np.ones(len(points))]
    uv, normals = np.vstack([uv[:, :2] * (1, -1) + (0, 1), (0, 0)]), np.vstack([normals[:, :3], [np.nan] * 3])
    order = np.argsort(nodes, kind="stable")
    for picked in np.split(order, np.flatnonzero(np.diff(nodes[order])) + 1):
        at, uv_at, normal_at = np.moveaxis(corners[triangles[picked]], -1, 0)
        own, faces = np.unique(at, return_inverse=True)
        piece = Piece(points[own, :3], faces.reshape(-1, 3), int(nodes[picked[0]]), materials[picked])
        piece.uvs = (uv[uv_at],) * bool(uv_at.max() >= 0)
        piece.normals = normals[normal_at] if normal_at.max() >= 0 else None
        piece.colours = None if colours is None else colours[at]
        scene.pieces.append(piece)
