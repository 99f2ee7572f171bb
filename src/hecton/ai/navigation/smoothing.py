"""String-pulling. A shortcut is taken only if the body can be swept along it and it costs no more."""

from hecton.ai.navigation.costs import Weights, line_cost, minds_anything
from hecton.ai.navigation.state import TRAIL
from hecton.ai.navigation.sweep import passable
from hecton.data.arena import Arena
from hecton.kernel import kernel

_SAMPLING_SLACK = 1.02


@kernel
def _is_shortcut(arena: Arena, copy: int, a: int, b: int, half: float, weights: Weights) -> bool:
    start, end = TRAIL.read(arena)[a], TRAIL.read(arena)[b]
    if not passable(arena, start.point, end.point, half):
        return False
    if not minds_anything(weights):
        return True
    return line_cost(arena, copy, start.point, end.point, weights) <= (end.cost - start.cost) * _SAMPLING_SLACK


@kernel
def pull_string(arena: Arena, copy: int, count: int, half: float, weights: Weights) -> tuple[int, int]:
    """Thin the first `count` points of the trail in place. Returns how many are left, and the sweeps made."""
    trail = TRAIL.write(arena)
    trail[0].cost = 0.0
    for index in range(1, count):
        step_cost = line_cost(arena, copy, trail[index - 1].point, trail[index].point, weights)
        trail[index].cost = trail[index - 1].cost + step_cost
    kept, corner, sweeps = 0, 0, 0
    while corner < count - 1:
        # Gallop out to a point that is hidden, then bisect back to the last one in sight.
        seen, hidden = corner + 1, count
        while hidden - seen > 1:
            trial = min(corner + 4 * (seen - corner), count - 1) if hidden == count else seen + hidden >> 1
            sweeps += 1
            if _is_shortcut(arena, copy, kept, trial, half, weights):
                seen = trial
            else:
                hidden = trial
        kept, corner = kept + 1, seen
        trail[kept].point, trail[kept].cost = trail[seen].point, trail[seen].cost
    return kept + 1, sweeps
