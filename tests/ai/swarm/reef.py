"""A shallow level with a floor, pillars and a door, and a way to tell which fish are out of the water."""

from functools import cache

import numpy as np

import hecton

CENTRE = (32, 6, 32)


@cache
def level():
    solid = np.zeros((64, 14, 64), bool)
    solid[:, :3] = True
    for x in range(5, 64, 11):
        for z in range(5, 64, 11):
            solid[x : x + 3, :, z : z + 3] = True
    return hecton.Level.from_voxels(solid)


def stranded(fish, solid, surface_y=14):
    voxels = np.floor(fish["position"]).astype(int)
    assert ((voxels >= 0) & (voxels < solid.shape)).all()
    return int((solid[tuple(voxels.T)] | (fish["position"][:, 1] > surface_y)).sum())


def check_long_run(swarm, step, read, frames):
    """A school is chased among the pillars. No fish is ever in rock, and it is steering that keeps them out."""
    solid, avoiding, stalled = level().solid(), [], []
    for frame in range(frames):
        if frame % 150 == 0:
            swarm.set_predators([np.add(CENTRE, (6 * np.cos(frame), 0, 6 * np.sin(frame)))] if frame % 300 else [])
        before = read() if frame % 10 == 9 else None
        step(0.1)
        if before is not None:
            fish = read()
            assert stranded(fish, solid) == 0
            avoiding.append((fish["state"] & hecton.FishFlags.AVOIDING > 0).mean())
            stalled.append((fish["position"] == before["position"]).any(1).mean())
    assert np.mean(avoiding) > 0.05 and np.mean(stalled) < 0.01
    assert np.median(np.linalg.norm(fish["position"] - swarm.schools()[0]["centre"], axis=1)) < 8
