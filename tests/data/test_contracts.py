import math
import struct

import numpy as np
import pytest

from hecton.data import (
    COLD_ENTITIES,
    ENTITY_BUFFERS,
    F32,
    F64,
    HOT_ENTITIES,
    U8,
    U32,
    Boundary,
    Buffer,
    Fault,
    LayoutError,
    Phase,
    Record,
    SectorPosition32,
    SectorPosition64,
    Vault,
    to_metres,
    to_sectors,
    unpack_records,
)
from hecton.data.maintenance import SWEEP, VAULT_BOX, LayoutConfig
from hecton.data.transforms import ALIASES, TRANSFORMS, write_transforms
from hecton.files import InputError
from hecton.kernel import Vec3


def crowd(count, quality=1.0):
    vault = Vault(ENTITY_BUFFERS, {"creatures": count}, quality=quality)
    owner = vault.owner("entities")
    with owner.write(HOT_ENTITIES) as hot, owner.write(COLD_ENTITIES) as cold:
        hot.resize(count), cold.resize(count)
        hot["id"] = cold["id"] = np.arange(1, count + 1)
        hot["flags"], hot["heading"] = 3, (0.6, 0, 0.8)
        hot["position"]["sector"] = 39_062
        hot["position"]["local"] = np.random.default_rng(1).uniform(-900, -1, (count, 3))
    return vault


def sweep(vault, ticks=1):
    for _ in range(ticks):
        vault.enter(Phase.MAINTENANCE)
        vault.maintain()
        vault.end_frame()


def test_config_is_64_bytes_and_the_vaults_slots_are_its_own():
    assert LayoutConfig.layout.size == 64
    with pytest.raises(LayoutError, match="slot 9 is the vault's"):
        Vault([Buffer(9, "mine", np.uint8, capacity=1, owner="me", writer=Phase.HOST)])


@pytest.mark.parametrize("form", [SectorPosition32, SectorPosition64])
def test_millimetres_are_exact_10_000_km_out(form):
    millimetres = np.random.default_rng(2).integers(10**10, 10**10 + 10**6, (5000, 3)) * [1, -1, 1]
    positions = to_sectors(millimetres / 1000, form)
    assert np.array_equal(np.rint(to_metres(positions) * 1000), millimetres)
    assert np.array_equal(np.rint(to_metres(positions, positions[0]) * 1000), millimetres - millimetres[0])


@pytest.mark.parametrize(("quality", "ticks"), [(0.0, 120), (1.0, 30)])
def test_sweep_wraps_within_a_budget_that_follows_quality(quality, ticks):
    vault = crowd(1200, quality)
    before = to_metres(vault.read(HOT_ENTITIES)["position"])
    sweep(vault, ticks)
    after = vault.read(HOT_ENTITIES)["position"].copy()
    assert set(vault.read(VAULT_BOX)["wrapped"].tolist()) == {1200 // ticks}
    assert after["local"].min() >= 0 and after["local"].max() <= 256
    assert np.abs(to_metres(after) - before).max() < 2e-5


def test_sweep_frees_orphans_in_place_and_reports_nan():
    vault = crowd(4)
    arena = vault._keeper.arena
    arena.view(HOT_ENTITIES)["flags"][0] = arena.view(COLD_ENTITIES)["id"][2] = 0
    arena.view(HOT_ENTITIES)["velocity"][3] = math.nan
    sweep(vault)
    assert vault.read(HOT_ENTITIES)["id"].tolist() == vault.read(COLD_ENTITIES)["id"].tolist() == [0, 2, 0, 4]
    assert vault.read(COLD_ENTITIES)["generation"].tolist() == [1, 0, 1, 0]
    assert (arena.view(SWEEP)[0]["orphans"], vault.faults) == (2, Fault.NOT_FINITE)


def test_aliases_name_each_entitys_matrix():
    vault, origin = crowd(3), 39_062 * 256.0
    vault._keeper.arena.view(HOT_ENTITIES)["flags"][1] = 0
    vault.run(write_transforms, Vec3(origin, origin, origin))
    assert vault.read(ALIASES).tolist() == [(1, TRANSFORMS.slot, 1, 0), (3, TRANSFORMS.slot, 1, 1)]
    matrix = vault.read(TRANSFORMS)["columns"].copy()[1].T
    assert np.allclose(
        matrix @ [0, 0, 1, 1], [*vault.read(HOT_ENTITIES).copy()[2]["position"]["local"] + (0.6, 0, 0.8), 1]
    )
    assert np.isclose(np.linalg.det(matrix), 1)


def test_packed_records_stay_in_files():
    class OnDisk(Record, boundaries=Boundary.COLD | Boundary.FILE, packed=True):
        kind: U8
        depth: F32

    class InMemory(Record):
        depth: F64
        kind: U32
        _pad0: U32

    assert unpack_records(struct.pack("<BfBf", 1, 2.5, 7, -1), OnDisk, InMemory).tolist() == [(2.5, 1, 0), (-1, 7, 0)]
    with pytest.raises(InputError, match="number 0 is not finite"):
        unpack_records(struct.pack("<Bf", 1, math.nan), OnDisk, InMemory)
    with pytest.raises(LayoutError, match="packed"):
        Buffer(130, "raw", OnDisk, capacity=1, owner="me", writer=Phase.HOST)


def test_python_record_that_breaks_the_law_names_the_field_and_the_fix():
    with pytest.raises(LayoutError, match=r"'open' is a bool.*'label' is not plain.*Corrected layout: depth: f64"):

        class Hatch(Record):
            open: bool
            label: str
            depth: F64
