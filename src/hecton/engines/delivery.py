"""Forged assets on their way into a project."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from hecton.assets import Package
from hecton.assets.model import pascal_case
from hecton.assets.restoring import materials_of
from hecton.engines import pages
from hecton.engines.changes import Changes, Conflict, File, is_edited, some
from hecton.engines.engine import Engine
from hecton.engines.godot import Godot
from hecton.engines.lock import Pin
from hecton.engines.pins import Pins, Wish
from hecton.engines.unity import Unity
from hecton.engines.unity_settings import Mapper
from hecton.engines.updating import OpenProject, ProjectUpdate, RemovedNode
from hecton.files import Progress
from hecton.forge.kit.build import claim_of, require_distinct
from hecton.forge.kit.mapping import UnitySettings
from hecton.forge.kit.spec import Kit, PinnedKit

_ASSET_GROUPS = ("asset ", "page ", "family ", "shared")


class Delivery:
    """`pin` each kit before it is built, and then `finish` with what came of them.

    `kit_file` names a kit that describes all its assets, so that those which have left it are removed.
    """

    def __init__(
        self, opened: OpenProject, ids: Collection[str], renames: Mapping[str, str], kit: Kit, kit_file: str = ""
    ) -> None:
        self._opened, self._project, lock = opened, opened.project, opened.lock
        self._owner = kit_file and f"{kit.namespace}/{kit_file}"
        self._lock = lock.model_copy(update={"namespace": lock.namespace or kit.namespace})
        if lock.engine == "unity" and (kit.unity or (self._owner and self._owner == lock.unity_from)):
            self._lock = self._lock.model_copy(update={"unity": kit.unity, "unity_from": self._owner * bool(kit.unity)})
        self._mapper = Mapper(self._project, self._lock.unity or UnitySettings())
        self._engine: Engine = (
            Unity(self._project, self._lock.namespace, self._mapper)
            if lock.engine == "unity"
            else Godot(self._project, self._lock.namespace)
        )
        self._pins = Pins(lock.assets, ids, renames)
        self._wishes: dict[str, Wish] = {}
        self._held: list[Conflict] = []

    def _is_owned(self, pin: Pin) -> bool:
        return bool(self._owner) and pin.kit == self._owner

    def pin(self, kit: Kit, is_gone: Callable[[Pin], bool] | None = None) -> PinnedKit:
        """The kit with the project's cells. An asset that `is_gone` may be one of these under an old name."""
        require_distinct(kit)
        wishes = [Wish.of(*claim_of(spec)[:2]) for spec in kit.assets]
        claims = [wish.claim for wish in wishes]
        if kit.unity:
            self._mapper.check_keys([*self._lock.assets, *(c.id for c in claims)], [c.tag for c in claims])
        self._engine.check(claims)
        self._pins.recognise(
            wishes, [name for name, pin in self._lock.assets.items() if (is_gone or self._is_owned)(pin)]
        )
        self._wishes |= {wish.claim.id: wish for wish in wishes}
        return PinnedKit(**vars(replace(kit, namespace=self._lock.namespace)), cells=self._pins.place(claims))

    def _new_pin(self, package: Package) -> Pin:
        wish, atlas = self._wishes[package.id], package.manifest["atlas"]
        old = self._lock.assets.get(self._pins.was.get(package.id, ""))
        return Pin(
            key=self._pins.keys[package.id],
            kit=self._owner or (old.kit if old else ""),
            origin=wish.origin,
            source=wish.source,
            family=package.family,
            grid=wish.claim.home[1],
            page=atlas["cell"]["page"],
            square=(atlas["cell"]["x"], atlas["cell"]["y"], atlas["cell"]["side"]),
            page_size=atlas["page_size"],
            pixels={role: digest[:16] for role, digest in atlas["pixels"].items()},
            slots=[(material.slot, material.two_sided) for material in materials_of(package.manifest)],
        )

    def _hold(self, name: str, pin: Pin, reason: str) -> None:
        self._held.append(Conflict(self._project.path(f"{pin.family.title()}/{pascal_case(name)}"), reason))

    def _arrivals(self, packages: Mapping[str, Package]) -> dict[str, Pin]:
        """A new mesh on old pixels would be ruined, so an asset waits while its page cannot be replaced."""
        arrivals = {}
        for name, package in packages.items():
            pin, old = self._new_pin(package), self._lock.assets.get(self._pins.was.get(name, ""))
            is_same = old is not None and pages.texels(old) == pages.texels(pin)
            if not is_same and (texture := pages.edited_texture(self._engine, self._lock, pin)):
                self._hold(name, pin, f"was held back, since {texture} was edited and cannot take its new pixels")
            else:
                arrivals[name] = pin
        # One whose rename did not go through still has its old name, which another may have been promised.
        staying = {old: new for new, old in self._pins.was.items() if new not in arrivals}
        while taken := staying.keys() & arrivals.keys():
            for name in taken:
                self._hold(name, arrivals.pop(name), f"was held back until '{staying[name]}' gives up the name")
                staying |= {self._pins.was[name]: name} if name in self._pins.was else {}
        return arrivals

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
            elif name not in claimed and not self._is_present(paths):
                continue  # deleting its folder is how a team removes an asset that no kit describes
            stayers[name] = pages.without_lost_pixels(self._engine, pin)
        return stayers

    def _is_present(self, paths: Sequence[str]) -> bool:
        if any((self._project.root / path).is_file() for path in paths):
            return True
        files = self._lock.files
        ids = (files[path.removeprefix(self._project.path(""))].id for path in paths)
        return any(identity in self._opened.seen.owners for identity in ids)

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

    def _taken_over(self, names: Collection[str]) -> Iterator[str]:
        """Two kits that share an id would otherwise overwrite each other's asset with no word."""
        for name in names:
            old = self._lock.assets.get(self._pins.was.get(name, ""))
            if old and old.kit and not self._is_owned(old) and old.origin != self._wishes[name].origin:
                yield f"{name} replaces the asset of that id from {old.kit}; give it another id to have both"

    def finish(self, packages: Mapping[str, Package], progress: Progress) -> ProjectUpdate:
        """An asset that failed is not among `packages`, and stays in the project as it was."""
        progress(f"comparing with {self._project.root / self._project.folder}")
        arrivals = self._arrivals(packages)
        pins, fresh = self._stayers(arrivals) | arrivals, {name: packages[name] for name in arrivals}
        untouched = {f"asset {pin.key}" for name, pin in pins.items() if name not in fresh}
        recorded = {record.group for record in self._lock.files.values() if record.group.startswith(_ASSET_GROUPS)}
        groups: dict[str, list[File]] = {group: [] for group in sorted(recorded - untouched)}
        groups |= {f"asset {pins[name].key}": self._engine.asset_files(fresh[name], pins[name].key) for name in fresh}
        changes = self._opened.compare(groups | pages.shared_groups(self._engine, pins, fresh))
        notes = [*self._engine.notes, *self._broken_paths(changes), *self._taken_over(fresh)]
        lost = [name for name, pin in pins.items() if not all(pin.pixels.values())]
        notes += [f"{name} lost its pixels with a deleted page; forge or pack it again" for name in lost]
        removed_nodes = list(self._removed_nodes(changes))
        update = self._opened.commit(changes, self._lock.model_copy(update={"assets": pins}))
        return replace(
            update,
            conflicts=[*update.conflicts, *self._held],
            renamed={old: new for new, old in self._pins.was.items() if old != new and new in fresh},
            removed_nodes=removed_nodes,
            notes=notes,
            verification=self._engine.verification(list(fresh.values())),
        )
