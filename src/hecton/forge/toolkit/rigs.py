"""Skeletons, skin weights and clips."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hecton.assets.arrays import Array, point, unit
from hecton.assets.model import Clip
from hecton.assets.nodes import Joint
from hecton.forge.geometry.mesh import BONE, Mesh
from hecton.forge.geometry.portable import sin, turn

_KEYS_PER_SECOND, _MOST_KEYS = 20, 41


def chain(name: str, points: ArrayLike, parent: str | None = None) -> list[Joint]:
    """Joints `<name>0`, `<name>1`, ... at the points, each the child of the one before."""
    return [
        Joint(f"{name}{i}", point(at), f"{name}{i - 1}" if i else parent) for i, at in enumerate(np.asarray(points))
    ]


def hinge(
    name: str, at: ArrayLike, axis: ArrayLike, range_deg: tuple[float, float], parent: str | None = None
) -> Joint:
    """The joint of a door, lid or lever, which is modelled at 0°."""
    return Joint(name, point(at), parent, point(unit(axis)), range_deg)


def weighted(mesh: Mesh, joint: str, weight: ArrayLike = 1.0) -> Mesh:
    """With this weight on a joint, and the mesh's other weights scaled down to make room."""
    share = np.clip(np.broadcast_to(np.asarray(weight, np.float32), len(mesh.positions)), 0, 1)
    others = {name: values * (1 - share) for name, values in mesh.attributes.items() if name.startswith(BONE)}
    return mesh.tagged({**others, BONE + joint: share + others.get(BONE + joint, 0.0)})


def skin_along(mesh: Mesh, coordinate: ArrayLike, stations: Mapping[str, float], share: ArrayLike = 1.0) -> Mesh:
    """Weights that pass smoothly from joint to joint as a per-vertex coordinate passes each joint's station.

    A station is the middle of the stretch that its joint carries. Earlier weights keep what `share` leaves.
    """
    names = sorted(stations, key=stations.__getitem__)
    place = np.interp(np.asarray(coordinate), [stations[name] for name in names], np.arange(len(names)))
    taken = np.clip(np.broadcast_to(np.asarray(share), len(mesh.positions)), 0, 1)
    weights = {name: values * (1 - taken) for name, values in mesh.attributes.items() if name.startswith(BONE)}
    for index, name in enumerate(names):
        weights[BONE + name] = weights.get(BONE + name, 0.0) + taken * np.maximum(1 - np.abs(place - index), 0)
    return mesh.tagged(weights)


def clip(
    name: str,
    seconds: float,
    rotations: Callable[[Array], Mapping[str, Array]],
    offsets: Callable[[Array], Mapping[str, Array]] | None = None,
    loop: bool = True,
) -> Clip:
    """A clip from functions of its time (keys,), 0 to 1, giving joints' quaternions (keys, 4) and offsets."""
    time = np.linspace(0, 1, int(np.clip(seconds * _KEYS_PER_SECOND + 1, 17, _MOST_KEYS)))
    turns = {joint: np.broadcast_to(track, (len(time), 4)) for joint, track in rotations(time).items()}
    shifts = {
        joint: np.broadcast_to(track, (len(time), 3)) for joint, track in (offsets(time) if offsets else {}).items()
    }
    return Clip(name, float(seconds), turns, shifts, loop)


def undulation(
    time: Array,
    joints: Sequence[str],
    degrees: ArrayLike,
    axis: ArrayLike = (0, 1, 0),
    waves: float = 0.7,
    beats: int = 1,
) -> dict[str, Array]:
    """Rotations for a wave that runs down a chain. `degrees` is one amplitude, or one for each joint."""
    amplitudes = np.broadcast_to(np.asarray(degrees), len(joints))
    return {
        joint: turn(axis, amplitudes[index] * sin(2 * np.pi * (beats * time - waves * index / len(joints))))
        for index, joint in enumerate(joints)
    }
