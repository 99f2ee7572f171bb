"""What the built-in creatures share: a species gives its proportions, fins and colours, and gets a rigged animal."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.geometry.mesh import BONE
from hecton.forge.recipes.anatomy import motion, tissues
from hecton.forge.recipes.anatomy.armour import Horn, Scute, horn
from hecton.forge.recipes.anatomy.body import BACK, FLANK, MIRROR, SIDES, SNOUT_Z, Body, Skin, Spot
from hecton.forge.recipes.anatomy.eyes import PUPIL, UNLIT, Eye
from hecton.forge.recipes.anatomy.fins import FIN_ROOT, Fin, frayed
from hecton.forge.recipes.anatomy.organs import Organ, grafted
from hecton.forge.recipes.anatomy.skin import scars
from hecton.forge.toolkit import Array, Y, Z

HEIGHTS, HALF_WIDTH = np.s_[:, 1:4], np.s_[:, 4]  # the columns of a table of stations
_SHOULDER_HEIGHT, _SHOULDER_REACH = 0.09, 0.45  # as shares of the length of its fin's root
_HORN_OUT, _HORN_BACK, _HORN_HOOK = 0.85, 0.4, 0.6  # how far a horn stands out, leans and curves, in its own lengths
_FOLD_DEG, _SCULL_DEG, _LIFT_DEG = 4, 9, 8  # how far a paired fin lies back, sweeps and lifts, when cruising
_SCULL_LAG = 0.2  # from one pair to the next, in beats
_SPLITS_DEG = {"plate": 38.0}  # a plate's keel stays sharp
_SCAR = "#c8b8b4"


class Loops(NamedTuple):
    rows: int
    """Edge loops along the body."""
    sides: int
    """Vertices in each."""


class Pivot(NamedTuple):
    """A joint on the unscaled body."""

    name: str
    at: Array
    parent: str


def chained(name: str, points: Array, parent: str) -> list[Pivot]:
    """Joints `<name>0`, `<name>1`, ... at the points, each the child of the one before."""
    return [Pivot(f"{name}{i}", at, f"{name}{i - 1}" if i else parent) for i, at in enumerate(points)]


class CreatureParameters(tk.Parameters):
    size: float
    age: float = Field(0.5, ge=0.0, le=1.0)
    """From a slim juvenile with large eyes to a heavy elder with long fins, teeth and spines."""
    damage: float = Field(0.35, ge=0.0, le=1.0)
    """How scarred its flanks are, and how torn its fins."""


P = TypeVar("P", bound=CreatureParameters)


class Swimmer(tk.Recipe[P]):
    """A creature that faces +Z. It is modelled on a body one unit long, and scaled last."""

    family = "fauna"
    extent: ClassVar[float]
    """What `size` measures, in bodies."""
    vertebrae: ClassVar[tuple[float, ...]]
    """The axial of each joint of the spine. The head is all that lies ahead of the first."""
    gait: ClassVar[motion.Gait]
    loops: ClassVar[Loops]
    """Of the body's game mesh. Two thirds are kept at the lowest quality."""
    ragged_fins: ClassVar[bool] = False
    """Whether its fins are sheer and split between their rays, which takes a second material."""
    rooted: ClassVar[tuple[str, ...]] = ("horn", "web")
    """The surfaces of the organs that the skin's pattern runs out over."""
    fillet: ClassVar[float] = 0.005
    """How far above the skin those blend into it."""
    lip_width: ClassVar[float] = 0.012
    """Of each lip. Like every length here, it is a share of the body's."""
    scar_width: ClassVar[float] = 0.003
    mouth_colours: ClassVar = tissues.MouthColours(lips="#84706c", gums="#58303c", palate="#381420", throat="#14060a")

    @abstractmethod
    def build(self) -> Body:
        """The species' proportions, for this individual."""

    @abstractmethod
    def eye(self) -> Eye:
        """The left eye."""

    @abstractmethod
    def fins(self) -> list[Fin]:
        """Fins on the midline, and the left one of each pair."""

    @abstractmethod
    def sculpt(self, skin: Skin) -> Array:
        """The height of gills, plates and muscles."""

    @abstractmethod
    def paint_skin(self, t: tk.Texels, skin: Skin) -> tk.Paint:
        """The skin, before its mouth, eye sockets and scars."""

    @abstractmethod
    def paint_fin(self, t: tk.Texels) -> tk.Paint:
        """Any fin."""

    def organs(self, quality: float) -> list[Organ]:
        """Teeth, spines and lures."""
        return []

    def armour(self, skin: Skin) -> Array:
        """How well each place is protected. By default, the skull."""
        return 0.5 * tk.smoothstep(self.vertebrae[0], 0.6 * self.vertebrae[0], skin.axial)

    @cached_property
    def body(self) -> Body:
        return self.build()

    @property
    def scale(self) -> float:
        """The body's length in metres."""
        return self.parameters.size / self.extent

    def vary(self, trait: str, *, spread: float, with_age: float = 0.0) -> float:
        """A factor near 1 for one of this individual's traits. An elder gains `with_age`, and a juvenile loses it."""
        return 1 + spread * self.random(trait).uniform(-1, 1) + with_age * (2 * self.parameters.age - 1)

    def individual(self, stations: ArrayLike, spread: float = 0.18) -> Array:
        """The species' stations, deeper or slimmer here and there."""
        table = np.array(stations)
        swellings = 1 + spread * self.random("build").uniform(low=-0.9, high=0.9, size=4)
        depth = tk.spline(swellings, table[:, 0])
        table[HEIGHTS] *= depth[:, None] * self.vary("depth", spread=spread, with_age=0.08)
        table[HALF_WIDTH] *= self.vary("width", spread=0.7 * spread, with_age=0.06)
        return table

    def tooth_lengths(self, row: Array, uneven: tuple[float, float]) -> Array:
        """One row of teeth, repeated on each side of each jaw, with every tooth scaled by a factor within `uneven`."""
        return row * self.random("teeth").uniform(*uneven, (2, 2, len(row)))

    def vertebra_at(self, z: float) -> str:
        """The joint that carries a place along the body."""
        index = int(np.searchsorted(self.vertebrae, SNOUT_Z - z)) - 1
        return f"spine{index}" if index >= 0 else "head"

    def paired_joints(self, name: str, left: Array) -> list[Pivot]:
        """One on each side, on the vertebra beside them."""
        parent = self.vertebra_at(left[2])
        return [Pivot(f"{name}_{side}", left * (sign, 1, 1), parent) for side, sign in SIDES.items()]

    def limb_joints(self) -> list[Pivot]:
        """The joints beyond the spine, head and jaw."""
        roots = {fin.joint: np.mean(np.asarray(fin.root), axis=0) for fin in self.fins() if fin.joint}
        return [joint for name, root in roots.items() for joint in self.paired_joints(name, root)]

    def limb_turns(self, beats: Array, effort: Array) -> motion.Turns:
        """Paired fins scull, and fold back at speed."""
        turns: motion.Turns = {}
        for number, name in enumerate(fin.joint for fin in self.fins() if fin.joint):
            stroke = 2 * np.pi * (beats - _SCULL_LAG * number)
            for side, sign in SIDES.items():
                sweep = tk.turn(motion.YAW, sign * effort * (_FOLD_DEG + _SCULL_DEG * tk.sin(stroke)))
                lift = tk.turn(motion.ROLL, sign * _LIFT_DEG * effort * tk.cos(stroke))
                turns[f"{name}_{side}"] = tk.compose(sweep, lift)
        return turns

    def hitboxes(self) -> list[tk.Collider]:
        """A capsule for the head and for each vertebra, and a sphere for the jaw."""
        body, boxes, mid_skull = self.body, [], 0.45 * self.vertebrae[0]
        for start, end in pairwise((mid_skull, *self.vertebrae, 1.0)):
            middle = (start + end) / 2
            depth, width = body.at(middle, BACK)[1] - body.core(middle)[1], body.at(middle, FLANK)[0]
            radius = max(depth, min(width, 1.5 * depth))  # wings do not count
            joint, ends = self.vertebra_at(SNOUT_Z - middle), body.core(np.array([start, end])) * self.scale
            boxes.append(tk.Collider.capsule(joint.title(), ends[0], ends[1], radius * self.scale, parent=joint))
        chin = body.opened(body.core(axial=0.45 * body.mouth), jaw=1.0) * self.scale
        return [*boxes, tk.Collider.sphere("Jaw", chin, radius=0.35 * body.mouth * self.scale, parent="jaw")]

    def sockets(self) -> list[tk.Marker]:
        """Where a game hangs prey, a tracking tag and a wake."""
        body, last = self.body, f"spine{len(self.vertebrae) - 1}"
        return [
            tk.Marker.at("Mouth", body.opened(body.at(0.0, FLANK), jaw=0.5) * self.scale, parent="head"),
            tk.Marker.at("Back", body.at(self.vertebrae[0], BACK) * self.scale, outward=Y, up=Z, parent="spine0"),
            tk.Marker.at("Tail", body.core(1.0) * self.scale, outward=(0, 0, -1), parent=last),
        ]

    def layout(self) -> tk.Layout:
        body, scale, neck = self.body, self.scale, self.vertebrae[0]
        spine = tk.chain("spine", body.core(np.array(self.vertebrae)) * scale)
        others = [Pivot("head", body.core(neck), "spine0"), Pivot("jaw", body.hinge, "head"), *self.limb_joints()]
        joints = spine + [tk.Joint(name, tuple((at * scale).tolist()), parent) for name, at, parent in others]
        animator = motion.Animator(
            gait=self.gait,
            spine=[joint.name for joint in spine],
            gape_deg=body.gape_deg,
            length_m=scale,
            spine_m=scale * (1 - neck),
            limbs=self.limb_turns,
        )
        nape = Spot(axial=neck, rise=0.6)
        scan = tk.Marker.at("Scan", body.at(*nape) * scale, body.normal(*nape), parent="spine0")
        return tk.Layout(self.hitboxes(), [scan], sockets=self.sockets(), joints=joints, clips=animator.clips())

    def rigged(self, mesh: tk.Mesh) -> tk.Mesh:
        """At its true size, with whatever weight its own joints leave given to the spine."""
        axial, tail_end = SNOUT_Z - mesh.positions[:, 2], 1.05
        stations = {f"spine{i}": (a + b) / 2 for i, (a, b) in enumerate(pairwise((*self.vertebrae, tail_end)))}
        stations["head"] = 0.85 * self.vertebrae[0]
        spine = tk.skin_along(tk.Mesh(mesh.positions, mesh.faces), axial, stations).attributes
        free = 1 - sum(values for name, values in mesh.attributes.items() if name.startswith(BONE))
        mesh = mesh.tagged({name: free * weights for name, weights in spine.items()})
        behind_head, flutter = axial - 0.15, mesh.attributes.get("flutter", 0.0)
        sway = tk.sway(behind_head, flexible_m=1.1, stiffness=1.6) + 0.15 * flutter
        armour = self.armour(Skin.of(mesh.attributes)) if "rest" in mesh.attributes else "bone" in mesh.surface_names
        return mesh.tagged(sway=np.minimum(sway, 1), phase=np.clip(axial, 0, 1), armour=armour).scaled(self.scale)

    def to_eye(self, skin: Skin) -> Array:
        """In the eye's radii."""
        eye = self.eye()
        return self.body.away(skin, *eye.at) / eye.radius

    def lips(self, skin: Skin) -> Array:
        """1 along the edge of the mouth."""
        above, behind = self.body.above_flank(skin), np.maximum(skin.axial - self.body.mouth, 0)
        return tk.ridge(np.sqrt(above * above + behind * behind), 2 * self.lip_width)

    def _relief(self, skin: Skin) -> Array:
        to_eye = self.to_eye(skin)
        rim, socket = tk.ridge(to_eye - 1.5, width=0.7), tk.smoothstep(1.3, 0.8, to_eye)
        orbit = self.eye().radius * (0.16 * rim - 0.35 * socket)
        lips = 0.4 * self.lip_width * self.lips(skin)
        return np.asarray(self.sculpt(skin) + orbit + self._shoulders(skin) + lips)

    def _shoulders(self, skin: Skin) -> Array:
        """The muscle that each paired fin grows from."""
        height = np.zeros(len(skin.axial))
        for first, last in (np.asarray(fin.root)[[0, -1]] for fin in self.fins() if fin.joint):
            long = float(tk.length(last - first))
            from_root = tk.sd_capsule(skin.mirrored, first, last, 0.0)
            height += _SHOULDER_HEIGHT * long * tk.ridge(from_root, _SHOULDER_REACH * long)
        return height

    def hide(self, axial: ArrayLike, rise: ArrayLike, lift: ArrayLike = 0.0) -> Array:
        """As `Body.at`, on the sculpted skin. A `rise` over 1 is on the right side."""
        axial, rise = np.broadcast_arrays(axial, rise)
        skin = Skin(self.body.at(axial, rise).reshape(-1, 3), axial.ravel(), (1 - np.abs(1 - rise)).ravel())
        return self.body.at(axial, rise, self._relief(skin).reshape(axial.shape) + lift)

    def horns(self, row: Iterable[Horn], *, grown: float = 1.0, stout: float = 0.11, flat: float = 1.6) -> tk.Mesh:
        """They stand out of the skin, and sweep back. `stout` is a radius in lengths, and `flat` makes blades."""
        made = []
        for axial, rise, usual in row:
            long = usual * grown
            reach = long * (_HORN_OUT * self.body.normal(axial, rise) - (0, 0, _HORN_BACK))
            made.append(horn(self.hide(axial, rise), reach, stout * long, (0, 0, -_HORN_HOOK * long), flat))
        return tk.join(made)

    def plated(self, scutes: Iterable[Scute]) -> tk.Mesh:
        """Those that do not lie across the back come in pairs, and those below the mouth move with the jaw."""
        made = []
        for scute in scutes:
            mesh = scute.mesh(self.hide)
            jaw = self.body.on_jaw(SNOUT_Z - mesh.positions[:, 2]) * (scute.rise < FLANK)
            mesh = tk.weighted(mesh.warped(partial(self.body.opened, jaw=jaw)), "jaw", jaw)
            made.append(mesh if scute.rise == BACK else tk.mirrored(mesh))
        return tk.join(made)

    def trunk(self, rows: int, sides: int) -> tk.Mesh:
        """The body's mesh, not yet rigged."""
        return self.body.mesh(rows, sides, self._relief)

    def _fin_meshes(self, quality: float, trunk: tk.Mesh) -> list[tk.Mesh]:
        meshes = []
        for number, fin in enumerate(self.fins()):
            for side, sign in SIDES.items() if fin.joint else [("", 1.0)]:
                mesh = fin.mesh(quality, self.parameters.damage, self.random(f"fin {number}{side}"))
                if fin.joint:
                    clear_of_body = tk.smoothstep(0, 0.45, mesh.attributes["span"])
                    mesh = tk.weighted(mesh, f"{fin.joint}_{side}", clear_of_body)
                mesh = grafted(mesh if sign > 0 else mesh.scaled(MIRROR), trunk, 2 * fin.thickness).tagged(fin=number)
                is_root = mesh.attributes["span"][mesh.faces].min(axis=1) < FIN_ROOT
                meshes.append(mesh.painted("fin root", is_root))
        return meshes

    def surfaces(self) -> dict[str, tk.Surface]:
        """Painters by name."""
        painters = {"skin": self._skin, "fin": self.paint_fin, "eye": self.eye().paint, "bone": self.paint_bone}
        painters |= {"fin root": self._fin_root, "horn": self._horn, "flesh": self._flesh, "web": self._web}
        made = {name: tk.Surface(painter) for name, painter in painters.items()}
        return made | ({"fin": tk.Surface(self._ragged_fin, "sheer")} if self.ragged_fins else {})

    def _ragged_fin(self, t: tk.Texels) -> tk.Paint:
        return frayed(t, self.paint_fin(t), self.scale, self.parameters.damage, self.key("fray"))

    def solid(self) -> tk.Mesh:
        trunk = self.trunk(rows=40, sides=24)
        organs = [organ.mesh for organ in self.organs(quality=0.0)]
        return tk.join(map(self.rigged, [trunk, *self._fin_meshes(0.0, trunk), *organs]))

    def design(self, quality: float) -> tk.Design:
        kept = 0.66 + 0.26 * quality
        in_quarters = 4 * round(self.loops.sides * kept / 4)  # so that the back, flanks and belly each have an edge
        trunk = self.trunk(round(self.loops.rows * kept), in_quarters)
        dense, eye = self.trunk(rows=220, sides=160), self.eye()
        organs = [
            Organ(tk.mirrored(eye.ball(self.body)), last_lod=1),
            Organ(tk.mirrored(eye.lids(self.body, dense) + eye.lens(self.body)), last_lod=0),
            *(Organ(self._rooted(mesh, dense), last_lod) for mesh, last_lod in self.organs(quality)),
        ]
        parts = [tk.Part(self.rigged(dense), (self.rigged(trunk),))]
        parts += [tk.Part.clean(self.rigged(mesh)) for mesh in self._fin_meshes(quality, dense)]
        for mesh, last_lod in organs:
            split_deg = _SPLITS_DEG.get(mesh.surface_names[0])
            parts.append(tk.Part.clean(self.rigged(mesh), last_lod=last_lod, split_deg=split_deg))
        return tk.Design(parts, self.surfaces(), occlusion_reach_m=0.12 * self.scale)

    def _rooted(self, organ: tk.Mesh, trunk: tk.Mesh) -> tk.Mesh:
        return grafted(organ, trunk, self.fillet) if organ.surface_names[0] in self.rooted else organ

    def _horn(self, t: tk.Texels) -> tk.Paint:
        covered = tk.smoothstep(0.24, 0.12, t["span"] + 0.04 * t["around"][:, 1])
        return self.paint_horn(t).layer(covered, colour=self.paint_skin(t, Skin.of(t)).colour)

    def _fin_root(self, t: tk.Texels) -> tk.Paint:
        # The skin reaches farthest along the rays.
        covered = tk.smoothstep(FIN_ROOT, 0.06, t["span"] + 0.06 * np.abs(tk.sin(np.pi * t["ray"])))
        return self.paint_fin(t).layer(covered, colour=self.paint_skin(t, Skin.of(t)).colour)

    def _skin(self, t: tk.Texels) -> tk.Paint:
        skin, in_mouth = Skin.of(t), tk.smoothstep(0.0, 0.04, t["gullet"])
        paint = self._round_eye(self._scarred(self.paint_skin(t, skin), skin), skin, t["lid"])
        return paint.under(self._flesh(t), in_mouth)

    def _scarred(self, paint: tk.Paint, skin: Skin) -> tk.Paint:
        scar = scars(skin, self.parameters.damage, self.random("scars"), self.scar_width)
        depth_m = 0.4 * self.scar_width * self.scale
        return paint.layer(0.45 * scar, colour=_SCAR, roughness=0.6, emission=UNLIT).raised(-depth_m * scar)

    def _round_eye(self, paint: tk.Paint, skin: Skin, lid: Array) -> tk.Paint:
        """A dark socket in rings of wrinkles. The farthest LOD has no eyeballs, and shows an eye painted under them."""
        eye, to_eye = self.eye(), self.to_eye(skin)
        out = np.maximum(to_eye, 1.15 * lid)  # no iris is painted on the lids
        socket, is_iris, is_pupil = tk.smoothstep(1.35, 1.0, out), out < 0.85, out < 0.6
        wrinkles = (np.abs(tk.sin(6.5 * to_eye)) - 0.6) * tk.smoothstep(2.8, 1.4, out)
        paint = paint.tinted(1 - 0.45 * socket).tinted(1 + 0.16 * wrinkles)
        paint = paint.raised(height_m=0.07 * eye.radius * self.scale * wrinkles)
        return paint.layer(is_iris, colour=eye.iris[0]).layer(is_pupil, colour=PUPIL)

    def _web(self, t: tk.Texels) -> tk.Paint:
        """The cheek's skin, stretched into folds, with flesh showing at its free edge."""
        folds, free_edge = tk.sin(22 * t["along"]), tk.smoothstep(0.6, 1.0, t["along"])
        cheek = self.paint_skin(t, Skin.of(t)).tinted(0.8 + 0.15 * folds).raised(height_m=0.8 * t.size_m * folds)
        return cheek.under(self._flesh(t), free_edge)

    def _flesh(self, t: tk.Texels) -> tk.Paint:
        return tissues.flesh(t, self.body.mouth * self.scale, self.mouth_colours, self.key("flesh"))

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        """Horns, above the skin at their roots."""
        return self.paint_bone(t)

    def paint_bone(self, t: tk.Texels) -> tk.Paint:
        """Teeth and spines."""
        return tissues.bone(t, self.key("stain"))
