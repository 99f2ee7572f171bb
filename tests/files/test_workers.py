import os
import signal
import subprocess
import sys
import time

import dask
import pytest
from distributed import LocalCluster

from hecton.files import InputError, cluster
from hecton.files.workers import Lost, run_jobs

LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}


def square(number, _threads):
    return os._exit(3) if number < 0 else number * number


def test_a_workers_death_costs_one_job():
    found = dict(run_jobs(square, [1, -1, 2, 3], 2, None))
    assert isinstance(found.pop(-1), Lost) and found == {1: 1, 2: 4, 3: 9}


@pytest.mark.parametrize("killed", [False, True])
def test_a_script_needs_no_main_guard_and_its_workers_stop_with_it(tmp_path, killed):
    (tmp_path / "naps.py").write_text("import time\ndef nap(seconds, threads):\n    time.sleep(seconds)\n")
    (tmp_path / "script.py").write_text(
        "from hecton.files.workers import run_jobs\nfrom naps import nap\n"
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        "try:\n    for job, _ in run_jobs(nap, [0, 0, 90, 90], 2, None):\n        print(job, flush=True)\n"
        "except KeyboardInterrupt:\n    print('stopped')\n"
    )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], **options) as script:
        assert [script.stdout.readline(), script.stdout.readline()] == ["0\n"] * 2
        time.sleep(0.2)
        os.kill(script.pid, signal.SIGKILL) if killed else os.killpg(script.pid, signal.SIGINT)
        script.wait()
        said = script.communicate(timeout=60)  # a living worker would hold the pipes open
        assert said == ("stopped\n", "") or (killed and "Traceback" not in said[1])


def test_a_cluster_with_no_worker_is_announced_and_then_refused():
    said = []
    with (
        LocalCluster(n_workers=0, **LOCAL) as empty,
        dask.config.set({"distributed.scheduler.no-workers-timeout": "1500ms"}),
        pytest.raises(InputError, match=r"has had no worker for 1\.5 s"),
    ):
        list(run_jobs(square, [2], None, empty.scheduler_address, said.append))
    assert "no worker" in said[0]


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_with_another_hecton_is_refused(monkeypatch, joins_late):
    with LocalCluster(n_workers=int(not joins_late), threads_per_worker=1, **LOCAL) as other:
        ours = cluster.installation() | {"Hecton": "9.9"}
        monkeypatch.setattr(cluster, "installation", lambda: ours)
        with pytest.raises(InputError, match=r"has Hecton 0\..*, and this machine has 9\.9"):
            list(run_jobs(max, [2], None, other.scheduler_address, lambda _: other.scale(1)))


def test_a_scheduler_that_dies_is_one_line(tmp_path):
    script = """
import os, subprocess, sys, time, json
from hecton.files import InputError
from hecton.files.workers import run_jobs
command = ["-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1", "--port", "0", "--no-dashboard"]
command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at.json"]
scheduler = subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL)
while not (os.path.exists("at.json") and os.path.getsize("at.json")):
    time.sleep(0.1)
try:
    list(run_jobs(max, [2], None, json.load(open("at.json"))["address"], lambda line: scheduler.kill()))
except InputError as error:
    print(error)
finally:
    scheduler.kill()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert "stopped answering" in done.stdout and not done.stderr, done.stderr
