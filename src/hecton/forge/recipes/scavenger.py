"""A giant isopod, which rows along the seabed in search of carrion."""

from typing import Literal

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy import motion
from hecton.forge.recipes.anatomy.armour import Scute
from hecton.forge.recipes.anatomy.body import Body, Skin, place
from hecton.forge.recipes.anatomy.organs import MIRROR, Eye, Fin, spike
from hecton.forge.recipes.anatomy.skin import dots, rayed
from hecton.forge.recipes.anatomy.swimmer import SIDES, CreatureParameters, Swimmer
from hecton.forge.toolkit import Array

_PALETTES = {  # joint, shell, rim, underside, leg tip
    "rust": ("#241418", "#744430", "#c8a474", "#a08464", "#30140c"),
    "bone": ("#443c4c", "#a898a8", "#f0e8dc", "#dcd0bc", "#8c5c34"),
    "slate": ("#101c24", "#34586c", "#a8d0c8", "#b0bcac", "#d87428"),
}
_STATIONS = [  # axial; back, flank and belly; half width
    (0.0, -0.02, -0.02, -0.02, 0.0),
    (0.03, 0.025, -0.02, -0.045, 0.075),
    (0.13, 0.075, -0.02, -0.055, 0.135),
    (0.32, 0.135, -0.02, -0.06, 0.19),
    (0.55, 0.135, -0.02, -0.06, 0.19),
    (0.78, 0.08, -0.02, -0.05, 0.135),
    (0.93, 0.02, -0.02, -0.04, 0.085),
    (1.0, -0.012, -0.02, -0.028, 0.04),
]
_HEAD, _SEGMENT, _SEGMENTS, _LEGS = 0.15, 0.088, 9, 6
_FACETS = 4.5
"""To an eye's radius."""
_LEG = np.array([(0.1, -0.04, 0), (0.2, -0.075, 0.01), (0.3, -0.03, 0.03), (0.39, -0.09, 0.05), (0.44, -0.17, 0.08)])
"""From the hip to the claw: out, up and forward."""
_STANCE = (0.62, 0.85, 1.0, 1.05, 0.95, 0.8)
"""How far out each leg reaches, from the first to the last."""
_LEG_GIRTH = (0.022, 0.02, 0.014, 0.009, 0.0)
_LENGTH = ((0.0, 0.1, 0.3, 0.6, 0.85, 0.94), (0.55, 0.8, 1.2, 1.3, 1.05, 0.85))
"""Places along one length of a limb, and its girth at each."""


class ScavengerParameters(CreatureParameters):
    size: float = Field(1.2, ge=0.3, le=3.0)
    """Length in metres, tail included."""
    palette: Literal["rust", "bone", "slate"] = "rust"
    """Its colours."""


def _jointed(knees: Array, girth: Array, muscle: float = 0.3) -> tk.Mesh:
    """A limb of flat, bowed lengths. Each swells with muscle, and narrows to its joint."""
    t = np.append((np.arange(len(knees) - 1)[:, None] + _LENGTH[0]).ravel(), len(knees) - 1)
    straight = np.column_stack([np.interp(t, np.arange(len(knees)), axis) for axis in knees.T])
    path = tk.mix(straight, tk.spline(knees, t / t[-1]), 0.8)
    radii = np.interp(t, np.arange(len(knees)), girth) * tk.mix(
        1.0, np.append(np.tile(_LENGTH[1], len(knees) - 1), 1), muscle
    )
    section = tk.circle(10) * (1.3, 0.65)
    return tk.sweep(path, radii, profile=section, up=(0, 0, 1), span=t / t[-1], pinch=t % 1 == 0).painted("limb")


def _bristles(knees: Array) -> tk.Mesh:
    """Spines under a leg's outer lengths, and a spur on each knee."""
    made = [
        spike(knee, 0.028 * tk.unit(2 * knee - knees[n] - knees[n + 2]), 0.005) for n, knee in enumerate(knees[1:-1])
    ]
    for share in (0.25, 0.5, 0.75):
        made.append(spike(tk.mix(knees[2], knees[3], share), (-0.03, -0.016, 0), 0.003))
    return tk.join(made).tagged(span=0.8, pinch=0).painted("limb")


class Scavenger(Swimmer[ScavengerParameters]):
    """An armoured crawler with overlapping plates, jointed legs, long feelers and a tail fan."""

    name = "scavenger"
    extent = 1.16
    vertebrae = (0.16, 0.36, 0.56, 0.74, 0.9)
    gait = motion.Gait(1.0, (1.5, 9), 0.6, motion.PITCH, bite_deg=20)
    loops = (130, 52)
    lip_width = 0.004
    scar_width = 0.002

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, thin=True, cells_across=1 if size > 1.8 else 2)

    def build(self) -> Body:
        return Body(self.individual(_STATIONS, 0.22), 0.04, 16, keel=(0.05, -0.25))

    def eye(self) -> Eye:
        return Eye(0.075, 0.3, 0.036 * self.vary("eye", 0.12), ("#4c5038", "#080c0c"), (0.05, 0.05), hood=0.5)

    def fins(self) -> list[Fin]:
        """The tail fan: a spined middle plate, and a paddle on each side."""
        spread, y = self.vary("fan", 0.2), -0.02 + 0 * np.zeros(3)
        middle = Fin(place(0.95, y, [-0.06, 0, 0.06]), place([1.1, 1.17, 1.1], y, [-0.1, 0, 0.1]), 8, 0.012, 0.18)
        paddle = place([1.0, 1.08, 1.1], y - 0.015, spread * np.array([0.24, 0.2, 0.11]))
        return [middle, Fin(place([0.87, 0.91, 0.95], y, [0.09, 0.075, 0.05]), paddle, 5, 0.008, 0.1, joint="paddle")]

    def hip(self, leg: int) -> Array:
        axial = _HEAD + (leg + 0.6) * _SEGMENT
        return place(axial, 0.0, self.body.at(axial, 0.0)[0] - 0.19)

    def limb_joints(self) -> list[tuple[str, Array, str]]:
        hips = [self.hip(leg) + _LEG[0] for leg in range(_LEGS)]
        legs = [
            (f"leg{n}_{side}", at * (sign, 1, 1), self.vertebra_at(at[2]))
            for n, at in enumerate(hips)
            for side, sign in SIDES.items()
        ]
        return super().limb_joints() + legs

    def limb_turns(self, beats: Array, effort: Array) -> motion.Turns:
        """The legs row in a wave from back to front."""
        turns = super().limb_turns(beats, effort)
        for leg, (side, sign) in ((leg, side) for leg in range(_LEGS) for side in SIDES.items()):
            stroke = 2 * np.pi * (beats + 0.16 * leg)
            lift = tk.turn(motion.ROLL, sign * 7 * effort * tk.cos(stroke))
            turns[f"leg{leg}_{side}"] = tk.compose(tk.turn(motion.YAW, sign * 11 * effort * tk.sin(stroke)), lift)
        return turns

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        long, legs = self.vary("legs", 0.2, 0.08), []
        for leg in range(_LEGS):
            knees = _LEG[0] + (_LEG - _LEG[0]) * (long * _STANCE[leg], long, 2.6 - 1.1 * leg)
            limb = _jointed(self.hip(leg) + knees, np.array(_LEG_GIRTH), 0.55) + _bristles(self.hip(leg) + knees)
            legs += [tk.weighted(limb, f"leg{leg}_L"), tk.weighted(limb.scaled(MIRROR), f"leg{leg}_R")]
        sweep = np.array(
            [(0, 0, 0), (0.06, 0.02, 0.07), (0.15, 0.05, 0.12), (0.26, 0.06, 0.1), (0.35, 0.04, 0.02), (0.4, 0, -0.08)]
        )
        whip = tk.spline(self.body.at(0.02, 0.1) + sweep * self.vary("feelers", 0.3), np.sqrt(np.linspace(0, 1, 11)))
        feeler = _jointed(
            whip, np.square(np.linspace(0.1, 0.036, len(whip))) * (np.arange(len(whip)) < len(whip) - 1), 0.15
        )
        palp = _jointed(self.body.at(0.006, 0.4) + sweep[:4] * (0.25, 0.6, 1.0), np.linspace(0.008, 0, 4))
        claw = np.array([(0.0, 0.0, -0.02), (0.018, -0.02, 0.025), (0.0, -0.035, 0.06), (-0.03, -0.04, 0.075)])
        mandible = _jointed(self.body.at(0.03, -0.35) + claw, np.array([0.016, 0.016, 0.011, 0.0]))
        brow = self.plated([Scute(0.02, 1.0, 0.12, 0.3, 0.008), Scute(0.045, 0.55, 0.11, 0.12, 0.008, 0.03)])
        return [
            (tk.join(legs), 2),
            (brow, 1),
            (tk.mirrored(feeler + palp + mandible), 2),
            (tk.mirrored(tk.join(map(self.skirt, range(_SEGMENTS - 1)))), 2),
        ]

    def skirt(self, segment: int) -> tk.Mesh:
        """The pointed side plate that shields a leg's root."""
        axial, t = _HEAD + (segment + 0.45) * _SEGMENT, np.linspace(0, 1, 5)[:, None]
        reach = self.vary("skirt", 0.3) * np.array([0.05, -0.075, 0.0])
        path = self.body.at(axial, 0.2, -0.002) + t * reach + t * t * (0, 0, -0.07)
        blade = tk.circle(8) * (0.22, 1.0)
        return tk.sweep(
            path, _SEGMENT * np.array([0.62, 0.62, 0.55, 0.36, 0]), profile=blade, up=(0, 0, 1), span=t[:, 0]
        ).painted("skirt")

    def plates(self, skin: Skin) -> Array:
        """From 0 to 1 across the head's shield and then each plate."""
        behind = skin.axial - _HEAD + 0.02 * skin.rise * skin.rise
        return np.asarray(np.where(behind < 0, 1 + behind / (_HEAD + 0.05), behind / _SEGMENT % 1))

    def armour(self, skin: Skin) -> Array:
        return tk.smoothstep(-0.15, 0.0, skin.rise)

    def sculpt(self, skin: Skin) -> Array:
        plate = self.plates(skin)
        lap, keels = (
            plate * tk.smoothstep(1.0, 0.9, plate),
            tk.ridge(skin.rise - 1, 0.1) + tk.ridge(skin.rise - 0.55, 0.08),
        )
        return np.asarray(
            lap * (0.004 + self.armour(skin) * (0.02 + 0.011 * keels * lap)) * tk.smoothstep(0.0, 0.12, skin.axial)
        )

    def shell(self, t: tk.Texels, outward: Array) -> tk.Paint:
        """Dark where it slides under its neighbour, pitted, and worn pale along its free edge."""
        joint, shell, rim, _, _ = _PALETTES[self.parameters.palette]
        blotch = tk.noise(t.position, 0.035 * self.scale, self.key("blotches"), 3)
        grains, mirrored = tk.cells(t.position, 0.011 * self.scale, self.key("grains")), np.abs(t.position[:, 0])
        knob = tk.smoothstep(0.2 + 0.4 * grains.value, 0.05, grains.distance)
        colour = tk.ramp(outward + 0.07 * blotch, [joint, shell, shell, rim], (0.1, 0.45, 0.8, 0.97))
        # It is marbled alike on both sides, with a dark saddle down its back and paler flanks.
        place = np.column_stack([mirrored, t.position[:, 1:]]) / self.scale
        marbling = tk.noise(place, (0.035, 0.035, 0.07), self.key("marbling"), 3) + 9 * place[:, 1] - 0.5
        paint = tk.Paint(colour, 0.3 + 0.08 * blotch, height=0.0016 * self.scale * knob)
        paint = paint.layer(0.5 * tk.smoothstep(-0.2, 0.7, marbling) * (outward < 0.85), colour=joint)
        paint = paint.layer(0.25 * tk.smoothstep(-0.3, -1.0, marbling) + 0.45 * knob * knob, colour=rim)
        return paint.tinted(1 + 0.12 * blotch)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        underside = tk.Paint(_PALETTES[self.parameters.palette][3], 0.5).tinted(0.6 + 0.4 * self.plates(skin))
        return underside.under(self.shell(t, self.plates(skin)), self.armour(skin))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        joint, shell, rim, _, _ = _PALETTES[self.parameters.palette]
        return rayed(t, tk.ramp(t["span"], [shell, shell, rim]), joint, 0.002 * self.scale)

    def paint_limb(self, t: tk.Texels) -> tk.Paint:
        joint, shell, _, underside, tip = _PALETTES[self.parameters.palette]
        colour = tk.ramp(
            t["span"], [shell, tk.mix(tk.rgb(shell), tk.rgb(underside), 0.4), shell, tip], (0.1, 0.45, 0.75, 0.95)
        )
        paint = tk.mottled(tk.Paint(colour, 0.3, substance="skin"), t, 0.014 * self.scale, 0.15, self.key("limbs"))
        return paint.layer(0.8 * t["pinch"], colour=joint)

    def paint_eye(self, t: tk.Texels) -> tk.Paint:
        """Hundreds of facets, each with its own glint."""
        away, own = dots(*(_FACETS * t["gaze"].T))
        facet = tk.smoothstep(0.55, 0.2, away)
        colour = tk.ramp(facet * (0.6 + 0.4 * own), self.eye().iris[::-1])
        return tk.Paint(colour, 0.2, emission=0.2 * colour, height=0.8 * t.size_m * facet, substance="wet")

    def surfaces(self) -> dict[str, tk.Surface]:
        skirt = tk.Surface(lambda t: self.shell(t, 0.35 + 0.65 * t["span"]))
        plate = tk.Surface(lambda t: self.shell(t, 0.93 - 1.6 * np.minimum(t["inward"], 0.25)))
        own = {"limb": tk.Surface(self.paint_limb), "eye": tk.Surface(self.paint_eye)}
        return super().surfaces() | own | {"skirt": skirt, "plate": plate}
