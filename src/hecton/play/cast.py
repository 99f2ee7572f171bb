"""The things that move or change: creatures, the pod, the wreck, the work, and the tool in the diver's hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from hecton.ai.intent_table import INTENT_ROWS
from hecton.ai.views import CreatureFlags
from hecton.ai.vocabulary import TICK_HZ, Action
from hecton.assets.arrays import Array, orientation, rotate
from hecton.dive.state import Button, Progress, Task
from hecton.play.culling import settle
from hecton.play.models import LEVELS
from hecton.play.planning import Planner, Shot
from hecton.play.sight import Sight, plain
from hecton.play.swimming import bent, stroke
from hecton.play.view import angles
from hecton.scenario.stage import Stage
from hecton.scenery.fixtures import BUBBLES, HALO, SPARKS, Fixture, Fixtures, body_of

BLEND_S = 0.25
ASIDE_M = 12.0
"""How far outside the picture a creature may be, and still reach into it with its shadow or light."""
HAND = np.array([0.17, -0.235, 0.36])
"""Right of the eye, above it and ahead of it."""
BITE_SHARES = {Action.WIND_UP: (0.0, 0.4), Action.STRIKE: (0.4, 0.6), Action.RECOVERY: (0.6, 1.0)}


def clip_for(creature: Any) -> tuple[str, float | None]:
    """The clip that shows what a creature means to do, and how far through it, where its action decides that."""
    if creature["flags"] & CreatureFlags.DEAD:
        return "death", None
    if creature["action"] != Action.NONE:
        first, last = BITE_SHARES[creature["action"]]
        return "bite", first + (last - first) * float(creature["action_phase"])
    return "threat" if INTENT_ROWS[creature["intent"]].clip == "threat" else "swim", None


@dataclass
class _Puppet:
    pose: Array
    clip: str = ""
    share: float = 0.0
    blend_s: float = 0.0


def missing_parts(planner: Planner, stage: Stage) -> str:
    """A warning about what the scenario has and its kit cannot show, or nothing."""
    settings, recipes = stage.settings, {model.package.manifest["generator"]["recipe"] for model in planner.models}
    parts = (
        ("the pod", "drop_pod", True),
        ("the cutter", "cutter", True),
        ("the ore", "ore_node", settings.resources),
        ("the wreck", "hull_wreck", stage.wreck),
        ("air caches and salvage", "salvage_crate", settings.air or stage.wreck),
        ("vents", "vent_chimney", settings.vents),
        ("schools", "reef_fish", settings.schools),
    )
    lacking = [f"{part} ({recipe})" for part, recipe, needed in parts if needed and recipe not in recipes]
    for species in sorted({creature.species for creature in settings.creatures} - set(planner.ids)):
        if not any(recipe.startswith(species) for recipe in recipes):
            lacking.append(f"the {species}, which borrows another's body (a creature with that id)")
    return f"the kit has no asset for {', '.join(lacking)}; add what is in brackets" if lacking else ""


class Cast:
    def __init__(self, planner: Planner, stage: Stage) -> None:
        self._planner, self._stage, self._models = planner, stage, planner.models
        self._packages = {model.package.id: model.package for model in planner.models}
        self._fixtures = Fixtures(stage, self._packages)
        self._bodies: dict[str, int] = {}
        self._puppets: dict[int, _Puppet] = {}
        self._levels: dict[tuple[str, int], int] = {}
        self._rests_z = [np.array([joint.position[2] for joint in model.package.joints]) for model in self._models]
        self._lures = [model.socket("Lure") for model in self._models]

    def body_of(self, species: str) -> int:
        if species not in self._bodies:
            self._bodies[species] = self._planner.ids.index(body_of(species, self._packages))
        return self._bodies[species]

    def _put(
        self,
        shot: Shot,
        number: int,
        key: tuple[str, int],
        at: Array,
        turn: Sequence[float],
        scale: float,
        pose: Array | None,
    ) -> None:
        model, place = self._models[number], at.tolist()
        radii_away = math.dist(place, shot.camera.place) / (max(1.0, model.radius_m * scale) * 2.5)
        level = min(LEVELS - 1, settle(self._levels.get(key, 0), radii_away, self._planner.detail.lod_radii))
        self._levels[key] = level
        shot.actors.append((number, level, (*place, scale, *turn, 0.0, 1.0, float(model.glows)), pose))

    def _show(self, shot: Shot, key: str, fixture: Fixture, ajar: float = 0.0) -> None:
        for index, (asset, at, turn, scale) in enumerate(fixture.pieces):
            if math.dist(at.tolist(), shot.camera.place) < shot.camera.far_m + 8 * scale:
                opening = self._models[number := self._planner.ids.index(asset)].motions.get("opening")
                self._put(shot, number, (key, index), at, turn, scale, opening.at(ajar) if opening and ajar else None)
                glows = (light for light in self._packages[asset].lights if not light.cone_deg)
                shot.lights += [(at + scale * rotate(one.position, turn), one.range_m, one.colour) for one in glows]
        shot.lights += [(light.position, light.range_m, light.colour) for light in fixture.lights]
        shot.emitters += fixture.plumes

    def _animate(self, puppet: _Puppet, number: int, creature: Any, between: float, seconds: float) -> None:
        motions, (clip, share) = self._models[number].motions, clip_for(creature)
        if clip != puppet.clip:
            puppet.clip, puppet.blend_s = clip, BLEND_S
            puppet.share = 0.0 if clip == "death" else puppet.share
        if clip in ("bite", "death") and clip in motions:
            puppet.share += seconds / motions[clip].seconds
            pose = motions[clip].at(puppet.share if share is None else share)
        else:
            phase = creature["tail_phase"] - (1 - between) * creature["tail_hz"] / TICK_HZ
            pose = stroke(motions, creature["effort"], phase)
        if clip == "threat" and "bite" in motions:  # it swims with its jaws parted
            pose = pose + 0.45 * (motions["bite"].at(0.3) - pose)
        if puppet.blend_s > seconds:
            pose = puppet.pose + (pose - puppet.pose) * (seconds / puppet.blend_s)
        puppet.pose = pose
        puppet.blend_s -= seconds

    def _creatures(self, shot: Shot, sight: Sight, between: float, seconds: float) -> None:
        creatures, puppets = sight.creatures, {}
        places = creatures["previous_position"] + (creatures["position"] - creatures["previous_position"]) * between
        offsets = places - shot.camera.eye
        apart = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        for index in np.flatnonzero(
            (apart < shot.camera.far_m + creatures["length_m"])
            & shot.camera.sees(offsets, ASIDE_M + creatures["length_m"].max(initial=0))
        ):
            creature, place = plain(creatures[index]), places[index]
            species, key = sight.species[int(creature["species"])], int(creature["id"])
            model = self._models[number := self.body_of(species)]
            fresh = key not in self._puppets
            puppets[key] = puppet = self._puppets.get(key) or _Puppet(model.motions["swim"].at(0))
            self._animate(puppet, number, creature, between, BLEND_S if fresh else seconds)
            way = creature["previous_heading"] + (creature["heading"] - creature["previous_heading"]) * between
            turn, (low, high) = orientation(*angles(way), -creature["bank"]), model.package.bounds
            is_own = model.package.id == species or model.package.manifest["generator"]["recipe"].startswith(species)
            scale = 1.0 if is_own else creature["length_m"] / (high[2] - low[2])
            head_z = max(0.0, high[2] - creature["radius_m"] / scale)  # the world places it by its head
            place, axes = place - way * head_z * scale, Rotation.from_quat(turn).as_matrix()
            pose = bent(puppet.pose, self._rests_z[number], head_z, sight.spines[index] @ axes, creature, scale)
            self._put(shot, number, ("creature", key), place, turn, scale, pose)
            if (lure := self._lures[number]) is not None:
                light = place + (way * lure[2] + (0, lure[1], 0)) * scale
                shot.lights.append((light, 6.0, (1.0, 3.4, 3.8)))
                shot.emitters.append((*light, HALO))
        self._puppets = puppets

    def _places(self, shot: Shot, sight: Sight) -> None:
        eye, far_m, fixtures = shot.camera.eye, shot.camera.far_m, self._fixtures
        self._show(shot, "pod", pod := fixtures.pod(sight.stations[0]["position"], shot.time_s))
        for hull in pod.pieces:
            if abs(hull.position[1] - self._planner.sea.surface_y) < 2:
                shot.pod = hull.position
        for number, station in enumerate(map(plain, sight.stations[1:])):
            if math.dist(station["position"], eye) < far_m:
                is_open = not station["sealed"]
                self._show(shot, f"air {number}", fixtures.air(number, station["position"], is_open), 0.7 * is_open)
        for number, vent in enumerate(sight.vents):
            if math.dist(vent, eye) < far_m:
                self._show(shot, f"vent {number}", fixtures.vent(number, vent))
        if room := self._stage.wreck:
            cut_s = (sight.tick - sight.door_tick) / TICK_HZ if sight.door_tick else 0.0
            self._show(shot, "wreck", fixtures.wreck(room, shot.time_s), min(1.0, cut_s / 2.5) ** 2)

    def _work(self, shot: Shot, sight: Sight) -> None:
        for number, task in enumerate(map(plain, sight.objectives)):
            place, waiting = task["position"], task["progress"] < Progress.CARRIED
            if math.dist(place, shot.camera.eye) > shot.camera.far_m or not waiting:
                continue
            if task["task"] == Task.SALVAGE:
                self._show(shot, "salvage", self._fixtures.salvage(place))
            elif task["task"] == Task.RESOURCE and task["progress"] == Progress.WAITING:
                self._show(shot, f"ore {number}", self._fixtures.ore(number, place))
            elif task["task"] == Task.RESOURCE:
                loose = place - (0, 0.8, 0), orientation(0.5 * shot.time_s, 0.3), 0.7
                self._show(shot, f"ore {number}", Fixture(self._fixtures.piece("ore_node", number, *loose)))

    def _tools(self, shot: Shot, sight: Sight, in_hand: bool) -> None:
        camera, diver = shot.camera, sight.diver
        if sight.tick < diver["decoy_end"]:
            shot.emitters += [(*diver["decoy"], HALO), (*diver["decoy"], BUBBLES)]
            shot.lights.append((diver["decoy"], 9.0, (1.5, 4.0, 4.0)))
        if not in_hand:
            return
        cutting = bool(diver["held"] & Button.CUT)
        bob = 0.004 * math.sin(1.6 * shot.time_s) + 0.0015 * cutting * math.sin(90 * shot.time_s)
        hand = camera.eye + (HAND + np.array([0, bob, 0.03 * cutting])) @ camera.axes
        aim = orientation(camera.yaw + 0.14, camera.pitch + 0.12)
        self._show(shot, "cutter", Fixture(self._fixtures.piece("cutter", 0, hand, aim, 0.68)))
        if cutting:
            arc, flicker = (
                camera.eye + np.array([0.11, -0.11, 0.8]) @ camera.axes,
                1 + 0.3 * math.sin(47 * shot.time_s),
            )
            shot.emitters.append((*arc, SPARKS))
            shot.lights.append((arc, 4.5, (1.6 * flicker, 0.9 * flicker, 0.4)))

    def stage(self, shot: Shot, sight: Sight, between: float, seconds: float, in_hand: bool) -> None:
        """Add the cast to a shot, `between` of the way from the last tick but one to the last."""
        self._tools(shot, sight, in_hand)
        self._creatures(shot, sight, between, seconds)
        self._places(shot, sight)
        self._work(shot, sight)
