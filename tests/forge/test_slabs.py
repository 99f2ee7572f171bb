"""Tilted boxes beside an opening."""

import numpy as np
import pytest
import trimesh

from hecton.forge import toolkit as tk
from hecton.forge.colliders.slabs import hugging


@pytest.mark.parametrize(("rod_x", "is_clear"), [(0.515, True), (0.3, False)])
def test_a_thin_rod_closes_an_opening_only_if_it_stands_in_it(rod_x, is_clear):
    mesh = tk.box((10, 0.2, 10)).moved((0, -2, 0)) + tk.box((0.02, 0.3, 0.02)).moved((rod_x, 0, 0))
    boxes = hugging(mesh, 12, [tk.Collider.capsule("Way", (0, 0, -1), (0, 0, 1), 0.5)])
    corners = np.concatenate([box.triangles() for box in boxes])
    clearance = tk.length(trimesh.triangles.closest_point(corners, np.zeros((len(corners), 3)))).min()
    assert (clearance >= 0.5) == is_clear and len(boxes) < 24
