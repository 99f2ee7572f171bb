"""Brain coral, whose meanders are grown by reaction and diffusion."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import around, globe, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # the valley's floor, its side, the ridge, its crest
    "honey": ("#2a9c80", "#3a4c28", "#b8802a", "#e8c878"),
    "coral": ("#40d8c8", "#5a1c48", "#e8546a", "#ffc4a8"),
    "lime": ("#b060d8", "#33245c", "#7cbc34", "#e6f59a"),
}
_WAIST = 0.16


class BrainCoralParameters(RootedParameters):
    size: float = Field(0.9, ge=0.2, le=2.5)
    """Width in metres."""
    palette: Literal["honey", "coral", "lime"] = "honey"
    """Its colours."""
    meander: float = Field(0.5, ge=0.0, le=1.0)
    """From fine ridges to coarse ones."""


class BrainCoral(Stony[BrainCoralParameters]):
    """A lobed dome of meandering ridges."""

    name = "brain_coral"
    family = "coral"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("flora_cluster", size, stony=True, cells_across=1 if size > 1.4 else 2)

    @cached_property
    def lobes(self) -> tuple[Array, Array]:
        """The centres and radii of the mounds that have grown together."""
        random = self.random("lobes")
        bearings = random.uniform(0, 360) + 137.5 * np.arange(5)
        centres = around(bearings, np.array([0.08, 0.2, 0.22, 0.21, 0.22]), np.array([0.19, 0.07, -0.02, 0.0, -0.03]))
        centres *= random.uniform(0.7, 1.15, (5, 1)) * (0.9 + 0.2 * self.parameters.age)
        return centres, tk.length(centres) + random.uniform(0.012, 0.05, 5)

    def dome(self, directions: Array) -> Array:
        """The colony's surface in each direction from its heart, tucked under at the skirt."""
        directions, radius = tk.unit(directions), np.full(len(directions), 0.27)
        for centre, girth in zip(*self.lobes, strict=True):
            toward = tk.dot(directions, centre)
            radius = tk.smooth_max(
                radius, toward + np.sqrt(toward * toward - tk.dot(centre, centre) + girth * girth), 0.06
            )
        radius = tk.smooth_min(radius, 0.15 / np.maximum(-directions[:, 1], 0.01), 0.15)
        return np.asarray(directions * radius[:, None])

    def seated(self, p: Array) -> Array:
        """Lifted onto the footing, and leaning downstream."""
        return np.asarray(p + np.array([0, _WAIST, 0]) + 0.22 * self.flow * (p[:, 1:2] + _WAIST))

    def even_dome(self) -> tk.Mesh:
        """The dome with triangles of one size, as the ridges' width is counted in edges."""
        mesh = globe(3).warped(self.dome)
        for rounds in (80, 12, 0):
            for _ in range(rounds):
                pull = np.zeros_like(mesh.positions)
                np.add.at(pull, mesh.faces, (mesh.centres * mesh.areas[:, None])[:, None])
                mesh = tk.Mesh(self.dome(pull), mesh.faces)
            mesh = tk.subdivided(mesh, 1, smooth=False).warped(self.dome)
        return mesh

    def dead(self, p: Array) -> Array:
        """Scars where grazers have scraped the tissue away."""
        grazing = tk.noise(p, 0.3, self.key("grazed"), 3, 0.45) - 0.9 * p[:, 1]
        return tk.smoothstep(0.0, 0.1, grazing - 0.75 + 0.65 * self.parameters.damage)

    def colony(self) -> tk.Mesh:
        ball = self.even_dome()
        seeds = tk.noise(ball.positions, 0.03, self.key("polyps")) > 0.35
        pattern = tk.reaction_diffusion(ball, seeds, 1300, 0.037, 0.0595, 0.19 + 0.2 * self.parameters.meander)
        mesh = ball.tagged(ridge=1 - pattern).warped(self.seated)
        p = mesh.positions
        dead, alive = self.dead(p), tk.smoothstep(0.055, 0.1, p[:, 1])
        relief = tk.smoothstep(-0.3, 1.0, mesh.attributes["ridge"]) - 0.7
        mesh = mesh.displaced(0.019 * relief * alive * (1 - 0.6 * dead) - 0.008 * dead)
        return mesh.tagged(
            dead=np.maximum(dead, 1 - alive),
            sway=0.3 * STONY * tk.sway(p[:, 1] - 0.1, 0.5),
            phase=mesh.attributes["ridge"],
        )

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        form = globe(2).warped(self.dome).warped(self.seated).scaled(size)
        body = tk.hull("Colony", np.concatenate([form.positions, around(np.arange(6) * 60, 0.36 * size)]), 80)
        return tk.Layout([self.root(0.45), body], [scan_anchor(form), scan_anchor(form, "Cut", (1, 0, 0.3))])

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        parts = [tk.Part(mesh.scaled(size)) for mesh in (self.colony(), self.footing(0.36, 0.13))]
        return tk.Design(parts, {"coral": self.paint, "footing": self.paint_footing}, occlusion_reach_m=0.12 * size)

    def paint(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        p, ridge = t.position / size, t["ridge"]
        broad, septa = tk.noise(p, 0.25, self.key("tone"), 2), tk.noise(p, 0.007, self.key("septa"))
        colour = tk.ramp(ridge + 0.04 * septa, _PALETTES[self.parameters.palette], (0.08, 0.3, 0.55, 0.95))
        paint = tk.Paint(colour, 0.55 + 0.25 * ridge, height=0.0013 * size * septa * ridge)
        groove = tk.smoothstep(0.9, 1.0, ridge)
        paint = paint.tinted(1 + broad[:, None] * np.array([0.14, 0.04, -0.12]) + (0.1 * septa - 0.1 * groove)[:, None])
        bone = tk.ramp(ridge + 0.2 * broad + 0.15 * septa, ["#4c5a30", "#a8a484", "#e6e0cc"])
        return paint.layer(t["dead"], colour=bone, roughness=0.92)
