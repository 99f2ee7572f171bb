import json
from dataclasses import replace

import numpy as np
import pytest

from hecton import EventKind, InputError
from hecton.api.play import play
from hecton.dive.replays import INPUTS, Playback, Replay, hold
from hecton.dive.session import Dive
from hecton.dive.state import DIVER, DIVER_PARTY, OBJECTIVES, Outcome, Progress
from hecton.play.cues import Cues
from hecton.play.ending import ending
from hecton.play.game import Game, Keys
from hecton.play.sight import Watcher


class Player:
    def __init__(self, presenter, dive, folder):
        self.replays = []
        self.game = Game(presenter, dive, folder / "quick.hsave", self.record)

    def record(self, start, dive):
        self.replays.append(Replay(start, dive.inputs, dive.state_hash(), None))

    def hold(self, seconds, *keys, mouse=(0, 0)):
        for _ in range(round(seconds * 10)):
            self.game.frame(Keys(set(keys), [], mouse), 0.1, 16 / 9)

    def tap(self, *keys, seconds=0.1):
        self.game.frame(Keys(set(), list(keys)), seconds, 16 / 9)


def test_keys_swim_cut_and_pick_up_and_the_recording_reproduces_it(presenter, dive, tmp_path):
    player = Player(presenter, dive, tmp_path)
    player.hold(3, "w")
    player.hold(1.5, "mouse")
    player.tap("e", "f", seconds=0.001)  # too short for a tick, so the taps must wait for one
    player.hold(1, "d", mouse=(7, -3))
    assert dive.arena.view(OBJECTIVES)["progress"][0] == Progress.CARRIED
    assert dive.diver["facing"][0] < -0.1 and dive.diver["facing"][1] > 0.05 and dive.diver["position"][0] < -0.5
    player.game.close()
    player.replays[0].write(tmp_path / "dive-0001")
    assert play(replay=tmp_path, check=True).reproduced is True

    path = tmp_path / "dive-0001" / INPUTS
    stored = json.loads(path.read_text())
    stored["inputs"][0][1][0] += 0.01
    path.write_text(json.dumps(stored))
    assert play(replay=tmp_path, check=True).reproduced is False
    for damaged in ("", "[]", json.dumps(stored | {"format": 3}), json.dumps(stored | {"inputs": [[-1]]})):
        path.write_text(damaged)
        with pytest.raises(InputError, match=INPUTS):
            play(replay=tmp_path, check=True)
    stored["inputs"][1][2][0] = None
    path.write_text(json.dumps(stored))
    with pytest.raises(InputError, match=r"inputs\[1\]\[2\]\[0\]: Input should be a valid number"):
        play(replay=tmp_path, check=True)


@pytest.mark.parametrize("frame_s", [0.011, 0.37])
def test_frame_rate_camera_and_overlays_change_no_truth(presenter, dive, tmp_path, frame_s):
    dive.hand_to("reckless")
    start = dive.to_bytes()
    dive.run(120)
    playback = Playback(Replay(start, dive.inputs, "", None))
    game = Game(presenter, playback, tmp_path / "quick.hsave", pytest.fail)
    game.shown.debug = True
    while not playback.over:
        _, camera, seconds = game.frame(Keys({"w", "left"}, ["q"], (40, 9)), frame_s, 1.0)
        presenter.step_fish(camera, seconds)
    assert playback.dive.state_hash() == dive.state_hash()


def test_pause_stops_time_and_loading_keeps_the_dive_that_it_leaves(presenter, dive, tmp_path):
    player = Player(presenter, dive, tmp_path)
    player.tap("f9")
    assert "no quick save" in presenter.cues.captions[0].text
    player.hold(1, "w")
    player.tap("escape", "f5")
    saved = dive.state_hash()
    player.hold(1, "w")
    assert dive.state_hash() == saved
    player.tap("escape")
    player.hold(1, "w")
    player.tap("escape", "f9")
    assert player.game.dive.state_hash() == saved != player.replays[0].state_hash
    (tmp_path / "quick.hsave").write_bytes(b"HECTON\r\nbroken")
    player.tap("f9")
    assert player.game.dive.state_hash() == saved and presenter.cues.captions[-1].danger


def test_every_cue_is_heard_and_captioned_and_the_black_box_explains_the_bite(presenter, dive):
    stalker_at = presenter.stage.locate(presenter.stage.settings.creatures[0])
    diver = dive.arena.view(DIVER)
    diver["position"], diver["health"] = np.add(stalker_at, (-9, 0, 0)), 0.01
    dive.arena.view(OBJECTIVES)["cut_s"][1] = 600
    dive.hand_to("reckless")
    watcher, cues, heard = Watcher(dive), Cues(), []
    while dive.outcome == Outcome.STOPPED and dive.tick < 30 * 600:
        hold(dive, 15, None)
        heard += cues.take(watcher.look())
    events = dive.recording().events
    given = events[(events["kind"] == EventKind.CUE) & (events["party"] == DIVER_PARTY)]
    told = [notice for notice in heard if notice.sound in ("call", "silhouette", "contact")]
    assert len(given) and [notice.tick for notice in told] == given["tick"].tolist()
    assert all(notice.text and notice.position is not None for notice in told)
    assert {notice.sound for notice in heard} <= set(presenter.planner.scenery.sounds())
    assert len(dive.inputs) == 1
    words = "\n".join(ending(dive))
    assert all(part in words for part in ("Killed by the stalker", "Heard: its call", "Seen:", "Why it attacked: it"))


def test_a_save_of_another_scenario_is_refused(presenter, dive, tmp_path):
    Dive(dive.arena.copy(), replace(dive.title, scenario="Trench")).save(tmp_path / "quick.hsave")
    player = Player(presenter, dive, tmp_path)
    player.tap("f9")
    assert player.game.dive is dive and "Trench" in presenter.cues.captions[-1].text
