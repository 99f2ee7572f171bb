"""The data behind a report's 3D replay and timeline."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import measure

from hecton.ai.command_values import VitalsValue
from hecton.ai.commands import CommandKind
from hecton.ai.intent_table import Intent
from hecton.ai.navigation import Level
from hecton.ai.telemetry import SAMPLE_TICKS
from hecton.ai.views import DirectorView
from hecton.ai.vocabulary import SCHOOL_PARTY, TICK_HZ, Pace
from hecton.data.records import rows
from hecton.review.evidence import Evidence
from hecton.review.recording import Recording, tick_of
from hecton.review.story import species_by_creature

AROUND_M, MOST_SHOWN_VOXELS = 48.0, 1024
"""Of a tiled level, a report shows only the rock round the targets."""
MOST_CELLS = 700_000
MOST_FRAMES = 2400
MOST_POINTS = 300_000
_VITALS = {"health": VitalsValue.HEALTH, "air": VitalsValue.OXYGEN, "power": VitalsValue.POWER}


def _rounded(values: Any, digits: int = 1) -> Any:
    return np.asarray(values, float).round(digits).tolist()


def _visited(recording: Recording, level: Level) -> Any:
    """Where the targets swam, as far as a report can show."""
    poses = np.flatnonzero(recording.commands["kind"] == CommandKind.TARGET_POSE)
    points = recording.command_positions(poses) if len(poses) else np.array([level.low])
    reach_m = MOST_SHOWN_VOXELS * level.voxel_m / 2
    return np.clip(points, np.median(points, axis=0) - reach_m, np.median(points, axis=0) + reach_m)


def rock_surface(level: Level) -> dict[str, Any]:
    """A light mesh of the rock: the level is coarsened until it is small enough for a browser."""
    solid = level.solid()
    step = max(1, int(np.ceil((solid.size / MOST_CELLS) ** (1 / 3))))
    padded = np.pad(solid, [(0, -size % step) for size in solid.shape], mode="edge")
    blocks = padded.reshape([part for size in padded.shape for part in (size // step, step)])
    density, seabed = blocks.mean(axis=(1, 3, 5), dtype=np.float32), bool(solid[:, 0].mean() > 0.9)
    # A seabed is drawn a little low, so that the route shows. Elsewhere thin walls must not average away.
    density, surface = (ndimage.gaussian_filter(density, 0.5), 0.62) if seabed else (density, 0.1)
    if min(density.shape) < 2 or not density.min() < surface < density.max():
        return {"points": [], "faces": [], "seabed": seabed}
    points, faces, _, _ = measure.marching_cubes(density, surface)
    return {
        "seabed": seabed,
        "points": _rounded((points + 0.5) * step * level.voxel_m + level.low),
        "faces": faces.tolist(),
    }


def _at_frames(commands: NDArray[Any], kind: CommandKind, ticks: NDArray[Any]) -> NDArray[np.intp]:
    """For each frame, the number of target 0's latest command of that kind."""
    numbers = np.flatnonzero((commands["kind"] == kind) & (commands["subject"] == 0))
    return (
        numbers[np.maximum(np.searchsorted(commands["tick"][numbers], ticks, "right") - 1, 0)]
        if len(numbers)
        else numbers
    )


def _partners(recording: Recording, ticks: NDArray[Any]) -> Iterator[dict[str, Any]]:
    """Every target but the first, which the page follows."""
    evidence = Evidence(recording)
    for number in range(1, evidence.target_room):
        target = evidence.targets(np.full(len(ticks), number), ticks.astype(np.int64))
        if len(frames := np.flatnonzero(target.present)):
            points = _rounded(target.position[frames])
            yield {"name": f"target {number}", "partner": True, "frames": frames.tolist(), "points": points}


def replay_data(recording: Recording, level: Level, marks: list[dict[str, Any]]) -> dict[str, Any]:
    samples = recording.pressure
    if recording.figures is None:  # only the targets' own course is known
        clock = np.arange(tick_of(recording.start) + 1, recording.last_tick + 1, SAMPLE_TICKS)
        samples = rows(DirectorView, len(clock), tick=clock)
    samples = samples[:: max(len(samples) // MOST_FRAMES, len(recording.tracks) // MOST_POINTS) + 1]
    ticks, commands, species = samples["tick"], recording.commands, species_by_creature(recording)
    tracks = recording.in_level_space(recording.tracks[np.isin(recording.tracks["tick"], ticks)])
    vitals = commands["values"][_at_frames(commands, CommandKind.TARGET_VITALS, ticks)]
    directed, bodies = samples[: len(recording.pressure)], []
    for party in np.unique(tracks["party"]).tolist():
        track = tracks[tracks["party"] == party]
        bodies.append(
            {
                "name": "school"
                if party >= SCHOOL_PARTY
                else f"{species.get(party, 'creature').replace('_', ' ')} {party}",
                "id": party,
                "school": party >= SCHOOL_PARTY,
                "frames": np.searchsorted(ticks, track["tick"]).tolist(),
                "points": _rounded(track["position"]),
                "states": track["state"].tolist(),
            }
        )
    return {
        "rock": rock_surface(level.around(_visited(recording, level), AROUND_M)),
        "seconds": _rounded(ticks / TICK_HZ),
        "diver": _rounded(recording.command_positions(_at_frames(commands, CommandKind.TARGET_POSE, ticks))),
        "bodies": [*bodies, *_partners(recording, ticks)],
        "marks": marks,
        "intents": [intent.name.lower() for intent in Intent],
        "paces": [pace.name.lower() for pace in Pace] if len(directed) else [],
        "phase": directed["phase"].tolist(),
        "stress": _rounded(directed["stress"], 3),
        "tokens": _rounded(directed["tokens"] / np.maximum(directed["token_budget"], 1e-6), 3),
        **{name: _rounded(vitals[:, column], 3) for name, column in _VITALS.items()},
    }
