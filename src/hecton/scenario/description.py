"""A scenario as designers write it in TOML. `docs/scenarios.md` explains each key."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from numpy.typing import NDArray
from pydantic import Field, model_validator

from hecton.ai.capacities import SCHOOL_ROOM
from hecton.ai.cognition import species_file
from hecton.ai.cognition.species_file import SpeciesFile, SpeciesSettings, species_table
from hecton.ai.director.settings import Pacing
from hecton.files import InputError, Model, load_toml, nearest, read_toml, validate
from hecton.scenario.retuning import Setting, as_tables, overlaid
from hecton.terrain.layout import Landmark, Metres, Name, Region, Route, Terrain

BUILT_IN = Path(__file__).with_name("first_20.toml")
DIFFICULTIES = {"easy": BUILT_IN.with_name("easy.toml"), "normal": BUILT_IN, "hard": BUILT_IN.with_name("hard.toml")}
FILE_KEYS = (("base",), ("kit",), ("species",), ("level", "file"), ("terrain", "heightmap"), ("terrain", "biome_map"))
"""Those whose values are paths."""
SHIPPED = DIFFICULTIES | {"first_20": BUILT_IN}
SHIPPED |= {name: BUILT_IN.with_name(f"{name}.toml") for name in ("hunting_ground", "long_shelf")}
LARGEST_DENSE_M = 2048
MAX_RESOURCES = 14
MAX_AIR = 15
MAX_VENTS = 16

Triple = tuple[Metres, Metres, Metres]
Size = Annotated[float, Field(gt=0, le=1e4)]


class Place(Model):
    at: Annotated[list[Metres], Field(min_length=2, max_length=3)]
    """[x, z] on the seabed, or [x, y, z]."""
    above_m: float = Field(2.0, ge=-20, le=1000)
    """Height over the seabed, when `at` has no y."""


class LevelSettings(Model):
    file: str | None = None
    """A level, voxel map or mesh, in place of the terrain."""
    voxel_m: float | None = Field(None, ge=0.1, le=8)
    tile_m: float | None = Field(None, ge=1, le=2048)
    """Bakes the level in tiles of this side, which are streamed. Terrain over `LARGEST_DENSE_M` always is."""
    scale: float | None = Field(None, ge=1e-9, le=1e9)
    """Multiplies a mesh's size: 0.01 for centimetres."""
    up: Literal["y", "z"] = "y"
    """A mesh's up axis."""

    @model_validator(mode="after")
    def _places_a_file(self) -> Self:
        if not self.file and (self.scale is not None or self.up != "y"):
            raise ValueError("scale and up are for a mesh; give its file")
        return self


class Water(Model):
    visibility_m: float = Field(45, ge=2, le=500)
    twilight_m: float = Field(35, ge=1, le=5000)


class Gear(Model):
    radius_m: float = Field(0.4, ge=0.1, le=1.5)
    """Of the diver's body."""
    air_s: float = Field(480, ge=10, le=86400)
    """A full tank, at rest at the surface."""
    swim_m_s: float = Field(1.5, ge=0.2, le=20)
    sprint_m_s: float = Field(2.7, ge=0.2, le=20)
    lamp_s: float = Field(700, ge=1, le=86400)
    """One charge runs the lamp this long, or the cutter for `cutter_s`, or gives `pings` pings."""
    cutter_s: float = Field(220, ge=1, le=86400)
    pings: float = Field(60, ge=1, le=10000)
    decoys: int = Field(2, ge=0, le=100)
    """For each trip."""
    cargo: int = Field(2, ge=1, le=16)
    """How many things it can carry."""


class Resource(Place):
    name: Name
    cut_s: float = Field(35, ge=0.5, le=3600)


class Wreck(Place):
    above_m: float = Field(0, ge=-20, le=1000)
    size_m: tuple[Annotated[float, Field(ge=8, le=100)], ...] = Field((8, 8, 16), min_length=3, max_length=3)
    cut_s: float = Field(50, ge=0.5, le=3600)
    flood_s: float = Field(12, ge=1, le=600)


class Air(Place):
    sealed: bool = False
    """A sealed cache gives air only once the Director opens it as a way out."""


class Resident(Place):
    species: Name
    count: int = Field(1, ge=1, le=100_000)
    from_quality: float = Field(0, ge=0, le=1)


class School(Place):
    above_m: float = Field(5, ge=-20, le=1000)
    fish: int = Field(400, ge=1, le=1_000_000)
    spread_m: float = Field(4, ge=0.5, le=200)
    from_quality: float = Field(0, ge=0, le=1)


class Current(Model):
    low: Triple
    high: Triple
    velocity_m_s: tuple[Annotated[float, Field(ge=-10, le=10)], ...] = Field(min_length=3, max_length=3)


class Prop(Place):
    asset: Name
    above_m: float = Field(0, ge=-20, le=1000)
    yaw_deg: float = Field(0, ge=-360, le=360)
    scale: float = Field(1, ge=0.05, le=50)


class Scatter(Model):
    assets: list[Name] = Field(min_length=1)
    count: int = Field(ge=0, le=20_000)
    scale: tuple[Size, Size] = (1, 1)
    depth_m: tuple[float, float] = (0, 1000)


class ScenarioFile(Model):
    format: Literal[1] = 1
    name: Name = "Dive"
    seed: int = Field(1, ge=0, lt=2**63)
    kit: str | None = None
    species: str | None = None
    level: LevelSettings = LevelSettings()
    terrain: Terrain = Terrain()
    landmarks: list[Landmark] = Field([], max_length=4096)
    biomes: list[Region] = Field([], max_length=1024)
    routes: list[Route] = Field([], max_length=256)
    water: Water = Water()
    diver: Gear = Gear()
    director: Pacing = Pacing()
    retune: dict[str, dict[str, Any]] = {}
    """By a species' name, keys that replace those in its file."""
    pod: Place
    wreck: Wreck | None = None
    resources: list[Resource] = Field(min_length=1, max_length=MAX_RESOURCES)
    air: list[Air] = Field([], max_length=MAX_AIR)
    vents: list[Place] = Field([], max_length=MAX_VENTS)
    forage: list[Place] = Field([], max_length=10_000)
    creatures: list[Resident] = Field([], max_length=10_000)
    schools: list[School] = Field([], max_length=SCHOOL_ROOM.most)
    currents: list[Current] = Field([], max_length=256)
    props: list[Prop] = Field([], max_length=10_000)
    scatter: list[Scatter] = Field([], max_length=256)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.level.file and (self.wreck or self.props or self.scatter):
            raise ValueError("wreck, props and scatter stand on the terrain; remove them, or remove level.file")
        if self.level.file and (self.landmarks or self.biomes or self.routes):
            raise ValueError("landmarks, biomes and routes shape the terrain; remove them, or remove level.file")
        if self.diver.sprint_m_s < self.diver.swim_m_s:
            raise ValueError("diver.sprint_m_s is below diver.swim_m_s; raise it")
        return self


class Variant(Model):
    """Another scenario, with some of its settings changed."""

    format: Literal[1] = 1
    base: str
    name: Name = ""
    seed: int = 0
    diver: dict[str, Any] = {}
    director: dict[str, Any] = {}
    retune: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class Scenario:
    path: Path
    settings: ScenarioFile
    base: Path | None = None
    """The file that it is a variant of."""

    def beside(self, name: str | None) -> Path | None:
        """A file that the scenario names, which is relative to the scenario's own folder."""
        return (self.base or self.path).parent / name.replace("\\", "/") if name else None

    @property
    def species_file(self) -> Path:
        return self.beside(self.settings.species) or species_file.BUILT_IN

    @cached_property
    def _filed_species(self) -> list[SpeciesSettings]:
        return load_toml(self.species_file, SpeciesFile).species

    def _retuned(self, retune: Mapping[str, Mapping[str, Any]]) -> list[SpeciesSettings]:
        listed = {one.name.casefold(): one for one in self._filed_species}
        for name, changes in retune.items():
            if (one := listed.get(name.casefold())) is None:
                raise InputError(f"{self.path}: retune.{name}: there is no such species; {nearest(name, listed)}")
            if fixed := {"id", "name"} & {key.casefold() for key in changes}:
                raise InputError(f"{self.path}: retune.{name}: a species' {min(fixed)} is set in its own file alone")
            table = overlaid(one.model_dump(exclude_unset=True), changes)
            listed[name.casefold()] = validate(table, SpeciesSettings, f"{self.path}: retune.{name}")
        return list(listed.values())

    @cached_property
    def species_settings(self) -> list[SpeciesSettings]:
        return self._retuned(self.settings.retune)

    @cached_property
    def species(self) -> NDArray[Any]:
        """Its `Species` records."""
        return species_table(self.species_settings)

    def _changed(self, values: Mapping[Setting, float]) -> dict[str, Any]:
        own = {"director": self.settings.director.model_dump(), "retune": self.settings.retune}
        tables = overlaid(own, as_tables(values))
        self._retuned(tables["retune"])
        return tables | {"director": validate(tables["director"], Pacing, f"{self.path}: director")}

    def with_values(self, values: Mapping[Setting, float]) -> "Scenario":
        """As if its files had these numbers."""
        return replace(self, settings=self.settings.model_copy(update=self._changed(values)))

    def refusal_of(self, values: Mapping[Setting, float]) -> str:
        """Why its files could not have these numbers, if they could not."""
        try:
            self._changed(values)
        except InputError as error:
            return str(error).removeprefix(f"{self.path}: ").removeprefix("retune.")
        return ""

    @property
    def assets(self) -> list[str]:
        """The ids of the kit's assets whose colliders are part of the level."""
        scattered = (asset for scatter in self.settings.scatter for asset in scatter.assets)
        return sorted({*(prop.asset for prop in self.settings.props), *scattered})


def _file_of(path: Path) -> Path:
    if not path.exists() and (name := str(path).casefold().replace("-", "_")) in SHIPPED:
        return SHIPPED[name]
    return path / "scenario.toml" if path.is_dir() else path


def load_scenario(path: Path | str | None = None) -> Scenario:
    """A scenario file, a folder that holds `scenario.toml`, or one of `SHIPPED`. By default, First-20."""
    table = read_toml(file := _file_of(Path(path or BUILT_IN)))
    if "base" not in map(str.casefold, table):
        return Scenario(file, validate(table, ScenarioFile, str(file)))
    changes = validate(table, Variant, str(file)).model_dump(exclude_unset=True)
    table = read_toml(base := _file_of(file.parent / changes.pop("base").replace("\\", "/")))
    if "base" in map(str.casefold, table):
        raise InputError(f"{file}: its base, {base}, has a base of its own; name that one")
    validate(table, ScenarioFile, str(base))
    return Scenario(file, validate(overlaid(table, changes), ScenarioFile, str(file)), base)
