"""The smallest dive, alone and with a forged rock in it."""

import shutil

from tests.forge.samples import PEBBLE

SCENARIO = '[terrain]\nsize_m = 64\n[pod]\nat = [0, -3, -20]\n[[resources]]\nname = "ore"\nat = [6, 0]\n'


def with_a_rock(folder):
    shutil.copy(PEBBLE, folder)
    (folder / "kit.toml").write_text('[[asset]]\nid = "stone"\nrecipe = "pebble.py"\n')
    prop = '[[props]]\nasset = "stone"\nat = [-15, 12]\nscale = 10\n'
    (folder / "scenario.toml").write_text(f'kit = "kit.toml"\n{SCENARIO}{prop}')
    return folder
