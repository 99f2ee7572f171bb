"""Everything that a Python host can tell a world. Each call queues one command for the next tick."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hecton.ai.capacities import CAPACITIES, SPECIES_ROOM
from hecton.ai.cognition.species import SPECIES
from hecton.ai.cognition.species_file import load_species, species_names
from hecton.ai.command_values import AMOUNT, PoseValue, SchoolValue, TimeValue, VitalsValue, WaterValue
from hecton.ai.commands import COMMANDS, SPECIES_PART_BYTES, Command, CommandKind, enqueue_record, is_adopting, submit
from hecton.ai.director.settings import Pacing
from hecton.ai.director.state import PacingRules
from hecton.ai.intent_table import RESTING, Intent
from hecton.ai.navigation.features import as_amount, as_point
from hecton.ai.navigation.state import LOADED, PAGES, TILE_STATES
from hecton.ai.navigation.tile_files import Tiles
from hecton.ai.released import RULES_TAG, SPECIES_TAG
from hecton.ai.sense_table import Sense
from hecton.ai.status import MEANINGS, Status
from hecton.ai.streaming import REACH_M
from hecton.ai.tile_supply import changes, supply_for
from hecton.ai.vocabulary import NOBODY, TARGET_PARTY, SiteKind
from hecton.data.arena import Arena
from hecton.data.records import rows
from hecton.files import InputError, nearest, parse_quality
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.enums import Choice

Point = Iterable[float]
C = TypeVar("C", bound=Choice)

_commands_at = raw_view(Command.shape, readonly=True)


@kernel
def _submit_run(arena: Arena, address: int, count: int) -> tuple[int, int]:
    """Stops at the first refusal, and gives its place and status."""
    commands = _commands_at(address, 0, count)
    for index in range(count):
        status = submit(arena, commands[index])
        if status != Status.OK:
            return index, status
    return count, Status.OK


def submit_all(arena: Arena, commands: NDArray[Any]) -> None:
    listed = np.ascontiguousarray(commands, Command.layout.dtype)
    supply_for(arena, listed)
    index, status = _submit_run(arena, listed.ctypes.data, len(listed))
    if status != Status.OK:
        kind = next((kind.name.lower() for kind in CommandKind if kind == listed[index]["kind"]), "unknown")
        full = [each.refusal(arena.dimensions[each.name]) for each in CAPACITIES if each.full == status]
        raise InputError(f"the {kind} command was refused: {full[0] if full else MEANINGS[Status(status)]}")


def parse_choice(choices: type[C], value: C | str) -> C:
    if isinstance(value, choices):
        return value
    if str(value).upper() not in choices.__members__:
        hint = nearest(str(value), map(str.lower, choices.__members__))
        raise InputError(f"'{value}' is not a kind of {choices.__name__.lower()}; {hint}")
    return choices[str(value).upper()]


class Controls:
    """Positions are metres from the origin that `move_origin` last set. A refused call raises and changes nothing."""

    _arena: Arena
    _species: dict[int, str]
    _tiles: Tiles | None

    def submit(self, commands: NDArray[Any]) -> None:
        """Queue raw `Command` records, such as those of a capture."""
        submit_all(self._arena, commands)

    def _send(
        self,
        kind: CommandKind,
        subject: int = 0,
        other: int = 0,
        at: Point = (0, 0, 0),
        towards: Point = (0, 0, 0),
        amount: float = 0.0,
        values: Mapping[int, float] | None = None,
        flag: bool = False,
    ) -> None:
        if not (0 <= subject < 2**32 and 0 <= other < 2**32):
            raise InputError(f"the {kind.name.lower()} command was refused: {MEANINGS[Status.OUT_OF_RANGE]}")
        position, direction = as_point(at, "the position"), as_point(towards, "the direction")
        with np.errstate(over="ignore"):
            command = rows(
                Command, kind=kind, subject=subject, other=other, position=position, direction=direction, flag=flag
            )
            for index, value in (values or {AMOUNT: amount}).items():
                command["values"][0, index] = value
        self.submit(command)

    def set_target(
        self,
        target: int,
        position: Point,
        facing: Point = (0, 0, 1),
        *,
        lamp: float = 0.0,
        radius_m: float = 0.4,
        view_m: float = 35.0,
        hearing_m: float = 60.0,
        view_deg: float = 110.0,
        sheltered: bool = False,
    ) -> None:
        """Place a target: a diver or a vehicle."""
        values: dict[int, float] = {
            PoseValue.LAMP: lamp,
            PoseValue.RADIUS_M: radius_m,
            PoseValue.VIEW_M: view_m,
            PoseValue.HEARING_M: hearing_m,
            PoseValue.VIEW_DEG: view_deg,
        }
        self._send(CommandKind.TARGET_POSE, target, at=position, towards=facing, values=values, flag=sheltered)

    def set_vitals(
        self,
        target: int,
        *,
        health: float = 1.0,
        oxygen: float = 1.0,
        power: float = 1.0,
        clarity: float = 1.0,
        route: float = 1.0,
        reach_m: float = 1000.0,
    ) -> None:
        """Each is from 0 to 1, but for `reach_m`: how far the target can go on the air it has."""
        values: dict[int, float] = {
            VitalsValue.HEALTH: health,
            VitalsValue.OXYGEN: oxygen,
            VitalsValue.POWER: power,
            VitalsValue.CLARITY: clarity,
            VitalsValue.ROUTE: route,
            VitalsValue.REACH_M: reach_m,
        }
        self._send(CommandKind.TARGET_VITALS, target, values=values)

    def set_speed(self, target: int, speed_m_s: float) -> None:
        """The fastest that a target can get out of the way; 1.5 until it is set. A killing strike leaves it time to."""
        self._send(CommandKind.TARGET_SPEED, target, amount=speed_m_s)

    def remove_target(self, target: int) -> None:
        self._send(CommandKind.REMOVE_TARGET, target)

    def stimulate(self, kind: Sense | str, position: Point, strength: float = 1.0, target: int | None = None) -> None:
        """`target` is who made it, if a target did."""
        party = NOBODY if target is None else TARGET_PARTY + target
        self._send(CommandKind.STIMULUS, party, parse_choice(Sense, kind), position, amount=strength)

    def spawn(self, species: int | str, position: Point, *, from_quality: float = 0.0, tag: int = 0) -> None:
        """Place a resident, at home. The next step gives a `PLACE` event with its id, and `tag` as the cause."""
        self._send(CommandKind.SPAWN, self.species_id(species), tag, position, amount=from_quality)

    def despawn(self, creature: int) -> None:
        self._send(CommandKind.DESPAWN, creature)

    def wound(self, creature: int, amount: float, source: Point, target: int | None = None) -> None:
        """Wounds that add up to 1 kill."""
        self._send(
            CommandKind.WOUND, creature, NOBODY if target is None else TARGET_PARTY + target, source, amount=amount
        )

    def confirm_hit(self, creature: int, target: int, amount: float) -> None:
        """The next step answers with `DAMAGE`, or with `REFUSED_HIT` if the strike cannot have landed."""
        self._send(CommandKind.CONFIRM_HIT, creature, TARGET_PARTY + target, amount=amount)

    def own_motion(self, creature: int, owned: bool = True) -> None:
        """While owned, read its `desired_velocity` and answer with `set_pose`."""
        self._send(CommandKind.OWN_MOTION, creature, flag=owned)

    def set_pose(self, creature: int, position: Point, heading: Point) -> None:
        self._send(CommandKind.CREATURE_POSE, creature, at=position, towards=heading)

    def force_intent(self, creature: int, intent: Intent | str | None, about: Point = (0, 0, 0)) -> None:
        """Hold an intent about a place, for a cutscene. None lets go."""
        chosen = RESTING if intent is None else parse_choice(Intent, intent)
        self._send(CommandKind.FORCE_INTENT, creature, chosen, about, flag=intent is not None)

    def set_input(self, creature: int, index: int, value: float) -> None:
        """Set `host_0` to `host_3`, which scoring curves can read."""
        self._send(CommandKind.HOST_INPUT, creature, index, amount=value)

    def set_school(self, index: int, centre: Point, fish: int, spread_m: float, *, from_quality: float = 0.0) -> None:
        """Place a school. No fish removes it."""
        values: dict[int, float] = {
            SchoolValue.FISH: fish,
            SchoolValue.SPREAD_M: spread_m,
            SchoolValue.FROM_QUALITY: from_quality,
        }
        self._send(CommandKind.SCHOOL, index, at=centre, values=values)

    def set_site(self, index: int, kind: SiteKind | str, position: Point) -> None:
        self._send(CommandKind.SITE, index, parse_choice(SiteKind, kind), position)

    def set_door(self, door: int, is_open: bool) -> None:
        self._send(CommandKind.DOOR, door, flag=is_open)

    def set_flood(self, flood: int, fill: float) -> None:
        self._send(CommandKind.FLOOD, flood, amount=fill)

    def set_pressure(self, zone: int, pressure: float) -> None:
        self._send(CommandKind.PRESSURE, zone, amount=pressure)

    def set_voxels(self, low: Point, size: Point, solid: bool) -> None:
        self._send(CommandKind.VOXELS, at=low, towards=size, flag=solid)

    def set_capsule(self, start: Point, along: Point, radius_m: float, solid: bool) -> None:
        """Fill or dig out all that is within `radius_m` of the segment from `start` to `start + along`."""
        self._send(CommandKind.CAPSULE, at=start, towards=along, amount=radius_m, flag=solid)

    def set_sphere(self, centre: Point, radius_m: float, solid: bool) -> None:
        self.set_capsule(centre, (0, 0, 0), radius_m, solid)

    def _tile_source(self) -> Tiles:
        if self._tiles is None:
            raise InputError("this level is not in tiles; bake it with `hecton bake --tile`")
        return self._tiles

    def load_tile(self, x: int, z: int, data: bytes | None = None) -> None:
        """Load a tile of a tiled level, from its own file or from those bytes."""
        source = self._tile_source()
        tile = source.number(x, z)
        is_owed = self._arena.view(TILE_STATES)[tile] & LOADED and not self._arena.view(PAGES)[tile]
        source.supply(self._arena, tile, data)
        if not is_owed:  # one that a save had loaded needs no command
            self._send(CommandKind.TILE, x, z, flag=True)

    def drop_tile(self, x: int, z: int) -> None:
        self._tile_source().number(x, z)
        self._send(CommandKind.TILE, x, z)

    def stream(self, reach_m: float = REACH_M) -> None:
        """Load the tiles within reach of a target, and drop the others. In a dense level it does nothing.

        A tile that cannot be loaded raises `InputError` after all the rest are queued, and the world can go on.
        """
        errors, lane = [], self._arena.entry(COMMANDS)
        for x, z, load in changes(self._arena, as_amount(reach_m, "the reach"))[: lane["capacity"] - lane["pending"]]:
            try:
                self.load_tile(x, z) if load else self.drop_tile(x, z)
            except InputError as error:
                errors.append(error)
        if errors:
            raise InputError(f"{errors[0]}" + f" (and {len(errors) - 1} more)" * (len(errors) > 1))

    def set_obstacle(self, index: int, centre: Point, radius_m: float) -> None:
        """Place a moving sphere. Radius 0 removes it."""
        self._send(CommandKind.OBSTACLE, index, at=centre, amount=radius_m)

    def request_path(self, slot: int, start: Point, goal: Point, radius_m: float = 0.0) -> None:
        """Plan a path in one of the host's slots. `requested_path` has it a few steps later."""
        self._send(CommandKind.REQUEST_PATH, slot, at=start, towards=goal, amount=radius_m)

    def set_quality(self, quality: float | str) -> None:
        self._send(CommandKind.QUALITY, amount=parse_quality(quality))

    def set_difficulty(self, difficulty: float) -> None:
        """From 0 to 1. Lower gives earlier warnings, longer wind-ups and fewer hunters at once."""
        self._send(CommandKind.DIFFICULTY, amount=difficulty)

    def set_water(self, surface_y: float, visibility_m: float, twilight_m: float) -> None:
        """`twilight_m` is the depth at which half the daylight is left."""
        values: dict[int, float] = {WaterValue.VISIBILITY_M: visibility_m, WaterValue.TWILIGHT_M: twilight_m}
        self._send(CommandKind.WATER, at=(0, surface_y, 0), values=values)

    def set_time(self, hour: float, day_s: float = 0.0) -> None:
        """The time of day, from 0 to 24. A whole day then passes in `day_s` seconds; with 0 the clock stands."""
        self._send(CommandKind.TIME_OF_DAY, values={TimeValue.HOUR: hour, TimeValue.DAY_S: day_s})

    def move_origin(self, origin: Point) -> None:
        """`origin` is in the level's own space. Later calls, and what the next step publishes, are relative to it."""
        exact = np.array(as_point(origin, "the origin"))
        coarse = exact.astype(np.float32)
        self._send(CommandKind.ORIGIN, at=coarse.tolist(), towards=(exact - coarse).tolist())

    def hold_director(self, held: bool = True) -> None:
        """While held, it changes no phase, stages nothing and permits no attack on a target."""
        self._send(CommandKind.HOLD_DIRECTOR, flag=held)

    def species_id(self, species: int | str) -> int:
        known = {name.casefold(): number for number, name in self._species.items()}
        if species in self._species:
            return int(species)
        if str(species).casefold() not in known:
            raise InputError(f"unknown species '{species}'; {nearest(str(species), known)}")
        return known[str(species).casefold()]

    def reload_species(self, path: Path | str | None = None) -> None:
        """Retune species by their ids, and add new ones, in mid-run. Those not in the file stay as they are."""
        self._adopt(load_species(path))

    def set_pacing(self, pacing: Pacing) -> None:
        """Retune the Director in mid-run. The difficulty stays as it is, since `set_difficulty` owns that."""
        self._send_record(rows(PacingRules, **pacing.model_dump())[0], CommandKind.ADOPT_PACING, RULES_TAG)

    def _send_record(self, record: Any, adoption: CommandKind, tag: int) -> None:
        lane, stored = self._arena.entry(COMMANDS), np.frombuffer(record.tobytes(), np.uint8)
        if lane["capacity"] - lane["pending"] <= -(-len(stored) // SPECIES_PART_BYTES):
            raise InputError(f"the {adoption.name.lower()} command was refused: {MEANINGS[Status.FULL]}")
        enqueue_record(self._arena, stored.ctypes.data, len(stored), adoption, tag)

    def _adopt(self, table: NDArray[Any]) -> None:
        names = self._species | species_names(table)
        if len(names) > (room := len(self._arena.view(SPECIES))):
            raise InputError(f"that would make {len(names)} species, and {SPECIES_ROOM.refusal(room)}")
        present = set() if is_adopting(self._arena) else {row.tobytes() for row in self._arena.view(SPECIES)}
        for row in table:
            if row.tobytes() not in present:
                self._send_record(row, CommandKind.ADOPT_SPECIES, SPECIES_TAG)
        self._species = names
