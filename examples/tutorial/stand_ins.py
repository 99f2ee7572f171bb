"""Writes a level and a model that stand in for your own exports in the tutorial: `python stand_ins.py reef`."""

import sys
from pathlib import Path

import numpy as np
import trimesh


def canyon():
    """A winding canyon, 64 m by 128, as one open sheet with a current marked in it."""
    x, z = np.meshgrid(np.linspace(-32, 32, 65), np.linspace(-128, 0, 129), indexing="ij")
    wall = np.clip((np.abs(x - 6 * np.sin(z / 14)) - 14) / 10, 0, 1)
    y = -24 + 18 * wall * wall * (3 - 2 * wall) + np.sin(x / 3) * np.cos(z / 4)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([np.add(corner, steps) for steps in ((0, 1, 129), (1, 130, 129))])
    scene, place = trimesh.Scene(), trimesh.transformations.translation_matrix
    scene.add_geometry(trimesh.Trimesh(np.column_stack([x.ravel(), y.ravel(), z.ravel()]), faces), node_name="rock")
    scene.add_geometry(trimesh.creation.box((64, 26, 128), place((0, -13, -64))), node_name="nav_bounds")
    scene.add_geometry(trimesh.creation.box((20, 10, 40), place((0, -16, -40))), node_name="nav_current_race@speed=0.4")
    return scene


def anchor():
    """A shank, a stock, a ring and two arms."""

    def bar(start, end, radius=0.05):
        return trimesh.creation.cylinder(radius, segment=(start, end), sections=24)

    ring = trimesh.creation.torus(0.12, 0.03).apply_translation((0, 1.58, 0))
    arms = [bar((0, 0.05, 0), (side, 0.4, 0), 0.06) for side in (-0.55, 0.55)]
    return trimesh.boolean.union([bar((0, 0, 0), (0, 1.5, 0), 0.07), bar((0, 1.3, -0.4), (0, 1.3, 0.4)), ring, *arms])


if __name__ == "__main__":
    canyon().export(Path(sys.argv[1]) / "canyon.glb")
    anchor().export(Path(sys.argv[1]) / "anchor.obj")
