"""Makes gallery.md and its pictures, from every built-in recipe.

python docs/gallery.py             # everything
python docs/gallery.py kelp        # the page, and only this recipe's picture
"""

import io
import sys
from pathlib import Path

from gallery_scenes import base_picture, seabed_picture
from PIL import Image

from hecton.forge import AssetSpec, preview
from hecton.forge.registry import find_recipe, recipe_names

DOCS = Path(__file__).parent
SIZE_PX = 640
HEADINGS = {
    "fauna": "Fauna",
    "flora": "Flora",
    "coral": "Coral",
    "geology": "Geology",
    "module": "Modules",
    "wreckage": "Wreckage",
    "equipment": "Equipment",
}
VIEWS = {"grazer_ray": (30, 35), "reef_arch": (20, 12), "stalker": (48, 14)}
VIEWS |= {"corridor": (55, 18, 1.1), "airlock": (24, 12), "pipe_junction": (62, 18), "hull_wreck": (128, 15, 1.12)}
VIEWS |= {"plate_coral": (35, 32, 1.05)}
VIEWS |= {"drop_pod": (32, 12, 1.05), "cutter": (68, 14, 1.1), "scanner": (138, 20), "oxygen_tank": (22, 12, 1.05)}
BASE = """## A base

Junctions, corridors and airlocks, each with its own seed and label, placed by their sockets alone.

![An assembled base](images/base.jpg)
"""
POSES = {"den_eel": "swim:0.2", "stalker": "swim:0.6"}
INTRODUCTION = """# Gallery

Every built-in recipe, with seed 1 and its default parameters, at middle quality. Each picture shows studio light, the
far side under water, and clay. `python docs/gallery.py` makes this page, and `hecton forge NAME --preview out.png`
makes one such picture. [Nature recipes](recipes-nature.md) and [manufactured recipes](recipes-manufactured.md) list the
parameters. The seabed is shown as it is used, with tiles of six seeds side by side.
"""


def picture(name: str) -> Image.Image:
    if name == "base":
        return base_picture()
    if name == "seabed_shelf":
        return seabed_picture(SIZE_PX)
    made = preview(AssetSpec(name, name), view=VIEWS.get(name, ()), pose=POSES.get(name), size_px=SIZE_PX)
    if made.failures:
        raise SystemExit(f"{name}: {made.failures[0]}")
    return Image.open(io.BytesIO(made.png))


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
    (DOCS / "images").mkdir(exist_ok=True)
    (DOCS / "gallery.md").write_text(page(), encoding="utf-8")
    for recipe in sys.argv[1:] or [*recipe_names(built_in_only=True), "base"]:
        picture(recipe).save(DOCS / "images" / f"{recipe}.jpg", quality=86, optimize=True, subsampling=0)
        print(recipe, flush=True)
