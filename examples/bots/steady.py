"""A bot of your own: `hecton sweep --bot examples/bots/steady.py`. It works, and sidesteps a charge."""

import numpy as np

from hecton.api.bots import Move, Senses


class Bot:
    def __init__(self, seed: int) -> None:
        self.side = 1 if seed % 2 else -1
        self.refilling = None

    def goal(self, senses: Senses):
        airs = sorted(senses.airs, key=lambda air: np.linalg.norm(air.position - senses.position))
        if senses.power < 0.05:
            self.refilling = "pod"
        elif senses.air < 0.4 and not self.refilling:
            self.refilling = airs[0].name
        elif senses.air > 0.95 and (self.refilling != "pod" or senses.power > 0.95):
            self.refilling = None
        left = [job for job in senses.jobs if job.state in ("waiting", "free")]
        if self.refilling:
            return next(air for air in airs if air.name == self.refilling)
        return left[0] if left and not senses.is_full else senses.pod

    def play(self, senses: Senses) -> Move:
        toward_threat = senses.threat - senses.position
        if 0.3 < senses.wind_up_s < 1.8:
            return Move(np.cross((0, self.side, 0), toward_threat), toward_threat, sprint=True)
        goal = self.goal(senses)
        is_there = np.linalg.norm(goal.position - senses.position) < 2
        look = toward_threat if senses.warned_s < 8 else None
        return Move(senses.way_to(goal), look, cut=is_there and goal.state == "waiting", use=is_there)
