"""Reading STL, as CAD programs write it."""

import re

import numpy as np

from hecton.files import read_bytes
from hecton.models.lines import plain_bytes
from hecton.models.scene import FILE_LIMIT, Node, Piece, Scene

_FACE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
_HEADER = 84
_TEXT = re.compile(rb"(?i)\W{0,64}s\0{0,3}o\0{0,3}l\0{0,3}i\0{0,3}d")
_LOOP = re.compile(rb"\bloop" + rb"\s+vertex\s+(\S+)\s+(\S+)\s+(\S+)" * 3 + rb"\s+end\s?loop")


def read_stl(scene: Scene) -> None:
    """Its length tells a binary file from a text one, since both may begin with `solid`."""
    raw = read_bytes(scene.path, FILE_LIMIT)
    count = int.from_bytes(raw[80:_HEADER], "little")
    spare = len(raw) - _HEADER - count * _FACE.itemsize
    if not 0 <= spare < _FACE.itemsize and _TEXT.match(raw) and b"facet" in raw[:4096].replace(b"\0", b"").lower()[80:]:
        text = plain_bytes(scene.path, raw).lower()
        if not re.search(rb"end\s?solid", text[-4096:]):
            raise scene.refuse("is truncated: it has no 'endsolid'; export it again")
        loops = _LOOP.findall(text)
        if len(loops) != len(re.findall(rb"(?m)\bend\s?loop\s+end", text)):
            raise scene.refuse("has a facet that is not three vertices of three numbers; export it again")
        points = np.array(loops, float).reshape(-1, 3)
    elif spare < 0:
        raise scene.refuse(f"is truncated: its header promises {count:,} triangles; export it again")
    else:
        points = np.frombuffer(raw, _FACE, count, _HEADER)["corners"].reshape(-1, 3).astype(float)
    scene.nodes, scene.pieces = [Node("")], [Piece(points, np.arange(len(points)).reshape(-1, 3))]
