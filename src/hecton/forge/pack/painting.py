"""Painting a packed mesh with its own materials, or where it has none, with a family's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, dot, unit
from hecton.forge.bake.surfaces import Paint, Texels, rgb
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.toolkit import edge_wear, mottled, noise, painted_metal, settled, smoothstep
from hecton.models.images import decode_image, to_linear, to_srgb
from hecton.models.material import ROLES, Material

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


@dataclass
class Appearance:
    """Arrays follow the faces of the mended mesh."""

    materials: Sequence[Material]
    images: Mapping[str, bytes]
    face_materials: Array
    uvs: Sequence[Array]
    colours: Array | None
    painter: str
    """The one of `MATERIALS` for faces that have neither a material nor a colour."""
    size_m: float
    _pixels: dict[str, Array] = field(default_factory=dict)
    _grain: bool = False
    _frames: Array | None = None

    def ready(self, mesh: Mesh, side_px: int) -> "Appearance":
        """With its images decoded, at no more detail than the cell can hold."""
        used = {one.image for material in self.materials for role, one in material.maps.items() if role in ROLES}
        largest = min(2 * side_px, LARGEST_KEPT)
        ready = replace(self, _pixels={name: decode_image(self.images[name], largest) for name in used})
        if self.uvs and any("normal" in material.maps for material in self.materials):
            uv = self.uvs[0] * (1, -1)
            sides, steps = (values[:, 1:] - values[:, :1] for values in (mesh.positions[mesh.faces], uv))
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

    def _sample(self, material: Material, role: str, uvs: Sequence[Array]) -> Array:
        """White where it has no such map."""
        one = material.maps.get(role)
        return (
            one.sample(self._pixels[one.image], uvs[one.uv_set]) if one and one.uv_set < len(uvs) else np.ones((1, 4))
        )

    def _number(self, material: Material, role: str, uvs: Sequence[Array]) -> Array:
        one = material.maps.get(role)
        return self._sample(material, role, uvs)[:, one.channel if one else 0]

    def _painted(self, material: Material, uvs: Sequence[Array], tint: Array | float) -> tuple[Array, ...]:
        colour, glow = (to_linear(self._sample(material, role, uvs)[:, :3]) for role in ("colour", "emission"))
        return (
            to_srgb(colour * material.colour * tint),
            to_srgb(glow * material.emission / rules.EMISSION_STRENGTH),
            material.roughness * self._number(material, "roughness", uvs),
            material.metal * self._number(material, "metal", uvs),
        )

    def paint(self, t: Texels) -> Paint:
        numbers, uvs = t.of_faces(self.face_materials), [t.of_corners(uv) for uv in self.uvs]
        tints = None if self.colours is None else np.nan_to_num(t.of_corners(self.colours[..., :3]))
        bare = (numbers < 0) & (tints is None)
        if bare.all():
            return MATERIALS[self.painter](t, self.size_m)
        colour, emission, roughness, metal = (
            np.zeros((len(t), 3)),
            np.zeros((len(t), 3)),
            np.zeros(len(t)),
            np.zeros(len(t)),
        )
        for number in np.unique(numbers):
            at, material = numbers == number, self.materials[number] if number >= 0 else Material("")
            colour[at], emission[at], roughness[at], metal[at] = self._painted(
                material, [uv[at] for uv in uvs], 1.0 if tints is None else tints[at]
            )
        if self._grain:
            grain = noise(t.position, 0.15 * self.size_m, 1, 5, 0.75)[:, None]
            colour = np.clip(colour, 0.04, 0.96) + 0.07 * grain
        paint = Paint(np.nan_to_num(colour), np.nan_to_num(roughness), np.nan_to_num(metal), np.nan_to_num(emission))
        return paint.under(MATERIALS[self.painter](t, self.size_m), bare) if bare.any() else paint

    def bend(self, t: Texels) -> Array:
        """The normals, turned by the source's own normal maps."""
        normals, numbers = t.normal.copy(), t.of_faces(self.face_materials)
        if self._frames is None:
            return normals
        uvs, frames = [t.of_corners(uv) for uv in self.uvs], t.of_faces(self._frames)
        for number in np.unique(numbers[numbers >= 0]):
            at, material = numbers == number, self.materials[number]
            if "normal" in material.maps:
                mapped = 2 * self._sample(material, "normal", [uv[at] for uv in uvs])[:, :3] - 1
                out, (x, y, z) = normals[at], (mapped * (*[material.normal_strength] * 2, 1)).T[..., None]
                right, up = (unit(axis - out * dot(axis, out)[:, None]) for axis in np.moveaxis(frames[at], 1, 0))
                normals[at] = unit(right * x + up * y + out * np.maximum(z, 0.05))
        return normals
