"""One kit's update of an output folder, among other kits' assets and a user's edits."""

from collections.abc import Mapping
from pathlib import Path

from hecton.assets.model import Cell
from hecton.files import InputError, Progress
from hecton.files.ledger import Ledger
from hecton.files.ownership import Conflict
from hecton.forge.kit import atlas, sharing
from hecton.forge.kit.identity import Residents, Source, origin_of, spelling
from hecton.forge.kit.planning import plan
from hecton.forge.kit.spec import Kit, PinnedKit
from hecton.forge.pipeline import Outcome


def entry_name(asset_id: str, kind: str = "asset") -> str:
    return f"{kind}.{spelling(asset_id)}"


def residents_of(ledger: Ledger) -> Residents:
    """The folder's assets. Deleting an asset's folder, and so its manifest, gives up its id."""
    sources = {}
    for name, entry in ledger.entries.items():
        if name.startswith("asset.") and not ledger.disposable and ledger.digest(entry.notes["manifest"]):
            manifest = sharing.manifest_of(ledger, name)
            made = origin_of(manifest["generator"]["recipe"], manifest["seed"], manifest["parameters"])
            sources[manifest["id"]] = Source(made.origin, made.name, *entry.notes.get("source", ()))
    return Residents(ledger.root, sources)


class Folder:
    """`draft` each asset that was forged, then `finish`. What cannot go into the folder is refused before any work."""

    def __init__(self, ledger: Ledger, kit: Kit, prune: bool, renames: Mapping[str, str]) -> None:
        self.ledger, self._kit, residents = ledger, kit, residents_of(ledger)
        self._conflicts: dict[str, Conflict] = {}
        self.held: set[str] = set()
        """The entries that stay as they were, because of an edit."""
        ids = {entry_name(spec.id): spec.id for spec in kit.assets}
        sources = {entry_name(name): source for name, source in residents.sources.items()}
        for name, entry in list(ledger.entries.items()):
            kind, _, rest = name.partition(".")
            if kind in ("asset", "failed") and f"asset.{rest}" not in ids:
                source = sources.get(name)
                is_own = source is None or (residents.owns(kit, source) if kit.file else not source.kit)
                if (prune and is_own) or (ledger.disposable and entry.notes.get("namespace") != kit.namespace):
                    ledger.remove(name)
                elif kind == "asset" and entry.notes["namespace"] != kit.namespace:
                    raise InputError(
                        f"{ledger.root}: holds a kit with the namespace '{entry.notes['namespace']}', "
                        f"and this one has '{kit.namespace}'; give each its own --out"
                    )
        self._hold_blocked()
        holdings = {
            ids.get(name, name): atlas.Holding(tuple(entry.notes["home"]), Cell(**entry.notes["cell"]))
            for name, entry in ledger.entries.items()
            if name.startswith("asset.")
        }
        self.planned = plan(kit, holdings)
        self._sources = {s.id: residents.admit(kit, s, self.planned[s.id].made, renames) for s in kit.assets}
        if isinstance(kit, PinnedKit):
            self._evict({name: holding for name, holding in holdings.items() if name not in self.planned})
        if "unitypackage" not in ledger.saved:
            ledger.require_free([sharing.package_name(kit.namespace)])

    @property
    def conflicts(self) -> list[Conflict]:
        return sorted(self._conflicts.values(), key=lambda conflict: conflict.path)

    def _evict(self, others: Mapping[str, atlas.Holding]) -> None:
        """Makes room where a project's lock has put this kit. What was forged for a project has its home there."""
        for name, other in others.items():
            for job, _, home, _ in self.planned.values():
                if (
                    name in self.ledger.entries
                    and home[0] == other.home[0]
                    and atlas.overlap(other.cell, job.order.cell)
                ):
                    is_copy = self.ledger.disposable or self.ledger.entries[name].notes.get("for_project")
                    if not is_copy or self.ledger.edited(name):
                        raise InputError(
                            f"{self.ledger.root}: its asset '{name.partition('.')[2]}' has the atlas cell that the "
                            f"project keeps for '{job.order.id}'; choose another --out, or leave it out"
                        )
                    self.ledger.remove(name)

    def draft(self, asset_id: str, outcome: Outcome) -> None:
        job, fingerprint, home, _ = self.planned[asset_id]
        self.ledger.draft(
            entry_name(asset_id),
            fingerprint,
            outcome.files,
            manifest=next(path for path in outcome.files if "/MANIFEST_" in path and path.endswith(".json")),
            family=home[0],
            home=list(home),
            cell=vars(job.order.cell),
            namespace=job.order.namespace,
            warnings=outcome.warnings,
        )

    def _hold(self, name: str) -> None:
        self._conflicts |= {conflict.path: conflict for conflict in self.ledger.conflicts(name)}
        self.ledger.keep(name)
        self.held.add(name)

    def _hold_blocked(self) -> None:
        for name in filter(self.ledger.is_blocked, list(self.ledger.saved)):
            self._hold(name)

    def _hold_off_painted_pages(self) -> bool:
        """A new mesh on old pixels would be ruined, so an asset waits while its page cannot be replaced."""
        saved, entries = self.ledger.saved, self.ledger.entries
        waiting = [
            (page, asset)
            for page, assets in sharing.pages_of(self.ledger).items()
            for asset in assets
            if self.ledger.is_blocked(page) and (asset not in saved or saved[asset].files != entries[asset].files)
        ]
        for page, asset in waiting:
            self._hold(page)
            self._hold(asset)
        return bool(waiting)

    def _require_consistent(self) -> None:
        """An asset that was held back, or failed, keeps a cell and a namespace that this run may have counted on."""
        assets = {name: entry.notes for name, entry in self.ledger.entries.items() if name.startswith("asset.")}
        cells = {name: (notes["family"], Cell(**notes["cell"])) for name, notes in assets.items()}
        left = {entry_name(name) for name in self.planned if not self._is_fresh(name)}
        for name, (family, cell) in cells.items():
            crowded = name in left and sum(f == family and atlas.overlap(cell, c) for f, c in cells.values()) > 1
            if crowded or assets[name]["namespace"] != self._kit.namespace:
                raise InputError(
                    f"{self.ledger.root / assets[name]['manifest']}: this asset was edited or fails its gates, and "
                    "the others cannot change without it; delete its folder, or choose another --out"
                )

    def _is_fresh(self, asset_id: str) -> bool:
        entry = self.ledger.entries.get(entry_name(asset_id))
        return entry is not None and entry.fingerprint == self.planned[asset_id].fingerprint

    def _record_sources(self) -> None:
        for asset_id, source in self._sources.items():
            if self._is_fresh(asset_id):
                saved = self.ledger.saved.get(name := entry_name(asset_id))
                is_copy = isinstance(self._kit, PinnedKit) and (saved is None or saved.notes.get("for_project", False))
                self.ledger.annotate(name, source=[source.kit, source.path], for_project=is_copy)

    def finish(self, progress: Progress) -> Path | None:
        """Changes the folder, all at once, and gives its `.unitypackage`."""
        ledger, namespace = self.ledger, self._kit.namespace
        self._hold_blocked()
        sharing.draft_shared(ledger, namespace, progress)
        while self._hold_off_painted_pages():
            sharing.draft_shared(ledger, namespace, progress)
        self._hold_blocked()
        self._require_consistent()
        unitypackage = sharing.draft_package(ledger, namespace, progress)
        self._hold_blocked()
        self._record_sources()
        self._conflicts = {c.path: c for name in ledger.saved for c in ledger.conflicts(name)} | self._conflicts
        ledger.commit()
        return unitypackage
