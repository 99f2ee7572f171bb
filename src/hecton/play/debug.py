"""The designer's overlay: the Director, each creature's mind and path, and where a tick's time goes."""

import math
import time
from itertools import pairwise
from typing import Any

from hecton.ai.intent_table import Intent
from hecton.ai.sense_table import CAUSE_NAMES
from hecton.ai.tick import run_phases
from hecton.ai.vocabulary import TICK_HZ, Action, Pace, Reason
from hecton.data.buffers import Phase
from hecton.dive.session import Dive
from hecton.play.overlay import AMBER, CYAN, GREEN, PALE, RED, SHADE, WHITE, Overlay, faded
from hecton.play.sight import Sight
from hecton.play.view import Camera
from hecton.review.story import party_name

DRIVES = ("hun", "fear", "tire", "thr", "ter", "cur", "inj")
LANES = [phase for phase in Phase if Phase.MAINTENANCE <= phase <= Phase.TELEMETRY]
MOST_LISTED = 7


def time_lanes(dive: Dive) -> dict[str, float]:
    """Microseconds that each lane takes a tick, over the next second of a copy of the world."""
    arena, spent = dive.arena.copy(), dict.fromkeys(LANES, 0.0)
    run_phases(arena, 0, 0, 0)
    for _ in range(TICK_HZ):
        for lane in LANES:
            began = time.perf_counter()
            run_phases(arena, 0, int(lane), int(lane))
            called = time.perf_counter()
            run_phases(arena, 1, int(lane), int(lane))
            spent[lane] += time.perf_counter() - 2 * called + began
    return {lane.name.lower(): max(0.0, 1e6 * seconds / TICK_HZ) for lane, seconds in spent.items()}


class Debug:
    def __init__(self, dive: Dive) -> None:
        self._dive, self._timed_at = dive, -math.inf
        self._lanes: dict[str, float] = {}

    def _director(self, ui: Overlay, sight: Sight, frame_ms: float) -> None:
        if sight.tick > self._timed_at + 2 * TICK_HZ:
            self._lanes, self._timed_at = time_lanes(self._dive), sight.tick
        director = self._dive.world.director()
        lines = [
            f"Director: {Pace(director['phase']).name.lower()} ({Reason(director['reason']).name.lower()})",
            f"stress {director['stress']:.2f}    tokens {director['tokens']:.1f} of {director['token_budget']:.0f}",
            f"admitted {director['admitted']} of {director['admission_limit']}    tick {sight.tick}",
            f"Python {frame_ms:.1f} ms a frame",
        ]
        ui.box(20, 104, 262, 18 * (len(lines) + len(LANES)) + 22, SHADE)
        for row, line in enumerate(lines):
            ui.text(line, 30, 120 + 18 * row, 13, PALE if row else AMBER)
        for row, (lane, microseconds) in enumerate(self._lanes.items(), len(lines)):
            y = 124 + 18 * row
            ui.box(124, y - 3, 1 + min(90.0, 6 * microseconds), 6, CYAN)
            ui.text(lane, 30, y, 12, PALE)
            ui.text(f"{microseconds:.1f} us", 272, y, 12, PALE, 1)

    def _creature(self, ui: Overlay, sight: Sight, camera: Camera, creature: Any, row: int) -> None:
        number, world = int(creature["id"]), self._dive.world
        name, intent = f"{sight.species[int(creature['species'])]} {number}", Intent(creature["intent"]).name.lower()
        memories, colour = world.memories(number), RED if creature["damage"] else GREEN
        points = [ui.project(camera, point) for point in (creature["position"], *world.path(number))]
        for start, end in pairwise(points):
            if start and end:
                ui.stroke(*start, *end, faded(colour, 0.8))
                ui.dot(*end, 2.5, colour)
        if points[0]:
            ui.text(f"{name}: {intent}", points[0][0], points[0][1] - 26, 13, colour, 0.5)
        for memory in memories:
            if seen := ui.project(camera, memory["position"]):
                ui.ring(*seen, 3 + 7 * min(1.0, float(memory["strength"])), faded(AMBER, 0.6))
        if row >= MOST_LISTED:
            return
        x, y = ui.width - 322, 64 + 66 * row
        action = f", {Action(creature['action']).name.lower()}" * bool(creature["action"])
        subject = party_name(int(creature["subject"])) or ""
        ui.box(x - 8, y, 312, 62, SHADE)
        ui.text(f"{name}: {intent} {subject}{action} ({CAUSE_NAMES[creature['cause']]})", x, y + 12, 12, colour)
        for column, (drive, level) in enumerate(zip(DRIVES, creature["drives"].tolist(), strict=True)):
            ui.box(x + 42 * column, y + 23, 36, 4, faded(WHITE, 0.2))
            ui.box(x + 42 * column, y + 23, 36 * level, 4, CYAN)
            ui.text(drive, x + 42 * column, y + 35, 10, PALE)
        strongest = memories[(-memories["strength"]).argsort()[:3]]
        held = ", ".join(f"{CAUSE_NAMES[memory['cause']]} {memory['strength']:.2f}" for memory in strongest)
        ui.text(f"{len(memories)} in memory  {held}", x, y + 51, 11, AMBER)

    def draw(self, ui: Overlay, sight: Sight, camera: Camera, frame_ms: float) -> None:
        self._director(ui, sight, frame_ms)
        nearest = sorted(sight.creatures, key=lambda creature: math.dist(creature["position"], camera.eye))
        for row, creature in enumerate(nearest[:32]):
            self._creature(ui, sight, camera, creature, row)
