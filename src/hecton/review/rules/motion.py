"""No creature hangs frozen when it means to swim, and none swims inside a target."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hecton.ai.intent_table import INTENTS, keeps_station
from hecton.ai.navigation import Level
from hecton.ai.telemetry import SAMPLE_TICKS, TrackPoint
from hecton.ai.views import CreatureFlags
from hecton.ai.vocabulary import TICK_HZ, is_creature
from hecton.data.records import U32, Double3, Record, rows
from hecton.kernel import Vec3, kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.vector import is_within
from hecton.review.evidence import Evidence, ticks_of
from hecton.review.rules.violations import Violation
from hecton.review.timelines import apart

FROZEN_TICKS, STILL_M = 20 * TICK_HZ, 0.02
INSIDE_TICKS = 2 * TICK_HZ
ELBOW_ROOM_M = 0.5
_FROZEN, _INSIDE = 1, 2
_points_at = raw_view(TrackPoint.shape, readonly=True)


class Follow(Record):
    """What the pass over the tracks keeps of one creature."""

    anchor: Double3
    party: U32
    tick: U32
    still_since: U32
    inside_since: U32


_follows_at = raw_view(Follow.shape)


@kernel
def _is_inside(place: Vec3, hulls: Any, sample: int) -> bool:
    for number in range(hulls.shape[1]):
        centre = Vec3(hulls[sample, number, 0], hulls[sample, number, 1], hulls[sample, number, 2])
        if is_within(place, centre, hulls[sample, number, 3]):
            return True
    return False


@kernel
def _scan(
    address: int, follows_address: int, room: int, sample_ticks: Any, origins: Any, hulls: Any, marks: Any
) -> None:
    """Mark the point at which a creature has been frozen, or inside a hull, for too long."""
    points, follows, sample = _points_at(address, 0, len(marks)), _follows_at(follows_address, 0, room), 0
    for number in range(len(marks)):
        point = points[number]
        while sample + 1 < len(sample_ticks) and sample_ticks[sample] < point.tick:
            sample += 1
        if not is_creature(point.party) or point.flags & (CreatureFlags.DEAD | CreatureFlags.HOST_MOVES):
            continue
        follow = follows[(point.party - 1) % room]
        place = point.position + Vec3(origins[sample, 0], origins[sample, 1], origins[sample, 2])
        fresh = follow.party != point.party or point.tick > follow.tick + SAMPLE_TICKS
        resting = point.flags & CreatureFlags.ADMITTED != 0 and (point.state >= INTENTS or keeps_station(point.state))
        if fresh or resting or not is_within(place, follow.anchor, STILL_M):
            follow.anchor, follow.still_since = place, point.tick
        if fresh or not _is_inside(place, hulls, sample):
            follow.inside_since = point.tick
        follow.party, follow.tick = point.party, point.tick
        marks[number] = _FROZEN * (point.tick - follow.still_since == FROZEN_TICKS)
        marks[number] |= _INSIDE * (point.tick - follow.inside_since == INSIDE_TICKS)


def _marked(evidence: Evidence) -> NDArray[np.uint8]:
    recording, room = evidence.recording, evidence.target_room
    tracks, ticks = np.ascontiguousarray(recording.tracks), ticks_of(recording.pressure)
    marks, follows = np.zeros(len(tracks), np.uint8), rows(Follow, recording.start.dimensions["creatures"])
    if len(ticks):
        target = evidence.targets(np.tile(np.arange(room), len(ticks)), np.repeat(ticks, room))
        hulls = np.column_stack([target.position, target.radius_m * target.present]).reshape(len(ticks), room, 4)
        _scan(tracks.ctypes.data, follows.ctypes.data, len(follows), ticks, recording.origin_after(ticks), hulls, marks)
    return marks


def _could_move(level: Level, point: Any, way: NDArray[Any]) -> bool:
    return level.segment_clear(point["position"], point["position"] + way, float(point["size_m"]))


def _hull_gaps(evidence: Evidence, point: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """From a creature to each target's surface; and the way out from the nearest one's centre."""
    everyone = evidence.everyone(int(point["tick"]))
    gap_m = apart(everyone.position, point["position"]) - everyone.radius_m - point["size_m"]
    gap_m[~everyone.present] = np.inf
    out = point["position"] - everyone.position[gap_m.argmin()]
    return gap_m, out / max(1e-6, float(np.linalg.norm(out)))


def motion(evidence: Evidence) -> Iterator[Violation]:
    """A creature that is pinned, between a hull and rock or a second hull, is not to blame."""
    marks = _marked(evidence)
    points = evidence.recording.in_level_space(evidence.recording.tracks[marks != 0])
    for point, mark in zip(points, marks[marks != 0], strict=True):
        when, creature = round(int(point["tick"]) / TICK_HZ, 3), int(point["party"])
        (gap_m, out), level = _hull_gaps(evidence, point), evidence.level_at(int(point["tick"]))
        ways, depth_m = np.concatenate([np.eye(3), -np.eye(3)]) * ELBOW_ROOM_M, ELBOW_ROOM_M - gap_m.min()
        if mark & _FROZEN and gap_m.min() > -STILL_M and any(_could_move(level, point, way) for way in ways):
            yield Violation(
                "frozen-creature", when, creature, "it hung still for 20 s, with room to swim and no wish to rest"
            )
        if mark & _INSIDE and (gap_m < depth_m).sum() == 1 and _could_move(level, point, out * depth_m):
            yield Violation("inside-hull", when, creature, "it swam inside a target for 2 s")
