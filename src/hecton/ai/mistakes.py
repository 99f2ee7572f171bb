"""Species that load, but cannot do what their designer meant. Each finding is a sentence with the key to change."""

import itertools
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.species import Diet
from hecton.ai.cognition.species_file import species_names
from hecton.ai.director.settings import Pacing
from hecton.ai.intent_table import INTENT_ROWS, About, Intent, IntentTrait, intents_with
from hecton.ai.navigation import Level, PathStatus
from hecton.ai.sense_table import SENSE_ROWS, Sense, SenseTrait

DEN_M = 8.0
"""A body is out of its den once it can get this far, or twice its length."""
_STRIKING = intents_with(IntentTrait.STRIKES)
_CALLING = [intent for intent in intents_with(IntentTrait.HOSTILE) if intent not in _STRIKING]
_HUNTED_BY = np.array([not row.traits & SenseTrait.SCENT for row in SENSE_ROWS.values()])
_WAYS = np.array([way for way in itertools.product((0, 1, -1), repeat=3) if any(way)], float)
_WAYS /= np.linalg.norm(_WAYS, axis=1, keepdims=True)


class DesignWarning(UserWarning):
    """Something in a species or a scenario that will not do what it seems meant to."""


def _has(species: Any, intents: Iterable[int]) -> bool:
    return bool(species["intents"]["weight"][list(intents)].any())


def _is_armed(species: Any) -> bool:
    return bool(species["damage"] > 0) and _has(species, _STRIKING)


def _eats(hunter: Any, other: Any) -> bool:
    return bool(hunter["diet"] & Diet.CREATURES) and bool(hunter["rank"] > other["rank"])


def _curves(scoring: Any) -> dict[int, tuple[Any, Any]]:
    return {
        int(c["input"]): (c["x"][: c["points"]], c["y"][: c["points"]]) for c in scoring["curves"][: scoring["count"]]
    }


def _best_ratio(ours: Any, theirs: Any) -> float:
    """The most that one score can be, as a multiple of another. Each input counts by itself, so each is tried alone."""
    ratio, curves, others = float(ours["weight"]) / float(theirs["weight"]), _curves(ours), _curves(theirs)
    for read in curves.keys() | others.keys():
        own, other = (each.get(read, ([0.0], [1.0])) for each in (curves, others))
        corners = np.unique([0.0, 1.0, *own[0], *other[0]])
        inputs = np.concatenate([corners, (corners[1:] + corners[:-1]) / 2])
        above, below = np.interp(inputs, *own), np.interp(inputs, *other)
        ratio *= float((above / np.maximum(below, 1e-12)).max())
    return ratio


def _is_open_whenever(rival: Intent, intent: Intent) -> bool:
    row = INTENT_ROWS[rival]
    is_plain = not row.traits & (IntentTrait.STRIKES | IntentTrait.TAKES_TURNS)
    is_alike = row.about == INTENT_ROWS[intent].about and not INTENT_ROWS[intent].traits & IntentTrait.WAITS
    return is_plain and (row.about == About.NOTHING or bool(row.traits & IntentTrait.WAITS) or is_alike)


def _lacks(species: Any, table: NDArray[Any], intent: Intent) -> str:
    """What it would need, to have anything for that intent to be about."""
    row, senses = INTENT_ROWS[intent], species["senses_m"][: len(Sense)] > 0
    has_quarry = (senses & _HUNTED_BY & (species["appeal"][: len(Sense)] > 0)).any() or any(
        _eats(species, other) for other in table
    )
    if row.traits & IntentTrait.STRIKES and species["damage"] == 0:
        return "it has no bite; give it damage"
    if row.about in (About.QUARRY, About.TRAIL) and not (has_quarry or row.traits & IntentTrait.WAITS):
        return "nothing is ever its quarry; give appeal to one of its senses_m that is not a scent"
    if row.about == About.TRAIL and not _has(species, _CALLING):
        return "it never takes up a trail; give it stalk, defend or lure"
    if row.about == About.FOOD and not species["diet"] & (Diet.FORAGE | Diet.SCHOOLS):
        return "it has nothing to feed on; add forage or schools to eats"
    if row.about == About.CARRION and not (species["diet"] & Diet.CARRION and senses[Sense.BLOOD]):
        return "it finds no carcass; add carrion to eats, and blood to senses_m"
    return "it learns no trick; give it learning" if row.about == About.TRICK and species["learning"] == 0 else ""


def _hopeless_intents(species: Any, table: NDArray[Any]) -> Iterator[str]:
    listed = {
        intent: scoring for intent, scoring in zip(Intent, species["intents"], strict=True) if scoring["weight"] > 0
    }
    for intent, scoring in listed.items():
        name, cause = intent.name.lower(), _lacks(species, table, intent)
        if not cause and not all(y.any() for _, y in _curves(scoring).values()):
            cause = f"one of its curves is 0 throughout; change intents.{name}.curves"
        for rival, theirs in () if cause or intent == Intent.IGNORE else listed.items():
            if rival != intent and _is_open_whenever(rival, intent) and _best_ratio(scoring, theirs) < 1:
                cause = f"{rival.name.lower()} always scores more; raise intents.{name}.weight"
        if cause:
            yield f"{name} can never win, because {cause}"


def _unheard(species: Any) -> Iterator[str]:
    if not _is_armed(species):
        return
    circles_only = not _has(species, set(_CALLING) - {Intent.STALK})
    if not _has(species, _CALLING):
        yield "it can never attack a target, because it never calls; give it stalk, defend or lure"
    elif species["call_m"] == 0:
        yield "it can never attack a target, because its warning is never heard; raise call_m"
    elif circles_only and species["call_m"] < species["standoff_m"]:
        yield f"it circles at {species['standoff_m']:g} m, where it is not heard; raise call_m or lower standoff_m"


def _unstaged(species: Any, pacing: Pacing) -> Iterator[str]:
    most = pacing.token_budget * (1.0 if pacing.tokens_per_minute else 0.5)
    if species["tokens"] > most > 0:
        cause = f"it costs {species['tokens']:g} tokens and the Director never has over {most:g}"
        yield f"it can never be staged, because {cause}; lower tokens or raise director.token_budget"
    elif species["tokens"] > 0 and species["damage"] >= 1:
        yield "it can never be staged, because one bite would kill; lower damage"


def _uneaten(species: Any, table: NDArray[Any]) -> Iterator[str]:
    hunters = [other for other in table if _is_armed(other)]
    is_prey = (
        not _is_armed(species) and species["diet"] == Diet.FORAGE and _has(species, intents_with(IntentTrait.SHIES))
    )
    if is_prey and hunters and not any(_eats(hunter, species) for hunter in hunters):
        yield f"nothing eats it; give a hunter creatures in eats, and a rank above {species['rank']}"


def species_mistakes(table: NDArray[Any], pacing: Pacing) -> list[str]:
    return [
        f"{name}: {mistake}"
        for species, name in zip(table, species_names(table).values(), strict=True)
        for mistake in (
            *_hopeless_intents(species, table),
            *_unheard(species),
            *_unstaged(species, pacing),
            *_uneaten(species, table),
        )
    ]


def _can_leave(level: Level, den: NDArray[Any], radius_m: float, far_m: float) -> bool:
    around = den + np.concatenate([_WAYS * far_m, _WAYS * (3.0 * far_m)])  # the nearer may all be in rock
    ends = [end for end in around if level.contains(end) and level.fits(end, radius_m)]
    if any(level.segment_clear(den, end, radius_m) for end in ends):
        return True
    return any(level.find_path(den, end, radius_m, weight=3.0).status == PathStatus.FOUND for end in ends)


def den_mistake(level: Level, species: Any, den: Sequence[float]) -> str:
    """Why a body cannot get out of a place from which a point could, or nothing."""
    radius_m, far_m = float(species["berth_m"]), max(DEN_M, min(2.0 * float(species["length_m"]), 4 * DEN_M))
    water, start = np.array(level.snap(den, 0.0)), np.array(level.snap(den, radius_m))
    is_placed = level.fits(start, radius_m)
    if (is_placed and _can_leave(level, start, radius_m, far_m)) or not _can_leave(level, water, 0.0, far_m):
        return ""
    place = ", ".join(f"{part:.0f}" for part in den)
    keys = "radius_m" if radius_m == species["radius_m"] else "radius_m and turn_radius_m"
    return f"it cannot leave its den at ({place}) with no way {2 * radius_m:.2g} m wide; widen one, or lower {keys}"


def lair_mistakes(level: Level, table: NDArray[Any]) -> list[str]:
    """The level's dens are lairs, at which the Director stages any hunter that fits."""
    return [
        f"{name}: {mistake}"
        for species, name in zip(table, species_names(table).values(), strict=True)
        for den in level.features.dens
        if species["tokens"] > 0 and level.fits(den.position, float(species["radius_m"]))
        if (mistake := den_mistake(level, species, den.position))
    ]


def warn_of(mistakes: Iterable[str], source: object) -> None:
    for mistake in mistakes:
        warnings.warn(f"{source}: {mistake}", DesignWarning, stacklevel=3)
