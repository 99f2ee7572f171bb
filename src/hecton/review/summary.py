"""The figures of a run: what the Director, cognition and navigation did, and the verdict on it."""

from dataclasses import asdict
from typing import Any

from hecton.ai.cognition.memory import MEMORY_CAPACITY, Memory, usable_memories
from hecton.ai.cognition.thinking import TOTALS, thought_interval
from hecton.ai.director.pacing import CADENCE_HZ
from hecton.ai.director.permits import cue_lead_s
from hecton.ai.director.state import DIRECTOR, RULES
from hecton.ai.events import EventKind
from hecton.ai.navigation.state import COUNTERS
from hecton.ai.state import WORLD
from hecton.ai.vocabulary import TICK_HZ, Intent, Pace
from hecton.data.arena import Arena
from hecton.data.directory import FIRST_HOST_SLOT
from hecton.data.hashing import hash_text, truth_hash
from hecton.review.fairness import check_fairness
from hecton.review.recording import Recording, tick_of
from hecton.review.story import encounters, seconds


def world_summary(arena: Arena, recording: Recording, *, hashed: bool = True) -> dict[str, Any]:
    """`arena` is the world as the recording ends."""
    world, director, totals, routes = (arena.view(buffer)[0] for buffer in (WORLD, DIRECTOR, TOTALS, COUNTERS))
    verdict, kinds = check_fairness(recording), recording.events["kind"]
    return {
        "seed": int(world["seed"]),
        "quality": round(float(world["quality"]), 4),
        "sim_seconds": seconds(tick_of(arena)),
        **({"ai_state_hash": hash_text(truth_hash(arena, 0, FIRST_HOST_SLOT))} if hashed else {}),
        "director": {
            "cadence_hz": CADENCE_HZ,
            "token_budget": float(arena.view(RULES)[0]["token_budget"]),
            "tokens_left": round(float(director["tokens"]), 3),
            "phase_seconds": {pace.name.lower(): float(director["phase_seconds"][pace]) for pace in Pace},
            "spawns": int((kinds == EventKind.SPAWN).sum()),
            "ways_out": int((kinds == EventKind.WAY_OUT).sum()),
            "catastrophes": int((kinds == EventKind.CATASTROPHE).sum()),
            "cue_lead_s": round(cue_lead_s(arena), 2),
        },
        "cognition": {
            "cadence_hz": round(TICK_HZ / thought_interval(arena), 2),
            "max_active": int(totals["max_active"]),
            "max_admitted": int(director["most_admitted"]),
            "memory_capacity": usable_memories(arena),
            "memory_ring": MEMORY_CAPACITY,
            "memory_schema": [f"{f.name}: {f.type.name}" for f in Memory.layout.fields if not f.is_padding],
            "intent_seconds": {
                intent.name.lower(): round(float(totals["intent_seconds"][intent]), 1) for intent in Intent
            },
        },
        "navigation": {
            **{name: int(routes[name]) for name in ("requests", "failures", "shed", "invalidated")},
            "path_cost": round(float(routes["path_cost"]), 1),
        },
        "fairness": {"attacks": verdict.attacks, "violations": [asdict(found) for found in verdict.violations]},
        "encounters": [asdict(encounter) | {"why": encounter.why} for encounter in encounters(recording)],
    }
