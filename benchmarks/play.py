"""The cost of a frame of `hecton play`, and its memory over a long dive, with the cautious bot at the controls.

The peer for the frame rate is pygfx drawing and reading back an empty scene of the same size.
Name `frame_rate`, `full_size`, `memory` or `python_share` to run only those.
"""

import resource
import sys
import tempfile
import time
from functools import lru_cache
from pathlib import Path

import numpy as np
import pygfx as gfx

from hecton.api.play import build_presenter
from hecton.dive.replays import hold
from hecton.dive.session import Dive
from hecton.dive.state import DIVER, OBJECTIVES
from hecton.files import QUALITIES, silent
from hecton.play.drawing import open_device
from hecton.play.drawing.renderer import screen_on
from hecton.play.game import Game, Keys
from hecton.scenario.description import load_scenario

SIZE, FULL_SIZE = (960, 540), (1920, 1080)
STOPS, STOP_TICKS = 12, 1500


@lru_cache(1)
def presenter_at(name):
    return build_presenter(load_scenario(), QUALITIES[name], None, silent)


def new_game(name):
    presenter = presenter_at(name)
    dive = Dive.start(presenter.stage, "cautious", 1, QUALITIES[name])
    return presenter, Game(presenter, dive, Path(tempfile.gettempdir()) / "unused.hsave", lambda *_: None)


def along_the_route(game):
    for _ in range(STOPS):
        hold(game.dive, STOP_TICKS, None)
        game.frame(Keys(), 0.5, 16 / 9)
        yield


def python_share():
    presenter, game = new_game("high")
    spent = []
    for _ in along_the_route(game):
        for _ in range(30):
            began = time.thread_time()
            _, camera, seconds = game.frame(Keys(), 1 / 60, 16 / 9)
            planned = time.thread_time()
            presenter.step_fish(camera, seconds)
            spent.append((planned - began, time.thread_time() - began))
            presenter.renderer.device.queue.on_submitted_work_done_sync()  # or the adapter would share these cores
    for name, costs in zip(
        ("ticks, cast, HUD and culling", "with the swarm's passes"), np.transpose(spent), strict=True
    ):
        middle, worst = 1e3 * np.percentile(costs, (50, 95))
        print(f"high, Python a frame: {name}: {middle:.2f} ms, {worst:.2f} ms at the 95th percentile (target 4 ms)")


def timed(work):
    """Seconds by the clock, of every thread's processor time, and of Python's."""
    clocks = (time.perf_counter, time.process_time, time.thread_time)
    began = [clock() for clock in clocks]
    work()
    return np.array([clock() for clock in clocks]) - began


def draw_frame(presenter, game, seconds, size):
    plan, camera, seconds = game.frame(Keys(), seconds, 16 / 9)
    presenter.step_fish(camera, seconds)
    presenter.renderer.picture(plan, size)


def frame_rate():
    presenter, game = new_game("compact")
    plain = gfx.WgpuRenderer(gfx.Texture(dim=2, size=SIZE, format="rgba8unorm"), pixel_scale=1, ppaa="none")

    def draw_nothing():
        plain.render(gfx.Scene(), gfx.NDCCamera())
        plain.snapshot()

    costs, empties = [], []
    for _ in along_the_route(game):
        frames = [timed(lambda: draw_frame(presenter, game, 0.1, SIZE)) for _ in range(6)]
        costs.append(np.median(frames[1:], axis=0))  # the first may compile a shader
        empties.append(timed(draw_nothing)[0])
    (wall, cpu, python), (slowest, dearest, _) = np.median(costs, axis=0), np.max(costs, axis=0)
    print(f"compact at {SIZE[0]}x{SIZE[1]} on {presenter.renderer.device.adapter.info['device']}:")
    print(f"  {1 / wall:.1f} frames a second, {1 / slowest:.1f} at the slowest stop (target 10)")
    print(f"  {1e3 * cpu:.0f} ms of CPU a frame, {1e3 * dearest:.0f} at most; {1e3 * python:.0f} in Python's thread")
    print(f"  pygfx with an empty scene: {1 / np.median(empties):.0f} frames a second")


def full_size():
    """At high, as a window draws it: nothing is read back. A software adapter would take many minutes."""
    info = open_device().adapter.info
    if info["adapter_type"] == "CPU":
        print(f"high at {FULL_SIZE[0]}x{FULL_SIZE[1]} needs a real GPU, and this is {info['device']}")
        return
    presenter, game = new_game("high")
    screen, plain = (gfx.Texture(dim=2, size=FULL_SIZE, format="rgba8unorm") for _ in range(2))
    screen, plain = screen_on(screen), gfx.WgpuRenderer(plain, pixel_scale=1, ppaa="none")
    wait = presenter.renderer.device.queue.on_submitted_work_done_sync

    def draw():
        plan, camera, seconds = game.frame(Keys(), 1 / 60, 16 / 9)
        presenter.step_fish(camera, seconds)
        presenter.renderer.draw(plan, screen)
        wait()

    costs = np.array([[timed(draw) for _ in range(70)][10:] for _ in along_the_route(game)]) * 1e3
    empty = np.median([timed(lambda: (plain.render(gfx.Scene(), gfx.NDCCamera()), wait()))[0] for _ in range(60)])
    wall, python = costs[..., 0], costs[..., 2]
    print(f"high at {FULL_SIZE[0]}x{FULL_SIZE[1]} on {info['device']}, waiting for each frame to finish:")
    print(f"  {np.median(wall):.1f} ms a frame, {np.median(wall, axis=1).max():.1f} at the slowest stop,", end=" ")
    print(f"{np.percentile(wall, 99):.1f} at the 99th percentile; {np.median(python):.1f} in Python's thread")
    print(f"  pygfx with an empty scene: {1e3 * empty:.1f} ms")


def memory():
    presenter, game = new_game("compact")
    game.dive.arena.view(OBJECTIVES)["cut_s"] *= 10  # so that the dive lasts
    for frame in range(2400):
        game.dive.arena.view(DIVER)["health"] = 1
        draw_frame(presenter, game, 0.5, (96, 54))
        if frame % 600 == 599:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            print(f"  {resident / 2**20:.0f} MiB resident at {game.dive.tick / 1800:.0f} minutes")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (frame_rate, full_size, memory, python_share)}
    for name in sys.argv[1:] or parts:
        parts[name]()
