"""The vault against plain lists."""

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from hecton.data import Buffer, DoubleBuffer, Per, Phase, StaleHandleError, Vault, VaultError

OWNED = {"capacity": Per("room"), "owner": "hold", "writer": Phase.MOTION}
ARRAYS = [Buffer(130 + number, f"array{number}", np.int32, **OWNED) for number in range(3)]
DOUBLE = DoubleBuffer(140, "double", np.int32, **OWNED)
VALUES = st.lists(st.integers(1, 99), min_size=1, max_size=5)


class VaultMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.room, self.back, self.saved, self.stale = 6, [], None, []
        self.vault = Vault([*ARRAYS, DOUBLE], {"room": self.room}, workers=2)
        self.owner = self.vault.owner("hold")
        self.lists = {buffer: [] for buffer in (*ARRAYS, DOUBLE)}
        self.handles = {buffer: self.vault.handle(buffer) for buffer in self.lists}

    def pick(self, number):
        arrays = [buffer for buffer in self.lists if buffer is not DOUBLE]
        return arrays[number % len(arrays)]

    def relocated(self, shifts):
        for buffer in self.lists:
            if buffer.slot in shifts["slot"]:
                self.stale.append(self.handles[buffer])
                self.handles[buffer], self.saved = self.vault.handle(buffer), None

    @rule(number=st.integers(0, 2), values=VALUES, by_job=st.booleans())
    def append(self, number, values, by_job):
        buffer = self.pick(number)

        def add():
            if by_job:
                self.owner.schedule(lambda view: view.append(values), writes=[self.handles[buffer]]).wait()
            else:
                with self.owner.write(self.handles[buffer]) as view:
                    view.append(values)

        if len(self.lists[buffer]) + len(values) > self.room:
            with pytest.raises(VaultError):
                add()
        else:
            add()
            self.lists[buffer] += values

    @rule(number=st.integers(0, 2), choice=st.integers(0, 255), pop=st.booleans())
    def remove(self, number, choice, pop):
        buffer = self.pick(number)
        old = self.lists[buffer]
        with self.owner.write(buffer) as view:
            if pop and old:
                shifts, new = view.swap_pop(choice % len(old)), list(old)
                new[choice % len(old)] = old[-1]
                new.pop()
            else:
                wanted = [bool(choice >> index % 8 & 1) for index in range(len(old))]
                shifts, new = view.keep(wanted), [value for value, kept in zip(old, wanted, strict=True) if kept]
        followed = old[: len(new)]
        for start, end, length in shifts[["old_index", "new_index", "length"]].tolist():
            followed[end : end + length] = old[start : start + length]
        assert followed == new
        self.lists[buffer] = new

    @rule(values=VALUES, swap=st.booleans())
    def fill_back(self, values, swap):
        with self.owner.write(DOUBLE) as view:
            view.resize(0)
            view.append(values)
        self.back = values
        if swap:
            self.owner.swap(DOUBLE)
            self.lists[DOUBLE], self.back = self.back, []

    @rule(more=st.integers(1, 20))
    def grow(self, more):
        self.room += more
        self.relocated(self.vault.grow({"room": self.room}))

    @precondition(lambda self: len(self.lists) > 2)
    @rule(number=st.integers(0, 2))
    def dispose(self, number):
        buffer, self.saved = self.pick(number), None
        self.owner.dispose(buffer)
        self.stale.append(self.handles[buffer])
        del self.lists[buffer]

    @rule()
    def compact(self):
        before = self.vault.state_hash()
        self.relocated(self.vault.compact())
        assert self.vault.state_hash() == before

    @rule(back=st.booleans())
    def snapshot_or_roll_back(self, back):
        if back and self.saved:
            self.vault.rollback(self.saved[0])
            self.lists, self.back = self.saved[1:]
        self.saved = self.vault.snapshot(), {key: list(held) for key, held in self.lists.items()}, list(self.back)

    @invariant()
    def agrees(self):
        assert {buffer: self.vault.read(self.handles[buffer]).tolist() for buffer in self.lists} == self.lists
        with self.owner.write(DOUBLE) as view:
            assert view.tolist() == self.back
        for handle in self.stale[-4:]:
            with pytest.raises(StaleHandleError):
                self.vault.read(handle)

    def teardown(self):
        self.vault.close()


TestVault = VaultMachine.TestCase
TestVault.settings = settings(max_examples=40, stateful_step_count=30)
