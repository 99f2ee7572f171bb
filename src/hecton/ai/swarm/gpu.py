"""`GpuSwarm`: the single fish of a world or a swarm, kept and stepped on a GPU through wgpu."""

from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai.navigation.features import as_amount
from hecton.ai.navigation.state import ROOM
from hecton.ai.swarm import gpu_inputs
from hecton.ai.swarm.fish import FISH, SHOALS, STARTS, SWARM, Fish
from hecton.ai.swarm.gpu_inputs import CHUNK_WORDS, FRAME, NOTES, ORDERS, TERRAIN, frustum_planes, stage_frame
from hecton.ai.swarm.shaders import WORKGROUP, shader_source
from hecton.ai.swarm.stepping import require_capacity, require_seconds
from hecton.ai.vocabulary import TICK_S
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.dumps import write_dump
from hecton.data.uploads import Uploader
from hecton.data.vault import Vault
from hecton.files import InputError

_BINDINGS = (
    *("frame", "shoals", "terrain", "fish", "sorted", "counts"),
    *("runs", "places", "tally", "visible", "arguments", "notes"),
)
_PASSES = {
    "bin": ("frame", "shoals", "terrain", "fish", "counts", "places"),
    "allot": ("shoals", "counts", "runs", "places", "tally"),
    "scatter": ("shoals", "fish", "sorted", "runs", "places", "tally"),
    "flock": ("frame", "shoals", "terrain", "fish", "sorted", "runs", "tally"),
    "cull": ("frame", "shoals", "fish", "visible", "arguments"),
    "record": ("frame", "tally", "arguments", "notes"),
}
_INPUTS: dict[str, Buffer[Any]] = {"frame": FRAME, "shoals": ORDERS, "terrain": TERRAIN}


class _Source(Protocol):
    _arena: Arena


@cache
def default_device() -> Any:
    """A device on the best adapter, or an error that says what is missing."""
    try:
        import wgpu
    except ImportError:
        raise InputError("the GPU swarm needs wgpu: pip install 'hecton[play]', or use --swarm cpu") from None
    try:
        return wgpu.gpu.request_adapter_sync(power_preference="high-performance").request_device_sync()
    except RuntimeError:
        raise InputError(
            "the GPU swarm found no graphics adapter; install a Vulkan, Metal or Direct3D 12 driver "
            "(mesa-vulkan-drivers has a software one), or use --swarm cpu"
        ) from None


class GpuSwarm:
    """Step it after its source, once a frame, then draw from `fish_buffer`, `visible_buffer` and `indirect_buffer`."""

    def __init__(
        self, source: _Source, fish: int, device: Any = None, *, vertices: int = 0, fish_radius_m: float = 0.3
    ) -> None:
        """`source` is a `World` or a `Swarm` with `fish=0`. `vertices` is the mesh's count of vertices or indices."""
        self._world, self._capacity = source._arena, require_capacity(fish, 1)
        if self._world.dimensions["fish"] or self._world.view(SWARM)[0]["frame"]:
            raise InputError("these schools have single fish already; give one GpuSwarm a source made with fish=0")
        mesh = np.array([as_amount(vertices, "vertices", 2**24), 0, 0, 0, 0], np.uint32)
        self.device = device or default_device()
        self._vault = Vault(gpu_inputs.BUFFERS, self._world.dimensions, quality=1.0)
        self._own = self._vault._keeper.arena
        self._own.view(FRAME)["fish_radius_m"] = as_amount(fish_radius_m, "fish_radius_m")
        if not self._world.dimensions["level_tiled"]:
            self._own.bytes_of(TERRAIN)[:] = self._world.bytes_of(ROOM)
        self._buffers = {name: self._buffer(name, size) for name, size in self._sizes().items()}
        self._uploaders = {name: self._uploader(name, buffer) for name, buffer in _INPUTS.items()}
        self._level_stale = True
        module = self.device.create_shader_module(label="swarm", code=shader_source())
        self._passes = {name: self._pass(module, name) for name in _PASSES}

        self.fish_buffer = self._buffers["fish"]
        """`array<Fish>`. A fish keeps its place for as long as the schools keep their sizes."""
        self.visible_buffer = self._buffers["visible"]
        """`array<u32>`: the places of the fish in view, one for each instance."""
        self.indirect_buffer = self._buffers["arguments"]
        """The arguments of `draw_indirect`, which serve `draw_indexed_indirect` too."""
        self.uploads: list[NDArray[Any]] = []
        """The latest frame's upload records, for the frame, the shoals and the terrain."""
        self.device.queue.write_buffer(self.indirect_buffer, 0, mesh)

    def _sizes(self) -> dict[str, int]:
        each, cells = (
            buffer.capacity_in(self._world.dimensions | {"fish": self._capacity}) for buffer in (FISH, STARTS)
        )
        return {
            **{name: self._own.bytes_of(buffer).size for name, buffer in (_INPUTS | {"notes": NOTES}).items()},
            **dict.fromkeys(("fish", "sorted"), each * Fish.layout.size),
            **dict.fromkeys(("places", "visible"), 4 * each),
            **dict.fromkeys(("counts", "runs"), 4 * cells),
            "tally": 4 * 3 * self._world.dimensions["schools"],
            "arguments": 4 * 5,
        }

    def _buffer(self, name: str, size: int) -> Any:
        if size > (limit := self.device.limits["max-storage-buffer-binding-size"]):
            raise InputError(f"the swarm's {name} takes {size >> 20:,} MiB, and this device allows {limit >> 20:,}")
        usage = {"frame": "UNIFORM", "arguments": "STORAGE|INDIRECT"}.get(name, "STORAGE|VERTEX")
        return self.device.create_buffer(label=f"swarm.{name}", size=size, usage=f"{usage}|COPY_DST|COPY_SRC")

    def _uploader(self, name: str, buffer: Buffer[Any]) -> Uploader:
        self._own.entry(buffer)["count"] = self._own.entry(buffer)["capacity"]
        send, is_level = partial(self.device.queue.write_buffer, self._buffers[name]), buffer is TERRAIN
        page_bytes = 4096 if is_level else buffer.type.size
        return Uploader(
            self._vault, buffer, send, target=name, render_owner="swarm", page_bytes=page_bytes, compare=not is_level
        )

    def _pass(self, module: Any, name: str) -> tuple[Any, Any]:
        pipeline = self.device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": name})
        entries = [{"binding": _BINDINGS.index(n), "resource": {"buffer": self._buffers[n]}} for n in _PASSES[name]]
        return pipeline, self.device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)

    def step(self, seconds: float = TICK_S, view_projection: ArrayLike | None = None) -> None:
        """Submit one frame, and wait for nothing. With no matrix, every fish is visible."""
        planes = frustum_planes(view_projection)
        groups, lo, hi = self._vault.run(stage_frame, self._world, require_seconds(seconds), self._capacity, planes)
        self._uploaders["terrain"].mark(lo * CHUNK_WORDS, hi * CHUNK_WORDS)
        self._level_stale |= hi > lo
        frame, shoals, terrain = self._uploaders.values()
        self.uploads = [frame.flush(), shoals.flush(), terrain.flush() if self._level_stale else self.uploads[2][:0]]
        self._level_stale = False
        self._vault.end_frame()

        counts = self._world.view(SHOALS)["count"]
        threads = (-(-int(counts.max()) // WORKGROUP), int(np.flatnonzero(counts).max(initial=0)) + 1)
        encoder = self.device.create_command_encoder(label="swarm")
        encoder.clear_buffer(self.indirect_buffer, 4, 4)
        for name in ("tally", "counts", "runs") if groups else ("tally",):
            encoder.clear_buffer(self._buffers[name])
        compute = encoder.begin_compute_pass()
        for name in _PASSES if groups else ("cull", "record"):
            compute.set_pipeline(self._passes[name][0])
            compute.set_bind_group(0, self._passes[name][1])
            compute.dispatch_workgroups(*((1,) if name == "record" else threads))
        compute.end()
        self.device.queue.submit([encoder.finish()])

    def _read(self, name: str, dtype: Any) -> NDArray[Any]:
        return np.frombuffer(self.device.queue.read_buffer(self._buffers[name]), dtype)

    def fish(self) -> NDArray[Any]:
        """Read the fish back, in order of school and then id. This waits for the GPU, so keep it out of the frame."""
        fish = self._read("fish", Fish.layout.dtype)
        return np.concatenate([fish[shoal["first"] :][: shoal["count"]] for shoal in self._world.view(SHOALS)])

    def black_box(self) -> NDArray[Any]:
        """Read back the last 300 frames, oldest first. This waits too."""
        entry, frames = self._own.entry(NOTES), int(self._own.view(FRAME)[0]["number"])
        self._own.view(NOTES)[:] = self._read("notes", NOTES.type.dtype)
        entry["total"], entry["count"] = frames, min(frames, entry["capacity"])
        return self._own.latest(NOTES)

    @property
    def dropped(self) -> int:
        """Fish that a full cell left out of the hash, summed over all steps. This waits too."""
        return sum(int(note["dropped_high"]) << 32 | int(note["dropped"]) for note in self.black_box()[-1:])

    def dump(self, folder: Path | str) -> Path:
        """Write the black box to a new file, which `hecton inspect` explains."""
        faults = int(np.bitwise_or.reduce(self.black_box()["faults"]))
        return write_dump(Path(folder), self._own, faults, int(self._own.view(FRAME)[0]["tick"]))
