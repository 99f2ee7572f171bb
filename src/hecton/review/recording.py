"""A recording of a world, from any host: where it began, every command it was given, and what came of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.commands import CommandKind
from hecton.ai.state import WORLD
from hecton.data.arena import Arena


@dataclass(frozen=True)
class Recording:
    """Events' positions are in the level's own space. Those of commands and tracks are from the host's origin."""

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

    @cached_property
    def _origins(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The numbers of the commands that moved the origin; and the origin at the start, and after each."""
        moves = np.flatnonzero(self.commands["kind"] == CommandKind.ORIGIN)
        moved = self.commands["position"][moves].astype(float) + self.commands["direction"][moves]
        return moves, np.concatenate([self.start.view(WORLD)["origin"], moved])

    def origin_after(self, ticks: NDArray[Any]) -> NDArray[np.float64]:
        moves, origins = self._origins
        return origins[np.searchsorted(self.commands["tick"][moves], ticks, "right")]

    def command_positions(self, numbers: NDArray[np.intp]) -> NDArray[np.float64]:
        """The positions of those commands, in the level's own space."""
        moves, origins = self._origins
        return np.asarray(self.commands["position"][numbers] + origins[np.searchsorted(moves, numbers, "right")])

    def in_level_space(self, records: NDArray[Any]) -> NDArray[Any]:
        """A copy of events or tracks as the world published them, with positions in the level's own space."""
        wide = records.astype(
            [(name, "3f8" if name == "position" else records.dtype[name]) for name in records.dtype.names or ()]
        )
        wide["position"] += self.origin_after(records["tick"])
        return wide

    def with_events(self, published: NDArray[Any]) -> "Recording":
        return replace(self, events=self.in_level_space(published))


def tick_of(arena: Arena) -> int:
    return int(arena.view(WORLD)[0]["tick"])
