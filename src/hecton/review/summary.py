"""The figures of a run: what the Director, cognition and navigation did, and the verdict on it."""

from dataclasses import asdict
from typing import Any

from hecton.ai.cognition.memory import MEMORY_CAPACITY, Memory
from hecton.ai.director.pacing import CADENCE_HZ
from hecton.ai.events import EventKind
from hecton.ai.intent_table import Intent
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import TICK_HZ, Pace
from hecton.review.fairness import check_fairness
from hecton.review.recording import Recording
from hecton.review.story import encounters, seconds


def _lanes(recording: Recording) -> dict[str, Any]:
    figures, kinds = recording.figures, recording.events["kind"]
    return {
        "director": {
            "cadence_hz": CADENCE_HZ,
            "token_budget": float(figures["token_budget"]),
            "tokens_left": round(float(figures["tokens_left"]), 3),
            "phase_seconds": {pace.name.lower(): float(figures["phase_seconds"][pace]) for pace in Pace},
            "spawns": int((kinds == EventKind.SPAWN).sum()),
            "ways_out": int((kinds == EventKind.WAY_OUT).sum()),
            "catastrophes": int((kinds == EventKind.CATASTROPHE).sum()),
            "cue_lead_s": round(float(figures["warning_lead_s"]), 2),
        },
        "cognition": {
            "cadence_hz": round(TICK_HZ / max(1, int(figures["thought_ticks"])), 2),
            "max_active": int(figures["most_active"]),
            "max_admitted": int(figures["most_admitted"]),
            "memory_capacity": int(figures["memories"]),
            "memory_ring": MEMORY_CAPACITY,
            "memory_schema": [f"{f.name}: {f.type.name}" for f in Memory.layout.fields if not f.is_padding],
            "intent_seconds": {
                intent.name.lower(): round(float(figures["intent_seconds"][intent]), 1) for intent in Intent
            },
        },
        "navigation": {
            "requests": int(figures["path_requests"]),
            "failures": int(figures["path_failures"]),
            "shed": int(figures["paths_shed"]),
            "invalidated": int(figures["paths_invalidated"]),
            "path_cost": round(float(figures["path_cost"]), 1),
        },
    }


def world_summary(recording: Recording) -> dict[str, Any]:
    """What a recording cannot show is None."""
    world, known = recording.start.view(WORLD)[0], recording.figures is not None
    verdict = check_fairness(recording)
    return {
        "seed": int(world["seed"]),
        "quality": round(float((recording.figures if known else world)["quality"]), 4),
        "sim_seconds": seconds(recording.last_tick),
        **(_lanes(recording) if known else dict.fromkeys(("director", "cognition", "navigation"))),
        "fairness": {
            "judged_from_s": seconds(recording.first_tick) if known else None,
            "attacks": verdict.attacks if known else None,
            "violations": [asdict(found) for found in verdict.violations],
        },
        "encounters": [vars(encounter) | {"why": encounter.why} for encounter in encounters(recording)],
    }
