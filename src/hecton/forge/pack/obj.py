"""Reading OBJ and its MTL."""

import re
from collections import defaultdict

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.polygons import triangulate
from hecton.files import read_text
from hecton.forge.pack.scene import FILE_LIMIT, Look, Node, Piece, Scene, to_linear

_MAPS = {"map_kd": "colour", "map_ke": "emission", "map_pr": "roughness", "map_pm": "metal", "norm": "normal"}
_BUMPS = ("map_bump", "bump")
_OPTION = re.compile(r"^(-\w+(\s+([-+]?[\d.]+|on|off|[rgbmlz]))+\s+)+")
_MARKED = ("ANCHOR_", "SOCKET_", "COL_")


def _read_materials(scene: Scene, names: str) -> None:
    several = names.split() if len(re.findall(r"\.mtl\b", names, re.IGNORECASE)) > 1 else [names]
    for file in filter(None, map(scene.locate, filter(None, several))):
        look = Look("")
        for line in read_text(file).split("\n"):
            keyword, rest = [*line.strip().split(None, 1), "", ""][:2]
            keyword, image = keyword.lower(), _OPTION.sub("", rest)
            try:
                if keyword == "newmtl":
                    scene.looks.append(look := Look(rest))
                elif keyword in ("kd", "ke"):
                    setattr(
                        look,
                        "colour" if keyword == "kd" else "emission",
                        tuple(np.resize(np.array(rest.split()[:3], float), 3)),
                    )
                elif keyword in ("pr", "pm"):
                    setattr(look, "roughness" if keyword == "pr" else "metal", float(rest))
                elif keyword == "ns":
                    look.roughness = 1.0 - float(np.sqrt(np.clip(float(rest) / 1000, 0.0, 0.9)))
                elif keyword in _MAPS or keyword in _BUMPS:
                    scene.attach(look, _MAPS.get(keyword, "normal"), image)
            except ValueError:
                scene.warn(f"{file.name}: '{line.strip()[:40]}' is not understood")
    for look in scene.looks:  # an image stands in place of its number
        look.colour = (1.0, 1.0, 1.0) if "colour" in look.images else look.colour
        look.emission = (1.0, 1.0, 1.0) if "emission" in look.images else look.emission
        look.roughness, look.metal = (
            1.0 if role in look.images else getattr(look, role) for role in ("roughness", "metal")
        )


def _numbers(scene: Scene, lines: list[str], least: int, what: str) -> Array:
    """A table as wide as the first line."""
    if not lines:
        return np.zeros((0, least))
    try:
        width = len(lines[0].split())
        words = " ".join(lines).split()
        if len(words) != width * len(lines):
            width, words = least, [word for line in lines for word in line.split()[:least]]
        if width < least:
            raise ValueError
        return np.array(words, float).reshape(len(lines), width)
    except ValueError:
        raise scene.refuse(
            f"a '{what}' line does not have {least} numbers; it may be truncated, so export it again"
        ) from None


def _corners(scene: Scene, words: list[str], defined: Array) -> Array:
    """Each corner's position, UV and normal, from 0; -1 where it has none. `defined` is how many came before it."""
    text = " ".join(words)
    slashes = words[0].count("/")
    if text.count("/") != slashes * len(words):
        text, slashes = " ".join(word + "/" * (2 - word.count("/")) for word in words), 2
    text = f"{text} ".replace("//", "/0/").replace("/ ", "/0 ").replace("/", " ")
    try:
        given = np.array(text.split(), np.int64).reshape(len(words), slashes + 1)
    except (ValueError, OverflowError):
        raise scene.refuse("a face has an index that is not a whole number; export it again") from None
    given = np.pad(given, [(0, 0), (0, 2 - slashes)])
    return np.where(given < 0, given + defined, given - 1)


def read_obj(scene: Scene) -> None:
    lists: dict[str, list[str]] = {"v": [], "vt": [], "vn": []}
    words: list[str] = []
    faces: list[tuple[int, int, int, int, int, int]] = []
    used: dict[str, int] = defaultdict(lambda: len(used))
    look, node, scene.nodes = used[""], 0, [Node("")]
    for line in read_text(scene.path, FILE_LIMIT).replace("\\\n", " ").split("\n"):
        keyword, _, rest = line.replace("\t", " ").strip().partition(" ")
        keyword = keyword.lower()
        if keyword in lists:
            lists[keyword].append(rest.partition("#")[0])
        elif keyword == "f":
            listed = rest.partition("#")[0].split()
            words += listed
            faces.append((len(listed), look, node, len(lists["v"]), len(lists["vt"]), len(lists["vn"])))
        elif keyword == "usemtl":
            look = used[rest.strip()]
        elif keyword == "mtllib":
            _read_materials(scene, rest.strip())
        elif keyword in ("o", "g"):
            marked = rest.strip().upper().startswith(_MARKED)
            scene.nodes += [Node(rest.strip())] * marked
            node = len(scene.nodes) - 1 if marked else 0
    if not words:
        return
    points, uv, normals = (_numbers(scene, lists[key], least, key) for key, least in (("v", 3), ("vt", 2), ("vn", 3)))
    table = np.array(faces)
    corners = _corners(scene, words, np.repeat(table[:, 3:], table[:, 0], axis=0))
    if corners[:, 0].min() < 0 or (corners.max(axis=0) >= (len(points), len(uv), len(normals))).any():
        raise scene.refuse("a face names a vertex that is not there; it may be truncated, so export it again")
    known = {look.name: number for number, look in enumerate(scene.looks)}
    triangles, polygons = triangulate(points[:, :3], table[:, 0], corners[:, 0])
    looks = np.array([known.get(name, -1) for name in used])[table[polygons, 1]]
    for number in np.unique(table[polygons, 2]):
        picked = table[polygons, 2] == number
        at, uv_at, normal_at = np.moveaxis(corners[triangles[picked]], -1, 0)
        scene.pieces.append(
            Piece(
                points[:, :3],
                at,
                int(number),
                looks[picked],
                np.vstack([uv[:, :2], (0, 0)])[uv_at] if len(uv) else None,
                np.vstack([normals[:, :3], [np.nan] * 3])[normal_at] if len(normals) else None,
                to_linear(points[:, 3:6] / (255 if points[:, 3:6].max() > 1 else 1))[at]
                if points.shape[1] >= 6
                else None,
            )
        )
