from typing import Annotated

import pytest

from hecton.data.law import LayoutError
from hecton.data.records import F32, F64, U32, Record, rows
from hecton.data.upgrades import Upgrade, tag_of, upgrade_record, upgrade_table
from hecton.kernel.references import Span


class Part1(Record):
    weights: Annotated[Span[F32], 2]


class Part2(Record):
    weights: Annotated[Span[F32], 4]


class Old(Record):
    parts: Annotated[Span[Part1], 2]
    gone: U32
    kept: U32
    bits: U32
    _pad0: U32


class New(Record):
    scale: F64
    parts: Annotated[Span[Part2], 3]
    party: U32
    kept: U32


TABLE = upgrade_table([Upgrade(Old, New, {"scale": 0.7, "kept": 99}, {"bits": "party"})])


def upgraded(old, available):
    new = rows(New)
    upgrade_record(TABLE, tag_of(Old), tag_of(New), old.ctypes.data, available, new.ctypes.data)
    return new[0]


def test_fields_follow_their_names_and_arrays_grow():
    old = rows(Old, gone=5, kept=6, bits=7)
    old["parts"]["weights"] = [[1, 2], [3, 4]]
    new = upgraded(old, old.nbytes)
    assert new["parts"]["weights"].tolist() == [[1, 2, 0, 0], [3, 4, 0, 0], [0, 0, 0, 0]]
    assert (new["scale"], new["kept"], new["party"]) == (0.7, 6, 7)


def test_zeros_that_a_file_left_out_are_not_taken_for_defaults():
    new = upgraded(rows(Old, kept=6), 0)
    assert (new["scale"], new["kept"]) == (0.7, 0)


def test_a_field_cannot_change_its_type_under_one_name():
    class Wider(Record):
        kept: F64

    with pytest.raises(LayoutError, match="another name"):
        upgrade_table([Upgrade(Old, Wider)])
