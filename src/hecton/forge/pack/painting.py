"""Painting a packed mesh with its own materials, or where it has none, with a family's."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from hecton.assets import rules
from hecton.assets.arrays import Array, dot, unit
from hecton.forge.bake.surfaces import Paint, Texels, rgb
from hecton.forge.bake.textures import Texture
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.pack.scene import Look, Scene, to_linear, to_srgb
from hecton.forge.toolkit import edge_wear, mottled, noise, painted_metal, settled, smoothstep

LARGEST_IMAGE = 16384
LARGEST_KEPT = 4096
_FLAT = 0.025
"""A source whose colours spread less than this gets a faint grain, since a flat colour fails its gate."""


def _rock(t: Texels, size_m: float) -> Paint:
    paint = mottled(Paint("#7d776c", roughness=0.75), t, 0.12 * size_m, 0.22)
    paint = paint.layer(0.6 * edge_wear(t, 0.6, 0.01 * size_m), colour="#a9a18f").layer(
        0.7 * (1 - t.occlusion), colour="#3f4638"
    )
    paint = paint.layer(settled(t, 0.45, 0.08 * size_m), colour="#c8bb9b", roughness=0.95, grime=1.0)
    return paint.raised(0.002 * size_m * noise(t.position, 0.03 * size_m, 5, 3))


def _metal(t: Texels, size_m: float) -> Paint:
    return mottled(painted_metal(t, "#c9892b", 0.45, 0.06 * size_m), t, 0.2 * size_m, 0.1, 9)


def _plant(t: Texels, size_m: float) -> Paint:
    paint = mottled(Paint("#5c8a33", roughness=0.5), t, 0.1 * size_m, 0.22)
    return paint.layer(np.maximum(t.curvature, 0), colour="#c3c95a").layer(0.7 * (1 - t.occlusion), colour="#2c4420")


def _skin(t: Texels, size_m: float) -> Paint:
    back = smoothstep(-0.45, 0.35, t.normal[:, 1] + 0.3 * noise(t.position, 0.08 * size_m, 3, 3))
    paint = Paint("#d9d8c4", roughness=0.45).layer(back, colour="#2f6f88", roughness=0.35)
    return mottled(paint, t, 0.04 * size_m, 0.14).layer(0.5 * (1 - t.occlusion), colour="#24333f")


MATERIALS: dict[str, Callable[[Texels, float], Paint]] = {
    "rock": _rock,
    "metal": _metal,
    "plant": _plant,
    "skin": _skin,
}


def _decode(data: bytes, largest: int) -> Texture:
    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TGA", "BMP", "WEBP", "TIFF")) as image:
        if max(image.size) > LARGEST_IMAGE:
            raise ValueError(f"it is over {LARGEST_IMAGE} pixels across")
        plain = (image.point(lambda value: value / 257) if image.mode.startswith("I") else image).convert("RGB")
    plain.thumbnail((largest, largest), Image.Resampling.BOX)
    return Texture(np.asarray(plain, np.float32) / 255)


def drop_unreadable(scene: Scene) -> None:
    for look in scene.looks:
        for role, data in list(look.images.items()):
            try:
                mean = _decode(data, 32).mean
                if role == "normal" and np.ptp(mean) < 0.05:
                    raise ValueError("it is a height map, and only normal maps are read")
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
                cause = "it is not a whole PNG, JPEG, TGA, BMP, WebP or TIFF" if isinstance(error, OSError) else error
                scene.warn(f"the {role} texture of '{look.name}' is left out: {cause}")
                del look.images[role]


@dataclass
class Appearance:
    """Arrays follow the faces of the mended mesh."""

    looks: Sequence[Look]
    face_looks: Array
    uv: Array | None
    colours: Array | None
    material: str
    size_m: float
    _textures: dict[bytes, Texture] = field(default_factory=dict)
    _grain: bool = False
    _frames: Array | None = None

    def ready(self, mesh: Mesh, side_px: int) -> "Appearance":
        """With its images decoded, at no more detail than the cell can hold."""
        images = {data for look in self.looks for data in look.images.values()} if self.uv is not None else set()
        ready = replace(self, _textures={data: _decode(data, min(2 * side_px, LARGEST_KEPT)) for data in images})
        if self.uv is not None and any("normal" in look.images for look in self.looks):
            sides, steps = (values[:, 1:] - values[:, :1] for values in (mesh.positions[mesh.faces], self.uv))
            turn = np.sign(steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 1, 0] * steps[:, 0, 1])[:, None]
            right = sides[:, 0] * steps[:, 1, 1:] - sides[:, 1] * steps[:, 0, 1:]
            up = sides[:, 1] * steps[:, 0, :1] - sides[:, 0] * steps[:, 1, :1]
            ready._frames = np.stack([unit(right * turn), unit(up * turn)], axis=1)
        shares, random = np.cumsum(mesh.areas), np.random.Generator(np.random.PCG64(1))
        faces, blank = np.searchsorted(shares, random.uniform(0, shares[-1], 4096)), np.ones(4096)
        weights = random.random((4096, 2)) / 2
        probe = Texels(
            mesh.centres[faces], np.tile((0.0, 1.0, 0.0), (4096, 1)), blank, 0 * blank, blank, 0.0, mesh, faces, weights
        )
        colours = rgb(ready.paint(probe).colour)
        ready._grain = bool(np.abs(colours - colours.mean(axis=0)).mean() < _FLAT)
        return ready

    def _sample(self, look: Look, role: str, uv: Array | None) -> Array | None:
        return self._textures[look.images[role]].sample(*uv.T) if uv is not None and role in look.images else None

    def _paint_look(self, look: Look, uv: Array | None, tint: Array | float) -> tuple[Array, Array, Array, Array]:
        colour, glow, rough, metal = (
            self._sample(look, role, uv) for role in ("colour", "emission", "roughness", "metal")
        )
        factor = np.multiply(look.colour, tint)
        unchanged = colour is not None and bool(np.all(factor == 1.0))
        return (
            np.asarray(colour) if unchanged else to_srgb(factor * (1.0 if colour is None else to_linear(colour))),
            to_srgb(np.multiply(look.emission, 1.0 if glow is None else to_linear(glow)) / rules.EMISSION_STRENGTH),
            np.asarray(look.roughness * (1.0 if rough is None else rough[:, 1])),
            np.asarray(look.metal * (1.0 if metal is None else metal[:, 2])),
        )

    def paint(self, t: Texels) -> Paint:
        numbers = t.of_faces(self.face_looks)
        uv, tints = (
            None if values is None else np.nan_to_num(t.of_corners(values)) for values in (self.uv, self.colours)
        )
        bare = (numbers < 0) & (tints is None)
        if bare.all():
            return MATERIALS[self.material](t, self.size_m)
        colour, emission, roughness, metal = (
            np.zeros((len(t), 3)),
            np.zeros((len(t), 3)),
            np.zeros(len(t)),
            np.zeros(len(t)),
        )
        for number in np.unique(numbers):
            at, look = numbers == number, self.looks[number] if number >= 0 else Look("")
            colour[at], emission[at], roughness[at], metal[at] = self._paint_look(
                look, None if uv is None else uv[at], 1.0 if tints is None else tints[at]
            )
        if self._grain:
            grain = noise(t.position, 0.15 * self.size_m, 1, 5, 0.75)[:, None]
            colour = np.clip(colour, 0.04, 0.96) + 0.07 * grain
        paint = Paint(np.nan_to_num(colour), np.nan_to_num(roughness), np.nan_to_num(metal), np.nan_to_num(emission))
        return paint.under(MATERIALS[self.material](t, self.size_m), bare) if bare.any() else paint

    def bend(self, t: Texels) -> Array:
        """The normals, turned by the source's own normal maps."""
        normals, numbers = t.normal.copy(), t.of_faces(self.face_looks)
        if self._frames is None or self.uv is None:
            return normals
        uv, frames = np.nan_to_num(t.of_corners(self.uv)), t.of_faces(self._frames)
        for number in np.unique(numbers[numbers >= 0]):
            at = numbers == number
            if (mapped := self._sample(self.looks[number], "normal", uv[at])) is not None:
                out, (x, y, z) = normals[at], (2 * mapped - 1).T[..., None]
                right, up = (unit(axis - out * dot(axis, out)[:, None]) for axis in np.moveaxis(frames[at], 1, 0))
                normals[at] = unit(right * x + up * y + out * np.maximum(z, 0.05))
        return normals
