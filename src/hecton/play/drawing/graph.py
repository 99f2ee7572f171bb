"""The pygfx scenes: what is in the water, what casts the sun's shadows, and what lies over the picture."""

from typing import Any

import numpy as np
import pygfx as gfx
from pygfx.renderers.wgpu import GfxSampler, GfxTextureView, get_shared
from pygfx.utils import array_from_shadertype

from hecton.ai.swarm.fish import Fish
from hecton.ai.swarm.gpu import GpuSwarm
from hecton.assets.arrays import Array
from hecton.assets.looks import Pages
from hecton.data import emit
from hecton.play.culling import Batch
from hecton.play.drawing.engine import Indexed, adopted, anisotropic, on_device
from hecton.play.drawing.materials import PREMULTIPLIED, Quads, SeaMaterial, filled, image, room, words
from hecton.play.models import LEVELS
from hecton.play.planning import FRAME, MOST_ACTORS, MOST_BONES, MOST_EMITTERS, MOST_MARKS, Plan, Planner

PER_EMITTER = 48
MAPS = ("base_map", "fine_map", "glow_map")


def _geometry(vertices: Array, indices: Array, **more: gfx.Buffer) -> gfx.Geometry:
    return gfx.Geometry(
        vertices=filled(words(vertices), "4xu4"), indices=filled(indices.astype(np.uint32), "u4", "INDEX"), **more
    )


class Graph:
    """One object draws all the instances of a model, so there are some dozens, whatever the level holds."""

    def __init__(self, planner: Planner, shadows: Any) -> None:
        """`shadows` is a view of the sun's depths, or None."""
        self._planner, scenery, detail = planner, planner.scenery, planner.detail
        self.water, self.sunlit, self.overlay = gfx.Scene(), gfx.Scene(), gfx.Scene()
        self.frame, self.waves = gfx.Buffer(array_from_shadertype(FRAME)), image(scenery.waves)
        self.defines = {"shadows": bool(shadows), "lights": detail.lights, "shaft_steps": detail.shaft_steps}
        self._buffers = {
            "instances": room(3 * (2 * len(planner.stands) + MOST_ACTORS)),
            "bones": room(3 * MOST_BONES),
            "emitters": room(MOST_EMITTERS),
            "marks": room(3 * MOST_MARKS),
        }
        filters = "linear" if detail.fine else "linear linear nearest"
        tiling, self._clamped = GfxSampler(filters, "repeat"), GfxSampler(filters, "clamp")
        self._everywhere = {"frame": self.frame, "tiling": tiling, "clamped": self._clamped}
        self._light = {"caustics": image(scenery.caustics)}
        if shadows:
            nearer = get_shared().device.create_sampler(mag_filter="linear", min_filter="linear", compare="less")
            self._light |= {"shadows": shadows, "nearer": nearer}
        self._grain = image(scenery.grain)
        self._add_models()
        self._add_schools()
        software = get_shared().adapter.info["adapter_type"] == "CPU"  # which can spend seconds on such a filter
        self._add_backdrop(tiling if software else anisotropic(8))
        self._add_overlay()

    def _material(self, source: str, inputs: dict[str, Any], defines: dict[str, Any], **options: Any) -> SeaMaterial:
        return SeaMaterial(source, self._everywhere | inputs, self.defines | defines, **options)

    def _add_models(self) -> None:
        models, pages, pixels = self._planner.models, Pages(), self._planner.detail.map_pixels
        self._maps = {
            number: dict(zip(MAPS, map(image, model.maps(pages, pixels)), strict=True))
            for number, model in sorted(enumerate(models), key=lambda listed: listed[1].page)
        }
        vertices, skins, indices = zip(*(model.level(n) for model in models for n in range(LEVELS)), strict=True)
        starts = [np.cumsum([0, *map(len, parts)]).tolist() for parts in (indices, vertices)]
        self._ranges = list(zip(map(len, indices), *starts, strict=False))
        skin = filled(words(np.concatenate(skins)), "4xu4")
        geometry = _geometry(np.concatenate(vertices), np.concatenate(indices), skins=skin)
        placed = {name: self._buffers[name] for name in ("instances", "bones")}
        self._casters = {
            posed: Indexed(geometry, self._material("shadow", placed, {"posed": posed})) for posed in (False, True)
        }
        self._models: dict[tuple[int, bool, bool], Indexed] = {}
        for number, model in enumerate(models):
            inputs = placed | self._light | self._maps[number] | {"grain": self._grain}
            for posed, near in np.ndindex(1 + bool(model.motions), 2):
                defines = {"posed": bool(posed), "near": bool(near), "stony": model.stony, "school": None}
                material = self._material("model", inputs, defines, cull=not model.two_sided)
                self._models[number, bool(posed), bool(near)] = Indexed(geometry, material)
        # Near things are drawn first, and hide the pixels of those behind.
        self.water.add(*(self._models[key] for key in sorted(self._models, key=lambda key: key[:0:-1], reverse=True)))
        self.sunlit.add(*self._casters.values())
        self._shown = list(self._models.values())

    def _add_schools(self) -> None:
        """The swarm has one count of indices for all its fish, so the shorter meshes end in empty triangles."""
        fish, models = self._planner.fish, self._planner.models
        meshes = [models[number].level(LEVELS - 1) for number in fish]
        self.fish_indices = max((len(indices) for *_, indices in meshes), default=0)
        self._schools = []
        for kind, (number, (vertices, _, indices)) in enumerate(zip(fish, meshes, strict=True)):
            school = models[number].package.manifest["swim"] | {"kind": kind, "kinds": len(fish)}
            defines = {"near": False, "stony": False, "school": school, "fish_struct": emit([Fish], "wgsl")}
            material = self._material("model", self._light | self._maps[number], defines)
            self._schools.append(
                Indexed(_geometry(vertices, np.pad(indices, (0, self.fish_indices - len(indices)))), material)
            )
            self._schools[-1].visible = False
        self.water.add(*self._schools)

    def _add_backdrop(self, glancing: GfxSampler) -> None:
        scenery, material = self._planner.scenery, self._material
        tiles = {name: image(getattr(scenery, name)) for name in ("sand", "rock", "crusts")}
        tiles |= {"cover": image(scenery.cover, mips=False), "glancing": glancing}
        ground = _geometry(np.pad(scenery.ground, ((0, 0), (0, 2))), scenery.ground_faces.ravel())
        self._ground = Indexed(ground, material("ground", self._light | tiles, {}, cull=True))
        cards = {"cards": image(scenery.cards), "instances": self._buffers["instances"]}
        self._cards = Quads(material("card", cards, {}))
        misty: dict[str, Any] = {"alpha_config": PREMULTIPLIED, "depth_write": False}
        emitters = {"emitters": self._buffers["emitters"]}
        self._emitted = Quads(material("particles", emitters, {"per_emitter": PER_EMITTER}, **misty))
        snow = Quads(material("particles", {}, {"per_emitter": 0}, **misty), 6 * self._planner.detail.particles)
        surface = Quads(material("surface", {"waves": self.waves}, {}, depth_compare="<="), 9)
        self.water.add(self._cards, self._ground, surface, snow, self._emitted)

    def _add_overlay(self) -> None:
        inputs = {"clamped": self._clamped}
        self._picture = Quads(SeaMaterial("picture", inputs, {}), 3)
        inputs |= {"glyphs": image(self._planner.scenery.glyphs), "marks": self._buffers["marks"]}
        self._marks = Quads(SeaMaterial("marks", inputs, {}, alpha_config=PREMULTIPLIED))
        self.overlay.add(self._picture, self._marks)

    def show_picture(self, texture: gfx.Texture) -> None:
        self._picture.material.bind(picture=GfxTextureView(texture))

    def show_fish(self, swarm: GpuSwarm) -> None:
        """The schools read the swarm's own buffers, and take their count of instances from it too."""
        for school in self._schools:
            school.material.bind(fish=adopted(swarm.fish_buffer), visible=adopted(swarm.visible_buffer))
            school.indirect, school.visible = swarm.indirect_buffer, True

    def _ask(self, thing: Indexed, batch: Batch) -> None:
        count, first, base = self._ranges[batch.model * LEVELS + batch.level]
        thing.ranges.append((count, batch.instances, first, base, batch.first))

    def show(self, plan: Plan) -> None:
        before = self._shown
        self._shown = [self._models[batch.model, batch.posed, batch.level < LEVELS - 1] for batch in plan.batches]
        # The casters stay visible, since pygfx would keep the last frame's shadows in an empty scene.
        for thing in (*before, *self._casters.values()):
            thing.ranges = []
        for thing, batch in zip(self._shown, plan.batches, strict=True):
            self._ask(thing, batch)
        for batch in plan.casters:
            self._ask(self._casters[batch.posed], batch)
        for thing in set(before).symmetric_difference(self._shown):
            thing.visible = bool(thing.ranges)
        self._ground.ranges = [(3 * count, 1, 3 * first, 0, 0) for first, count in plan.chunks]
        self._cards.show(range(6 * plan.cards.start, 6 * plan.cards.stop))
        self._emitted.show(range(6 * PER_EMITTER * len(plan.uploads["emitters"])))
        self._marks.show(range(6 * len(plan.uploads["marks"])))
        for name, values in plan.uploads.items():
            if values.size:
                self._buffers[name].send_data(0, values.reshape(-1, 4))
                on_device(self._buffers[name])  # pygfx would let it pile up while nothing that reads it has been drawn
        for name, value in plan.frame.items():
            self.frame.data[name] = value
        self.frame.update_full()
