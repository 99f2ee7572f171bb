"""Gathering fittings, stencils and finishes into a design, and the parameters that all machinery shares."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.files.models import matching
from hecton.forge import toolkit as tk
from hecton.forge.recipes.workshop.finishes import INK, Finish
from hecton.forge.recipes.workshop.tooling import Tooling, Y

Colour = Annotated[str, matching(r"#[0-9a-fA-F]{6}", "a colour such as #d9822b")]
Text = Annotated[str, Field(max_length=14), matching(r"[ -~]*", "plain ASCII")]
"""The stencil's font has plain ASCII only."""
Share = Annotated[float, Field(ge=0.0, le=1.0)]

_MOST_STREAKS = 48


class Assembly:
    """An asset on the bench."""

    def __init__(self, tool: Tooling, finish: Finish, scale: float = 1.0) -> None:
        self.tool, self.finish = tool, finish
        self.scale = scale
        """Of whatever is fitted next."""
        self._loose: dict[tuple[int, str | None], list[tk.Mesh]] = defaultdict(list)
        self._parts: list[tk.Part] = []

    def add(self, *meshes: tk.Mesh, last_lod: int = 2, hinge: str | None = None) -> None:
        """Fits pieces that the forge simplifies for far levels. Bolts stay at the nearest."""
        for mesh in meshes:
            small = np.array([name == "bolt" for name in mesh.surface_names])[mesh.surface]
            for level, faces in ((0, small), (last_lod, ~small)):
                if faces.any():
                    self._loose[level, hinge].append(mesh.subset(faces).scaled(self.scale))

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
        if text.strip():
            width, height, depth = (self.scale * side for side in (*size_m, depth_m or 0.6 * size_m[1]))
            decal = tk.label(text, np.multiply(centre, self.scale), outward, height, up, width, depth)
            self.finish.stencils.append((decal, ink))

    def design(self, edge_width_m: float, reach_m: float, **more: tk.Surface) -> tk.Design:
        """The parts, and only the surfaces that they use."""
        loose = [tk.Part.clean(tk.join(m), last_lod=last, hinge=hinge) for (last, hinge), m in self._loose.items()]
        parts = self._parts + loose
        used = {part.source.surface_names[index] for part in parts for index in np.unique(part.source.surface)}
        self.finish.fasteners = _fasteners(parts)
        surfaces = {name: surface for name, surface in (self.finish.surfaces() | more).items() if name in used}
        return tk.Design(parts, surfaces, edge_width_m, reach_m)


def _fasteners(parts: Sequence[tk.Part]) -> tk.Array:
    """The middles of some of the bolts, for rust to run from."""
    mesh = tk.join(part.source for part in parts)
    heads = mesh.subset(np.array([name == "bolt" for name in mesh.surface_names])[mesh.surface])
    if not len(heads):
        return np.zeros((0, 3))
    pieces = heads.pieces()
    middles = np.column_stack([np.bincount(pieces, axis) for axis in heads.centres.T]) / np.bincount(pieces)[:, None]
    return np.asarray(middles[:: len(middles) // _MOST_STREAKS + 1])
