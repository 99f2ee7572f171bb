from .ai.commands import PathState
from .ai.director.settings import Pacing
from .ai.events import EventKind
from .ai.navigation import Level
from .ai.swarm.alone import Swarm
from .ai.swarm.fish import Fish, FishFlags
from .ai.swarm.gpu import GpuSwarm
from .ai.swarm.schools import Formation
from .ai.views import CreatureFlags
from .ai.vocabulary import TARGET_PARTY, Action, Cue, Intent, Pace, Sense
from .ai.world import World
from .files import InputError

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

__version__: str
