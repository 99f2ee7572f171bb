"""Why creatures did what they did in a recording, found by running it again."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hecton.ai.cognition.creatures import index_of
from hecton.ai.events import EVENTS
from hecton.ai.explain.asking import Why, why, why_in_words
from hecton.ai.views import CreatureFlags
from hecton.ai.vocabulary import TICK_HZ, is_creature
from hecton.data.arena import Arena
from hecton.files import InputError, nearest
from hecton.review.capture import Capture
from hecton.review.evidence import Evidence
from hecton.review.recorder import Tape
from hecton.review.recording import Recording, tick_of
from hecton.review.replay import first_difference, run_logged
from hecton.review.story import seconds, species_by_creature

MOST_REASONS = 2500
NEAR_M = 60.0
FAR_EVERY = 8
"""A report explains a creature that is far from the first target this many times more seldom."""
Rerun = Callable[[int], Arena]
"""It runs on to a tick, which never goes back, and gives the world as it then stood."""


def rerun_of(recording: Recording) -> Rerun:
    arena = recording.start.copy()
    tape = Tape(arena)

    def run_to(tick: int) -> Arena:
        run_logged(arena, tape, recording.commands, tick)
        return arena

    return run_to


def reasons(recording: Recording, rerun: Rerun) -> dict[str, Any]:
    """For a page: the distinct `lines`; and by creature, each explained second with the numbers of its lines."""
    tracks = recording.in_level_space(recording.tracks[recording.tracks["species"] != 0])
    tracks = tracks[tracks["flags"] & CreatureFlags.DEAD == 0]
    ticks, samples = np.unique(tracks["tick"].astype(np.int64), return_inverse=True)
    diver = Evidence(recording).targets(np.zeros(len(ticks), np.int64), ticks).position[samples]
    every = np.where(np.linalg.norm(tracks["position"] - diver, axis=1) < NEAR_M, 1, FAR_EVERY)
    every *= max(2, int(np.ceil((1 / every).sum() / MOST_REASONS)))
    lines: dict[str, int] = {}
    told: dict[int, list[Any]] = {}
    for tick, creature in tracks[samples % every == 0][["tick", "party"]][: 2 * MOST_REASONS].tolist():
        arena = rerun(tick)
        numbers = [
            lines.setdefault(line, len(lines)) for line in why_in_words(arena, index_of(arena, creature)).split("\n")
        ]
        told.setdefault(creature, []).append([seconds(tick), *numbers])
    return {"lines": list(lines), "told": told}


def _creature_named(recording: Recording, asked: int | str, arena: Arena) -> int:
    """By its id, or by its species if only one of those is there. `director` and 0 are no creature."""
    there = {
        creature: name for creature, name in species_by_creature(recording).items() if index_of(arena, creature) >= 0
    }
    word = str(asked).casefold()
    if word in ("0", "director"):
        return 0
    found = [creature for creature, name in there.items() if word in (str(creature), name.casefold())]
    if len(found) == 1 and is_creature(found[0]):
        return found[0]
    listed = ", ".join(f"{creature} ({there[creature]})" for creature in (found or list(there))[:20]) or "none"
    if found:
        raise InputError(f"--why {asked}: there are several at that moment; give one of {listed}")
    hint = "" if word.isdigit() or not there else f"{nearest(word, set(there.values()))} "
    raise InputError(f"--why {asked}: no such creature was there at that moment; {hint}those that were: {listed}")


def why_at(capture: Capture, creature: int | str, second: float) -> Why:
    recording = capture.recording
    first, last = tick_of(recording.start), recording.last_tick
    if not first / TICK_HZ <= second <= last / TICK_HZ + 5e-4:
        raise InputError(f"--at is {second:g}, and the capture runs from {seconds(first):g} to {seconds(last):g} s")
    tick, arena = min(last, max(first + 1, round(second * TICK_HZ))), recording.start.copy()
    tape = Tape(arena)
    run_logged(arena, tape, recording.commands, tick)
    again = recording.in_level_space(tape.records(EVENTS))
    parted = first_difference(
        recording.events[recording.events["tick"] <= tick], again[again["tick"] > recording.first_tick]
    )
    if parted is not None or capture.revision is None:
        raise InputError(
            "the capture was made by another version of the AI, which this one cannot retrace past "
            f"{seconds(parted or first):g} s; explain it with the version that made it, or record it again"
        )
    chosen = _creature_named(recording, creature, arena)
    return why(arena, index_of(arena, chosen))
