"""Runs that write into one folder at the same time leave each other's work alone."""

import os
import subprocess
import sys

from hecton.machine import keep_newest

WRITER = """import sys
from pathlib import Path
from hecton.files import transaction
root, name = Path(sys.argv[1]), sys.argv[2]
print(flush=True)
sys.stdin.read()
for turn in range(300):
    transaction.commit(root, {f"{name}/{turn}": name, "shared": name})
    transaction.recover(root)"""


def test_four_processes_write_into_one_folder_and_none_loses_a_file(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    runs = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name], **pipes) for name in "abcd"]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        run.stdin.close()
    for run in runs:
        with run:
            assert run.stderr.read().decode() == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == [*"abcd", "shared"]
    assert all([file.read_text() for file in (tmp_path / name).iterdir()] == [name] * 300 for name in "abcd")


def test_pruning_a_cache_passes_over_what_another_run_has_removed(tmp_path):
    (tmp_path / "old").mkdir()
    for age, name in enumerate(["newest", "new", "old/tile", "old", "oldest"]):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    keep_newest([tmp_path / "gone", *tmp_path.iterdir()], 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "newest"]
