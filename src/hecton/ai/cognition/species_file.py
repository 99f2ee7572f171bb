"""Species as designers write them in TOML."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, model_validator

from hecton.ai.capacities import SPECIES_ROOM
from hecton.ai.cognition.species import (
    CURVE_POINTS,
    CURVES_PER_INTENT,
    LONGEST_ATTACK_S,
    LONGEST_RADII,
    MAX_SPECIES_ID,
    PITCH_DEG,
    POISE,
    POISE_S,
    REGROW_S,
    SEARCH_S,
    BodyFlags,
    Diet,
    Input,
    Species,
    Swim,
    complete_species,
)
from hecton.ai.intent_table import Intent
from hecton.ai.sense_table import Sense
from hecton.data.records import rows
from hecton.files import Model, load_toml
from hecton.files.models import keyed_by, matching
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.enums import Choice

BUILT_IN = Path(__file__).with_name("species.toml")
_species_at = raw_view(Species.shape)


def _keyed_by(choices: type[Choice], what: str) -> AfterValidator:
    return keyed_by(map(str.lower, choices.__members__), what)


def _rising(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if any(right[0] <= left[0] for left, right in pairwise(points)):
        raise ValueError("a curve's points must be in order of rising input")
    return points


Share = Annotated[float, Field(ge=0, le=1)]
Points = Annotated[list[tuple[Share, Share]], Field(min_length=1, max_length=CURVE_POINTS), AfterValidator(_rising)]
Feelings = Annotated[dict[str, Share], _keyed_by(Sense, "stimulus")]


class IntentSettings(Model):
    weight: float = Field(ge=0, le=10)
    curves: Annotated[dict[str, Points], Field(max_length=CURVES_PER_INTENT), _keyed_by(Input, "input")] = {}


class SpeciesSettings(Model):
    """`docs/species.md` explains each key."""

    id: int = Field(ge=1, le=MAX_SPECIES_ID)
    name: Annotated[str, matching(r"[A-Za-z][A-Za-z0-9_]{0,30}", "a letter and up to 30 letters, digits or _")]
    rank: int = Field(0, ge=0, le=100)
    eats: list[Literal["forage", "schools", "creatures", "carrion"]] = []
    tokens: float = Field(0, ge=0, le=1000)
    radius_m: float = Field(0.5, ge=0.05, le=10)
    cruise_m_s: float = Field(1.5, ge=0.05, le=50)
    burst_m_s: float = Field(4, ge=0.05, le=100)
    turn_deg_s: float = Field(120, ge=5, le=1440)
    swims: Literal["cruiser", "hoverer", "eel", "ray"] | None = None
    length_m: float | None = Field(None, ge=0.1, le=320)
    turn_radius_m: float | None = Field(None, ge=0.02, le=500)
    accel_m_s2: float | None = Field(None, ge=0.1, le=20000)
    pitch_deg: float = Field(PITCH_DEG, ge=5, le=85)
    breaches: bool = False
    company_m: float = Field(0, ge=0, le=100)
    search_s: float = Field(SEARCH_S, ge=1, le=600)
    lead: float = Field(0, ge=0, le=1)
    learning: float = Field(0, ge=0, le=1)
    regrow_s: float = Field(REGROW_S, ge=0, le=86400)
    memory_s: float = Field(20, ge=1, le=600)
    commitment_s: float = Field(2, ge=0, le=60)
    hunger_s: float = Field(300, ge=1, le=86400)
    stamina_s: float = Field(30, ge=1, le=86400)
    patience_s: float = Field(10, ge=0.5, le=600)
    territory_m: float = Field(30, ge=1, le=1000)
    standoff_m: float = Field(9, ge=0.5, le=100)
    call_m: float = Field(45, ge=0, le=1000)
    strike_m: float = Field(3, ge=0.1, le=50)
    damage: float = Field(0, ge=0, le=1)
    wind_up_s: float = Field(0.9, ge=0.1, le=2.5)
    strike_s: float = Field(0.5, ge=0.1, le=2.5)
    recovery_s: float = Field(2.5, ge=0.1, le=60)
    poise: float = Field(POISE, ge=0.002, le=1)
    poise_s: float = Field(POISE_S, ge=0, le=600)
    avoids_threat: float = Field(0, ge=0, le=10)
    avoids_light: float = Field(0, ge=0, le=10)
    avoids_noise: float = Field(0, ge=0, le=10)
    senses_m: Annotated[dict[str, Annotated[float, Field(ge=0, le=1000)]], _keyed_by(Sense, "stimulus")] = {}
    appeal: Feelings = {}
    dread: Feelings = {}
    intents: Annotated[dict[str, IntentSettings], _keyed_by(Intent, "intent")]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.burst_m_s < self.cruise_m_s:
            raise ValueError(f"burst_m_s ({self.burst_m_s}) is below cruise_m_s ({self.cruise_m_s}); raise it")
        if self.length_m and not 2 <= round(self.length_m / self.radius_m, 6) <= LONGEST_RADII:
            raise ValueError(
                f"length_m ({self.length_m}) must be 2 to {LONGEST_RADII} times radius_m ({self.radius_m})"
            )
        if self.wind_up_s + self.strike_s > LONGEST_ATTACK_S:
            raise ValueError(f"wind_up_s and strike_s together must be at most {LONGEST_ATTACK_S} s")
        return self


class SpeciesFile(Model):
    format: Literal[1] = 1
    species: list[SpeciesSettings] = Field(min_length=1, max_length=SPECIES_ROOM.most)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for what, values in (
            ("id", [str(s.id) for s in self.species]),
            ("name", [s.name.casefold() for s in self.species]),
        ):
            if twice := next((value for value in values if values.count(value) > 1), None):
                raise ValueError(f"two species have the {what} {twice!r}; each needs its own")
        return self


def _fill(row: Any, settings: SpeciesSettings) -> None:
    for key, value in settings:
        if type(value) in (int, float):
            row[key] = value
    row["body"] = BodyFlags.BREACHES * settings.breaches
    row["swim"] = Swim[(settings.swims or "unstated").upper()]
    row["name"][: len(settings.name)] = list(settings.name.encode())
    row["diet"] = sum(Diet[food.upper()] for food in set(settings.eats))
    for table in ("senses_m", "appeal", "dread"):
        for sense, value in getattr(settings, table).items():
            row[table][list(Sense).index(Sense[sense.upper()])] = value
    for intent, wanted in settings.intents.items():
        scoring = row["intents"][Intent[intent.upper()]]
        scoring["weight"], scoring["count"] = wanted.weight, len(wanted.curves)
        # In the order of `Input`, so that the order of keys in a file cannot change a rounding.
        for curve, name in zip(scoring["curves"], sorted(wanted.curves, key=lambda n: Input[n.upper()]), strict=False):
            points = wanted.curves[name]
            curve["input"], curve["points"] = Input[name.upper()], len(points)
            curve["x"][: len(points)], curve["y"][: len(points)] = zip(*points, strict=True)


@kernel
def _complete(address: int, count: int) -> None:
    for index in range(count):
        complete_species(_species_at(address, 0, count)[index])


def load_species(path: Path | str | NDArray[Any] | None = None) -> NDArray[Any]:
    """The `Species` records in a TOML file, or the built-in ones. Records are given back as they are."""
    if isinstance(path, np.ndarray):
        return path
    return species_table(load_toml(Path(path or BUILT_IN), SpeciesFile).species)


def species_table(listed: Sequence[SpeciesSettings]) -> NDArray[Any]:
    table = rows(Species, len(listed))
    for row, settings in zip(table, listed, strict=True):
        _fill(row, settings)
    _complete(table.ctypes.data, len(table))
    return table


def species_names(table: NDArray[Any]) -> dict[int, str]:
    """Each species' name, by its id."""
    return {int(row["id"]): row["name"].tobytes().rstrip(b"\0").decode(errors="replace") for row in table}
