"""What is asked of the forge, and the six stages that turn an asset's shape into LODs with materials."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from hecton.assets import rules
from hecton.assets.arrays import Array
from hecton.assets.materials import PageMaterial
from hecton.assets.model import Cell, Lod
from hecton.assets.nodes import Light
from hecton.forge.blackbox import BlackBox
from hecton.forge.clusters import Cluster
from hecton.forge.recipe import Declaration, Layout, Recipe
from hecton.models.material import Material


@dataclass(frozen=True)
class Order:
    """What is asked of a recipe, besides its seed and parameters."""

    id: str
    quality: float
    cell: Cell
    namespace: str = "hecton"
    lightmaps: bool = False
    cluster: Cluster | None = None
    lights: bool = True

    @property
    def page_size(self) -> int:
        return rules.page_size(self.quality)

    @property
    def side_px(self) -> int:
        """Of its cell."""
        return self.cell.pixels(self.page_size)[2]


class Modelling(ABC):
    """Its stages are called in this order."""

    def __init__(
        self, recipe: Recipe[Any], order: Order, declaration: Declaration, layout: Layout, box: BlackBox
    ) -> None:
        self.recipe, self.order, self.declaration, self.layout, self.box = recipe, order, declaration, layout, box
        self.surfaces: list[str] = []
        self.cylinder_sides: tuple[int, ...] = ()
        self.described: tuple[Material, ...] = ()
        self.shared: tuple[PageMaterial, ...] = ()
        self.maps: dict[str, Array] = {}
        self.cards: dict[str, Array] = {}
        self.images: dict[str, bytes] = {}
        self.levels: list[Lod] = []
        self.lights: tuple[Light, ...] = ()

    @abstractmethod
    def source(self) -> None:
        """The most detailed geometry."""

    @abstractmethod
    def topology(self) -> None:
        """LOD0, within its ceiling."""

    @abstractmethod
    def uvs(self) -> None:
        """LOD0's coordinates."""

    @abstractmethod
    def bake(self) -> None:
        """LOD0's tangents, texels and vertex channels."""

    @abstractmethod
    def materials(self) -> None:
        """Fills in `described`, and `shared` or `images`."""

    @abstractmethod
    def lods(self) -> str | None:
        """Fills in `levels` and `maps`, or names the stage to go back to."""
