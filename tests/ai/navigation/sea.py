"""A level in an arena of its own, with swimmers that follow their routes as a host's creatures would."""

import numpy as np

from hecton.ai.navigation import BUFFERS, Door, Features, Level, Weights, motion, planner, routes, state
from hecton.data.arena import Arena
from hecton.kernel import Vec3


def vec(point):
    return Vec3(*map(float, point))


def two_doors(**features):
    """A wall at x = 20, with a door near z = 0 and another near z = 40."""
    solid = np.zeros((41, 12, 41), bool)
    solid[20] = True
    solid[20, 3:8, 3:8] = solid[20, 3:8, 33:38] = False
    doors = [Door("near", (20, 3, 3), (21, 8, 8), open=True), Door("far", (20, 3, 33), (21, 8, 38), open=True)]
    return Level.from_voxels(solid, features=Features(doors=doors, **features))


class Sea:
    def __init__(self, level, agents=4):
        self.arena = Arena(BUFFERS, level.dimensions(agents))
        level.install(self.arena)
        self.routes, self.counters = self.arena.view(state.ROUTES), self.arena.view(state.COUNTERS)[0]
        self.tracks, self.radii = {}, {}

    def request(self, agent, start, goal, radius=0.4, priority=0, tier=state.MID, weights=Weights()):
        self.tracks[agent], self.radii[agent] = [vec(start)], radius
        return routes.request(self.arena, agent, vec(start), vec(goal), float(radius), priority, tier, weights)

    def status(self, agent):
        return int(self.routes["status"][agent])

    def plan(self, budget=planner.DEFAULT_BUDGET):
        """Step until nothing is pending, and return how many steps that took."""
        for steps in range(5000):
            if not (self.routes["status"] == state.PENDING).any():
                return steps
            planner.step(self.arena, budget)
        raise AssertionError("a request was never answered")

    def points(self, agent):
        ahead = range(routes.waypoint_count(self.arena, agent))
        return np.array([self.track(agent)[-1], *(tuple(routes.waypoint(self.arena, agent, n)) for n in ahead)])

    def track(self, agent):
        return np.array([tuple(point) for point in self.tracks[agent]])

    def swim(self, ticks, stride=0.5):
        for _ in range(ticks):
            planner.step(self.arena, planner.DEFAULT_BUDGET)
            for agent, track in self.tracks.items():
                towards = routes.steer(self.arena, agent, track[-1]) - track[-1]
                delta = towards * min(1.0, stride / (np.linalg.norm(tuple(towards)) + 1e-12))
                track.append(motion.move(self.arena, track[-1], delta, float(self.radii[agent])))
