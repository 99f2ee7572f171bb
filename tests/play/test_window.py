import json
import os
import subprocess
import sys
import time

import pytest

from hecton import InputError
from hecton.api.play import play
from hecton.dive.session import Dive
from hecton.dive.state import Button

HEADLESS = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


@pytest.fixture
def screen(tool):
    """The environment of a display of this test's own."""
    command = [tool("Xvfb"), "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield HEADLESS | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def test_real_keys_in_a_real_window(presenter, lagoon, screen, tool, tmp_path):
    def xdotool(*words):
        subprocess.run([tool("xdotool"), *words], env=screen, check=True, timeout=60, capture_output=True)

    def until(holds, *doing):
        """The game's state is read through its quick save."""
        for _ in range(300):
            assert game.poll() is None, game.stderr.read()
            xdotool(*doing, "key", "F5")
            time.sleep(0.2)
            if (save := tmp_path / "quick.hsave").exists() and holds(diver := Dive.load(save).diver):
                return diver
        pytest.fail("the keys had no effect")

    options = ["--quality", "0", "--size", "192x108", "--out", tmp_path, "--json"]
    command = [sys.executable, "-m", "hecton", "play", lagoon, *options]
    with subprocess.Popen(command, env=screen, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as game:
        try:
            assert any(line.rstrip().endswith("diving") for line in game.stderr)
            xdotool("search", "--sync", "--name", "Hecton: Lagoon", "windowfocus", "--sync", "mousemove", "90", "50")
            xdotool("keydown", "w")
            until(lambda diver: not diver["sheltered"])
            xdotool("keyup", "w", "key", "f", "q", "g", "F3", "mousedown", "1")
            diver = until(lambda diver: diver["held"] & Button.CUT)
            assert diver["held"] & Button.LAMP and diver["ping_tick"] and diver["decoys"] == 1
            xdotool("mouseup", "1")  # the mouse goes on moving, since a single move is now and then lost
            until(lambda now: now["facing"][1] < diver["facing"][1] - 0.05, "mousemove_relative", "0", "20")
            xdotool("key", "F9", "F10")
            printed, errors = game.communicate(timeout=120)
        finally:
            game.kill()
    assert game.returncode == 0 and "Traceback" not in errors, errors
    result = json.loads(printed)
    assert len(result["recordings"]) == 2
    (warning,) = result["warnings"]
    assert "the ore (ore_node)" in warning and "stalker" in warning and "wreck" not in warning and "fish" not in warning
    assert all(play(replay=folder, check=True).reproduced for folder in result["recordings"])
    assert play(replay=tmp_path, check=True).state_hash == result["state_hash"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display or a driver this way")
@pytest.mark.parametrize(
    ("lack", "advice"), [({}, "--shots"), ({"WGPU_BACKEND_TYPE": "Vulkan", "VK_ICD_FILENAMES": "none"}, "mesa-vulkan")]
)
def test_no_display_or_adapter_says_what_to_do(run_cli, device, tmp_path, lack, advice):
    done = run_cli("play", "--out", tmp_path, env=HEADLESS | lack)
    assert done.returncode == 2 and advice in done.stderr


def test_no_extra_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pygfx.renderers.wgpu", None)
    with pytest.raises(InputError, match=r"hecton\[play\]"):
        play(out=tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": (9, 9)}, "--size"),
        ({"check": True}, "--replay"),
        ({"replay": "nowhere"}, "no recorded dive"),
        ({"replay": "nowhere", "seed": 3}, "--seed"),
        ({"bot": "rekless"}, "reckless"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        play(**options)
