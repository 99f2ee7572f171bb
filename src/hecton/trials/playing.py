"""Playing a generated game, and judging it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.species_file import SpeciesSettings, species_table
from hecton.ai.director.settings import Pacing
from hecton.ai.events import EventKind
from hecton.ai.integrity import world_is_sound
from hecton.ai.navigation import Level
from hecton.ai.vocabulary import TARGET_PARTY
from hecton.ai.world import World, build_arena
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.review.fairness import check_fairness
from hecton.review.recorder import Tape
from hecton.review.rules.violations import Violation
from hecton.review.story import seconds
from hecton.trials.games import Game
from hecton.trials.generating import generate
from hecton.trials.hosting import Seat, run_game

FLOOR_M = 4.0
STAGING_ROOM = 12
_LOGS = {"logged_events": 16384, "logged_commands": 24576}
"""Enough for ten seconds of sixteen players."""
COUNTED = {
    "strikes": EventKind.STRIKE,
    "bites": EventKind.DAMAGE,
    "refused_hits": EventKind.REFUSED_HIT,
    "displays": EventKind.DISPLAY,
    "spawns": EventKind.SPAWN,
    "ways_out": EventKind.WAY_OUT,
    "catastrophes": EventKind.CATASTROPHE,
}


def _level(game: Game) -> Level:
    solid = np.zeros([int(side / game.voxel_m) for side in game.size_m], bool)
    solid[:, : int(FLOOR_M / game.voxel_m)] = True
    for low, size in game.rocks:
        solid[
            tuple(
                slice(int(at / game.voxel_m), int((at + side) / game.voxel_m) + 1)
                for at, side in zip(low, size, strict=True)
            )
        ] = True
    return Level.from_voxels(solid, game.voxel_m)


def _seats(game: Game, level: Level) -> NDArray[Any]:
    seats = rows(Seat, len(game.players), back_tick=1)
    for seat, player in zip(seats, game.players, strict=True):
        for name, value in vars(player).items():
            seat[name] = value
        seat["position"] = seat["goal"] = seat["start"] = level.snap(player.start, player.radius_m)
        seat["full_health"] = player.health
    return seats


def play_game(game: Game) -> tuple[Arena, Tape]:
    """The world as the game ends, and all that happened in it."""
    level, table = _level(game), species_table([SpeciesSettings(**species) for species in game.species])
    room = {"creatures": len(game.residents) + STAGING_ROOM, "targets": len(game.players), "max_species": len(table)}
    arena = build_arena(level, table, Pacing(**game.pacing), game.seed, game.quality, room, host_dimensions=_LOGS)
    world, seats, tape = World._over(arena), _seats(game, level), Tape(arena)
    world.set_water(game.size_m[1] + game.depth_m, game.visibility_m, 35)
    for index, (kind, place) in enumerate(game.sites):
        world.set_site(index, kind, place)
    for index, place in enumerate(game.schools):
        world.set_school(index, place, 400, 4)
    for species, place in game.residents:
        world.spawn(species, place)
    for tick in range(0, game.ticks, tape.patience_ticks):
        run_game(arena, seats.ctypes.data, len(seats), int(game.whims), min(game.ticks, tick + tape.patience_ticks))
        tape.drain()
    return arena, tape


@dataclass(frozen=True)
class Trial:
    seed: int
    seconds: float
    targets: int
    counts: dict[str, int]
    """Of the things that make a game worth checking."""
    violations: list[Violation]


def try_game(game: Game) -> Trial:
    arena, tape = play_game(game)
    recording = tape.recording()
    found, events = check_fairness(recording).violations, recording.events
    if not world_is_sound(arena):
        found.append(Violation("unsound-world", seconds(game.ticks), 0, "it ended in a state that could not be loaded"))
    aimed = events[events["party"] >= TARGET_PARTY]
    kinds = {name: aimed["kind"] == kind for name, kind in COUNTED.items()}
    counts = {name: int(chosen.sum()) for name, chosen in kinds.items()}
    counts["spared_bites"] = int(aimed["detail"][kinds["bites"]].sum())
    return Trial(game.seed, seconds(game.ticks), len(game.players), counts, found)


def try_seeds(seeds: range, _threads: int = 1) -> list[Trial]:
    """This is what a worker runs."""
    return [try_game(generate(seed)) for seed in seeds]
