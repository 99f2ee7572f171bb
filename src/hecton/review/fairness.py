"""The check of fairness and liveness. It reads a recording from any host, and works out what was possible."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hecton.ai.events import EventKind
from hecton.review.evidence import Evidence
from hecton.review.recording import Recording
from hecton.review.rules import bites, liveness, motion, sight, staging, warnings
from hecton.review.rules.violations import Violation

CHECKS: list[Callable[[Evidence], Iterable[Violation]]] = [
    warnings.no_warning,
    warnings.no_cause,
    sight.cue_in_the_dark,
    bites.impossible_hit,
    bites.no_time_to_react,
    bites.bites_too_close,
    bites.lethal_bites,
    bites.quality_changed_timing,
    staging.staging,
    staging.never_staged,
    liveness.stuck_phase,
    liveness.flickering_creature,
    liveness.stun_locked,
    liveness.immune_target,
    motion.motion,
]


@dataclass(frozen=True)
class Verdict:
    attacks: int
    violations: list[Violation]


def check_fairness(recording: Recording) -> Verdict:
    evidence = Evidence(recording)
    found = [violation for rule in CHECKS for violation in rule(evidence)]
    return Verdict(len(evidence.events(EventKind.STRIKE)), sorted(found, key=lambda violation: violation.t))
