"""What users keep: every released format must go on opening, and no file may crash the process."""

import contextlib
import gzip
from pathlib import Path

import numpy as np

from hecton import InputError
from hecton.api.inspect import inspect
from hecton.data.container import unpack_container
from hecton.dive.session import Dive
from hecton.dive.state import OBJECTIVES, Outcome, Progress
from hecton.dive.summary import dive_summary
from hecton.review.capture import replay
from hecton.review.summary import world_summary
from tests.data.fuzzing import mutated


def stored(name):
    return gzip.decompress((Path(__file__).with_name("stored") / f"{name}.gz").read_bytes())


def test_a_first_release_save_opens_whole_and_plays_on():
    dive = Dive.from_bytes(stored("dive-1.hsave"), "dive-1")
    assert (dive.tick, dive.title.objectives, dive.diver["cargo"]) == (900, ["ore", "more ore"], 1)
    assert dive.arena.view(OBJECTIVES)["progress"][:2].tolist() == [Progress.CARRIED, Progress.WAITING]
    assert sorted(dive.world.creatures()["species"]) == [3, 4]
    dive.run(30 * 600)
    assert dive.outcome == Outcome.RETURNED


def test_a_first_release_capture_replays(tmp_path):
    (tmp_path / "old.hcap").write_bytes(stored("dive-1.hcap"))
    details = inspect(tmp_path / "old.hcap", tmp_path)
    assert (details["sim_seconds"], details["passed"]) == (30, True)


def test_a_save_with_good_checksums_and_bad_contents_is_refused_or_runs():
    save, random, ran = unpack_container(stored("dive-1.hsave"), "save", {"save": 1}), np.random.default_rng(3), 0
    for _ in range(150):
        with contextlib.suppress(InputError):
            dive = Dive._opened(mutated(save, random))
            dive.run(min(dive.tick + 45, 2**31))
            dive_summary(dive)
            ran += 1
    assert 20 < ran < 150


def test_a_capture_with_good_checksums_and_bad_contents_is_refused_or_replays():
    capture, random, diverged = (
        unpack_container(stored("dive-1.hcap"), "c", {"capture": 1}),
        np.random.default_rng(4),
        0,
    )
    for _ in range(40):
        with contextlib.suppress(InputError):
            again = replay(mutated(capture, random))
            world_summary(again.end, again.recording)
            diverged += again.diverged_tick is not None
    assert diverged > 5
