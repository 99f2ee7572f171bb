"""Running a few lines of GDScript in real Godot."""

import os
import re
import subprocess

_DRIVERS = {"forward_plus": "vulkan", "gl_compatibility": "opengl3"}


def run_godot(tool, project, body, draws=False, renderer="forward_plus"):
    """Imports the project, then runs `body` in a `SceneTree`. Godot exits with 0 after most errors."""
    (project / "check.gd").write_text(
        f"extends SceneTree\n\nfunc _initialize():\n\tawait process_frame\n{body}\tquit()\n", "utf-8"
    )
    godot, screen = [tool("godot"), "--path", project], [tool("xvfb-run"), "-a"] if draws else []
    godot = ["timeout", "--signal=KILL", "400", *godot]
    # Mesa's software renderers all but hang on anisotropic filtering.
    (project / "override.cfg").write_text("[rendering]\ntextures/default_filters/anisotropic_filtering_level=0\n")
    home = {f"XDG_{kind}_HOME": str(project.parent / "godot-home") for kind in ("DATA", "CONFIG", "CACHE")}
    drawing = ["--audio-driver", "Dummy", "--rendering-driver", _DRIVERS[renderer], "--rendering-method", renderer]
    drawing += ["--fixed-fps", "10"]  # so that what moves does not depend on how fast this machine draws
    for command in (
        [*godot, "--headless", "--import"],
        [*screen, *godot, *(drawing if draws else ["--headless"]), "-s", "check.gd"],
    ):
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=600, check=False, env=os.environ | home
        )
        said = done.stdout + done.stderr
        assert done.returncode == 0 and not re.search(r"ERROR|WARNING(?!: Could not set V-Sync)", said), said[-3000:]
    return said
