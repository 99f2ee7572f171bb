"""The dive's sounds, synthesised from tones and filtered noise."""

import numpy as np
from scipy import signal

from hecton.assets.arrays import Array
from hecton.assets.scenery import SAMPLE_HZ


def _clock(seconds: float) -> Array:
    return np.arange(int(seconds * SAMPLE_HZ)) / SAMPLE_HZ


def _glide(seconds: float, pitches_hz: list[float], harmonics: int = 1, flutter_hz: float = 0.0) -> Array:
    t = _clock(seconds)
    phase = 2 * np.pi * np.cumsum(np.interp(t, np.linspace(0, seconds, len(pitches_hz)), pitches_hz)) / SAMPLE_HZ
    tone = np.sum([np.sin(n * phase) / n for n in range(1, harmonics + 1)], axis=0)
    return np.asarray(tone * (0.65 + 0.35 * np.cos(2 * np.pi * flutter_hz * t)))


def _hiss(seconds: float, low_hz: float, high_hz: float) -> Array:
    """It is filtered as a whole, so that it loops."""
    white = np.random.default_rng(int(low_hz)).normal(size=len(_clock(seconds)))
    hz = np.fft.rfftfreq(len(white), 1 / SAMPLE_HZ)
    band = np.fft.irfft(np.fft.rfft(white) * ((hz > low_hz) & (hz < high_hz)) / np.sqrt(1 + hz), len(white))
    return np.asarray(0.4 * band / band.std())


def _in_water(dry: Array, attack_s: float, tail_s: float = 1.0) -> Array:
    t, tail = np.arange(len(dry)) / SAMPLE_HZ, _clock(tail_s)
    room = 0.02 * _hiss(tail_s, 60, 2500) * np.exp(-6 * tail / tail_s)
    room[0] = 1.0
    return np.asarray(signal.fftconvolve(dry * np.minimum(1, t / attack_s) * (1 - t / t[-1]) ** 1.5, room))


def sounds() -> dict[str, Array]:
    made = {
        "sea": _hiss(8, 25, 420) * (0.75 + 0.25 * np.sin(2 * np.pi * _clock(8) / 4)),
        "cutter": _hiss(1, 900, 5000) + 0.5 * _glide(1, [110, 110], 9, 22),
        "call": _in_water(_glide(1.8, [70, 128, 112, 58], 12, 17) + 0.4 * _hiss(1.8, 80, 600), 0.25, 2.0),
        "silhouette": _in_water(_hiss(1.2, 50, 320) + 0.5 * _glide(1.2, [52, 46], 3), 0.5),
        "contact": _in_water(_glide(0.18, [1040, 1000]), 0.01),
        "wind_up": _in_water(_glide(0.9, [90, 140, 330], 10, 31) + _hiss(0.9, 300, 2400), 0.45),
        "bite": _in_water(_hiss(0.35, 120, 3800) + 1.5 * _glide(0.35, [110, 40], 2), 0.004),
        "ping": _in_water(_glide(0.7, [1320, 1290]), 0.005, 2.5),
        "chime": _in_water(_glide(0.6, [660, 660]) + 0.6 * _glide(0.6, [990, 990]), 0.005),
        "warning": _in_water(_glide(1.1, [740, 740], 2) * (_clock(1.1) % 0.36 < 0.2), 0.01, 0.3),
        "hull": _in_water(_glide(2.2, [62, 55, 66, 41], 14, 7) + _hiss(2.2, 40, 900), 0.03, 2.0),
        "decoy": _in_water(_glide(0.8, [300, 700, 420, 820], 3, 24), 0.01),
    }
    return {name: (0.7 * wave / np.abs(wave).max()).astype(np.float32) for name, wave in made.items()}
