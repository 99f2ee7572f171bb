"""A rock's nearest level has too few triangles for every crag, so its last ones are spent where its outline is."""

import numpy as np

from hecton.assets.arrays import area_vectors
from hecton.forge import toolkit as tk
from hecton.forge.geometry.topology import edge_twins
from hecton.forge.toolkit import Array

_ROUNDS = 12
_KINK = (0.06, 0.18)
"""The least and most that a split edge is bent, as a share of its length."""
_BREADTH = 2.5
"""Beside a narrow face, it is bent as an edge would be that is only this many times as long as the face is wide."""
_SUNK = 0.24
"""How much of a card is inside the rock."""
_UNTURNED = 0.85
"""The cosine of the most that any piece of a face may turn from it. More would make blades and folds."""


def _ridges(points: Array, faces: Array) -> tuple[Array, Array, Array]:
    """The edges most worth splitting, best first and no two on one face; their twins; and the way to bend each."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    twins, span, areas = edge_twins(faces), points[ends] - points[starts], area_vectors(points, faces).repeat(3, 0)
    here, there, long = tk.unit(areas), tk.unit(areas[twins]), tk.length(span)
    reach = np.minimum(long, _BREADTH * np.minimum(tk.length(areas), tk.length(areas[twins])) / long)
    worth = np.sign(tk.dot(np.cross(here, there), span)) * np.sqrt(tk.length(here - there)) * long * reach
    worth *= (twins >= 0) * (points[starts, 1] + points[ends, 1] > 0)
    is_best = np.arange(len(worth)) % 3 == worth.reshape(-1, 3).argmax(axis=1).repeat(3)
    picked = np.flatnonzero(is_best & is_best[twins] & (twins > np.arange(len(twins))) & (worth > 0))
    picked = picked[np.argsort(-worth[picked], kind="stable")]
    return picked, twins[picked], reach[picked, None] * tk.unit(here + there)[picked]


def crumbled(rock: tk.Mesh, triangles: int, random: np.random.Generator) -> tk.Mesh:
    """With up to that many triangles, from a notch or a knob in each of its longest and sharpest ridges."""
    points, faces, facing = rock.positions, rock.faces, tk.unit(area_vectors(rock.positions, rock.faces))
    for left in range(_ROUNDS, 0, -1):
        (edges, twins, outward), corners = _ridges(points, faces), (np.roll(faces, -n, axis=1) for n in range(3))
        split, count = np.stack([edges, twins]), len(edges)
        start, end, across = (corner.ravel()[split] for corner in corners)
        middles = tk.mix(points[start[0]], points[end[0]], random.uniform(0.3, 0.7, (count, 1)))
        middles += outward * random.uniform(*_KINK, (count, 1)) * random.choice([-1, 1], (count, 1))
        new = np.broadcast_to(len(points) + np.arange(count), split.shape)
        halves, points = np.array([(start, new, across), (new, end, across)]), np.vstack([points, middles])
        halves = np.moveaxis(halves, 1, -1)
        turned = tk.unit(area_vectors(points, halves.reshape(-1, 3))).reshape(halves.shape)
        kept = np.flatnonzero((tk.dot(turned, facing[split // 3]) > _UNTURNED).all(axis=(0, 1)))
        kept = kept[: max(triangles - len(faces), 0) // (2 * left)]
        gone = split[:, kept].ravel() // 3
        faces = np.vstack([np.delete(faces, gone, axis=0), halves[:, :, kept].reshape(-1, 3)])
        facing = np.vstack([np.delete(facing, gone, axis=0), facing[gone], facing[gone]])
    return tk.Mesh(points, faces).subset(np.arange(len(faces)))


def craggy_edges(rock: tk.Mesh, liking: Array, cards: int, tall_m: float, random: np.random.Generator) -> tk.Beam:
    """Cut-out crags along its sharpest ridges. Each is edge-on until its ridge is the outline, which it then breaks."""
    ends = np.stack([rock.faces, np.roll(rock.faces, -1, axis=1)], axis=-1).reshape(-1, 2)
    twins, here = edge_twins(rock.faces), tk.unit(area_vectors(rock.positions, rock.faces)).repeat(3, axis=0)
    worth = tk.dot(np.cross(here, here[twins]), rock.positions[ends[:, 1]] - rock.positions[ends[:, 0]])
    worth *= liking.repeat(3) * (twins > np.arange(len(twins)))
    picked = np.argsort(-worth, kind="stable")[: min(cards, int((worth > 0).sum()))]
    outward = tk.unit(rock.vertex_normals()[ends[picked]] + 0.5 * tk.unit(here + here[twins])[picked, None])
    reach = outward * tall_m * random.uniform(0.7, 1.2, (len(rock.positions), 1))[ends[picked]]
    return tk.fringe("crags", rock.positions[ends[picked]] - _SUNK * reach, reach, outward)
