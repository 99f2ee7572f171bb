"""Making a stage's scenery, once."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hecton.assets import Package, looks
from hecton.assets import scenery as stored
from hecton.assets.arrays import Array
from hecton.assets.ground import NO_SURFACE
from hecton.assets.materials import GROUND
from hecton.assets.scenery import CARD_PIXELS, CARD_VIEWS, CHUNK, Scenery
from hecton.files import Progress, silent
from hecton.forge.bake.common import common_pixels
from hecton.machine import cache_dir, keep_newest
from hecton.scenario.description import ScenarioFile
from hecton.scenario.stage import Stage
from hecton.scenery import tiles
from hecton.scenery.cards import portraits
from hecton.scenery.dressing import dressing_kinds, solid_stands
from hecton.scenery.plots import Survey
from hecton.scenery.sounds import sounds
from hecton.scenery.tiling import dressed_tile, with_tiles
from hecton.terrain import biomes

KEPT = 6
"""How many files of scenery stay in the cache."""


def ripple_way(settings: ScenarioFile) -> Array:
    """The way of the current that moves the most water."""
    flows = [np.prod(np.subtract(c.high, c.low)) * np.array(c.velocity_m_s[::2]) for c in settings.currents]
    way = max([np.array([3.7e-7, 9.3e-7]), *flows], key=lambda flow: float(np.hypot(*flow)))
    return np.asarray(way / np.hypot(*way), np.float32)


def _ground_layers(packages: Mapping[str, Package], pages: looks.Pages) -> Array:
    """Those that came with the kit's rocks, which may be the user's own."""
    rocks = [package for package in packages.values() if package.family == "geology"]
    forged = pages.look(rocks[0], 1).pixels if rocks else {}
    stems = GROUND.described(2048, False).images
    images = [forged[stem] if forged.keys() >= set(stems) else common_pixels(stem, 2048) for stem in stems]
    return np.array([np.dstack([image, image[..., 0]])[..., :4] for image in images])


def make_scenery(stage: Stage, packages: Mapping[str, Package]) -> Scenery:
    survey, pages, waves = Survey(stage, packages), looks.Pages(), sounds()
    dressed = [] if stage.level.tile_m else [dressed_tile(survey.plot(tile)) for tile in survey.tiles(1)]
    solids, blank = (
        solid_stands(stage.placements, list(packages)),
        np.zeros((CARD_PIXELS, CARD_VIEWS * CARD_PIXELS, 4), np.uint8),
    )
    (glyphs, advances), shown = tiles.glyphs(), {*solids["asset"], *dressing_kinds(packages)}
    bare = Scenery(
        assets=np.array(list(packages)),
        stands=solids,
        cards=np.vstack([portraits(p, pages) if n in shown else blank for n, p in enumerate(packages.values())]),
        ground=NO_SURFACE.vertices,
        paint=NO_SURFACE.paint,
        ground_faces=NO_SURFACE.faces,
        chunks=np.zeros(0, CHUNK),
        ripples=ripple_way(stage.settings),
        layers=_ground_layers(packages, pages),
        waves=tiles.waves(),
        caustics=tiles.caustics(),
        glyphs=glyphs,
        advances=advances,
        sound_names=np.array(list(waves)),
        sound_ends=np.cumsum([len(wave) for wave in waves.values()]),
        sound_samples=np.concatenate(list(waves.values())),
    )
    return with_tiles(bare, dressed) if dressed else bare


def cached_scenery(stage: Stage, packages: Mapping[str, Package], progress: Progress = silent) -> Scenery:
    """It is made again when the scenario, its level, a package or this code has changed."""
    digest = hashlib.sha256(stage.settings.model_dump_json().encode() + stage.level.to_bytes())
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
    keep_newest(path.parent.glob("*.npz"), KEPT)
    return scenery
