"""A recording of a world, from any host: where it began, every command it was given, and what came of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import CommandKind
from hecton.ai.state import WORLD
from hecton.data.arena import Arena


@dataclass(frozen=True)
class Recording:
    """Commands are as the host gave them. Positions in the rest are in the level's own space."""

    start: Arena
    """The world before the first recorded tick, with nothing queued. It is never stepped."""
    commands: NDArray[Any]
    events: NDArray[Any]
    tracks: NDArray[Any]
    """Every creature and school, twice a second."""
    pressure: NDArray[Any]
    """The Director's view, as often."""
    figures: Any
    """The `Figures` at the end, or None if they are not known."""
    first_tick: int
    """Events, tracks and pressure are whole from the tick after this one."""
    last_tick: int

    def command_positions(self) -> NDArray[np.float64]:
        """Each command's position in the level's own space."""
        return np.asarray(self.commands["position"] + origins(self.start, self.commands, np.arange(len(self.commands))))


def tick_of(arena: Arena) -> int:
    return int(arena.view(WORLD)[0]["tick"])


def origins(start: Arena, commands: NDArray[Any], numbers: NDArray[np.intp]) -> NDArray[np.float64]:
    """The host's origin once each of those commands has been applied. Number -1 is before the first."""
    moves = np.flatnonzero(commands["kind"] == CommandKind.ORIGIN)
    chosen = np.concatenate([start.view(WORLD)["origin"], commands["position"][moves].astype(float)])
    chosen[1:] += commands["direction"][moves]
    return chosen[np.searchsorted(moves, numbers, "right")] if len(moves) else chosen


def in_level_space(records: NDArray[Any], start: Arena, commands: NDArray[Any]) -> NDArray[Any]:
    wide = records.astype(
        [(name, "3f8" if name == "position" else records.dtype[name]) for name in records.dtype.names or ()]
    )
    moves = commands[commands["kind"] == CommandKind.ORIGIN]
    if len(moves) or start.view(WORLD)["origin"].any():
        wide["position"] += origins(start, moves, np.searchsorted(moves["tick"], records["tick"], "right") - 1)
    return wide
