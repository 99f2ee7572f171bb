"""Pictures of forged assets, drawn by real Godot in Hecton's water.

`godot` and `xvfb-run` must be on PATH.
With no GPU, use the lavapipe of Mesa 26: that of 22 stalls on anisotropic filtering.
"""

import json
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from hecton.api.forge import forge
from hecton.assets import Package
from hecton.assets.arrays import area_vectors, unit
from hecton.assets.images import encode_png
from hecton.assets.model import pascal_case, stem_for
from hecton.engines import godot_scene
from hecton.forge.bake.decals import back_to_back
from hecton.forge.geometry.mesh import Mesh, join
from hecton.forge.toolkit import surface_points
from hecton.scenery import tiles
from hecton.scenery.water import water_sources

Shot = dict[str, Any]
_BANKED = {"hull_wreck": 2.0, "reef_arch": 9.0}
"""What a scene banks sand against, and how far to each side."""
_PROJECT = """config_version=5
[display]
window/size/viewport_width=64
window/size/viewport_height=64
[rendering]
lights_and_shadows/directional_shadow/size=2048
environment/ssao/half_size=false
lights_and_shadows/directional_shadow/soft_shadow_filter_quality=3
"""


def forged(kit: Path, work: Path) -> dict[str, Package]:
    """Into the Godot project `work/game`."""
    (work / "game").mkdir(parents=True, exist_ok=True)
    (work / "game" / "project.godot").write_text(_PROJECT)
    built = forge([kit], work / "out", into=work / "game")
    for asset in built.failed:
        print(asset.id, *asset.failures, sep="\n  ")
    return built.packages


def placed(package: Package, at: Sequence[float] = (0, 0, 0), turn_deg: float = 0.0) -> dict[str, Any]:
    folder = f"res://hecton/{package.family.title()}/{pascal_case(package.id)}"
    scene, smoke = f"{folder}/{stem_for(package.family, package.id)}.tscn", package.sockets[:3]
    smoke = [socket.position for socket in smoke if socket.name.startswith("Plume")]  # as a scene has it
    return {"scene": scene, "at": list(at), "turn": turn_deg, "smoke": smoke}


def heading(azimuth_deg: float, elevation_deg: float) -> np.ndarray:
    around, up = np.radians([azimuth_deg, elevation_deg])
    return np.array([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)])


def shot(
    assets: list[Any], target: np.ndarray, view: Sequence[float], away_m: float, floor: float, **more: Any
) -> Shot:
    eye = target + away_m * heading(*view[:2])
    usual = {
        "feet": [],
        "lamp": False,
        "fov": 50.0,
        "size": (640, 480),
        "murk": min(1.8, 18 / away_m),
        "reach": 2.5 * away_m + 4,
    }
    where = {
        "eye": eye.tolist(),
        "target": target.tolist(),
        "floor": floor,
        "top": 2 * target[1] - floor,
        "sun": view[0] - 50,
    }
    return {"assets": assets} | where | usual | more


def views_of(package: Package, view: Sequence[float]) -> dict[str, Shot]:
    """The whole asset, and then from 1, 5 and 30 m off its surface, by day and by lamp."""
    mesh = join(Mesh(one.positions, one.faces) for one in package.meshes())
    (low, high), toward, assets = mesh.bounds, heading(*view[:2]), [placed(package)]
    centre, swims = (low + high) / 2, package.family == "fauna" and package.id != "scavenger"
    rests = low[1] < -0.5 or package.family in ("equipment", "fauna")  # the rest are rooted at y = 0
    floor = float(low[1] - 0.05 * np.ptp(mesh.bounds) if swims else low[1] if rests else max(low[1], 0) - 0.01)
    floor += 0.35 * (package.family == "wreckage")  # it lies in the silt
    right = heading(view[0] + 90, 0)
    offsets = mesh.positions - centre
    spans = np.maximum(np.abs(offsets @ right) * 3 / 4, np.abs(offsets @ np.cross(toward, right)))
    whole_m = float((1.08 * spans / np.tan(np.radians(20)) + offsets @ toward).max())
    # The close view aims at the surface that lies nearest the middle of the picture, or a point that the view gives.
    mesh = mesh.subset(~back_to_back(mesh.positions[mesh.faces]))  # a card is mostly water
    askew = unit(area_vectors(mesh.positions, mesh.faces)) @ toward < 0.7
    aims = mesh.centres[np.argsort(np.linalg.norm(np.cross(mesh.centres - centre, toward), axis=1) + 99 * askew)[:30]]
    if len(view) > 2:
        aims = mesh.centres[[np.linalg.norm(mesh.centres - view[2:], axis=1).argmin()]]
    nearest = aims[(aims @ toward).argmax()]
    spot = surface_points(mesh, nearest + 100 * toward, -toward)[0][0]
    shots = {"whole": shot(assets, centre, view, whole_m, floor, fov=40.0, murk=min(1.8, 12 / whole_m))}
    for away_m in (1, 5, 30):
        for lamp in (False, True):
            fov = min(50.0, 70.0 * float(np.ptp(mesh.bounds, axis=0).max())) if away_m == 1 else 50.0
            shots[f"{away_m} m{' by lamp' * lamp}"] = shot(assets, spot, view, away_m, floor, lamp=lamp, fov=fov)
    low = mesh.positions[
        (mesh.positions[:, 1] < floor + 0.2) & (np.abs(mesh.positions[:, 0]) < _BANKED.get(package.id, 0))
    ]
    feet = low[np.unique(low[:, ::2] // 1.0, axis=0, return_index=True)[1], ::2]
    return {name: one | {"feet": feet.tolist()} for name, one in shots.items()}


def _add_water(folder: Path) -> None:
    shutil.copytree(Path(godot_scene.__file__).with_name("shipped"), folder, dirs_exist_ok=True)
    for stem, source in water_sources().items():
        (folder / f"{stem}.gdshaderinc").write_bytes(source)
    (folder / "waves.data").write_bytes(encode_png(tiles.waves()))
    (folder / "caustics.data").write_bytes(encode_png(np.concatenate(tiles.caustics()[..., :1])))


def drawn(work: Path, shots: Mapping[str, Shot]) -> dict[str, Image.Image]:
    game, files = work / "game", {name: work / f"shot{number}.png" for number, name in enumerate(shots)}
    shutil.copy(Path(__file__).with_name("gallery.gd"), game)
    _add_water(game / "water")
    (game / "shots.json").write_text(json.dumps([one | {"file": str(files[name])} for name, one in shots.items()]))
    godot = ["timeout", "-s", "KILL", "1500", "godot", "--path", str(game), "--audio-driver", "Dummy"]
    script = ["-s", "gallery.gd", "--quit-after", str(100 + 10 * len(shots))]  # a script that fails never quits
    for command in ([*godot, "--headless", "--import"], ["xvfb-run", "-a", *godot, *script]):
        said = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
        if "ERROR" in said:
            raise SystemExit(said[said.index("ERROR") - 200 :][:3000])
    return {name: Image.open(file).convert("RGB") for name, file in files.items()}
