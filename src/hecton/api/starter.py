"""`hecton new --godot`: a scenario as a game that can be played, and changed, in Godot."""

from pathlib import Path

from hecton.api.scene import SceneResult, scene
from hecton.engines.godot_game import MAIN_SCENE, game_files, main_scene
from hecton.files import Progress, parse_quality, silent
from hecton.files.ownership import write_own
from hecton.native.targets import require_zig
from hecton.scenario.description import load_scenario

__all__ = ["starter_game"]


def starter_game(
    scenario: Path | str,
    project: Path | str,
    *,
    quality: float | str | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> SceneResult:
    """Write the game into `project`, unless that has a different file of such a name, and the scenario's scene too."""
    root, level = Path(project), parse_quality("middle" if quality is None else quality)
    require_zig()
    write_own({root / path: text for path, text in game_files(load_scenario(scenario).settings.name).items()})
    written = scene(scenario, into=root, quality=level, jobs=jobs, progress=progress)
    write_own({root / MAIN_SCENE: main_scene(written.scene.resolve().relative_to(root.resolve()).as_posix())})
    return written
