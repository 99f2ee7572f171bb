"""What the built-in creatures share: a species gives its proportions, fins and colours, and gets a rigged animal."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.geometry.mesh import BONE
from hecton.forge.recipes.anatomy import motion, tissues
from hecton.forge.recipes.anatomy.armour import Scute, horn
from hecton.forge.recipes.anatomy.body import SNOUT_Z, Body, Skin
from hecton.forge.recipes.anatomy.organs import MIRROR, Eye, Fin, grafted
from hecton.forge.recipes.anatomy.skin import scars
from hecton.forge.toolkit import Array

SIDES = {"L": 1.0, "R": -1.0}
_SHOULDER = 0.09
"""Its height, as a share of the length of its fin's root."""
_SPLITS_DEG = {"plate": 38.0}
"""A plate's keel stays sharp."""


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
    gait: ClassVar[motion.Gait]
    loops: ClassVar[tuple[int, int]]
    """Edge loops along the body, and vertices in each. Two thirds are kept at the lowest quality."""
    ragged_fins: ClassVar[bool] = False
    """Whether its fins are sheer and split between their rays, which takes a second material."""
    rooted: ClassVar[tuple[str, ...]] = ("horn", "web")
    """The surfaces of the organs that the skin's pattern runs out over."""
    fillet: ClassVar[float] = 0.005
    """How far above the skin those blend into it."""
    lip_width: ClassVar[float] = 0.012
    scar_width: ClassVar[float] = 0.003
    mouth_colours: ClassVar[tuple[str, ...]] = ("#84706c", "#58303c", "#381420", "#14060a")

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

    def organs(self, quality: float) -> list[tuple[tk.Mesh, int]]:
        """Teeth, spines and lures, each with the last LOD that shows it."""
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

    def vary(self, trait: str, spread: float, with_age: float = 0.0) -> float:
        """A factor near 1 for one of this individual's traits."""
        return 1 + spread * self.random(trait).uniform(-1, 1) + with_age * (2 * self.parameters.age - 1)

    def individual(self, stations: ArrayLike, spread: float = 0.18) -> Array:
        """The species' stations, deeper or slimmer here and there."""
        table = np.array(stations)
        depth = tk.spline(1 + spread * self.random("build").uniform(-0.9, 0.9, 4), table[:, 0])
        table[:, 1:4] *= depth[:, None] * self.vary("depth", spread, 0.08)
        table[:, 4] *= self.vary("width", 0.7 * spread, 0.06)
        return table

    def vertebra_at(self, z: float) -> str:
        """The joint that carries a place along the body."""
        index = int(np.searchsorted(self.vertebrae, SNOUT_Z - z)) - 1
        return f"spine{index}" if index >= 0 else "head"

    def limb_joints(self) -> list[tuple[str, Array, str]]:
        """Names, places and parents of the joints beyond the spine, head and jaw."""
        roots = {fin.joint: np.mean(np.asarray(fin.root), axis=0) for fin in self.fins() if fin.joint}
        return [
            (f"{name}_{side}", root * (sign, 1, 1), self.vertebra_at(root[2]))
            for name, root in roots.items()
            for side, sign in SIDES.items()
        ]

    def limb_turns(self, beats: Array, effort: Array) -> motion.Turns:
        """Paired fins scull, and fold back at speed."""
        turns = {}
        for number, name in enumerate(fin.joint for fin in self.fins() if fin.joint):
            stroke = 2 * np.pi * (beats - 0.2 * number)
            for side, sign in SIDES.items():
                sweep = tk.turn(motion.YAW, sign * effort * (4 + 9 * tk.sin(stroke)))
                turns[f"{name}_{side}"] = tk.compose(sweep, tk.turn(motion.ROLL, sign * 8 * effort * tk.cos(stroke)))
        return turns

    def hitboxes(self) -> list[tk.Collider]:
        """A capsule for the head and for each vertebra, and a sphere for the jaw."""
        body, boxes = self.body, []
        for start, end in pairwise((0.45 * self.vertebrae[0], *self.vertebrae, 1.0)):
            middle = (start + end) / 2
            depth = body.at(middle, 1.0)[1] - body.core(middle)[1]
            radius = max(depth, min(body.at(middle, 0.0)[0], 1.5 * depth))
            joint, ends = self.vertebra_at(SNOUT_Z - middle), body.core(np.array([start, end])) * self.scale
            boxes.append(tk.Collider.capsule(joint.title(), ends[0], ends[1], radius * self.scale, parent=joint))
        chin = body.opened(body.core(0.45 * body.mouth), 1.0) * self.scale
        return [*boxes, tk.Collider.sphere("Jaw", chin, 0.35 * body.mouth * self.scale, parent="jaw")]

    def sockets(self) -> list[tk.Marker]:
        """Where a game hangs prey, a tracking tag and a wake."""
        body, last = self.body, f"spine{len(self.vertebrae) - 1}"
        return [
            tk.Marker.at("Mouth", body.opened(body.at(0.0, 0.0), 0.5) * self.scale, parent="head"),
            tk.Marker.at("Back", body.at(self.vertebrae[0], 1.0) * self.scale, (0, 1, 0), (0, 0, 1), parent="spine0"),
            tk.Marker.at("Tail", body.core(1.0) * self.scale, (0, 0, -1), parent=last),
        ]

    def layout(self) -> tk.Layout:
        body, scale = self.body, self.scale
        spine = tk.chain("spine", body.core(np.array(self.vertebrae)) * scale)
        others = [("head", body.core(self.vertebrae[0]), "spine0"), ("jaw", body.hinge, "head"), *self.limb_joints()]
        joints = [tk.Joint(name, tuple((at * scale).tolist()), parent) for name, at, parent in others]
        flank = body.at(self.vertebrae[0], 0.6) * scale, body.normal(self.vertebrae[0], 0.6)
        return tk.Layout(
            self.hitboxes(),
            anchors=[tk.Marker.at("Scan", *flank, parent="spine0")],
            sockets=self.sockets(),
            joints=spine + joints,
            clips=motion.clips(
                self.gait,
                [joint.name for joint in spine],
                body.gape_deg,
                scale,
                scale * (1 - self.vertebrae[0]),
                self.limb_turns,
            ),
        )

    def rigged(self, mesh: tk.Mesh) -> tk.Mesh:
        """At its true size, with whatever weight its own joints leave given to the spine."""
        axial = SNOUT_Z - mesh.positions[:, 2]
        stations = {f"spine{i}": (a + b) / 2 for i, (a, b) in enumerate(pairwise((*self.vertebrae, 1.05)))}
        stations["head"] = 0.85 * self.vertebrae[0]
        spine = tk.skin_along(tk.Mesh(mesh.positions, mesh.faces), axial, stations).attributes
        free = 1 - sum(values for name, values in mesh.attributes.items() if name.startswith(BONE))
        mesh = mesh.tagged({name: free * weights for name, weights in spine.items()})
        sway = tk.sway(axial - 0.15, 1.1, 1.6) + 0.15 * mesh.attributes.get("flutter", 0.0)
        armour = self.armour(Skin.of(mesh.attributes)) if "rest" in mesh.attributes else "bone" in mesh.surface_names
        return mesh.tagged(sway=np.minimum(sway, 1), phase=np.clip(axial, 0, 1), armour=armour).scaled(self.scale)

    def to_eye(self, skin: Skin) -> Array:
        """In the eye's radii."""
        eye = self.eye()
        return np.asarray(tk.length(skin.mirrored - self.body.at(eye.axial, eye.rise)) / eye.radius)

    def lips(self, skin: Skin) -> Array:
        """1 along the edge of the mouth."""
        behind = np.maximum(skin.axial - self.body.mouth, 0)
        above = skin.point[:, 1] - self.body.at(skin.axial, 0.0)[:, 1]
        return tk.ridge(np.sqrt(above * above + behind * behind), 2 * self.lip_width)

    def _relief(self, skin: Skin) -> Array:
        to_eye = self.to_eye(skin)
        orbit = self.eye().radius * (0.16 * tk.ridge(to_eye - 1.5, 0.7) - 0.35 * tk.smoothstep(1.3, 0.8, to_eye))
        return np.asarray(self.sculpt(skin) + orbit + self._shoulders(skin) + 0.4 * self.lip_width * self.lips(skin))

    def _shoulders(self, skin: Skin) -> Array:
        """The muscle that each paired fin grows from."""
        height = np.zeros(len(skin.axial))
        for first, last in (np.asarray(fin.root)[[0, -1]] for fin in self.fins() if fin.joint):
            long = float(tk.length(last - first))
            height += _SHOULDER * long * tk.ridge(tk.sd_capsule(skin.mirrored, first, last, 0.0), 0.45 * long)
        return height

    def hide(self, axial: ArrayLike, rise: ArrayLike, lift: ArrayLike = 0.0) -> Array:
        """As `Body.at`, on the sculpted skin. A `rise` over 1 is on the right side."""
        axial, rise = np.broadcast_arrays(axial, rise)
        skin = Skin(self.body.at(axial, rise).reshape(-1, 3), axial.ravel(), (1 - np.abs(1 - rise)).ravel())
        return self.body.at(axial, rise, self._relief(skin).reshape(axial.shape) + lift)

    def horn(self, axial: float, rise: float, long: float, stout: float = 0.11, flat: float = 1.6) -> tk.Mesh:
        """It stands out of the skin, and sweeps back."""
        reach = long * (0.85 * self.body.normal(axial, rise) - (0, 0, 0.4))
        return horn(self.hide(axial, rise), reach, stout * long, np.array([0, 0, -0.6 * long]), flat)

    def plated(self, scutes: Iterable[Scute]) -> tk.Mesh:
        """Those that do not lie across the back come in pairs, and those below the mouth move with the jaw."""
        made = []
        for scute in scutes:
            mesh = scute.mesh(self.hide)
            jaw = self.body.on_jaw(SNOUT_Z - mesh.positions[:, 2]) * (scute.rise < 0)
            mesh = tk.weighted(mesh.warped(partial(self.body.opened, jaw=jaw)), "jaw", jaw)
            made.append(mesh if scute.rise == 1 else tk.mirrored(mesh))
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
                    mesh = tk.weighted(mesh, f"{fin.joint}_{side}", tk.smoothstep(0, 0.45, mesh.attributes["span"]))
                mesh = grafted(mesh if sign > 0 else mesh.scaled(MIRROR), trunk, 2 * fin.thickness).tagged(fin=number)
                meshes.append(
                    mesh.painted("fin root", mesh.attributes["span"][mesh.faces].min(axis=1) < tissues.FIN_ROOT)
                )
        return meshes

    def surfaces(self) -> dict[str, tk.Surface]:
        """Painters by name."""
        painters = {"skin": self._skin, "fin": self.paint_fin, "eye": self.eye().paint, "bone": self.paint_bone}
        painters |= {"fin root": self._fin_root, "horn": self._horn, "flesh": self._flesh, "web": self._web}
        made = {name: tk.Surface(painter) for name, painter in painters.items()}
        return made | ({"fin": tk.Surface(self._ragged_fin, "sheer")} if self.ragged_fins else {})

    def _ragged_fin(self, t: tk.Texels) -> tk.Paint:
        return tissues.frayed(t, self.paint_fin(t), self.scale, self.parameters.damage, self.key("fray"))

    def solid(self) -> tk.Mesh:
        trunk = self.trunk(40, 24)
        organs = [mesh for mesh, _ in self.organs(0.0)]
        return tk.join(map(self.rigged, [trunk, *self._fin_meshes(0.0, trunk), *organs]))

    def design(self, quality: float) -> tk.Design:
        rows, sides = (count * (0.66 + 0.26 * quality) for count in self.loops)
        trunk = self.rigged(self.trunk(round(rows), 4 * round(sides / 4)))
        dense, eye = self.trunk(220, 160), self.eye()
        parts = [tk.Part(self.rigged(dense), (trunk,))]
        parts += [tk.Part.clean(self.rigged(mesh)) for mesh in self._fin_meshes(quality, dense)]
        organs = [
            (tk.mirrored(eye.mesh(self.body, 20)), 1),
            (tk.mirrored(eye.lids(self.body, dense) + eye.lens(self.body)), 0),
        ]
        organs += [(self._rooted(mesh, dense), last) for mesh, last in self.organs(quality)]
        for mesh, last in organs:
            parts.append(
                tk.Part.clean(self.rigged(mesh), last_lod=last, split_deg=_SPLITS_DEG.get(mesh.surface_names[0]))
            )
        return tk.Design(parts, self.surfaces(), occlusion_reach_m=0.12 * self.scale)

    def _rooted(self, organ: tk.Mesh, trunk: tk.Mesh) -> tk.Mesh:
        return grafted(organ, trunk, self.fillet) if organ.surface_names[0] in self.rooted else organ

    def _horn(self, t: tk.Texels) -> tk.Paint:
        covered = tk.smoothstep(0.24, 0.12, t["span"] + 0.04 * t["around"][:, 1])
        return self.paint_horn(t).layer(covered, colour=self.paint_skin(t, Skin.of(t)).colour)

    def _fin_root(self, t: tk.Texels) -> tk.Paint:
        # The skin reaches farthest along the rays.
        covered = tk.smoothstep(tissues.FIN_ROOT, 0.06, t["span"] + 0.06 * np.abs(tk.sin(np.pi * t["ray"])))
        return self.paint_fin(t).layer(covered, colour=self.paint_skin(t, Skin.of(t)).colour)

    def _skin(self, t: tk.Texels) -> tk.Paint:
        skin, eye = Skin.of(t), self.eye()
        paint = self.paint_skin(t, skin)
        scar = scars(skin, self.parameters.damage, self.random("scars"), self.scar_width)
        paint = paint.layer(0.45 * scar, colour="#c8b8b4", roughness=0.6, emission="#000000")
        paint = paint.raised(-0.4 * self.scar_width * self.scale * scar)
        # The farthest LOD has no eyeballs, and shows what is painted under them.
        to_eye = self.to_eye(skin)
        socket = np.maximum(to_eye, 1.15 * t["lid"])
        folds = (np.abs(tk.sin(6.5 * to_eye)) - 0.6) * tk.smoothstep(2.8, 1.4, socket)
        paint = paint.tinted(1 - 0.45 * tk.smoothstep(1.35, 1.0, socket))
        paint = paint.tinted(1 + 0.16 * folds).raised(0.07 * eye.radius * self.scale * folds)
        paint = paint.layer(socket < 0.85, colour=eye.iris[0]).layer(socket < 0.6, colour="#040508")
        return paint.under(self._flesh(t), tk.smoothstep(0.0, 0.04, t["gullet"]))

    def _web(self, t: tk.Texels) -> tk.Paint:
        """The cheek's skin, stretched into folds, with flesh showing at its free edge."""
        folds = tk.sin(22 * t["along"])
        cheek = self.paint_skin(t, Skin.of(t)).tinted(0.8 + 0.15 * folds).raised(0.8 * t.size_m * folds)
        return cheek.under(self._flesh(t), tk.smoothstep(0.6, 1.0, t["along"]))

    def _flesh(self, t: tk.Texels) -> tk.Paint:
        return tissues.flesh(t, self.body.mouth * self.scale, self.mouth_colours, self.key("flesh"))

    def paint_horn(self, t: tk.Texels) -> tk.Paint:
        """Horns, above the skin at their roots."""
        return self.paint_bone(t)

    def paint_bone(self, t: tk.Texels) -> tk.Paint:
        """Teeth and spines."""
        return tissues.bone(t, self.key("stain"))
