"""The checks that an asset must pass before it is saved."""

from hecton.forge.gates import craft, gameplay, geometry, textures
from hecton.forge.gates.candidate import Candidate, Finding

__all__ = ["CORRUPTION", "GAMEPLAY", "Candidate", "Finding", "run_gates"]

CORRUPTION = frozenset({"finite", "indices"})
"""Failing one of these dumps the black box."""
GAMEPLAY = frozenset({"finite", "nodes", "colliders", "hull_triangles", "openings", "anchors"})
"""While these pass, a failed asset's colliders and sockets are still good."""

_FIRST = (geometry.sound_data, gameplay.structure)
_THEN = (
    geometry.budgets,
    geometry.solids,
    geometry.shading,
    geometry.silhouettes,
    geometry.bounds,
    craft.craft,
    textures.stretch,
    textures.islands,
    textures.materials,
    textures.vertex_channels,
    gameplay.colliders,
    gameplay.prefab,
)


def run_gates(candidate: Candidate) -> list[Finding]:
    """Every gate's finding. If the data itself is unsound, only that is reported."""
    findings = [finding for gate in _FIRST for finding in gate(candidate)]
    if all(finding.passed for finding in findings):
        findings += [finding for gate in _THEN for finding in gate(candidate)]
    return findings
