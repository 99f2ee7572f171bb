"""From a dive and a camera to a frame."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.dive.session import Dive
from hecton.dive.state import Button
from hecton.play.audio import Mixer
from hecton.play.cast import Cast
from hecton.play.cues import Cues
from hecton.play.debug import Debug
from hecton.play.hud import draw_hud, draw_panel, ping_m
from hecton.play.overlay import Overlay
from hecton.play.planning import Plan, Shot
from hecton.play.roaming import Roaming
from hecton.play.sight import Watcher
from hecton.play.view import Camera
from hecton.scenario.stage import Stage
from hecton.terrain.biomes import water_of
from hecton.terrain.noise import ramp

if TYPE_CHECKING:
    from hecton.play.drawing.renderer import Renderer

ADAPT_S, CUT_M = 0.8, 5.0


@dataclass
class Shown:
    """What lies over the picture."""

    hud: bool = True
    """Without it the camera is not the diver's, and carries its own lamp."""
    keys: bool = True
    debug: bool = False
    panel: Sequence[str] = ()


class Presenter:
    def __init__(self, renderer: "Renderer", stage: Stage, roaming: Roaming | None = None) -> None:
        """A stage whose level is in tiles has its scenery from `roaming`."""
        self._roaming = roaming
        self.renderer, self.planner, self.stage = renderer, renderer.planner, stage
        self.mixer, self._ui = Mixer(self.planner.scenery.sounds()), Overlay(self.planner.scenery.advances)
        self._frame_ms = 0.0
        self._last_water: tuple[Array, Array] | None = None

    def follow(self, dive: Dive) -> None:
        self._watcher, self._debug, self.cues = Watcher(dive), Debug(dive), Cues()
        self._cast = Cast(self.planner, self.stage)
        self.renderer.follow(dive.world)

    def look_from(self, eye: Array) -> None:
        """Bring in the scenery round the eye, if it is streamed."""
        if self._roaming and (scenery := self._roaming.round(eye)):
            self.planner.show(scenery)

    def _water(self, camera: Camera, seconds: float) -> Array:
        """The biome's water, which the eye takes a moment to pass into. After a cut, it is there at once."""
        roofed = ramp(0.35, 0.05, self.planner.sky_at(camera.eye))
        here = water_of(self.stage.biomes.shares(camera.eye[:1], camera.eye[2:], roofed))[0]
        was_at, was = self._last_water or (camera.eye, here)
        share = 1.0 if math.dist(was_at, camera.eye) > CUT_M else min(1.0, seconds / ADAPT_S)
        self._last_water = camera.eye, was + (here - was) * share
        return self._last_water[1]

    def frame(self, camera: Camera, seconds: float, shown: Shown, between: float = 1.0) -> Plan:
        """`seconds` of the dive have passed since the last frame, and `between` of the latest tick."""
        self.look_from(camera.eye)
        began, sight = time.perf_counter(), self._watcher.look()
        for notice in self.cues.take(sight):
            self.mixer.play(notice)
        held = sight.diver["held"]
        self.mixer.listener = camera
        self.mixer.looping = ("sea", "cutter") if held & Button.CUT and not shown.panel else ("sea",)
        shot = Shot(camera, (sight.tick + between) / TICK_HZ, fade=0.6 if shown.panel else 1.0)
        shot.lamp = float(bool(held & Button.LAMP) or not shown.hud)
        shot.water = self._water(camera, seconds)
        if shown.hud:
            shot.ping_m = ping_m(sight)
            shot.hurt = max(0.0, 1 - (sight.tick - self.cues.hurt_tick) / TICK_HZ)
        self._cast.stage(shot, sight, between, seconds, in_hand=shown.hud)
        self._ui.begin(camera.aspect)
        if shown.hud and not shown.panel:
            draw_hud(self._ui, sight, self.cues, camera, self.planner.sea.surface_y, shown.keys and not shown.debug)
        if shown.debug:
            self._debug.draw(self._ui, sight, camera, self._frame_ms)
        if shown.panel:
            draw_panel(self._ui, shown.panel)
        shot.marks = self._ui.marks()
        plan = self.planner.plan(shot)
        self._frame_ms += 0.1 * (1e3 * (time.perf_counter() - began) - self._frame_ms)
        return plan

    def step_fish(self, camera: Camera, seconds: float) -> None:
        self._watcher.dive.world.set_camera(camera.eye, camera.axes[2])
        self.renderer.step_fish(seconds, camera)
