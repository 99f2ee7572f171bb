"""What a renderer needs of a package beyond its meshes: its materials, their pixels, and its part in a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from hecton.assets.arrays import Array
from hecton.assets.materials import DETAIL, motion_of, page_materials
from hecton.assets.model import Cell
from hecton.assets.package import Package
from hecton.assets.reading import materials_of, read_lod
from hecton.files import InputError
from hecton.models.images import decode_image
from hecton.models.material import ROLES, Material


@dataclass(frozen=True)
class Look:
    """Materials as they lie on `RenderMesh.uv`, with the uint8 pixels of their images."""

    materials: Sequence[Material]
    pixels: Mapping[str, Array]

    @classmethod
    def of_images(cls, materials: Sequence[Material], images: Mapping[str, bytes], most_pixels: int) -> "Look":
        used = {one.image for material in materials for role, one in material.maps.items() if role in ROLES}
        return cls(materials, {name: decode_image(images[name], most_pixels) for name in used})

    @classmethod
    def of_cell(cls, materials: Sequence[Material], cell: Cell, pixels: Mapping[str, Array]) -> "Look":
        """`pixels` has the cell's own part of each page, and the common images. What has no pixels is left out."""

        def drawable(material: Material) -> Material:
            maps = {role: one for role, one in material.maps.items() if one.image in pixels}
            return replace(material, maps=maps, layers=tuple(one for one in material.layers if one.grain in pixels))

        return cls([drawable(cell.laid(material)) for material in materials], pixels)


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
        self._read = lru_cache(6)(_read_page)
        self._common = cache(lambda path: np.asarray(_read_page(path)))

    def look(self, package: Package, most_pixels: int) -> Look:
        """An image that is larger than `most_pixels` is shrunk by a whole factor."""
        manifest, atlas = package.manifest, package.manifest["atlas"]
        if not (shared := page_materials(manifest)):
            scene = read_lod(package.lod_glbs[0], with_images=True)
            return Look.of_images(materials_of(scene), scene.images, most_pixels)
        cell, common = Cell(**atlas["cell"]), manifest["paths"].get("common", ())
        pixels: dict[str, Array] = {
            PurePosixPath(path).stem: self._common(package.root / path) for path in common if "_Impostors" not in path
        }
        for role, path in manifest["textures"].items():
            if role not in ("Data", DETAIL):
                page = self._read(package.root / path)
                left, top, side = cell.pixels(page.width)
                box, factor = (left, top, left + side, top + side), max(1, side // most_pixels)
                planes = [np.asarray(plane.reduce(factor, box)) for plane in page.split()]
                pixels[PurePosixPath(path).stem] = np.dstack(planes)
        described = [
            one.described(atlas["page_size"], "Emission" in manifest["textures"])
            for one in shared
            if one.slot != "impostor"
        ]
        described = [replace(one, motion=replace(motion_of(manifest), pulse=one.motion.pulse)) for one in described]
        return Look.of_cell(described, cell, pixels)


def made_by(packages: Mapping[str, Package], recipes: Iterable[str]) -> list[str]:
    """The ids of the packages that came from any of these recipes."""
    wanted = set(recipes)
    return [name for name, package in packages.items() if package.manifest["generator"]["recipe"] in wanted]


def bounding_ball(package: Package) -> tuple[Array, float]:
    """A ball on the pivot's upright axis that holds the package, whichever way it is turned about that axis."""
    low, high = np.array(package.bounds)
    reach = max(abs(low[0]), abs(low[2]), high[0], high[2])
    return np.array([0, (low[1] + high[1]) / 2, 0]), float(np.hypot(reach, (high[1] - low[1]) / 2))
