"""A small living world, for tests of what stores it."""

import numpy as np

from hecton.ai.navigation import Level
from hecton.ai.persistence import restore_world
from hecton.ai.world import World


def small_world(origin=(0.0, 0.0, 0.0), **options):
    rock = np.zeros((32, 16, 32), bool)
    rock[:, :2] = rock[15:17, :, :24] = True
    world = World(Level.from_voxels(rock, 2.0, origin), **{"seed": 5, "creatures": 8, **options})
    world.move_origin(origin)
    for number, species in enumerate(["stalker", "grazer", "grazer", "den_eel"]):
        world.spawn(species, (10 + 4 * number, 14, 10 + 10 * number))
    world.set_target(0, (50, 14, 12))
    world.stimulate("acoustic", (50, 14, 12))
    return world


def world_from(container):
    return World._over(restore_world(container))
