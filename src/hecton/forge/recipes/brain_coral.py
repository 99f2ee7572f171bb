"""Brain coral, whose meanders are grown by reaction and diffusion."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.garden.rooted import RootedParameters
from hecton.forge.recipes.garden.stony import STONY, Stony, stone_part
from hecton.forge.recipes.stone.forms import scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # the valley's floor, its side, the ridge, its crest
    "honey": ("#3c9c78", "#343c20", "#9c742c", "#d8bc78"),
    "coral": ("#40c0b0", "#38243c", "#a84c48", "#e4a880"),
    "lime": ("#9860c0", "#2c2848", "#6c9c38", "#d4e494"),
}
_BONE = ("#3c4828", "#8c886c", "#d8d2bc")  # from a dead valley to a dead crest
_FOOTING = (0.43, 0.12)  # the stone's radius and height

# The dome: a ball with mounds grown into it.
_WAIST = 0.16  # the height of its heart
_BALL, _UNDERSIDE = 0.27, 0.15  # its least radius, and how far below the heart it is tucked in
_MOUNDS = ((0.08, 0.19), (0.2, 0.07), (0.22, -0.02), (0.21, 0.0), (0.22, -0.03))  # how far out, and how far up
_MOUND_MARGIN = (0.012, 0.05)  # how far each reaches past the heart
_EVENING_ROUNDS = (80, 12, 0)  # before each subdivision

# The meanders.
_RIDGE, _KNOBS, _SCAR = 0.015, 0.009, 0.008  # heights, and the depth of a scar
_SEPTUM, _MOUTH = 0.0065, 0.014  # their spacing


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
    def mounds(self) -> tuple[Array, Array]:
        """Their centres and radii."""
        random, count, grown = self.random("lobes"), len(_MOUNDS), 0.9 + 0.2 * self.parameters.age
        bearings = random.uniform(0, 360) + tk.GOLDEN_DEG * np.arange(count)
        centres = tk.around(bearings, *np.transpose(_MOUNDS)) * (random.uniform(0.7, 1.15, (count, 1)) * grown)
        return centres, tk.length(centres) + random.uniform(*_MOUND_MARGIN, count)

    def dome(self, directions: Array) -> Array:
        """The colony's surface in each direction from its heart, tucked under at the skirt."""
        directions, radius = tk.unit(directions), np.full(len(directions), _BALL)
        for centre, girth in zip(*self.mounds, strict=True):
            toward = tk.dot(directions, centre)
            mound = toward + np.sqrt(toward * toward - tk.dot(centre, centre) + girth * girth)
            radius = tk.smooth_max(radius, mound, blend_m=0.06)
        underside = _UNDERSIDE / np.maximum(-directions[:, 1], 0.01)
        return np.asarray(directions * tk.smooth_min(radius, underside, blend_m=0.15)[:, None])

    def seated(self, p: Array) -> Array:
        """Lifted onto the footing, and leaning downstream."""
        return np.asarray(p + np.array([0, _WAIST, 0]) + 0.22 * self.flow * (p[:, 1:2] + _WAIST))

    def even_dome(self) -> tk.Mesh:
        """The dome with triangles of one size, as the ridges' width is counted in edges."""
        mesh = tk.globe(times=3).warped(self.dome)
        for rounds in _EVENING_ROUNDS:
            for _ in range(rounds):
                pull = np.zeros_like(mesh.positions)
                np.add.at(pull, mesh.faces, (mesh.centres * mesh.areas[:, None])[:, None])
                mesh = tk.Mesh(self.dome(pull), mesh.faces)
            mesh = tk.subdivided(mesh, 1, smooth=False).warped(self.dome)
        return mesh

    def valleys(self, ball: tk.Mesh) -> Array:
        """They spread from scattered polyps until they have covered it."""
        polyps = tk.noise(ball.positions, size_m=0.03, seed=self.key("polyps")) > 0.35
        rate = 0.14 + 0.2 * self.parameters.meander
        return tk.reaction_diffusion(ball, polyps, steps=1300, feed=0.037, kill=0.0595, rate=rate)

    def dead(self, p: Array) -> Array:
        """Scars where grazers have scraped the tissue away, most of them low down."""
        grazing = tk.noise(p, size_m=0.3, seed=self.key("grazed"), octaves=3, gain=0.45) - 0.9 * p[:, 1]
        return tk.smoothstep(0.0, 0.1, grazing - 0.75 + 0.65 * self.parameters.damage)

    def colony(self) -> tk.Mesh:
        ball = self.even_dome()
        valley = self.valleys(ball)
        mesh = ball.tagged(ridge=1 - valley).warped(self.seated)
        p, ridge = mesh.positions, mesh.attributes["ridge"]
        dead, off_skirt = self.dead(p), tk.smoothstep(0.055, 0.1, p[:, 1])
        relief = tk.smoothstep(-0.3, 1.0, ridge) - 0.7
        # Septa run down both sides of a ridge, so each place takes its pattern from the crest above it.
        uphill = mesh.vertex_normals() - mesh.displaced(0.001 * relief).vertex_normals()
        to_crest = (0.003 + 0.016 * valley) * (valley > 0.03)
        crest = p + tk.unit(uphill + 1e-12) * to_crest[:, None]
        knobs = _KNOBS * tk.noise(p, size_m=0.16, seed=self.key("knobs"))
        mesh = mesh.displaced((_RIDGE * relief + knobs) * off_skirt * (1 - 0.6 * dead) - _SCAR * dead)
        sway = 0.3 * STONY * tk.sway(p[:, 1] - 0.1, flexible_m=0.5)
        return mesh.tagged(
            crest=crest, fall=uphill / 0.03, dead=np.maximum(dead, 1 - off_skirt), sway=sway, phase=ridge
        )

    def layout(self) -> tk.Layout:
        size = self.parameters.size
        form = tk.globe(2).warped(self.dome).warped(self.seated).scaled(size)
        foot = tk.around(tk.bearings(6), radius=0.36 * size)
        body = tk.hull("Colony", np.concatenate([form.positions, foot]), triangles=80)
        anchors = [scan_anchor(form), scan_anchor(form, "Cut", heading=(1, 0, 0.3))]
        return tk.Layout([self.root(radius=0.45), body], anchors)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        footing = self.footing(*_FOOTING).scaled(size)
        parts = [tk.Part(self.colony().scaled(size)), stone_part(footing)]
        return tk.Design(parts, self.surfaces(self.paint), occlusion_reach_m=0.12 * size, beams=self.weeds(footing))

    def paint(self, t: tk.Texels) -> tk.Paint:
        """Septa rib each ridge, a groove runs along its crest, and mouths dot the valleys. The sun pales its top."""
        size, ridge = self.parameters.size, t["ridge"]
        broad = tk.noise(t.position / size, size_m=0.22, seed=self.key("tone"), octaves=3)
        grit = tk.noise(t.position, size_m=2.4 * t.size_m, seed=self.key("grit"))
        septa = np.clip(2 * tk.noise(t["crest"], _SEPTUM, self.key("septa")), -1, 1) * tk.smoothstep(0.1, 0.35, ridge)
        groove = tk.smoothstep(0.55, 0.1, tk.length(t["fall"])) * tk.smoothstep(0.6, 0.75, ridge)
        dots = tk.smoothstep(0.4, 0.2, tk.cells(t.position / size, _MOUTH, self.key("mouths")).distance)
        mouths = dots * tk.smoothstep(0.2, 0.1, ridge)

        sun = 0.1 * (t.normal[:, 1] - 0.6) * ridge
        pallor = ridge + 0.15 * septa + 0.06 * grit + 0.08 * broad + sun
        colour = tk.ramp(pallor, _PALETTES[self.parameters.palette], stops=(0.02, 0.2, 0.58, 1.05))
        relief = 0.0012 * septa + 0.0003 * grit - 0.0016 * groove - 0.002 * mouths
        warmth, shadow = broad[:, None] * np.array([0.16, 0.06, -0.1]), 0.2 * groove + 0.5 * mouths
        paint = tk.Paint(colour, roughness=0.55 + 0.4 * ridge, height=size * relief).tinted(
            1 + warmth - shadow[:, None]
        )
        return paint.layer(t["dead"], colour=tk.ramp(ridge + 0.2 * broad + 0.15 * septa, _BONE), roughness=0.92)
