from .ai.cognition.species import Swim
from .ai.commands import PathState
from .ai.director.settings import Pacing
from .ai.events import EventKind
from .ai.intent_table import Intent
from .ai.mistakes import DesignWarning
from .ai.navigation import Level
from .ai.sense_table import Sense
from .ai.swarm.alone import Swarm
from .ai.swarm.fish import Fish, FishFlags
from .ai.swarm.gpu import GpuSwarm
from .ai.swarm.schools import Formation
from .ai.views import CreatureFlags
from .ai.vocabulary import TARGET_PARTY, Action, Cause, Cue, Pace
from .ai.world import World
from .files import InputError
from .review.recorder import Recorder

__all__ = [
    "TARGET_PARTY",
    "Action",
    "Cause",
    "CreatureFlags",
    "Cue",
    "DesignWarning",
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
    "Recorder",
    "Sense",
    "Swarm",
    "Swim",
    "World",
]

__version__: str
