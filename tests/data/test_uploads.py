import math
import tracemalloc

import numpy as np
import pytest

from hecton.data import U32, Boundary, Buffer, Fallback, Fault, Float3, Phase, Record, Uploader, Vault


class Fish(Record, boundaries=Boundary.HOT | Boundary.GPU):
    position: Float3
    colour: U32


COUNT = 100_001
FISH = Buffer(130, "fish", Fish, capacity=COUNT, owner="school", writer=Phase.HOST)


class Rig:
    def __init__(self, quality=1.0, **options):
        self.vault, self.gpu = Vault([FISH], quality=quality), bytearray(b"?" * 16 * COUNT)
        self.owner = self.vault.owner("school")
        with self.owner.write(FISH) as fish:
            fish.resize(COUNT)
        self.uploader = Uploader(self.vault, FISH, self.send, target="fish", render_owner="water", **options)
        while not self.in_step():
            self.frame()

    def send(self, offset, data):
        memoryview(self.gpu)[offset : offset + len(data)] = data

    def frame(self, where=None):
        if where is not None:
            with self.owner.write(FISH) as fish:
                fish["position"][where] += 1
        self.vault.end_frame()
        return self.uploader.flush()

    def in_step(self):
        return self.gpu == self.vault.read(FISH).copy().tobytes()


def test_clustered_changes_upload_as_few_small_ranges():
    rig = Rig()
    records = rig.frame(np.r_[100:600, 50_000:50_499, COUNT - 1])
    assert len(records) == 3 and records["byte_count"].sum() < 0.05 * 16 * COUNT
    assert rig.in_step() and len(rig.frame()) == 0


def test_budget_is_kept_and_no_page_starves():
    rig = Rig(budget_bytes=400_000)
    for _ in range(5):
        assert 0 < rig.frame(slice(None))["byte_count"].sum() <= 400_000
    assert np.frombuffer(rig.gpu, Fish.layout.dtype)["position"].min() >= 1


def test_hold_sends_all_or_nothing():
    rig = Rig(budget_bytes=600_000, fallback=Fallback.HOLD)
    assert [rig.frame(slice(None))["byte_count"].sum() for _ in range(3)] == [0, 0, 16 * COUNT]


def test_marks_alone_decide_when_comparing_is_off():
    rig = Rig(compare=False)
    assert len(rig.frame(7)) == 0
    rig.uploader.mark(7, 8)
    assert len(rig.frame()) == 1 and rig.in_step()


@pytest.mark.parametrize(("quality", "uploads"), [(0.0, 3), (1.0, 12)])
def test_quality_sets_the_cadence(quality, uploads):
    rig = Rig(quality)
    assert sum(len(rig.frame(0)) for _ in range(12)) == uploads


def test_nan_never_reaches_the_gpu():
    rig = Rig()
    rig.vault._keeper.arena.view(FISH)[:2] = [((math.nan, 0, 0), 1), ((2, 0, 0), 0xFFFFFFFF)]
    assert rig.frame()["not_finite"].tolist() == [1]
    assert np.frombuffer(rig.gpu, Fish.layout.dtype, 2)["position"][:, 0].tolist() == [0, 2]
    assert rig.vault.faults == Fault.NOT_FINITE


def test_no_staging_is_allocated():
    rig = Rig()
    rig.uploader.mark(0, COUNT)
    rig.vault.end_frame()
    tracemalloc.start()
    sent = rig.uploader.flush()["byte_count"].sum()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sent == 16 * COUNT and peak < 16_000
