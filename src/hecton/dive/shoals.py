"""The dive's single fish. They are stepped between runs of ticks, and can change nothing."""

from typing import Any

from hecton.ai.swarm.fish import FISH, SHOALS
from hecton.ai.swarm.flocking import flock_fish
from hecton.ai.swarm.gpu import GpuSwarm, default_device
from hecton.ai.swarm.stepping import dropped_fish, prepare_fish, step_fish, with_fish
from hecton.ai.vocabulary import TICK_S
from hecton.ai.world import World
from hecton.data.arena import Arena
from hecton.files import InputError, nearest
from hecton.review.recorder import DRAIN_TICKS

FISH_ROOM = 32_768
"""A scenario with more fish than this shows a share of them."""


class NoFish:
    backend = "off"
    frame_ticks = DRAIN_TICKS
    """The most ticks in one frame of fish."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def warm_up(self) -> None:
        """Load the compiled code."""

    def step(self, ticks: int) -> None:
        """Follow the world through the ticks that it has just run."""

    def counts(self) -> tuple[int, int]:
        """The fish that there are, and those that the hash has dropped in all."""
        return 0, 0

    def summary(self) -> dict[str, Any]:
        count, dropped = self.counts()
        return {"backend": self.backend, "count": count, "dropped": dropped}


class CpuFish(NoFish):
    backend = "cpu"
    frame_ticks = 3

    def __init__(self, arena: Arena) -> None:
        super().__init__(with_fish(arena, FISH_ROOM))

    def warm_up(self) -> None:
        flock_fish(self.arena, 0, prepare_fish(self.arena, 0.0))

    def step(self, ticks: int) -> None:
        step_fish(self.arena, ticks * TICK_S)

    def counts(self) -> tuple[int, int]:
        return int(self.arena.entry(FISH)["count"]), dropped_fish(self.arena)


class GpuFish(NoFish):
    backend = "gpu"
    frame_ticks = 15
    """Submitting a frame costs far more than a tick does."""

    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        self._swarm = GpuSwarm(World._over(arena), FISH_ROOM)

    def warm_up(self) -> None:
        self._swarm.step(0.0)

    def step(self, ticks: int) -> None:
        self._swarm.step(ticks * TICK_S)

    def counts(self) -> tuple[int, int]:
        return int(self.arena.view(SHOALS)["count"].sum()), self._swarm.dropped


def fish_backend(name: str) -> type[NoFish]:
    """The back end of that name, if it can run here."""
    backends = {kind.backend: kind for kind in (CpuFish, GpuFish, NoFish)}
    if name.casefold() not in backends:
        raise InputError(f"--swarm is '{name}'; {nearest(name, backends)}")
    if backends[name.casefold()] is GpuFish:
        default_device()
    return backends[name.casefold()]
