"""A sea with rocks in it, and a film of what swims there. Its measures use NumPy and the voxels, and no kernel."""

from functools import cache

import numpy as np

import hecton
from hecton import TARGET_PARTY, CreatureFlags
from hecton.ai.cognition.species_file import BUILT_IN, load_species

ORIGIN, VOXEL_M = np.array([0, -70, 0]), 2.0
TAPER = 1 - 0.7 * np.linspace(0, 1, 9)


@cache
def solid(seed=None):
    """200 m square, under 10 m of air. A seed adds pillars; "cave" is a hill with a chamber and a narrow way in."""
    voxels = np.zeros((100, 40, 100), bool)
    voxels[:, :2] = True
    if seed == "cave":
        voxels[20:40, :25, 40:60] = True
        voxels[30:36, 14:18, 47:53] = voxels[36:40, 15, 50] = False
    elif seed is not None:
        random = np.random.default_rng(seed)
        for x, z in random.integers(100, size=(30, 2)):
            voxels[x : x + random.integers(2, 7), : random.integers(4, 30), z : z + random.integers(2, 7)] = True
    return voxels


@cache
def level(seed=None):
    return hecton.Level.from_voxels(solid(seed), VOXEL_M, ORIGIN)


def world(*residents, rocks=None, species=None, **options):
    """The Director has no tokens, so it adds no hunter of its own."""
    made = hecton.World(level(rocks), species, **{"pacing": hecton.Pacing(token_budget=0)} | options)
    made.set_water(0, 45, 35)
    for kind, place in residents:
        made.spawn(kind, place)
    return made


def group(kind, count, x, y, z):
    return [(kind, (x + 5 * (n % 3), y, z + 5 * (n // 3))) for n in range(count)]


def retuned(folder, *changes):
    text = BUILT_IN.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "species.toml").write_text(text)
    return folder / "species.toml"


def diver(place, noise=0.8, lamp=1):
    """Target 0, at a place or a function of the time. Bites that reach it are confirmed."""

    def host(world, second):
        at = place(second) if callable(place) else place
        world.set_target(0, at, (np.sin(second / 2), 0, np.cos(second / 2)), lamp=lamp)
        if noise and world.tick % 15 < 3:
            world.stimulate("acoustic", at, noise, target=0)
        seen = world.creatures()
        for biter in seen[(seen["flags"] & CreatureFlags.CAN_BITE != 0) & (seen["subject"] == TARGET_PARTY)]:
            if np.linalg.norm(biter["position"] - at) < biter["radius_m"] + 0.85:
                world.confirm_hit(biter["id"], 0, 0.01)

    return host


class Film:
    """`views` and `spines` have a row for each frame, and a column for each creature that is there throughout."""

    def __init__(self, world, seconds, host=None, stride=3):
        views, spines, events, start = [], [], [], world.tick
        for frame in range(int(seconds * 30) // stride):
            if host and frame * stride % 3 == 0:
                host(world, (world.tick - start) / 30)
            world.step(stride)
            views.append(world.creatures())
            spines.append(world.spines()["points"])
            if frame % 50 == 0:
                events.append(world.events())
        kept = sorted(set.intersection(*(set(row["id"].tolist()) for row in views)))
        rows = [np.isin(row["id"], kept) if len(row) > len(kept) else slice(None) for row in views]
        self.views = np.stack([row[chosen] for row, chosen in zip(views, rows, strict=True)])
        self.spines = np.stack([row[chosen] for row, chosen in zip(spines, rows, strict=True)]).astype(float)
        self.places, self.step_s = self.views["position"].astype(float), stride / 30
        self.events = np.concatenate([*events, world.events()])

    def of(self, kind):
        return self.events[self.events["kind"] == kind]

    def limit(self, name):
        table = load_species()
        return table[name][np.searchsorted(table["id"], self.views["species"][0])]

    def changes_a_minute(self):
        return (np.diff(self.views["intent"][1:].astype(int), axis=0) != 0).mean(0) * 60 / self.step_s

    def overlapping(self):
        """The share of frames in which any part of a body is inside any part of another."""
        radii, worst = self.views["radius_m"][0, :, None] * TAPER, np.full(len(self.spines), np.inf)
        for a, b in zip(*np.triu_indices(len(radii), 1), strict=True):
            apart = np.linalg.norm(self.spines[:, a, :, None] - self.spines[:, b, None], axis=-1)
            worst = np.minimum(worst, (apart - radii[a, :, None] - radii[b]).min((1, 2)))
        return (worst < 0).mean()

    def in_rock(self, rocks):
        """How many points lie in rock, of six on the skin at each point of each spine."""
        radii = 0.95 * self.views["radius_m"][0, :, None, None, None] * TAPER[:, None, None]
        skin = self.spines[:, :, :, None] + radii * np.concatenate([np.eye(3), -np.eye(3)])
        cells = np.floor((skin - ORIGIN) / VOXEL_M).astype(int).reshape(-1, 3)
        outside = ((cells < 0) | (cells >= solid(rocks).shape)).any(1)
        return int(outside.sum() + solid(rocks)[tuple(cells[~outside].T)].sum())
