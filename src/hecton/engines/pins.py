"""Which asset of the lock each asset of a run is, and so which ids and cell it keeps."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from hecton.assets.model import Cell, pascal_case
from hecton.engines.lock import Pin
from hecton.files import InputError, nearest
from hecton.forge.kit.atlas import Claim, Holding, assign_cells
from hecton.forge.kit.identity import Source, spelling


@dataclass(frozen=True)
class Wish:
    """An asset of this run."""

    claim: Claim
    source: Source


class Pins:
    """Hands out keys and cells. It reads only the lock, so that every teammate gets the same."""

    def __init__(self, pins: Mapping[str, Pin], ids: Collection[str], renames: Mapping[str, str]) -> None:
        self._pins = pins
        self.was: dict[str, str] = {}
        """The lock's name for each asset of the run that it knows."""
        self.keys: dict[str, str] = {}
        self._cells = {pin.key: Holding((pin.family, pin.grid, 0), pin.cell) for pin in pins.values()}
        known = {spelling(name): name for name in pins}
        for old, new in renames.items():
            if new not in ids or new in self.was:
                hint = "it is given twice" if new in ids else f"this run has no such asset; {nearest(new, ids)}"
                raise InputError(f"--rename {old}={new}: {hint}")
            if old in pins:
                if known.get(spelling(new), old) not in renames:
                    raise InputError(f"--rename {old}={new}: the project has an asset '{new}' already")
                self.was[new] = old
            elif new not in pins:  # otherwise it was done in an earlier run
                raise InputError(f"--rename {old}={new}: the project has no asset '{old}'; {nearest(old, pins)}")
        for name in ids:
            if (old := known.get(spelling(name), "")) and old not in renames:
                self.was.setdefault(name, old)

    def recognise(self, wishes: Sequence[Wish], gone: Collection[str]) -> None:
        """Takes a new asset for a renamed one where only it and one that is `gone` have the same origin.

        The recipe, seed and parameters are tried first, then the recipe and seed, and then the recipe alone. One that
        left in an earlier run must match in all three, or any later asset of its recipe would take its place.
        """
        for depth in (3, 2, 1):
            taken = set(self.was.values())
            pairs: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
            for wish in wishes:
                if wish.claim.id not in self.was:
                    pairs.setdefault(wish.source.origin[:depth], ([], []))[0].append(wish.claim.id)
            for name in (name for name in set(gone) - taken if depth == 3 or not self._pins[name].left):
                pairs.setdefault(self._pins[name].origin[:depth], ([], []))[1].append(name)
            self.was |= {new[0]: old[0] for new, old in pairs.values() if len(new) == len(old) == 1}

    def place(self, claims: Sequence[Claim]) -> dict[str, Cell]:
        """A cell that an asset leaves stays taken for this run, since the asset may fail, or be kept."""
        used = {key.casefold() for key in (*self._cells, *self.keys.values())}
        for claim in sorted(claims, key=lambda claim: claim.id):
            stem = f"{claim.family.title()}_{pascal_case(claim.id)}"
            free = (key for n in count(1) if (key := stem + f"_{n}" * (n > 1)).casefold() not in used)
            self.keys[claim.id] = self._pins[self.was[claim.id]].key if claim.id in self.was else next(free)
            used.add(self.keys[claim.id].casefold())
        ids = {self.keys[claim.id]: claim.id for claim in claims}
        cells = assign_cells(claims, {ids.get(key, f"/{key}"): held for key, held in self._cells.items()}, pinned=True)
        for claim in claims:
            if claim.hero:
                cells[claim.id] = Cell(f"Hero{self.keys[claim.id].partition('_')[2]}")
            self._cells[f"{self.keys[claim.id]}/new"] = Holding(claim.home, cells[claim.id])
        return cells
