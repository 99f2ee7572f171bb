"""The cost of a frame of `hecton play`, and its memory over a long dive, with the cautious bot at the controls.

The peer for the frame rate is the same adapter clearing and reading back a picture of the same size.
"""

import resource
import tempfile
import time
from functools import lru_cache
from pathlib import Path

import numpy as np

from hecton.api.play import build_presenter
from hecton.dive.scenario import load_scenario
from hecton.dive.session import Dive
from hecton.dive.state import DIVER, OBJECTIVES
from hecton.inputs import QUALITIES, silent
from hecton.play.game import Game, Keys
from hecton.play.renderer import PLAIN
from hecton.play.replays import hold

SIZE = (960, 540)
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
    spent, swarm = [], []
    for _ in along_the_route(game):
        for _ in range(30):
            began = time.thread_time()
            _, camera, seconds = game.frame(Keys(), 1 / 60, 16 / 9)
            spent.append(time.thread_time() - began)
            presenter.step_fish(camera, seconds)
            swarm.append(time.thread_time() - began - spent[-1])
    middle, worst = 1e3 * np.percentile(spent, (50, 95))
    print(f"high: Python takes {middle:.2f} ms a frame, {worst:.2f} ms at the 95th percentile (target 4 ms)")
    print(f"high: submitting the swarm's passes takes {1e3 * np.median(swarm):.2f} ms more")


def frame_rate():
    presenter, game = new_game("compact")
    renderer, costs, clears = presenter.renderer, [], []
    view, device = renderer.gpu.target(SIZE, PLAIN), renderer.gpu.device
    for _ in along_the_route(game):
        tries = []
        for _ in range(4):
            wall, cpu = time.perf_counter(), time.process_time()
            plan, camera, seconds = game.frame(Keys(), 0.1, 16 / 9)
            presenter.step_fish(camera, seconds)
            renderer.draw(plan, view)
            renderer.gpu.read(view)
            tries.append((time.perf_counter() - wall, time.process_time() - cpu))
        costs.append(np.min(tries, axis=0))
        began, encoder = time.process_time(), device.create_command_encoder()
        encoder.begin_render_pass(color_attachments=[{"view": view, "load_op": "clear", "store_op": "store"}]).end()
        device.queue.submit([encoder.finish()])
        renderer.gpu.read(view)
        clears.append(time.process_time() - began)
    (wall, cpu), (slowest, dearest) = np.median(costs, axis=0), np.max(costs, axis=0)
    print(f"compact at {SIZE[0]}x{SIZE[1]} on {device.adapter.info['device']}:")
    print(f"  {1 / wall:.1f} frames a second, {1 / slowest:.1f} at the slowest stop (target 10)")
    print(f"  {1e3 * cpu:.0f} ms of CPU a frame, {1e3 * dearest:.0f} at most; clearing alone {1e3 * min(clears):.1f}")


def memory():
    presenter, game = new_game("compact")
    view = presenter.renderer.gpu.target((96, 54), PLAIN)
    game.dive.arena.view(OBJECTIVES)["cut_s"] *= 10  # so that the dive lasts
    for frame in range(2400):
        game.dive.arena.view(DIVER)["health"] = 1
        plan, camera, seconds = game.frame(Keys(), 0.5, 16 / 9)
        presenter.step_fish(camera, seconds)
        if frame % 10 == 0:
            presenter.renderer.draw(plan, view)
            presenter.renderer.gpu.read(view)
        if frame % 600 == 599:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            print(f"  {resident / 2**20:.0f} MiB resident at {game.dive.tick / 1800:.0f} minutes")


if __name__ == "__main__":
    python_share()
    frame_rate()
    memory()
