"""A finished asset in memory: what the gates check and the writers save."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import NO_ROTATION, Array, unit
from hecton.assets.materials import PageMaterial
from hecton.assets.names import plain_names
from hecton.assets.nodes import Collider, Joint, Light, Marker
from hecton.models.material import CLAMPED, ROLES, Material, Motion
from hecton.models.transforms import apply, cofactors, matrices, product

CELL_UNITS = 256
"""Cells are placed in 256ths of a page, so that they are the same at every page size."""


@dataclass(frozen=True)
class Cell:
    """An asset's square on a family's atlas page."""

    page: str
    """The page's name within its family: `Atlas00`, or a hero's own name."""
    x: int = 0
    y: int = 0
    side: int = CELL_UNITS

    def pixels(self, page_size: int) -> tuple[int, int, int]:
        """Left, top and side in pixels."""
        scale = page_size // CELL_UNITS
        return self.x * scale, self.y * scale, self.side * scale

    def to_page(self, uv: Array) -> Array:
        """Coordinates on the page for coordinates in the cell."""
        return np.asarray((uv.astype(np.float64) * self.side + (self.x, self.y)) / CELL_UNITS, np.float32)

    def from_page(self, uv: Array) -> Array:
        """Coordinates in the cell for coordinates on the page."""
        return np.asarray((uv.astype(np.float64) * CELL_UNITS - (self.x, self.y)) / self.side, np.float32)

    def card(self, family: str) -> "Cell":
        """The square of its impostor: this one, an eighth the size, in its page's part of an impostor sheet."""
        sheet, part = rules.card_place(family, self.page)
        row, column = divmod(part, 8)
        return Cell(sheet, (column * CELL_UNITS + self.x) // 8, (row * CELL_UNITS + self.y) // 8, self.side // 8)

    def laid(self, material: Material) -> Material:
        """A material as it lies on the cell's coordinates, given only the cell's own part of each page."""
        share, corner = self.side / CELL_UNITS, (self.x / CELL_UNITS, self.y / CELL_UNITS)
        maps = {
            role: one if one.sampler == CLAMPED else replace(one, scale=(share, share), offset=corner)
            for role, one in material.maps.items()
            if role in ROLES
        }
        by_uv = tuple(replace(one, span=one.span / share) for one in material.layers)
        return replace(material, maps=maps, layers=by_uv if material.projection == "uv" else material.layers)


@dataclass(frozen=True)
class Shape:
    """A morph target, as changes to a mesh's vertices."""

    positions: Array  # (n, 3) float32
    normals: Array  # (n, 3) float32
    weight: float
    """How much of it shows while no clip says otherwise."""


@dataclass
class RenderMesh:
    """What one renderer draws. Vertices are split at seams and lie in the asset's space."""

    positions: Array  # (n, 3) float32, metres
    normals: Array  # (n, 3) float32
    tangents: Array  # (n, 4) float32; cross(normal, tangent) * w points up the image
    uv: Array  # (n, 2) float32 in the asset's cell, or as the artist laid them; V down
    colours: Array  # (n, 4) uint8: masks, or the tint of a material that is `tinted`
    faces: Array  # (m, 3) int32, sorted by material
    materials: Array  # (m,) index into Asset.materials
    joints: Array | None = None  # (n, 4) uint16 index into Asset.joints
    weights: Array | None = None  # (n, 4) float32, largest first
    hinge: str | None = None
    """The joint that carries this mesh rigidly."""
    second_uv: Array | None = None  # (n, 2) float32
    shapes: Mapping[str, Shape] = field(default_factory=dict)

    def submeshes(self) -> list[tuple[int, Array]]:
        """Each material in use, with its faces."""
        return [(int(index), self.faces[self.materials == index]) for index in np.unique(self.materials)]

    def lightmap_uv(self) -> Array:
        """Its own second set, or else the islands enlarged to fill a square of their own."""
        if self.second_uv is not None:
            return self.second_uv
        low = self.uv.min(axis=0)
        return np.asarray(0.01 + 0.98 * (self.uv - low) / max((self.uv - low).max(), np.float32(1e-9)), np.float32)


@dataclass
class Lod:
    """One level of detail."""

    meshes: list[RenderMesh]
    deviation_m: float = 0.0
    """The farthest that this surface and LOD0's lie apart (for LOD0, it and the source)."""
    screen_height: float = 0.0
    """The share of the screen's height below which the next level, or nothing, is drawn."""
    until_m: float = 0.0
    own_islands: bool = False

    @property
    def triangles(self) -> int:
        """Triangles in all its meshes."""
        return sum(len(mesh.faces) for mesh in self.meshes)


@dataclass(frozen=True)
class Clip:
    """Evenly spaced keys from 0 to `seconds`, by joint, relative to the rest pose."""

    name: str
    seconds: float
    rotations: Mapping[str, Array]  # (keys, 4) quaternions
    offsets: Mapping[str, Array] = field(default_factory=dict)  # (keys, 3), metres
    loop: bool = True
    scales: Mapping[str, Array] = field(default_factory=dict)  # (keys, 3)
    weights: Mapping[str, Array] = field(default_factory=dict)  # (keys,), by morph target
    stride_m: float = 0.0
    """How far the creature swims in one loop, if this is a gait. Played at that pace, its tail does not slide."""

    @property
    def tracks(self) -> list[Array]:
        return [track for kind in (self.rotations, self.offsets, self.scales, self.weights) for track in kind.values()]

    @property
    def keys(self) -> int:
        """The number of keys in each track."""
        return max(map(len, self.tracks))

    def poses(self, joints: tuple[Joint, ...]) -> Array:
        """The matrices (keys, joints, 4, 4) that take what each joint carries from rest to its pose."""
        index, poses = {joint.name: i for i, joint in enumerate(joints)}, np.zeros((self.keys, len(joints), 4, 4))
        for i, joint in enumerate(joints):
            name, rest = joint.name, np.array(joint.position)
            place = rest + self.offsets.get(name, np.zeros((self.keys, 3)))
            own = matrices(place, self.rotations.get(name, NO_ROTATION), self.scales.get(name, (1, 1, 1)))
            own[:, :3, 3] -= apply(own[:, :3, :3], rest)
            poses[:, i] = own if joint.parent is None else product(poses[:, index[joint.parent]], own)
        return poses

    def weights_at(self, key: int) -> dict[str, float]:
        return {name: float(track[key]) for name, track in self.weights.items()}


def posed(
    mesh: RenderMesh, joints: tuple[Joint, ...] = (), pose: Array | None = None, weights: Mapping[str, float] = {}
) -> RenderMesh:
    """A mesh at one key of `Clip.poses`, or at rest. Morph targets have their own weights, but for those given."""
    positions, normals, tangents = mesh.positions, mesh.normals, mesh.tangents
    for name, shape in mesh.shapes.items():
        if weight := weights.get(name, shape.weight):
            positions, normals = positions + weight * shape.positions, unit(normals + weight * shape.normals)
    matrix = None
    if pose is not None and mesh.hinge is not None:
        matrix = pose[[joint.name for joint in joints].index(mesh.hinge)]
    elif pose is not None and mesh.joints is not None and mesh.weights is not None:
        matrix = sum(pose[mesh.joints[:, k]] * mesh.weights[:, k, None, None] for k in range(4))
    if matrix is not None:
        positions, normals = apply(matrix, positions), unit(apply(cofactors(matrix)[0], normals))
        tangents = np.hstack([unit(apply(matrix[..., :3, :3], tangents[:, :3])), tangents[:, 3:]])
    return replace(mesh, positions=positions, normals=normals, tangents=tangents, shapes={})


@dataclass
class Asset:
    """Everything that goes into one package."""

    id: str
    family: str
    asset_class: str
    cell: Cell
    page_size: int
    lods: list[Lod]
    materials: tuple[Material, ...]
    maps: dict[str, Array]
    """The cell's pixels by role, uint8: BaseColor, Normal, Mask, Emission, Data."""
    bounds: Array  # (2, 3), with room for sway and animation
    colliders: tuple[Collider, ...] = ()
    anchors: tuple[Marker, ...] = ()
    sockets: tuple[Marker, ...] = ()
    joints: tuple[Joint, ...] = ()
    clips: tuple[Clip, ...] = ()
    layer: int = 0
    tag: str = "Untagged"
    static_flags: int = 0
    sway_m: float = 0.0
    """The farthest that a shader moves any vertex."""
    motion: Motion = Motion()  # noqa: RUF009
    shared: tuple[PageMaterial, ...] = ()
    """What each of `materials` is called on its page. An asset that kept its own materials has none."""
    images: Mapping[str, bytes] = field(default_factory=dict)
    """The PNG and JPEG files of materials that it kept, by stem."""
    cards: Mapping[str, Array] = field(default_factory=dict)
    """Its impostor's pixels by role, if its last LOD is one."""
    own_tiles: Mapping[str, Array] = field(default_factory=dict)
    """The pixels of the substances that the user's texture library replaces, by stem."""
    lights: tuple[Light, ...] = ()

    @property
    def stem(self) -> str:
        """`<Family>_<Name>`, as in every file name."""
        return stem_for(self.family, self.id)

    @property
    def modelled_lods(self) -> list[Lod]:
        """Without the impostor."""
        return self.lods[:-1] if any(one.slot == "impostor" for one in self.shared) else self.lods

    def origin(self, joint: str | None) -> Array:
        """Where a joint rests; the pivot for None."""
        return np.array(next((j.position for j in self.joints if j.name == joint), (0.0, 0.0, 0.0)))

    def page_uv(self, mesh: RenderMesh) -> Array:
        """The UVs that a mesh's materials are laid by."""
        return self.cell.to_page(mesh.uv) if self.shared else mesh.uv

    def material_stems(self) -> list[str]:
        """The file of each material."""
        own = plain_names((material.name for material in self.materials), "Material")
        return [one.name for one in self.shared] or [f"MAT_{self.stem}_{name}" for name in own]

    def motion_rows(self, mesh: RenderMesh) -> Array | None:
        """For each vertex: sway, swim, waves to a metre, and strokes a second. Clips, not shaders, swim a skin."""
        if (motion := self.motion) == Motion():
            return None
        row = motion.sway_m, motion.swim_m * (mesh.joints is None), 1 / motion.swim_wave_m, motion.swim_hz
        return np.tile(np.array(row, np.float32), (len(mesh.positions), 1))

    def mesh_name(self, level: int, mesh: RenderMesh) -> str:
        """A mesh's file stem."""
        return f"MESH_{self.stem}{'_' + mesh.hinge if mesh.hinge else ''}_LOD{level}"


def stem_for(family: str, asset_id: str) -> str:
    return f"{family.title()}_{pascal_case(asset_id)}"


def pascal_case(name: str) -> str:
    """`strata_boulder` as `StrataBoulder`. Neighbouring numbers stay apart: `rock_1_2` is `Rock1x2`."""
    text = ""
    for word in name.replace("-", "_").split("_"):
        text += "x" * (text[-1:].isdigit() and word[:1].isdigit()) + word[:1].upper() + word[1:]
    return text


def lod_node_name(level: int, mesh: RenderMesh) -> str:
    """The name of the node that draws a mesh."""
    return f"LOD_{level}{'_' + mesh.hinge if mesh.hinge else ''}"
