"""`Dive`: one run of the sample game, recorded as it goes."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from hecton.ai.director.state import RULES, PacingRules
from hecton.ai.persistence import dump_faults, pack_world, restore_world
from hecton.ai.state import WORLD
from hecton.ai.world import World
from hecton.data.arena import Arena
from hecton.data.container import Container, unpack_container
from hecton.data.hashing import hash_text, truth_hash
from hecton.data.records import rows
from hecton.data.saves import SAVE_FORMAT, read_save, replace_save
from hecton.data.stored import json_in, json_section
from hecton.dive.released import HOST
from hecton.dive.setup import Chart, new_arena, objective_names
from hecton.dive.shoals import NoFish
from hecton.dive.state import CONTROLS, DIVER, HAPPENINGS, Outcome
from hecton.dive.streaming import advance
from hecton.dive.styles import OWN_SUFFIX, STYLE, style_of
from hecton.dive.tick import run_dive
from hecton.files import InputError
from hecton.kernel.allocations import allocation_count
from hecton.kernel.arena import SLOTS
from hecton.review.capture import checkpoint
from hecton.review.recorder import CHECKPOINT_TICKS, Tape
from hecton.review.recording import Recording, tick_of
from hecton.scenario.description import Scenario
from hecton.scenario.stage import Stage


@dataclass(frozen=True)
class Title:
    """The names that go with a dive's state."""

    scenario: str
    bot: str
    objectives: list[str]


class Dive:
    def __init__(self, arena: Arena, title: Title, *, checkpoints: bool = True) -> None:
        self.arena, self.title = arena, title
        self.world = World._over(arena)
        self.fish = NoFish(arena)
        self.step_seconds, self.allocations = 0.0, 0
        self.dump_dir: Path | None = None
        self.dumps: list[Path] = []
        self.inputs: list[tuple[NDArray[Any] | None, int]] = []
        """The controls, or None for a bot's, and the ticks that they were held for."""
        self._checkpoints = checkpoints
        self._first: Arena | None = None
        self._tape: Tape | None = None

    @classmethod
    def start(cls, stage: Stage, bot: str, seed: int, quality: float, chart: Chart | None = None) -> "Dive":
        dive = cls(new_arena(stage, seed, quality, chart), Title(stage.settings.name, bot, objective_names(stage)))
        dive.hand_to(bot)
        return dive

    @classmethod
    def load(cls, path: Path) -> "Dive":
        return cls._opened(read_save(path))

    @classmethod
    def from_bytes(cls, saved: bytes, source: str) -> "Dive":
        return cls._opened(unpack_container(saved, source, {"save": SAVE_FORMAT}))

    @classmethod
    def _opened(cls, file: Container) -> "Dive":
        arena, named = restore_world(file, HOST), json_in(file, "title")
        try:
            return cls(
                arena, Title(str(named["scenario"]), str(named["bot"]), [str(name) for name in named["objectives"]])
            )
        except (KeyError, TypeError):
            raise InputError(f"{file.source}: is damaged: its title is incomplete") from None

    def variant(self, bot: str, seed: int) -> "Dive":
        """A copy of this dive as it stands, with another bot and seed, and no checkpoints."""
        dive = Dive(self.arena.copy(), self.title, checkpoints=False)
        dive.arena.view(WORLD)["seed"] = seed
        dive.hand_to(bot)
        return dive

    def hand_to(self, bot: str) -> None:
        """Choose who plays, before the first step."""
        self.arena.view(STYLE)[:] = style_of(bot)
        self.title = replace(self.title, bot=bot if bot.casefold().endswith(OWN_SUFFIX) else bot.casefold())

    def retune(self, scenario: Scenario) -> None:
        """Take a scenario's species and Director settings, before the first step."""
        self.arena.view(RULES)[:] = rows(PacingRules, **scenario.settings.director.model_dump())
        self.world._adopt(scenario.species)

    def show_fish(self, backend: type[NoFish]) -> None:
        """Give the schools single fish, before the first step. `arena` and `world` are replaced."""
        self.fish = backend(self.arena)
        self.arena, self.world = self.fish.arena, World._over(self.fish.arena)

    def to_bytes(self) -> bytes:
        return pack_world(self.arena, [json_section("title", asdict(self.title))])

    def save(self, path: Path) -> None:
        replace_save(path, self.to_bytes())

    @property
    def tick(self) -> int:
        return tick_of(self.arena)

    @property
    def seed(self) -> int:
        return int(self.arena.view(WORLD)[0]["seed"])

    @property
    def diver(self) -> Any:
        return self.arena.view(DIVER)[0].copy()

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.arena.view(DIVER)[0]["outcome"])

    def state_hash(self) -> str:
        return hash_text(truth_hash(self.arena, 0, SLOTS))

    def _recording_from_here(self) -> Tape:
        """The recording begins at the first step, so that all set-up before it is part of the first state."""
        if self._tape is None:
            self._first, self._tape = self.arena.copy(), Tape(self.arena, (HAPPENINGS,))
            run_dive(self.arena, 0)  # loads the compiled code, outside the timing and the count
            self.fish.warm_up()
        return self._tape

    def _advance(self, count: int) -> None:
        for done in range(0, count, self.fish.frame_ticks):
            ticks = min(self.fish.frame_ticks, count - done)
            advance(self.arena, ticks)
            self.fish.step(ticks)

    def run(self, last_tick: int, controls: NDArray[Any] | None = None) -> None:
        """Step to `last_tick`, or to the end of the dive. A person's `controls` are held all the while."""
        tape = self._recording_from_here()
        stride = math.gcd(tape.patience_ticks, CHECKPOINT_TICKS)
        self.inputs.append((None if controls is None else controls.copy(), last_tick - self.tick))
        if controls is not None:
            self.arena.view(CONTROLS)[:] = controls
        while self.tick < last_tick and self.outcome == Outcome.STOPPED:
            count = min(last_tick - self.tick, stride - self.tick % stride)
            allocated, began = allocation_count(), time.perf_counter()
            self._advance(count)
            self.step_seconds += time.perf_counter() - began
            self.allocations += allocation_count() - allocated
            if self.tick % stride == 0:
                tape.drain()
            if self._checkpoints and self.tick % CHECKPOINT_TICKS == 0:
                tape.checkpoints.append(checkpoint(self.arena))
            if self.dump_dir and (dump := dump_faults(self.arena, self.dump_dir)):
                self.dumps.append(dump)

    def rewound(self, tick: int) -> Arena:
        """A new arena, as this dive stood on an earlier tick."""
        return self.rerun()(tick)

    def rerun(self) -> Callable[[int], Arena]:
        """A function that runs a new arena on to a tick, as this dive ran, and gives it."""
        self._recording_from_here()
        assert self._first
        arena, inputs = self._first.copy(), list(self.inputs)
        ends = list(accumulate((count for _, count in inputs), initial=tick_of(arena)))[1:]

        def run_to(tick: int) -> Arena:
            for number in range(bisect_right(ends, tick_of(arena)), min(bisect_left(ends, tick) + 1, len(inputs))):
                if (controls := inputs[number][0]) is not None:
                    arena.view(CONTROLS)[:] = controls
                advance(arena, min(ends[number], tick) - tick_of(arena))
            return arena

        return run_to

    def recording(self) -> Recording:
        return self._recording_from_here().recording()

    def happenings(self) -> NDArray[Any]:
        return self._recording_from_here().records(HAPPENINGS)

    def capture(self) -> bytes:
        """The world's side of the dive, for `hecton inspect`."""
        return self._recording_from_here().capture()
