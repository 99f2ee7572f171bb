"""The tables in which a designer lays out the terrain. `docs/terrain.md` explains each key."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hecton.files import Model

Metres = Annotated[float, Field(ge=-1e5, le=1e5)]
Name = Annotated[str, Field(min_length=1, max_length=80)]
Spot = Annotated[list[Metres], Field(min_length=2, max_length=3)]
"""[x, z], or [x, y, z]."""
BiomeName = Literal["reef", "kelp", "drop_off", "caves", "vents"]


class Terrain(Model):
    size_m: float = Field(256, ge=64, le=8192)
    shallow_m: float = Field(11, ge=4, le=500)
    deep_m: float = Field(50, ge=4, le=500)
    relief_m: float = Field(5, ge=0, le=50)
    seed: int = Field(8, ge=0, lt=2**63)
    heightmap: str | None = None
    """A PNG or RAW file in place of the slope: white lies at `shallow_m`, and black at `deep_m`."""
    biome_map: str | None = None
    """A PNG, seen from above, painted in the biomes' colours."""


class Outline(Model):
    """All that lies within `radius_m` of a point, or of a line through several."""

    at: Spot | None = None
    along: list[Spot] = Field([], max_length=256)
    radius_m: float = Field(ge=1, le=5000)

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if (self.at is None) == (not self.along):
            raise ValueError("give either at = [x, z], or along = [[x, z], [x, z], ...]")
        return self

    @property
    def spots(self) -> list[list[float]]:
        return self.along or [self.at or []]


class Landmark(Outline):
    kind: Literal["shelf", "drop_off", "canyon", "overhang", "pillar", "arch", "cave"]
    name: Name | None = None
    height_m: float = Field(12, ge=1, le=400)
    """How far it rises or falls. For a cave, how far under the seabed a point with no y lies."""
    overhang_m: float | None = Field(None, ge=0, le=40)
    """How far its wall is cut back under the rim."""
    rooms: list[Annotated[float, Field(ge=0, le=60)]] = Field([], max_length=256)
    """For a cave, the radius of a room at each of its points, or 0."""
    branches: int = Field(0, ge=0, le=32)
    """For a cave, how many blind side passages it has."""

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        count, is_tube = len(self.spots), self.kind in ("cave", "arch")
        if self.kind == "arch" and count != 2:
            raise ValueError("an arch stands on two feet; give along = [[x, z], [x, z]]")
        if self.kind in ("cave", "canyon") and count < 2:
            raise ValueError(f"a {self.kind} runs between places; give along = [[x, z], [x, z], ...]")
        if self.kind != "cave" and (self.rooms or self.branches):
            raise ValueError("rooms and branches are for a cave; remove them")
        if self.kind != "cave" and any(len(spot) == 3 for spot in self.spots):
            raise ValueError(f"a {self.kind} stands on the seabed; give [x, z], and its height as height_m")
        if self.rooms and len(self.rooms) != count:
            raise ValueError(f"rooms has {len(self.rooms)} radii, and along has {count} points; give 0 for no room")
        if is_tube and (self.overhang_m is not None or self.radius_m > 40):
            raise ValueError(f"a {self.kind} has no overhang_m, and its radius_m is at most 40")
        return self


class Region(Outline):
    kind: BiomeName
    residents: bool = True
    """Whether the biome's own animals live here, beside those that the scenario lists."""


class Route(Model):
    """A way that must be open. Rock that is in the way is tunnelled."""

    name: Name | None = None
    along: list[Spot] = Field(min_length=2, max_length=256)
    radius_m: float = Field(0.5, ge=0.1, le=14)
    """Of the body that must pass."""
