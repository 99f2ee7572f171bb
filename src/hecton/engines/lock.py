"""The lock file, which a team keeps in version control: what is pinned, and what Hecton wrote."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from hecton.assets import rules
from hecton.assets.materials import PageMaterial
from hecton.assets.model import CELL_UNITS, Cell
from hecton.files import MIB, InputError, Model, read_text, validate
from hecton.files.hashing import content_digest
from hecton.files.transaction import leaves_folder
from hecton.forge.kit.identity import Source
from hecton.forge.kit.mapping import GodotSettings, UnitySettings

EngineName = Literal["unity", "godot"]
LOCK_NAME = "hecton-lock.json"
LOCK_FORMAT = 2
_LOCK_LIMIT = 256 * MIB
_HASH_DIGITS = 24


def content_hash(data: bytes) -> str:
    return content_digest(data)[:_HASH_DIGITS]


def _inside(path: str) -> str:
    if not path or leaves_folder(path):
        raise ValueError("the path leaves the folder")
    return path


def _square(cell: tuple[int, int, int]) -> tuple[int, int, int]:
    x, y, side = cell
    if min(x, y, side - 1) < 0 or max(x, y) + side > CELL_UNITS:
        raise ValueError("the cell leaves its page")
    return cell


def _one_of(*choices: object) -> AfterValidator:
    def check(value: object) -> object:
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {list(choices)}")
        return value

    return AfterValidator(check)


Inside = Annotated[str, AfterValidator(_inside)]
_Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]+$")]


class Pin(Model):
    """One asset: what its ids come from, its cell, and enough to remake its page without forging it."""

    key: _Word
    """Stands for its name in every id, whatever it is called later."""
    kit: str
    """The kit file that removes it by leaving it out; empty if none does."""
    origin: tuple[str, ...]
    """What it was made from, coarsest first, by which a rename is recognised."""
    source: str = ""
    """The name of a packed mesh's file."""
    path: str = ""
    """Where its kit or its mesh was, from the project's root."""
    left: bool = False
    """Whether it has left its kit, and stays only because it is used or edited."""
    family: Annotated[str, _one_of(*rules.FAMILIES)]
    grid: int
    page: _Word
    square: Annotated[tuple[int, int, int], AfterValidator(_square)]
    page_size: Annotated[int, _one_of(*rules.ISLAND_GAP)]
    pixels: dict[Annotated[str, _one_of(*rules.TEXTURE_IMPORT)], str]
    """The hash of its own pixels in each texture; empty where they were lost."""
    slots: list[tuple[Annotated[str, _one_of(*rules.SLOTS)], bool]]
    tiles: dict[_Word, str] = {}
    """The hash of each image of a substance that the team's texture library replaces."""
    cards: dict[_Word, str] = {}
    """The hash of its impostor's pixels in each texture."""

    @property
    def provenance(self) -> Source:
        return Source(self.origin, self.source, self.kit, self.path)

    @property
    def cell(self) -> Cell:
        return Cell(self.page, *self.square)

    @property
    def materials(self) -> list[PageMaterial]:
        return [PageMaterial.of(self.family, self.page, *slot) for slot in self.slots]


class Written(Model):
    """One file or folder, as Hecton last wrote it."""

    group: str
    id: str = Field(min_length=1)
    hash: str = ""
    """Empty for a folder."""
    meaning: str = ""
    """Of a file that an editor may save again in other words."""
    settings: str = ""
    """The hash of its `.meta` or `.import`."""
    made_from: str = ""


class Lock(Model):
    format: int = Field(ge=1, le=LOCK_FORMAT)
    engine: EngineName
    namespace: str = ""
    """That of the first kit. All ids in the project come from it."""
    unity: UnitySettings | None = None
    unity_from: str = ""
    godot: GodotSettings | None = None
    godot_from: str = ""
    scenes: dict[str, str] = {}
    """Where each scene's scenario is, from the project's root; empty for the built-in one."""
    assets: dict[str, Pin]
    files: dict[Inside, Written]

    @model_validator(mode="after")
    def _gives_each_its_own_id(self) -> Self:
        if self.assets and not self.namespace:
            raise ValueError("it has lost its namespace")
        for what, values in (
            ("id", [f.id for f in self.files.values()]),
            ("key", [a.key for a in self.assets.values()]),
        ):
            if len(set(values)) < len(values):
                raise ValueError(f"two entries have one {what}")
        return self


def read_lock(path: Path, engine: EngineName) -> Lock:
    if not path.exists():
        return Lock(format=LOCK_FORMAT, engine=engine, assets={}, files={})
    text = read_text(path, _LOCK_LIMIT)
    if "\n<<<<<<< " in f"\n{text}":
        raise InputError(f"{path}: has an unfinished merge; take either side, with its files, and run this again")
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _damaged(path, str(error)) from None
    if isinstance(table, dict) and isinstance(table.get("format"), int) and table["format"] > LOCK_FORMAT:
        raise InputError(f"{path}: was written by a newer Hecton; upgrade")
    try:
        lock = validate(table, Lock, "")
    except InputError as error:
        raise _damaged(path, str(error).removeprefix(": ")) from None
    if lock.engine != engine:
        raise InputError(f"{path}: belongs to a {lock.engine.title()} project, and this is a {engine.title()} one")
    return lock


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: is damaged ({cause}); restore it from version control")


def lock_bytes(lock: Lock) -> bytes:
    """A sorted line for each asset and file, so that a diff shows what changed and most merges need no help."""
    parts = []
    for key, value in lock.model_dump(mode="json", exclude_defaults=True).items():
        text = json.dumps(value, sort_keys=True)
        if key in ("assets", "files") and value:
            text = "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(value[k])}" for k in sorted(value)) + "\n }"
        parts.append(f' "{key}": {text}')
    return ("{\n" + ",\n".join(parts) + "\n}\n").encode()
