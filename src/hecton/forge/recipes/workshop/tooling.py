"""The machines that parts are made on, set up for one asset at one level of detail."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Z

_ROOM_SIZED_SIDES = 24  # a set-up with fewer is for something seen from farther off
_THINNING, _FEWEST_SIDES = (1, 2, 3), 4  # what each level divides a round part's sides by, and where that stops


@dataclass(frozen=True)
class Tooling:
    """Far levels lose their bevels and some of their sides."""

    bevel_m: float
    least_sides: int
    segments: int = 1
    """Of the bevels on main castings. Fittings always have one."""
    level: int = 0

    @property
    def is_room_sized(self) -> bool:
        return self.least_sides < _ROOM_SIZED_SIDES

    def sides(self, wanted: int = 0) -> int:
        """The sides of a round part at this level."""
        return max(max(wanted, self.least_sides) // _THINNING[self.level], _FEWEST_SIDES)

    def rounded(self, outline: ArrayLike, width_m: float, segments: int = 1, closed: bool = True) -> tk.Array:
        """The outline with its corners eased, at the nearest level only."""
        return tk.fillet(outline, 0.0 if self.level else width_m, segments, closed)

    def lathe(
        self, profile: ArrayLike, surface: str, sides: int = 0, bevel_m: float = 0.0, ring: bool = False
    ) -> tk.Mesh:
        """A turned part about Z from (radius, z) points; a `ring` is a closed profile."""
        return tk.revolve(self.rounded(profile, bevel_m, 1, ring), self.sides(sides), ring).painted(surface)

    def rod(self, start: ArrayLike, end: ArrayLike, radius_m: float, surface: str, chamfer: bool = False) -> tk.Mesh:
        """Round bar between two points."""
        span = np.subtract(end, start)
        reach = float(tk.length(span))
        profile = [(0, 0), (radius_m, 0), (radius_m, reach), (0, reach)]
        widest_m = 0.25 * radius_m
        return self.lathe(profile, surface, bevel_m=chamfer * min(self.bevel_m, widest_m)).placed(start, span)

    def bent(self, corners: ArrayLike, radius_m: float, bend_m: float, surface: str, steps: int = 3) -> tk.Mesh:
        """Tube bent through these corners."""
        path = tk.fillet(corners, bend_m, max(steps - self.level, 1), closed=False)
        return tk.sweep(path, radius_m, self.sides(wanted=16 if radius_m > 0.08 else 0)).painted(surface)

    def block(self, at: ArrayLike, size: ArrayLike, surface: str, bevel_m: float = 0.0, main: bool = False) -> tk.Mesh:
        """A bevelled block."""
        widest_m = 0.25 * float(np.min(size))
        bevel = 0.0 if self.level else bevel_m or min(self.bevel_m, widest_m)
        return tk.box(size, bevel, self.segments if main else 1).moved(at).painted(surface)

    def plate(self, outline: ArrayLike, depth_m: float, surface: str, corner_m: float, main: bool = False) -> tk.Mesh:
        """Plate cut to an outline, from z = 0 to `depth_m`."""
        segments = self.segments if main else 1
        widest_m = min(0.3 * depth_m, 0.6 * corner_m)
        bevel = 0.0 if self.level else min(self.bevel_m, widest_m)
        return tk.extrude(self.rounded(outline, corner_m, segments + main), depth_m, bevel, segments).painted(surface)

    def cheek(
        self, outline: ArrayLike, width_m: float, surface: str, corner_m: float, x: float = 0.0, main: bool = False
    ) -> tk.Mesh:
        """Plate cut to a side view of (z, y) points, centred on `x`."""
        return self.plate(outline, width_m, surface, corner_m, main).placed((x + width_m / 2, 0, 0), (-1, 0, 0))

    def frame(self, outline: ArrayLike, profile: ArrayLike, surface: str, bevel_m: float = 0.0) -> tk.Mesh:
        """A closed profile of (outward, z) points, run round an anticlockwise outline."""
        return tk.loft(_rings(outline, self.rounded(profile, bevel_m)), closed=True).painted(surface)

    def pressing(self, outline: ArrayLike, profile: ArrayLike, surface: str, bevel_m: float = 0.0) -> tk.Mesh:
        """As `frame`, but an open profile whose two ends are capped: a tub, a lid or a door."""
        return tk.loft(_rings(outline, self.rounded(profile, bevel_m, closed=False))).painted(surface)


def two_ended(half: ArrayLike) -> tk.Array:
    """A profile that is alike on both sides of z = 0, from its +Z half. It starts at the -Z end."""
    return tk.symmetric(half, column=1)[::-1]


def bar(half_width_m: float, back_z: float, front_z: float) -> list[tuple[float, float]]:
    """A rectangular profile for a `frame`, centred on its outline."""
    return [(-half_width_m, back_z), (half_width_m, back_z), (half_width_m, front_z), (-half_width_m, front_z)]


def _rings(outline: ArrayLike, profile: tk.Array) -> tk.Array:
    loop = tk.flat(outline)
    outward = np.cross(tk.unit(np.roll(loop, -1, axis=0) - loop), Z)
    before = np.roll(outward, 1, axis=0)
    mitres = (outward + before) / (1 + tk.dot(outward, before))[:, None]
    return np.asarray(loop + mitres * profile[:, :1, None] + np.multiply(Z, profile[:, 1:, None]))


def band_round(outline: ArrayLike, first: tuple[float, float], second: tuple[float, float]) -> tk.Mesh:
    """An open band round an outline, between two points of a `frame`'s profile. Running outward, it faces +Z."""
    edges = _rings(outline, np.array([first, second])).transpose(1, 0, 2)
    return tk.sheet(np.concatenate([edges, edges[:1]]))


def _unpinched(keep: tk.Array) -> tk.Array:
    """With more quads wherever two touch only at a corner, since those would share one edge of the rim."""
    keep = keep.copy()
    top_left, top_right, low_left, low_right = keep[:-1, :-1], keep[:-1, 1:], keep[1:, :-1], keep[1:, 1:]
    while (pinched := (top_left == low_right) & (low_left == top_right) & (top_left != low_left)).any():
        top_left |= pinched
        low_left |= pinched
    return keep


def slab(grid: tk.Array, keep: tk.Array, thickness_m: float) -> tk.Mesh:
    """Plating with square edges behind a grid (rows, columns, 3): the largest piece that the quads in `keep` make.

    It is tagged `inner`, which is 0 on the front, where `tk.sheet` has it, and 1 on the back.
    """
    front = tk.sheet(grid).subset(np.repeat(_unpinched(keep).ravel(), 2))
    front = front.subset(front.pieces() == np.bincount(front.pieces()).argmax())
    back = len(front.positions)
    both = front + front.displaced(np.full(back, -thickness_m)).flipped()
    starts, ends = front.faces.ravel().astype(np.int64), np.roll(front.faces, -1, axis=1).ravel().astype(np.int64)
    border = ~np.isin(starts * back + ends, ends * back + starts)
    a, b = starts[border], ends[border]
    rim = np.column_stack([b, a, a + back, b, a + back, b + back]).reshape(-1, 3)
    return tk.Mesh(both.positions, np.concatenate([both.faces, rim])).tagged(inner=np.arange(2 * back) >= back)
