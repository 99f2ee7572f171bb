"""The checks that an asset must pass before it is saved."""

from itertools import chain

from hecton.forge.gates import craft, gameplay, geometry, lights, likeness, textures
from hecton.forge.gates.candidate import Candidate, Finding
from hecton.forge.geometry.cores import side_by_side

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
    lights.lights,
    gameplay.colliders,
    gameplay.aim,
    gameplay.prefab,
    likeness.likeness,
)
_OF_A_BAKE = (
    geometry.solids,
    craft.craft,
    textures.stretch,
    textures.islands,
    textures.materials,
    textures.vertex_channels,
)
"""These judge what the forge made. An artist's own surface is judged by its likeness alone."""


def run_gates(candidate: Candidate) -> list[Finding]:
    """Every gate's finding. If the data itself is unsound, only that is reported."""
    findings = [finding for gate in _FIRST for finding in gate(candidate)]
    if all(finding.passed for finding in findings):
        gates = (gate for gate in _THEN if gate not in _OF_A_BAKE or "materials" not in candidate.declaration.own)
        findings += chain(*side_by_side(lambda gate: list(gate(candidate)), gates))
    return findings
