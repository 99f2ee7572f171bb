"""Tuning six settings to three goals, beside random search; and how soon an edit of a species shows in a report.

Random search is given the same screening and confirmation, and tries each point on as many dives as a screening takes,
since it has no model to make a few dives count. It is stopped at the target: three times the tuner's dives.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from hecton.api.dive import last_tick
from hecton.api.new import new
from hecton.api.tune import DEFAULT_CONFIRM, tune
from hecton.files import silent
from hecton.files.workers import Workers
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble
from hecton.tuning.diving import Diver
from hecton.tuning.goals import Goal, parse_knobs
from hecton.tuning.search import SCREEN_SHARE, Search

GOALS = ["novice.died=0.05..0.15", "novice.completed=0.2..0.35", "novice.encounters=9..11"]
VARY = ["stalker.damage=0.05..0.5", "lure_angler.damage=0.05..0.5", "den_eel.damage=0.05..0.4"]
VARY += ["stalker.senses_m.acoustic=20..120", "director.difficulty=0..1", "director.tokens_per_minute=0..4"]


def random_search(most_dives):
    """Whether it met the goals, and its dives."""
    scenario, goals, random = load_scenario(), list(map(Goal.parse, GOALS)), np.random.default_rng(1)
    with Workers(2, None) as workers:
        diver = Diver(assemble(scenario), goals, 0.45, last_tick(None), workers, silent)
        search = Search(goals, parse_knobs(VARY, scenario), diver, 1, DEFAULT_CONFIRM)
        while diver.dives < most_dives:
            point, counts = random.random(len(VARY)), (DEFAULT_CONFIRM // SCREEN_SHARE, DEFAULT_CONFIRM)
            if all(search.meets(search._measure([point], count, "")[0]) for count in counts):
                return True, diver.dives
    return False, diver.dives


def seconds_to_a_report(folder):
    new(folder)
    command = [sys.executable, "-m", "hecton", "dive", ".", "--json"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    species = folder / "species.toml"
    species.write_text(species.read_text("utf-8").replace("memory_s = 18", "memory_s = 19"), "utf-8")
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print(
            f"from an edit of a species to its report: {seconds_to_a_report(Path(name)):.1f} s (target 5)", flush=True
        )
        began = time.perf_counter()
        found = tune(None, Path(name, "tuned"), goals=GOALS, vary=VARY, jobs=2).summary
        print(f"tune: met {found['met']}, {found['dives']:,} dives, {time.perf_counter() - began:.0f} s (target 600)")
        print("  " + ", ".join(f"{goal} {one['value']}" for goal, one in found["confirmed"].items()), flush=True)
        print("random search: met {}, {:,} dives".format(*random_search(3 * found["dives"])))
