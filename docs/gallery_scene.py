"""Draws a scenario in Godot and in `play`, from the same cameras. It needs what gallery_godot.py does.

python docs/gallery_scene.py FOLDER [SCENARIO]    # FOLDER gets a Godot project, and NAME-godot.png and NAME-play.png
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from hecton.api.play import build_presenter
from hecton.api.starter import starter_game
from hecton.dive.session import Dive
from hecton.files import silent
from hecton.play.presenter import Shown
from hecton.play.view import FOV_DEG, angles
from hecton.scenario.description import load_scenario

SIZE = (1280, 720)
CAMERAS = {  # the eye, and what it looks at
    "First-20": {
        "arch": ((-4, -9.4, -94.1), (3, -8.2, -78)),
        "shoal": ((-16.5, -8.6, -92.5), (-4, -8.0, -83)),
        "pod": ((3, -6.5, -94), (0, -5, -104)),
        "eaves": ((-46, -11, -28), (-62, -11.5, -12)),
        "larder": ((-59, -21, 32.4), (-69, -22.5, 36.5)),
        "brink": ((52, -42, 76), (38, -39, 52)),
        "wreck": ((35.3, -53, 74.1), (24, -54, 84)),
    },
    "Long Shelf": {
        "gate": ((6, -13, -360), (-2, -13, -327)),
        "gullet": ((-262, -50, -272), (-285, -52, -200)),
        "sentinels": ((0, -62, 118), (22, -66, 162)),
        "undercroft": ((131, -65, 40), (120, -66, 20)),
    },
}


def drawn_by_play(scenario, cameras, folder):
    presenter = build_presenter(scenario, 0.45, None, silent)
    presenter.follow(Dive.start(presenter.stage, "cautious", 1, 0.45))
    for name, (eye, subject) in cameras.items():
        camera = presenter.planner.camera(np.array(eye, float), *angles(np.subtract(subject, eye)), SIZE[0] / SIZE[1])
        for _ in range(20):  # for the fish to spread out
            presenter.step_fish(camera, 0.1)
            plan = presenter.frame(camera, 0.1, Shown(hud=False))
        Image.fromarray(presenter.renderer.picture(plan, SIZE)).save(folder / f"{name}-play.png")


def drawn_by_godot(scene, cameras, folder):
    game = folder / "game"
    shutil.copy(Path(__file__).with_suffix(".gd"), game)
    shots = [
        {"eye": eye, "subject": subject, "fov": FOV_DEG, "file": str(folder / f"{name}-godot.png")}
        for name, (eye, subject) in cameras.items()
    ]
    (game / "shots.json").write_text(json.dumps({"scene": scene.relative_to(game).as_posix(), "shots": shots}))
    godot = ["timeout", "-s", "KILL", "1500", "godot", "--path", str(game), "--audio-driver", "Dummy"]
    subprocess.run([*godot, "--headless", "--quiet", "--import"], check=True)
    subprocess.run(["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", *godot, "-s", "gallery_scene.gd"], check=True)


if __name__ == "__main__":
    work, source = Path(sys.argv[1]).resolve(), (sys.argv[2:] or ["normal"])[0]
    loaded = load_scenario(source)
    written = starter_game(source, work / "game")
    drawn_by_play(loaded, CAMERAS[loaded.settings.name], work)
    drawn_by_godot(written.scene.resolve(), CAMERAS[loaded.settings.name], work)
