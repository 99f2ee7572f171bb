"""The vault beside bare NumPy: iteration, maintenance, snapshots and uploads. Each time is the best of many."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hecton import data
from hecton.data.arena import Arena, aligned_bytes
from hecton.data.maintenance import maintain, sweep_budget
from hecton.files import QUALITIES
from hecton.kernel import kernel


class Fish(data.Record, boundaries=data.Boundary.HOT | data.Boundary.GPU):
    position: data.Float3
    speed: data.F32


FISH = data.Buffer(130, "fish", Fish, capacity=data.Per("fish"), owner="school", writer=data.Phase.HOST)
TICKS = 2000


def best(*calls: Callable[[], object], rounds: int = 60) -> list[float]:
    """Seconds for each call, interleaved so that all meet the same machine."""
    times = np.zeros((rounds, len(calls)))
    for row in times:
        for index, call in enumerate(calls):
            call()
            start = time.perf_counter()
            call()
            row[index] = time.perf_counter() - start
    return list(times.min(axis=0))


def school(count: int) -> tuple[data.Vault, data.Owner]:
    vault = data.Vault([FISH], {"fish": count}, quality=1.0)
    owner = vault.owner("school")
    with owner.write(FISH) as fish:
        fish.resize(count)
        fish["speed"] = 1.0
    return vault, owner


@kernel
def speed_in_arena(arena: Arena) -> float:
    fish, total = FISH.read(arena), 0.0
    for index in range(len(fish)):
        total += fish[index].speed
    return total


@kernel
def speed_in_array(fish: Any) -> float:
    total = 0.0
    for index in range(len(fish)):
        total += fish[index].speed
    return total


@kernel
def maintain_often(arena: Arena, quality: float) -> None:
    for tick in range(TICKS):
        maintain(arena, tick, quality)


def compare(what: str, ours: Callable[[], object], peer: Callable[[], object]) -> None:
    vault_s, peer_s = best(ours, peer)
    print(f"| {what} | {vault_s * 1e6:,.0f} | {peer_s * 1e6:,.0f} | {vault_s / peer_s:.2f} |")


def beside_numpy(count: int) -> None:
    vault, _ = school(count)
    bare, snapshot = vault.read(FISH).copy(), vault.snapshot()
    source, target = bare.view(np.uint8), aligned_bytes(bare.nbytes)
    compare(f"Kernel over {count:,} records", partial(vault.run, speed_in_arena), partial(speed_in_array, bare))
    compare(
        f"Snapshot of {bare.nbytes / 1e6:g} MB", partial(vault.snapshot, snapshot), partial(np.copyto, target, source)
    )
    compare(
        f"Rollback of {bare.nbytes / 1e6:g} MB", partial(vault.rollback, snapshot), partial(np.copyto, source, target)
    )


def maintenance(count: int) -> None:
    vault = data.Vault(data.ENTITY_BUFFERS, {"creatures": max(64, count)})
    owner = vault.owner("entities")
    with owner.write(data.HOT_ENTITIES) as hot, owner.write(data.COLD_ENTITIES) as cold:
        hot.resize(count)
        cold.resize(count)
        hot["id"] = cold["id"] = np.arange(1, count + 1)
        hot["flags"] = 3
    times = best(*(partial(vault.run, maintain_often, quality) for quality in QUALITIES.values()), rounds=5)
    swept = (min(count, vault.run(sweep_budget, quality)) for quality in QUALITIES.values())
    cells = (f"{seconds / TICKS * 1e9:,.0f} ns ({number:,})" for seconds, number in zip(times, swept, strict=True))
    print(f"| {count:,} | {' | '.join(cells)} |")


def uploads(clusters: int, count: int = 1_000_000) -> None:
    vault, owner = school(count)
    uploader = data.Uploader(vault, FISH, lambda _offset, _data: None, target="fish", render_owner="water")
    uploader.flush()
    length = count // 100 // clusters
    starts = np.random.default_rng(0).choice(count // length - 1, clusters, replace=False) * length
    with owner.write(FISH) as fish:
        fish["speed"][(starts[:, None] + np.arange(length)).ravel()] += 1
    vault.end_frame()
    records = uploader.flush()
    print(f"| {clusters:,} | {len(records):,} | {records['byte_count'].sum() / uploader.size_bytes:.1%} |")


if __name__ == "__main__":
    print("| Work | Vault, µs | Bare array, µs | Ratio |\n|---|---|---|---|")
    for records in (100_000, 1_000_000):
        beside_numpy(records)
    print(f"\n| Entities | {' | '.join(QUALITIES)} |\n|---|---|---|---|---|")
    for entities in (12, 100_000):
        maintenance(entities)
    print("\n| Clusters in a 1% change | Ranges | Bytes sent |\n|---|---|---|")
    for number in (1, 10, 100):
        uploads(number)
