"""A finished asset in memory: what the gates check and the writers save."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from hecton.assets.arrays import NO_ROTATION, Array, compose, rotate
from hecton.assets.nodes import Collider, Joint, Marker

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


@dataclass(frozen=True)
class Material:
    """One shared URP Lit material: a surface role on one atlas page."""

    family: str
    page: str
    slot: str
    two_sided: bool = False

    @property
    def name(self) -> str:
        """The file's stem."""
        return f"MAT_{self.family.title()}_{self.slot.title()}{'TwoSided' * self.two_sided}_{self.page}"

    def texture(self, role: str) -> str:
        """The stem of the texture that fills a role."""
        return texture_name(self.family, self.page, role)


def texture_name(family: str, page: str, role: str) -> str:
    """A texture's stem. The tiling detail map belongs to the whole family."""
    return f"TEX_{family.title()}_{'Shared' if role == 'Detail' else page}_{role}"


@dataclass
class RenderMesh:
    """What one renderer draws. Vertices are split at seams and lie in the asset's space."""

    positions: Array  # (n, 3) float32, metres
    normals: Array  # (n, 3) float32
    tangents: Array  # (n, 4) float32; cross(normal, tangent) * w points up the image
    uv: Array  # (n, 2) float32 in the asset's cell, V down
    colours: Array  # (n, 4) uint8 masks
    faces: Array  # (m, 3) int32, sorted by material
    materials: Array  # (m,) index into Asset.materials
    joints: Array | None = None  # (n, 4) uint16 index into Asset.joints
    weights: Array | None = None  # (n, 4) float32, largest first
    hinge: str | None = None
    """The joint that carries this mesh rigidly."""

    def submeshes(self) -> list[tuple[int, Array]]:
        """Each material in use, with its faces."""
        return [(int(index), self.faces[self.materials == index]) for index in np.unique(self.materials)]

    def lightmap_uv(self) -> Array:
        """The islands enlarged to fill a square of their own."""
        low = self.uv.min(axis=0)
        return np.asarray(0.01 + 0.98 * (self.uv - low) / (self.uv - low).max(), np.float32)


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

    @property
    def keys(self) -> int:
        """The number of keys in each track."""
        return max(len(track) for track in (*self.rotations.values(), *self.offsets.values()))

    def poses(self, joints: tuple[Joint, ...]) -> tuple[Array, Array]:
        """Rotations (keys, joints, 4) and positions (keys, joints, 3) in the asset's space. Parents come first."""
        index = {joint.name: i for i, joint in enumerate(joints)}
        rotations, positions = np.zeros((self.keys, len(joints), 4)), np.zeros((self.keys, len(joints), 3))
        for i, joint in enumerate(joints):
            turn = np.asarray(self.rotations.get(joint.name, NO_ROTATION))
            place = np.array(joint.position) + self.offsets.get(joint.name, 0.0)
            if joint.parent is not None:
                up = index[joint.parent]
                place = positions[:, up] + rotate(place - joints[up].position, rotations[:, up])
                turn = compose(rotations[:, up], turn)
            rotations[:, i], positions[:, i] = turn, place
        return rotations, positions


def posed(mesh: RenderMesh, joints: tuple[Joint, ...], rotations: Array, places: Array) -> Array:
    """A mesh's vertex positions at one key of `Clip.poses`."""
    rest = np.array([joint.position for joint in joints])
    if mesh.hinge is not None:
        i = [joint.name for joint in joints].index(mesh.hinge)
        return np.asarray(rotate(mesh.positions - rest[i], rotations[i]) + places[i])
    if mesh.joints is None or mesh.weights is None:
        return mesh.positions
    moved = rotate(mesh.positions[:, None] - rest[mesh.joints], rotations[mesh.joints]) + places[mesh.joints]
    return np.asarray((moved * mesh.weights[..., None]).sum(axis=1))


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

    @property
    def stem(self) -> str:
        """`<Family>_<Name>`, as in every file name."""
        return f"{self.family.title()}_{pascal_case(self.id)}"

    def origin(self, joint: str | None) -> Array:
        """Where a joint rests; the pivot for None."""
        return np.array(next((j.position for j in self.joints if j.name == joint), (0.0, 0.0, 0.0)))

    def mesh_name(self, level: int, mesh: RenderMesh) -> str:
        """A mesh's file stem."""
        return f"MESH_{self.stem}{'_' + mesh.hinge if mesh.hinge else ''}_LOD{level}"


def pascal_case(name: str) -> str:
    """`strata_boulder` as `StrataBoulder`. Neighbouring numbers stay apart: `rock_1_2` is `Rock1x2`."""
    text = ""
    for word in name.replace("-", "_").split("_"):
        text += "x" * (text[-1:].isdigit() and word[:1].isdigit()) + word[:1].upper() + word[1:]
    return text


def lod_node_name(level: int, mesh: RenderMesh) -> str:
    """The name of the node that draws a mesh."""
    return f"LOD_{level}{'_' + mesh.hinge if mesh.hinge else ''}"
