"""Gathering fittings, stencils and finishes into a design, and the parameters that all machinery shares."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.files.models import matching
from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop import marks
from hecton.forge.recipes.workshop.finishes import CHALK, INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling
from hecton.forge.toolkit import Y, Z
from hecton.forge.toolkit.trims import has_letters

Colour = Annotated[str, matching(r"#[0-9a-fA-F]{6}", "a colour such as #d9822b")]
Text = Annotated[str, Field(max_length=14), matching(r"[ -~]*", "plain ASCII")]
"""The stencil's font has plain ASCII only."""
Share = Annotated[float, Field(ge=0.0, le=1.0)]

_MOST_STREAKS = 48  # of rust, from bolts
_TRIM_TRIANGLES = 5  # about, for each trim
_RIBBON_LIFT_M = 0.003
_TORN_END = (0.9, 0.15, 0.3, 0.12)  # the share that is left of each corner of a girder where it tore
_STENCIL_DEPTH = 0.6  # as a share of its height, unless it is given
_INKS: dict[str, Literal["dark", "light"]] = {INK: "dark", CHALK: "light"}

# Lights. Their colours are linear.
_LIT = ("lamp", "signal", "charge", "glass")
_LIGHT_TRIANGLES = 12  # at the farthest level
_FLOOD, _FLOOD_M, _FLOOD_DEG = (14.0, 12.0, 8.5), 14.0, 90.0  # a floodlight's colour, range and cone
CABIN = (2.6, 1.9, 1.1)  # the colour of the light indoors


class Assembly:
    """An asset on the bench."""

    def __init__(self, tool: Tooling, finish: Finish, scale: float = 1.0) -> None:
        self.tool, self.finish = tool, finish
        self.scale = scale
        """Of whatever is fitted next."""
        self._loose: dict[tuple[int, str | None], list[tk.Mesh]] = defaultdict(list)
        self._parts: list[tk.Part] = []
        self._lenses: dict[str | None, list[tk.Mesh]] = defaultdict(list)
        self._trims: list[tk.Trim] = []
        self._beams: list[tk.Beam] = []
        self._lights: list[tk.Light] = []

    def add(self, *meshes: tk.Mesh, last_lod: int = 2, hinge: str | None = None) -> None:
        """Fits pieces that the forge simplifies for far levels. Bolts stay at the nearest, and lights at all."""
        for mesh in meshes:
            if self.tool.is_room_sized:
                self._trims += marks.dials(mesh.subset(_painted(mesh, "dial")).scaled(self.scale))
            small, lit = _painted(mesh, "bolt"), _painted(mesh, *_LIT) & self.tool.is_room_sized & (last_lod > 0)
            if lit.any():
                pieces = mesh.pieces()
                self._lenses[hinge] += [mesh.subset(pieces == n).scaled(self.scale) for n in np.unique(pieces[lit])]
                lit = np.isin(pieces, pieces[lit])
            for level, faces in ((0, small), (last_lod, ~small & ~lit)):
                if faces.any():
                    self._loose[level, hinge].append(mesh.subset(faces).scaled(self.scale))

    @property
    def triangles(self) -> int:
        """About how many LOD0 has so far."""
        meshes = [part.source for part in self._parts] + [beam.mesh for beam in self._beams]
        meshes += [mesh for group in (*self._loose.values(), *self._lenses.values()) for mesh in group]
        return sum(map(len, meshes)) + _TRIM_TRIANGLES * len(self._trims)

    def add_levels(self, make: Callable[[Tooling], tk.Mesh], last_lod: int = 2, hinge: str | None = None) -> None:
        """Fits a piece that is made afresh for each level: a thin wall, or a socket that must not move."""
        levels = (make(replace(self.tool, level=level)).scaled(self.scale) for level in range(last_lod + 1))
        self._parts.append(tk.Part.clean(*levels, last_lod=last_lod, hinge=hinge))

    def stencil(
        self,
        text: str,
        centre: ArrayLike,
        outward: ArrayLike,
        size_m: tuple[float, float],
        ink: str = INK,
        up: ArrayLike = Y,
        depth_m: float = 0.0,
    ) -> None:
        """Lettering no wider or taller than `size_m`."""
        width, height, depth = (self.scale * side for side in (*size_m, depth_m or _STENCIL_DEPTH * size_m[1]))
        at = np.multiply(centre, self.scale)
        if self.tool.is_room_sized and has_letters(text) and ink in _INKS:  # a bake of that size would blur it
            self._trims += tk.lettering(text, at, outward, height, up, width, _INKS[ink], depth)
        elif text.strip():
            self.finish.stencils.append((tk.label(text, at, outward, height, up, width, depth), ink))

    def beam(
        self,
        path: ArrayLike,
        section_m: tuple[float, float],
        up: ArrayLike = Z,
        last_lod: int = 1,
        is_torn: bool = False,
        strip: str = "girder",
    ) -> None:
        """It wears a strip, since a bake would spend more texels on the gaps round so thin a thing than on it."""
        points = np.multiply(path, self.scale)
        girth = np.full((len(points), len(_TORN_END)), self.scale)
        girth[-1] *= _TORN_END if is_torn else 1.0
        self._beams.append(tk.Beam(tk.sweep(points, girth, profile=tk.oblong(*section_m), up=up), strip, last_lod))

    def ribbon(self, strip: str, band: tk.Mesh) -> None:
        """A strip of the trim sheet that follows a curve, just over a `band`."""
        lifted = band.scaled(self.scale).displaced(np.full(len(band.positions), _RIBBON_LIFT_M))
        self._beams.append(tk.Beam(lifted, strip, last_lod=0))

    def skin(self, *skins: tk.Beam) -> None:
        """Cards and facings, whose own UVs lay them on the trim sheet."""
        self._beams += [replace(one, mesh=one.mesh.scaled(self.scale)) for one in skins]

    def trim(
        self, strip: str, start: ArrayLike, end: ArrayLike, outward: ArrayLike, width_m: float, depth_m: float = 0.03
    ) -> None:
        """A strip of the trim sheet."""
        a, b = (np.multiply(point, self.scale) for point in (start, end))
        self._trims.append(tk.trim(strip, a, b, outward, width_m * self.scale, depth_m * self.scale))

    def emblem(
        self, name: str, centre: ArrayLike, outward: ArrayLike, size_m: float, up: ArrayLike = Y, depth_m: float = 0.02
    ) -> None:
        """A picture from the trim sheet."""
        at, side, depth = np.multiply(centre, self.scale), size_m * self.scale, depth_m * self.scale
        self._trims.append(tk.emblem(name, at, outward, side, up, depth))

    def glow(self, name: str, at: ArrayLike, range_m: float, colour: ArrayLike = CABIN) -> None:
        """A real light that shines all round."""
        self._lights.append(tk.Light.glow(name, np.multiply(at, self.scale), colour, range_m * self.scale))

    def flood(self, at: ArrayLike, toward: ArrayLike) -> None:
        """A floodlight's real beam. One serves for a pair that point the same way."""
        name = f"Flood{sum(light.cone_deg > 0 for light in self._lights)}"
        lamp = tk.Light.glow(name, np.multiply(at, self.scale), _FLOOD, _FLOOD_M)
        self._lights.append(lamp.aimed(toward, _FLOOD_DEG))

    def design(self, edge_width_m: float, reach_m: float, **more: tk.Surface) -> tk.Design:
        """The parts, and only the surfaces that they use."""
        loose = [tk.Part.clean(tk.join(m), last_lod=last, hinge=hinge) for (last, hinge), m in self._loose.items()]
        parts = self._parts + loose
        for hinge, lights in self._lenses.items():
            parts.append(tk.Part.clean(*[tk.join(lights)] * 2, tk.join(map(_far_light, lights)), hinge=hinge))
        used = {part.source.surface_names[index] for part in parts for index in np.unique(part.source.surface)}
        self.finish.fasteners = _fasteners(parts)
        surfaces = {name: surface for name, surface in (self.finish.surfaces() | more).items() if name in used}
        trims = list(self._trims)
        if self.tool.is_room_sized and "paint" in used:
            whole = tk.join(part.source for part in parts)
            is_outside = self.finish.indoors(whole.centres) == 0 if self.finish.indoors else True
            trims += marks.scuffs(whole, _painted(whole, "paint", "accent") & is_outside, self.finish, self._trims)
        return tk.Design(parts, surfaces, edge_width_m, reach_m, trims, self._beams, self._lights)


def _painted(mesh: tk.Mesh, *surfaces: str) -> tk.Array:
    return np.asarray(np.array([name in surfaces for name in mesh.surface_names])[mesh.surface])


def _far_light(light: tk.Mesh) -> tk.Mesh:
    """Its lens, and one point at the back of its case."""
    lens = light.subset(_painted(light, *_LIT))
    middle = lens.positions.mean(axis=0)
    back = light.positions[tk.length(light.positions - middle).argmax()]
    outward = lens.vertex_normals().mean(axis=0) * float(np.ptp(lens.positions, axis=0).max())
    axis = tk.unit(outward + 1e-9)  # a closed lens's normals may cancel
    proud, depth = 0.08 * outward, min(float(tk.dot(back - middle, axis)), 0.0)
    points = [*(lens.positions + proud), middle + depth * axis]
    return tk.Mesh(*tk.hull("Lens", points, _LIGHT_TRIANGLES).mesh()).painted(lens.surface_names[lens.surface[0]])


def _fasteners(parts: Sequence[tk.Part]) -> tk.Array:
    """The middles of some of the bolts, for rust to run from."""
    mesh = tk.join(part.source for part in parts)
    heads = mesh.subset(_painted(mesh, "bolt"))
    if not len(heads):
        return np.zeros((0, 3))
    pieces = heads.pieces()
    middles = np.column_stack([np.bincount(pieces, axis) for axis in heads.centres.T]) / np.bincount(pieces)[:, None]
    return np.asarray(middles[:: len(middles) // _MOST_STREAKS + 1])
