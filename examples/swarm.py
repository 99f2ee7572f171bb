"""Flock 100,000 fish, and send a predator through them."""

import time

import numpy as np

import hecton

swarm = hecton.Swarm(100_000)
swarm.set_school(0, centre=(0, -40, 0), fish=100_000, spread_m=15)
swarm.step()  # the first run compiles

for second in range(10):
    began = time.perf_counter()
    for frame in range(30):
        swarm.set_predators([(40 - 6 * (second + frame / 30), -40, 0)])
        swarm.step(1 / 30)
    frame_ms = (time.perf_counter() - began) / 30 * 1000
    fish, school = swarm.fish(), swarm.schools()[0]
    radius_m = np.sqrt(fish["position"].var(axis=0).sum())
    formation = hecton.Formation(school["formation"]).name.lower()
    print(f"{len(fish):,} fish, {formation:9} {radius_m:4.1f} m from the middle, {frame_ms:.1f} ms a frame")
