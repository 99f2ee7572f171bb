"""Small Unity and Godot projects, and the kit that tests forge into them."""

import json
import shutil
from functools import cache

from hecton.api.forge import forge
from tests.assets.unity_reader import documents, load
from tests.forge.samples import PEBBLE, scratch

TAG_MANAGER = """%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!78 &1
TagManager:
  serializedVersion: 3
  tags:
  - Rock
  - "R\\xE9cif"
  layers:
  - Default
  - TransparentFX
  - Ignore Raycast
  -
  - Water
  - UI
  -
  - 'Sea: floor'
  - Props
  -
  m_SortingLayers:
  - name: Default
"""
STONES = {"north": {"seed": 1}, "south": {"seed": 2}}


class Game:
    """A project, with a kit file and an output folder beside it."""

    def __init__(self, folder, engine):
        self.folder, self.engine, self.root = folder, engine, folder / "Mön jeu"
        self.own = self.root / ("Assets/Hecton" if engine == "unity" else "hecton")

    @classmethod
    def new(cls, folder, engine):
        game = cls(folder, engine)
        if engine == "unity":
            game.write("ProjectSettings/TagManager.asset", TAG_MANAGER)
            game.write("Assets/Readme.txt", "ours")
        else:
            game.write("project.godot", "config_version=5\n")
        return game

    @classmethod
    def with_stones(cls, folder, engine):
        shutil.copytree(_with_stones(engine).folder, folder, dirs_exist_ok=True)
        return cls(folder, engine)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, "utf-8")

    def kit(self, assets=STONES, head="", quality=0):
        lines = [f"quality = {quality}", head]
        for name, settings in assets.items():
            parameters = ", ".join(f"{key} = {json.dumps(value)}" for key, value in settings.items() if key != "seed")
            lines += ["[[asset]]", f"recipe = {json.dumps(PEBBLE)}", f'id = "{name}"', f"seed = {settings['seed']}"]
            lines.append(f"parameters = {{ {parameters} }}")
        (self.folder / "kit.toml").write_text("\n".join(lines), "utf-8")
        return self.folder / "kit.toml"

    def forge(self, assets=STONES, head="", quality=0, **options):
        return forge([self.kit(assets, head, quality)], self.folder / "out", into=self.root, jobs=1, **options).project

    def find(self, pattern):
        (path,) = self.root.rglob(pattern)
        return path

    def edit(self, pattern):
        path = self.find(pattern)
        path.write_bytes(path.read_bytes() + b"\n")
        return path

    def tree(self):
        """Every file's bytes, and every folder."""
        return {
            path.relative_to(self.root).as_posix(): path.is_dir() or path.read_bytes() for path in self.root.rglob("*")
        }

    def assets(self):
        """The tree without the lock."""
        return {path: data for path, data in self.tree().items() if not path.endswith("hecton-lock.json")}

    def guids(self):
        metas = list(self.root.rglob("*.meta"))
        targets = {load(meta.read_text())["guid"]: meta.with_suffix("") for meta in metas}
        assert len(targets) == len(metas)
        return targets

    def objects(self, path):
        return documents.__wrapped__(path)


@cache
def _with_stones(engine):
    game = Game.new(scratch() / f"stones-{engine}", engine)
    if engine == "godot":
        shutil.copytree(_with_stones("unity").folder / "out", game.folder / "out")
    game.forge()
    return game
