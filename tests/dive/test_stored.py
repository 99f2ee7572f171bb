"""No file may crash the process, on its way through an upgrade or after."""

import contextlib

import numpy as np

from hecton import InputError
from hecton.data.saves import read_save
from hecton.dive.session import Dive
from hecton.dive.summary import dive_summary
from tests.data.fuzzing import mutated


def test_a_save_with_good_checksums_and_bad_contents_is_refused_or_runs(released):
    save, random, ran = read_save(released / "dive.hsave"), np.random.default_rng(3), 0
    for _ in range(150):
        with contextlib.suppress(InputError):
            dive = Dive._opened(mutated(save, random))
            dive.run(min(dive.tick + 45, 2**31))
            dive_summary(dive)
            ran += 1
    assert 20 < ran < 150
