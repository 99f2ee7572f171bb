"""A small world to test in: a flat floor, and a wall across part of it at x = 60 to 64."""

from functools import cache

import numpy as np

import hecton
from hecton import TARGET_PARTY, CreatureFlags, EventKind, Intent
from hecton.ai.navigation import Current, Features

SECOND = 30
LISTENER = """
[[species]]
id = 9
name = "listener"
memory_s = 600
territory_m = 500
senses_m = { acoustic = 30, visual = 30, chemical = 8, electrical = 4, pressure = 30, blood = 8, light = 30, tool_heat = 30, hull_vibration = 30, sonar_ping = 30 }
intents = { ignore = { weight = 1 } }
"""  # noqa: E501


@cache
def level(flow=0.0):
    solid = np.zeros((160, 32, 160), bool)
    solid[:, :2] = solid[60:64, :, 100:150] = True
    currents = [Current("drift", (0, 0, 0), (160, 32, 160), (flow, 0, 0))] if flow else []
    return hecton.Level.from_voxels(solid, features=Features(currents=currents))


def world(species=None, *, flow=0.0, **options):
    return hecton.World(level(flow), species, **options)


def place(world, species, position, **options):
    """Spawn a creature and return its id."""
    world.spawn(species, position, **options)
    world.step()
    events = world.events()
    return int(events["creature"][events["kind"] == EventKind.PLACE][-1])


def view(world, creature):
    return next(found for found in world.creatures() if found["id"] == creature)


def of(events, kind):
    return events[events["kind"] == kind]


def intents(events, creature):
    chosen = of(events, EventKind.INTENT)
    return [Intent(value) for value in chosen["detail"][chosen["creature"] == creature]]


def bait(world, seconds, position=(80, 16, 50), *, noise=0.0, confirm=False, **target):
    """Keep target 0 in one place, and return the events."""
    events = []
    for step in range(seconds * 10):
        world.set_target(0, position, **target)
        if noise and step % 5 == 0:
            world.stimulate("acoustic", position, noise, target=0)
        for creature in world.creatures() if confirm else ():
            if creature["flags"] & CreatureFlags.CAN_BITE and creature["subject"] == TARGET_PARTY:
                world.confirm_hit(creature["id"], 0, creature["damage"])
        world.step(3)
        events.append(world.events())
    return np.concatenate(events)
