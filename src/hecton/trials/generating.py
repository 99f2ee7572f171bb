"""Making a game from a seed. The ranges reach well past what a sensible game would do."""

import math
import random
from collections.abc import Mapping
from dataclasses import replace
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
_LIFE_RANGES = {
    "accel_m_s2": (1, 200),
    "pitch_deg": (5, 85),
    "company_m": (0.3, 20),
    "search_s": (1, 120),
    "lead": (0.05, 1),
    "learning": (0.05, 1),
    "regrow_s": (1, 300),
}
_BODY_KEYS = ("length_m", "turn_radius_m")
_FIRST_KINDS, _FIRST_INTENTS, _FIRST_INPUTS = 4, 9, 19
"""A game's outline draws on only these, and its lives on dice of their own, so that a seed keeps its outline."""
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

    def scoring(self, inputs: list[Input]) -> dict[str, Any]:
        return {
            "weight": self.scale(0.1, 2),
            "curves": {read.name: self.curve() for read in self.sample(inputs, self.randint(0, 2))},
        }


@cache
def _shipped() -> list[dict[str, Any]]:
    return list(read_toml(BUILT_IN)["species"])


def _with_a_life(dice: _Dice, species: dict[str, Any]) -> dict[str, Any]:
    """One of the later species in its place, now and then; a body of any proportions; and more to its mind."""
    if dice.random() < 0.3:
        species = dice.choice(_shipped()[_FIRST_KINDS:]) | {key: species[key] for key in ("id", "name")}
        species |= dice.some({key: _SPECIES_RANGES[key] for key in ("damage", "tokens", "standoff_m", "hunger_s")}, 0.4)
    elif dice.random() < 0.7 or species["radius_m"] not in [each["radius_m"] for each in _shipped()]:
        species = {key: value for key, value in species.items() if key not in _BODY_KEYS}
        radius_m = species["radius_m"]
        species |= dice.some(
            {"length_m": (2.1 * radius_m, min(31 * radius_m, 60)), "turn_radius_m": (0.5 * radius_m, 8 * radius_m)}, 0.6
        )
        species |= {"swims": dice.choice(("cruiser", "hoverer", "eel", "ray"))}
    else:
        species = {key: value for key, value in species.items() if key not in _BODY_KEYS}
    species |= dice.some(_LIFE_RANGES, dice.choice((0, 0.3, 1)))
    if dice.random() < 0.3:
        added = {
            intent.name: dice.scoring(list(Input)) for intent in list(Intent)[_FIRST_INTENTS:] if dice.random() < 0.5
        }
        kept = {name: scoring for name, scoring in species["intents"].items() if name.upper() not in added}
        species |= {"intents": kept | added, "eats": ["forage", "schools", "creatures", "carrion"]}
    return species


def _species(dice: _Dice, number: int) -> dict[str, Any]:
    """A shipped species, retuned a little or out of all recognition, and sometimes with a mind made at random."""
    shipped = _shipped()[0 if number == 1 else dice.randrange(_FIRST_KINDS)]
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
        intents, inputs = list(Intent)[:_FIRST_INTENTS], list(Input)[:_FIRST_INPUTS]
        species["intents"] = {intent.name: dice.scoring(inputs) for intent in intents if dice.random() < 0.7}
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
    game, dice = _outline(seed), _Dice(f"lives {seed}")
    return replace(
        game,
        species=tuple(_with_a_life(dice, species) for species in game.species),
        players=tuple(replace(player, hearing_m=0.0) if dice.random() < 0.05 else player for player in game.players),
        whims=game.whims | Whim.TIME if dice.random() < 0.3 else game.whims,
    )


def _outline(seed: int) -> Game:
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
        whims=Whim(sum(whim for whim in Whim if whim != Whim.TIME and dice.random() < 1.5 * rudeness)),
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
