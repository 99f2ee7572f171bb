import json
import math

import numpy as np

from hecton.api.play import build_presenter
from hecton.dive.session import Dive
from hecton.files import silent
from hecton.play.presenter import Shown
from hecton.scenario.description import load_scenario

SCENARIO = """
terrain = { size_m = 320, shallow_m = 12, deep_m = 14, relief_m = 1 }
level = { tile_m = 32 }
pod = { at = [0, -4, -22] }
resources = [{ name = "copper", at = [0, -4, -16] }]
"""


def test_a_tiled_world_shows_its_ground_wherever_the_eye_goes(lagoon, device, tmp_path):
    (tmp_path / "scenario.toml").write_text(f"kit = {json.dumps(str(lagoon / 'kit.toml'))}{SCENARIO}")
    presenter = build_presenter(load_scenario(tmp_path), 0.0, 1, silent)
    presenter.follow(Dive.start(presenter.stage, "cautious", 1, 0.45))
    for x in (-140, 140):
        floor = presenter.stage.seabed.height_at(x, x)
        camera = presenter.planner.camera(np.array([x, floor + 4, x]), 0.0, -0.45 * math.pi, 1.0)
        picture = presenter.renderer.picture(presenter.frame(camera, 0.1, Shown(hud=False)), (64, 64))
        red, _, blue = picture[..., :3].mean(axis=(0, 1))
        assert red > 0.6 * blue  # sand; open water has almost no red
