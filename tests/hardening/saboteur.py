"""Runs a command again and again over the output of an earlier one, with a fault at each of its writes in turn.

python saboteur.py FOLDER STRIDE '["first", "command"]' '["second", "command"]'

Each run is a fork of this process, which has already loaded and compiled all that the command needs.
"""

import errno
import functools
import itertools
import json
import os
import re
import resource
import shutil
import signal
import sys
import time
import traceback
from pathlib import Path

from hecton.cli.main import main
from hecton.forge.asset_pipeline import run_job
from hecton.forge.kit import build

EXITS = {"full disk": {0, 2}, "read-only": {0, 2}, "Ctrl-C": {130}, "kill": {-signal.SIGKILL, -signal.SIGXFSZ}}
WHOLES = (r"out/(?!.*index.html)", r"a\.hsave", "two/")
"""Files that change together: an output folder apart from its gallery, a save with its backup, and a new scenario."""
WRITING = os.O_WRONLY | os.O_RDWR


class Saboteur:
    def __init__(self, folder):
        self.folder, self.fault, self.at, self.steps, self.busy = folder, None, -1, [], False
        sys.addaudithook(self.watch)

    def watch(self, event, arguments):
        if not self.busy or event not in ("open", "os.rename", "os.remove") or isinstance(arguments[0], int):
            return
        if event == "open" and not arguments[2] & WRITING:
            return
        if not Path(os.fsdecode(arguments[0])).absolute().is_relative_to(self.folder):
            return
        self.steps.append(event)
        if self.fault == "read-only" and len(self.steps) > self.at:
            raise PermissionError(errno.EACCES, "Permission denied", str(arguments[0]))
        if len(self.steps) - 1 == self.at:
            self.strike(event)

    def strike(self, event):
        if event == "open" or self.fault == "full disk":
            # The fault comes once seven bytes of the file are written.
            handlers = {"full disk": signal.SIG_IGN, "Ctrl-C": signal.default_int_handler, "kill": signal.SIG_DFL}
            signal.signal(signal.SIGXFSZ, handlers[self.fault])
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (7, 7))
        else:
            signal.raise_signal(signal.SIGKILL if self.fault == "kill" else signal.SIGINT)

    def here(self, command):
        """The exit code of a run in this process, with a clock that makes its timings repeatable."""
        os.chdir(self.folder)
        sys.argv, self.steps, self.busy = ["hecton", *command], [], True
        time.perf_counter = functools.partial(next, itertools.repeat(1.0))
        try:
            main()
        except SystemExit as stop:
            return stop.code or 0
        finally:
            self.busy = False

    def forked(self, command, fault=None, at=-1):
        """The text and the exit code of a run in a child."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            os.dup2(writing, 1)
            os.dup2(writing, 2)
            self.fault, self.at, code = fault, at, 70
            try:
                code = self.here(command)
            except BaseException:
                traceback.print_exc()
            os._exit(code)
        os.close(writing)
        with os.fdopen(reading, errors="replace") as said:
            return said.read(), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def files(self):
        """What a user sees, which is all but hidden files."""
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return {str(path): (self.folder / path).read_bytes() for path in paths if "/." not in f"/{path}"}

    def restore(self, copy):
        shutil.rmtree(self.folder)
        shutil.copytree(copy, self.folder)


def forge_once():
    """A fault is in the writing, so each asset need only be forged once."""
    outcomes = {}

    def remembered(job, cores):
        key = repr((job.order, job.seed, job.parameters))
        if key not in outcomes:
            outcomes[key] = run_job(job, cores)
        return outcomes[key]

    build.run_job = remembered


def _is_whole(part, left, old, new):
    found, *states = (
        {name: data for name, data in files.items() if re.match(part, name)} for files in (left, old, new)
    )
    return found in states


def problems(saboteur, stride, first, second):
    copy = saboteur.folder.with_name("before")
    assert saboteur.here(first) == 0
    shutil.copytree(saboteur.folder, copy)
    old = saboteur.files()
    assert saboteur.here(second) == 0
    new, steps = saboteur.files(), saboteur.steps
    assert new != old
    trials = [(fault, at) for at, step in enumerate(steps) for fault in EXITS if fault != "full disk" or step == "open"]
    for fault, at in trials[::stride]:
        saboteur.restore(copy)
        said, code = saboteur.forked(second, fault, at)
        left, where = saboteur.files(), f"{fault} at write {at} ({steps[at]})"
        if "Traceback" in said or code not in EXITS[fault] | {0} or (code == 2 and "error: " not in said):
            yield f"{where}: exit {code}: {said[-600:]}"
        if code == 0 and left != new:
            yield f"{where}: it claimed to succeed"
        for name in left.keys() | (old.keys() & new.keys()):
            if name not in left or left[name] not in (old.get(name), new.get(name)):
                yield f"{where}: {name} is lost or torn"
        if fault in ("Ctrl-C", "full disk") and not all(_is_whole(part, left, old, new) for part in WHOLES):
            yield f"{where}: it left some files old and some new"
        said, code = saboteur.forked(second)
        if litter := [*saboteur.folder.rglob("*.partial"), *saboteur.folder.rglob("drafts")]:
            yield f"{where}: running it again left {litter[0]}"
        healed = saboteur.files()
        unlike = [name for name in healed.keys() | new.keys() if healed.get(name) != new.get(name)]
        if code or [name for name in unlike if not name.endswith(".previous")]:
            yield f"{where}: running it again gave exit {code}, and the wrong {unlike[:3]}: {said[-600:]}"
    print(f"\nTRIALS {len(trials[::stride])}")


if __name__ == "__main__":
    folder, stride, *commands = sys.argv[1:]
    forge_once()
    found = list(problems(Saboteur(Path(folder)), int(stride), *map(json.loads, commands)))
    sys.exit("\n".join(found) or 0)
