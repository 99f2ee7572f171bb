"""What a careless or unlucky host can hand the library."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hecton
from hecton.ai.cognition.species_file import load_species
from hecton.ai.commands import Command, CommandKind, PathState
from hecton.ai.director.state import RULES
from hecton.ai.navigation import Den, Door, Features
from hecton.ai.navigation.state import Zone
from hecton.ai.status import Status
from hecton.ai.swarm.fish import Fish
from hecton.ai.swarm.stepping import step_fish
from hecton.ai.tick import run_phases
from hecton.api.inspect import inspect
from hecton.data.arena import aligned_bytes
from hecton.data.buffers import Phase
from hecton.data.container import pack_container, unpack_container
from hecton.data.records import rows
from hecton.native.boundary import Pointer
from hecton.native.library import ENTRIES
from hecton.native.records import Config, LevelPlan
from hecton.native.species_file import pack_species
from tests.data.fuzzing import mutated

TYPES = {entry.name: list(entry.parameters.values()) for entry in ENTRIES}
CONFIG = rows(Config, seed=3, version=1, quality=0.5, creatures=8, logged_commands=64, fish=600)
PLAN = rows(LevelPlan, voxel_m=1, size_x=9, size_y=4, size_z=4, dens=1)
DEN_NAMES = b'{"doors": [], "floods": [], "pressures": [], "currents": [], "dens": ["eel"]}'
SPAWNS = rows(Command, 3, kind=CommandKind.SPAWN, subject=[1, 4, 4], position=[(4, 8, 4), (9, 8, 9), (20, 8, 20)])


def file(raw):
    copy = aligned_bytes(len(raw))
    copy[:] = np.frombuffer(raw, np.uint8)
    return copy, len(raw)


def cell(dtype):
    return np.zeros(1, dtype)


class Host:
    def __init__(self, path):
        self.library = ctypes.CDLL(str(path))
        solid = np.zeros((32, 16, 32), bool)
        solid[14:16, :, 8:] = True
        self.python_level = hecton.Level.from_voxels(
            solid, features=Features(doors=[Door("gate", (14, 0, 0), (15, 3, 3))])
        )
        self.level, self.species = (
            file(self.python_level.to_bytes()),
            file(pack_species(load_species(), hecton.Pacing())),
        )

    def __call__(self, name, *arguments):
        values = [a.ctypes.data if isinstance(a, np.ndarray) else int(a) for a in arguments]
        typed = [
            (ctypes.c_uint32 if kind == "u32" else ctypes.c_uint64)(v)
            for kind, v in zip(TYPES[name], values, strict=True)
        ]
        return Status(getattr(self.library, f"hecton_{name}")(*typed))

    def create(self, level=None, species=None, config=CONFIG):
        size, level = cell("u8"), level or self.level
        if status := self("memory_needed", config, *level, size):
            return status, None
        world = aligned_bytes(int(size[0]))
        return self("create", world, len(world), config, *level, *(species or self.species)), world

    def load(self, save):
        size = cell("u8")
        if status := self("memory_needed_to_load", CONFIG, *save, size):
            return status, None
        world = aligned_bytes(int(size[0]))
        return self("load", world, len(world), CONFIG, *save), world

    def running(self, ticks=200):
        _, world = self.create()
        assert self("submit_commands", world, SPAWNS, 3) == self("step", world, ticks) == Status.OK
        return world

    def hash(self, world):
        value = cell("u8")
        assert self("state_hash", world, value) == Status.OK
        return f"{value[0]:016x}"

    def save(self, world):
        size = cell("u8")
        assert self("save", world, 0, 0, size) == Status.SHORT_BUFFER
        save = aligned_bytes(int(size[0]))
        assert self("save", world, save, len(save), size) == Status.OK
        return save, len(save)


@pytest.fixture(scope="module")
def host(exported):
    return Host(exported / "linux-x64" / "libhecton.so")


def good_calls(host, world):
    """Arguments with which each function succeeds."""
    big, count, size, save = aligned_bytes(1 << 22), cell("u4"), cell("u8"), host.save(world)
    tile, index = map(file, hecton.Level.from_voxels(np.zeros((32, 8, 32)), tile_m=32).files("a.hlevel").values())
    tiled = host.create(index)[1]
    return {
        "attach_level": (tiled, *index),
        "load_tile": (tiled, *tile),
        "read_tile_changes": (tiled, 128, big, 99, count),
        "memory_needed": (CONFIG, *host.level, size),
        "create": (big, len(big), CONFIG, *host.level, *host.species),
        "submit_commands": (world, SPAWNS, 1),
        "step": (world, 1),
        "read_creatures": (world, big, 99, count),
        "help_step": (world,),
        "read_spines": (world, 0, big, 99, count),
        "read_explanation": (world, 1, big),
        "explain": (world, 1, big, len(big), size),
        "read_schools": (world, big, 99, count),
        "read_groups": (world, big, 99, count),
        "read_director": (world, big),
        "read_events": (world, cell("u8"), big, 99, count),
        "read_memories": (world, 1, big, 99, count),
        "read_path": (world, 1, big, 99, count),
        "read_requested_path": (world, 0, cell("u4"), big, 99, count),
        "read_telemetry": (world, big),
        "state_hash": (world, size),
        "save": (world, big, len(big), size),
        "memory_needed_to_load": (CONFIG, *save, size),
        "load": (big, len(big), CONFIG, *save),
        "capture": (world, *save, big, len(big), size),
        "dump": (world, big, len(big), size),
        "reload_species": (world, *host.species),
        "sense_range": (*host.species, 1, 0, cell("f4")),
        "set_camera": (world, np.ones(3, "f4"), np.ones(3, "f4")),
        "prepare_fish": (world, 16_000, count),
        "flock_fish": (world, 0, 2**32 - 1),
        "read_fish": (world, big, 999, count),
        "bake_level": (PLAN, np.ones(3, "u4"), 3, rows(Zone), 1, *file(DEN_NAMES), big, len(big), size),
        "destroy": (world,),
    }


def bake(host, plan, rock, zone=None):
    out, size, status = aligned_bytes(64), cell("u8"), Status.SHORT_BUFFER
    arguments = plan, np.ascontiguousarray(rock, "u4"), np.size(rock), rows(Zone) if zone is None else zone, 1
    while status == Status.SHORT_BUFFER:
        out = aligned_bytes(max(64, int(size[0])))
        status = host("bake_level", *arguments, *file(DEN_NAMES), out, len(out), size)
    return status, out[: size[0]].tobytes()


def test_a_level_with_more_pockets_than_usual_bakes_to_pythons_bytes(host):
    solid, plan = np.random.default_rng(1).random((41, 17, 24)) < 0.8, PLAN.copy()
    plan["size_x"], plan["size_y"], plan["size_z"] = solid.shape
    level = hecton.Level.from_voxels(solid, features=Features(dens=[Den("eel", (0, 0, 0))]))
    status, baked = bake(host, plan, np.argwhere(solid))
    assert level.dimensions(1)["level_patches"] > 1000
    assert status == Status.OK and hecton.Level.from_bytes(baked).to_bytes() == level.to_bytes()
    assert len(baked) == len(level.to_bytes())


def test_baking_refuses_rock_outside_the_level_and_unsound_zones(host):
    assert bake(host, PLAN, [9, 0, 0])[0] == bake(host, PLAN, [0, 0])[0] == Status.OUT_OF_RANGE
    assert bake(host, PLAN, [0, 0, 0], rows(Zone, low=(1, 0, 0)))[0] == Status.OUT_OF_RANGE
    assert bake(host, PLAN, [0, 0, 0], rows(Zone, value=np.nan))[0] == Status.NOT_FINITE


def test_every_null_or_misaligned_pointer_is_refused_and_changes_nothing(host):
    world = host.running()
    calls = good_calls(host, world)
    assert calls.keys() == TYPES.keys() - {"api_version"}
    for name, arguments in calls.items():
        before = world.tobytes()
        for place, kind in enumerate(TYPES[name]):
            for bad, status in ((0, Status.NULL_POINTER), (1, Status.MISALIGNED)) if isinstance(kind, Pointer) else ():
                if bad and (name, place) == ("explain", 2):
                    continue  # text may start at any byte
                answer = host(
                    name, *arguments[:place], bad and arguments[place].ctypes.data + 1, *arguments[place + 1 :]
                )
                nothing_to_write = answer == Status.OK and place == len(arguments) - 3 and arguments[-1][0] == 0
                assert answer == status or nothing_to_write, (name, place)
        assert world.tobytes() == before
        assert host(name, *arguments) == Status.OK, name
    assert host("step", world, 1) == Status.NOT_A_WORLD


@pytest.mark.parametrize(
    ("bad", "status"),
    [
        ({"kind": 200}, Status.UNKNOWN_ENUM),
        ({"kind": CommandKind.STIMULUS, "other": 10}, Status.UNKNOWN_ENUM),
        ({"kind": CommandKind.STIMULUS, "position": np.nan}, Status.NOT_FINITE),
        ({"kind": CommandKind.WOUND, "subject": 999}, Status.STALE_HANDLE),
        ({"kind": CommandKind.REMOVE_TARGET, "subject": 4}, Status.TARGETS_FULL),
        ({"kind": CommandKind.DOOR, "subject": 1}, Status.OUT_OF_RANGE),
    ],
)
def test_one_bad_command_refuses_its_whole_batch(host, bad, status):
    world = host.running()
    before = world.tobytes()
    assert host("submit_commands", world, np.concatenate([SPAWNS, rows(Command, **bad)]), 4) == status
    assert world.tobytes() == before


def test_short_buffers_and_wrong_files(host):
    world, count, size = host.running(), cell("u4"), cell("u8")
    assert (host("read_creatures", world, aligned_bytes(4096), 2, count), count[0]) == (Status.SHORT_BUFFER, 3)
    assert host("create", aligned_bytes(4096), 4096, CONFIG, *host.level, *host.species) == Status.SHORT_BUFFER
    assert host.create(level=host.species)[0] == host.load(host.level)[0] == Status.MISMATCHED_FILE
    assert host.create(config=rows(Config, version=99, creatures=1))[0] == Status.OUT_OF_RANGE
    start = host.save(world)
    for _ in range(40):
        assert host("submit_commands", world, rows(Command, 3, kind=CommandKind.STIMULUS), 3) == Status.OK
        assert host("capture", world, *start, 0, 0, size) == Status.COMMANDS_QUEUED
        host("step", world, 1)
    assert host("capture", world, *start, 0, 0, size) == Status.LOG_TOO_SHORT


def test_saves_pass_both_ways_between_python_and_the_library(host, tmp_path):
    native, python = host.running(), hecton.World(host.python_level, seed=3, quality=0.5, creatures=8)
    python.submit(SPAWNS)
    python.step(200)
    assert host.hash(native) == python.state_hash()
    python.save(tmp_path / "python.hsave")
    host.save(native)[0].tofile(tmp_path / "native.hsave")
    native, python = (
        host.load(file((tmp_path / "python.hsave").read_bytes()))[1],
        hecton.World.load(tmp_path / "native.hsave"),
    )
    (tmp_path / "s.toml").write_text(hecton.ai.cognition.species_file.BUILT_IN.read_text().replace("= 1.1", "= 1.4"))
    python.reload_species(tmp_path / "s.toml")
    host("reload_species", native, *file(pack_species(load_species(tmp_path / "s.toml"), hecton.Pacing())))
    request = rows(Command, kind=CommandKind.REQUEST_PATH, position=(4, 8, 28), direction=(28, 8, 28))
    python.submit(request)
    host("submit_commands", native, request, 1)
    python.step(300)
    host("step", native, 300)
    assert host.hash(native) == python.state_hash()
    state, points, count = cell("u4"), np.zeros((16, 3), "f4"), cell("u4")
    assert host("read_requested_path", native, 0, state, points, 16, count) == Status.OK
    assert state[0] in (PathState.FOUND, PathState.SHED)
    assert points[: count[0]].tolist() == python.requested_path(0)[1].tolist()


def test_a_reload_takes_up_the_files_pacing(host, tmp_path):
    pacing = hecton.Pacing(token_budget=7, warning_lead_s=9)
    made = host.create(species=file(pack_species(load_species(), pacing)))[1]
    reloaded = host.create()[1]
    assert host("reload_species", reloaded, *file(pack_species(load_species(), pacing))) == Status.OK
    rules = []
    for world in (made, reloaded):
        host("step", world, 1)
        host.save(world)[0].tofile(tmp_path / "a.hsave")
        rules.append(hecton.World.load(tmp_path / "a.hsave")._arena.view(RULES).copy())
    assert rules[0].tobytes() == rules[1].tobytes() and rules[1]["token_budget"] == 7


def test_creatures_shared_between_threads_match_the_jit_bit_for_bit(host):
    config, places = CONFIG.copy(), np.random.default_rng(1).uniform(1, 15, (600, 3)) * (2, 1, 2)
    config["creatures"] = 600
    native = host.create(config=config)[1]
    python = hecton.World(host.python_level, seed=3, quality=0.5, creatures=600, fish=600)
    with ThreadPoolExecutor(2) as pool:
        for batch in np.split(places, 12):
            spawns = rows(Command, 50, kind=CommandKind.SPAWN, subject=103, position=batch)
            python.submit(spawns)
            python.step(5)
            host("submit_commands", native, spawns, 50)
            helpers = [pool.submit(host, "help_step", native) for _ in range(2)]
            assert host("step", native, 5) == Status.OK and {each.result() for each in helpers} == {Status.OK}
    assert len(python.creatures()) > 512 and host.hash(native) == python.state_hash()


def test_fish_split_over_threads_match_the_jit_bit_for_bit(host):
    native, python = host.create()[1], hecton.World(host.python_level, seed=3, quality=0.5, creatures=8, fish=600)
    school = rows(Command, kind=CommandKind.SCHOOL, position=(22, 8, 16), values=(0, 500, 3, 0, 0, 0))
    python.submit(school)
    host("submit_commands", native, school, 1)
    groups, fish = cell("u4"), rows(Fish, 600)
    with ThreadPoolExecutor(3) as pool:
        for _ in range(20):
            run_phases(python._arena, 3, int(Phase.MAINTENANCE), int(Phase.TELEMETRY))
            step_fish(python._arena, 0.1)
            host("step", native, 3)
            assert host("prepare_fish", native, 100_000, groups) == Status.OK
            edges = np.linspace(0, groups[0], 4).astype(int)
            assert set(pool.map(lambda lo, hi: host("flock_fish", native, lo, hi), edges, edges[1:])) == {Status.OK}
    assert host("read_fish", native, fish, 600, groups) == Status.OK
    assert groups[0] > 100
    assert fish[: groups[0]].tobytes() == python.fish().tobytes()


def test_worlds_run_side_by_side_on_threads(host):
    with ThreadPoolExecutor(4) as pool:
        hashes = set(pool.map(lambda _: host.hash(host.running(20_000)), range(4)))
    assert hashes == {host.hash(host.running(20_000))}


@pytest.mark.parametrize("kind", ["level", "species", "save"])
def test_fuzzed_files_are_refused_or_run(host, kind):
    raw = {"level": host.level, "species": host.species, "save": host.save(host.running())}[kind][0].tobytes()
    opened, random, statuses = unpack_container(raw, kind, {kind: 2}), np.random.default_rng(5), set()

    def attempt(damaged):
        return host.load(file(damaged)) if kind == "save" else host.create(**{kind: file(damaged)})

    for place in random.integers(len(raw), size=40):
        assert attempt(raw[:place])[0] != Status.OK
    for _ in range(400):
        status, world = attempt(pack_container(kind, opened.version, mutated(opened, random).sections.values()))
        statuses.add(status)
        if status == Status.OK:
            assert host("submit_commands", world, SPAWNS, 3) in (
                Status.OK,
                Status.OUT_OF_RANGE,
                Status.FULL,
                Status.CREATURES_FULL,
            )
            assert host("step", world, 40) == Status.OK
    assert statuses >= {Status.OK, Status.CORRUPT_FILE}
    assert Status.INTERNAL not in statuses


def test_capacities_are_pythons(host):
    room = {"targets": 32, "max_species": 9, "schools": 40, "sites": 300, "obstacles": 3, "host_paths": 20, "plumes": 7}
    config = rows(Config, seed=3, version=2, quality=0.5, creatures=3, **room)
    native, python = (
        host.create(config=config)[1],
        hecton.World(host.python_level, seed=3, quality=0.5, creatures=3, **room),
    )
    pose = rows(Command, kind=CommandKind.TARGET_POSE, subject=31, position=(6, 8, 6), direction=(0, 0, 1))
    python.submit(np.concatenate([SPAWNS, pose]))
    python.step(300)
    assert host("submit_commands", native, np.concatenate([SPAWNS, pose]), 4) == host("step", native, 300) == Status.OK
    assert host.hash(native) == python.state_hash()
    assert host("submit_commands", native, SPAWNS, 1) == Status.CREATURES_FULL
    config["max_species"] = 3
    assert host.create(config=config)[0] == Status.SPECIES_FULL


def test_a_caller_of_the_first_api_has_no_bytes_past_its_config_read(host):
    config = CONFIG.copy()
    config.view(np.uint8)[28:] = 0xFF
    assert host.hash(host.create(config=config)[1]) == host.hash(host.create()[1])


@pytest.mark.parametrize("name", ["world.hsave", "dive.hsave"])
def test_the_library_loads_a_released_save_by_itself(host, released, name, tmp_path):
    save, python, size = file((released / name).read_bytes()), hecton.World.load(released / name), cell("u8")
    status, native = host.load(save)
    assert (status, host.hash(native)) == (Status.OK, python.state_hash())
    python.step(60)
    host("step", native, 60)
    assert host.hash(native) == python.state_hash()
    capture = aligned_bytes(1 << 24)
    assert host("capture", native, *save, capture, len(capture), size) == Status.OK
    capture[: size[0]].tofile(tmp_path / "on.hcap")
    told = inspect(tmp_path / "on.hcap", tmp_path)
    assert (told["passed"], told["replay"], told["limits"]) == (True, "matches", [])


def test_the_library_reads_released_species_and_levels(host, released):
    level, species = (file((released / name).read_bytes()) for name in ("cove.hlevel", "species.hspecies"))
    python = hecton.World(
        hecton.Level.load(released / "cove.hlevel"), released / "species.toml", seed=3, quality=0.5, creatures=8
    )
    native, range_m = host.create(level, species)[1], cell("f4")
    assert host.hash(native) == python.state_hash()
    assert host("reload_species", native, *species) == Status.OK
    assert (host("sense_range", *species, 1, hecton.Sense.SONAR_PING, range_m), range_m[0]) == (Status.OK, 100)


def test_a_capture_that_outran_its_tracks_says_from_when_it_is_judged(host, tmp_path):
    world, size, capture = host.running(1), cell("u8"), aligned_bytes(1 << 22)
    start = host.save(world)
    host("step", world, 3000)
    assert host("capture", world, *start, capture, len(capture), size) == Status.OK
    capture[: size[0]].tofile(tmp_path / "long.hcap")
    told = inspect(tmp_path / "long.hcap", tmp_path)
    assert (told["replay"], 30 < told["fairness"]["judged_from_s"] < 100) == ("matches", True)
    assert "logged_tracks" in told["limits"][0]
