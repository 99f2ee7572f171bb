"""What the gates are shown, and what they say."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hecton.assets import rules
from hecton.assets.arrays import Array, length
from hecton.assets.materials import DECAL
from hecton.assets.model import Asset, RenderMesh
from hecton.assets.nodes import Collider
from hecton.forge.bake.decals import back_to_back
from hecton.forge.geometry.charts import signed_areas
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.geometry.topology import unique_rows
from hecton.forge.recipe import Declaration


@dataclass(frozen=True)
class Finding:
    """One gate's verdict."""

    gate: str
    passed: bool
    measured: float | str
    limit: str
    fix: str
    where: str = ""
    warning: bool = False
    """A failure that is reported, and does not stop the save."""

    def summary(self) -> dict[str, Any]:
        """The finding as JSON."""
        entry = {
            "gate": self.gate,
            "where": self.where,
            "passed": self.passed,
            "measured": self.measured,
            "limit": self.limit,
        }
        return entry if self.passed else entry | {"fix": self.fix, "warning": self.warning}

    def __str__(self) -> str:
        where = f" ({self.where})" if self.where else ""
        return f"{self.gate}{where}: measured {self.measured}, limit {self.limit}; {self.fix}"


def _figure(value: float) -> float | str:
    return (int(value) if value == int(value) else float(f"{value:.4g}")) if np.isfinite(value) else str(value)


def at_most(gate: str, measured: float, limit: float, fix: str, where: str = "") -> Finding:
    return Finding(gate, bool(measured <= limit), _figure(measured), f"at most {limit:.5g}", fix, where)


def at_least(gate: str, measured: float, limit: float, fix: str, where: str = "") -> Finding:
    return Finding(gate, bool(measured >= limit), _figure(measured), f"at least {limit:.5g}", fix, where)


def none_of(gate: str, faults: list[str], fix: str) -> Finding:
    return Finding(gate, not faults, "; ".join(faults[:6]) or "no faults", "no faults", fix)


def manifest_hash(manifest: Mapping[str, Any]) -> str:
    """The hash of a manifest's content, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(manifest, sort_keys=True, allow_nan=False).encode()).hexdigest()


def welded(mesh: RenderMesh) -> Mesh:
    """A drawn mesh as any other program would see it: joined wherever positions and skins are equal."""
    skin = [] if mesh.joints is None or mesh.weights is None else [mesh.joints, mesh.weights]
    first, index = unique_rows(np.hstack([mesh.positions, *skin]))
    names = tuple(map(str, range(int(mesh.materials.max()) + 1)))
    return Mesh(
        mesh.positions[first],
        index[mesh.faces],
        {},
        mesh.uv[mesh.faces].astype(np.float64),
        mesh.normals[mesh.faces],
        mesh.materials,
        names,
    )


@dataclass
class Candidate:
    """An asset that asks to be saved, with the evidence that is not in its meshes."""

    asset: Asset
    declaration: Declaration
    quality: float
    manifest: dict[str, Any]
    imports: Mapping[str, Mapping[str, Any]]
    """Unity's import settings, by texture role."""
    openings: tuple[Collider, ...] = ()
    cylinder_sides: tuple[int, ...] = ()
    baked_light: Mapping[str, float] = field(default_factory=dict)
    from_recipe: bool = True
    """On a user's own mesh, the rules of craft only warn."""

    comparisons: Sequence[Any] = ()
    """For a packed model, the `likeness.Comparison`s with its source."""

    @property
    def aimed_at(self) -> Mesh:
        """LOD0 with its girders, but without its cards of weed and rust, which a tool passes through."""
        solid = []
        for mesh in self.asset.lods[0].meshes:
            is_decal = self._is_decal(mesh)
            solid.append(Mesh(mesh.positions, mesh.faces[~(is_decal & back_to_back(mesh.positions[mesh.faces]))]))
        return join(solid)

    @cached_property
    def levels(self) -> list[Mesh]:
        """Each modelled LOD as one welded mesh, without its decals."""
        return [
            join(
                welded(mesh).subset(~self._is_decal(mesh)) if DECAL in self.asset.shared else welded(mesh)
                for mesh in lod.meshes
            )
            for lod in self.asset.modelled_lods
        ]

    def _is_decal(self, mesh: RenderMesh) -> Array:
        return np.isin(mesh.materials, [number for number, one in enumerate(self.asset.shared) if one == DECAL])

    @property
    def side_px(self) -> int:
        return self.asset.cell.pixels(self.asset.page_size)[2]

    @property
    def diagonal_m(self) -> float:
        return float(length(np.ptp(self.levels[0].positions, axis=0)))

    @property
    def family(self) -> rules.Family:
        return rules.FAMILIES[self.asset.family]

    def uv(self, level: int) -> Array:
        """A LOD's UVs, (m, 3, 2) in its cell."""
        return np.asarray(self.levels[level].uv)

    @property
    def density(self) -> float:
        """LOD0's texels per metre."""
        return float(self.side_px * np.sqrt(np.abs(signed_areas(self.uv(0))).sum() / self.levels[0].areas.sum()))

    @property
    def utilisation(self) -> float:
        """The share of the cell under islands."""
        own = [level for level, lod in enumerate(self.asset.modelled_lods) if lod.own_islands]
        return float(sum(np.abs(signed_areas(self.uv(level))).sum() for level in own))
