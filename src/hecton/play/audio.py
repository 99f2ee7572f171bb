"""Positional sound. With no audio device, the dive is silent."""

import math
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from hecton.assets.arrays import Array
from hecton.assets.scenery import SAMPLE_HZ
from hecton.play.cues import Notice, bearing
from hecton.play.view import Camera

MOST_VOICES = 12
HALF_GAIN_M = 30.0
KNEE = 0.7
"""One sound stays under this, and a louder mix is squeezed into what is left."""
LOOPS = {"sea": 0.22, "cutter": 0.3}


@dataclass
class _Voice:
    wave: Array
    position: Array | None
    played: int = 0
    gains: tuple[float, float] | None = None


def ear_gains(camera: Camera | None, position: Array | None) -> tuple[float, float]:
    """Left and right, at equal power. What is behind is quieter."""
    if camera is None or position is None:
        return 0.5, 0.5
    turn = bearing(camera, position)
    gain = (0.85 + 0.15 * math.cos(turn)) / (1 + math.dist(position, camera.eye) / HALF_GAIN_M)
    pan = math.pi / 4 * (1 + 0.85 * math.sin(turn))
    return gain * math.cos(pan), gain * math.sin(pan)


class Mixer:
    """The frame calls `play` and sets `listener` and `looping`; the device's thread calls `mix`."""

    def __init__(self, sounds: Mapping[str, Array]) -> None:
        self.listener: Camera | None = None
        self.looping: tuple[str, ...] = ()
        self._sounds, self._clock = sounds, 0
        self._loudness = dict.fromkeys(LOOPS, 0.0)
        self._voices: deque[_Voice] = deque(maxlen=MOST_VOICES)

    def play(self, notice: Notice) -> None:
        self._voices.append(_Voice(self._sounds[notice.sound] * notice.loudness, notice.position))

    def mix(self, frames: int) -> Array:
        """Each gain slides to its new value across the block, since a step would click."""
        mixed = np.zeros((frames, 2), np.float32)
        for name, before in self._loudness.items():
            self._loudness[name] = now = LOOPS[name] * (name in self.looping)
            if before or now:
                piece = self._sounds[name].take(self._clock + np.arange(frames), mode="wrap")
                mixed += (piece * np.linspace(before, now, frames))[:, None]
        self._clock = (self._clock + frames) % len(self._sounds["sea"])
        for voice in self._voices.copy():
            piece = voice.wave[voice.played : voice.played + frames]
            if len(piece):
                gains = ear_gains(self.listener, voice.position)
                mixed[: len(piece)] += piece[:, None] * np.linspace(voice.gains or gains, gains, len(piece))
                voice.played, voice.gains = voice.played + len(piece), gains
        plain = np.clip(mixed, -KNEE, KNEE)
        return np.asarray(plain + (1 - KNEE) * np.tanh((mixed - plain) / (1 - KNEE)))

    def stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield self.mix(frames).tobytes()


@contextmanager
def speakers(mixer: Mixer) -> Iterator[bool]:
    """Play the mixer meanwhile. Gives whether a device was opened."""
    try:
        import miniaudio
    except ImportError:
        yield False
        return
    stream = mixer.stream()
    next(stream)
    try:
        device = miniaudio.PlaybackDevice(miniaudio.SampleFormat.FLOAT32, 2, SAMPLE_HZ, buffersize_msec=80)
        device.start(stream)
    except miniaudio.MiniaudioError:
        yield False
        return
    with device:
        yield True
