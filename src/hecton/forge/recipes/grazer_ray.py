"""A gentle filter feeder that flies on broad wings, with a scoop of a mouth and a whip of a tail."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Horn, spike
from hecton.forge.recipes.anatomy.body import BACK, FLANK, SIDES, SNOUT_Z, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, rayed
from hecton.forge.recipes.anatomy.motion import PITCH, ROLL, Gait, Turns
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.recipes.anatomy.skin import dots
from hecton.forge.recipes.anatomy.swimmer import HALF_WIDTH, CreatureParameters, Loops, Pivot, Swimmer, chained
from hecton.forge.recipes.anatomy.tissues import MouthColours
from hecton.forge.toolkit import Array


class Palette(NamedTuple):
    belly: str
    spine: str
    wing: str
    rim: str
    spot: str


_PALETTES = {
    "lagoon": Palette("#e4e2d8", "#242c3c", "#384c64", "#5c9098", "#b0c8c4"),
    "dune": Palette("#fbf3df", "#6b4018", "#cf9336", "#f2d27a", "#2fb4f5"),
    "dusk": Palette("#f1e6ee", "#2a1348", "#77308f", "#ff8a4c", "#ffe3b0"),
}
_OPENINGS = "#241828"  # gills and spiracles

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_HALF_SPAN, _SHOULDER = 0.8, 0.42
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, 0.0, 0.0, 0.0, 0.0),
    (0.012, 0.022, 0.0, -0.018, 0.075),
    (0.06, 0.052, 0.0, -0.04, 0.125),
    (0.14, 0.078, 0.0, -0.056, 0.16),  # the wings start
    (0.22, 0.096, 0.0, -0.066, 0.34),
    (0.33, 0.108, 0.0, -0.072, 0.64),
    (_SHOULDER, 0.108, 0.0, -0.072, _HALF_SPAN),  # their tips, before they are swept back
    (0.51, 0.1, 0.0, -0.066, 0.58),  # their trailing edge
    (0.64, 0.08, 0.0, -0.054, 0.33),
    (0.8, 0.052, 0.0, -0.036, 0.16),  # the hips
    (0.89, 0.034, 0.0, -0.025, 0.055),
    (1.0, 0.014, 0.0, -0.014, 0.015),
)
_TRAILING_EDGE = np.s_[7:9]  # its rows

# The wings. Places on them are shares of half the span.
_WING_JOINTS = np.array([0.2, 0.38, 0.56, 0.74])
_HALF_CHORDS = (0.27, 0.19, 0.13, 0.07)  # of the hitbox on each joint
_FLAP_DEG, _TWIST_DEG, _FLAP_LAG = 11, 3.5, 0.08  # at each joint, which is this share of a beat behind the last
_SPOT_GAP = 0.044

# The head and the chest.
_LOBE = (  # the line of a feeding lobe: axial, height and distance aside
    (0.15, 0.004, 0.1),  # inside the cheek
    (0.05, 0.002, 0.092),
    (-0.03, -0.004, 0.104),
    (-0.095, -0.02, 0.075),  # the tip
)
_LOBE_GIRTH = (0.03, 0.04, 0.046, 0.043, 0.034, 0.02)
_LOBE_FLAT = 24.0  # about the square of how much wider a lobe is than thick
_SPIRACLE = Spot(axial=0.165, rise=0.52)
_GILLS, _GILL_AXIAL, _GILL_GAP = 5, 0.2, 0.042
_GILL_ASIDE, _GILL_REACH = 0.125, 0.045  # the middle of the first slit, and half its length

# The back and the tail.
_THORNS, _THORN_LENGTHS = np.linspace(0.24, 0.78, 11), (0.016, 0.03, 0.03, 0.02)  # down the spine
_SHOULDER_THORNS = (Spot(axial=0.19, rise=0.74), Spot(axial=0.235, rise=0.82), Spot(axial=0.28, rise=0.87))
_DORSAL = ((0, 0.085, -0.11), (0, 0.045, -0.06), (0, 0.012, -0.03))  # its edge: out, up and forward from its root
_WHIP_ROOT, _WHIP_LENGTH = 0.95, 0.95
_WHIP_GIRTH = (0.019, 0.01, 0.007, 0.005, 0.0035, 0.0)
_WHIP_JOINTS = np.array([1.0, 1.25, 1.5, 1.75])  # axial
_LASH_DEG, _LASH_AXIS, _LASH_LAG = 9, (1, 0.6, 0), 0.17


class GrazerRayParameters(CreatureParameters):
    size: float = Field(2.2, ge=0.6, le=6.0)
    """Wingspan in metres."""
    palette: Literal["lagoon", "dune", "dusk"] = "lagoon"
    """Its colours."""
    sweep: float = Field(0.5, ge=0.0, le=1.0)
    """How far back its wingtips are swept."""


def _outboard(points: Array) -> Array:
    """From 0 on the spine to 1 at either wingtip."""
    return np.asarray(np.abs(points[..., 0]) / _HALF_SPAN)


class GrazerRay(Swimmer[GrazerRayParameters]):
    """A spotted ray with horn-like feeding lobes and a barbed tail."""

    name = "grazer_ray"
    extent = 2 * _HALF_SPAN
    vertebrae = (0.26, 0.6, 0.82)
    gait = Gait(seconds=2.6, swing_deg=(1.5, 5), waves=0.5, axis=PITCH)
    loops = Loops(rows=104, sides=96)
    rooted = ("horn", "lobe")
    fillet = 0.022
    scar_width = 0.004
    lip_width = 0.009
    mouth_colours = MouthColours(lips="#d9d2cc", gums="#8a7f8c", palate="#3a3044", throat="#0e0a14")

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, thin=True, cells_across=1 if size > 2.3 else 2)

    def winged(self, points: Array, flank: Array) -> Array:
        """Thins the body into wings, sweeps them back and curls up their tips."""
        (x, y, z), out = np.moveaxis(points, -1, 0), _outboard(points)
        wing = 0.36 * (1 - 0.75 * out)
        torso = 0.64 * tk.smoothstep(0.36, 0.04, out)
        tip_back = (0.12 + 0.26 * self.parameters.sweep) * self.vary("sweep", spread=0.55)
        swept = tip_back * out * out * (0.4 + 0.6 * out)
        arch = 0.05 * tk.sin(4.2 * out * out) * out
        curl = 0.13 * self.vary("curl", spread=0.4) * out * out * out * out
        return np.stack([x, flank + (y - flank) * (wing + torso) + (arch + curl), z - swept], axis=-1)

    def build(self) -> Body:
        stations = np.array(_STATIONS)
        stations[HALF_WIDTH][_TRAILING_EDGE] *= self.vary("chord", spread=0.25)
        return Body(self.individual(stations, spread=0.08), mouth=0.04, gape_deg=55, shape=self.winged)

    def eye(self) -> Eye:
        at, radius = Spot(axial=0.1, rise=0.42), 0.024 * self.vary("eye", spread=0.05, with_age=-0.1)
        return Eye(at=at, radius=radius, iris=("#6c7458", "#1c2020"), pupil=(0.55, 0.3), hood=0.6)

    def fins(self) -> list[Fin]:
        back = self.body.at(axial=(0.83, 0.88, 0.94), rise=BACK, lift=-0.004)
        hip = place(axial=[0.8, 0.92], y=0.0, x=[0.09, 0.02])
        flap = place(axial=[0.94, 1.0, 1.0], y=-0.012, x=[0.14, 0.1, 0.035])
        return [
            Fin(root=back, edge=back + _DORSAL, rays=5, thickness=0.012, scallop=0.03),
            Fin(root=hip, edge=flap, rays=6, thickness=0.016, scallop=0.04, joint="pelvic"),
        ]

    def whip(self) -> tk.Mesh:
        t, long = np.linspace(0, 1, num=26), _WHIP_LENGTH * self.vary("whip", spread=0.2)
        wave = 0.03 * tk.sin(5 * t) * t
        whip = tk.sweep(place(_WHIP_ROOT + long * t, wave), tk.spline(_WHIP_GIRTH, t), sides=8, span=t, flutter=t)
        axial, middles = SNOUT_Z - whip.positions[:, 2], {f"whip{i}": at + 0.12 for i, at in enumerate(_WHIP_JOINTS)}
        clear_of_body = tk.smoothstep(0.97, 1.1, axial)
        return tk.skin_along(whip, axial, middles, clear_of_body).painted("whip")

    def lobe(self) -> tk.Mesh:
        """The left one. It is round in the cheek, and flattens into a paddle whose tip curls in."""
        t, sides = np.sqrt(np.linspace(0, 1, num=18)), 16
        axial, y, x = np.array(_LOBE).T
        x[-1] -= 0.03 * self.vary("lobes", spread=0.5)
        rounded_tip = np.sqrt(1 - np.square(np.maximum(5 * t - 4, 0)))
        paddle = 1 / np.sqrt(1 + _LOBE_FLAT * np.square(tk.circle(sides)[:, 0]))
        flattened = tk.mix(1.0, paddle, tk.smoothstep(0.15, 0.6, t)[:, None])
        girth = (tk.spline(_LOBE_GIRTH, t) * rounded_tip)[:, None] * flattened
        return tk.sweep(tk.spline(place(axial, y, x), t), girth, sides, up=(-0.6, 1, 0), span=t).painted("lobe")

    def thorns(self) -> tk.Mesh:
        """A row down the spine, and a few on each shoulder."""
        lengths = tk.spline(_THORN_LENGTHS, len(_THORNS)) * self.vary("thorns", spread=0.25, with_age=0.2)
        spine = [Horn(axial, BACK, long) for axial, long in zip(_THORNS, lengths, strict=True)]
        shoulder, stout = [Horn(*at, long=0.75 * lengths[2]) for at in _SHOULDER_THORNS], 0.26
        return self.horns(spine, stout=stout) + tk.mirrored(self.horns(shoulder, stout=stout))

    def organs(self, quality: float) -> list[Organ]:
        barb = spike(place(axial=0.99, y=0.008), reach=(0, 0.04, -0.11), radius=0.006)
        return [
            Organ(self.whip(), last_lod=2),
            Organ(tk.mirrored(self.lobe()), last_lod=2),
            Organ(barb, last_lod=1),
            Organ(self.thorns(), last_lod=1),
        ]

    def limb_joints(self) -> list[Pivot]:
        joints = super().limb_joints()
        spar = self.winged(place(_SHOULDER, 0.0, _WING_JOINTS * _HALF_SPAN), np.zeros(len(_WING_JOINTS)))
        for side, sign in SIDES.items():
            joints += chained(f"wing_{side}", spar * (sign, 1, 1), "spine0")
        return joints + chained("whip", place(_WHIP_JOINTS, 0.0), "spine2")

    def limb_turns(self, beats: Array, effort: Array) -> Turns:
        turns = super().limb_turns(beats, effort)
        for index in range(len(_WING_JOINTS)):
            stroke = 2 * np.pi * (beats - _FLAP_LAG * index)
            # The leading edge dips ahead of the trailing one, which is what drives a ray forward.
            twist = tk.turn(PITCH, -_TWIST_DEG * effort * tk.cos(stroke))
            for side, sign in SIDES.items():
                flap = tk.turn(ROLL, sign * _FLAP_DEG * effort * tk.sin(stroke))
                turns[f"wing_{side}{index}"] = tk.compose(flap, twist)
        for index in range(len(_WHIP_JOINTS)):
            against_the_wings = 2 * np.pi * (beats - 0.5 - _LASH_LAG * index)
            turns[f"whip{index}"] = tk.turn(_LASH_AXIS, _LASH_DEG * effort * tk.sin(against_the_wings))
        return turns

    def hitboxes(self) -> list[tk.Collider]:
        """And a capsule along the chord, half way out from each wing joint to the next."""
        joints, boxes = {name: at * self.scale for name, at, _ in self.limb_joints()}, super().hitboxes()
        half_way, radius_m = 0.09, 0.06 * self.scale
        for side in SIDES:
            for index, half_chord in enumerate(_HALF_CHORDS):
                name, joint = f"Wing{side}{index}", f"wing_{side}{index}"
                middle = joints[joint] * (1 + half_way / _WING_JOINTS[index], 1, 1)
                reach = np.array([0, 0, half_chord * self.scale])
                boxes.append(tk.Collider.capsule(name, middle + reach, middle - reach, radius_m, parent=joint))
        return boxes

    def trunk(self, rows: int, sides: int) -> tk.Mesh:
        mesh = super().trunk(rows, sides)
        for side, sign in SIDES.items():
            out = sign * mesh.positions[:, 0] / _HALF_SPAN
            middles = {f"wing_{side}{i}": at + 0.1 for i, at in enumerate(_WING_JOINTS)}
            clear_of_body = tk.smoothstep(0.17, 0.36, out)
            mesh = tk.skin_along(mesh, out, middles, clear_of_body)
        return mesh.tagged(flutter=4 * np.square(_outboard(mesh.positions)))

    def gills(self, skin: Skin) -> Array:
        """Bowed slits on each side of the chest, in rows that close in toward the tail."""
        behind, closing, bow = skin.axial - _GILL_AXIAL, 0.16, 0.008
        aside = (np.abs(skin.point[:, 0]) - _GILL_ASIDE + closing * behind) / _GILL_REACH
        number = (behind + bow * aside * aside) / _GILL_GAP
        slits = tk.ridge(number - np.clip(np.rint(number), 0, _GILLS - 1), width=0.2)
        return np.asarray(slits * tk.smoothstep(1.0, 0.7, np.abs(aside)) * (skin.rise < FLANK))

    def spiracles(self, skin: Skin, width: float = 0.02) -> Array:
        """A long hole behind each eye."""
        narrowed = (1.6, 1.6, 0.5)
        return tk.ridge(tk.length((skin.mirrored - self.body.at(*_SPIRACLE)) * narrowed), width)

    def ribs(self, skin: Skin) -> Array:
        """The struts of cartilage that fan out through each wing, from 0 to 1."""
        out, hub_axial, hub_out = _outboard(skin.point), 0.4, -0.25
        bearing = tk.atan2(skin.axial - hub_axial, out - hub_out)
        return np.asarray(np.abs(tk.sin(17 * bearing)) * tk.smoothstep(0.16, 0.36, out))

    def sculpt(self, skin: Skin) -> Array:
        aside, is_back = np.abs(skin.point[:, 0]), skin.rise > FLANK
        vertebrae = 1 + 0.35 * tk.sin(150 * skin.axial)
        spine = 0.008 * tk.ridge(aside, width=0.03) * skin.belt(axial=0.6, long=0.45) * vertebrae
        girdle = 0.012 * tk.ridge(aside - 0.085, width=0.07) * skin.belt(axial=0.36, long=0.25)
        brow = 0.012 * tk.ridge(self.body.away(skin, axial=0.105, rise=0.5), width=0.05)
        rimmed_spiracle = 0.022 * self.spiracles(skin, width=0.042) - 0.04 * self.spiracles(skin)
        ribs = 0.005 * self.ribs(skin) * tk.smoothstep(0.05, 0.3, skin.rise)
        return np.asarray(is_back * (spine + girdle) + brow + rimmed_spiracle + ribs - 0.006 * self.gills(skin))

    def laid_flat(self, skin: Skin) -> Array:
        """Places on the hide, so that a wing's curl does not stretch its spots. They wander, to make those ragged."""
        x, _, z = skin.point.T
        flat = np.column_stack([x * (1 + 0.12 * np.square(x / _HALF_SPAN)), 0 * x, z])
        flat = tk.warp(flat, size_m=0.1, amount_m=0.012, seed=self.key("spots"))
        return tk.warp(flat, size_m=0.018, amount_m=0.0028, seed=self.key("ragged")) * (1, 0, 1)

    def spotted(self, paint: tk.Paint, skin: Skin, room: Array) -> tk.Paint:
        """Ragged rings, each in a dark halo, on a ground that is mottled and peppered. They shrink toward the rim."""
        colours, flat, gap = self.palette, self.laid_flat(skin), _SPOT_GAP * self.vary("spots", spread=0.25)
        away, value = dots(flat[:, 2] / gap, flat[:, 0] / gap)
        radius, behind_snout = 0.08 + 0.26 * value * value, tk.smoothstep(0.0, 0.2, skin.axial)
        outside = away - radius * room * behind_snout + 0.02
        halo = 0.75 * tk.smoothstep(0.2, 0.05, outside) * room
        ring = 0.8 * tk.smoothstep(0.04, -0.04, outside)
        heart = 0.8 * tk.smoothstep(-0.11, -0.19, outside)

        grains = tk.cells(skin.point, size_m=0.019, seed=self.key("pepper"))
        pepper = 0.45 * tk.smoothstep(0.25, -0.05, grains.distance - 0.2 * grains.value)
        grains_m = 0.0012 * self.scale * tk.smoothstep(0.6, 0.0, grains.distance)
        mottle = 1 + 0.2 * tk.noise(flat, size_m=0.6 * gap, seed=self.key("mottle"), octaves=2)
        paint = paint.tinted(mottle).layer(pepper, colour=colours.rim).layer(halo, colour=colours.spine)
        return paint.layer(ring, colour=colours.spot).layer(heart, colour=colours.wing).raised(grains_m)

    def fading(self, value: Array, stops: tuple[float, float, float]) -> Array:
        """From the spine's colour through the wing's to the rim's."""
        return tk.ramp(value, [self.palette.spine, self.palette.wing, self.palette.rim], stops)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        """A spotted back over a plain belly. They meet in a margin round the wings."""
        broad = tk.noise(skin.mirrored * (1, 0, 1), size_m=0.16, seed=self.key("hide"), octaves=3)
        fine, out = tk.noise(skin.point, size_m=0.012, seed=self.key("grain"), octaves=2), _outboard(skin.point)
        margin = skin.stripe(rise=FLANK, wide=0.42) * tk.smoothstep(0.1, 0.3, out)
        paling = 0.55 * tk.smoothstep(0.02, 0.5, out) + 0.5 * margin
        shade = paling + 0.08 * broad + 0.12 * self.ribs(skin) - 0.08
        back = tk.Paint(self.fading(shade, stops=(0, 0.55, 1.05)), roughness=0.4 + 0.06 * broad + 0.09 * fine)
        dusky = 0.8 * margin * margin + 0.08 * broad
        belly = tk.Paint(self.palette.belly, roughness=0.5).layer(dusky, colour=self.palette.wing)

        on_top = tk.smoothstep(-0.1, 0.02, skin.rise + 0.03 * fine)
        openings = 1.2 * self.gills(skin) + 0.8 * self.spiracles(skin)
        paint = belly.under(self.spotted(back, skin, room=1 - margin), on_top).tinted(1 + 0.04 * fine)
        return paint.layer(openings, colour=_OPENINGS).raised(height_m=0.0006 * self.scale * fine)

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        membrane = self.fading(t["span"], stops=(0, 0.6, 1))
        return rayed(t, membrane, ray_colour=self.palette.spine, relief_m=0.001 * self.scale)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        colours = [self.palette.spine, self.palette.wing, self.palette.spot]
        return tk.Paint(tk.ramp(t["span"], colours, stops=(0.1, 0.45, 1.1)), roughness=0.35)

    def paint_whip(self, t: tk.Texels) -> tk.Paint:
        """Its bands widen toward the tip."""
        bands = tk.smoothstep(0.2, 0.6, tk.sin(70 * t["span"]) + t["span"] - 0.7)
        return tk.Paint(self.palette.spine, roughness=0.4).layer(bands, colour=self.palette.rim)

    def paint_lobe(self, t: tk.Texels) -> tk.Paint:
        """Grooved along its length, and pale on the side that faces the mouth."""
        span, inward = t["span"], -t.normal[:, 0] * np.sign(t.position[:, 0]) - 0.9 * t.normal[:, 1]
        cheek = tk.smoothstep(0.6, 0.3, span)
        lining = 0.7 * tk.smoothstep(0.3, 1.2, inward)
        grooves = tk.sin(9 * tk.atan2(t["around"][:, 1], t["around"][:, 0])) * tk.smoothstep(0.2, 0.5, span)
        paint = tk.Paint(self.fading(span, stops=(0.4, 0.85, 1.1)), roughness=0.42)
        paint = paint.layer(cheek, colour=self.paint_skin(t, Skin.of(t)).colour)
        paint = paint.layer(lining, colour=self.palette.belly)
        return paint.tinted(1 + 0.1 * grooves).raised(height_m=0.0012 * self.scale * grooves)

    def surfaces(self) -> dict[str, tk.Surface]:
        return super().surfaces() | {"whip": tk.Surface(self.paint_whip), "lobe": tk.Surface(self.paint_lobe)}
