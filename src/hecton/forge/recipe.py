"""What a recipe says about an asset. The pipeline does all the rest."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar, get_args

import numpy as np

from hecton.assets import rules
from hecton.assets.model import Clip
from hecton.assets.nodes import Collider, Joint, Light, Marker
from hecton.files import Model
from hecton.forge.bake.surfaces import Painter, Surface
from hecton.forge.bake.textures import Texture
from hecton.forge.geometry.mesh import Mesh, join

if TYPE_CHECKING:
    from hecton.forge.toolkit.trims import Beam, Trim


class Parameters(Model):
    """Base of a recipe's parameters: typed fields with defaults, ranges and docstrings."""


@dataclass(frozen=True)
class Declaration:
    """What kind of asset this is. It is read before anything is built, to place the asset on its atlas page."""

    asset_class: str
    """A row of `hecton.assets.rules.CLASSES`, such as `prop` or `rock_medium`."""
    scale_m: float
    """The intended longest side. The finished asset must be within a factor of two."""
    camera: Literal["hand", "close", "mid", "far"] = "mid"
    hero: bool = False
    """A hero has a page and materials of its own."""
    layer: int = 0
    tag: str = "Untagged"
    movable: bool = False
    """Picked up or pushed about, so never batched. Fauna always are."""
    thin: bool = False
    """A thin organism, held to the looser silhouette limits."""
    stony: bool = False
    """Coral that barely sways."""
    open: bool = False
    """The surface may have open borders, as a terrain tile does."""
    bevel: Literal["hand", "trim", "structure", "hull"] = "trim"
    """The range of bevel widths on a manufactured asset."""
    cells_across: Literal[1, 2, 3, 4] | None = None
    """How many such assets fit along a page, if not the class's usual number. Fewer gives more texels."""
    ceilings: tuple[int, int, int] | None = None
    """Triangle ceilings below the class's."""
    lod_policy: Literal["lods", "merged", "hlod"] = "lods"
    """A prop or small rock under half a metre may have LOD0 alone, to be merged or drawn by an HLOD group."""
    own: tuple[str, ...] = ()
    """For a packed model: which of its `materials`, `lods` and `colliders` are the artist's, and stay as they are."""

    @property
    def cells_wanted(self) -> int:
        """`cells_across`, or the class's."""
        return self.cells_across or rules.CLASSES[self.asset_class].cells_across


@dataclass(frozen=True)
class Swim:
    """Vertex animation for a far LOD with no skin: x += amplitude * red * sin(2 pi (z / wavelength + hz * t))."""

    amplitude_m: float
    wavelength_m: float
    hz: float


@dataclass(frozen=True)
class Layout:
    """The asset's gameplay truth. It is made without the quality, so quality cannot change it."""

    colliders: Sequence[Collider] = ()
    """With none, they are fitted to the shape."""
    anchors: Sequence[Marker] = ()
    sockets: Sequence[Marker] = ()
    joints: Sequence[Joint] = ()
    """Bones and hinges, each after its parent."""
    clips: Sequence[Clip] = ()
    openings: Sequence[Collider] = ()
    """Capsules that must stay clear of every fixed, solid collider: a doorway, the gap under an arch."""
    sway_m: float = 0.0
    """How far a shader may move a vertex whose sway is 1."""
    swim: Swim | None = None
    fitted: int = 0
    """About this many tilted boxes are added, on whatever `colliders` leave bare."""


@dataclass(frozen=True)
class Part:
    """One piece of an asset. A texel shows only its own part's source, so close parts never print on each other."""

    source: Mesh
    """What is baked from, as dense as it needs to be."""
    lods: tuple[Mesh, ...] = ()
    """Its own game meshes from LOD0 on. Levels that are not given are simplified from the one before."""
    last_lod: int = 2
    """The part is left out of farther levels."""
    hinge: str | None = None
    """The joint that carries it rigidly, as a mesh of its own."""
    split_deg: float | None = None
    """Normals split at edges sharper than this, if not the family's angle."""

    @classmethod
    def clean(cls, *lods: Mesh, last_lod: int = 2, hinge: str | None = None, split_deg: float | None = None) -> Self:
        """A part whose LOD0 is used exactly as modelled, and is its own source."""
        return cls(lods[0], lods, last_lod, hinge, split_deg)


@dataclass(frozen=True)
class Design:
    """How the asset looks at one quality."""

    parts: Sequence[Part]
    surfaces: Mapping[str, Surface | Painter]
    """By the names given to `Mesh.painted`. Unpainted faces take the first."""
    edge_width_m: float | None = None
    """How far from an edge its curvature is felt; by default a hundredth of the asset's diagonal."""
    occlusion_reach_m: float | None = None
    """How far away things occlude; by default a quarter of the diagonal, at most a metre."""
    trims: Sequence["Trim"] = ()
    """Decals from the trim sheet, which stay sharp however few texels the bake has."""
    beams: Sequence["Beam"] = ()
    lights: Sequence[Light] = ()
    """Real lamps, so that what glows also lights its surroundings. What is placed in hundreds should have none."""


P = TypeVar("P", bound=Parameters)


class Recipe(ABC, Generic[P]):
    """Base of every recipe: `class Kelp(Recipe[KelpParameters])`. One instance makes one asset."""

    name: ClassVar[str]
    family: ClassVar[str]
    version: ClassVar[str] = "1.0.0"
    parameters_type: ClassVar[type[Parameters]] = Parameters
    authored: ClassVar[bool] = True
    """False for a user's own mesh, on which the rules of craft only warn."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for base in cls.__dict__.get("__orig_bases__", ()):
            for argument in get_args(base):
                if isinstance(argument, type) and issubclass(argument, Parameters):
                    cls.parameters_type = argument

    def __init__(self, parameters: P, seed: int, textures: Mapping[str, bytes] | None = None) -> None:
        self.parameters = parameters
        self.seed = seed
        self.textures_used: dict[str, Texture] = {}
        self.library = textures or {}

    def key(self, purpose: str) -> int:
        """A seed for noise, fixed by the asset's seed and the name of its purpose."""
        return int.from_bytes(hashlib.sha256(f"{self.name}\0{self.seed}\0{purpose}".encode()).digest()[:4], "little")

    def random(self, purpose: str) -> np.random.Generator:
        """A new stream for one purpose, so that drawing more for one feature never reshuffles another."""
        return np.random.Generator(np.random.PCG64(self.key(purpose)))

    def texture(self, name: str) -> Texture | None:
        """The image `<name>.png` or `.jpg` from the user's texture folder, if there is one."""
        if name.casefold() in self.library and name not in self.textures_used:
            self.textures_used[name] = Texture.from_bytes(name, self.library[name.casefold()])
        return self.textures_used.get(name)

    def solid(self) -> Mesh:
        """What colliders are fitted to, if the layout has none. It must be the same at every quality."""
        design = self.design(0.0)
        fixed = [(*part.lods, part.source)[0] for part in design.parts if not part.hinge]
        return join(fixed + [beam.mesh for beam in design.beams if beam.strip])

    @abstractmethod
    def declare(self) -> Declaration:
        """The asset's class, scale and flags. It must be quick."""

    @abstractmethod
    def layout(self) -> Layout:
        """Colliders, anchors, sockets, joints and clips, from the shape's landmarks."""

    @abstractmethod
    def design(self, quality: float) -> Design:
        """The parts and their painters. More quality may only add detail."""
