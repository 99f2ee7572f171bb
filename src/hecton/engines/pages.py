"""A project's atlas pages. They are its only record of the pixels of assets that this run did not make."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import PurePosixPath

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.images import BLANK, decode_png, encode_png
from hecton.assets.materials import DETAIL, common_to, texture_name
from hecton.assets.model import Cell
from hecton.assets.pages import compose_page
from hecton.assets.restoring import stem_of
from hecton.assets.substances import COMMON
from hecton.assets.unity.files import SHARED_FOLDER
from hecton.engines.changes import File
from hecton.engines.engine import Engine
from hecton.engines.lock import Pin, content_hash
from hecton.files import read_bytes
from hecton.forge.bake.common import common_png, common_version, detail_png, impostor_png, is_impostors
from hecton.forge.kit import atlas
from hecton.forge.manifest import cell_path


def texture_path(family: str, page: str, role: str) -> str:
    return f"{family.title()}/{SHARED_FOLDER}/{texture_name(family, page, role)}.png"


def texels(pin: Pin) -> tuple[object, ...]:
    return pin.family, pin.page, pin.square, pin.page_size, sorted(pin.pixels.items())


def without_lost_pixels(engine: Engine, pin: Pin) -> Pin:
    """The pin of an asset that is not at hand, with no hash for pixels whose page has been deleted."""
    root = engine.project.root / engine.project.folder
    lost = {role: "" for role in pin.pixels if not (root / texture_path(pin.family, pin.page, role)).is_file()}
    return pin.model_copy(update={"pixels": pin.pixels | lost})


def _texture(engine: Engine, pins: Mapping[str, Pin], fresh: Mapping[str, Package], role: str, size: int) -> bytes:
    def tiles() -> Iterator[tuple[Cell, Array]]:
        page = None
        for name, pin in pins.items():
            if name in fresh and role in pin.pixels:
                yield pin.cell, atlas.saved_pixels(fresh[name].root.joinpath, fresh[name].manifest, role)
            elif pin.pixels.get(role):
                if page is None:
                    page = decode_png(
                        engine.project.read(engine.project.path(texture_path(pin.family, pin.page, role))) or b""
                    )
                x, y, side = pin.cell.pixels(len(page))
                yield pin.cell, page[y : y + side, x : x + side]

    return encode_png(compose_page(tiles(), role, size))


def _impostors(engine: Engine, path: str, pins: Mapping[str, Pin], fresh: Mapping[str, Package], size: int) -> File:
    stem = PurePosixPath(path).stem
    sitters = {name: pin for name, pin in pins.items() if stem in common_to(pin.materials)[1]}

    def cards() -> Iterator[tuple[Cell, Array]]:
        old = engine.project.read(engine.project.path(path)) if sitters.keys() - fresh.keys() else None
        sheet = decode_png(old) if old else None
        for name, pin in sitters.items():
            card = pin.cell.card(pin.family)
            if name in fresh:
                yield card, atlas.saved_pixels(fresh[name].root.joinpath, fresh[name].manifest, stem)
            elif sheet is not None:
                x, y, side = card.pixels(len(sheet))
                yield card, sheet[y : y + side, x : x + side]

    inputs = json.dumps([size, sorted((p.family, p.page, p.square, sorted(p.cards.items())) for p in sitters.values())])
    return engine.file(path, lambda: impostor_png(cards(), stem, size), content_hash(inputs.encode()))


def _common_files(engine: Engine, pins: Mapping[str, Pin], fresh: Mapping[str, Package]) -> list[File]:
    materials, images = common_to(material for pin in pins.values() for material in pin.materials)
    size, folder = max(pin.page_size for pin in pins.values()), f"{COMMON.title()}/{SHARED_FOLDER}"
    files = [engine.material(material, size, False) for material in materials]
    files += [_impostors(engine, f"{folder}/{stem}.png", pins, fresh, size) for stem in filter(is_impostors, images)]
    for stem in (stem for stem in images if not is_impostors(stem)):
        own = {name: pin.tiles[stem] for name, pin in pins.items() if stem in pin.tiles}
        content, inputs = partial(common_png, stem, size), f"{common_version()} {min(size, 2048)}"
        if own:
            name = max(own, key=lambda name: name in fresh)
            inputs = own[name]
            if name in fresh:
                content = partial(read_bytes, fresh[name].root / cell_path(stem_of(fresh[name].manifest), stem))
        files.append(engine.file(f"{folder}/{stem}.png", content, inputs))
    return [*files, *engine.folders(COMMON.title(), folder)] if files else []


def shared_groups(engine: Engine, pins: Mapping[str, Pin], fresh: Mapping[str, Package]) -> dict[str, list[File]]:
    """Every page's textures and materials, each family's detail map, the substances, and the shaders."""
    pages: dict[tuple[str, str], dict[str, Pin]] = defaultdict(dict)
    for name, pin in pins.items():
        pages[pin.family, pin.page][name] = pin
    groups = {"shared": engine.shared_files(), "family common": _common_files(engine, pins, fresh)} if pins else {}
    for (family, page), members in pages.items():
        size = max(pin.page_size for pin in members.values())
        roles = [role for role in BLANK if any(role in pin.pixels for pin in members.values())]
        files = groups[f"page {family} {page}"] = []
        for role in roles:
            cells = sorted((pin.square, pin.pixels[role]) for pin in members.values() if pin.pixels.get(role))
            content, inputs = partial(_texture, engine, members, fresh, role, size), json.dumps([size, cells])
            files.append(engine.file(texture_path(family, page, role), content, content_hash(inputs.encode())))
        for material in dict.fromkeys(material for pin in members.values() for material in pin.materials):
            files += [] if material.is_common else [engine.material(material, size, "Emission" in roles)]
        groups[f"family {family}"] = [
            engine.file(texture_path(family, "", DETAIL), partial(detail_png, family), common_version()),
            *engine.folders(family.title(), f"{family.title()}/{SHARED_FOLDER}"),
        ]
    return groups
