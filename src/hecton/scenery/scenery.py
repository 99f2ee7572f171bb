"""Making a stage's scenery, once."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hecton.assets import Package, looks
from hecton.assets import scenery as stored
from hecton.assets.arrays import Array
from hecton.assets.scenery import CARD_PIXELS, CARD_VIEWS, CHUNK, Scenery
from hecton.files import Progress, silent
from hecton.machine import cache_dir
from hecton.scenario.stage import Stage
from hecton.scenery import tiles
from hecton.scenery.beds import Beds
from hecton.scenery.cards import portraits
from hecton.scenery.dressing import Dresser, solid_stands
from hecton.scenery.ground import Ground
from hecton.scenery.plots import Plot, Survey
from hecton.scenery.sounds import sounds
from hecton.terrain import biomes

KEPT = 6
"""How many files of scenery stay in the cache."""
CHUNK_M = 24.0


def dressed_tile(plot: Plot) -> tuple[Array, Array, Array, Array]:
    """One tile's vertices, paint, faces and stands, as `Scenery` has them."""
    ground = Ground(plot)
    points, faces = ground.skin()
    dresser, normals = Dresser(ground, points, faces), ground.normals(points)
    stands = dresser.stands()
    paint = Beds(ground, points, normals).paint(dresser.shade(stands, points))
    return np.hstack([points, normals]).astype(np.float32), paint, faces, stands


def in_chunks(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """The faces in order of the cubes that hold them, and those `CHUNK`s, which a viewer culls."""
    keys = np.unique(vertices[faces[:, 0], :3] // CHUNK_M @ (2.0**32, 1.0, 2.0**16), return_inverse=True)[1]
    faces, counts = faces[np.argsort(keys, kind="stable")], np.bincount(keys)
    chunks = np.zeros(len(counts), CHUNK)
    for chunk, first, count in zip(chunks, np.cumsum(counts) - counts, counts, strict=True):
        points = vertices[faces[first : first + count].ravel(), :3]
        low, high = points.min(axis=0), points.max(axis=0)
        chunk["centre"], chunk["radius"] = (low + high) / 2, np.linalg.norm(high - low) / 2
        chunk["first"], chunk["count"] = first, count
    return faces.astype(np.uint32), chunks


def ripple_way(stage: Stage) -> Array:
    """The way of the current that moves the most water."""
    flows = [np.prod(np.subtract(c.high, c.low)) * np.array(c.velocity_m_s[::2]) for c in stage.settings.currents]
    way = max([np.array([3.7e-7, 9.3e-7]), *flows], key=lambda flow: float(np.hypot(*flow)))
    return np.asarray(way / np.hypot(*way), np.float32)


def make_scenery(stage: Stage, packages: Mapping[str, Package]) -> Scenery:
    survey, pages, waves = Survey(stage, packages), looks.Pages(), sounds()
    vertices, paint, faces, loose = zip(*(dressed_tile(survey.plot(tile)) for tile in survey.tiles(1)), strict=True)
    firsts, ground = np.cumsum([0, *map(len, vertices)]), np.concatenate(vertices)
    ground_faces, chunks = in_chunks(
        ground, np.concatenate([own + first for own, first in zip(faces, firsts, strict=False)])
    )
    stands = np.concatenate([solid_stands(stage.placements, list(packages)), *loose])
    blank = np.zeros((CARD_PIXELS, CARD_VIEWS * CARD_PIXELS, 4), np.uint8)
    (glyphs, advances), (rock, crusts) = tiles.glyphs(), tiles.reef()
    return Scenery(
        assets=np.array(list(packages)),
        stands=stands,
        cards=np.vstack(
            [portraits(p, pages) if n in stands["asset"] else blank for n, p in enumerate(packages.values())]
        ),
        ground=ground,
        paint=np.concatenate(paint),
        ground_faces=ground_faces,
        chunks=chunks,
        ripples=ripple_way(stage),
        sand=tiles.sand(),
        rock=rock,
        crusts=crusts,
        strata=tiles.strata(),
        waves=tiles.waves(),
        caustics=tiles.caustics(),
        glyphs=glyphs,
        advances=advances,
        sound_names=np.array(list(waves)),
        sound_ends=np.cumsum([len(wave) for wave in waves.values()]),
        sound_samples=np.concatenate(list(waves.values())),
    )


def cached_scenery(stage: Stage, packages: Mapping[str, Package], progress: Progress = silent) -> Scenery:
    """It is made again when the scenario, its level, a package or this code has changed."""
    digest = hashlib.sha256(stage.settings.model_dump_json().encode() + np.packbits(stage.level.water()).tobytes())
    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(stored.__file__), Path(looks.__file__)]
    sources += sorted(biomes.TABLE.parent.glob("[a-z]*.*"))
    sources += filter(None, [stage.scenario.beside(stage.settings.terrain.biome_map)])
    for path in (*sources, *(package.manifest_path for package in packages.values())):
        digest.update(path.read_bytes())
    path = cache_dir() / "scenery" / f"{digest.hexdigest()[:24]}.npz"
    if found := Scenery.read(path):
        return found
    progress("dressing the level")
    scenery = make_scenery(stage, packages)
    scenery.write(path)
    for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-KEPT]:
        old.unlink(missing_ok=True)
    return scenery
