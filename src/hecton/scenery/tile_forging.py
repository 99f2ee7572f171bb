"""What each of the forge's stages does for a tile of the ground, and for the far mesh of a group of them."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.ground import NO_SURFACE, GroundTile, Surface, collision_glb, surface_glb
from hecton.files.ledger import FORGE_HOME
from hecton.forge.gates import Finding
from hecton.forge.geometry.mesh import Mesh
from hecton.forge.pipeline import Outcome, Pipeline
from hecton.scenery.beds import Beds
from hecton.scenery.dressing import Dresser
from hecton.scenery.ground import Ground
from hecton.scenery.plots import Plot
from hecton.scenery.tile_levels import Level, as_carried, merged, shaded, skin_of
from hecton.terrain.biomes import NAMES, water_of

LOD_SHARES = (1.0, 0.33, 0.12)
"""Of LOD0's triangles."""
STRAYS_M = (0.3, 0.6, 1.5)
"""How far each level may lie from the rock, in cells. One that strays further is given more triangles."""
COLLISION_SHARE, COLLISION_STRAY_M = 0.25, 0.3
FAR_SHARE = 0.2
_COLLISION = "collision"


@dataclass(frozen=True)
class TileJob:
    name: str
    fingerprint: str
    given: Plot | Sequence[Surface]
    """A tile's plot, or for a far mesh the last levels of its tiles."""
    quality: float
    ids: Sequence[str] | None
    """The kit's assets, if the files for people and other tools are wanted too."""

    @property
    def subject(self) -> dict[str, Any]:
        return {"id": self.name, "quality": self.quality}


def stored_path(name: str) -> str:
    return f"{FORGE_HOME}/tiles/{name}.npz"


def _dressing_table(stands: Array, ids: Sequence[str]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["asset", "x", "y", "z", "qx", "qy", "qz", "qw", "scale", "rank", "shade"])
    figures = np.column_stack([stands[key] for key in ("position", "rotation", "scale", "rank", "shade")])
    table.writerows(
        [ids[asset], *row] for asset, row in zip(stands["asset"], figures.astype(float).round(3).tolist(), strict=True)
    )
    return text.getvalue().encode()


class _GroundPipeline(Pipeline):
    """The stages that tiles and far meshes share. Open water has no levels at all."""

    def __init__(self, job: TileJob) -> None:
        super().__init__(job.subject)
        self.job, self.levels = job, dict[str, Level]()
        self.stands: Array | None = None

    def _add(self, level: Level) -> None:
        if len(level.source):
            self.levels[level.name] = level = level.fitted()
            self.box.note(level.name, share=level.share, triangles=len(level.surface.faces))

    def manifest(self) -> None:
        self.box.note("order", tile=self.job.name, quality=self.job.quality)

    def uvs(self) -> None:
        """Its material is projected, so it needs none."""

    def materials(self) -> None:
        """All ground shares one, whose layers the vertex colours blend."""

    def prefab(self) -> None:
        surfaces = {name: level.surface for name, level in self.levels.items()}
        collision = surfaces.pop(_COLLISION, NO_SURFACE)
        self.tile = GroundTile(tuple(surfaces.values()), collision, self.stands)

    def inspect(self) -> list[Finding]:
        return [finding for level in self.levels.values() for finding in level.findings]

    def amend(self) -> str | None:
        failed = [self.levels[name] for name in dict.fromkeys(finding.where for finding in self.failed)]
        if any(level.share >= 1.0 for level in failed):
            return None
        for level in failed:
            self._add(level.finer())
        return "prefab"

    def seal(self) -> None:
        self.made.entry["gates"] = sorted({finding.gate for finding in self.findings})

    def save(self) -> None:
        job, tile, files = self.job, self.tile, self.made.files
        files[stored_path(job.name)] = tile.to_bytes()
        if job.ids is None:
            return
        for number, lod in enumerate(tile.lods):
            files[f"tiles/{job.name}_LOD{number}.glb"] = surface_glb(f"{job.name}_LOD{number}", lod)
        if len(tile.collision.faces):
            files[f"tiles/{job.name}_COL.glb"] = collision_glb(f"{job.name}_COL", tile.collision)
        if tile.stands is not None:
            files[f"tiles/{job.name}_dressing.csv"] = _dressing_table(tile.stands, job.ids)

    def proof(self) -> None:
        """Its row of the manifest, which is taken from the saved bytes."""
        stem, row = f"tiles/{self.job.name}", self.made.entry
        tile = GroundTile.from_bytes(self.made.files[stored_path(self.job.name)])
        row["lods"] = [{"glb": f"{stem}_LOD{n}.glb", "triangles": len(lod.faces)} for n, lod in enumerate(tile.lods)]
        if tile.lods:
            row["bounds"] = [tile.lods[0].points.min(axis=0).tolist(), tile.lods[0].points.max(axis=0).tolist()]
        if len(tile.collision.faces):
            row["collision"] = {"glb": f"{stem}_COL.glb", "triangles": len(tile.collision.faces)}
        if tile.stands is not None:
            row["dressing"] = {"csv": f"{stem}_dressing.csv", "count": len(tile.stands)}


class TilePipeline(_GroundPipeline):
    def __init__(self, job: TileJob, plot: Plot) -> None:
        super().__init__(job)
        self.plot = plot

    def _painted(self, mesh: Mesh) -> Surface:
        assert self.stands is not None
        beds = Beds(self.drawn, mesh.positions, self.drawn.normals(mesh.positions))
        return shaded(self.drawn, mesh)._replace(paint=beds.paint(self.dresser.shade(self.stands, mesh.positions)))

    def _lod(self, number: int) -> Level:
        share = (0.4 + 0.6 * self.job.quality) * LOD_SHARES[number]
        return Level(f"LOD{number}", self.skin, share, self._painted, (self.drawn, STRAYS_M[number]))

    def shape(self) -> None:
        """The rock as it is drawn, and as it is met, which is without the banks of sand round props."""
        self.drawn = Ground(self.plot)
        self.solid = Ground(self.plot, banked=False) if len(self.plot.feet) else self.drawn

    def source(self) -> None:
        self.skin = skin_of(self.drawn)
        self.dresser = Dresser(self.drawn, self.skin.positions, self.skin.faces)
        self.stands = self.dresser.stands()

    def topology(self) -> None:
        self._nearest = self._lod(0).fitted() if len(self.skin) else self._lod(0)

    def bake(self) -> None:
        """LOD0's vertex colours."""
        self._add(self._nearest)

    def lods(self) -> None:
        for number in range(1, len(LOD_SHARES)):
            self._add(self._lod(number))

    def colliders(self) -> None:
        """Quality has no say in it."""
        solid = self.solid
        skin = self.skin if solid is self.drawn else skin_of(solid)
        self._add(
            Level(_COLLISION, skin, COLLISION_SHARE, lambda mesh: shaded(solid, mesh), (solid, COLLISION_STRAY_M))
        )

    def seal(self) -> None:
        super().seal()
        x, z = np.meshgrid(*(np.linspace(self.plot.area[axis], self.plot.area[axis + 2], 5) for axis in (0, 1)))
        shares = self.plot.biomes.shares(x.ravel(), z.ravel()).mean(axis=0)
        clarity, *tint = water_of(shares).round(3).tolist()
        self.made.entry["biomes"] = dict(zip(NAMES, shares.round(2).tolist(), strict=True))
        self.made.entry["water"] = {"clarity": clarity, "tint": tint}


class FarPipeline(_GroundPipeline):
    """One level alone, which is only ever seen."""

    def __init__(self, job: TileJob, tiles: Sequence[Surface]) -> None:
        super().__init__(job)
        self.tiles = tiles

    def shape(self) -> None:
        """Its tiles have it."""

    def source(self) -> None:
        self.whole = merged(self.tiles)

    def topology(self) -> None:
        self._add(Level("far", self.whole, FAR_SHARE, as_carried))

    bake = lods = colliders = shape


def forge_ground(job: TileJob, cores: int) -> Outcome:
    pipeline = TilePipeline(job, job.given) if isinstance(job.given, Plot) else FarPipeline(job, job.given)
    return pipeline.outcome(cores)
