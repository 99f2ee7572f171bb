"""The things that move or change: creatures, the pod, the wreck, the work, and the tool in the diver's hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hecton.ai.intent_table import INTENT_ROWS
from hecton.ai.views import CreatureFlags
from hecton.ai.vocabulary import TICK_HZ, Action
from hecton.assets.arrays import NO_ROTATION, Array
from hecton.assets.looks import made_by
from hecton.dive.state import Button, Progress, Task
from hecton.files import InputError
from hecton.play.culling import settle
from hecton.play.models import LEVELS
from hecton.play.planning import Planner, Shot
from hecton.play.sight import Sight, plain
from hecton.play.view import angles, orientation
from hecton.scenario.stage import Stage

BUBBLES, SMOKE, SPARKS, HALO = 0.0, 1.0, 2.0, 3.0
PARTS = ("drop_pod", "hull_wreck", "cutter", "salvage_crate", "oxygen_tank", "scanner", "ore_node", "vent_chimney")
BLEND_S = 0.25
ASIDE_M = 12.0
"""How far outside the picture a creature may be, and still reach into it with its tail, shadow or light."""
POD_ABOVE_M = 3.0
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
    clip = INTENT_ROWS[creature["intent"]].clip
    return "idle" if clip == "swim" and creature["speed_m_s"] < 0.3 else clip, None


@dataclass
class _Puppet:
    pose: Array
    clip: str = ""
    share: float = 0.0
    blend_s: float = 0.0
    roll: float = 0.0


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
        self._parts = {
            recipe: [planner.ids.index(name) for name in made_by(self._packages, [recipe])] for recipe in PARTS
        }
        self._bodies: dict[str, int] = {}
        self._puppets: dict[int, _Puppet] = {}
        self._levels: dict[tuple[str, int], int] = {}
        self._lures = [model.socket("Lure") for model in self._models]

    def body_of(self, species: str) -> int:
        """The asset with the species' name, or else one whose recipe begins with it, or else any hunter."""
        if species not in self._bodies:
            swimmers = [number for number, model in enumerate(self._models) if "swim" in model.motions]
            if not swimmers:
                raise InputError(f"the kit has no creature to show a {species} with; add one, such as a stalker")

            def fit(number: int) -> tuple[bool, ...]:
                package = self._models[number].package
                recipe = package.manifest["generator"]["recipe"]
                return package.id == species, recipe.startswith(species), "bite" in self._models[number].motions

            self._bodies[species] = max(swimmers, key=fit)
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

    def _prop(
        self, shot: Shot, recipe: str, which: int, at: Array, turn: Sequence[float], scale: float, ajar: float = 0.0
    ) -> None:
        if self._parts[recipe] and math.dist(at.tolist(), shot.camera.place) < shot.camera.far_m + 8 * scale:
            number = self._parts[recipe][which % len(self._parts[recipe])]
            opening = self._models[number].motions.get("opening")
            self._put(shot, number, (recipe, which), at, turn, scale, opening.at(ajar) if opening and ajar else None)

    def _floor(self, point: Array) -> Array:
        seabed = self._stage.seabed
        ground = seabed.height_at(point[0], point[2]) if seabed else -math.inf
        return np.array([point[0], ground if point[1] - ground < 4 else point[1] - 1.5, point[2]])

    def _animate(self, puppet: _Puppet, number: int, creature: Any, seconds: float) -> None:
        motions, (clip, share) = self._models[number].motions, clip_for(creature)
        if clip != puppet.clip:
            puppet.clip, puppet.blend_s = clip, BLEND_S
            puppet.share = 0.0 if clip == "death" else puppet.share
        motion = motions.get(clip, motions["swim"])
        pace = min(1.8, 0.5 + 0.4 * float(creature["speed_m_s"])) if motion is motions["swim"] else 1.0
        puppet.share += seconds * pace / motion.seconds
        pose = motion.at(puppet.share if share is None else share)
        if clip == "threat" and "bite" in motions:  # it swims with its jaws parted
            pose = pose + 0.45 * (motions["bite"].at(0.3) - pose)
        if puppet.blend_s > seconds:
            pose = puppet.pose + (pose - puppet.pose) * (seconds / puppet.blend_s)
        puppet.pose = pose
        puppet.blend_s -= seconds
        puppet.roll += (max(-0.6, min(0.6, -0.35 * creature["turn_rad_s"])) - puppet.roll) * min(1.0, 3 * seconds)

    def _creatures(self, shot: Shot, sight: Sight, between: float, seconds: float) -> None:
        creatures, puppets = sight.creatures, {}
        places = creatures["previous_position"] + (creatures["position"] - creatures["previous_position"]) * between
        offsets = places - shot.camera.eye
        apart = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        for index in np.flatnonzero((apart < shot.camera.far_m) & shot.camera.sees(offsets, ASIDE_M)):
            creature, place = plain(creatures[index]), places[index]
            number, key = self.body_of(sight.species[int(creature["species"])]), int(creature["id"])
            model = self._models[number]
            fresh = key not in self._puppets
            puppets[key] = puppet = self._puppets.get(key) or _Puppet(model.motions["swim"].at(0), share=0.37 * key)
            self._animate(puppet, number, creature, BLEND_S if fresh else seconds)
            way = creature["previous_heading"] + (creature["heading"] - creature["previous_heading"]) * between
            # The world knows it as a ball that bites, so the ball is its head.
            place = place - way * max(0.0, model.package.bounds[1][2] - float(creature["radius_m"]))
            self._put(shot, number, ("creature", key), place, orientation(*angles(way), puppet.roll), 1.0, puppet.pose)
            if (lure := self._lures[number]) is not None:
                light = place + way * lure[2] + (0, lure[1], 0)
                shot.lights.append((light, 6.0, (1.0, 3.4, 3.8)))
                shot.emitters.append((*light, HALO))
        self._puppets = puppets

    def _places(self, shot: Shot, sight: Sight) -> None:
        eye, far_m = shot.camera.eye, shot.camera.far_m
        pod = sight.stations[0]["position"] + (0, POD_ABOVE_M + 0.08 * math.sin(0.7 * shot.time_s), 0)
        self._prop(shot, "drop_pod", 0, pod, orientation(0.5, 0.0, 0.02 * math.sin(0.5 * shot.time_s)), 1.0)
        if abs(pod[1] - self._planner.sea.surface_y) < 2:
            shot.pod = pod
        shot.lights.append((pod - (0, 4.0, 0), 9.0, (5.0, 4.2, 3.0)))
        for number, station in enumerate(map(plain, sight.stations[1:])):
            if math.dist(station["position"], eye) < far_m:
                floor, is_open = self._floor(station["position"]), not station["sealed"]
                self._prop(shot, "salvage_crate", 1 + number, floor, orientation(number), 1.5, 0.7 * is_open)
                if is_open:
                    self._prop(shot, "oxygen_tank", number, floor + np.array([1.2, 0, 0.5]), orientation(3, 0.2), 1.5)
                    shot.emitters.append((*(floor + np.array([0, 0.5, 0])), BUBBLES))
                    shot.lights.append((station["position"], 7.0, (0.6, 2.0, 1.8)))
        for number, vent in enumerate(sight.vents):
            if math.dist(vent, eye) < far_m:
                floor = self._floor(vent) - (0, 0.4, 0)
                self._prop(shot, "vent_chimney", number, floor, NO_ROTATION, 1.2)
                for chimney in self._parts["vent_chimney"][:1]:
                    mouths = self._models[chimney].package.sockets[:3]
                    shot.emitters += [(*(floor + np.multiply(mouth.position, 1.2)), SMOKE) for mouth in mouths]
                shot.lights.append((floor + np.array([0, 5.5, -1]), 12.0, (5.0, 1.5, 0.3)))
        if room := self._stage.wreck:
            middle, size = np.add(room.low, room.high) / 2, np.subtract(room.high, room.low)
            cut_s = (sight.tick - sight.door_tick) / TICK_HZ if sight.door_tick else 0.0
            keel = np.array([middle[0], room.low[1], middle[2]])
            for wreck in self._parts["hull_wreck"][:1]:
                scale = size[2] / self._models[wreck].package.manifest["parameters"]["size"]
                self._prop(shot, "hull_wreck", 0, keel, NO_ROTATION, scale, min(1.0, cut_s / 2.5) ** 2)
            beacon = 0.6 + 0.4 * math.sin(2.2 * shot.time_s)
            shot.lights.append((np.add(room.threshold, (0, 3, -1.5)), 11.0, (3.0 * beacon, 1.1 * beacon, 0.3)))

    def _work(self, shot: Shot, sight: Sight) -> None:
        for number, task in enumerate(map(plain, sight.objectives)):
            place, waiting = task["position"], task["progress"] < Progress.CARRIED
            if math.dist(place, shot.camera.eye) > shot.camera.far_m or not waiting:
                continue
            if task["task"] == Task.SALVAGE:
                self._prop(shot, "salvage_crate", 0, place - (0, 1.2, 0), orientation(2.8), 1.2)
                self._prop(shot, "scanner", 0, place - (0.2, 0.55, 0), orientation(1.0, 0.0, 1.5), 1.5)
                shot.lights.append((place + np.array([0, 0.6, -1]), 6.0, (0.8, 2.6, 2.8)))
            elif task["task"] == Task.RESOURCE and task["progress"] == Progress.WAITING:
                self._prop(shot, "ore_node", number, self._floor(place) - (0, 0.15, 0), orientation(number), 2.0)
            elif task["task"] == Task.RESOURCE:
                self._prop(shot, "ore_node", number, place - (0, 0.8, 0), orientation(0.5 * shot.time_s, 0.3), 0.7)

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
        self._prop(shot, "cutter", 0, hand, orientation(camera.yaw + 0.14, camera.pitch + 0.12), 0.68)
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
