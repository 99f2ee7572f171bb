"""These need an adapter. Mesa's software one will do."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hecton
from hecton import InputError
from hecton.ai.swarm.fish import CELL_CAPACITY, FISH, SHOALS
from hecton.data.black_box import Fault
from tests.ai import tank
from tests.ai.swarm import reef
from tests.ai.swarm.reference import alarm_of, check_step, hunted, neighbours_of

# At (0, 0, 8), looking along -z, with a quarter turn of view, from 1 to 9 m.
CAMERA = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -9 / 8, 9 - 9 / 8], [0, 0, -1, 8]])


def frame(swarm, gpu, seconds=1 / 30, camera=None):
    swarm.step(seconds)
    gpu.step(seconds, camera)


def one_school(device, count, **options):
    swarm = hecton.Swarm(0)
    swarm.set_school(0, (0, 0, 0), count, 6)
    gpu = hecton.GpuSwarm(swarm, count, device, **options)
    frame(swarm, gpu)
    return swarm, gpu


def test_steps_match_the_cpu_and_brute_force(device):
    cpu, source = hunted(2000), hunted(0)
    gpu = hecton.GpuSwarm(source, 2000, device)
    for frames in (3, 10, 30):
        for _ in range(frames):
            cpu.step()
            frame(source, gpu)
        before = cpu.fish()
        for number, shoal in enumerate(cpu._arena.view(SHOALS)):
            if shoal["count"]:
                own = before[before["state"] & 31 == number]
                device.queue.write_buffer(gpu.fish_buffer, int(shoal["first"]) * FISH.type.size, own)
        cpu.step()
        frame(source, gpu)
        ours, theirs = gpu.fish(), cpu.fish()
        check_step(before, ours, source._arena)
        same = neighbours_of(ours) == neighbours_of(theirs)
        assert same.mean() > 0.995 and (ours["state"] & 255 == theirs["state"] & 255).all()
        np.testing.assert_allclose(ours["velocity"][same], theirs["velocity"][same], atol=1e-4)
        np.testing.assert_allclose(alarm_of(ours[same]), alarm_of(theirs[same]), atol=3e-4)


def test_culling_lists_the_fish_in_the_frustum(device):
    swarm, gpu = one_school(device, 3000, vertices=36, fish_radius_m=0)
    frame(swarm, gpu, camera=CAMERA)
    x, y, z = (gpu.fish()["position"] - (0, 0, 8)).T
    inside = np.flatnonzero((np.maximum(abs(x), abs(y)) <= -z) & (z <= -1) & (z >= -9))
    assert 500 < len(inside) < 2500
    assert np.frombuffer(device.queue.read_buffer(gpu.indirect_buffer), "u4").tolist() == [36, len(inside), 0, 0, 0]
    assert sorted(np.frombuffer(device.queue.read_buffer(gpu.visible_buffer), "u4")[: len(inside)]) == inside.tolist()


def test_the_manual_draws_fish_from_the_buffers(device):
    swarm, gpu = one_school(device, 40, vertices=3)
    texture = device.create_texture(size=(256, 256, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC")
    page = (Path(__file__).parents[3] / "docs/swarms.md").read_text("utf-8")
    code = re.search(r"### Drawing.*?```python\n(.*?)```", page, re.S)[1]
    exec(
        code, {"np": np, "device": device, "swarm": swarm, "gpu": gpu, "camera": CAMERA, "view": texture.create_view()}
    )
    picture = np.frombuffer(
        device.queue.read_texture({"texture": texture}, {"bytes_per_row": 1024}, (256, 256, 1)), "u1"
    )
    rows, columns = np.nonzero(picture.reshape(256, 256, 4)[..., 0])
    clip = np.c_[gpu.fish()["position"], np.ones(40)] @ CAMERA.T
    places = 128 + 128 * clip[:, :2] / clip[:, 3:] * (1, -1)
    apart_m = (np.linalg.norm(np.c_[columns, rows][:, None] - places, axis=2) - 1) * clip[:, 3] / 128
    assert len(rows) > 20 and apart_m[:, clip[:, 3] > 0.7].min(1).max() < 0.5  # a fish is 0.3 m long


def test_a_frame_reads_nothing_back_and_sends_only_what_changed(device, monkeypatch):
    world = tank.world()
    world.set_school(0, (80, 16, 50), 300, 4)
    gpu = hecton.GpuSwarm(world, 300, device)
    with monkeypatch.context() as patch:
        patch.setattr(type(device.queue), "read_buffer", None)
        patch.setattr(type(gpu.fish_buffer), "map_sync", None)
        for _ in range(3):
            world.step()
            gpu.step()
    assert [len(records) for records in gpu.uploads] == [1, 1, 0]
    assert sum(records["byte_count"].sum() for records in gpu.uploads) < 512
    world.set_voxels((81, 10, 44), (7, 12, 12), True)
    world.step()
    gpu.step()
    assert 0 < gpu.uploads[2]["byte_count"].sum() < gpu._buffers["terrain"].size
    solid = tank.level().solid()
    solid[81:88, 10:22, 44:56] = True
    assert reef.stranded(gpu.fish(), solid, 32) == 0


def test_overflow_and_nan_are_shed_and_kept_in_the_black_box(device, tmp_path, run_cli):
    swarm, gpu = one_school(device, 500)
    for _ in range(305):
        frame(swarm, gpu)
    fish = gpu.fish()
    fish["position"], fish["velocity"][7] = 0.01, np.nan
    device.queue.write_buffer(gpu.fish_buffer, 0, fish)
    frame(swarm, gpu)
    assert gpu.dropped == 500 - CELL_CAPACITY
    for _ in range(3):
        frame(swarm, gpu)
    notes = gpu.black_box()
    assert notes["frame"].tolist() == list(range(11, 311)) and (notes["moved"] == 500).all()
    assert notes["faults"][-4] == Fault.NOT_FINITE and not notes["faults"][:-4].any()
    assert np.isfinite(gpu.fish()["velocity"]).all() and (gpu.fish()["id"] == np.arange(500)).all()
    assert "NaN" in run_cli("inspect", gpu.dump(tmp_path)).stdout


def test_fish_stay_in_the_water(device):
    swarm = hecton.Swarm(0, reef.level())
    swarm.set_school(0, reef.CENTRE, 200, 5)
    gpu = hecton.GpuSwarm(swarm, 200, device)
    reef.check_long_run(swarm, lambda seconds: frame(swarm, gpu, seconds), gpu.fish, 1200)


def test_a_source_has_one_set_of_fish(device):
    for source in (hecton.Swarm(10), one_school(device, 10)[0]):
        with pytest.raises(InputError, match="fish=0"):
            hecton.GpuSwarm(source, 10, device)


@pytest.mark.skipif(sys.platform != "linux", reason="hides the Vulkan drivers")
def test_no_adapter_is_one_clear_line(tmp_path):
    hidden = dict.fromkeys(
        ("VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"), str(tmp_path / "no")
    )
    command = [sys.executable, "-m", "hecton", "dive", "--swarm", "gpu", "--out", tmp_path / "out"]
    done = subprocess.run(command, env=os.environ | hidden, capture_output=True, text=True)
    assert done.returncode == 2 and "no graphics adapter" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()
