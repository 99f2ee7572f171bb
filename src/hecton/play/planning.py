"""From all that moves in a frame to what must be uploaded and drawn. Nothing here touches a GPU."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.looks import made_by
from hecton.assets.scenery import SUN, Scenery
from hecton.play.culling import ROW, Batch, Stands
from hecton.play.models import Model
from hecton.play.view import HALF_HEIGHT, Camera
from hecton.scenery.detail import Detail

MOST_ACTORS, MOST_BONES, MOST_EMITTERS, MOST_MARKS, MOST_LIGHTS = 256, 16_384, 64, 8192, 4
MOST_STREAMED_STANDS = 150_000
SHADOW_M = 30.0
CLEARANCE_M, BANK_M, CAVE_M = 0.4, 4.0, 20.0
AWAY = (1e5, 0.0, 1e5)
FRAME = {
    "sun_camera": "4x4xf4",
    "lights": f"{2 * MOST_LIGHTS}*4xf4",
    **dict.fromkeys(("eye", "right", "up", "forward", "ripples", "tint", "sun", "pod"), "3xf4"),
    **dict.fromkeys(("time", "far", "lamp", "surface", "murk", "dusk", "exposure", "hurt", "ping_m", "fade"), "f4"),
}
"""The shaders' `frame`. `right` and `up` are as long as half the picture, at a distance of 1. A light is two rows:
its position and range, and its colour."""
Light = tuple[Sequence[float] | Array, float, Sequence[float]]
"""Position, range and colour."""
_UNLIT = (0.0, 0.0, 0.0, 1e-3), (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Sea:
    surface_y: float
    visibility_m: float
    twilight_m: float


@dataclass
class Shot:
    """All that moves in one frame."""

    camera: Camera
    time_s: float
    lamp: float = 0.0
    hurt: float = 0.0
    ping_m: float = -10.0
    fade: float = 1.0
    pod: Sequence[float] | Array = AWAY
    """Where it breaks the surface."""
    water: Sequence[float] | Array = (1.0, 1.0, 1.0, 1.0)
    """The biome's: how clear it is, and its tint."""
    actors: list[tuple[int, int, Sequence[float], Array | None]] = field(default_factory=list)
    """Model, level, the instance's row up to its first bone, and its bones."""
    emitters: list[tuple[float, ...]] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    marks: Array = field(default_factory=lambda: np.zeros((0, ROW), np.float32))


@dataclass(frozen=True)
class Plan:
    camera: Camera
    frame: dict[str, Any]
    uploads: dict[str, Array]
    batches: list[Batch]
    casters: list[Batch]
    cards: range
    chunks: list[tuple[int, int]]


class Planner:
    def __init__(self, packages: Mapping[str, Package], scenery: Scenery, sea: Sea, detail: Detail) -> None:
        self.scenery, self.sea, self.detail = scenery, sea, detail
        self.far_m = sea.visibility_m * detail.reach
        self.ids: list[str] = scenery.assets.tolist()
        self.models = [Model(packages[name]) for name in self.ids]
        self.fish = [self.ids.index(name) for name in made_by(packages, ["reef_fish"])][: 1 + detail.fine]
        self.room_for_stands = 0 if len(scenery.ground) else MOST_STREAMED_STANDS
        self.show(scenery)

    def show(self, scenery: Scenery) -> None:
        """Take other ground and stands."""
        shown = scenery.stands[: self.room_for_stands or None]
        self.scenery, self.stands = scenery, Stands(shown, self.models, self.detail)
        self._ground = cKDTree(scenery.ground[:, :3], balanced_tree=False, compact_nodes=False)

    def camera(self, eye: Array, yaw: float, pitch: float, aspect: float) -> Camera:
        """It rides over the banks round props, which are drawn but are not solid."""
        eye, (apart_m, nearest) = np.array(eye, float), self._ground.query(eye, distance_upper_bound=BANK_M)
        if apart_m < BANK_M:
            point, normal = np.split(self.scenery.ground[nearest], 2)
            eye += normal * max(0.0, CLEARANCE_M - (eye - point) @ normal)
        return Camera(eye, yaw, pitch, aspect, self.far_m)

    def sky_at(self, eye: Array) -> float:
        """How much daylight reaches the ground round the eye, from 0 in a cave to 1."""
        apart_m, nearest = self._ground.query(eye, 24, distance_upper_bound=CAVE_M)
        light = self.scenery.paint[nearest[apart_m < CAVE_M], 3]
        return float(light.max()) / 255 if len(light) else 1.0

    def _frame(self, shot: Shot) -> dict[str, Any]:
        camera, sea, (right, up, forward) = shot.camera, self.sea, shot.camera.axes
        nearest = sorted(shot.lights, key=lambda light: math.dist(light[0], camera.place) / light[1])[:MOST_LIGHTS]
        lights = [row for position, range_m, colour in nearest for row in ((*position, range_m), (*colour, 0.0))]
        dusk = 35.0 / sea.twilight_m
        gloom = (sea.surface_y - camera.eye[1]) * dusk
        return {
            "lights": [*lights, *_UNLIT * (MOST_LIGHTS - len(nearest))],
            "eye": camera.eye,
            "right": right * (HALF_HEIGHT * camera.aspect),
            "up": up * HALF_HEIGHT,
            "forward": forward,
            "ripples": (*self.scenery.ripples, 0.0),
            "tint": shot.water[1:],
            "sun": SUN,
            "pod": shot.pod,
            "time": shot.time_s,
            "far": camera.far_m,
            "surface": sea.surface_y,
            "murk": 45.0 / (sea.visibility_m * shot.water[0]),
            "dusk": dusk,
            # The eye adapts to depth, though never wholly.
            "exposure": np.interp(gloom, (14, 30, 50), (0.84, 1.08, 1.8)),
            "lamp": shot.lamp * np.interp(gloom / max(shot.water[1:]), (12, 32), (0.15, 0.9)),
            "hurt": shot.hurt,
            "ping_m": shot.ping_m,
            "fade": shot.fade,
        }

    def _chunks(self, camera: Camera) -> list[tuple[int, int]]:
        chunks = self.scenery.chunks
        offsets = chunks["centre"] - camera.eye
        apart = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        seen = np.flatnonzero(camera.sees(offsets, chunks["radius"]) & (apart - 0.7 * chunks["radius"] < camera.far_m))
        seen = seen[np.argsort(apart[seen])]
        return list(zip(chunks["first"][seen].tolist(), chunks["count"][seen].tolist(), strict=True))

    def plan(self, shot: Shot) -> Plan:
        shadow_m = SHADOW_M * bool(self.detail.shadow_pixels)
        rows, batches, casters, cards = self.stands.choose(shot.camera, shadow_m)
        moving: list[Sequence[float]] = []
        bones, used = [np.zeros((0, 3, 4), np.float32)], 0
        for model, level, row, pose in shot.actors[:MOST_ACTORS]:
            if pose is not None and used + len(pose) > MOST_BONES:
                break
            batches.append(Batch(model, level, len(rows) + len(moving), 1, pose is not None))
            casters.append(batches[-1])
            moving.append((*row, used))
            if pose is not None:
                bones.append(pose)
                used += len(pose)
        uploads = {
            "instances": np.concatenate([rows, np.array(moving, np.float32).reshape(-1, ROW)]),
            "bones": np.concatenate(bones, dtype=np.float32),
            "emitters": np.array(shot.emitters[:MOST_EMITTERS], np.float32),
            "marks": shot.marks[:MOST_MARKS],
        }
        return Plan(shot.camera, self._frame(shot), uploads, batches, casters, cards, self._chunks(shot.camera))
