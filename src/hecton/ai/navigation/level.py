"""`Level`: a baked level, and the questions and edits that Python can put to it."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hecton.ai.navigation import costs, edits, grid, meshes, motion, regions, storage, sweep
from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.features import KINDS, Features, Point, as_amount, as_box, as_point, features_from, names_of
from hecton.ai.navigation.heightmaps import HEADROOM_M, read_heightmap
from hecton.ai.navigation.integrity import prepare
from hecton.ai.navigation.queries import Pathfinder, PathResult
from hecton.ai.navigation.state import BUFFERS, INFO, LEVEL_BUFFERS, MAX_ROOM, ROCK, ROOM, ZONES
from hecton.ai.navigation.tile_baking import bake_tiles
from hecton.ai.navigation.tile_files import read_tiles, tiles_of
from hecton.ai.navigation.voxel_maps import read_voxel_map
from hecton.ai.navigation.voxels import Shape, Voxels, Words, unpack_words
from hecton.data.arena import Arena
from hecton.data.container import Container, read_container, unpack_container
from hecton.files import InputError, Progress, nearest, silent
from hecton.files.ownership import write_own
from hecton.kernel import Vec3
from hecton.models.placing import Placement
from hecton.models.reading import READERS

HAZARD_NAMES = ("threat", "light", "noise")


class Level:
    """Water and rock as voxels. Make one with `load` or a `from_` method. It serves one thread at a time."""

    tile_m: float | None = None
    """The side of its tiles, if it has them."""
    tiles: tuple[int, int] = (0, 0)
    """How many, along x and z."""

    def __init__(self, arena: Arena, names: storage.Names) -> None:
        self._arena, self._names = arena, names
        self._pathfinder = Pathfinder(arena)
        info = arena.view(INFO)[0]
        self.shape: Shape = int(info["size_x"]), int(info["size_y"]), int(info["size_z"])
        self.voxel_m = float(info["voxel_m"])
        self.low = as_point(info["origin"], "the level's low corner")
        self.high = as_point(info["origin"] + np.multiply(self.shape, self.voxel_m), "the level's high corner")

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        voxel_m: float | None = None,
        features: Features | None = None,
        *,
        margin_m: float | None = None,
        scale: float | None = None,
        up: str = "y",
        tile_m: float | None = None,
        progress: Progress = silent,
    ) -> "Level":
        """Open a level file, or bake a `.3dmap` or a mesh. `features` replaces any that the file has.

        A mesh's size is multiplied by `scale`, and its `up` axis becomes Y. It gets `margin_m` of water on every side,
        or if it is an open seabed, above: by default, a tenth of its longest side. With `tile_m`, here and below, the
        level is baked in tiles of about that side.
        """
        file = Path(path)
        if tile_m is not None and not 0.0 < tile_m < 1e9:
            raise InputError(f"the tile's side is {tile_m}, and must be a length in metres, above 0")
        suffix, placement = file.suffix.lower(), Placement(scale, up)
        if suffix in READERS:
            voxels, marked = meshes.voxelise_mesh(file, voxel_m, margin_m, placement, tile_m=tile_m)
            return bake_level(voxels, features or marked, tile_m, progress)
        if suffix not in (".3dmap", storage.SUFFIX):
            known = ", ".join((storage.SUFFIX, ".3dmap", *READERS))
            hint = "; bake a heightmap first, with `hecton bake --size`" if suffix in (".png", ".raw", ".r16") else ""
            raise InputError(f"{file}: is not a kind of level that Hecton reads ({known}){hint}")
        if margin_m is not None or placement != Placement():
            raise InputError(f"{file}: --margin, --scale and --up are for meshes only")
        if suffix == ".3dmap":
            return bake_level(
                read_voxel_map(file, 1.0 if voxel_m is None else voxel_m, bool(tile_m)), features, tile_m, progress
            )
        level = _opened(read_container(file, {"level": storage.TILED_VERSION}), file)
        if voxel_m not in (None, level.voxel_m):
            raise InputError(f"{file}: is already baked, with voxels of {level.voxel_m:g} m, not {voxel_m:g} m")
        if tile_m not in (None, level.tile_m):
            return bake_level(level._voxels((0, 0, 0), level.shape, True), features or level.features, tile_m, progress)
        return level.with_features(features) if features else level

    @classmethod
    def from_voxels(
        cls,
        solid: ArrayLike,
        voxel_m: float = 1.0,
        origin: Iterable[float] = (0.0, 0.0, 0.0),
        features: Features | None = None,
        *,
        tile_m: float | None = None,
    ) -> "Level":
        """Bake an array, indexed [x, y, z], that is true where there is rock. `origin` is the level's low corner."""
        dense = np.asarray(solid, np.bool_)
        if dense.ndim != 3:
            raise InputError(f"the voxels have shape {dense.shape}, and three dimensions are needed")
        voxels = Voxels.water((dense.shape[0], dense.shape[1], dense.shape[2]), origin, voxel_m, tile_m is not None)
        voxels.add_dense(dense)
        return bake_level(voxels, features, tile_m)

    @classmethod
    def from_shapes(
        cls,
        low: Iterable[float],
        high: Iterable[float],
        voxel_m: float,
        *,
        triangles: ArrayLike | None = None,
        hulls: Iterable[ArrayLike] = (),
        heights: ArrayLike | None = None,
        features: Features | None = None,
        tile_m: float | None = None,
        progress: Progress = silent,
    ) -> "Level":
        """Bake the box from `low` to `high`.

        `triangles` is (n, 3, 3). Each of `hulls` is the (n, 3) points of a solid convex collider. `heights`, indexed
        [x, z], is the seabed's y, sampled evenly from one side of the box to the other.
        """
        first, last = as_box(low, high, "the level")
        voxels = Voxels.spanning(first, last, voxel_m, tile_m is not None)
        if heights is not None:
            voxels.add_heights(heights, last[0] - first[0], last[2] - first[2])
        if triangles is not None:
            voxels.add_triangles(triangles)
        for hull in hulls:
            voxels.add_hull(hull)
        return bake_level(voxels, features, tile_m, progress)

    @classmethod
    def from_heightmap(
        cls,
        path: str | os.PathLike[str],
        size_m: Iterable[float],
        voxel_m: float = 1.0,
        *,
        origin: Iterable[float] = (0.0, 0.0, 0.0),
        headroom_m: float = HEADROOM_M,
        byte_order: str | None = None,
        features: Features | None = None,
        tile_m: float | None = None,
        progress: Progress = silent,
    ) -> "Level":
        """Bake a PNG or Unity RAW seabed that fills `size_m`, with `headroom_m` of water above its full height.

        A RAW file's `byte_order` is `little`, unless it is given as `big`.
        """
        low, size = as_point(origin, "the origin"), as_point(size_m, "the heightmap's size")
        if min(size) <= 0.0:
            raise InputError(f"the heightmap's size is {size}, and each side must be above 0")
        high = np.add(low, size) + np.array([0.0, as_amount(headroom_m, "the headroom"), 0.0])
        heights = low[1] + size[1] * read_heightmap(Path(path), byte_order)
        return cls.from_shapes(low, high, voxel_m, heights=heights, features=features, tile_m=tile_m, progress=progress)

    @classmethod
    def from_bytes(cls, raw: bytes) -> "Level":
        """Open what `to_bytes` gave."""
        return _opened(unpack_container(raw, "the level", {"level": storage.TILED_VERSION}), None)

    def __reduce__(self) -> tuple[Callable[..., "Level"], tuple[Any, ...]]:
        # A copy needs an arena of its own: kernels find one by its address.
        return Level.from_bytes, (self.to_bytes(),)

    def with_features(self, features: Features) -> "Level":
        """A new level with the same rock, and these features in place of its own."""
        return bake_level(self._voxels((0, 0, 0), self.shape), features)

    def copy(self) -> "Level":
        return self.with_features(self.features)

    def around(self, points: ArrayLike, margin_m: float) -> "Level":
        """A dense level that has at least all that is within the margin of the box round these points."""
        if not self._arena.dimensions["level_tiled"]:
            return self
        from hecton.ai.navigation.tiled import TiledLevel

        # This is a view of a world's arena, which has only some of the tiles.
        source = tiles_of(self._arena)
        names = {kind: [str(n) for n in range(source.index[INFO][kind][0])] for kind in KINDS}
        return TiledLevel(source, names).around(points, margin_m)

    def to_bytes(self, source: str | None = None) -> bytes:
        """Its level file, which for a tiled level is without the tiles."""
        return storage.pack_level(self._arena, self._names, source)

    def files(self, name: str) -> dict[str, bytes]:
        """Its level file under that name, and any tiles, by their paths from its folder."""
        return {name: self.to_bytes()}

    def save(self, path: str | os.PathLike[str], source: str | None = None) -> None:
        """Write a level file, named `*.hlevel`, and any tiles into `*.tiles`. Hazards are not stored."""
        write_own({storage.checked_name(path): self.to_bytes(source)}, "level")

    def dimensions(self, agents: int) -> dict[str, int]:
        """The dimensions that an arena needs, to hold this level and the routes of that many agents."""
        own = self._arena.dimensions
        return storage.dimensions_for(own["level_chunks"], own["level_patches"], own["level_zones"], agents)

    def install(self, arena: Arena) -> None:
        """Copy the level into an arena of its `dimensions`, and clear all routes there."""
        for buffer in BUFFERS:
            arena.bytes_of(buffer)[:] = self._arena.bytes_of(buffer) if buffer in LEVEL_BUFFERS else 0
        prepare(arena)

    @property
    def features(self) -> Features:
        """The features as they now stand."""
        return features_from(self._arena.view(ZONES), self._names)

    def solid(self) -> NDArray[np.bool_]:
        """Where there is rock, indexed [x, y, z]."""
        return unpack_words(self._by_chunk(self._arena.view(ROCK)), self.shape)

    def water(self) -> NDArray[np.bool_]:
        """Where there is no rock, shut door or air, indexed [x, y, z]."""
        return unpack_words(self._water_words((0, 0, 0), self.shape), self.shape)

    def water_in(self, first: Shape, shape: Shape) -> NDArray[np.bool_]:
        """The same for the box of that shape from the voxel `first`. Outside the level there is none."""
        low, high, water = np.maximum(first, 0), np.minimum(np.add(first, shape), self.shape), np.zeros(shape, np.bool_)
        if (low < high).all():
            corner, size = (tuple(voxel.tolist()) for voxel in (low & ~7, high - (low & ~7)))
            held = unpack_words(self._water_words(corner, size), size)
            water[tuple(map(slice, low - first, high - first))] = held[tuple(slice(at, None) for at in low & 7)]
        return water

    def _water_words(self, first: Shape, shape: Shape) -> Words:
        """Of a box in the level that starts at a chunk's corner."""
        (x0, y0, z0), (x1, y1, z1) = np.right_shift(first, 3), np.add(first, shape) + 7 >> 3
        digits = self._arena.view(ROOM).reshape(*self._by_chunk(self._arena.view(ROCK)).shape, 4)
        return np.asarray(np.bitwise_or.reduce(digits[y0:y1, z0:z1, x0:x1], 4))

    def _voxels(self, first: Shape, shape: Shape, tiled: bool = False) -> Voxels:
        """The rock of such a box, which in a dense level is the whole."""
        return Voxels(self.shape, self.low, self.voxel_m, self._by_chunk(self._arena.view(ROCK)))

    def contains(self, point: Iterable[float]) -> bool:
        """Whether the point is within the level's box."""
        (x, y, z), low, high = as_point(point, "the point"), self.low, self.high
        return low[0] <= x < high[0] and low[1] <= y < high[1] and low[2] <= z < high[2]

    def clearance(self, point: Iterable[float]) -> float:
        """A radius in metres that is sure to fit at the point."""
        return grid.clearance(self._arena, self._at(point))

    def fits(self, point: Iterable[float], radius_m: float = 0.0) -> bool:
        return sweep.fits(self._arena, self._at(point), as_amount(radius_m, "the radius"))

    def snap(self, point: Iterable[float], radius_m: float = 0.0) -> Point:
        """The nearest place where the body fits, on the point's own side of any wall; or the point, if none is near."""
        found = motion.snap(self._arena, self._at(point), as_amount(radius_m, "the radius"))
        return found.x, found.y, found.z

    def segment_clear(self, start: Iterable[float], end: Iterable[float], radius_m: float = 0.0) -> bool:
        ends = _vector(start, "the start"), _vector(end, "the end")
        self._near(*ends)
        return sweep.segment_clear(self._arena, *ends, as_amount(radius_m, "the radius"))

    def same_region(self, a: Iterable[float], b: Iterable[float]) -> bool:
        return regions.same_region(self._arena, _vector(a, "the first point"), _vector(b, "the second point"))

    def find_path(
        self,
        start: Iterable[float],
        goal: Iterable[float],
        radius_m: float = 0.0,
        *,
        weight: float = 1.0,
        smooth: bool = False,
        costs: Weights | None = None,
    ) -> PathResult:
        """A path that costs at most `weight` times the best on the grid. `smooth` pulls it tight."""
        if not 1.0 <= weight <= 100.0:
            raise InputError(f"the weight is {weight}, and must be from 1 (optimal) to 100")
        if as_amount(radius_m, "the radius") > (MAX_ROOM - 0.5) * self.voxel_m:
            raise InputError(
                f"the radius is {radius_m:g} m, over the limit of {MAX_ROOM - 0.5} voxels; use larger voxels"
            )
        weights = Weights() if costs is None else _checked(costs)
        ends = self._within(start, "the start"), self._within(goal, "the goal")
        return self._find(*ends, float(radius_m), float(weight), smooth, weights)

    def _find(self, a: Point, b: Point, radius_m: float, weight: float, smooth: bool, weights: Weights) -> PathResult:
        return self._pathfinder.find(a, b, radius_m, weight, smooth, weights)

    def prepare_queries(self) -> None:
        """Do now what the first `find_path` would: load its compiled code, and spread the voxels to a byte each."""
        self._pathfinder.prepare()
        Level.from_voxels(np.zeros((2, 1, 1))).find_path((0.5, 0.5, 0.5), (1.5, 0.5, 0.5))

    def set_door(self, name: str, is_open: bool) -> None:
        edits.set_door(self._arena, self._index("doors", name), bool(is_open))
        self._changed()

    def set_flood(self, name: str, fill: float) -> None:
        edits.set_flood(self._arena, self._index("floods", name), as_amount(fill, f"the fill of '{name}'", 1.0))
        self._changed()

    def set_pressure(self, name: str, pressure: float) -> None:
        edits.set_pressure(self._arena, self._index("pressures", name), as_amount(pressure, "the pressure"))
        self._changed()

    def set_voxels(self, low: Iterable[float], high: Iterable[float], solid: bool) -> None:
        """Fill with rock, or dig out, every voxel that the box overlaps."""
        first, last = as_box(low, high, "the box")
        self._changed(edits.set_voxels(self._arena, Vec3(*first), Vec3(*last), bool(solid)))

    def set_capsule(self, start: Iterable[float], end: Iterable[float], radius_m: float, solid: bool) -> None:
        """The same for all that is within `radius_m` of a segment."""
        ends = _vector(start, "the start"), _vector(end, "the end")
        self._changed(edits.set_capsule(self._arena, *ends, as_amount(radius_m, "the radius"), bool(solid)))

    def set_sphere(self, centre: Iterable[float], radius_m: float, solid: bool) -> None:
        self.set_capsule(at := as_point(centre, "the centre"), at, radius_m, solid)

    def _changed(self, done: bool = True) -> None:
        if not done:
            raise InputError(f"the edit reaches further than {edits.FURTHEST:,.0f} voxels from the level")
        self._pathfinder.forget()

    def _near(self, *points: Vec3) -> None:
        """Called before the voxels round these points are read."""

    def _at(self, point: Iterable[float], what: str = "the point") -> Vec3:
        self._near(at := _vector(point, what))
        return at

    def add_hazard(self, kind: str, centre: Iterable[float], radius_m: float, amount: float) -> None:
        """Raise `threat`, `light` or `noise` to `amount`, in each chunk of 8 x 8 x 8 voxels that the sphere touches."""
        if kind not in HAZARD_NAMES:
            raise InputError(f"'{kind}' is not a hazard; {nearest(kind, HAZARD_NAMES)}")
        sphere = _vector(centre, "the centre"), as_amount(radius_m, "the radius")
        costs.deposit(self._arena, HAZARD_NAMES.index(kind), *sphere, as_amount(amount, f"the {kind}"))

    def _by_chunk(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        x, y, z = self.shape
        return words.reshape(y + 7 >> 3, z + 7 >> 3, x + 7 >> 3, 8)

    def _index(self, kind: str, name: str) -> int:
        if name not in self._names[kind]:
            raise InputError(f"'{name}' is not one of the level's {kind}; {nearest(name, self._names[kind])}")
        return self._names[kind].index(name)

    def _within(self, point: Iterable[float], what: str) -> Point:
        found = as_point(point, what)
        if not self.contains(found):
            shown = [f"({', '.join(f'{part:g}' for part in corner)})" for corner in (found, self.low, self.high)]
            raise InputError(f"{what}, {shown[0]}, is outside the level, which runs from {shown[1]} to {shown[2]}")
        return found


def bake_level(
    voxels: Voxels, features: Features | None, tile_m: float | None = None, progress: Progress = silent
) -> Level:
    names = names_of(features or Features())
    if tile_m is None:
        return Level(storage.bake(voxels, features or Features()), names)
    from hecton.ai.navigation.tiled import TiledLevel

    return TiledLevel(bake_tiles(voxels, features or Features(), tile_m, progress), names)


def _opened(file: Container, path: Path | None) -> Level:
    if file.version == storage.VERSION:
        return Level(*storage.unpack_level(file))
    if path is None:
        raise InputError(f"{file.source}: is in tiles, which are files of their own; open it with Level.load")
    from hecton.ai.navigation.tiled import TiledLevel

    return TiledLevel(*read_tiles(file, path))


def _vector(point: Iterable[float], what: str) -> Vec3:
    return Vec3(*as_point(point, what))


def _checked(weights: Weights) -> Weights:
    limits = {name: 1.0 if name == "current" else costs.MAX_AMOUNT for name in Weights._fields}
    return Weights(*(as_amount(getattr(weights, name), f"the cost of {name}", most) for name, most in limits.items()))
