"""A territorial moray that gapes from its den."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.recipes.anatomy.armour import Horn
from hecton.forge.recipes.anatomy.body import BACK, BELLY, FLANK, SNOUT_Z, Body, Skin, Spot
from hecton.forge.recipes.anatomy.eyes import Eye
from hecton.forge.recipes.anatomy.fins import Fin, rayed
from hecton.forge.recipes.anatomy.jaws import Jaws
from hecton.forge.recipes.anatomy.motion import Gait
from hecton.forge.recipes.anatomy.organs import Organ
from hecton.forge.recipes.anatomy.skin import gill_slits
from hecton.forge.recipes.anatomy.swimmer import HEIGHTS, CreatureParameters, Loops, Swimmer
from hecton.forge.recipes.anatomy.tissues import MouthColours
from hecton.forge.toolkit import Array


class Palette(NamedTuple):
    belly: str
    ground: str
    back: str
    blotch: str
    fin: str
    hem: str


_PALETTES = {
    "leopard": Palette("#d8cfa4", "#b49c48", "#66682c", "#1c1e12", "#a8621e", "#d8cc98"),
    "ribbon": Palette("#b0d0dc", "#2a78c8", "#1a3490", "#0c1440", "#d8b428", "#e8e0c0"),
    "dragon": Palette("#e8d4bc", "#cc6c2c", "#882818", "#240e0e", "#b8301e", "#e8d8c8"),
}
_OPENINGS = "#1c080a"  # gills and pores

# Lengths are shares of the body's. `axial` runs from 0 at the snout to 1 at the tail, and `rise` from belly to back.
_STATIONS = (  # axial; the heights of the back, the flank and the belly; and half the width
    (0.0, -0.008, -0.008, -0.008, 0.0),
    (0.01, 0.011, -0.005, -0.023, 0.013),  # snout
    (0.036, 0.024, 0.002, -0.026, 0.02),
    (0.07, 0.042, -0.002, -0.04, 0.029),
    (0.118, 0.061, -0.004, -0.055, 0.038),  # the hump of the jaw's muscles
    (0.165, 0.056, 0.0, -0.053, 0.034),
    (0.25, 0.043, 0.0, -0.038, 0.027),  # neck
    (0.4, 0.044, 0.0, -0.041, 0.027),
    (0.6, 0.036, 0.0, -0.034, 0.021),
    (0.82, 0.023, 0.0, -0.021, 0.012),
    (1.0, 0.004, 0.0, -0.004, 0.002),
)
# It carries its head high: the whole body is lifted, and then each station drops.
_LIFT, _ARCH = 0.03, (0, 0, 0, 0, 0, -0.003, -0.022, -0.062, -0.075, -0.062, -0.05)

# The head.
_EYE, _GILL, _GILL_GAP = Spot(axial=0.05, rise=0.4), 0.165, 0.012
_TEETH, _FANGS = 9, (0.013, 0.022, 0.01, 0.015, 0.01, 0.007)  # how many to a row, and their lengths from the front
_HORNS = (
    Horn(axial=0.012, rise=0.58, long=0.01),  # on the snout
    Horn(axial=0.052, rise=0.72, long=0.024),  # over the eye
    Horn(axial=0.07, rise=0.62, long=0.016),
    Horn(axial=0.086, rise=0.55, long=0.01),
)
_PORE_GAP, _PORE_ROW = 0.013, (0.013, 0.091)  # along the jaws

# The fins. Edges are offsets (out, up, forward) from their roots; the crest's are in its own height.
_CREST = np.array([(0, 0.6, -0.35), (0, 1.0, -0.55), (0, 0.92, -0.7), (0, 0.7, -0.65), (0, 0.4, -0.4)])
_PECTORAL = np.array([(0.026, 0.05, -0.045), (0.052, 0.016, -0.066), (0.048, -0.026, -0.058), (0.02, -0.046, -0.03)])
_DORSAL, _ANAL = (0.55, 1.0, 1.0, 0.95, 0.85, 0.6, 0.15), (0.1, 0.7, 0.75, 0.7, 0.5, 0.15)  # heights along each ribbon

# The skin.
_SADDLES = 52  # of dark bands, in radians along it
_BLOTCH, _SPECK = 0.019, 0.006  # the sizes of the blotches, and of the pale flecks in them
_FOLD, _FOLD_DEPTH, _WRINKLE = 0.009, 0.0018, 0.0055  # the spacing and depth of its creases; the spacing on its face


class DenEelParameters(CreatureParameters):
    size: float = Field(3.0, ge=0.8, le=7.0)
    """Length in metres."""
    palette: Literal["leopard", "ribbon", "dragon"] = "leopard"
    """Its colours."""
    frill: float = Field(0.5, ge=0.0, le=1.0)
    """How tall its ribbon fins are."""


def _creased(along: Array, gap: float) -> Array:
    """Round rolls between sharp creases, about as much above 0 as below."""
    return np.asarray(np.sqrt(np.abs(tk.sin(np.pi * along / gap))) - 0.75)


class DenEel(Swimmer[DenEelParameters]):
    """A long blotched eel with hooked jaws, horns, a spined crest and rippling ribbon fins."""

    name = "den_eel"
    extent = 1.03
    vertebrae = tuple(np.linspace(0.17, 0.95, 14).tolist())
    gait = Gait(seconds=1.9, swing_deg=(17, 30), waves=1.6, bite_deg=26)
    loops = Loops(rows=146, sides=52)
    lip_width = 0.004
    scar_width = 0.0014
    ragged_fins = True
    mouth_colours = MouthColours(lips="#a06860", gums="#702c2c", palate="#300c10", throat="#0c0204")

    @property
    def palette(self) -> Palette:
        return _PALETTES[self.parameters.palette]

    def declare(self) -> tk.Declaration:
        size = self.parameters.size
        return tk.Declaration("fauna", size, thin=True, cells_across=1 if size > 4 else 2)

    def build(self) -> Body:
        stations, mouth = self.individual(_STATIONS, spread=0.14), 0.1 * self.vary("jaw", spread=0.1)
        stations[HEIGHTS] += self.vary("arch", spread=0.45) * np.array(_ARCH)[:, None] + _LIFT
        return Body(stations, mouth, gape_deg=24, keel=(0.22, 0.05), underbite=0.004)

    def eye(self) -> Eye:
        radius = 0.0085 * self.vary("eye", spread=0.06, with_age=-0.1)
        return Eye(at=_EYE, radius=radius, iris=("#d89a20", "#6c2c08"), pupil=(0.2, 0.6), glow=0.05, hood=0.5)

    def fins(self) -> list[Fin]:
        tall = (0.024 + 0.03 * self.parameters.frill) * self.vary("frill", spread=0.3, with_age=0.15)
        dorsal = self.ribbon(first=0.29, rise=BACK, heights=_DORSAL, tall=tall, rays=46)
        anal = self.ribbon(first=0.45, rise=BELLY, heights=_ANAL, tall=tall, rays=36)
        return [self.crest(tall=0.03 + tall), dorsal, anal, self.pectoral()]

    def crest(self, tall: float) -> Fin:
        nape = self.body.line(axial=(0.11, 0.3), rise=BACK, points=len(_CREST), sunk=0.003)
        edge, bow = nape + tall * self.vary("crest", spread=0.25) * _CREST, (0, 0.004, 0.005)
        return Fin(root=nape, edge=edge, rays=9, thickness=0.003, scallop=0.2, bow=bow, waves=1, ripple=0.002)

    def ribbon(self, first: float, rise: float, heights: tuple[float, ...], tall: float, rays: int) -> Fin:
        """It runs from the axial `first` to the tail, where its rays lean farther back."""
        axial = np.linspace(first, stop=0.995, num=24)
        root, height = self.body.at(axial, rise, lift=-0.002), tall * tk.spline(heights, len(axial))
        lean = 0.016 + 0.024 * tk.smoothstep(0.8, 1, axial)
        edge = root + np.column_stack([0 * axial, rise * height, -lean])
        edge[-1, 1] = self.body.core(1.0)[1] + 0.0005 * rise  # the two ribbons meet behind the tail
        return Fin(root=root, edge=edge, rays=rays, thickness=0.002, scallop=0.04, waves=rays / 8, ripple=0.005)

    def pectoral(self) -> Fin:
        behind_gills = (0.024, 0.03, 0.024)
        root = self.body.at(np.add(_GILL, behind_gills), rise=(0.2, -0.1, -0.4), lift=-0.002)
        edge = root[1] + _PECTORAL * self.vary("fans", spread=0.15)
        return Fin(root=root, edge=edge, rays=8, thickness=0.0018, scallop=0.1, waves=1, ripple=0.002, joint="pectoral")

    def jaws(self) -> Jaws:
        row = tk.spline(_FANGS, _TEETH) * self.vary("fangs", spread=0.1, with_age=0.2)
        lengths = self.tooth_lengths(row, uneven=(0.7, 1.15))
        return Jaws(body=self.body, lengths=lengths, stoutness=0.015, splay=0.23, inset=0.002)

    def organs(self, quality: float) -> list[Organ]:
        horns = self.horns(_HORNS, grown=self.vary("horns", spread=0.35, with_age=0.15), stout=0.15, flat=1.2)
        return [*self.jaws().organs(last_lod=1), Organ(tk.mirrored(horns), last_lod=1)]

    def gills(self, skin: Skin) -> tuple[Array, Array]:
        return gill_slits(skin, first=_GILL - _GILL_GAP, gap=_GILL_GAP, count=3, rise=(-0.42, 0.36))

    def pleats(self, skin: Skin) -> Array:
        """The folds of the throat, which let it swell."""
        wander = 0.5 * tk.noise(skin.point, size_m=0.04, seed=self.key("folds"))
        pleats, underside = 2 * np.abs(tk.sin(15 * skin.rise + wander)) - 1, tk.smoothstep(-0.2, -0.4, skin.rise)
        return np.asarray(pleats * skin.belt(axial=0.135, long=0.085) * underside)

    def muscles(self, skin: Skin) -> Array:
        """The chevrons of muscle down the flanks, with a groove between the upper and the lower."""
        zigzag = 0.03 * np.abs(np.abs(skin.rise) - 0.35)
        chevrons = np.abs(tk.sin(105 * (skin.axial + zigzag))) - 0.6
        groove, behind_head = 1.6 * skin.stripe(rise=FLANK, wide=0.12), tk.smoothstep(0.2, 0.27, skin.axial)
        return np.asarray((chevrons - groove) * behind_head)

    def folds(self, skin: Skin) -> Array:
        """Creases that ring the body, in bunches where it bends."""
        wander = 0.006 * tk.noise(skin.point, size_m=0.02, seed=self.key("creases"))
        bunches = tk.smoothstep(-0.4, 0.4, tk.noise(skin.point, size_m=0.07, seed=self.key("creases")))
        behind_mouth = tk.smoothstep(0.09, 0.15, skin.axial)
        return np.asarray(_creased(skin.axial + wander, _FOLD) * bunches * behind_mouth)

    def wrinkles(self, skin: Skin) -> Array:
        """Loose skin gathers in arcs behind the corner of the mouth, and round the eye."""
        wander = 0.0016 * tk.noise(skin.mirrored, size_m=0.014, seed=self.key("wrinkles"))

        def arcs(about: Spot, reach: float) -> Array:
            away = self.body.away(skin, *about) + wander
            return _creased(away, _WRINKLE) * tk.ridge(away - 0.55 * reach, width=0.5 * reach)

        return arcs(Spot(axial=0.9 * self.body.mouth, rise=FLANK), reach=0.05) + arcs(_EYE, reach=0.028)

    def pores(self, skin: Skin) -> Array:
        """Sense pores, in a row along each jaw."""
        from_lips, (first, last) = 0.008, _PORE_ROW
        along, above = (skin.axial / _PORE_GAP % 1 - 0.5) * _PORE_GAP, np.abs(self.body.above_flank(skin)) - from_lips
        within = (skin.axial > first) & (skin.axial < last)
        return np.asarray(tk.ridge(np.sqrt(along * along + above * above), width=0.0022) * within)

    def sculpt(self, skin: Skin) -> Array:
        (slit, flap), is_over_lip = self.gills(skin), skin.rise > 0.3
        temple = skin.mound(height=0.007, axial=0.11, long=0.05, rise=0.58, wide=0.36)
        cheek = skin.mound(height=0.005, axial=0.118, long=0.03, rise=-0.02, wide=0.3)
        brow = skin.mound(height=0.005, axial=0.054, long=0.028, rise=0.66, wide=0.2)
        snarl = 0.0007 * tk.sin(700 * skin.axial - 4 * skin.rise) * skin.belt(axial=0.026, long=0.02) * is_over_lip
        fading_aft = 1.1 - skin.axial
        flanks = (0.001 * self.muscles(skin) + _FOLD_DEPTH * self.folds(skin)) * fading_aft
        throat, gills = 0.0016 * self.pleats(skin), 0.0026 * (flap - slit)
        return np.asarray(temple + cheek + brow + snarl + flanks + throat + gills)

    def marbled(self, paint: tk.Paint, point: Array, share: Array) -> tk.Paint:
        """Rounded blotches in a pale net, which crowd into saddles. Each has a fleck at its heart."""
        saddles = tk.cos(_SADDLES * self.vary("saddles", spread=0.2) * (SNOUT_Z - point[:, 2]))
        size = _BLOTCH * self.vary("blotches", spread=0.25)
        wandering = tk.warp(point, size_m=0.6 * size, amount_m=0.14 * size, seed=self.key("wander"))
        net, specks = tk.cells(wandering, size, self.key("blotches")), tk.cells(point, _SPECK, self.key("specks"))
        rounded = np.minimum(1.2 * net.border, 0.85 - net.distance)
        inside = rounded - 0.12 + 0.06 * saddles - 0.45 * (1 - share)
        blotch = 0.94 * tk.smoothstep(0.0, 0.07, inside)
        fleck = tk.smoothstep(0.12, 0.0, specks.distance - 0.3 * specks.value) * tk.smoothstep(0.1, 0.25, inside)
        return paint.layer(blotch, colour=self.palette.blotch).layer(0.45 * fleck, colour=self.palette.ground)

    def coat(self, skin: Skin, face: Array, broad: Array, fine: Array) -> tk.Paint:
        """Marbled, but for the belly and the face."""
        colours, shade = self.palette, skin.rise + 0.14 * broad * (1 - 0.7 * face)
        belly_to_back = [colours.belly, colours.ground, colours.back, colours.blotch]
        colour = tk.ramp(shade, belly_to_back, stops=(-0.55, -0.05, 0.65, 1.35))
        paint = tk.Paint(colour, roughness=0.33 + 0.06 * fine + 0.05 * broad, height=0.00012 * self.scale * fine)
        blotched = tk.smoothstep(-0.95, -0.3, skin.rise) * (1 - 0.8 * face)
        return self.marbled(paint, skin.point, blotched).tinted(1 + 0.4 * self.folds(skin))

    def hooded(self, paint: tk.Paint, skin: Skin, face: Array, broad: Array, fine: Array) -> tk.Paint:
        """The face is in plain blocks: a dark, netted hood through the eye, over a pale, freckled jaw."""
        behind_eye, on_nape = np.maximum(skin.axial - 0.06, 0), np.maximum(skin.axial - 0.13, 0)
        hem_rise = 0.16 + 2.6 * behind_eye + 30 * np.square(on_nape)
        hood = tk.smoothstep(0.0, 0.06, skin.rise - hem_rise + 0.025 * fine)
        jaw = face * tk.smoothstep(0.0, -0.14, skin.rise) * (0.85 - 3 * skin.axial)
        wandering = tk.warp(skin.mirrored, size_m=0.006, amount_m=0.001, seed=self.key("wander"))
        cells = tk.cells(wandering, size_m=0.0075, seed=self.key("freckles"))
        net = 0.6 * hood * tk.smoothstep(0.13, 0.04, cells.border + 0.06 * fine)
        freckle_radius = 0.55 * cells.value * (skin.rise + 0.9)
        freckles = face * (1 - hood) * tk.smoothstep(0.08, 0.0, cells.distance - freckle_radius)

        colours = self.palette
        dark = tk.ramp(skin.rise + 0.1 * broad, [colours.blotch, colours.back], stops=(0.45, 1.3))
        paint = paint.layer(0.92 * hood, colour=dark).layer(net, colour=colours.ground).layer(jaw, colour=colours.hem)
        paint = paint.layer(0.8 * freckles, colour=colours.blotch)
        return paint.layer(0.6 * self.lips(skin), colour=colours.back, roughness=0.22)

    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        broad, fine = (tk.noise(skin.point, size, self.key("hide"), octaves=2) for size in (0.05, 0.005))
        face, wrinkles, pores = tk.smoothstep(0.2, 0.12, skin.axial), self.wrinkles(skin), self.pores(skin)
        slit, flap = self.gills(skin)
        between_pleats, gill_flaps = -0.7 * self.pleats(skin), 0.8 * flap * flap
        sheen = 1 + 0.07 * self.muscles(skin) + 0.04 * fine
        openings = 1.5 * slit + 0.9 * pores

        paint = self.hooded(self.coat(skin, face, broad, fine), skin, face, broad, fine)
        paint = paint.tinted(1 + 0.5 * wrinkles).raised(height_m=0.0016 * self.scale * wrinkles)
        paint = paint.layer(between_pleats, colour=self.palette.fin).tinted(sheen)
        paint = paint.layer(gill_flaps, colour=self.palette.fin).raised(height_m=-0.0006 * self.scale * pores)
        return paint.layer(openings, colour=_OPENINGS)

    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        """The body's blotches run out over its fleshy base."""
        colours, point, fleshy = self.palette, t.position / self.scale, tk.smoothstep(0.4, 0.0, t["span"])
        root_to_edge = [colours.back, colours.back, colours.fin, colours.hem]
        membrane = tk.ramp(t["span"], root_to_edge, stops=(0.05, 0.5, 0.95, 1.2))
        paint = rayed(t, membrane, ray_colour=colours.blotch, relief_m=0.0008 * self.scale)
        return self.marbled(paint, point, fleshy)

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        colours = [self.palette.blotch, self.palette.fin, self.palette.hem]
        return tk.Paint(tk.ramp(t["span"], colours, stops=(0.2, 0.8, 1.2)), roughness=0.35)
