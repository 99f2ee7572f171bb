"""Turns a source mesh and its painters into the maps of one atlas cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hecton.assets.arrays import Array, length
from hecton.assets.rules import SLOT_ALPHA
from hecton.assets.substances import SUBSTANCES
from hecton.forge.bake import probes
from hecton.forge.bake.surfaces import Paint, Surface, Texels, rgb, substance_codes
from hecton.forge.blackbox import CorruptDataError
from hecton.forge.geometry import topology
from hecton.forge.geometry.bvh import Bvh
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.cores import meanwhile, on_cores, side_by_side
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.geometry.portable import cos, sin
from hecton.forge.geometry.raster import nearest_filled, rasterise
from hecton.forge.geometry.rays import in_parallel

_BATCH = 1 << 15
_FRINGE_PX = 0.75
_EVERY_TEXEL_BELOW = 200_000
_WIDE_EDGE_PX, _COARSE_M = 6, 0.005
"""Edges are probed on every second row and column if wider than this, or if texels are too large to draw chips."""
_GOLDEN_ANGLE = 2.399963229728653
COLUMNS = {
    "BaseColor": slice(0, 3),
    "Normal": slice(3, 6),
    "Mask": slice(6, 10),
    "Emission": slice(10, 13),
    "Data": slice(13, 16),
}
OCCLUSION, THICKNESS, _SURFACE, WEAR, GRIME, _OPACITY, _WIDTH = 7, 14, 15, 16, 17, 18, 19
_BOUNCED = 0.25
"""The least light in a crevice. A surface that is buried in the source can show in a coarser level."""
_THIN_M = (0.003, 0.02)
"""Tissue is wholly a frond, which light shines through, up to the first thickness, and not at all from the second."""


class CorruptPaintError(CorruptDataError):
    """A painter returned a value that is not finite."""


@dataclass(frozen=True)
class Source:
    """What is baked from."""

    mesh: Mesh
    """With normals. Each face's `surface` indexes `surfaces`."""
    tree: Bvh
    surfaces: Sequence[Surface]
    edge_width_m: float
    occlusion_reach_m: float
    rays: int
    """Occlusion rays from each probed texel."""
    substances: Sequence[str]
    """The layers of its family's materials."""


def hemisphere(places: int, rays: int) -> Array:
    """Cosine-weighted directions about +Z, (places, rays, 3), of which any run of places is well spread."""
    shuffled = np.arange(places) * 7 % places
    index = shuffled[:, None] + places * ((np.arange(rays) + np.arange(places)[:, None]) % rays)
    height = (index + 0.5) / (places * rays)
    radius, angle = np.sqrt(height), index * _GOLDEN_ANGLE
    return np.stack([radius * cos(angle), radius * sin(angle), np.sqrt(1.0 - height)], axis=-1)


def samples_at(filled: Array) -> probes.Samples:
    """Empty samples for the filled pixels of a square mask."""
    y, x = (axis.astype(np.int16) for axis in np.nonzero(filled))
    index = np.full(filled.shape, -1, np.int32)
    index[filled] = np.arange(len(x), dtype=np.int32)
    vectors = (np.empty((len(x), width), np.float32) for width in (2, 3, 3))
    return probes.Samples(index, x, y, np.empty(len(x), np.int32), *vectors)


def gathered(samples: probes.Samples, values: Array, stride: int, tile: int, slack_m: float = 0.0) -> Array:
    """Interleaved samples summed over their tile."""
    out = np.empty_like(values)
    on_cores(probes.gather, len(values), samples, values, stride, tile // 2, float(slack_m), out)
    return out


def _bytes(values: Array) -> Array:
    return np.asarray(np.clip(values, 0.0, 1.0) * 255.0 + 0.5, np.uint8)


class Canvas:
    """A cell's baked texels, to which each LOD with islands of its own adds."""

    def __init__(self, side_px: int) -> None:
        self.side_px = side_px
        self.index = np.full((side_px, side_px), -1, np.int32)
        self.texels = np.zeros((0, _WIDTH), np.uint8)
        self._first_texel_m = 0.0

    def bake(self, source: Source, mesh: Mesh, tangents: Array, groups: Array, reach_m: float) -> None:
        """Bakes onto a mesh with normals, and UVs in pixels, whose faces lie within `reach_m` of their group's."""
        assert mesh.uv is not None and mesh.normals is not None
        owner, _ = rasterise(mesh.uv, self.side_px, _FRINGE_PX)
        filled = owner >= 0
        samples, pixels = samples_at(filled), np.array(mesh.uv, np.float64, order="C")
        corners = (mesh.positions[mesh.faces], mesh.normals, tangents[..., :3])
        a, b, c = (np.array(values, np.float32, order="C").reshape(-1, 3) for values in corners)
        signs, labels = tangents[:, 0, 3].copy(), groups.astype(np.int32)
        target = probes.Target(pixels, a, b, c, signs, labels, _creases(mesh, pixels), _twins(source, a), owner[filled])
        texel_m = float(np.sqrt(mesh.areas.sum() / np.abs(signed_areas(pixels)).sum()))
        # A far LOD is painted just as the first was, several times over each of its larger texels.
        self._first_texel_m = self._first_texel_m or texel_m
        steps = int(np.clip(texel_m / self._first_texel_m / 2, 1, 2))
        offsets = (np.indices((steps, steps)).reshape(2, -1).T + 0.5) / steps - 0.5
        normals = np.ascontiguousarray(source.mesh.normals, np.float32).reshape(-1, 3)
        passes: list[Array] = []
        for offset in offsets:
            shifted = target._replace(pixels=pixels + offset)
            in_parallel(probes.project, len(samples.x), source.tree, normals, shifted, float(reach_m), samples)
            if not passes:  # both are blurred over several texels, so one pass's serve them all
                lighting = meanwhile(partial(_light, source, samples))
                curvature, light = _curvature(source, normals, samples, texel_m), lighting()
            passes.append(_paint(source, samples, shifted, light, curvature, texel_m, self._first_texel_m))
        texels = passes[0]
        if steps > 1:
            texels = np.rint(np.mean(passes, axis=0)).astype(np.uint8)
            texels[:, _SURFACE] = passes[len(passes) // 2][:, _SURFACE]
        self.index[filled] = samples.grid[filled] + len(self.texels)
        self.texels = np.concatenate([self.texels, texels])

    def at(self, pixels: Array) -> Array:
        """The baked columns, from 0 to 1, under points (..., 2) that lie on an island."""
        x, y = np.moveaxis(np.clip(pixels.astype(int), 0, self.side_px - 1), -1, 0)
        return np.asarray(self.texels[self.index[y, x]] / 255.0)

    def maps(self, with_opacity: bool = False) -> dict[str, Array]:
        """Each role's image, with every island's edge bled outward. Emission is left out if nothing glows."""
        index = self.index[nearest_filled(self.index >= 0)]
        columns = {role: np.ascontiguousarray(self.texels[:, span]) for role, span in COLUMNS.items()}
        if with_opacity:
            columns["BaseColor"] = np.column_stack([columns["BaseColor"], self.texels[:, _OPACITY]])
        columns = {role: values for role, values in columns.items() if role != "Emission" or values.any()}
        return dict(
            zip(columns, side_by_side(lambda values: values.take(index, axis=0), columns.values()), strict=True)
        )


def _twins(source: Source, corners: Array) -> Array:
    """A part that is its own source needs no rays to find it."""
    own = source.mesh.positions[source.mesh.faces[source.tree.faces]].astype(np.float32).reshape(-1, 9)
    first, index = topology.unique_rows(np.concatenate([own, corners.reshape(-1, 9)]))
    slots, is_alone = first[index[len(own) :]], np.bincount(index)[index[len(own) :]] == 2
    return np.where((slots < len(own)) & is_alone, slots, -1).astype(np.int32)


def _creases(mesh: Mesh, pixels: Array) -> Array:
    twins, normals = topology.edge_twins(mesh.faces), np.asarray(mesh.normals)
    hard = topology.continuous(pixels, twins) & ~topology.continuous(normals, twins)
    sides = np.roll(pixels, -1, axis=1) - pixels
    altitudes = 2 * np.abs(signed_areas(pixels))[:, None] / np.sqrt((sides * sides).sum(axis=2))
    return np.roll(np.where(hard.reshape(-1, 3), altitudes, np.inf), -1, axis=1)


def _paint(
    source: Source,
    samples: probes.Samples,
    target: probes.Target,
    light: Array,
    curvature: Array,
    texel_m: float,
    detail_m: float,
) -> Array:
    """Every column of every texel, from one point in each."""
    count = len(samples.x)
    texels, heights = np.empty((count, _WIDTH), np.uint8), np.empty(count, np.float32)

    faces = source.tree.faces[samples.slots]
    surfaces = source.mesh.surface[faces]
    # A painter has a cost for each call, during which no other can run, so a batch is all of one surface.
    owned = (np.flatnonzero(surfaces == surface) for surface in np.flatnonzero(np.bincount(surfaces)))
    batches = [batch for own in owned for batch in np.array_split(own, -(-len(own) // _BATCH))]

    def paint_batches(lo: int, hi: int) -> None:
        for at in batches[lo:hi]:
            surface = int(surfaces[at[0]])
            position, normal, lit, weights = (
                np.asfortranarray(rows.take(at, axis=0))
                for rows in (samples.positions, samples.normals, light, samples.weights)
            )
            baked = position, normal, lit[:, 0], curvature[at], lit[:, 1]
            batch = Texels(*baked, detail_m, source.mesh, faces[at], weights)
            with np.errstate(all="ignore"):
                texels[at], heights[at] = _encode(source, surface, batch, source.surfaces[surface].paint(batch))
                if bend := source.surfaces[surface].bend:
                    samples.normals[at] = bend(batch)

    on_cores(paint_batches, len(batches))
    encoded = np.empty((count, 3), np.uint8)
    on_cores(probes.encode_normals, count, samples, target, heights, texel_m, encoded)
    texels[:, COLUMNS["Normal"]] = encoded
    return texels


def _lattice(samples: probes.Samples, stride: int) -> Array:
    return np.flatnonzero((samples.x % stride == 0) & (samples.y % stride == 0))


def _light(source: Source, samples: probes.Samples) -> Array:
    """Occlusion and thickness, (n, 2). They change slowly, so large bakes probe every second row and column."""
    stride = 1 if len(samples.x) < _EVERY_TEXEL_BELOW else 2
    values, places = np.zeros((len(samples.x), 2), np.float32), probes.LIGHT_TILE**2

    def probe(picks: Array, rays: int, out: Array) -> None:
        pattern = hemisphere(places, rays)
        in_parallel(
            probes.probe_light, len(picks), source.tree, samples, picks, stride, pattern, source.occlusion_reach_m, out
        )

    probe(_lattice(samples, stride), source.rays, values)
    light = gathered(samples, values, stride, probes.LIGHT_TILE)
    probe(np.flatnonzero(np.isnan(light[:, 0])), 32, light)
    # One mean leaves the pattern of its rays as hatching wherever the light changes fast, and a second takes that out.
    smoother = gathered(samples, light, stride, probes.LIGHT_TILE)
    return _eased(samples, np.where(np.isnan(smoother), light, smoother), stride)


def _eased(samples: probes.Samples, values: Array, stride: int) -> Array:
    """Without the steps that probing every second texel leaves."""
    return gathered(samples, values, 1, 3) if stride > 1 else values


def _curvature(source: Source, normals: Array, samples: probes.Samples, texel_m: float) -> Array:
    is_soft = source.edge_width_m > _WIDE_EDGE_PX * texel_m or texel_m > _COARSE_M
    stride, places = 1 + is_soft, probes.EDGE_TILE**2
    order = np.arange(places)
    angles, reaches = order * 4 % places * (np.pi / places), 0.4 + 0.6 * (order * 2 % places) / (places - 1)
    pattern, values = np.column_stack([cos(angles), sin(angles), reaches]), np.zeros((len(samples.x), 1), np.float32)

    def probe(picks: Array, out: Array) -> None:
        arguments = source.tree, normals, samples, picks, stride, pattern, source.edge_width_m, out
        in_parallel(probes.probe_edges, len(picks), *arguments)

    probe(_lattice(samples, stride), values)
    turns = gathered(samples, values, stride, probes.EDGE_TILE)
    probe(np.flatnonzero(np.isnan(turns)), turns)
    return np.clip(1.5 * _eased(samples, turns, stride)[:, 0], -1.0, 1.0)


def _layer(source: Source, surface: int, texels: Texels, paint: Paint) -> Array:
    """From 0 for the family's first substance to 1 for its last. One that the family lacks counts as unnamed."""
    names = list(source.substances)
    steps = dict(zip(names, np.linspace(0, 1, len(names)).tolist(), strict=True))
    unnamed: Array | float = 0.0
    if "frond" in steps:
        own = source.surfaces[surface]
        is_sheet = own.two_sided and own.slot not in SLOT_ALPHA  # which has no far side to measure to
        unnamed = steps["frond"] * (1.0 if is_sheet else np.interp(texels.thickness, _THIN_M, (1, 0)))
    elif "metal" in steps:
        unnamed = steps["metal"] * (np.asarray(paint.metal) > 0.5)
    steps = {"growth": steps.get("rust", -1.0)} | steps  # a module has no turf, and rust is the next roughest
    named = np.array([*(steps.get(name, -1.0) for name in SUBSTANCES), -1.0])[substance_codes(paint.substance)]
    return np.where(named < 0, unnamed, named)


def _encode(source: Source, surface: int, texels: Texels, paint: Paint) -> tuple[Array, Array]:
    values = np.zeros((len(texels), _WIDTH + 1), np.float32, order="F")
    values[:, COLUMNS["BaseColor"]], values[:, COLUMNS["Emission"]] = rgb(paint.colour), rgb(paint.emission)
    lit = np.maximum(texels.occlusion, _BOUNCED)
    values[:, 6], values[:, OCCLUSION], values[:, 9] = paint.metal, lit, 1.0 - np.asarray(paint.roughness)
    values[:, 13], values[:, THICKNESS] = texels.curvature / 2 + 0.5, texels.thickness / source.occlusion_reach_m
    values[:, 8], values[:, _OPACITY] = _layer(source, surface, texels, paint), paint.opacity
    values[:, _SURFACE] = surface / 255
    values[:, WEAR] = np.maximum(paint.wear, texels.curvature)
    values[:, GRIME] = np.maximum(paint.grime, 0.7 * (1.0 - texels.occlusion))
    values[:, _WIDTH] = paint.height
    if not np.isfinite(values).all():
        raise CorruptPaintError(
            f"the painter of '{source.mesh.surface_names[surface]}' returned a value that is not finite"
        )
    return _bytes(values[:, :_WIDTH]), values[:, _WIDTH]


def diagonal(mesh: Mesh) -> float:
    """The length of a mesh's bounding diagonal."""
    return float(length(np.ptp(mesh.positions, axis=0)))
