"""Brain coral, whose meanders are grown by reaction and diffusion."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # the valley's floor, its side, the ridge, its crest
    "honey": ("#3c9c78", "#343c20", "#9c742c", "#d8bc78"),
    "coral": ("#40c0b0", "#38243c", "#a84c48", "#e4a880"),
    "lime": ("#9860c0", "#2c2848", "#6c9c38", "#d4e494"),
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
        bearings = random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(5)
        centres = tk.around(
            bearings, np.array([0.08, 0.2, 0.22, 0.21, 0.22]), np.array([0.19, 0.07, -0.02, 0.0, -0.03])
        )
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
        mesh = tk.globe(3).warped(self.dome)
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
        pattern = tk.reaction_diffusion(ball, seeds, 1300, 0.037, 0.0595, 0.14 + 0.2 * self.parameters.meander)
        mesh = ball.tagged(ridge=1 - pattern).warped(self.seated)
        p = mesh.positions
        dead, alive = self.dead(p), tk.smoothstep(0.055, 0.1, p[:, 1])
        relief = tk.smoothstep(-0.3, 1.0, mesh.attributes["ridge"]) - 0.7
        smooth, ridged = mesh.vertex_normals(), mesh.displaced(0.001 * relief).vertex_normals()
        # Septa run down both sides of a ridge, so each place takes its pattern from the crest above it.
        crest = p + tk.unit(smooth - ridged + 1e-12) * (0.003 + 0.016 * pattern)[:, None] * (pattern > 0.03)[:, None]
        knobs = 0.009 * tk.noise(p, 0.16, self.key("knobs"))
        mesh = mesh.displaced((0.015 * relief + knobs) * alive * (1 - 0.6 * dead) - 0.008 * dead)
        return mesh.tagged(
            crest=crest,
            fall=(smooth - ridged) / 0.03,
            dead=np.maximum(dead, 1 - alive),
            sway=0.3 * STONY * tk.sway(p[:, 1] - 0.1, 0.5),
            phase=mesh.attributes["ridge"],
        )

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        form = tk.globe(2).warped(self.dome).warped(self.seated).scaled(size)
        body = tk.hull("Colony", np.concatenate([form.positions, tk.around(np.arange(6) * 60, 0.36 * size)]), 80)
        return tk.Layout([self.root(0.45), body], [scan_anchor(form), scan_anchor(form, "Cut", (1, 0, 0.3))])

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        footing = self.footing(0.43, 0.12).scaled(size)
        parts = [tk.Part(self.colony().scaled(size)), tk.Part(footing, split_deg=45)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        p, ridge = t.position / size, t["ridge"]
        broad, septa = tk.noise(p, 0.22, self.key("tone"), 3), tk.noise(t["crest"], 0.0065, self.key("septa"))
        septa = np.clip(2 * septa, -1, 1) * tk.smoothstep(0.1, 0.35, ridge)
        grit = tk.noise(t.position, 2.4 * t.size_m, self.key("grit"))
        floor, side, body, crest = _PALETTES[self.parameters.palette]
        # It is palest where the sun strikes, and browner toward the skirt.
        height = ridge + 0.15 * septa + 0.06 * grit + 0.08 * broad + 0.1 * (t.normal[:, 1] - 0.6) * ridge
        colour = tk.ramp(height, [floor, side, body, crest], (0.02, 0.2, 0.58, 1.05))
        groove = tk.smoothstep(0.55, 0.1, tk.length(t["fall"])) * tk.smoothstep(0.6, 0.75, ridge)
        mouths = tk.smoothstep(0.4, 0.2, tk.cells(p, 0.014, self.key("mouths")).distance) * tk.smoothstep(
            0.2, 0.1, ridge
        )
        paint = tk.Paint(
            colour,
            0.55 + 0.4 * ridge,
            height=size * (0.0012 * septa + 0.0003 * grit - 0.0016 * groove - 0.002 * mouths),
        )
        paint = paint.tinted(1 + broad[:, None] * np.array([0.16, 0.06, -0.1]) - (0.2 * groove + 0.5 * mouths)[:, None])
        bone = tk.ramp(ridge + 0.2 * broad + 0.15 * septa, ["#3c4828", "#8c886c", "#d8d2bc"])
        return paint.layer(t["dead"], colour=bone, roughness=0.92)
