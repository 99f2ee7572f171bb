"""Making a stage's scenery, once."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hecton.assets import Package, looks
from hecton.assets import scenery as stored
from hecton.assets.scenery import CARD_PIXELS, CARD_VIEWS, Scenery
from hecton.files import Progress, silent
from hecton.machine import cache_dir
from hecton.scenario.stage import Stage
from hecton.scenery import tiles
from hecton.scenery.cards import portraits
from hecton.scenery.dressing import Dresser
from hecton.scenery.ground import drawn_floor, ground_mesh
from hecton.scenery.sounds import sounds

KEPT = 6
"""How many files of scenery stay in the cache."""


def make_scenery(stage: Stage, packages: Mapping[str, Package]) -> Scenery:
    floor = drawn_floor(stage, packages)
    ground, faces, chunks = ground_mesh(stage, floor)
    dresser, pages, waves = Dresser(stage, packages, ground, faces, floor), looks.Pages(), sounds()
    stands, blank = dresser.stands(), np.zeros((CARD_PIXELS, CARD_VIEWS * CARD_PIXELS, 4), np.uint8)
    (glyphs, advances), (rock, crusts) = tiles.glyphs(), tiles.reef()
    return Scenery(
        assets=np.array(list(packages)),
        stands=stands,
        cards=np.vstack(
            [portraits(p, pages) if n in stands["asset"] else blank for n, p in enumerate(packages.values())]
        ),
        ground=ground,
        ground_faces=faces,
        chunks=chunks,
        floor=floor,
        cover=dresser.cover(stands),
        cover_box=dresser.box,
        sand=tiles.sand(),
        rock=rock,
        crusts=crusts,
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
