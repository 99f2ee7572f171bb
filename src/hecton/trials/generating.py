"""Making a game from a seed. The ranges reach well past what a sensible game would do."""

import math
import random
from collections.abc import Mapping
from functools import cache
from typing import Any

from hecton.ai.cognition.species import Input
from hecton.ai.cognition.species_file import BUILT_IN
from hecton.ai.intent_table import Intent
from hecton.ai.sense_table import Sense
from hecton.ai.vocabulary import TICK_HZ
from hecton.files.models import read_toml
from hecton.trials.games import Game, Manner, Player, Point, Whim

MOST_PLAYERS = 16
_SPECIES_RANGES = {
    "radius_m": (0.05, 6),
    "cruise_m_s": (0.3, 8),
    "turn_deg_s": (15, 1440),
    "memory_s": (1, 120),
    "commitment_s": (0.01, 10),
    "hunger_s": (5, 600),
    "stamina_s": (2, 300),
    "patience_s": (0.5, 20),
    "territory_m": (3, 200),
    "standoff_m": (0.5, 30),
    "call_m": (10, 200),
    "strike_m": (0.3, 15),
    "damage": (0.03, 1),
    "wind_up_s": (0.1, 2),
    "strike_s": (0.1, 1),
    "recovery_s": (0.1, 10),
    "poise": (0.002, 0.3),
    "poise_s": (0.1, 60),
    "tokens": (0.5, 6),
}
_PACING_RANGES = {
    "tokens_per_minute": (0.5, 30),
    "cooldown_s": (1, 60),
    "provocation": (2, 20),
    "decay_max_s": (3, 40),
    "longest_encounter_s": (10, 300),
    "warning_lead_s": (3, 8),
    "least_wind_up_s": (0.2, 2),
    "least_bite_gap_s": (0.5, 10),
    "hit_lag_s": (0.05, 1),
    "group_m": (10, 200),
    "way_out_s": (5, 60),
}


class _Dice(random.Random):
    def scale(self, low: float, high: float) -> float:
        """Evenly over orders of magnitude."""
        return round(math.exp(self.uniform(math.log(low), math.log(high))), 3)

    def some(self, ranges: Mapping[str, tuple[float, float]], share: float) -> dict[str, float]:
        return {key: self.scale(*span) for key, span in ranges.items() if self.random() < share}

    def place(self, size_m: Point, near: Point | None = None, within_m: float = 0.0) -> Point:
        spot = (
            [self.uniform(0, side) for side in size_m]
            if near is None
            else [at + self.uniform(-within_m, within_m) for at in near]
        )
        x, y, z = (round(min(max(at, 6.0), side - 2.0), 1) for at, side in zip(spot, size_m, strict=True))
        return x, y, z

    def curve(self) -> list[list[float]]:
        return [
            [step / 20, self.choice((0.0, 1.0, round(self.random(), 2)))]
            for step in sorted(self.sample(range(21), self.randint(1, 4)))
        ]


@cache
def _shipped() -> list[dict[str, Any]]:
    return list(read_toml(BUILT_IN)["species"])


def _species(dice: _Dice, number: int) -> dict[str, Any]:
    """A shipped species, retuned a little or out of all recognition, and sometimes with a mind made at random."""
    shipped = _shipped()[0 if number == 1 else dice.randrange(len(_shipped()))]
    species: dict[str, Any] = shipped | {
        "id": number,
        "name": f"kind_{number}",
    }
    species |= dice.some(_SPECIES_RANGES, dice.choice((0, 0.3, 1)))
    species["burst_m_s"] = max(species["cruise_m_s"], round(species["cruise_m_s"] * dice.uniform(1, 5), 2))
    if dice.random() < 0.3:
        species["senses_m"] = {sense.name: dice.scale(3, 200) for sense in Sense if dice.random() < 0.7}
        species["appeal"], species["dread"] = (
            {sense.name: round(dice.random(), 2) for sense in Sense if dice.random() < share} for share in (0.8, 0.2)
        )
    if dice.random() < 0.3:
        species["intents"] = {
            intent.name: {
                "weight": dice.scale(0.1, 2),
                "curves": {read.name: dice.curve() for read in dice.sample(list(Input), dice.randint(0, 2))},
            }
            for intent in Intent
            if dice.random() < 0.7
        }
    return species


def _player(dice: _Dice, start: Point, rudeness: float) -> Player:
    manners = sum(manner for manner in Manner if dice.random() < (0.5 if manner == Manner.WANDERS else rudeness))
    return Player(
        start=start,
        radius_m=0.4 if dice.random() < 0.5 else dice.scale(0.1, 12),
        speed_m_s=dice.scale(0.3, 15),
        view_m=dice.scale(8, 120),
        view_deg=dice.scale(30, 360),
        hearing_m=dice.scale(25, 200),
        lamp=dice.choice((0.0, 0.3, 1.0)),
        noise=dice.choice((0.0, 0.3, 0.8, 0.8, 2.0)),
        health=dice.choice((1.0, 1.0, 0.5, 0.1)),
        manners=Manner(manners),
        key=dice.getrandbits(31),
    )


def generate(seed: int) -> Game:
    dice = _Dice(seed)
    size_m = (dice.choice((96, 160, 256, 640)), dice.choice((32, 48, 80)), dice.choice((96, 160)))
    camps = [dice.place(size_m) for _ in range(dice.randint(1, 3))]
    species = tuple(_species(dice, number + 1) for number in range(dice.randint(1, 5)))
    rudeness, players = dice.choice((0, 0.1, 0.3)), round(dice.scale(0.6, MOST_PLAYERS + 0.49))
    pacing = dice.some(_PACING_RANGES, dice.choice((0, 0.5))) | {"difficulty": round(dice.random(), 2)}
    if dice.random() < 0.5:
        pacing |= {"relax_min_s": 5, "relax_max_s": 10}

    def near_a_camp(within_m: float) -> Point:
        return dice.place(size_m, dice.choice(camps), within_m)

    return Game(
        seed=seed,
        ticks=round(dice.scale(60, 300) * TICK_HZ),
        quality=dice.choice((0.0, 0.15, 0.45, 1.0)),
        size_m=size_m,
        voxel_m=4.0 if size_m[0] > 200 else 2.0,
        depth_m=dice.choice((-8, 0, 60, 560)),
        visibility_m=dice.scale(15, 150),
        whims=Whim(sum(whim for whim in Whim if dice.random() < 1.5 * rudeness)),
        pacing=pacing,
        species=species,
        rocks=tuple(
            (near_a_camp(40), (dice.scale(2, 40), dice.scale(2, 40), dice.scale(2, 40)))
            for _ in range(dice.choice((0, 4, 16)))
        ),
        sites=tuple((dice.choice(("lair", "forage", "refuge")), near_a_camp(60)) for _ in range(dice.randint(0, 6))),
        schools=tuple(near_a_camp(30) for _ in range(dice.randint(0, 2))),
        residents=tuple(
            (dice.randint(1, len(species)), near_a_camp(dice.choice((8, 50)))) for _ in range(round(dice.scale(1, 40)))
        ),
        players=tuple(_player(dice, near_a_camp(12), rudeness) for _ in range(players)),
    )
