import json

import pytest
from distributed import LocalCluster

from hecton.api.dive import dive
from hecton.files import InputError
from tests.browser import probed


def summary_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def first(run_cli, tmp_path_factory):
    """The main job, run as a new user would: no arguments, in an empty folder."""
    folder = tmp_path_factory.mktemp("first dive é")
    return folder / "out" / "dive", summary_of(run_cli("dive", "--json", cwd=folder))


def test_the_main_job_gives_the_documented_keys_and_events(first):
    out, summary = first
    assert summary["outcome"] in ("returned", "died")
    assert summary["allocations"] == 0
    assert summary["director"].keys() >= {"cadence_hz", "token_budget", "phase_seconds"}
    assert summary["cognition"].keys() >= {"max_active", "max_admitted", "memory_capacity", "intent_seconds"}
    assert summary["navigation"].keys() >= {"requests", "failures", "shed", "path_cost"}
    assert summary["swarm"].keys() >= {"backend", "count", "dropped"}
    assert summary["fairness"]["violations"] == []
    assert json.loads((out / "summary.json").read_text())["state_hash"] == summary["state_hash"]
    lines = [json.loads(line) for line in (out / "events.jsonl").read_text().splitlines()]
    needed = {
        "phase": {"phase"},
        "spawn": {"creature", "tokens_left"},
        "intent": {"creature", "intent", "target", "cause"},
        "cue": {"creature", "cue"},
    }
    for event, keys in needed.items():
        found = [line for line in lines if line["event"] == event]
        assert found
        assert all(line.keys() >= keys for line in found)
    assert [line["t"] for line in lines] == sorted(line["t"] for line in lines)


def test_new_files_saved_and_resumed_give_the_same_dive(first, run_cli, tmp_path):
    assert run_cli("new", "reef", cwd=tmp_path).returncode == 0
    (tmp_path / "reef" / "scenario.toml").write_text(
        (tmp_path / "reef" / "scenario.toml").read_text().replace('kit = "kit.toml"', "")
    )
    assert "already exists" in run_cli("new", "reef", cwd=tmp_path).stderr
    stopped = summary_of(run_cli("dive", "reef", "--minutes", 2, "--save", "a.hsave", "--json", cwd=tmp_path))
    assert (stopped["outcome"], stopped["sim_seconds"]) == ("stopped", 120)
    assert (
        summary_of(run_cli("dive", "reef", "--load", "a.hsave", "--json", cwd=tmp_path))["state_hash"]
        == first[1]["state_hash"]
    )
    assert "saved at minute 2" in run_cli("dive", "--load", "a.hsave", "--minutes", 1, cwd=tmp_path).stderr
    assert "dive.diver" in run_cli("inspect", tmp_path / "a.hsave").stdout


def test_inspect_replays_the_capture(first, run_cli, tmp_path):
    replayed = summary_of(run_cli("inspect", first[0] / "capture.hcap", "--out", tmp_path, "--json"))
    assert (replayed["diverged_s"], replayed["ai_state_hash"]) == (None, first[1]["ai_state_hash"])
    assert replayed["fairness"] == first[1]["fairness"]
    assert (tmp_path / "report.html").is_file()


@pytest.mark.usefixtures("first")
def test_a_third_party_level(run_cli, shared, tmp_path):
    level = shared / "data" / "voxel" / "Complex.3dmap"
    summary = summary_of(run_cli("dive", "--level", level, "--out", tmp_path, "--json"))
    assert summary["outcome"] == "returned"
    assert any(task["state"] == "done" for task in summary["objectives"])


@pytest.mark.usefixtures("first")
def test_a_sweep_is_the_same_on_local_cores_and_on_a_cluster(run_cli, tmp_path):
    arguments = (
        "sweep",
        "--dives",
        3,
        "--minutes",
        4,
        "--bot",
        "reckless",
        "--bot",
        "novice",
        "--out",
        tmp_path,
        "--json",
    )
    local = summary_of(run_cli(*arguments, "--jobs", 2))
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert summary_of(run_cli(*arguments, "--scheduler", cluster.scheduler_address)) == local
    share = local["bots"]["reckless"]["shares"]["attacked"]
    assert 0 <= share["low"] <= share["value"] <= share["high"] <= 1
    assert share["high"] - share["low"] > 0.4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.toml"], "nowhere.toml: no such file"),
        (["broken.toml"], "broken.toml: is not valid TOML"),
        (["--level", "broken.3dmap"], "broken.3dmap"),
        (["--load", "broken.toml"], "not a Hecton save"),
        (["--save", "broken.toml"], "is left alone"),
        (["--bot", "wreckless"], "did you mean 'reckless'"),
        (["--out", "."], "summary.json: was not written by Hecton"),
    ],
)
def test_bad_input_is_one_line(run_cli, tmp_path, arguments, message):
    for name in ("broken.toml", "broken.3dmap", "summary.json"):
        (tmp_path / name).write_text("voxel 4 4\n[pod")
    done = run_cli("dive", *arguments, cwd=tmp_path)
    errors = [line for line in done.stderr.splitlines() if not line.startswith("[")]
    assert (done.returncode, done.stdout, len(errors)) == (2, "", 1)
    assert message in errors[0]
    assert (tmp_path / "summary.json").read_text() == "voxel 4 4\n[pod"


PROBE = """(() => {
  const slider = document.getElementById('slider'), seen = [];
  const look = () => seen.push([document.getElementById('now').textContent, document.getElementById('replay').data[5].x.at(-1)]);
  for (const frame of [0, DATA.seconds.findIndex(second => second >= 60)]) { slider.value = frame; slider.dispatchEvent(new Event('input')); look(); }
  document.querySelector('#encounters button').click();
  look();
  return {seen, why: document.getElementById('why').textContent, canvases: document.querySelectorAll('#replay canvas').length};
})()"""  # noqa: E501


def test_the_report_works_in_a_browser(first, tool, tmp_path):
    out, summary = first
    probe = probed(tool, out / "report.html", tmp_path, PROBE, ready="document.body.dataset.ready")
    start, minute, encounter = probe["seen"]
    assert f" {summary['encounters'][0]['creature']} means to " in probe["why"] and "Permit to attack" in probe["why"]
    assert probe["canvases"] > 0
    assert start[0].startswith("0:00 · buildup")
    assert minute[0].startswith("1:00")
    assert abs(minute[1] - start[1]) > 1
    minutes, seconds = encounter[0].split(" ")[0].split(":")
    assert 60 * int(minutes) + int(seconds) == pytest.approx(summary["encounters"][0]["start_s"], abs=1.1)


@pytest.mark.parametrize("options", [{"save": "out/summary.json"}, {"save": "mine.txt"}, {"dump_dir": "mine.txt"}])
def test_every_destination_is_checked_before_the_dive(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    with pytest.raises(InputError):
        dive(out="out", progress=pytest.fail, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
