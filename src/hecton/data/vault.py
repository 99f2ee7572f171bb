"""The vault: an arena whose every use from Python is checked. The dispatcher holds it, and hands out owners."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from hecton.data import maintenance, relocation
from hecton.data.arena import Arena
from hecton.data.black_box import Fault
from hecton.data.buffers import Buffer, Lane, Phase, Ring
from hecton.data.contract import ENTITY_BUFFERS, VAULT_BUFFERS, check_contract
from hecton.data.descriptions import finite_rows
from hecton.data.dumps import write_dump
from hecton.data.fences import VaultError, back_of, front_of
from hecton.data.hashing import hash_text, truth_hash
from hecton.data.jobs import Job, Pool, Targets, is_compiled
from hecton.data.keeper import Handle, Keeper
from hecton.data.owners import Owner
from hecton.data.ownership import owner_record
from hecton.data.recorder import OVERFLOW_FRAMES, Recorder, digest_of, missing_boxes
from hecton.data.saves import Migration, load_arena, pack_save, read_save, replace_save
from hecton.data.snapshots import Snapshot
from hecton.data.stored import json_in, json_section
from hecton.data.views import View
from hecton.files import InputError, nearest, parse_quality
from hecton.kernel import core_count
from hecton.kernel.arena import SLOTS

_METADATA = "vault.metadata"


def _completed(buffers: Iterable[Buffer[Any]]) -> list[Buffer[Any]]:
    listed = list(dict.fromkeys([*VAULT_BUFFERS, *buffers]))
    check_contract(listed)
    return [*listed, *missing_boxes(listed)]


class Vault:
    """It starts in set-up. `enter` names each phase of a frame, and `end_frame` ends it."""

    def __init__(
        self,
        buffers: Iterable[Buffer[Any]],
        dimensions: Mapping[str, int] | None = None,
        *,
        quality: float | str = "middle",
        dump_dir: Path | str | None = None,
        workers: int | None = None,
    ) -> None:
        """Faults write the black boxes to `dump_dir`, if there is one."""
        listed, sizes = _completed(buffers), dict(dimensions or {})
        for buffer in listed:
            if lacking := [name for name in buffer.dimensions if name not in sizes]:
                raise InputError(f"buffer {buffer.label} needs the dimension '{lacking[0]}'")
            if isinstance(buffer, Ring) and buffer.capacity_in(sizes) < 1:
                raise InputError(f"buffer {buffer.label}: a ring needs room for one record at least")
        self._attach(Arena(listed, sizes), quality, dump_dir, workers)
        self._prewarm()

    def _attach(self, arena: Arena, quality: float | str, dump_dir: Path | str | None, workers: int | None) -> None:
        self._recorder = Recorder(None if dump_dir is None else Path(dump_dir), parse_quality(quality))
        self._keeper = Keeper(arena, self._recorder)
        self._pool = Pool(self._keeper, workers or core_count())
        self._claimed = {"vault"}
        self._shed = {buffer.slot: int(arena.entry(buffer)["shed"]) for buffer in arena.buffers}
        self._shedding: Counter[int] = Counter()
        self.metadata: dict[str, Any] = {}
        """JSON values that are saved and loaded with the buffers."""

    @classmethod
    def _over(
        cls, arena: Arena, quality: float | str = 1.0, dump_dir: Path | str | None = None, workers: int | None = None
    ) -> Self:
        """For an arena that holds `VAULT_BUFFERS` already."""
        vault = cls.__new__(cls)
        vault._attach(arena, quality, dump_dir, workers)
        return vault

    def _has_entities(self) -> bool:
        return set(ENTITY_BUFFERS) <= set(self._keeper.arena.buffers)

    def _prewarm(self) -> None:
        if self._has_entities():
            self.run(maintenance.prewarm, self.quality)

    def owner(self, name: str) -> Owner:
        """The right to write the buffers of that owner. It is given out once."""
        with self._keeper.mutex:
            names = {buffer.owner for buffer in self._keeper.arena.buffers}
            if name not in names:
                raise VaultError(f"no buffer belongs to '{name}'; {nearest(name, names - {'vault'})}")
            if name in self._claimed:
                raise VaultError(f"'{name}' has been claimed already, and a buffer has one owner")
            self._claimed.add(name)
        return Owner(name, self._keeper, self._pool)

    def handle(self, buffer: Buffer[Any]) -> Handle:
        return self._keeper.handle(buffer)

    def read(self, target: Handle | Buffer[Any]) -> View:
        """The elements in use, read-only: a double buffer's front, a lane's snapshot, a ring oldest first."""
        return self._keeper.read(target)

    def schedule(self, function: Callable[..., Any], *arguments: Any, reads: Targets = ()) -> Job:
        """A job that only reads. See `Owner.schedule`."""
        return self._pool.schedule("", function, arguments, reads, ())

    def owners(self) -> list[dict[str, Any]]:
        """Each buffer's owner record and route card, with its present counts."""
        with self._keeper.mutex:
            arena = self._keeper.arena
            return [
                owner_record(buffer, *(int(arena.entry(buffer)[name]) for name in ("capacity", "count")))
                | {name: int(arena.entry(buffer)[name]) for name in ("generation", "shed", "rejected")}
                for buffer in arena.buffers
            ]

    @property
    def tick(self) -> int:
        """How many frames have ended."""
        return self._recorder.tick

    @property
    def phase(self) -> Phase:
        return self._recorder.phase

    @property
    def quality(self) -> float:
        return self._recorder.quality

    def set_quality(self, quality: float | str) -> None:
        self._recorder.quality = parse_quality(quality)

    def _revoke_locks(self, crossed: str) -> None:
        errors = [self._keeper.revoke(access, crossed) for access in list(self._keeper.locks)]
        if errors:
            raise errors[0]

    def enter(self, phase: Phase) -> None:
        """Start a phase. A write lock that is still held is a fault: it is revoked, and the phase does not start."""
        with self._keeper.mutex:
            self._revoke_locks(f"the end of {self.phase.name}")
            self._recorder.phase = Phase(phase)

    def end_frame(self) -> None:
        """Turn what each lane has gathered into its snapshot. The phase becomes `HOST`."""
        keeper = self._keeper
        with keeper.mutex:
            self._revoke_locks("the end of a frame")
            self._recorder.phase = Phase.HOST
            lanes = [buffer for buffer in keeper.arena.buffers if isinstance(buffer, Lane)]
        keys = frozenset(key for lane in lanes for key in (front_of(lane), back_of(lane)))
        with keeper.guard("ending the frame", keys), keeper.mutex:
            for lane in lanes:
                if lane in keeper.arena.buffers:
                    keeper.swap(lane)
                    self._watch(lane)
            self._recorder.tick += 1

    def _watch(self, lane: Buffer[Any]) -> None:
        keeper, total = self._keeper, int(self._keeper.arena.entry(lane)["shed"])
        shed, self._shed[lane.slot] = (total - self._shed[lane.slot]) % 2**32, total
        self._shedding[lane.slot] = self._shedding[lane.slot] + 1 if shed else 0
        if shed or (self._recorder.samples_now and keeper.arena.entry(lane)["count"]):
            self._recorder.note(keeper.arena, lane.owner, lane.slot, digest_of(lane, keeper.used(lane, False)), 0, shed)
        if self._shedding[lane.slot] == OVERFLOW_FRAMES:
            keeper.fault(Fault.OVERFLOW, lane, f"it shed signals on {OVERFLOW_FRAMES} frames in a row")

    def complete(self) -> None:
        """Wait for every job. The first that failed, and has not been waited for, raises here."""
        with self._keeper.guard("completing jobs"):
            pass

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        """Call `kernel(arena, *arguments)` under a guard of the whole vault. This is the dispatcher's privilege."""
        if not is_compiled(kernel):
            raise VaultError("only a kernel may see the arena; Python uses read() and write()")
        keeper = self._keeper
        with keeper.fences.lock:
            if not keeper.fences.live:  # with nobody to wait for, the lock alone is the guard
                keeper.moves[None] += 1
                return kernel(keeper.arena, *arguments)
        with keeper.guard("a kernel"):
            keeper.moves[None] += 1
            return kernel(keeper.arena, *arguments)

    def _require(self, action: str, *phases: Phase) -> None:
        if self.phase not in phases:
            raise VaultError(f"{action} happens in {' or '.join(p.name for p in phases)}, not in {self.phase.name}")

    def grow(self, dimensions: Mapping[str, int]) -> NDArray[Any]:
        """Raise dimensions, in set-up. Every handle goes stale. Returns the address shifts, which are published too."""
        self._require("growth", Phase.SETUP)
        keeper = self._keeper
        with keeper.guard("growing"), keeper.mutex:
            for name, size in dimensions.items():
                if name not in keeper.arena.dimensions:
                    raise VaultError(f"there is no dimension '{name}'; {nearest(name, keeper.arena.dimensions)}")
                if size < keeper.arena.dimensions[name]:
                    raise VaultError(f"'{name}' is {keeper.arena.dimensions[name]:,}, and cannot shrink to {size:,}")
            keeper.arena, shifts = relocation.grown(keeper.arena, dimensions)
            keeper.announce(shifts)
        self._prewarm()
        return shifts

    def compact(self) -> NDArray[Any]:
        """Close the gaps that disposal left. The handles of buffers that move go stale. Returns the address shifts."""
        self._require("compaction", Phase.SETUP, Phase.MAINTENANCE)
        with self._keeper.guard("compacting"), self._keeper.mutex:
            return self._keeper.announce(relocation.compact(self._keeper.arena))

    def maintain(self) -> None:
        """Sweep the next bucket of the entity streams: wrap sectors and clear orphans."""
        self._require("maintenance", Phase.MAINTENANCE)
        if not self._has_entities():
            raise VaultError("this vault has no entity streams; give it ENTITY_BUFFERS")
        if not self.run(maintenance.maintain, self.tick, self.quality):
            self._keeper.fault(Fault.NOT_FINITE, ENTITY_BUFFERS[1], "an entity is not finite")

    def scan(self) -> list[str]:
        """The labels of buffers that hold NaN or infinity, each a fault. Only compiled code can put one there."""
        keeper = self._keeper
        with keeper.guard("scanning"):
            broken = [b for b in keeper.arena.buffers if not finite_rows(keeper.used(b, False)).all()]
            for buffer in broken:
                keeper.fault(Fault.NOT_FINITE, buffer, "it holds a value that is not finite")
        return [buffer.label for buffer in broken]

    @property
    def faults(self) -> Fault:
        """Every kind of fault so far."""
        return self._recorder.faults

    @property
    def dumps(self) -> tuple[Path, ...]:
        """The files that faults have written."""
        return tuple(self._recorder.dumps)

    def dump(self, folder: Path | str) -> Path:
        with self._keeper.mutex:
            return write_dump(Path(folder), self._keeper.arena, self.faults, self.tick)

    def state_hash(self) -> str:
        with self._keeper.guard("hashing"):
            return hash_text(truth_hash(self._keeper.arena, 0, SLOTS))

    def snapshot(self, reuse: Snapshot | None = None) -> Snapshot:
        """A copy of the truth buffers. Give an old snapshot to overwrite it and allocate nothing."""
        with self._keeper.guard("taking a snapshot"):
            if reuse is None:
                return Snapshot(self._keeper.arena)
            reuse.take(self._keeper.arena)
            return reuse

    def rollback(self, snapshot: Snapshot) -> None:
        """Handles stay good."""
        with self._keeper.guard("rolling back"):
            snapshot.restore(self._keeper.arena)
            self._keeper.moves[None] += 1
            self._shed = {b.slot: int(self._keeper.arena.entry(b)["shed"]) for b in self._keeper.arena.buffers}

    def save(self, path: Path | str, migrations: Sequence[Migration] = ()) -> None:
        """Write the truth buffers and `metadata`. The save that it replaces is kept as `NAME.previous`."""
        if broken := self.scan():
            raise VaultError(f"{broken[0]} holds a value that is not finite, so it was not saved")
        with self._keeper.guard("saving"):
            content = pack_save(self._keeper.arena, [json_section(_METADATA, self.metadata)], migrations)
        replace_save(Path(path), content)

    @classmethod
    def load(
        cls,
        path: Path | str,
        buffers: Iterable[Buffer[Any]],
        migrations: Sequence[Migration] = (),
        *,
        check: Callable[["Vault"], bool] | None = None,
        quality: float | str = "middle",
        dump_dir: Path | str | None = None,
        workers: int | None = None,
    ) -> Self:
        """A new vault, in set-up. `check` should test every index that your kernels trust."""
        container = read_save(Path(path))
        vault = cls._over(load_arena(container, _completed(buffers), migrations=migrations), quality, dump_dir, workers)
        vault.metadata = json_in(container, _METADATA) if _METADATA in container.sections else {}
        if (vault._has_entities() and not vault.run(maintenance.maintenance_is_sound)) or (check and not check(vault)):
            raise InputError(f"{path}: is damaged: it holds an impossible index, count or number")
        return vault

    def close(self) -> None:
        """Wait for the jobs, then dispose of every buffer."""
        try:
            self.complete()
        finally:
            with self._keeper.guard("closing"), self._keeper.mutex:
                self._keeper.arena = Arena(VAULT_BUFFERS)
            self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_raised: object) -> None:
        self.close()
