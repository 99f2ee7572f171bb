"""What a renderer needs of a package beyond its meshes: its own pixels, its clips, and its part in a scene."""

import json
import struct
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from hecton.assets.arrays import Array
from hecton.assets.images import BLANK
from hecton.assets.model import Cell, Clip
from hecton.assets.package import Package
from hecton.files import InputError


def _read_page(path: Path) -> Image.Image:
    try:
        with Image.open(path) as page:
            page.load()
            return page
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: not a whole PNG ({error}); forge the asset again") from None


class Pages:
    """Keeps the last few atlas pages that it read, so ask for packages in order of page."""

    def __init__(self) -> None:
        self._read = lru_cache(4)(_read_page)

    def cell(self, package: Package, role: str, most_pixels: int) -> Array:
        """The package's own square of a page, uint8, shrunk by a whole factor if it is larger."""
        atlas = package.manifest["atlas"]
        left, top, side = Cell(**atlas["cell"]).pixels(atlas["page_size"])
        if role not in package.manifest["textures"]:
            return np.array([[BLANK[role]]], np.uint8)
        planes = self._read(package.root / package.manifest["textures"][role]).split()
        box, factor = (left, top, left + side, top + side), max(1, side // most_pixels)
        return np.dstack([np.asarray(plane.reduce(factor, box)) for plane in planes])


def read_clips(package: Package) -> list[Clip]:
    """The clips in the package's nearest LOD."""
    data = package.lod_glbs[0].read_bytes()
    (text_size,) = struct.unpack_from("<I", data, 12)
    tree, clips = json.loads(data[20 : 20 + text_size]), []

    def floats(index: int) -> Array:
        accessor = tree["accessors"][index]
        view = tree["bufferViews"][accessor["bufferView"]]
        flat = np.frombuffer(data, "<f4", view["byteLength"] // 4, 28 + text_size + view["byteOffset"])
        return flat.reshape(accessor["count"], -1)

    for animation in tree.get("animations", ()):
        rotations, offsets = {}, {}
        for channel in animation["channels"]:
            node, track = tree["nodes"][channel["target"]["node"]], animation["samplers"][channel["sampler"]]
            if channel["target"]["path"] == "rotation":
                rotations[node["name"]] = floats(track["output"])
            else:
                offsets[node["name"]] = floats(track["output"]) - node.get("translation", 0.0)
        seconds = float(floats(animation["samplers"][0]["input"])[-1, 0])
        clips.append(Clip(animation["name"], seconds, rotations, offsets, animation["extras"]["loop"]))
    return clips


def made_by(packages: Mapping[str, Package], recipes: Iterable[str]) -> list[str]:
    """The ids of the packages that came from any of these recipes."""
    wanted = set(recipes)
    return [name for name, package in packages.items() if package.manifest["generator"]["recipe"] in wanted]


def bounding_ball(package: Package) -> tuple[Array, float]:
    """A ball on the pivot's upright axis that holds the package, whichever way it is turned about that axis."""
    low, high = np.array(package.bounds)
    reach = max(abs(low[0]), abs(low[2]), high[0], high[2])
    return np.array([0, (low[1] + high[1]) / 2, 0]), float(np.hypot(reach, (high[1] - low[1]) / 2))
