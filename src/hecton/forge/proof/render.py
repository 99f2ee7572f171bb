"""Cameras, light rigs and the pictures that they make."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from hecton.assets.arrays import Array, area_vectors, dot, length, unit
from hecton.assets.looks import Look
from hecton.assets.model import RenderMesh
from hecton.forge.bake.baker import gathered, hemisphere, samples_at
from hecton.forge.geometry.bvh import build_bvh
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.cores import on_cores
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.geometry.rays import in_parallel
from hecton.forge.proof import shading
from hecton.forge.proof import surfaces as sf
from hecton.models.images import as_bytes, shrunk, to_linear, to_srgb
from hecton.models.material import MOST_LAYERS, ROLES, Map, Material

_HALF_VIEW = 0.23
"""The tangent of half the field of view: a long lens, which flatters and does not distort."""
_BRIGHTEST = 4.0
"""The emission that has the strongest halo."""
_BACKDROP = (30, 34, 41)


@dataclass(frozen=True)
class Rig:
    """Lights as degrees to the right of the camera, degrees up and linear colour; the first casts shadows."""

    lights: tuple[tuple[float, float, tuple[float, float, float]], ...]
    sky: tuple[float, float, float]
    ground: tuple[float, float, float]
    floor: tuple[float, float, float]
    haze: tuple[float, float, float]
    haze_per_radius: float = 0.0
    caustics: float = 0.0


STUDIO = Rig(
    ((-56, 44, (1.28, 1.21, 1.1)), (62, 12, (0.13, 0.16, 0.21)), (152, 28, (0.75, 0.85, 1.0))),
    sky=(0.31, 0.345, 0.41),
    ground=(0.09, 0.087, 0.085),
    floor=(0.068, 0.074, 0.086),
    haze=(0.01, 0.013, 0.019),
)
GRAZING = Rig(
    ((-84, 16, (2.3, 2.1, 1.8)), (60, 10, (0.03, 0.04, 0.05)), (150, 20, (0.15, 0.18, 0.25))),
    sky=(0.11, 0.125, 0.16),
    ground=(0.03, 0.03, 0.03),
    floor=(0.06, 0.065, 0.075),
    haze=(0.004, 0.005, 0.008),
)
UNDERWATER = Rig(
    ((-35, 62, (0.95, 1.35, 1.25)), (30, 8, (0.08, 0.16, 0.18)), (160, 35, (0.15, 0.55, 0.7))),
    sky=(0.14, 0.42, 0.55),
    ground=(0.09, 0.2, 0.2),
    floor=(0.27, 0.27, 0.21),
    haze=(0.004, 0.1, 0.2),
    haze_per_radius=0.09,
    caustics=0.55,
)


def _heading(azimuth_deg: float, elevation_deg: float) -> Array:
    angles = np.radians([azimuth_deg, elevation_deg])
    (across, rise), (ahead, level) = sin(angles), cos(angles)
    return np.array([across * level, rise, ahead * level])


class Camera:
    """Frames a set of points. At azimuth 0 it looks at the asset's +Z side."""

    def __init__(
        self, points: Array, azimuth_deg: float = 35.0, elevation_deg: float = 20.0, zoom: float = 1.0
    ) -> None:
        self.azimuth_deg = azimuth_deg
        self.forward = -_heading(azimuth_deg, min(max(elevation_deg, -89.0), 89.0))
        self.right = unit(np.cross(self.forward, (0.0, 1.0, 0.0)))
        self.up = np.cross(self.right, self.forward)
        self.centre = (points.min(axis=0) + points.max(axis=0)).astype(np.float64) / 2
        self.radius = float(length(points - self.centre).max())
        self.eye = self.centre - self.forward * self.radius / _HALF_VIEW
        self.half_view = _HALF_VIEW
        for _ in range(2):
            flat = self.project(points)
            middle = (flat.min(axis=0) + flat.max(axis=0) - 1.0) * self.radius
            self.eye = self.eye + self.right * middle[0] - self.up * middle[1]
        self.half_view *= float(np.abs(self.project(points) - 0.5).max()) / 0.43 / zoom

    def project(self, points: Array) -> Array:
        """Places in the frame, from 0 to 1, right and down."""
        offset = points - self.eye
        scale = 0.5 / (self.half_view * dot(offset, self.forward))
        return np.stack([0.5 + dot(offset, self.right) * scale, 0.5 - dot(offset, self.up) * scale], axis=-1)

    @property
    def frame_m(self) -> float:
        """The frame's width at the asset's centre."""
        return 2.0 * self.half_view * self.radius / _HALF_VIEW


def _figures(material: Material) -> list[float]:
    m, (alpha, opacity) = material, material.coverage
    return [
        *(*m.colour, opacity, m.metal, m.roughness, *m.emission, m.normal_strength, m.occlusion_strength),
        *(("opaque", "mask", "blend").index(alpha), m.cutoff, m.two_sided, m.tinted, m.unlit),
        *(m.reflectance, m.sheen, *m.clearcoat, len(m.layers), m.projection != "uv"),
    ]


def _maps(material: Material) -> Iterator[tuple[int, Map, float | None]]:
    """Each map with its row, and for a layer's its span."""
    yield from ((ROLES.index(role), one, None) for role, one in material.maps.items() if role in ROLES)
    for number, layer in enumerate(material.layers):
        for row, image in enumerate((layer.grain, layer.relief), sf.R_GRAINS + 2 * number):
            yield row, Map(image), layer.span


def _joined(meshes: Sequence[RenderMesh]) -> tuple[Array, Array, Array, Array]:
    """Their points, faces, materials and rows of vertex data."""
    offsets = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    columns = (np.hstack([m.normals, m.tangents, m.uv, m.lightmap_uv(), m.colours / 255, m.positions]) for m in meshes)
    return (
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([m.faces + offset for m, offset in zip(meshes, offsets, strict=True)], dtype=np.int32),
        np.concatenate([mesh.materials for mesh in meshes], dtype=np.int32),
        np.concatenate(list(columns), dtype=np.float32),
    )


class Subject:
    """Meshes in their materials. Images are shrunk until a texel is about `finest_m` across, or they would shimmer."""

    def __init__(self, meshes: Sequence[RenderMesh], look: Look, finest_m: float = 0.0) -> None:
        self.points, faces, materials, vertices = _joined(meshes)
        maps = np.zeros((len(look.materials), sf.R_GRAINS + 2 * MOST_LAYERS, sf.MAP_COLUMNS))
        layers, images = np.zeros((len(maps), MOST_LAYERS, sf.LAYER_COLUMNS)), dict[tuple[str, int], Array]()
        areas, some = length(area_vectors(self.points, faces)) / 2, np.s_[:: len(faces) // 4000 + 1]
        for number, material in enumerate(look.materials):
            own = np.flatnonzero(materials == number)[some]
            for row, layer in enumerate(material.layers):
                layers[number, row] = (layer.span, layer.depth, layer.translucency, layer.embers, *layer.colour)
            for role, one, span in _maps(material):
                pixels, uv = look.pixels[one.image], vertices[faces[own], sf.V_UV + 2 * one.uv_set :][..., :2]
                texels = np.abs(signed_areas(one.place(uv))).sum() * pixels[..., 0].size
                crowding = np.sqrt(texels / max(areas[own].sum(), 1e-30)) * finest_m
                if span:
                    crowding = (crowding if material.projection == "uv" else len(pixels) * finest_m / 2) / span
                key = one.image, int(np.ldexp(1.0, np.frexp(np.clip(crowding, 1, len(pixels)))[1] - 1))
                if key not in images:
                    images[key] = shrunk(pixels, key[1])
                start = sum(images[before].size for before in list(images)[: list(images).index(key)])
                height, width, channels = images[key].shape
                wraps = (("repeat", "clamp", "mirror").index(wrap) for wrap in (one.sampler.wrap_u, one.sampler.wrap_v))
                sampling = (one.channel, one.inverted, one.uv_set, *wraps, one.sampler.nearest)
                maps[number, role] = (start, width, height, channels, *sampling, *one.matrix.ravel())
        pool = np.concatenate([np.zeros(0, np.uint8), *(image.ravel() for image in images.values())])
        figures = np.array([_figures(material) for material in look.materials], float)
        self.surfaces = sf.Surfaces(faces, materials, vertices, figures, layers, maps, pool)
        self.tree = build_bvh(self.points, faces)

    def as_worn_by(self, meshes: Sequence[RenderMesh]) -> "Subject":
        """Other meshes, such as a far LOD's, in the images that this one has prepared."""
        other = copy(self)
        other.points, faces, materials, vertices = _joined(meshes)
        other.surfaces = sf.Surfaces(faces, materials, vertices, *self.surfaces[3:])
        other.tree = build_bvh(other.points, faces)
        return other


class Shot:
    """What a camera sees of a subject, ready to be lit in several ways."""

    def __init__(
        self,
        subject: Subject,
        camera: Camera,
        floor_y: float,
        size_px: int,
        samples: float = 2,
        glazed: Array | None = None,
    ) -> None:
        """It takes `samples` squared rays for each pixel; or only those of the mask `glazed`, through the glass."""
        edges, modes = (
            (camera.right * camera.half_view, camera.up * camera.half_view),
            subject.surfaces.figures[:, sf.F_ALPHA],
        )
        self.camera, self.size_px, self._side = camera, size_px, round(size_px * samples)
        view = np.array([camera.eye, camera.forward, *edges, camera.centre])
        self.stage = shading.Stage(
            subject.tree, subject.surfaces, view, float(floor_y), camera.radius, bool(modes.any())
        )
        self.samples = samples_at(np.ones((self._side,) * 2, bool) if glazed is None else glazed)
        self.seen = np.zeros((len(self.samples.x), sf.SEEN), np.float32)
        in_parallel(shading.look, len(self.seen), self.stage, self.samples, glazed is None, self.seen)
        self.covered = self.samples.slots >= 0
        self._open_to: dict[Rig, Array] = {}
        self._halo = self._glow() if glazed is None else None
        self._glass, self._behind = self.covered & (self.seen[:, sf.OPACITY] < 1), None
        if glazed is None and (modes == sf.BLEND).any() and self._glass.any():
            self._behind = Shot(subject, camera, floor_y, size_px, samples, self._glass.reshape(self._side, -1))

    def _picture(self, pixels: Array) -> Image.Image:
        whole = Image.fromarray(pixels.reshape(self._side, self._side, 3))
        return whole.resize(
            (self.size_px,) * 2, Image.Resampling.HAMMING if self._side % self.size_px else Image.Resampling.BOX
        )

    def _glow(self) -> Image.Image | None:
        if not self.stage.surfaces.figures[:, sf.F_EMISSION : sf.F_EMISSION + 3].any():
            return None
        glow = self.seen[:, sf.EMISSION : sf.EMISSION + 3]
        halo = self._picture((np.sqrt(np.minimum(glow / _BRIGHTEST, 1)) * 150).astype(np.uint8))
        return halo.filter(ImageFilter.GaussianBlur(self.size_px / 70))

    def _shaded(self, rig: Rig, clay: bool, with_shadows: bool) -> Array:
        lamps = [
            row for turn, rise, colour in rig.lights for row in (_heading(self.camera.azimuth_deg + turn, rise), colour)
        ]
        settings = (rig.haze_per_radius, rig.caustics, 0.0)
        table, samples = np.array([*lamps, rig.sky, rig.ground, rig.floor, rig.haze, settings]), self.samples
        if with_shadows and rig not in self._open_to:
            picks, probed = np.flatnonzero((samples.x | samples.y) & 1 == 0), np.zeros((len(self.seen), 2), np.float32)
            pattern = hemisphere(shading.SHADOW_TILE**2, 2)
            in_parallel(shading.shadows, len(picks), self.stage, samples, picks, pattern, table, probed)
            spread = gathered(samples, probed, 2, shading.SHADOW_TILE, 8.0 * self.camera.frame_m / self.size_px)
            self._open_to[rig] = np.where(np.isnan(spread), np.float32(0.6), spread)
        open_to = self._open_to[rig] if with_shadows else np.ones((len(self.seen), 2), np.float32)
        pixels = np.empty((len(self.seen), 3), np.uint8)
        on_cores(shading.shade, len(pixels), self.stage, samples, self.seen, open_to, table, clay, pixels)
        if self._behind and not clay:
            glass, behind = self._glass, self._behind._shaded(rig, clay, with_shadows)
            front, back = to_linear(pixels[glass] / 255), to_linear(behind / 255)
            pixels[glass] = as_bytes(to_srgb(back + (front - back) * self.seen[glass, sf.OPACITY, None]))
        return pixels

    def plain(self, clay: bool = False) -> Image.Image:
        """In the studio's light, with no shadow or halo."""
        return self._picture(self._shaded(STUDIO, clay, False))

    def lit(self, rig: Rig = STUDIO, clay: bool = False) -> Image.Image:
        """The asset under a rig, with its materials or in clay."""
        picture = self._picture(self._shaded(rig, clay, True))
        return ImageChops.screen(picture, self._halo) if self._halo and not clay else picture

    def unlit(self, values: Array) -> Image.Image:
        """One value or colour from 0 to 1 for each sample, shown as it is."""
        pixels = (np.clip(values.reshape(len(self.seen), -1), 0, 1) * 255).astype(np.uint8)
        return self._picture(np.where(self.covered[:, None], pixels, np.array(_BACKDROP, np.uint8)))

    def wireframe(self, fill: tuple[float, float, float] = (0.72, 0.75, 0.8)) -> Image.Image:
        """The triangles' edges over plain shading."""
        facing = 0.55 + 0.45 * np.abs(dot(self.samples.normals, unit(self.camera.up - self.camera.forward)))
        line = np.clip(self.seen[:, sf.WIRE] * self.size_px / self.camera.frame_m / 0.4, 0.25, 1.0)
        return self.unlit((facing * line)[:, None] * fill)
