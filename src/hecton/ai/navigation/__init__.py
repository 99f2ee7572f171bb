"""Levels, and paths through them that never cut through rock. See `docs/navigation.md` and `docs/levels.md`."""

from hecton.ai.navigation.costs import Weights
from hecton.ai.navigation.features import Current, Den, Door, Features, Flood, PressureZone
from hecton.ai.navigation.level import Level
from hecton.ai.navigation.queries import PathResult, PathStatus
from hecton.ai.navigation.state import BUFFERS as BUFFERS

__all__ = [
    "Current",
    "Den",
    "Door",
    "Features",
    "Flood",
    "Level",
    "PathResult",
    "PathStatus",
    "PressureZone",
    "Weights",
]
