"""Writes a level and a model that stand in for your own exports in the tutorial: `python stand_ins.py reef`."""

import json
import struct
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

from hecton.forge import toolkit as tk


def canyon():
    """A winding canyon, 64 m by 128, as one open sheet with its bounds and a current marked in it. Gives a GLB."""
    x, z = np.meshgrid(np.linspace(-32, 32, 65), np.linspace(-128, 0, 129), indexing="ij")
    wall = np.clip((np.abs(x - 6 * np.sin(z / 14)) - 14) / 10, 0, 1)
    y = -24 + 18 * wall * wall * (3 - 2 * wall) + np.sin(x / 3) * np.cos(z / 4)
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([np.add(corner, steps) for steps in ((0, 1, 129), (1, 130, 129))])
    points = np.column_stack([x.ravel(), y.ravel(), z.ravel()])[faces.ravel()].astype("<f4")
    box = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [
            {"name": "rock", "mesh": 0},
            {"name": "nav_bounds", "translation": [0, -13, -64], "scale": [64, 26, 128]},
            {"name": "nav_current_race@speed=0.4", "translation": [0, -16, -40], "scale": [20, 10, 40]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points), **box}],
        "bufferViews": [{"buffer": 0, "byteLength": points.nbytes}],
        "buffers": [{"byteLength": points.nbytes}],
    }
    text = json.dumps(tree).encode()
    chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", points.tobytes())
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def anchor():
    """A shank, a stock, a ring and two arms. Gives an OBJ."""
    ring = [(0.12 * np.cos(turn), 1.58 + 0.12 * np.sin(turn), 0) for turn in np.linspace(0, 2 * np.pi, 17)]
    bars = [((0, 0, 0), (0, 1.45, 0), 0.07), ((0, 1.3, -0.4), (0, 1.3, 0.4), 0.05)]
    bars += [((0, 0.05, 0), (side, 0.4, 0), 0.06) for side in (-0.55, 0.55)]
    bars += [(start, end, 0.03) for start, end in pairwise(ring)]

    def field(points):
        return np.min([tk.sd_capsule(points, *bar) for bar in bars], axis=0)

    mesh = tk.simplify(tk.isosurface(field, (-0.7, -0.15, -0.55), (0.7, 1.8, 0.55), 0.02), 2000)[0]
    vertices = (f"v {x:.5f} {y:.5f} {z:.5f}\n" for x, y, z in mesh.positions)
    return "".join([*vertices, *(f"f {a} {b} {c}\n" for a, b, c in mesh.faces + 1)])


if __name__ == "__main__":
    (Path(sys.argv[1]) / "canyon.glb").write_bytes(canyon())
    (Path(sys.argv[1]) / "anchor.obj").write_text(anchor())
