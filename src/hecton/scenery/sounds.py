"""The dive's sounds, synthesised from tones and filtered noise."""

import io
import wave

import numpy as np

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


def _beats(seconds: float, period_s: float) -> Array:
    return np.asarray(np.sin(np.pi * _clock(seconds) / period_s) ** 2)


def _in_water(dry: Array, attack_s: float, tail_s: float = 1.0) -> Array:
    t, tail = np.arange(len(dry)) / SAMPLE_HZ, _clock(tail_s)
    room = 0.016 * _hiss(tail_s, 150, 3500) * np.exp(-6 * tail / tail_s)
    room[0] = 1.0
    shaped, length = dry * np.minimum(1, t / attack_s) * (1 - t / t[-1]) ** 1.5, len(dry) + len(room)
    return np.fft.irfft(np.fft.rfft(shaped, length) * np.fft.rfft(room, length), length)


def sounds() -> dict[str, Array]:
    """The cues lie above the sea's rumble, which would mask them, and where a small speaker can play them."""
    made = {
        "sea": _hiss(8, 25, 420) * (0.75 + 0.25 * np.sin(2 * np.pi * _clock(8) / 4)),
        "cutter": _hiss(1, 900, 5000) + 0.5 * _glide(1, [110, 110], 9, 22),
        "call": _in_water(
            _glide(2.0, [210, 390, 370, 330, 170], 7, 11) + 0.4 * _glide(2.0, [105, 195, 185, 165, 85]), 0.25, 2.0
        ),
        "silhouette": _in_water(_hiss(1.5, 450, 1900) * _beats(1.5, 0.5) ** 2 + 0.3 * _glide(1.5, [78, 62], 3), 0.3),
        "contact": _in_water(_glide(0.3, [2100, 2000]) * _beats(0.3, 0.1), 0.01, 0.5),
        "wind_up": _in_water(_glide(0.9, [200, 290, 880], 6, 31) + 0.5 * _hiss(0.9, 900, 3400), 0.7, 0.4),
        "bite": _in_water(
            2 * _hiss(0.3, 500, 6000) * np.exp(-9 * _clock(0.3)) + 0.8 * _glide(0.3, [190, 50], 3), 0.004, 0.4
        ),
        "ping": _in_water(_glide(0.7, [1320, 1290]), 0.005, 2.5),
        "chime": _in_water(_glide(0.6, [660, 660]) + 0.6 * _glide(0.6, [990, 990]), 0.005),
        "warning": _in_water(
            _glide(1.44, [830, 830], 2) * np.minimum(1, 8 * np.maximum(0, _beats(1.44, 0.36) - 0.4)), 0.01, 0.3
        ),
        "hull": _in_water(
            _glide(2.2, [62, 55, 66, 41], 24, 7) + 0.8 * _glide(2.2, [520, 470, 545, 410], 2, 19), 0.03, 2.0
        ),
        "decoy": _in_water(_glide(0.8, [600, 1400, 840, 1640], 3, 24), 0.01),
    }
    return {name: (0.7 * one / np.abs(one).max()).astype(np.float32) for name, one in made.items()}


def wav(samples: Array) -> bytes:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, SAMPLE_HZ, len(samples), "NONE", ""))
        file.writeframes(np.rint(samples * 32767).astype("<i2").tobytes())
    return stream.getvalue()
