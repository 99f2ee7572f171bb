"""A tiny game: a diver swims north with a lamp, past a stalker and a school.

Run `hecton export`, then: python game.py out/export
game.c and Game.cs are the same loop, and end on the same hash.
"""

import sys
from pathlib import Path

import numpy as np

import hecton
from hecton import TARGET_PARTY, CreatureFlags, EventKind

STALKER = 1

world = hecton.World(hecton.Level.load(Path(sys.argv[1]) / "level.hlevel"), seed=7, quality=0.5, creatures=32)
world.spawn(STALKER, (10, -5, -60))
world.set_school(0, (-6, -5, -80), fish=400, spread_m=3)
health = 1.0

for tick in range(90 * 30):
    diver = (0, -3, -104 + tick / 64)
    world.set_target(0, diver, facing=(0, 0, 1), lamp=1)
    world.set_vitals(0, health=health)
    if tick % 15 == 0:
        world.stimulate("acoustic", diver, 0.75, target=0)
    for creature in world.creatures():
        biting = creature["flags"] & CreatureFlags.CAN_BITE and creature["subject"] == TARGET_PARTY
        if biting and np.sum((creature["position"] - diver) ** 2) < 4:
            world.confirm_hit(creature["id"], 0, 0.25)
    world.step()
    for event in world.events():
        if event["kind"] == EventKind.CALL:
            print(f"tick {event['tick']}: creature {event['creature']} calls")
        elif event["kind"] == EventKind.DAMAGE:
            health = max(0.0, health - 0.25)
            print(f"tick {event['tick']}: creature {event['creature']} bites")

print("hash", world.state_hash())
