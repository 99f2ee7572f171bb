"""Atlas pages: which cell each asset gets, and the textures and materials that a page's assets share."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from hecton.assets.arrays import Array
from hecton.assets.images import BLANK, decode_png, encode_png, gltf_mask
from hecton.assets.materials import DETAIL, common_to, page_materials, texture_name
from hecton.assets.model import CELL_UNITS, Cell, pascal_case
from hecton.assets.package import ASSET_ROOT
from hecton.assets.pages import compose_page
from hecton.assets.restoring import stem_of
from hecton.assets.substances import COMMON
from hecton.assets.unity.files import shared_folder, shipped_files, with_metas
from hecton.assets.unity.material import material_file
from hecton.forge.bake.common import common_png, detail_png, gltf_images, impostor_png, is_impostors
from hecton.forge.geometry.cores import on_cores
from hecton.forge.manifest import cell_path, gltf_folder

Locate = Callable[[str], Path]
"""Finds a file by its path in the output folder."""


@dataclass(frozen=True)
class Claim:
    """An asset's request for a cell."""

    id: str
    family: str
    recipe: str
    seed: int
    cells_across: int
    hero: bool
    asset_class: str = ""
    layer: int = 0
    tag: str = "Untagged"

    @property
    def home(self) -> tuple[str, int, int]:
        """The family, grid and place that it asks for. While this stays the same, it keeps the cell that it has."""
        place = (zlib.crc32(self.recipe.encode()) + self.seed) % self.cells_across**2
        return self.family, 0 if self.hero else self.cells_across, place


@dataclass(frozen=True)
class Holding:
    """The cell of an asset that is already in the folder."""

    home: tuple[str, int, int]
    cell: Cell


def overlap(a: Cell, b: Cell) -> bool:
    return a.page == b.page and a.x < b.x + b.side and b.x < a.x + a.side and a.y < b.y + b.side and b.y < a.y + a.side


def assign_cells(claims: Sequence[Claim], held: Mapping[str, Holding], pinned: bool = False) -> dict[str, Cell]:
    """A cell for each claim, clear of those that other assets in the folder hold.

    An asset's place on a page follows from its own recipe and seed. It gives up that place only for a free one on an
    earlier page, since every page costs a material and its textures. The largest cells are placed first.

    A `pinned` asset keeps its cell under any recipe and seed, and its page if it can when its cell changes size.
    """
    cells: dict[str, Cell] = {}
    taken: dict[tuple[str, str], list[tuple[str, Cell]]] = defaultdict(list)
    for name, holding in held.items():
        taken[holding.home[0], holding.cell.page].append((name, holding.cell))

    def is_free(claim: Claim, cell: Cell) -> bool:
        return not any(name != claim.id and overlap(cell, other) for name, other in taken[claim.family, cell.page])

    for claim in sorted(claims, key=lambda claim: (claim.cells_across, claim.seed, claim.id)):
        own = held.get(claim.id)
        if claim.hero:
            cells[claim.id] = Cell(f"Hero{pascal_case(claim.id)}")
        elif own and (own.home[:2] == claim.home[:2] if pinned else own.home == claim.home):
            cells[claim.id] = own.cell
        else:
            choices = _choices(claim, own.cell.page if own and pinned and own.home[1] else None)
            cell = cells[claim.id] = next(cell for cell in choices if is_free(claim, cell))
            taken[claim.family, cell.page].append((claim.id, cell))
    return cells


def _choices(claim: Claim, first_page: str | None) -> Iterable[Cell]:
    across, side = claim.cells_across, CELL_UNITS // claim.cells_across
    home = claim.home[2]

    def cell(page: int, shift: int = 0) -> Cell:
        row, column = divmod((home + shift) % across**2, across)
        return Cell(f"Atlas{page:02}", column * side, row * side, side)

    if first_page:
        yield from (replace(cell(0, shift), page=first_page) for shift in range(across**2))
    yield from (cell(page, shift) for page in range(1 << 30) for shift in range(across**2))


def _cell_png(locate: Locate, manifest: Mapping[str, Any], role: str) -> bytes:
    return locate(cell_path(stem_of(manifest), role)).read_bytes()


def saved_pixels(locate: Locate, manifest: Mapping[str, Any], role: str) -> Array:
    """An asset's own pixels, from the output folder."""
    return decode_png(_cell_png(locate, manifest, role))


def _page(locate: Locate, manifests: Sequence[Mapping[str, Any]], role: str, size: int) -> Array:
    tiles = ((Cell(**m["atlas"]["cell"]), saved_pixels(locate, m, role)) for m in manifests if role in m["textures"])
    return compose_page(tiles, role, size)


def _page_png(locate: Locate, manifests: Sequence[Mapping[str, Any]], role: str, size: int) -> bytes:
    if role == "ORM":
        return encode_png(gltf_mask(_page(locate, manifests, "Mask", size)))
    if manifests[0]["atlas"]["cell"]["side"] == CELL_UNITS:  # the cell is the page
        return _cell_png(locate, manifests[0], role)
    return encode_png(_page(locate, manifests, role, size))


def page_files(locate: Locate, namespace: str, manifests: Sequence[Mapping[str, Any]]) -> dict[str, bytes]:
    """One page's textures and materials, from the saved cells of the assets on it."""
    family, name = manifests[0]["family"], manifests[0]["atlas"]["cell"]["page"]
    size = max(manifest["atlas"]["page_size"] for manifest in manifests)
    roles = [role for role in BLANK if any(role in manifest["textures"] for manifest in manifests)]
    for_gltf = bool(roles) and not all(manifest["embedded_textures"] for manifest in manifests)
    pngs = dict.fromkeys([*roles, *["ORM"] * for_gltf], b"")

    def compose(lo: int, hi: int) -> None:
        for role in list(pngs)[lo:hi]:
            pngs[role] = _page_png(locate, manifests, role, size)

    on_cores(compose, len(pngs))
    project = {f"{texture_name(family, name, role)}.png": pngs[role] for role in roles}
    for material in (one for manifest in manifests for one in page_materials(manifest) if not one.is_common):
        project[f"{material.name}.mat"] = material_file(namespace, material.described(size, "Emission" in roles))
    files = with_metas(namespace, {f"{shared_folder(family)}/{file}": data for file, data in project.items()})
    shared = [role for role in pngs if role not in ("Mask", "Data") and for_gltf]
    return files | {f"{gltf_folder(family)}/{texture_name(family, name, role)}.png": pngs[role] for role in shared}


def family_files(namespace: str, family: str) -> dict[str, bytes]:
    """A family's detail map, and the `.meta` of its folders."""
    folder = shared_folder(family)
    image = {f"{folder}/{texture_name(family, '', DETAIL)}.png": detail_png(family)}
    return with_metas(namespace, image, [folder, folder.rpartition("/")[0]])


def common_inputs(manifests: Sequence[Mapping[str, Any]]) -> list[Any]:
    """All that decides `common_files`."""
    materials, images = common_to(one for manifest in manifests for one in page_materials(manifest))
    own = sorted({pair for manifest in manifests for pair in manifest.get("own_tiles", {}).items()})
    cards = [(m["family"], m["atlas"]["cell"], m["cards"]) for m in manifests if m.get("cards")]
    size = max(manifest["atlas"]["page_size"] for manifest in manifests)
    return [[one.name for one in materials], images, own, cards, size, _beside_glbs(manifests)]


def _beside_glbs(manifests: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    linked = (manifest for manifest in manifests if not manifest["embedded_textures"])
    return sorted({(m["family"], stem) for m in linked for stem in gltf_images(page_materials(m))})


def common_files(locate: Locate, namespace: str, manifests: Sequence[Mapping[str, Any]]) -> dict[str, bytes]:
    """The substances, trims, impostors and the materials of no page, as far as these assets use them."""
    materials, images = common_to(one for manifest in manifests for one in page_materials(manifest))
    size, folder = max(manifest["atlas"]["page_size"] for manifest in manifests), shared_folder(COMMON)
    own = {stem: manifest for manifest in manifests for stem in manifest.get("own_tiles", ())}

    @cache
    def png(stem: str) -> bytes:
        if not is_impostors(stem):
            return _cell_png(locate, own[stem], stem) if stem in own else common_png(stem, size)
        sitters = (manifest for manifest in manifests if stem in common_to(page_materials(manifest))[1])
        cards = ((Cell(**m["atlas"]["cell"]).card(m["family"]), saved_pixels(locate, m, stem)) for m in sitters)
        return impostor_png(cards, stem, size)

    project = {f"{folder}/{one.name}.mat": material_file(namespace, one.described(size, False)) for one in materials}
    project |= {f"{folder}/{stem}.png": png(stem) for stem in images}
    beside = {f"{gltf_folder(family)}/{stem}.png": png(stem) for family, stem in _beside_glbs(manifests)}
    return with_metas(namespace, project, [folder, folder.rpartition("/")[0]] * bool(project)) | beside


def root_files() -> dict[str, bytes]:
    """What all families share: the motion shader and the proof script."""
    files = {f"{ASSET_ROOT}/{path}": data for path, data in shipped_files().items()}
    return with_metas("", files, [ASSET_ROOT, *sorted({path.rpartition("/")[0] for path in files})])
