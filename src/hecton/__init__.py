"""Assets, creatures and data for underwater games. `docs/python-api.md` lists what is public."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hecton.ai.commands import PathState
    from hecton.ai.director.settings import Pacing
    from hecton.ai.events import EventKind
    from hecton.ai.navigation import Level
    from hecton.ai.swarm.alone import Swarm
    from hecton.ai.swarm.fish import Fish, FishFlags
    from hecton.ai.swarm.gpu import GpuSwarm
    from hecton.ai.swarm.schools import Formation
    from hecton.ai.views import CreatureFlags
    from hecton.ai.vocabulary import TARGET_PARTY, Action, Cue, Intent, Pace, Sense
    from hecton.ai.world import World
    from hecton.inputs import InputError

__all__ = [
    "TARGET_PARTY",
    "Action",
    "CreatureFlags",
    "Cue",
    "EventKind",
    "Fish",
    "FishFlags",
    "Formation",
    "GpuSwarm",
    "InputError",
    "Intent",
    "Level",
    "Pace",
    "Pacing",
    "PathState",
    "Sense",
    "Swarm",
    "World",
]

__version__ = "0.1.0"

# Imported on first use, so that `hecton --help` does not wait for the compiler.
_HOMES = {
    "CreatureFlags": "ai.views",
    "EventKind": "ai.events",
    "Fish": "ai.swarm.fish",
    "FishFlags": "ai.swarm.fish",
    "Formation": "ai.swarm.schools",
    "GpuSwarm": "ai.swarm.gpu",
    "InputError": "inputs",
    "Level": "ai.navigation",
    "Pacing": "ai.director.settings",
    "PathState": "ai.commands",
    "Swarm": "ai.swarm.alone",
    "World": "ai.world",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'hecton' has no attribute '{name}'")
        return getattr(importlib.import_module(f"hecton.{_HOMES.get(name, 'ai.vocabulary')}"), name)
