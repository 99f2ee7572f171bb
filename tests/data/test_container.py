import pytest

from hecton.data.container import Section, pack_container, unpack_container
from hecton.files import InputError

RAW = pack_container("save", 2, [Section("a", b"hello", 7), Section("empty", b""), Section("b", bytes(range(70)))])


def test_round_trip():
    opened = unpack_container(RAW, "f", {"save": 2})
    assert (bytes(opened.data("a")), opened.sections["a"].tag, opened.version) == (b"hello", 7, 2)
    assert opened.array("b", "u1").tolist() == list(range(70))


def test_every_truncation_and_every_flipped_byte_is_refused():
    for index in range(len(RAW)):
        for damaged in (RAW[:index], RAW[:index] + bytes([RAW[index] ^ 4]) + RAW[index + 1 :]):
            with pytest.raises(InputError):
                unpack_container(damaged, "f", {"save": 2})


@pytest.mark.parametrize(("newest", "cause"), [({"save": 1}, "upgrade"), ({"level": 2}, "is a save file")])
def test_newer_and_foreign_files_are_named(newest, cause):
    with pytest.raises(InputError, match=cause):
        unpack_container(RAW, "f", newest)
