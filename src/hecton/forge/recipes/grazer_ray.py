"""A gentle filter feeder that flies on broad wings, with a scoop of a mouth and a whip of a tail."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy import motion
from hecton.forge.recipes.anatomy.body import Body, Skin, place
from hecton.forge.recipes.anatomy.organs import Eye, Fin, spike
from hecton.forge.recipes.anatomy.skin import dots, rayed
from hecton.forge.recipes.anatomy.swimmer import SIDES, CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # belly, spine, wing, rim, spot
    "lagoon": ("#e4e2d8", "#242c3c", "#384c64", "#5c9098", "#b0c8c4"),
    "dune": ("#fbf3df", "#6b4018", "#cf9336", "#f2d27a", "#2fb4f5"),
    "dusk": ("#f1e6ee", "#2a1348", "#77308f", "#ff8a4c", "#ffe3b0"),
}
_WING_JOINTS = np.array([0.2, 0.38, 0.56, 0.74])
"""As shares of half the span."""
_HALF_SPAN, _SHOULDER, _SPOTS = 0.8, 0.42, 0.044
_LOBE = ((0.15, 0.004, 0.1), (0.05, 0.002, 0.092), (-0.03, -0.004, 0.104), (-0.095, -0.02, 0.075))
"""The line of a feeding lobe from inside the cheek: axial, height and distance aside."""
_LOBE_FLAT = 24.0
"""The square of how much wider a lobe is than thick."""
_WHIP = np.array([1.0, 1.25, 1.5, 1.75])


class GrazerRayParameters(CreatureParameters):
    size: float = Field(2.2, ge=0.6, le=6.0)
    """Wingspan in metres."""
    palette: Literal["lagoon", "dune", "dusk"] = "lagoon"
    """Its colours."""
    sweep: float = Field(0.5, ge=0.0, le=1.0)
    """How far back its wingtips are swept."""


class GrazerRay(Swimmer[GrazerRayParameters]):
    """A spotted ray with horn-like feeding lobes and a barbed tail."""

    name = "grazer_ray"
    extent = 2 * _HALF_SPAN
    vertebrae = (0.26, 0.6, 0.82)
    gait = motion.Gait(2.6, (1.5, 5), 0.5, motion.PITCH)
    loops = (104, 96)
    rooted = ("horn", "lobe")
    fillet = 0.022
    scar_width = 0.004
    lip_width = 0.009
    mouth_colours = ("#d9d2cc", "#8a7f8c", "#3a3044", "#0e0a14")

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, thin=True, cells_across=1 if size > 2.3 else 2)

    def winged(self, points: Array, flank: Array) -> Array:
        """Thins the body into wings, sweeps them back and curls up their tips."""
        x, y, z = np.moveaxis(points, -1, 0)
        out = np.abs(x) / _HALF_SPAN
        thin = 0.36 * (1 - 0.75 * out) + 0.64 * tk.smoothstep(0.36, 0.04, out)
        back = (0.12 + 0.26 * self.parameters.sweep) * self.vary("sweep", 0.55) * out * out * (0.4 + 0.6 * out)
        arch = 0.05 * tk.sin(4.2 * out * out) * out + 0.13 * self.vary("curl", 0.4) * out * out * out * out
        return np.stack([x, flank + (y - flank) * thin + arch, z - back], axis=-1)

    def build(self) -> Body:
        chord = self.vary("chord", 0.25)
        stations = self.individual(
            [
                (0.0, 0.0, 0.0, 0.0, 0.0),
                (0.012, 0.022, 0.0, -0.018, 0.075),
                (0.06, 0.052, 0.0, -0.04, 0.125),
                (0.14, 0.078, 0.0, -0.056, 0.16),
                (0.22, 0.096, 0.0, -0.066, 0.34),
                (0.33, 0.108, 0.0, -0.072, 0.64),
                (_SHOULDER, 0.108, 0.0, -0.072, _HALF_SPAN),
                (0.51, 0.1, 0.0, -0.066, 0.58 * chord),
                (0.64, 0.08, 0.0, -0.054, 0.33 * chord),
                (0.8, 0.052, 0.0, -0.036, 0.16),
                (0.89, 0.034, 0.0, -0.025, 0.055),
                (1.0, 0.014, 0.0, -0.014, 0.015),
            ],
            0.08,
        )
        return Body(stations, 0.04, 55, shape=self.winged)

    def eye(self) -> Eye:
        return Eye(0.1, 0.42, 0.024 * self.vary("eye", 0.05, -0.1), ("#6c7458", "#1c2020"), (0.55, 0.3), hood=0.6)

    def fins(self) -> list[Fin]:
        back, hip = self.body.at(np.array([0.83, 0.88, 0.94]), 1.0, -0.004), place([0.8, 0.92], 0.0, [0.09, 0.02])
        return [
            Fin(back, back + np.array([(0, 0.085, -0.11), (0, 0.045, -0.06), (0, 0.012, -0.03)]), 5, 0.012, 0.03),
            Fin(hip, place([0.94, 1.0, 1.0], -0.012, [0.14, 0.1, 0.035]), 6, 0.016, 0.04, joint="pelvic"),
        ]

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        t = np.linspace(0, 1, 26)
        path = place(0.95 + 0.95 * self.vary("whip", 0.2) * t, 0.03 * tk.sin(5 * t) * t)
        whip = tk.sweep(path, tk.spline([0.019, 0.01, 0.007, 0.005, 0.0035, 0.0], t), 8, span=t, flutter=t)
        axial, stations = 0.4 - whip.positions[:, 2], {f"whip{i}": at + 0.12 for i, at in enumerate(_WHIP)}
        whip = tk.skin_along(whip, axial, stations, tk.smoothstep(0.97, 1.1, axial)).painted("whip")
        t, curl = np.sqrt(np.linspace(0, 1, 18)), self.vary("lobes", 0.5)
        axial, y, x = np.array(_LOBE).T
        scroll = tk.spline(place(axial, y, x - 0.03 * curl * (axial < -0.08)), t)
        girth = tk.spline([0.03, 0.04, 0.046, 0.043, 0.034, 0.02], t) * np.sqrt(1 - np.square(np.maximum(5 * t - 4, 0)))
        flatten = tk.mix(
            1.0, 1 / np.sqrt(1 + _LOBE_FLAT * np.square(tk.circle(16)[:, 0])), tk.smoothstep(0.15, 0.6, t)[:, None]
        )
        lobe = tk.sweep(scroll, girth[:, None] * flatten, 16, up=(-0.6, 1, 0), span=t).painted("lobe")
        barb = spike(place(0.99, 0.008), (0, 0.04, -0.11), 0.006)
        return [(whip, 2), (tk.mirrored(lobe), 2), (barb, 1), (self.thorns(), 1)]

    def thorns(self) -> tk.Mesh:
        """A row down the spine, and a few on each shoulder."""

        thorn = partial(self.horn, stout=0.26)
        sizes = tk.spline([0.016, 0.03, 0.03, 0.02], 11) * self.vary("thorns", 0.25, 0.2)
        spine = [thorn(axial, 1.0, size) for axial, size in zip(np.linspace(0.24, 0.78, 11), sizes, strict=True)]
        shoulder = [thorn(*at, 0.75 * sizes[2]) for at in ((0.19, 0.74), (0.235, 0.82), (0.28, 0.87))]
        return tk.join(spine) + tk.mirrored(tk.join(shoulder))

    def limb_joints(self) -> list[tuple[str, Array, str]]:
        joints = super().limb_joints()
        ribs = self.winged(place(_SHOULDER, 0.0, _WING_JOINTS * _HALF_SPAN), np.zeros(len(_WING_JOINTS)))
        chains = {f"wing_{side}": (ribs * (sign, 1, 1), "spine0") for side, sign in SIDES.items()}
        for name, (points, root) in (chains | {"whip": (place(_WHIP, 0.0), "spine2")}).items():
            joints += [(f"{name}{i}", at, f"{name}{i - 1}" if i else root) for i, at in enumerate(points)]
        return joints

    def limb_turns(self, beats: Array, effort: Array) -> motion.Turns:
        turns = super().limb_turns(beats, effort)
        for index in range(len(_WING_JOINTS)):
            stroke = 2 * np.pi * (beats - 0.08 * index)
            # The leading edge dips ahead of the trailing one, which is what drives a ray forward.
            twist = tk.turn(motion.PITCH, -3.5 * effort * tk.cos(stroke))
            for side, sign in SIDES.items():
                turns[f"wing_{side}{index}"] = tk.compose(
                    tk.turn(motion.ROLL, sign * 11 * effort * tk.sin(stroke)), twist
                )
        for index in range(len(_WHIP)):
            turns[f"whip{index}"] = tk.turn((1, 0.6, 0), 9 * effort * tk.sin(2 * np.pi * (beats - 0.5 - 0.17 * index)))
        return turns

    def hitboxes(self) -> list[tk.Collider]:
        joints, boxes = {name: at * self.scale for name, at, _ in self.limb_joints()}, super().hitboxes()
        for side in SIDES:
            for index, chord in enumerate((0.27, 0.19, 0.13, 0.07)):
                joint = f"wing_{side}{index}"
                middle = joints[joint] * (1 + 0.09 / _WING_JOINTS[index], 1, 1)
                reach = np.array([0, 0, chord * self.scale])
                boxes.append(
                    tk.Collider.capsule(
                        f"Wing{side}{index}", middle + reach, middle - reach, 0.06 * self.scale, parent=joint
                    )
                )
        return boxes

    def trunk(self, rows: int, sides: int) -> tk.Mesh:
        mesh = super().trunk(rows, sides)
        for side, sign in SIDES.items():
            out = sign * mesh.positions[:, 0] / _HALF_SPAN
            stations = {f"wing_{side}{i}": at + 0.1 for i, at in enumerate(_WING_JOINTS)}
            mesh = tk.skin_along(mesh, out, stations, tk.smoothstep(0.17, 0.36, out))
        return mesh.tagged(flutter=4 * np.square(mesh.positions[:, 0] / _HALF_SPAN))

    def gills(self, skin: Skin) -> Array:
        """Five slits on each side of the chest."""
        aside = (np.abs(skin.point[:, 0]) - 0.125 + 0.16 * (skin.axial - 0.2)) / 0.045
        number = (skin.axial - 0.2 + 0.008 * aside * aside) / 0.042
        slits = tk.ridge(number - np.clip(np.rint(number), 0, 4), 0.2)
        return np.asarray(slits * tk.smoothstep(1.0, 0.7, np.abs(aside)) * (skin.rise < 0))

    def spiracles(self, skin: Skin, width: float = 0.02) -> Array:
        return tk.ridge(tk.length((skin.mirrored - self.body.at(0.165, 0.52)) * (1.6, 1.6, 0.5)), width)

    def sculpt(self, skin: Skin) -> Array:
        x, top = np.abs(skin.point[:, 0]), skin.rise > 0
        spine = 0.008 * tk.ridge(x, 0.03) * tk.ridge(skin.axial - 0.6, 0.45) * (1 + 0.35 * tk.sin(150 * skin.axial))
        girdle = 0.012 * tk.ridge(x - 0.085, 0.07) * tk.ridge(skin.axial - 0.36, 0.25)
        brow = 0.012 * tk.ridge(tk.length(skin.mirrored - self.body.at(0.105, 0.5)), 0.05)
        spiracle = 0.022 * self.spiracles(skin, 0.042) - 0.04 * self.spiracles(skin)
        ribs = 0.005 * self.ribs(skin) * tk.smoothstep(0.05, 0.3, skin.rise)
        return np.asarray(top * (spine + girdle) + brow + spiracle + ribs - 0.006 * self.gills(skin))

    def ribs(self, skin: Skin) -> Array:
        """The struts of cartilage that fan out through each wing, from 0 to 1."""
        out = np.abs(skin.point[:, 0]) / _HALF_SPAN
        return np.asarray(np.abs(tk.sin(17 * tk.atan2(skin.axial - 0.4, out + 0.25))) * tk.smoothstep(0.16, 0.36, out))

    def spread(self, skin: Skin) -> Array:
        """Places on the hide as if it were laid flat, so that the curl of a wing does not stretch its spots."""
        x, _, z = skin.point.T
        return np.column_stack([x * (1 + 0.12 * np.square(x / _HALF_SPAN)), 0 * x, z])

    def spotted(self, paint: tk.Paint, skin: Skin, room: Array) -> tk.Paint:
        """Ragged rings, each in a dark halo, on a ground that is mottled and peppered. They shrink toward the rim."""
        _, spine, wing, rim, spot = _PALETTES[self.parameters.palette]
        flat, spacing = self.spread(skin), _SPOTS * self.vary("spots", 0.25)
        flat = tk.warp(tk.warp(flat, 0.1, 0.012, self.key("spots")), 0.018, 0.0028, self.key("ragged")) * (1, 0, 1)
        away, value = dots(flat[:, 2] / spacing, flat[:, 0] / spacing)
        ring = away - (0.08 + 0.26 * value * value) * room * tk.smoothstep(0.0, 0.2, skin.axial) + 0.02
        pepper = tk.cells(skin.point, 0.019, self.key("pepper"))
        paint = paint.tinted(1 + 0.2 * tk.noise(flat, 0.6 * spacing, self.key("mottle"), 2))
        paint = paint.layer(0.45 * tk.smoothstep(0.25, -0.05, pepper.distance - 0.2 * pepper.value), colour=rim)
        paint = paint.layer(0.75 * tk.smoothstep(0.2, 0.05, ring) * room, colour=spine)
        paint = paint.layer(0.8 * tk.smoothstep(0.04, -0.04, ring), colour=spot)
        paint = paint.layer(0.8 * tk.smoothstep(-0.11, -0.19, ring), colour=wing)
        return paint.raised(0.0012 * self.scale * tk.smoothstep(0.6, 0.0, pepper.distance))

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        belly, spine, wing, rim, _ = _PALETTES[self.parameters.palette]
        flat, out = skin.mirrored * (1, 0, 1), np.abs(skin.point[:, 0]) / _HALF_SPAN
        broad, fine = tk.noise(flat, 0.16, self.key("hide"), 3), tk.noise(skin.point, 0.012, self.key("grain"), 2)
        margin = tk.smoothstep(0.42, 0.0, np.abs(skin.rise)) * tk.smoothstep(0.1, 0.3, out)
        shade = 0.55 * tk.smoothstep(0.02, 0.5, out) + 0.5 * margin + 0.08 * broad + 0.12 * self.ribs(skin) - 0.08
        back = tk.Paint(tk.ramp(shade, [spine, wing, rim], (0, 0.55, 1.05)), 0.4 + 0.06 * broad + 0.09 * fine)
        back = self.spotted(back, skin, 1 - margin)
        under = tk.Paint(belly, 0.5).layer(0.8 * margin * margin + 0.08 * broad, colour=wing)
        paint = under.under(back, tk.smoothstep(-0.1, 0.02, skin.rise + 0.03 * fine)).tinted(1 + 0.04 * fine)
        paint = paint.layer(1.2 * self.gills(skin) + 0.8 * self.spiracles(skin), colour="#241828")
        return paint.raised(0.0006 * self.scale * fine)

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        _, spine, wing, rim, _ = _PALETTES[self.parameters.palette]
        return rayed(t, tk.ramp(t["span"], [spine, wing, rim], (0, 0.6, 1)), spine, 0.001 * self.scale)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        _, spine, wing, _, spot = _PALETTES[self.parameters.palette]
        return tk.Paint(tk.ramp(t["span"], [spine, wing, spot], (0.1, 0.45, 1.1)), 0.35)

    def paint_whip(self, t: tk.Texels) -> tk.Paint:
        _, spine, _, rim, _ = _PALETTES[self.parameters.palette]
        return tk.Paint(spine, 0.4).layer(tk.smoothstep(0.2, 0.6, tk.sin(70 * t["span"]) + t["span"] - 0.7), colour=rim)

    def paint_lobe(self, t: tk.Texels) -> tk.Paint:
        belly, spine, wing, rim, _ = _PALETTES[self.parameters.palette]
        inward = -t.normal[:, 0] * np.sign(t.position[:, 0]) - 0.9 * t.normal[:, 1]
        paint = tk.Paint(tk.ramp(t["span"], [spine, wing, rim], (0.4, 0.85, 1.1)), 0.42)
        paint = paint.layer(tk.smoothstep(0.6, 0.3, t["span"]), colour=self.paint_skin(t, Skin.of(t)).colour)
        grooves = tk.sin(9 * tk.atan2(t["around"][:, 1], t["around"][:, 0])) * tk.smoothstep(0.2, 0.5, t["span"])
        paint = paint.layer(0.7 * tk.smoothstep(0.3, 1.2, inward), colour=belly)
        return paint.tinted(1 + 0.1 * grooves).raised(0.0012 * self.scale * grooves)

    def surfaces(self) -> dict[str, tk.Surface]:
        return super().surfaces() | {"whip": tk.Surface(self.paint_whip), "lobe": tk.Surface(self.paint_lobe)}
