"""The pygfx scenes: what is in the water, what casts the sun's shadows, and what lies over the picture."""

from itertools import product
from typing import Any

import numpy as np
import pygfx as gfx
from pygfx.renderers.wgpu import GfxSampler, GfxTextureView, get_shared
from pygfx.utils import array_from_shadertype

from hecton.ai.swarm.fish import Fish
from hecton.ai.swarm.gpu import GpuSwarm
from hecton.assets.arrays import Array
from hecton.assets.looks import Pages
from hecton.assets.materials import GROUND
from hecton.data import emit
from hecton.play.culling import Batch
from hecton.play.drawing.engine import Indexed, adopted, anisotropic, on_device
from hecton.play.drawing.materials import PREMULTIPLIED, Quads, SeaMaterial, filled, image, room, words
from hecton.play.drawing.surfaces import Surface, surfaces_of
from hecton.play.models import LEVELS
from hecton.play.planning import FRAME, MOST_ACTORS, MOST_BONES, MOST_EMITTERS, MOST_MARKS, Plan, Planner

PER_EMITTER = 48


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
            "instances": room(3 * (2 * max(len(planner.stands), planner.room_for_stands) + MOST_ACTORS)),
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
        self._add_models()
        self._add_schools()
        software = get_shared().adapter.info["adapter_type"] == "CPU"  # which can spend seconds on such a filter
        self._add_backdrop(tiling if software else anisotropic(8))
        self._add_overlay()

    def _material(self, source: str, inputs: dict[str, Any], defines: dict[str, Any], **options: Any) -> SeaMaterial:
        return SeaMaterial(source, self._everywhere | inputs, self.defines | defines, **options)

    def _surface(self, surface: Surface, inputs: dict[str, Any], **defines: Any) -> SeaMaterial:
        blends = (
            {"alpha_config": PREMULTIPLIED, "depth_write": False} if surface.material.coverage[0] == "blend" else {}
        )
        inputs, cull = inputs | self._light | surface.textures, not surface.material.two_sided
        return self._material("model", inputs, surface.defines | defines, cull=cull, **blends)

    def _model_geometry(self) -> gfx.Geometry:
        """Every LOD of every model in one set of buffers, with a range of indices for each of its surfaces."""
        vertices, skins, indices, first, base = [], [], [], 0, 0
        self._ranges: dict[tuple[int, int, int], tuple[int, int, int]] = {}
        for (number, model), level in product(enumerate(self._planner.models), range(LEVELS)):
            own, skin, faces, materials = model.level(level)
            for part, surface in enumerate(self._surfaces[number]):
                indices.append(faces[np.isin(materials, surface.members)].ravel())
                self._ranges[number, level, part], first = (len(indices[-1]), first, base), first + len(indices[-1])
            vertices.append(own)
            skins.append(skin)
            base += len(own)
        skin_rows = filled(words(np.concatenate(skins)), "4xu4")
        return _geometry(np.concatenate(vertices), np.concatenate(indices), skins=skin_rows)

    def _add_models(self) -> None:
        models, pages, tiles = self._planner.models, Pages(), dict[str, GfxTextureView]()
        self._surfaces = {
            number: surfaces_of(pages.look(model.package, self._planner.detail.map_pixels), tiles)
            for number, model in sorted(enumerate(models), key=lambda listed: listed[1].page)
        }
        geometry, placed = self._model_geometry(), {name: self._buffers[name] for name in ("instances", "bones")}
        self._casters = {
            posed: Indexed(geometry, self._material("shadow", placed, {"posed": posed})) for posed in (False, True)
        }
        self._models: dict[tuple[int, bool, bool], list[Indexed]] = {}
        for near, posed, (number, model) in product((True, False), (True, False), enumerate(models)):
            if model.motions or not posed:
                materials = (
                    self._surface(one, placed, posed=posed, near=near, school=None) for one in self._surfaces[number]
                )
                self._models[number, posed, near] = [Indexed(geometry, material) for material in materials]
        self._shown = [thing for things in self._models.values() for thing in things]
        # Near things are drawn first, and hide the pixels of those behind.
        self.water.add(*(thing for thing in self._shown if thing.material.depth_write))
        self.sunlit.add(*self._casters.values())

    def _add_schools(self) -> None:
        """The swarm has one count of indices for all its fish, so the shorter meshes end in empty triangles."""
        fish, models = self._planner.fish, self._planner.models
        meshes = [models[number].level(LEVELS - 1) for number in fish]
        self.fish_indices = max((faces.size for _, _, faces, _ in meshes), default=0)
        self._schools = []
        for kind, (number, (vertices, _, faces, _)) in enumerate(zip(fish, meshes, strict=True)):
            defines = {"near": False, "school": {"kind": kind, "kinds": len(fish)}, "fish_struct": emit([Fish], "wgsl")}
            geometry = _geometry(vertices, np.pad(faces.ravel(), (0, self.fish_indices - faces.size)))
            self._schools.append(Indexed(geometry, self._surface(self._surfaces[number][0], {}, **defines)))
            self._schools[-1].visible = False
        self.water.add(*self._schools)

    def _ground_geometry(self) -> gfx.Geometry:
        self._scenery = scenery = self._planner.scenery
        vertices = np.hstack([scenery.ground.view(np.uint32), scenery.paint.view(np.uint32).repeat(2, axis=1)])
        return _geometry(
            np.pad(vertices, ((0, 1), (0, 0))), np.pad(scenery.ground_faces.ravel(), (0, 3))
        )  # never empty

    def _add_backdrop(self, glancing: GfxSampler) -> None:
        scenery, material = self._planner.scenery, self._material
        surface = GROUND.described(scenery.layers.shape[1], False)
        names = {stem: f"map{number}" for number, stem in enumerate(surface.images)}
        tiles = dict(zip(names.values(), map(image, scenery.layers), strict=True)) | {"glancing": glancing}
        ground = material("ground", self._light | tiles, {"surface": surface, "names": names}, cull=True)
        self._ground = Indexed(self._ground_geometry(), ground)
        cards = {"cards": image(scenery.cards), "instances": self._buffers["instances"]}
        self._cards = Quads(material("card", cards, {}))
        misty: dict[str, Any] = {"alpha_config": PREMULTIPLIED, "depth_write": False}
        emitters = {"emitters": self._buffers["emitters"]}
        self._emitted = Quads(material("particles", emitters, {"per_emitter": PER_EMITTER}, **misty))
        snow = Quads(material("particles", {}, {"per_emitter": 0}, **misty), 6 * self._planner.detail.particles)
        above = Quads(material("surface", {"waves": self.waves}, {}, depth_compare="<="), 9)
        glass = (thing for thing in self._shown if not thing.material.depth_write)
        self.water.add(self._cards, self._ground, above, *glass, snow, self._emitted)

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

    def _ask(self, thing: Indexed, batch: Batch, part: int) -> None:
        count, first, base = self._ranges[batch.model, batch.level, part]
        thing.ranges.append((count, batch.instances, first, base, batch.first))

    def show(self, plan: Plan) -> None:
        before, self._shown = self._shown, []
        # The casters stay visible, since pygfx would keep the last frame's shadows in an empty scene.
        for thing in (*before, *self._casters.values()):
            thing.ranges = []
        for batch in plan.batches:
            for part, thing in enumerate(self._models[batch.model, batch.posed, batch.level < LEVELS - 1]):
                self._ask(thing, batch, part)
                self._shown.append(thing)
        for batch in plan.casters:
            for part, surface in enumerate(self._surfaces[batch.model]):
                if surface.material.coverage[0] == "opaque":  # the sun's pass reads no textures
                    self._ask(self._casters[batch.posed], batch, part)
        for thing in set(before).symmetric_difference(self._shown):
            thing.visible = bool(thing.ranges)
        if self._scenery is not self._planner.scenery:
            self._ground.reshape(self._ground_geometry())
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
