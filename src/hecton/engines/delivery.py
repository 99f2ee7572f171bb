"""Forged assets on their way into a project."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from hecton.assets import Package
from hecton.assets.materials import page_materials
from hecton.assets.model import pascal_case
from hecton.engines import pages
from hecton.engines.changes import Changes, File, is_edited, some
from hecton.engines.engine import Engine
from hecton.engines.godot import Godot
from hecton.engines.lock import Pin
from hecton.engines.pins import Pins, Wish
from hecton.engines.unity import Unity
from hecton.engines.unity_settings import Mapper
from hecton.engines.updating import OpenProject, ProjectUpdate, RemovedNode
from hecton.files import Progress
from hecton.files.ownership import Conflict
from hecton.forge import BuildResult
from hecton.forge.kit.identity import origin_of
from hecton.forge.kit.mapping import GodotSettings, UnitySettings, require_known
from hecton.forge.kit.planning import claim_of, require_distinct
from hecton.forge.kit.spec import AssetSpec, Kit, PinnedKit

_ASSET_GROUPS = ("asset ", "page ", "family ", "shared")


class Delivery:
    """`pin` each kit before it is built, and then `finish` with what came of them.

    Assets that have left the kit's file are removed. `folders` are those of the meshes that are being packed.
    """

    def __init__(
        self,
        opened: OpenProject,
        ids: Collection[str],
        renames: Mapping[str, str],
        kit: Kit,
        folders: Collection[Path] = (),
    ) -> None:
        self._opened, self._project, lock = opened, opened.project, opened.lock
        self._kit, self._renames, self._folders, self._residents = kit, renames, folders, opened.residents
        self._lock = lock.model_copy(update={"namespace": lock.namespace or kit.namespace})
        table, given_by = (kit.unity, lock.unity_from) if lock.engine == "unity" else (kit.godot, lock.godot_from)
        if table or (kit.title and kit.title == given_by):
            self._lock = self._lock.model_copy(
                update={lock.engine: table, f"{lock.engine}_from": kit.title * bool(table)}
            )
        self._mapper = Mapper(self._project, self._lock.unity or UnitySettings())
        self._engine: Engine = (
            Unity(self._project, self._lock.namespace, self._mapper)
            if lock.engine == "unity"
            else Godot(self._project, self._lock.namespace, self._lock.godot or GodotSettings())
        )
        self._pins = Pins(lock.assets, ids, renames)
        self._wishes: dict[str, Wish] = {}
        self._held: list[Conflict] = []

    def _is_owned(self, pin: Pin) -> bool:
        return self._residents.owns(self._kit, pin.provenance)

    def _is_gone(self, pin: Pin) -> bool:
        """Whether it may be one of this run's assets under an old name."""
        return self._residents.is_gone(pin.provenance, self._folders) if self._folders else self._is_owned(pin)

    def _wish(self, spec: AssetSpec) -> Wish:
        claim, parameters, _ = claim_of(spec)
        made = origin_of(claim.recipe, claim.seed, parameters)
        return Wish(claim, self._residents.admit(self._kit, spec, made, self._renames))

    def pin(self, kit: Kit) -> PinnedKit:
        """The kit with the project's cells."""
        require_distinct(kit)
        wishes = list(map(self._wish, kit.assets))
        claims = [wish.claim for wish in wishes]
        ids = [*self._lock.assets, *(claim.id for claim in claims)]
        if kit.unity:
            self._mapper.check_keys(ids, [c.tag for c in claims])
        if kit.godot:
            require_known("godot.layers", kit.godot.layers, ids)
            require_known("godot.groups", kit.godot.groups, ids)
        self._engine.check(claims)
        self._pins.recognise(wishes, [name for name, pin in self._lock.assets.items() if self._is_gone(pin)])
        self._wishes |= {wish.claim.id: wish for wish in wishes}
        return PinnedKit(**vars(replace(kit, namespace=self._lock.namespace)), cells=self._pins.place(claims))

    def _new_pin(self, package: Package) -> Pin:
        wish, atlas = self._wishes[package.id], package.manifest["atlas"]
        return Pin(
            key=self._pins.keys[package.id],
            kit=wish.source.kit,
            origin=wish.source.origin,
            source=wish.source.name,
            path=wish.source.path,
            family=package.family,
            grid=wish.claim.home[1],
            page=atlas["cell"]["page"],
            square=(atlas["cell"]["x"], atlas["cell"]["y"], atlas["cell"]["side"]),
            page_size=atlas["page_size"],
            pixels={role: digest[:16] for role, digest in atlas["pixels"].items()},
            slots=[(material.slot, material.two_sided) for material in page_materials(package.manifest)],
            tiles=package.manifest["own_tiles"],
            cards={role: digest[:16] for role, digest in package.manifest["cards"].items()},
        )

    def _hold(self, name: str, pin: Pin, reason: str) -> None:
        self._held.append(Conflict(self._project.path(f"{pin.family.title()}/{pascal_case(name)}"), reason))

    def _hold_blocked(self, changes: Changes, arrivals: dict[str, Pin]) -> bool:
        """An asset changes whole or not at all. A new mesh on old pixels would be ruined, so its page counts too."""
        waiting = {}
        for name, pin in arrivals.items():
            old = self._lock.assets.get(self._pins.was.get(name, ""))
            causes = changes.blocked(f"asset {pin.key}")
            if old is None or pages.texels(old) != pages.texels(pin):
                causes += [c for c in changes.blocked(f"page {pin.family} {pin.page}") if c.path.endswith(".png")]
            if causes:
                waiting[name] = causes
        for name, causes in waiting.items():
            self._held += causes
            self._hold(name, arrivals.pop(name), f"was held back whole, because of {some(c.path for c in causes)}")
        return bool(waiting)

    def _hold_promised_names(self, arrivals: dict[str, Pin]) -> None:
        """One whose rename did not go through still has its old name, which another may have been promised."""
        staying = {old: new for new, old in self._pins.was.items() if new not in arrivals}
        while taken := staying.keys() & arrivals.keys():
            for name in taken:
                self._hold(name, arrivals.pop(name), f"was held back until '{staying[name]}' gives up the name")
                staying |= {self._pins.was[name]: name} if name in self._pins.was else {}

    def _why_keep(self, pin: Pin, leaving: Collection[str]) -> str | None:
        project, files = self._project, self._lock.files
        own = {path: record for path, record in files.items() if record.group == f"asset {pin.key}" and record.hash}
        there = {path: record for path, record in own.items() if (project.root / project.path(path)).exists()}
        if edited := [project.path(path) for path, record in there.items() if is_edited(project, path, record)]:
            return f"{some(edited)} was edited"
        users = {user for path, r in there.items() for user in self._opened.seen.users(r.id, project.path(path))}
        return f"{some(others)} uses it" if (others := users - set(leaving)) else None

    def _stayers(self, arrivals: Mapping[str, Pin]) -> dict[str, Pin]:
        """The lock's assets that this run neither replaces nor removes."""
        claimed, replaced = set(self._pins.was.values()), {self._pins.was.get(name) for name in arrivals}
        stayers = {}
        for name, pin in self._lock.assets.items():
            paths = [self._project.path(path) for path, r in self._lock.files.items() if r.group == f"asset {pin.key}"]
            if name in replaced:
                continue
            if name not in claimed and self._is_owned(pin):
                if (reason := self._why_keep(pin, paths)) is None:
                    continue
                way = f"if it was renamed, give --rename {name}=NEW; to remove it, delete its folder"
                self._hold(name, pin, f"has left the kit, and was kept because {reason}; {way}")
                pin = pin.model_copy(update={"left": True})
            elif name not in claimed and not self._opened.holds(pin):
                continue  # deleting its folder is how a team removes an asset that no kit describes
            stayers[name] = pages.without_lost_pixels(self._engine, pin)
        return stayers

    def _removed_nodes(self, changes: Changes) -> Iterator[RemovedNode]:
        seen, project = self._opened.seen, self._project
        for was, file in changes.replaced:
            if was.endswith((".prefab", ".tscn")):
                old, new = (
                    self._engine.nodes(was, project.read(project.path(was)) or b""),
                    self._engine.nodes(was, file.data),
                )
                whole = {name for key, (name, part) in old.items() if key not in new and not part}
                lost: dict[str, set[str]] = {}
                for key in old.keys() - new.keys():
                    name, part = old[key]
                    users = lost.setdefault(name if name in whole else f"{name}'s {part}", set())
                    users |= seen.node_users(file.id, project.path(was), key)
                yield from (RemovedNode(project.path(file.path), name, sorted(lost[name])) for name in sorted(lost))

    def _broken_paths(self, changes: Changes) -> Iterator[str]:
        for was, file in changes.replaced if self._project.engine == "godot" else ():
            if was != file.path and (users := self._opened.seen.users_by_path_alone(file.id, self._project.path(was))):
                yield f"{some(users)} finds {self._project.path(was)} by its path; change that to {file.id}"

    def _compare(self, arrivals: dict[str, Pin], packages: Mapping[str, Package]) -> tuple[Changes, dict[str, Pin]]:
        self._hold_promised_names(arrivals)
        pins, fresh = self._stayers(arrivals) | arrivals, {name: packages[name] for name in arrivals}
        untouched = {f"asset {pin.key}" for name, pin in pins.items() if name not in fresh}
        recorded = {record.group for record in self._lock.files.values() if record.group.startswith(_ASSET_GROUPS)}
        groups: dict[str, list[File]] = {group: [] for group in sorted(recorded - untouched)}
        groups |= {f"asset {pins[name].key}": self._engine.asset_files(fresh[name], pins[name].key) for name in fresh}
        return self._opened.compare(groups | pages.shared_groups(self._engine, pins, fresh)), pins

    def finish(self, built: BuildResult, progress: Progress) -> ProjectUpdate:
        """An asset that failed has no package, and stays in the project as it was."""
        progress(f"comparing with {self._project.root / self._project.folder}")
        packages = built.packages
        arrivals = {name: self._new_pin(package) for name, package in packages.items()}
        for asset in (asset for asset in built.assets if asset.edited):
            self._hold(
                asset.id, arrivals.pop(asset.id), f"was held back, since {built.out / asset.edited[0]} was edited"
            )
        changes, pins = self._compare(arrivals, packages)
        while self._hold_blocked(changes, arrivals):
            changes, pins = self._compare(arrivals, packages)
        fresh = {name: packages[name] for name in arrivals}
        notes = [*self._engine.notes, *self._broken_paths(changes)]
        lost = [name for name, pin in pins.items() if not all(pin.pixels.values())]
        notes += [f"{name} lost its pixels with a deleted page; forge or pack it again" for name in lost]
        removed_nodes = list(self._removed_nodes(changes))
        update = self._opened.commit(changes, self._lock.model_copy(update={"assets": pins}))
        return replace(
            update,
            conflicts=list({conflict.path: conflict for conflict in (*update.conflicts, *self._held)}.values()),
            renamed={old: new for new, old in self._pins.was.items() if old != new and new in fresh},
            removed_nodes=removed_nodes,
            notes=notes,
            verification=self._engine.verification(list(fresh.values())),
        )
