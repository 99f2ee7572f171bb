"""A square of seabed that meets any other of its size, whatever their seeds, qualities and LODs."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.stone.crusts import grained, overgrown
from hecton.forge.recipes.stone.forms import around, cobbles, scan_anchor
from hecton.forge.toolkit import Array

_PALETTES = {  # trough, sand, crest, soft rock, hard rock
    "coral_sand": ("#8c7852", "#b8a274", "#d4c49c", "#4c4034", "#847866"),
    "red_sand": ("#8c5634", "#c4884e", "#e0b47c", "#5c3428", "#a06c4a"),
    "black_sand": ("#2c2c30", "#4c4c50", "#747270", "#2a2c32", "#62666c"),
}
_EDGE_SEGMENTS, _CELLS_PER_SEGMENT = 16, 10
_RIPPLE_M = 0.3


class SeabedShelfParameters(tk.Parameters):
    size: float = Field(8.0, ge=4.0, le=16.0)
    """The side of the square in metres. Lay tiles this far apart, unturned."""
    palette: Literal["coral_sand", "red_sand", "black_sand"] = "coral_sand"
    """The colours of the sand and the rock."""
    ledges: int = Field(3, ge=1, le=4)
    """How many beds of rock step out of the sand."""
    current: float = Field(0.6, ge=0.0, le=1.0)
    """How deep the ripples are. The current flows along X."""
    age: float = Field(0.5, ge=0.0, le=1.0)
    """How much has grown on the rock."""
    damage: float = Field(0.5, ge=0.0, le=1.0)
    """How many pebbles have broken from the ledges."""


def _wave(p: Array, x: int, z: int, phase: float | Array = 0.0) -> Array:
    """A wave that repeats from tile to tile."""
    return tk.sin(2 * np.pi * (x * p[:, 0] + z * p[:, 2]) + phase)


def _inland(p: Array) -> Array:
    """0 at the border, where nothing may depend on the seed, and 1 well inside."""
    return np.asarray(tk.smoothstep(0.49, 0.36, np.abs(p[:, 0])) * tk.smoothstep(0.49, 0.36, np.abs(p[:, 2])))


class SeabedShelf(tk.Recipe[SeabedShelfParameters]):
    """Rippled sand, with undercut ledges and the pebbles that they shed."""

    name = "seabed_shelf"
    family = "geology"

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("rock_large", size, open=True, cells_across=1 if size > 8 else 2)

    @cached_property
    def outcrops(self) -> list[tuple[Array, Array, Array, int]]:
        """Each one's centre, the direction that its scarp faces, its two radii and its number of beds."""
        random = self.random("outcrops")
        bearing = random.uniform(0, 360)
        scarp = around(bearing + 150 + random.uniform(-30, 30))
        main = around(bearing, 0.07), scarp, random.uniform((0.16, 0.26), (0.21, 0.31)), self.parameters.ledges
        return [main, (around(bearing + 180 + random.uniform(-50, 50), 0.29), scarp, random.uniform(0.06, 0.1, 2), 1)]

    def plan(self, p: Array, outcrop: int, bed: int = 0) -> Array:
        """Distance outside a bed's outline, seen from above."""
        centre, scarp, radii, _ = self.outcrops[outcrop]
        aside = self.random(f"bed {bed}").uniform(-0.05, 0.05) * np.cross(scarp, (0, 1, 0))
        flat = (p - centre + min(bed, 1) * aside + 0.028 * bed * scarp) * (1, 0, 1)
        local = np.column_stack([tk.dot(flat, scarp), 0 * flat[:, 0], tk.dot(flat, np.cross(scarp, (0, 1, 0)))])
        oval = tk.sd_ellipsoid(
            local, (0, 0, 0), np.array([radii[0], 1, radii[1]]) * (1 - np.array([0.16, 0, 0.2]) * bed)
        )
        return np.asarray(oval + 0.3 * radii[0] * tk.noise(flat, 0.17, self.key(f"outline {outcrop} {bed}"), 2, 0.35))

    def ground(self, p: Array) -> Array:
        """The height of the sand, which banks up behind the rock and is scoured out under the scarp."""
        p = p * (1, 0, 1)
        own = 0.008 * tk.noise(p, 0.25, self.key("dunes"), 2)
        for number, (centre, scarp, radii, _) in enumerate(self.outcrops):
            lee = tk.smoothstep(0.5, -0.9, tk.dot(p - centre, scarp) / radii[0])
            own += tk.smoothstep(0.1, -0.02, self.plan(p, number)) * (0.034 * lee - 0.004)
        return np.asarray(0.003 * _wave(p, 2, 1, _wave(p, 0, 1)) + 0.002 * _wave(p, 1, -2) + _inland(p) * own)

    def sand(self) -> tk.Mesh:
        cells = _EDGE_SEGMENTS * _CELLS_PER_SEGMENT
        grid = np.indices((cells + 1, cells + 1)).transpose(1, 2, 0)
        # The border keeps only its pinned vertices, so every LOD of every tile has the very same edge.
        border = (grid % cells == 0).any(axis=-1)
        grid = np.where(
            border[..., None], (grid + _CELLS_PER_SEGMENT // 2) // _CELLS_PER_SEGMENT * _CELLS_PER_SEGMENT, grid
        )
        points = np.insert(grid / cells - 0.5, 1, 0.0, axis=-1)
        mesh = replace(tk.sheet(points, pinned=border), uv=None).welded()
        flat = mesh.positions
        repeat = np.where(flat == 0.5, -0.5, flat)
        slope = [(self.ground(repeat - step) - self.ground(repeat + step)) / 2e-3 for step in np.eye(3)[::2] * 1e-3]
        normals = tk.unit(np.column_stack([slope[0], np.ones(len(flat)), slope[1]]))
        mesh = mesh.moved(self.ground(repeat)[:, None] * (0, 1, 0))
        return replace(mesh, normals=normals[mesh.faces]).painted("sand")

    def rock(self, p: Array) -> Array:
        rock, rough = np.full(len(p), 1.0), tk.noise(p, 0.04, self.key("rough"), 2)
        for number, (centre, scarp, _, beds) in enumerate(self.outcrops):
            level = p[:, 1] - 0.13 * tk.dot(p - centre, scarp) + 0.004 * tk.noise(p, 0.15, self.key("folds"))
            for bed in range(beds):
                top = 0.024 + 0.03 * bed
                near = np.flatnonzero(
                    (level < top + 0.03) & (tk.length((p - centre) * (1, 0, 1)) < (0.4 if number == 0 else 0.18))
                )
                slabs = tk.cells(p[near] * (1, 0, 1), 0.115, self.key(f"slabs {bed}"))
                joint = tk.smoothstep(0.13, 0.0, slabs.border)
                undercut = (
                    0.016 * tk.smoothstep(top - 0.016, top - 0.027, level[near] + 0.004 * rough[near])
                    + 0.006 * rough[near]
                )
                outline = (
                    self.plan(p[near], number, bed)
                    + undercut
                    + (0.05 * (slabs.value - 0.5)) * (1 - joint)
                    + 0.01 * joint
                )
                upper = level[near] - top + 0.004 * joint + 0.008 * slabs.value * (1 - joint)
                rock[near] = np.minimum(rock[near], tk.smooth_max(0.55 * outline, upper, 0.007))
        return tk.smooth_max(np.minimum(rock, 0.03) + 0.0017 * rough, -0.02 - p[:, 1], 0.003)

    def ledges(self, voxels: float) -> tk.Mesh:
        return tk.isosurface(self.rock, (-0.46, -0.025, -0.46), (0.46, 0.16, 0.46), 1 / voxels, 0.01).painted("rock")

    def pebbles(self) -> tk.Mesh:
        random = self.random("pebbles")
        places = random.uniform(-0.45, 0.45, (900, 3)) * (1, 0, 1)
        away = np.min([self.plan(places, number) for number in range(len(self.outcrops))], axis=0)
        order = np.argsort(np.where(away > 0.01, away * random.uniform(0.05, 1, len(away)) ** 2, 9), kind="stable")
        places = places[order[: 25 + round(40 * self.parameters.damage)]]
        radii = 0.007 + 0.02 * tk.power(random.random(len(places)), 3)
        return cobbles(places + (self.ground(places) + 0.2 * radii)[:, None] * (0, 1, 0), radii, random).painted(
            "pebble"
        )

    def layout(self) -> tk.Layout:
        size, form = self.parameters.size, self.ledges(110)
        colliders = [tk.Collider.box("Sand", (0, -0.05 * size, 0), (size, 0.1 * size, size))]
        points = form.positions
        main = self.plan(points, 0) < self.plan(points, 1)
        low = points[:, 1] < 0.036
        for name, zone in {"Ledge": main & low, "Crest": main & (points[:, 1] > 0.02), "Outlier": ~main}.items():
            if zone.sum() > 30:
                colliders.append(tk.hull(name, points[zone] * size, 64))
        edges = {"East": (1, 0, 0), "West": (-1, 0, 0), "North": (0, 0, 1), "South": (0, 0, -1)}
        sockets = [tk.Marker.at(name, np.array(out) * size / 2, out) for name, out in edges.items()]
        return tk.Layout(colliders, [scan_anchor(form.scaled(size), heading=(0, 1, 0))], sockets)

    def design(self, quality: float) -> tk.Design:
        size = self.parameters.size
        parts = [
            tk.Part(self.sand().scaled(size)),
            tk.Part(self.ledges(200 + 60 * quality).scaled(size)),
            tk.Part(self.pebbles().scaled(size), split_deg=80),
        ]
        return tk.Design(
            parts,
            {"sand": self.paint_sand, "rock": self.paint_rock, "pebble": self.paint_pebble},
            0.006 * size,
            0.06 * size,
        )

    def paint_sand(self, t: tk.Texels) -> tk.Paint:
        size = self.parameters.size
        p, count = t.position / size * (1, 0, 1), round(size / _RIPPLE_M)
        inland = _inland(p)
        bend = (
            2.4 * _wave(p, 1, 3)
            + 1.3 * _wave(p, -2, 5, 1.0)
            + 0.7 * _wave(p, 5, 11)
            + 4 * inland * tk.noise(p, 0.16, self.key("ripples"))
        )
        # Two trains of ripples take over from each other, and the crests fork where they do.
        train = tk.smoothstep(-0.5, 0.5, _wave(p, 2, 3, 1.5 * _wave(p, 3, -1)))
        swell = tk.mix(_wave(p, count, 3, bend), _wave(p, count + 4, 2, bend), train)
        crest = (
            (1 - np.sqrt(0.52 - 0.5 * swell)) * (0.3 + self.parameters.current) * tk.smoothstep(0.55, 0.95, t.occlusion)
        )
        grain, broad = (
            tk.noise(t.position, 3 * t.size_m, self.key("grain")),
            inland * tk.noise(p, 0.2, self.key("tone"), 3),
        )
        colour = tk.ramp(0.3 + 0.55 * crest + 0.07 * grain + 0.1 * broad, _PALETTES[self.parameters.palette][:3])
        paint = tk.Paint(colour, 0.9 + 0.04 * grain, height=0.06 * crest + 0.0006 * grain)
        hash_ = tk.cells(t.position * (1, 0, 1), max(0.06, 7 * t.size_m), self.key("shells"))
        drift = 0.05 * (crest < 0.25) + 0.9 * (1 - t.occlusion) + 0.3 * np.maximum(broad - 0.3, 0)
        shell = tk.smoothstep(0.4, 0.25, hash_.distance) * (hash_.value < drift) * tk.smoothstep(0, 0.1, inland)
        tint = tk.ramp(hash_.value * 37 % 1, ["#5c5448", "#94846c", "#f6f0e2", "#e8b0a4"])
        return paint.layer(shell, colour=tint, roughness=0.6).raised(0.008 * shell)

    def paint_rock(self, t: tk.Texels) -> tk.Paint:
        _, sand, _, soft, hard = _PALETTES[self.parameters.palette]
        size = self.parameters.size
        p = t.position / size
        laminae = tk.noise(p, (0.2, 0.007, 0.2), self.key("laminae")) * tk.smoothstep(0.9, 0.5, np.abs(t.normal[:, 1]))
        colour = tk.ramp(0.3 + 0.55 * t.occlusion + 0.25 * laminae, [soft, hard])
        paint = grained(tk.Paint(colour, 0.8, height=0.001 * size * laminae), t, 0.05 * size, self.key("grain"))
        paint = overgrown(paint, t, 0.1 + 0.55 * self.parameters.age, 0.0, 0.09 * size, self.key("crust"))
        return paint.layer(tk.settled(t, 0.45, 0.08 * size, self.key("silt")), colour=sand, roughness=0.92, height=0.0)

    def paint_pebble(self, t: tk.Texels) -> tk.Paint:
        _, _, crest, soft, hard = _PALETTES[self.parameters.palette]
        colour = tk.ramp(t["stone"], ["#4c5058", soft, hard, "#84604c", hard, crest])
        return grained(tk.Paint(colour, 0.6), t, 0.03 * self.parameters.size, self.key("grain"))
