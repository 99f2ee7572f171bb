"""What a world has done in all, as a run ends. A capture keeps these, since only the AI that ran can know them."""

from typing import Annotated, Any

from numpy.typing import NDArray

from hecton.ai.cognition.memory import usable_memories
from hecton.ai.cognition.thinking import TOTALS, thought_interval
from hecton.ai.director.permits import cue_lead_s
from hecton.ai.director.state import DIRECTOR, RULES, first_group
from hecton.ai.intent_table import INTENTS
from hecton.ai.navigation.state import COUNTERS
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import Pace
from hecton.data.arena import Arena
from hecton.data.layouts import Boundary
from hecton.data.records import F32, F64, I64, U32, Record, rows
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.references import Span

PACES = len(Pace)


class Figures(Record, boundaries=Boundary.COLD | Boundary.FILE):
    intent_seconds: Annotated[Span[F64], INTENTS]
    """Summed over all creatures."""
    path_cost: F64
    """Of all routes, in weighted metres."""
    path_requests: I64
    path_failures: I64
    paths_shed: I64
    """Handed to a flow field for want of time."""
    paths_invalidated: I64
    phase_seconds: Annotated[Span[F32], PACES]
    """This and the tokens are those of the lowest-numbered target."""
    quality: F32
    token_budget: F32
    tokens_left: F32
    warning_lead_s: F32
    thought_ticks: U32
    """Between the thoughts of a creature near a target."""
    most_active: U32
    most_admitted: U32
    memories: U32
    """Those that a creature may use."""


figures_at = raw_view(Figures.shape)


@kernel
def measure(arena: Arena, address: int) -> None:
    figures, director, group = figures_at(address, 0, 1)[0], DIRECTOR.read(arena)[0], first_group(arena)
    totals, paths = TOTALS.read(arena)[0], COUNTERS.read(arena)[0]
    for intent in range(INTENTS):
        figures.intent_seconds[intent] = totals.intent_seconds[intent]
    for pace in range(PACES):
        figures.phase_seconds[pace] = group.phase_seconds[pace]
    figures.path_cost, figures.path_requests, figures.path_failures = paths.path_cost, paths.requests, paths.failures
    figures.paths_shed, figures.paths_invalidated = paths.shed, paths.invalidated
    figures.quality, figures.warning_lead_s = WORLD.read(arena)[0].quality, cue_lead_s(arena)
    figures.token_budget, figures.tokens_left = RULES.read(arena)[0].token_budget, group.tokens
    figures.thought_ticks, figures.memories = thought_interval(arena), usable_memories(arena)
    figures.most_active, figures.most_admitted = totals.max_active, director.most_admitted


def figures_of(arena: Arena) -> NDArray[Any]:
    figures = rows(Figures)
    measure(arena, figures.ctypes.data)
    return figures
