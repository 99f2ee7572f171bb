"""The flocking law by brute force, in float64: every fish against every other, with no hash and no lanes."""

import numpy as np

import hecton
from hecton.ai.swarm import flocking as law
from hecton.ai.swarm.fish import SHOALS, SWARM

SCHOOLS = ((0, (3, 1, -2), 1003, 4.0), (5, (7, 0, 1), 61, 2.0), (6, (-40, 9, 0), 5, 1.0))


def alarm_of(fish):
    return (fish["state"] >> 16) / 4095


def neighbours_of(fish):
    return fish["state"] >> 8 & 255


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def hunted(room):
    """Three schools of awkward sizes with a predator in them, and no sampling."""
    swarm = hecton.Swarm(room, seed=4)
    swarm._arena.view(SWARM)["samples"] = 1 << 20
    for school in SCHOOLS:
        swarm.set_school(*school)
    swarm.set_predators([(6, 1, 0)], 3.0, [(-2, 0, 1)])
    return swarm


def _whims(ids, key):
    bits = (ids + key) * np.uint32(0x2C1B3C6D)
    bits = (bits ^ bits >> 15) * np.uint32(0x297A2D39)
    bits ^= bits >> 15
    return ((bits[:, None] >> np.array([0, 10, 20]) & 1023) / 511.5 - 1) * (1, 0.4, 1)


def step(fish, shoal):
    p, v = fish["position"].astype(float), fish["velocity"].astype(float)
    dt, radius, spread = (float(shoal[name]) for name in ("step_s", "radius_m", "spread_m"))
    offsets = (p[None] - p[:, None]) / radius
    squares = (offsets**2).sum(-1)
    weights = np.maximum(1 - squares, 0)
    pulls = weights * (1 - law.SEPARATION / (squares + law.SOFTNESS))
    social = law.SOCIAL_M_S2 * np.einsum("ij,ijk->ik", pulls, offsets)
    push = (social + law.ALIGNMENT * np.einsum("ij,ijk->ik", weights, v[None] - v[:, None])) / weights.sum(1)[:, None]

    alarm, heard = alarm_of(fish), law.ALARM_PASSED * ((squares < 1) * alarm_of(fish)).max(1)
    alarm = alarm + np.maximum(heard - alarm, 0) * min(1, law.ALARM_UPTAKE * dt) - dt / law.CALM_S
    fright = np.zeros((len(p), 1))
    for threat in shoal["threats"][: shoal["threat_count"]]:
        away = p - threat["position"]
        sweep = threat["sweep"].astype(float)
        away -= sweep * np.clip(away @ sweep / (sweep @ sweep + 1e-6), 0, 1)[:, None]
        felt = np.clip(1 - (norm(away) - threat["core_m"]) / threat["range_m"], 0, 1) * threat["strength"]
        push += law.FLEE_M_S2 * felt * away / norm(away)
        fright = np.maximum(fright, np.minimum(3 * felt, threat["fright"]))
    alarm = np.clip(np.maximum(alarm, fright[:, 0]), 0.3 * shoal["alarm"], 1)[:, None]

    offset, (a, b, c, d) = p - shoal["centre"], shoal["warp"]
    flat, (x, y, z) = offset * (1, 0, 1), offset.T
    milling = shoal["swirl_m_s"] / np.hypot(norm(flat), 0.2 * spread)
    flow = np.cross((0, 1, 0), offset) * milling + offset * shoal["growth"] + shoal["velocity"]
    flow -= law.DRAW_OUT * offset @ np.array([[a, 0, b], [0, 0, 0], [b, 0, -a]])
    bend = (c * x * z + d * (x * x - z * z) / 2) / spread
    shaped = np.stack([(1 + a) * x + b * z, y * shoal["squash"] + bend, (1 - a) * z + b * x], 1)
    formation = (flow - v) * shoal["follow"] - flat * milling**2
    out = np.hypot(norm(flat), 0.2 * spread)
    formation += 2 * law.HOLD_M_S2 * np.maximum(shoal["hollow"] * spread / out - 1, 0) * flat / out
    formation -= law.HOLD_M_S2 * np.clip(3 * norm(shaped) / spread - 2.6, 0, 1) * shaped / norm(shaped)
    v = v + dt * (push + formation * (1 - fright) + law.WHIM_M_S2 * (1 + 5 * alarm) * _whims(fish["id"], shoal["whim"]))
    v *= np.clip(norm(v), law.SLOWEST_M_S, shoal["top_m_s"] + law.DART_M_S * alarm) / norm(v)
    fewest, most = ((squares < 1 + doubt).sum(1) - 1 for doubt in (-1e-5, 1e-5))
    return p + v * dt + shoal["carry"], v, alarm[:, 0], fewest, most


def check_step(before, after, arena):
    """Every fish made the step that the law gives for the orders now in `arena`."""
    assert len(after) == sum(school[2] for school in SCHOOLS)
    for number, *_ in SCHOOLS:
        old, new = (fish[fish["state"] & 31 == number] for fish in (before, after))
        position, velocity, alarm, fewest, most = step(old, arena.view(SHOALS)[number])
        assert (new["id"] == np.arange(len(new))).all()
        assert ((fewest <= neighbours_of(new)) & (neighbours_of(new) <= most)).all()
        sure = fewest == most  # a neighbour on the very edge may or may not be heard
        np.testing.assert_allclose(alarm_of(new)[sure], alarm[sure], atol=3e-4)
        np.testing.assert_allclose(new["velocity"][sure], velocity[sure], atol=1e-4)
        np.testing.assert_allclose(new["position"][sure], position[sure], atol=2e-5)
