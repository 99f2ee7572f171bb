"""Makes gallery.md and its pictures, which real Godot draws from every built-in recipe.

python docs/gallery.py                     # everything
python docs/gallery.py kelp                # the page, and only this recipe's picture
python docs/gallery.py --distances kelp    # kelp.png, for judging it: from 1, 5 and 30 m, by day and by lamp
"""

import itertools
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from gallery_godot import Shot, drawn, forged, placed, shot, views_of
from PIL import Image
from scipy.spatial.transform import Rotation

from hecton.assets import Package
from hecton.forge.registry import find_recipe, recipe_names
from hecton.scenery import BUILT_IN_KIT

DOCS = Path(__file__).parent
KITS = (BUILT_IN_KIT, DOCS.parent / "examples" / "open_sea_kit.toml")
HEADINGS = {
    "fauna": "Fauna",
    "flora": "Flora",
    "coral": "Coral",
    "geology": "Geology",
    "module": "Modules",
    "wreckage": "Wreckage",
    "equipment": "Equipment",
}
VIEWS = {"reef_arch": (20, 12, 4.6, 3.6, 2.0)}
VIEWS |= {
    "corridor": (62, 14),
    "airlock": (24, 12),
    "pipe_junction": (62, 18),
}
VIEWS |= {"hull_wreck": (108, 12, 2.9, 3.9, 0.0)}
VIEWS |= {"plate_coral": (35, 32), "seabed_shelf": (35, 24), "reef_fish": (70, 10)}
VIEWS |= {
    "drop_pod": (32, 12),
    "cutter": (68, 14),
    "scanner": (138, 20),
    "oxygen_tank": (22, 12),
}
VIEWS |= {"den_eel": (50, 12, 0.0, 0.12, 0.9), "stalker": (55, 12, 0.15, 0.05, 0.62)}
VIEWS |= {
    "grazer_ray": (30, 35, 0.1, 0.1, 0.3),
    "jellyfish": (35, 5, 0.0, 0.0, 0.25),
    "leviathan": (68, 10, 1.0, 0.55, 8.7),
    "room": (125, 10, 2.7, 0.75, 2.1),
}

USUAL_VIEW, TILE_SEEDS = (35, 15), (2, 3, 4)
JOINS = (
    ("corridor", "A", 0, "B"),
    ("pipe_junction", "A", 1, "B"),
    ("airlock", "A", 2, "B"),
    ("corridor", "A", 2, "C"),
    ("room", "A", 4, "B"),
    ("airlock", "A", 0, "A"),
)
"""For each module after the first room: its recipe and socket, then the number and socket of the one that it joins."""
BASE = """## A base

Rooms, corridors, a junction and airlocks, placed by their sockets alone.

![An assembled base](images/base.jpg)
"""
INTRODUCTION = """# Gallery

Every built-in recipe at middle quality, as First-20 or [the open sea kit](../examples/open_sea_kit.toml) has it.
Godot draws each one whole, and then from one metre, in [a scene's](scene.md) water.
`python docs/gallery.py` makes this page, and
`hecton forge NAME --preview out.png` draws a recipe without an engine. [Nature recipes](recipes-nature.md) and
[manufactured recipes](recipes-manufactured.md) list the parameters.
"""


def kit_of(recipes: Sequence[str]) -> str:
    """The kits' entries for these recipes, as one kit."""
    entries = [entry for kit in KITS for entry in kit.read_text(encoding="utf-8").split("[[asset]]")[1:]]
    tile = '\nrecipe = "seabed_shelf"\n'
    entries += [f'{tile}id = "tile_{seed}"\nseed = {seed}\nparameters.ledges = {seed - 1}' for seed in TILE_SEEDS]
    return "".join(f"[[asset]]{entry}\n" for entry in entries if any(f'"{name}"\n' in entry for name in recipes))


def base(packages: Mapping[str, Package]) -> Shot:
    scene, about_face = [(packages["room"], Rotation.identity(), np.zeros(3))], Rotation.from_euler("y", np.pi)
    for name, own, number, theirs in JOINS:
        host, host_turn, host_at = scene[number]
        plug, seat = (
            next(s for s in one.sockets if s.name == key) for one, key in ((packages[name], own), (host, theirs))
        )
        turn = host_turn * Rotation.from_quat(seat.rotation) * about_face * Rotation.from_quat(plug.rotation).inv()
        scene.append((packages[name], turn, host_at + host_turn.apply(seat.position) - turn.apply(plug.position)))
    assets = [placed(one, at, turn.as_euler("yxz", degrees=True)[0]) for one, turn, at in scene]
    middle, floor = np.mean([at for _, _, at in scene], axis=0), float(packages["room"].bounds[0][1])
    return shot(assets, middle, (62, 22), 27.0, floor, fov=38.0, size=(1280, 640), murk=0.45)


def pictures(names: Sequence[str], rows: Sequence[Sequence[str]], work: Path) -> dict[str, Image.Image]:
    """For each name, these of its views in a grid."""
    needed = [*names, "strata_boulder", *(join[0] for join in JOINS if "base" in names)]  # the sand comes with any rock
    (work / "kit.toml").write_text(kit_of(needed), encoding="utf-8")
    made = forged(work / "kit.toml", work)
    packages = {one.manifest["generator"]["recipe"]: one for key, one in reversed(made.items()) if key[:5] != "tile_"}
    recipes, shots = [name for name in names if name != "base"], {"base": base(packages)} if "base" in names else {}
    for name in recipes:
        views = views_of(packages[name], VIEWS.get(name, USUAL_VIEW))
        for view in views.values() if name == "seabed_shelf" else ():  # as it is used, among tiles of other seeds
            tiles = [packages[name], *(made[f"tile_{seed}"] for seed in TILE_SEEDS)]
            view["assets"] = [
                placed(tiles[(x * x + 2 * x + 3 * z) % len(tiles)], (8 * x, 0, 8 * z))
                for x, z in itertools.product(range(-7, 5), repeat=2)
            ]
        shots |= {f"{name} {view}": views[view] for row in rows for view in row}
    seen = drawn(work, shots)
    grids = {name: np.vstack([np.hstack([seen[f"{name} {view}"] for view in row]) for row in rows]) for name in recipes}
    return {name: Image.fromarray(grids[name]) if name in grids else seen[name] for name in names}


def page() -> str:
    recipes, sections = [find_recipe(name) for name in recipe_names(built_in_only=True)], [INTRODUCTION]
    for family, heading in HEADINGS.items():
        entries = [
            f"`{recipe.name}`: {recipe.__doc__.splitlines()[0]}\n\n![{recipe.name}](images/{recipe.name}.jpg)\n"
            for recipe in recipes
            if recipe.family == family
        ]
        sections += [f"## {heading}\n", *entries] if entries else []
    return "\n".join([*sections, BASE])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:2] == ["--distances"]:
            views = [[f"{away_m} m{light}" for away_m in (1, 5, 30)] for light in ("", " by lamp")]
            for recipe, picture in pictures(sys.argv[2:], views, Path(folder)).items():
                picture.save(f"{recipe}.png")
        else:
            (DOCS / "gallery.md").write_text(page(), encoding="utf-8")
            wanted = sys.argv[1:] or [*recipe_names(built_in_only=True), "base"]
            for recipe, picture in pictures(wanted, [["whole", "1 m"]], Path(folder)).items():
                picture.save(DOCS / "images" / f"{recipe}.jpg", quality=84, optimize=True)
