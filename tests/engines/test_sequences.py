"""Random histories of one project: no id changes its meaning, no edit is lost, and no asset is half updated."""

import contextlib
import itertools
import json
import random
import re

import pytest

from hecton.api.pack import pack
from hecton.engines.references import own_id
from hecton.files import transaction
from tests.engines.games import Game
from tests.engines.test_identity import wedge

MESH_NAMES = ["rock.obj", "岩.obj", "камень.obj"]


class History:
    """Each thing has a number, which shows in the last digits of a pebble's seed, or in a wedge's height."""

    def __init__(self, game, seed, monkeypatch):
        self.game, self.random, self.monkeypatch = game, random.Random(seed), monkeypatch
        self.numbers, self.kit, self.meshes, self.renames = itertools.count(1), {}, {}, {}
        self.meanings, self.edits = {}, {}

    def forge(self):
        self.game.forge(self.kit, renames=self.renames)

    def pack(self):
        pack([self.game.folder / "scans"], into=self.game.root, quality=0, jobs=1)

    def held(self):
        lock = self.game.own / "hecton-lock.json"
        return json.loads(lock.read_text())["assets"] if lock.exists() else {}

    def is_settled(self):
        """Adding one asset and removing another in one run would be a rename, as the manual says."""
        self.renames = {old: new for old, new in self.renames.items() if old in self.held()}
        return len(self.kit) > 1 and self.kit.keys() <= self.held().keys()

    def add(self):
        if all(
            name in self.kit or name in self.renames or pin.get("left") or not pin["kit"]
            for name, pin in self.held().items()
        ):
            number = next(self.numbers)
            self.kit[f"stone{number}"] = {"seed": number}
        return self.forge

    def reseed(self):
        if self.kit:
            self.kit[self.random.choice(list(self.kit))]["seed"] += 100
            return self.forge

    def rename(self):
        if self.is_settled():
            old, new = self.random.choice(list(self.kit)), f"tor{next(self.numbers)}"
            self.kit[new], self.renames[old] = self.kit.pop(old), new
            return self.forge

    def remove(self):
        if self.is_settled():
            del self.kit[self.random.choice(list(self.kit))]
            return self.forge

    def scan(self):
        """A new mesh, or a new export of an old one."""
        file = self.game.folder / "scans" / self.random.choice("abc") / self.random.choice(MESH_NAMES)
        number = self.meshes.setdefault(file, len(self.meshes))
        wedge(file, 0.2 + 0.01 * number + self.random.uniform(0, 0.002))
        return self.pack

    def edit(self):
        kinds = (".prefab", ".tscn", ".asset", ".tres", ".png")
        if files := sorted(path for path in self.game.own.rglob("*") if path.suffix in kinds):
            file = self.random.choice(files)
            self.edits.setdefault(file, [file.read_bytes(), None])[1] = mine = file.read_bytes() + b"\nmine = 1\n"
            file.write_bytes(mine)

    def revert(self):
        for file, (theirs, _) in self.edits.items():
            file.write_bytes(theirs)
        self.edits = {}

    def killed(self, run):
        take, steps = transaction._take, iter(range(self.random.randrange(12)))

        def take_or_die(root, step):
            if root == self.game.root and next(steps, None) is None:
                raise SystemExit
            take(root, step)

        with self.monkeypatch.context() as patch, contextlib.suppress(SystemExit):
            patch.setattr(transaction, "_take", take_or_die)
            run()

    def check(self):
        assert all(file.read_bytes() == mine for file, (_, mine) in self.edits.items())
        for path in self.game.own.rglob("MANIFEST_*.json"):
            manifest = json.loads(path.read_text())
            is_mesh = manifest["generator"]["recipe"] == "pack"
            thing = int(manifest["bounds"][1][1] * 100 + 0.1) if is_mesh else f"stone {manifest['seed'] % 100}"
            (scene,) = (*path.parent.glob("*.prefab.meta"), *path.parent.glob("*.tscn"))
            assert self.meanings.setdefault(own_id(scene.read_bytes()), thing) == thing
            # A mesh or a scene that stayed behind would disagree with the manifest about the asset's shape.
            (first,) = (*path.parent.glob("MESH_*_LOD0.asset"), *path.parent.glob("MESH_*_LOD0.tres"))
            corners = manifest["lods"][0]["vertices"]
            assert re.search(rf'(m_VertexCount|"vertex_count"): {corners}\b', first.read_text())
            assert f"{manifest['lods'][0]['until_m']:g}" in scene.read_text() or self.game.engine == "unity"

    def step(self):
        moves = [self.add, self.scan] * 2 + [self.reseed, self.rename, self.remove, self.edit, self.revert]
        if run := self.random.choice(moves)():
            if self.random.random() < 0.4:
                self.killed(run)
                if self.random.random() < 0.4:
                    self.edit()
            run()
        self.check()


CASES = [(engine, seed) for seed in range(6) for engine in ("godot", "unity")]


@pytest.mark.parametrize(("engine", "seed"), [CASES[0], *(pytest.param(*c, marks=pytest.mark.slow) for c in CASES[1:])])
def test_no_id_changes_its_meaning_and_no_edit_is_lost(tmp_path, monkeypatch, engine, seed):
    history = History(Game.new(tmp_path, engine), seed, monkeypatch)
    for _ in range(16 if (engine, seed) == CASES[0] else 30):
        history.step()
    history.revert()
    history.forge()
    history.pack()
    history.check()
    assert len(history.meanings) >= len(history.held()) == len(history.kit) + len(history.meshes) > 3
