"""A giant isopod, which rows along the seabed in search of carrion."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Scute, spike
from hecton.forge.recipes.anatomy.body import BACK, FLANK, MIRROR, SIDES, Body, Skin, Spot, place
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, rayed
from hecton.forge.recipes.anatomy.motion import PITCH, ROLL, YAW, Gait, Turns
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.recipes.anatomy.skin import dots
from hecton.forge.recipes.anatomy.swimmer import CreatureParameters, Loops, Pivot, Swimmer
from hecton.forge.toolkit import Array, Z


class Palette(NamedTuple):
    joint: str
    shell: str
    rim: str
    underside: str
    leg_tip: str


_PALETTES = {
    "rust": Palette("#241418", "#744430", "#c8a474", "#a08464", "#30140c"),
    "bone": Palette("#443c4c", "#a898a8", "#f0e8dc", "#dcd0bc", "#8c5c34"),
    "slate": Palette("#101c24", "#34586c", "#a8d0c8", "#b0bcac", "#d87428"),
}

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_FLANK_Y, _WIDEST = -0.02, 0.19
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, _FLANK_Y, _FLANK_Y, _FLANK_Y, 0.0),
    (0.03, 0.025, _FLANK_Y, -0.045, 0.075),
    (0.13, 0.075, _FLANK_Y, -0.055, 0.135),  # the back of the head
    (0.32, 0.135, _FLANK_Y, -0.06, _WIDEST),
    (0.55, 0.135, _FLANK_Y, -0.06, _WIDEST),
    (0.78, 0.08, _FLANK_Y, -0.05, 0.135),
    (0.93, 0.02, _FLANK_Y, -0.04, 0.085),  # the root of the tail fan
    (1.0, -0.012, _FLANK_Y, -0.028, 0.04),
)
_HEAD, _SEGMENT = 0.15, 0.088  # the lengths of the head's shield, and of each plate behind it
_SKIRTS, _SKIRT_WIDTHS = 8, np.array([0.62, 0.62, 0.55, 0.36, 0])  # half widths from root to point, in segments

# The legs. Their points, like those of the head's limbs, are offsets: out, up and forward.
_LEG = np.array([(0.1, -0.04, 0), (0.2, -0.075, 0.01), (0.3, -0.03, 0.03), (0.39, -0.09, 0.05), (0.44, -0.17, 0.08)])
_LEG_GIRTH = (0.022, 0.02, 0.014, 0.009, 0.0)  # at the hip, the three knees and the claw
_STANCE = (0.62, 0.85, 1.0, 1.05, 0.95, 0.8)  # how far out each leg reaches, from the first to the last
_LEGS = len(_STANCE)
_ROW_DEG, _LIFT_DEG, _ROW_LEAD = 11, 7, 0.16  # each leg's stroke, and the share of a beat that it leads the one ahead
_MUSCLE = (  # places between two joints of a limb, and its girth at each
    (0.0, 0.55),  # the joint
    (0.1, 0.8),
    (0.3, 1.2),
    (0.6, 1.3),
    (0.85, 1.05),
    (0.94, 0.85),
)
_BRISTLES = (0.25, 0.5, 0.75)  # between a leg's last two knees

# The head.
_FEELER = np.array(
    [(0, 0, 0), (0.06, 0.02, 0.07), (0.15, 0.05, 0.12), (0.26, 0.06, 0.1), (0.35, 0.04, 0.02), (0.4, 0, -0.08)]
)
_PALP = _FEELER[:4] * (0.25, 0.6, 1.0)
_MANDIBLE = ((0.0, 0.0, -0.02), (0.018, -0.02, 0.025), (0.0, -0.035, 0.06), (-0.03, -0.04, 0.075))
_BROW = (
    Scute(axial=0.02, rise=BACK, long=0.12, wide=0.3, proud=0.008),
    Scute(axial=0.045, rise=0.55, long=0.11, wide=0.12, proud=0.008, slant=0.03),  # over the eye
)
_FACETS = 4.5  # to an eye's radius


class ScavengerParameters(CreatureParameters):
    size: float = Field(1.2, ge=0.3, le=3.0)
    """Length in metres, tail included."""
    palette: Literal["rust", "bone", "slate"] = "rust"
    """Its colours."""


def _jointed(knees: Array, girth: ArrayLike, muscle: float = 0.3) -> tk.Mesh:
    """A limb of flat, bowed lengths. Each swells with muscle, and narrows to its joint."""
    (places, swell), numbers, lengths = np.transpose(_MUSCLE), np.arange(len(knees)), len(knees) - 1
    t = np.append((numbers[:-1, None] + places).ravel(), lengths)
    straight = np.column_stack([np.interp(t, numbers, axis) for axis in knees.T])
    path = tk.mix(straight, tk.spline(knees, t / lengths), share=0.8)
    radii = np.interp(t, numbers, np.asarray(girth)) * tk.mix(1.0, np.append(np.tile(swell, lengths), 1), muscle)
    flattened = tk.circle(sides=10) * (1.3, 0.65)
    return tk.sweep(path, radii, profile=flattened, up=Z, span=t / lengths, pinch=t % 1 == 0).painted("limb")


def _bristles(leg: Array) -> tk.Mesh:
    """A spur on each knee, and spines under the length between the last two."""
    knees, spur_length = leg[1:-1], 0.028
    outward = [tk.unit(2 * knee - leg[n] - leg[n + 2]) for n, knee in enumerate(knees)]
    spurs = [spike(knee, spur_length * out, radius=0.005) for knee, out in zip(knees, outward, strict=True)]
    spines = [spike(tk.mix(knees[-2], knees[-1], at), reach=(-0.03, -0.016, 0), radius=0.003) for at in _BRISTLES]
    return tk.join(spurs + spines).tagged(span=0.8, pinch=0).painted("limb")


class Scavenger(Swimmer[ScavengerParameters]):
    """An armoured crawler with overlapping plates, jointed legs, long feelers and a tail fan."""

    name = "scavenger"
    extent = 1.16
    vertebrae = (0.16, 0.36, 0.56, 0.74, 0.9)
    gait = Gait(seconds=1.0, swing_deg=(1.5, 9), waves=0.6, axis=PITCH, bite_deg=20)
    loops = Loops(rows=130, sides=52)
    lip_width = 0.004
    scar_width = 0.002

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, thin=True, cells_across=1 if size > 1.8 else 2)

    def build(self) -> Body:
        return Body(self.individual(_STATIONS, spread=0.22), mouth=0.04, gape_deg=16, keel=(0.05, -0.25))

    def eye(self) -> Eye:
        at, radius = Spot(axial=0.075, rise=0.3), 0.036 * self.vary("eye", spread=0.12)
        return Eye(at=at, radius=radius, iris=("#4c5038", "#080c0c"), pupil=(0.05, 0.05), hood=0.5)

    def fins(self) -> list[Fin]:
        return [self.telson(), self.paddle()]

    def telson(self) -> Fin:
        """The spined middle plate of the tail fan."""
        root = place(axial=0.95, y=_FLANK_Y, x=[-0.06, 0, 0.06])
        edge = place(axial=[1.1, 1.17, 1.1], y=_FLANK_Y, x=[-0.1, 0, 0.1])
        return Fin(root=root, edge=edge, rays=8, thickness=0.012, scallop=0.18)

    def paddle(self) -> Fin:
        """One lies on each side of the telson."""
        aside = (0.24, 0.2, 0.11)
        root = place(axial=[0.87, 0.91, 0.95], y=_FLANK_Y, x=[0.09, 0.075, 0.05])
        edge = place(axial=[1.0, 1.08, 1.1], y=_FLANK_Y - 0.015, x=np.multiply(self.vary("fan", spread=0.2), aside))
        return Fin(root=root, edge=edge, rays=5, thickness=0.008, scallop=0.1, joint="paddle")

    def leg_origin(self, number: int) -> Array:
        """What `_LEG` is measured from. It moves in where the body narrows."""
        axial = _HEAD + (number + 0.6) * _SEGMENT
        return place(axial, y=0.0, x=self.body.at(axial, FLANK)[0] - _WIDEST)

    def legs(self, number: int) -> tk.Mesh:
        """One pair. The front ones reach forward, and the rear ones back."""
        long, ahead, hip = self.vary("legs", spread=0.2, with_age=0.08), 2.6 - 1.1 * number, _LEG[0]
        points = self.leg_origin(number) + (hip + (_LEG - hip) * (long * _STANCE[number], long, ahead))
        left = _jointed(points, _LEG_GIRTH, muscle=0.55) + _bristles(points)
        return tk.weighted(left, f"leg{number}_L") + tk.weighted(left.scaled(MIRROR), f"leg{number}_R")

    def feeler(self) -> tk.Mesh:
        """Its lengths shorten toward its tip."""
        arc = self.body.at(axial=0.02, rise=0.1) + _FEELER * self.vary("feelers", spread=0.3)
        joints = tk.spline(arc, np.sqrt(np.linspace(0, 1, num=11)))
        girth = np.square(np.linspace(0.1, 0.036, len(joints)))
        girth[-1] = 0
        return _jointed(joints, girth, muscle=0.15)

    def palp(self) -> tk.Mesh:
        return _jointed(self.body.at(axial=0.006, rise=0.4) + _PALP, girth=np.linspace(0.008, 0, len(_PALP)))

    def mandible(self) -> tk.Mesh:
        return _jointed(self.body.at(axial=0.03, rise=-0.35) + _MANDIBLE, girth=(0.016, 0.016, 0.011, 0.0))

    def skirt(self, segment: int) -> tk.Mesh:
        """The pointed side plate that shields a leg's root."""
        t, out_and_down = np.linspace(0, 1, len(_SKIRT_WIDTHS))[:, None], (0.05, -0.075, 0.0)
        root = self.body.at(axial=_HEAD + (segment + 0.45) * _SEGMENT, rise=0.2, lift=-0.002)
        reach, hook = np.multiply(self.vary("skirt", spread=0.3), out_and_down), (0, 0, -0.07)
        path, blade = root + t * reach + t * t * hook, tk.circle(sides=8) * (0.22, 1.0)
        return tk.sweep(path, _SEGMENT * _SKIRT_WIDTHS, profile=blade, up=Z, span=t[:, 0]).painted("skirt")

    def organs(self, quality: float) -> list[Organ]:
        return [
            Organ(tk.join(map(self.legs, range(_LEGS))), last_lod=2),
            Organ(self.plated(_BROW), last_lod=1),
            Organ(tk.mirrored(self.feeler() + self.palp() + self.mandible()), last_lod=2),
            Organ(tk.mirrored(tk.join(map(self.skirt, range(_SKIRTS)))), last_lod=2),
        ]

    def limb_joints(self) -> list[Pivot]:
        joints = super().limb_joints()
        for number in range(_LEGS):
            joints += self.paired_joints(f"leg{number}", self.leg_origin(number) + _LEG[0])
        return joints

    def limb_turns(self, beats: Array, effort: Array) -> Turns:
        """The legs row in a wave from back to front."""
        turns = super().limb_turns(beats, effort)
        for number in range(_LEGS):
            stroke = 2 * np.pi * (beats + _ROW_LEAD * number)
            for side, sign in SIDES.items():
                sweep = tk.turn(YAW, sign * _ROW_DEG * effort * tk.sin(stroke))
                lift = tk.turn(ROLL, sign * _LIFT_DEG * effort * tk.cos(stroke))
                turns[f"leg{number}_{side}"] = tk.compose(sweep, lift)
        return turns

    def plates(self, skin: Skin) -> Array:
        """From 0 to 1 across the head's shield and then each plate."""
        bow, shield = 0.02 * skin.rise * skin.rise, _HEAD + 0.05
        behind = skin.axial - _HEAD + bow
        return np.asarray(np.where(behind < 0, 1 + behind / shield, behind / _SEGMENT % 1))

    def armour(self, skin: Skin) -> Array:
        return tk.smoothstep(-0.15, FLANK, skin.rise)

    def sculpt(self, skin: Skin) -> Array:
        """Each plate rises to lap over the next, most of all along its three keels."""
        plate, behind_snout = self.plates(skin), tk.smoothstep(0.0, 0.12, skin.axial)
        lap = plate * tk.smoothstep(1.0, 0.9, plate)
        keels = skin.stripe(rise=BACK, wide=0.1) + skin.stripe(rise=0.55, wide=0.08)
        soft, hard = 0.004, 0.02 + 0.011 * keels * lap
        return np.asarray(lap * (soft + self.armour(skin) * hard) * behind_snout)

    def marbling(self, t: tk.Texels) -> Array:
        """Alike on both sides, and highest down the back."""
        mirrored = np.column_stack([np.abs(t.position[:, 0]), t.position[:, 1:]]) / self.scale
        veins = tk.noise(mirrored, size_m=(0.035, 0.035, 0.07), seed=self.key("marbling"), octaves=3)
        return np.asarray(veins + 9 * mirrored[:, 1] - 0.5)

    def shell(self, t: tk.Texels, outward: Array) -> tk.Paint:
        """Dark where it slides under its neighbour, knobbly, and worn pale along its free edge."""
        joint, shell, rim, marbling = self.palette.joint, self.palette.shell, self.palette.rim, self.marbling(t)
        blotch = tk.noise(t.position, size_m=0.035 * self.scale, seed=self.key("blotches"), octaves=3)
        grains = tk.cells(t.position, size_m=0.011 * self.scale, seed=self.key("grains"))
        knob = tk.smoothstep(0.2 + 0.4 * grains.value, 0.05, grains.distance)
        saddle = 0.5 * tk.smoothstep(-0.2, 0.7, marbling) * (outward < 0.85)
        pale = 0.25 * tk.smoothstep(-0.3, -1.0, marbling) + 0.45 * knob * knob

        wandering = outward + 0.07 * blotch
        colour = tk.ramp(wandering, [joint, shell, shell, rim], stops=(0.1, 0.45, 0.8, 0.97))
        paint = tk.Paint(colour, roughness=0.3 + 0.08 * blotch, height=0.0016 * self.scale * knob)
        return paint.layer(saddle, colour=joint).layer(pale, colour=rim).tinted(1 + 0.12 * blotch)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        underside = tk.Paint(self.palette.underside, roughness=0.5).tinted(0.6 + 0.4 * self.plates(skin))
        return underside.under(self.shell(t, self.plates(skin)), self.armour(skin))

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        colours = self.palette
        membrane = tk.ramp(t["span"], [colours.shell, colours.shell, colours.rim])
        return rayed(t, membrane, ray_colour=colours.joint, relief_m=0.002 * self.scale)

    def paint_limb(self, t: tk.Texels) -> tk.Paint:
        shell, tip = self.palette.shell, self.palette.leg_tip
        pale = tk.mix(tk.rgb(shell), tk.rgb(self.palette.underside), share=0.4)
        colour = tk.ramp(t["span"], [shell, pale, shell, tip], stops=(0.1, 0.45, 0.75, 0.95))
        paint = tk.Paint(colour, roughness=0.3, substance="skin")
        paint = tk.mottled(paint, t, size_m=0.014 * self.scale, amount=0.15, seed=self.key("limbs"))
        return paint.layer(0.8 * t["pinch"], colour=self.palette.joint)

    def paint_eye(self, t: tk.Texels) -> tk.Paint:
        """Hundreds of facets, each with its own glint."""
        away, own = dots(*(_FACETS * t["gaze"].T))
        facet, glint = tk.smoothstep(0.55, 0.2, away), 0.6 + 0.4 * own
        colour = tk.ramp(facet * glint, self.eye().iris[::-1])
        return tk.Paint(colour, roughness=0.2, emission=0.2 * colour, height=0.8 * t.size_m * facet, substance="wet")

    def surfaces(self) -> dict[str, tk.Surface]:
        skirt = tk.Surface(lambda t: self.shell(t, outward=0.35 + 0.65 * t["span"]))
        plate = tk.Surface(lambda t: self.shell(t, outward=0.93 - 1.6 * np.minimum(t["inward"], 0.25)))
        own = {"limb": tk.Surface(self.paint_limb), "eye": tk.Surface(self.paint_eye)}
        return super().surfaces() | own | {"skirt": skirt, "plate": plate}
