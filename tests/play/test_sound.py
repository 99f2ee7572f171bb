from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import signal

from hecton.assets.scenery import SAMPLE_HZ
from hecton.play.audio import LOOPS, Mixer, speakers
from hecton.play.cues import Notice, direction
from hecton.play.view import Camera
from hecton.scenery.sounds import sounds

NORTH = Camera(np.array([0.0, -5, -20]), 0.0, 0.0, 16 / 9, 50.0)
SOUNDS = sounds()


def loudest_above_the_tones(wave):
    """No sound is made of anything over 6 kHz, but a click reaches every pitch."""
    return np.abs(signal.sosfilt(signal.butter(12, 8500, "high", fs=SAMPLE_HZ, output="sos"), wave, axis=0)).max()


def thirds(wave):
    """The share of its power in each third of an octave."""
    hz, power = signal.periodogram(wave, SAMPLE_HZ)
    return np.histogram(hz, 20 * 2 ** (np.arange(28) / 3), weights=power)[0] / power.sum()


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_neither_clips_nor_clicks_from_silence_to_silence(name):
    mixer = Mixer(SOUNDS)
    mixer.listener, mixer.looping = NORTH, (name,) if name in LOOPS else ()
    blocks = [np.zeros((64, 2))]
    if name not in LOOPS:
        mixer.play(Notice(0, name, "", NORTH.eye + np.array([1, 0, 0])))
    for _ in range(110):  # past the longest loop's seam, while the listener spins
        blocks.append(mixer.mix(1763))
        mixer.listener = replace(NORTH, yaw=mixer.listener.yaw + 2)
    mixer.looping = ()
    heard = np.vstack([*blocks, mixer.mix(1763), mixer.mix(64)])
    assert 0.1 < np.abs(heard).max() < 0.7 and not heard[-64:].any()
    assert loudest_above_the_tones(heard) < 0.003


def test_the_fairness_cues_are_unlike_each_other_and_the_sea():
    for one, other in combinations(("sea", "call", "silhouette", "contact", "wind_up", "ping", "warning"), 2):
        assert np.minimum(thirds(SOUNDS[one]), thirds(SOUNDS[other])).sum() < 0.7, (one, other)


def test_sound_caption_and_picture_agree_on_the_side():
    place, mixer = NORTH.eye + np.array([-6, 0, 7]), Mixer({"sea": np.zeros(9), "call": np.ones(64)})
    mixer.listener = NORTH
    mixer.play(Notice(0, "call", "", place))
    left, right = mixer.mix(64).mean(axis=0)
    assert (NORTH.matrix @ (*place, 1))[0] > 0 and right > 2 * left > 0
    assert direction(NORTH, place) == "ahead right"
    assert direction(NORTH, NORTH.eye + np.array([0, 9, -5])) == "behind, above"
    assert not mixer.mix(64).any()
    with speakers(mixer):  # raises nothing where there is no device
        pass
