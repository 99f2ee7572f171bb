"""Kits: which assets to forge, in Python or from a TOML file."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Self

from anyascii import anyascii
from pydantic import Field, StrictInt, StrictStr, model_validator

from hecton.assets.model import Cell
from hecton.files import InputError, Model, load_toml, parse_quality
from hecton.files.models import COMPOSED
from hecton.forge.clusters import Cluster
from hecton.forge.kit.mapping import GodotSettings, UnitySettings
from hecton.forge.pack.opening import Options
from hecton.forge.pack.packed import PackedMesh
from hecton.forge.registry import is_file

KIT_FORMAT = 1
MOST_ASSETS = 10_000
_ID = re.compile(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*")
_LONGEST_ID = 64
_OF_A_RECIPE, _OF_A_MESH = (
    {"seed", "seeds", "parameters", "cells_across", "cluster"},
    {"asset_class", "scale", "up", "material", "scene", "leave_out", "bake", "compress"},
)
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class AssetSpec:
    """One asset to forge. Its files' names and GUIDs follow from `id` alone."""

    id: str
    recipe: str
    """A recipe's name, or the path of a Python file that holds one."""
    seed: int | str = 1
    """A number, or a name that stands for one."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    cells_across: int | None = field(default=None, kw_only=True)
    """How many such assets fit along an atlas page, in place of the number that its recipe asks for."""
    cluster: Cluster | None = field(default=None, kw_only=True)
    """Makes it a patch of merged copies."""

    def __post_init__(self) -> None:
        if not _ID.fullmatch(self.id) or len(self.id) > _LONGEST_ID or _DEVICES.fullmatch(self.id):
            raise InputError(
                f"asset id {self.id!r} cannot be a file's name; "
                f"use up to {_LONGEST_ID} ASCII letters, digits, _ and -, starting with a letter"
            )
        if isinstance(self.seed, int) and not 0 <= self.seed < 2**63:
            raise InputError(f"{self.id}: seed {self.seed} is not from 0 to 2^63 - 1")

    @property
    def seed_number(self) -> int:
        """The seed as a number."""
        text = str(self.seed)
        is_number = text.isascii() and text.isdigit() and len(text) <= 19 and int(text) < 2**63
        return int(text) if is_number else int(hashlib.sha256(text.encode()).hexdigest()[:8], 16)


@dataclass(frozen=True)
class MeshSpec(AssetSpec):
    """A team's own model, to be packed. The file is read when it is first needed."""

    recipe: str = PackedMesh.name
    file: Path = field(kw_only=True)
    options: Options = field(kw_only=True)
    scene: int | None = field(default=None, kw_only=True)
    """The number of a scene other than the file's default one."""

    @cached_property
    def made(self) -> PackedMesh:
        return PackedMesh(self.file, self.options, self.scene)

    @property
    def seed_number(self) -> int:
        return self.made.seed


@dataclass(frozen=True)
class Kit:
    """Assets that are forged together and share atlas pages."""

    assets: Sequence[AssetSpec]
    quality: float = 0.45
    namespace: str = "hecton"
    """With an asset's id, this fixes its GUIDs. It also names the `.unitypackage`."""
    textures: Path | None = None
    """A folder of images that recipes may paint with."""
    lightmaps: bool = False
    """Marks still assets to contribute to baked lighting, through their second UV set."""
    unity: UnitySettings | None = None
    """The kit file's `[unity]` table, which applies when it is forged into a project."""
    file: Path | None = None
    """The TOML file that it came from. An asset that leaves that file is removed."""
    godot: GodotSettings | None = None
    """Likewise its `[godot]` table."""
    lights: bool = True
    """Assets carry the lamps that their recipes give them."""

    @property
    def title(self) -> str:
        return f"{self.namespace}/{self.file.name}" if self.file else ""


@dataclass(frozen=True)
class PinnedKit(Kit):
    """A kit whose cells a project's lock has chosen."""

    cells: Mapping[str, Cell] = field(kw_only=True)


Seed = Annotated[StrictInt, Field(ge=0, lt=2**63)] | StrictStr


class _Entry(Model):
    recipe: str = ""
    mesh: str = ""
    id: str | None = None
    seed: Seed | None = None
    seeds: Annotated[list[Seed] | dict[str, Seed], Field(min_length=1, max_length=MOST_ASSETS)] | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)
    cells_across: int | None = Field(None, ge=1, le=4)
    cluster: Cluster | None = None
    asset_class: str | None = Field(None, alias="class")
    scale: float | None = Field(None, ge=1e-9, le=1e9)
    up: str = "y"
    material: str | None = None
    scene: int | None = Field(None, ge=1)
    leave_out: list[str] = []
    bake: bool = False
    compress: bool = False

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.recipe) == bool(self.mesh):
            raise ValueError("needs either a recipe or a mesh")
        if self.seed is not None and self.seeds is not None:
            raise ValueError("has both seed and seeds; keep one")
        kind, others = ("mesh", _OF_A_RECIPE) if self.mesh else ("recipe", _OF_A_MESH)
        if strays := sorted(self.model_fields_set & others):
            raise ValueError(f"has a {kind}, which takes no {strays[0].removeprefix('asset_')}")
        return self


class _KitFile(Model):
    format: int = Field(KIT_FORMAT, ge=1, le=KIT_FORMAT)
    namespace: Annotated[str, COMPOSED] = Field("hecton", min_length=1, max_length=200)
    quality: float | str = "middle"
    textures: str | None = None
    lightmaps: bool = False
    lights: bool = True
    unity: UnitySettings | None = None
    godot: GodotSettings | None = None
    asset: list[_Entry] = Field(min_length=1, max_length=MOST_ASSETS)


def _plain(name: str) -> str:
    """As much of a name as an id can hold. Another script is spelt in Latin letters, with a digest to keep it apart."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", anyascii(bare)))[:48].rstrip("_")
    if bare.isascii():
        return stem
    mark = hashlib.sha256(unicodedata.normalize("NFC", name).encode(errors="surrogateescape")).hexdigest()[:6]
    return f"{stem[:40].lower().rstrip('_')}_{mark}".lstrip("_")


def default_id(recipe: str) -> str:
    """The id of an asset that is given none: its recipe's name."""
    return _plain(Path(recipe).stem) if is_file(recipe) else recipe.casefold()


def mesh_id(file: Path) -> str:
    """The id of a mesh that is given none: its file's name."""
    stem = _plain(file.stem)
    return stem if _ID.fullmatch(stem) and not _DEVICES.fullmatch(stem) else f"mesh_{stem}".rstrip("_")


def _mesh_spec(entry: _Entry, folder: Path) -> MeshSpec:
    file = folder / entry.mesh
    options = Options.of(
        entry.asset_class, entry.scale, entry.up, entry.material, False, entry.leave_out, entry.bake, entry.compress
    )
    name, scene = mesh_id(file) if entry.id is None else entry.id, entry.scene and entry.scene - 1
    return MeshSpec(name, file=file, options=options, scene=scene)


def _recipe_specs(entry: _Entry, folder: Path) -> list[AssetSpec]:
    recipe = str(folder / entry.recipe) if is_file(entry.recipe) else entry.recipe
    stem = default_id(recipe) if entry.id is None else entry.id
    spec = partial(AssetSpec, parameters=entry.parameters, cells_across=entry.cells_across, cluster=entry.cluster)
    if entry.seeds is None:
        return [spec(stem, recipe, 1 if entry.seed is None else entry.seed)]
    named = entry.seeds.items() if isinstance(entry.seeds, dict) else zip(entry.seeds, entry.seeds, strict=True)
    return [spec(f"{stem}_{name}", recipe, seed) for name, seed in named]


def load_kit(path: Path | str) -> Kit:
    """The kit in a TOML file. Paths in it are relative to the file."""
    path = Path(path)
    table, assets = load_toml(path, _KitFile), list[AssetSpec]()
    try:
        for entry in table.asset:
            assets += [_mesh_spec(entry, path.parent)] if entry.mesh else _recipe_specs(entry, path.parent)
        quality = parse_quality(table.quality)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    textures = path.parent / table.textures if table.textures else None
    return Kit(
        assets, quality, table.namespace, textures, table.lightmaps, table.unity, path, table.godot, table.lights
    )
