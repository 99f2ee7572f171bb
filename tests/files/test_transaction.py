import errno
import itertools
from pathlib import Path

import filelock
import pytest

from hecton.files import InputError, transaction
from hecton.files.ledger import prepare_folder, write_reports
from hecton.files.ownership import write_own

OLD = {"keep": b"same", "a/mesh": b"old mesh", "a/prefab": b"old prefab", "gone/file": b"gone", "lock": b"old lock"}
CHANGE = {"a/mesh": b"new mesh", "a/prefab": b"new prefab", "gone/file": None, "b/c/new": b"new", "lock": b"new lock"}
NEW = {path: data for path, data in (OLD | CHANGE).items() if data}
RENAMES = 1 + len(CHANGE)  # the journal's, and each file's


def tree(root):
    assert all(any(folder.iterdir()) for folder in root.rglob("*") if folder.is_dir()), "an empty folder was left"
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def root(tmp_path):
    transaction.commit(tmp_path, OLD)
    return tmp_path


def cut_short(root, monkeypatch, at, fault):
    """SystemExit stands for a kill, since nothing handles it."""
    replace, calls = Path.replace, itertools.count()

    def faulty(source, target):
        if next(calls) == at:
            raise fault
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises((InputError, KeyboardInterrupt, SystemExit)):
        patch.setattr(Path, "replace", faulty)
        transaction.commit(root, CHANGE)


@pytest.mark.parametrize("at", range(RENAMES))
def test_a_failure_puts_every_file_back(root, monkeypatch, at):
    cut_short(root, monkeypatch, at, PermissionError(errno.EACCES, "Permission denied"))
    assert tree(root) == OLD


@pytest.mark.parametrize("at", range(RENAMES))
def test_ctrl_c_leaves_the_old_files_or_the_new(root, monkeypatch, at):
    cut_short(root, monkeypatch, at, KeyboardInterrupt)
    assert tree(root) == (NEW if at else OLD)


@pytest.mark.parametrize("at", range(RENAMES))
def test_the_next_run_ends_what_a_kill_cut_short(root, monkeypatch, at):
    cut_short(root, monkeypatch, at, SystemExit)
    assert transaction.is_unfinished(root) == bool(at)
    transaction.recover(root)
    assert tree(root) == (NEW if at else OLD)


@pytest.mark.parametrize("at", range(1, RENAMES))
@pytest.mark.parametrize("edited", ["a/mesh", "a/prefab"])
def test_an_edit_after_a_kill_is_kept_and_the_rest_goes_back(root, monkeypatch, at, edited):
    cut_short(root, monkeypatch, at, SystemExit)
    (root / edited).write_bytes(b"mine")
    transaction.recover(root)
    assert tree(root) == OLD | {edited: b"mine"}


def test_a_stage_in_use_is_left_and_an_abandoned_one_removed(root):
    stage = root / ".hecton-0123.partial"
    with filelock.FileLock(stage / "lock"):
        (stage / "0").write_text("half")
        transaction.recover(root)
        assert (stage / "0").exists()
    transaction.recover(root)
    assert tree(root) == OLD


def test_a_journal_cannot_steer_a_rename_out_of_the_folder(root):
    (root / ".hecton-1.partial").mkdir()
    (root / ".hecton-1.partial" / "journal.json").write_text('[["../x", "keep", null, "0"]]')
    with pytest.raises(InputError, match="leaves the folder"):
        transaction.recover(root)


def test_an_edited_report_is_refused_before_the_work_and_line_ends_are_no_edit(tmp_path):
    write_reports(tmp_path, {"events.jsonl": '{"t": 1}\n', "notes.txt": "a\n"})
    (tmp_path / "notes.txt").write_bytes(b"a\r\n")
    write_reports(tmp_path, {"notes.txt": "b\n"})
    (tmp_path / "events.jsonl").write_text('{"t": 1, "seen": true}\n')
    with pytest.raises(InputError, match=r"events\.jsonl: was edited"):
        prepare_folder(tmp_path, ["notes.txt", "events.jsonl"])
    assert (tmp_path / "notes.txt").read_text() == "b\n"


def test_reports_that_came_without_their_ledger_are_known_by_their_sign(released):
    write_reports(released / "recording", dict.fromkeys(["summary.json", "events.jsonl", "capture.hcap"], "new"))
    assert (released / "recording" / "capture.hcap").read_text() == "new"
    with pytest.raises(InputError, match="was not written by Hecton"):
        prepare_folder(released, ["scenario.toml"])


@pytest.mark.parametrize(("name", "kind"), [("world.hsave", "level"), ("kit.toml", "picture"), ("kit.toml", None)])
def test_a_file_that_travels_alone_replaces_only_its_own_kind(released, name, kind):
    before = (released / name).read_bytes()
    with pytest.raises(InputError, match="left alone"):
        write_own({released / "first": b"new", released / name: b"new"}, kind)
    assert (released / name).read_bytes() == before and not (released / "first").exists()
