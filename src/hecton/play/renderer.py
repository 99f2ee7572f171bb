"""Drawing a frame: the sun's shadows, the scene, shafts and glow, and the overlay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from hecton.ai.swarm.fish import Fish
from hecton.ai.swarm.gpu import GpuSwarm
from hecton.ai.world import World
from hecton.assets import Package
from hecton.assets.arrays import Array
from hecton.assets.looks import Pages, made_by
from hecton.assets.scenery import Scenery
from hecton.data import emit
from hecton.play.culling import ROW, Batch, Stands
from hecton.play.gpu import BLEND, Gpu, attributes
from hecton.play.models import FORMATS, LEVELS, VERTEX, Model
from hecton.play.view import HALF_HEIGHT, SUN, Camera, Detail

HDR, PLAIN = "rgba16float", "rgba8unorm"
MOST_ACTORS, MOST_BONES, MOST_EMITTERS, MOST_MARKS, MOST_LIGHTS = 256, 16_384, 64, 8192, 4
PER_EMITTER = 48
SHADOW_M = 30.0
FISH_M = 42.0
Light = tuple[Sequence[float] | Array, float, Sequence[float]]
"""Position, range and colour."""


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
    actors: list[tuple[int, int, Sequence[float], Array | None]] = field(default_factory=list)
    """Model, level, the instance's row up to its first bone, and its bones."""
    emitters: list[tuple[float, ...]] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    marks: Array = field(default_factory=lambda: np.zeros((0, ROW), np.float32))


@dataclass(frozen=True)
class Plan:
    """A shot as the bytes to upload and the draws to make."""

    uploads: dict[str, Array]
    batches: list[Batch]
    casters: list[Batch]
    cards: range
    chunks: list[tuple[int, int]]


class Renderer:
    def __init__(
        self, device: Any, packages: Mapping[str, Package], scenery: Scenery, sea: Sea, detail: Detail
    ) -> None:
        self.gpu, self.scenery, self.sea, self.detail = Gpu(device), scenery, sea, detail
        self.far_m = sea.visibility_m * detail.reach
        self.ids: list[str] = scenery.assets.tolist()
        self.models = [Model(packages[name]) for name in self.ids]
        self._fish = [self.ids.index(name) for name in made_by(packages, ["reef_fish"])][: 1 + (detail.quality >= 0.3)]
        self._make_layouts()
        self._upload_models()
        self.stands = Stands(scenery.stands, self.models, detail)
        self._upload_scenery()
        self._make_pipelines()
        self._size = (0, 0)
        self._swarm: GpuSwarm | None = None
        self._finishers: dict[str, tuple[Any, ...]] = {}

    def _make_layouts(self) -> None:
        layout = self.gpu.layout
        self._frame_layout = layout("uniform", "sampler", "sampler", "texture", *["storage"] * 3)
        self._sun_layout, self._maps_layout = layout("layers", "depth", "comparison"), layout(*["texture"] * 3)
        self._fish_layout = layout("storage", "storage")

    def _maps(self, *views: Any) -> Any:
        return self.gpu.group(self._maps_layout, *(views + views[-1:] * 2)[:3])

    def _upload_models(self) -> None:
        gpu, pages = self.gpu, Pages()
        self._model_maps = {
            number: self._maps(*map(gpu.image, model.maps(pages, self.detail.map_pixels)))
            for number, model in sorted(enumerate(self.models), key=lambda listed: listed[1].page)
        }
        levels = [model.level(level) for model in self.models for level in range(LEVELS)]
        vertices, indices = ([level[part] for level in levels] for part in (0, 1))
        starts = [np.cumsum([0, *map(len, parts)]).tolist() for parts in (indices, vertices)]
        self._ranges = list(zip(map(len, indices), *starts, strict=False))
        self._vertices = gpu.filled(np.concatenate(vertices), "VERTEX")
        self._indices = gpu.filled(np.concatenate(indices).astype(np.uint32), "INDEX")

    def _upload_scenery(self) -> None:
        gpu, scenery, device = self.gpu, self.scenery, self.gpu.device
        self._ground = gpu.filled(scenery.ground, "VERTEX"), gpu.filled(scenery.ground_faces, "INDEX")
        self._ground_maps = self._maps(gpu.image(scenery.cover, 1), gpu.image(scenery.sand), gpu.image(scenery.rock))
        self._card_maps, self._glyph_maps = (self._maps(gpu.image(one, 4)) for one in (scenery.cards, scenery.glyphs))
        self._buffers = {
            "frame": gpu.empty(4 * (60 + 8 * MOST_LIGHTS), "UNIFORM"),
            "instances": gpu.empty(4 * ROW * (2 * len(self.stands) + MOST_ACTORS), "STORAGE"),
            "bones": gpu.empty(48 * MOST_BONES, "STORAGE"),
            "emitters": gpu.empty(16 * MOST_EMITTERS, "STORAGE"),
            "marks": gpu.empty(4 * ROW * MOST_MARKS, "VERTEX"),
        }
        mips = "linear" if self.detail.samples > 1 else "nearest"
        sampler = partial(device.create_sampler, mag_filter="linear", min_filter="linear")
        self._frame_group = gpu.group(
            self._frame_layout,
            self._buffers["frame"],
            sampler(address_mode_u="repeat", address_mode_v="repeat", mipmap_filter=mips),
            sampler(mipmap_filter=mips),
            gpu.image(scenery.waves),
            *(self._buffers[name] for name in ("instances", "bones", "emitters")),
        )
        self._shadows = gpu.target((max(1, self.detail.shadow_pixels),) * 2, "depth32float")
        self._sun_group = gpu.group(
            self._sun_layout, gpu.image(scenery.caustics), self._shadows, sampler(compare="less")
        )

    def _make_pipelines(self) -> None:
        gpu, detail = self.gpu, self.detail
        constants = (
            f"const SHADOWS = {str(detail.shadow_pixels > 0).lower()}; const LIGHTS = {detail.lights};"
            f"const SHAFT_STEPS = {detail.shaft_steps}; const PER_EMITTER = {PER_EMITTER}u;"
        )
        scene = gpu.shader(constants + emit([Fish], "wgsl"), "water.wgsl", "scene.wgsl")
        self._post = gpu.shader(constants, "water.wgsl", "post.wgsl")
        self._layouts = layouts = [self._frame_layout, self._sun_layout, self._maps_layout]
        offsets = [VERTEX.fields[name][1] for name in VERTEX.names] if VERTEX.fields and VERTEX.names else []
        inputs = {
            name: [attributes(VERTEX.itemsize, FORMATS[:count], offsets)]
            for name, count in (("still", 5), ("skinned", 7))
        }
        solid = partial(gpu.pipeline, scene, target={"format": HDR}, depth=("greater", True), samples=detail.samples)
        # Particles leave the distance that lies behind them.
        misty = partial(solid, target={"format": HDR, "blend": BLEND, "write_mask": 7}, depth=("greater", False))
        self._model_pipelines = {
            (vertex, face, cull): solid(layouts, (vertex, face), buffers=inputs[vertex], cull=cull)
            for vertex in inputs
            for face in ("near_model", "far_model")
            for cull in (False, True)
        }
        self._pipelines = {
            "ground": solid(
                layouts, ("ground", "ground_face"), buffers=[attributes(24, ["float32x3"] * 2, (0, 12))], cull=True
            ),
            "card": solid(layouts, ("card", "card_face")),
            "backdrop": solid(layouts, ("backdrop", "backdrop_face")),
            **{name: misty(layouts, (name, "particle_face")) for name in ("snow", "emitted")},
            **{
                name: gpu.pipeline(scene, layouts[:1], (f"{name}_shadow", None), buffers=given, depth=("less", True))
                for name, given in inputs.items()
            },
            **{
                name: gpu.pipeline(self._post, layouts, ("screen", name), {"format": HDR})
                for name in ("gather", "blur_across", "blur_down")
            },
            "develop": gpu.pipeline(self._post, layouts, ("screen", "develop"), {"format": PLAIN}),
        }
        self._fish_pipelines = []
        for kind, model in enumerate(self._fish):
            swim = self.models[model].package.manifest["swim"]
            values = {"SCHOOL_KIND": kind, "SCHOOL_KINDS": len(self._fish), "SWIM_M": swim["amplitude_m"]}
            values |= {"SWIM_WAVE_M": swim["wavelength_m"], "SWIM_HZ": swim["hz"]}
            self._fish_pipelines.append(
                solid(
                    [*layouts, self._fish_layout], ("schooling", "far_model"), buffers=inputs["still"], constants=values
                )
            )
        self._fish_meshes = self._pad_fish()

    def _pad_fish(self) -> list[tuple[Any, Any]]:
        """The swarm has one count of indices for all its fish, so the shorter meshes end in empty triangles."""
        meshes = [self.models[model].level(LEVELS - 1) for model in self._fish]
        self._fish_indices = most = max((len(indices) for _, indices in meshes), default=0)
        return [
            (self.gpu.filled(vertices, "VERTEX"), self.gpu.filled(np.pad(i, (0, most - len(i))).astype("u4"), "INDEX"))
            for vertices, i in meshes
        ]

    def follow(self, world: World) -> None:
        """Show this world's schools."""
        self._swarm = GpuSwarm(world, self.detail.fish, self.gpu.device, vertices=self._fish_indices)
        self._fish_group = self.gpu.group(self._fish_layout, self._swarm.fish_buffer, self._swarm.visible_buffer)

    def step_fish(self, seconds: float, camera: Camera) -> None:
        if self._swarm and self._fish:
            self._swarm.step(seconds, camera.bounded_matrix(min(FISH_M, 0.75 * self.far_m)))

    def _resize(self, size: tuple[int, int]) -> None:
        gpu, samples = self.gpu, self.detail.samples
        inner, small = (
            (max(1, round(size[0] * share)), max(1, round(size[1] * share)))
            for share in (self.detail.resolution, self.detail.resolution / 4)
        )
        self._size, self._scene, self._depth = size, gpu.target(inner, HDR), gpu.target(inner, "depth32float", samples)
        self._sampled = gpu.target(inner, HDR, samples) if samples > 1 else None
        haze, spare, developed = gpu.target(small, HDR), gpu.target(small, HDR), gpu.target(inner, PLAIN)
        self._post_passes = [
            ("gather", self._maps(self._scene), haze),
            ("blur_across", self._maps(haze), spare),
            ("blur_down", self._maps(spare), haze),
            ("develop", self._maps(self._scene, haze), developed),
        ]
        self._developed = self._maps(developed)

    def _frame(self, shot: Shot) -> Array:
        camera, sea, (right, up, forward) = shot.camera, self.sea, shot.camera.axes
        dusk, lights = 35.0 / sea.twilight_m, np.zeros((MOST_LIGHTS, 8))
        lights[:, 3] = 1e-3
        nearest = sorted(shot.lights, key=lambda light: np.linalg.norm(light[0] - camera.eye) / light[1])
        for row, (position, range_m, colour) in zip(lights, nearest, strict=False):
            row[:7] = *position, range_m, *colour
        # The eye adapts to depth, though never wholly.
        gloom = (sea.surface_y - camera.eye[1]) * dusk
        exposure = float(np.interp(gloom, (14, 30, 50), (0.7, 1.05, 1.9)))
        lamp = shot.lamp * float(np.interp(gloom, (12, 32), (0.15, 0.9)))
        parts: list[Any] = [
            camera.matrix.T.ravel(),
            camera.sun_matrix(SHADOW_M, self.detail.shadow_pixels).T.ravel(),
            (*camera.eye, shot.time_s, *(right * HALF_HEIGHT * camera.aspect), camera.far_m),
            (*(up * HALF_HEIGHT), lamp, *forward, sea.surface_y),
            (*self.scenery.cover_box, 45.0 / sea.visibility_m, *SUN, dusk, exposure, shot.hurt, shot.ping_m, shot.fade),
            lights.ravel(),
        ]
        return np.concatenate(parts, dtype=np.float32)

    def plan(self, shot: Shot) -> Plan:
        """All of a frame's work that is not a call to the GPU."""
        camera, chunks = shot.camera, self.scenery.chunks
        rows, batches, casters, cards = self.stands.choose(camera, SHADOW_M * bool(self.detail.shadow_pixels))
        moving: list[Sequence[float]] = []
        bones, used = [np.zeros((0, 3, 4), np.float32)], 0
        for model, level, row, pose in shot.actors[:MOST_ACTORS]:
            if pose is not None and used + len(pose) > MOST_BONES:
                break
            batch = Batch(model, level, len(rows) + len(moving), 1, pose is not None)
            batches.insert(0, batch)
            casters.append(batch)
            moving.append((*row, used))
            if pose is not None:
                bones.append(pose)
                used += len(pose)
        offsets = chunks["centre"] - camera.eye
        apart = np.linalg.norm(offsets, axis=1)
        seen = np.flatnonzero(camera.sees(offsets, chunks["radius"]) & (apart - 0.7 * chunks["radius"] < camera.far_m))
        uploads = {
            "frame": self._frame(shot),
            "instances": np.concatenate([rows, np.array(moving, np.float32).reshape(-1, ROW)]),
            "bones": np.concatenate(bones),
            "emitters": np.array(shot.emitters[:MOST_EMITTERS], np.float32),
            "marks": shot.marks[:MOST_MARKS],
        }
        return Plan(
            uploads, batches, casters, cards, chunks[["first", "count"]][seen[np.argsort(apart[seen])]].tolist()
        )

    def _draw_models(self, drawing: Any, batches: list[Batch], shadows: bool) -> None:
        drawing.set_vertex_buffer(0, self._vertices)
        drawing.set_index_buffer(self._indices, "uint32")
        bound = None
        for batch in batches:
            vertex = "skinned" if batch.posed else "still"
            face = "near_model" if batch.level < LEVELS - 1 else "far_model"
            cull = not self.models[batch.model].two_sided
            pipeline = self._pipelines[vertex] if shadows else self._model_pipelines[vertex, face, cull]
            if pipeline is not bound:
                drawing.set_pipeline(bound := pipeline)
            if not shadows:
                drawing.set_bind_group(2, self._model_maps[batch.model])
            count, first, base = self._ranges[batch.model * LEVELS + batch.level]
            drawing.draw_indexed(count, batch.count, first, base, batch.first)

    def _begin(self, encoder: Any, view: Any, resolve: Any = None, depth: Any = None) -> Any:
        colours = [{"view": view, "resolve_target": resolve, "load_op": "clear", "store_op": "store"}] if view else []
        clear = {"depth_clear_value": float(not view), "depth_load_op": "clear", "depth_store_op": "store"}
        drawing = encoder.begin_render_pass(
            color_attachments=colours, depth_stencil_attachment=depth and {"view": depth, **clear}
        )
        drawing.set_bind_group(0, self._frame_group)
        if view:
            drawing.set_bind_group(1, self._sun_group)
        return drawing

    def _draw_scene(self, drawing: Any, plan: Plan) -> None:
        self._draw_models(drawing, plan.batches, shadows=False)
        if self._swarm and self._fish:
            drawing.set_bind_group(3, self._fish_group)
            for model, pipeline, mesh in zip(self._fish, self._fish_pipelines, self._fish_meshes, strict=True):
                drawing.set_pipeline(pipeline)
                drawing.set_bind_group(2, self._model_maps[model])
                drawing.set_vertex_buffer(0, mesh[0])
                drawing.set_index_buffer(mesh[1], "uint32")
                drawing.draw_indexed_indirect(self._swarm.indirect_buffer, 0)
        drawing.set_pipeline(self._pipelines["card"])
        drawing.set_bind_group(2, self._card_maps)
        drawing.draw(6 * len(plan.cards), 1, 6 * plan.cards.start)
        drawing.set_pipeline(self._pipelines["ground"])
        drawing.set_bind_group(2, self._ground_maps)
        drawing.set_vertex_buffer(0, self._ground[0])
        drawing.set_index_buffer(self._ground[1], "uint32")
        for first, count in plan.chunks:
            drawing.draw_indexed(3 * count, 1, 3 * first)
        emitted = 6 * PER_EMITTER * len(plan.uploads["emitters"])
        for name, vertices in (("backdrop", 9), ("snow", 6 * self.detail.particles), ("emitted", emitted)):
            drawing.set_pipeline(self._pipelines[name])
            drawing.draw(vertices)

    def _finish(self, drawing: Any, format: str, marks: int) -> None:
        if format not in self._finishers:
            make, rows = partial(self.gpu.pipeline, self._post, self._layouts), ["float32x4"] * 3
            inputs = [attributes(4 * ROW, rows, (0, 16, 32), "instance")]
            self._finishers[format] = (
                make(("screen", "enlarge"), {"format": format}),
                make(("mark", "mark_face"), {"format": format, "blend": BLEND}, buffers=inputs),
            )
        enlarge, mark = self._finishers[format]
        drawing.set_pipeline(enlarge)
        drawing.set_bind_group(2, self._developed)
        drawing.draw(3)
        drawing.set_pipeline(mark)
        drawing.set_bind_group(2, self._glyph_maps)
        drawing.set_vertex_buffer(0, self._buffers["marks"])
        drawing.draw(6, marks)

    def draw(self, plan: Plan, view: Any) -> None:
        """Submit the frame. `view` is of a texture that does no sRGB conversion of its own."""
        device = self.gpu.device
        if view.texture.size[:2] != self._size:
            self._resize(view.texture.size[:2])
        for name, values in plan.uploads.items():
            if values.size:
                device.queue.write_buffer(self._buffers[name], 0, values)
        encoder = device.create_command_encoder()
        if self.detail.shadow_pixels:
            drawing = self._begin(encoder, None, depth=self._shadows)
            self._draw_models(drawing, plan.casters, shadows=True)
            drawing.end()
        drawing = self._begin(encoder, self._sampled or self._scene, self._sampled and self._scene, self._depth)
        self._draw_scene(drawing, plan)
        drawing.end()
        for name, source, target in self._post_passes:
            drawing = self._begin(encoder, target)
            drawing.set_pipeline(self._pipelines[name])
            drawing.set_bind_group(2, source)
            drawing.draw(3)
            drawing.end()
        drawing = self._begin(encoder, view)
        self._finish(drawing, view.texture.format, len(plan.uploads["marks"]))
        drawing.end()
        device.queue.submit([encoder.finish()])
