"""A user's file, read and placed in metres, with the options that say how."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, area_vectors, length
from hecton.files import InputError, nearest
from hecton.forge.pack.flattening import flatten_scene
from hecton.forge.pack.painting import MATERIALS
from hecton.forge.pack.rigging import Rig
from hecton.models.images import open_image
from hecton.models.libraries import require
from hecton.models.material import Map, Material
from hecton.models.placing import Placement
from hecton.models.reading import read_scene

UV_SETS = 2
_PROP_M, _MODULE_M = 2.0, 12.0
_SMALLEST_M, _LARGEST_M = 0.005, 1e5
_CENTIMETRES_M, _MILLIMETRES_M = 50.0, 500.0


@dataclass(frozen=True)
class Options:
    asset_class: str | None = None
    placement: Placement = field(default_factory=Placement)
    material: str | None = None
    outside_textures: bool = False
    bake: bool = False
    """Bakes it onto an atlas page, though it has UVs or materials of its own."""
    compress: bool = False
    """Also writes each LOD as a compressed GLB."""
    leave_out: tuple[str, ...] = ()
    """What a model may lose, by the names that its refusal gives."""

    def __post_init__(self) -> None:
        if self.compress:
            require("meshopt", "Compressed GLB files")
        for what, value, known in (("class", self.asset_class, rules.CLASSES), ("material", self.material, MATERIALS)):
            if value is not None and value not in known:
                raise InputError(f"there is no {what} '{value}'; {nearest(value, known)}")

    @classmethod
    def of(
        cls,
        asset_class: str | None = None,
        scale: float | None = None,
        up: str = "y",
        material: str | None = None,
        outside_textures: bool = False,
        leave_out: Iterable[str] = (),
        bake: bool = False,
        compress: bool = False,
    ) -> "Options":
        """From names as a user types them, in either case."""
        asset_class, material = (name and name.casefold() for name in (asset_class, material))
        losses = tuple(sorted(map(str.casefold, leave_out)))
        return cls(asset_class, Placement(scale, up), material, outside_textures, bake, compress, losses)


def _is_astray(points: Array) -> bool:
    """Whether the origin is too far from a mesh to be its pivot."""
    low, high = points.min(axis=0), points.max(axis=0)
    return bool(length(np.maximum(np.maximum(low, -high), 0.0)) > 0.24 * length(high - low))


class Opened:
    """One scene of a file, in metres with Y up, and moved to stand on the origin if it was modelled far from it."""

    def __init__(self, path: Path, options: Options, number: int | None = None) -> None:
        self.scene = scene = read_scene(path, number=number, outside_textures=options.outside_textures)
        self.options, self.place = options, options.placement.matrix
        points = self._flatten()
        low, high = points.min(axis=0), points.max(axis=0)
        self.size_m = float((high - low).max())
        self._require_a_size()
        self.is_astray = _is_astray(points)
        if self.is_astray:
            self.place[:3, 3] = -(low + high) / 2 + (0, (high - low)[1] / 2, 0)
            scene.warn(f"its origin was far from it, so it was moved by {np.round(self.moved_m, 3).tolist()} m")
            self._flatten()
        self.asset_class, self.class_reason = self._class()

    @property
    def moved_m(self) -> Array:
        return self.place[:3, 3]

    def _flatten(self) -> Array:
        """Returns LOD0's vertices."""
        self.rig = Rig(self.scene, self.place)
        self.soups, self.marked = flatten_scene(self.scene, self.rig)
        return np.asarray(self.soups[0].positions[self.soups[0].faces.ravel()])

    def _require_a_size(self) -> None:
        scene, size_m, placement, soup = self.scene, self.size_m, self.options.placement, self.soups[0]
        if not length(area_vectors(soup.positions, soup.faces)).sum() > 1e-8 * size_m**2:
            raise scene.refuse("has no face with any area; export a surface")
        placement.require_likely(scene, size_m)
        if not _SMALLEST_M <= size_m <= _LARGEST_M:
            raise scene.refuse(
                f"is {size_m:.3g} m across, outside {_SMALLEST_M:g} to {_LARGEST_M:g} m; "
                f"give --scale, such as {(placement.scale or 1.0) / size_m:.0e} to make it about a metre"
            )
        if placement.scale is None and size_m > _CENTIMETRES_M:
            units, factor = ("millimetres", 0.001) if size_m > _MILLIMETRES_M else ("centimetres", 0.01)
            scene.warn(f"it is {size_m:.4g} m across, so its units may be {units}; --scale {factor:g} converts them")

    def _class(self) -> tuple[str, str]:
        if self.options.asset_class:
            return self.options.asset_class, "it was asked for"
        if any(piece.skin for piece in self.scene.pieces):
            return "fauna", "it has a skin"
        by_size = "prop" if self.size_m <= _PROP_M else "module" if self.size_m <= _MODULE_M else "wreck"
        return by_size, f"it is {self.size_m:.3g} m across"

    @property
    def drawn_materials(self) -> list[Material]:
        used = np.unique(np.concatenate([soup.materials for soup in self.soups]))
        return [self.scene.materials[number] for number in used if number >= 0]

    def _can_keep(self, material: Material, role: str, one: Map) -> bool:
        scene, mask = self.scene, material.maps.get("roughness", one)
        try:
            open_image(scene.images[one.image]).close()
        except ValueError as error:
            scene.lose("textures", f"the texture '{one.image}' cannot be read: {error}")
            return False
        if one.uv_set >= min(len(soup.uvs) for soup in self.soups):
            scene.lose(
                "textures", f"'{material.name}' lays its {role} map by UV set {one.uv_set}, which the mesh lacks"
            )
        elif one.uv_set >= UV_SETS:
            scene.lose(
                "uv-sets", f"'{material.name}' lays its {role} map by a third UV set, and engines' materials read two"
            )
        elif role == "metal" and (mask.placement, mask.sampler) != (one.placement, one.sampler):
            scene.lose(
                "metal-maps", f"'{material.name}' lays metal and roughness differently, and they share one texture"
            )
        else:
            return True
        return False

    def require_whole(self) -> None:
        """Refuses a model that has something which a package would lose, unless that was allowed."""
        scene, drawn = self.scene, self.drawn_materials
        scene.materials = [
            replace(
                one, maps={role: m for role, m in one.maps.items() if one in drawn and self._can_keep(one, role, m)}
            )
            for one in scene.materials
        ]
        if len(self.soups[0].uvs) > UV_SETS:
            scene.warn(f"no material reads its UV sets beyond the first {UV_SETS}, so they are not kept")
        self.soups = [replace(soup, uvs=soup.uvs[:UV_SETS]) for soup in self.soups]
        for name, message in scene.losses.items():
            if name.casefold() not in self.options.leave_out:
                raise scene.refuse(f"{message}; change that, or pack it anyway with --leave-out {name}")
            scene.warn(f"left out: {message}")
