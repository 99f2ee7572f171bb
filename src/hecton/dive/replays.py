"""A played dive as its first state and its inputs, which give the same `state_hash` again."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Discriminator, Field, Tag, ValidationError

from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.data.hashing import hash_text
from hecton.data.records import rows
from hecton.dive import tick as game_tick
from hecton.dive.session import Dive
from hecton.dive.state import Controls, Outcome
from hecton.files import MIB, InputError, Model, read_bytes, read_text
from hecton.files.ownership import write_own
from hecton.kernel.sources import revision_of

FORMAT = 2
REVISION = hash_text(revision_of(game_tick))
"""A digest of the source of the dive and the world. Two builds that share it must give the same hashes."""
START, INPUTS = "start.hsave", "inputs.json"
LONGEST_TICKS = 24 * 3600 * TICK_HZ
_Part = Annotated[float, Field(ge=-1e6, le=1e6)]
_Vector = tuple[_Part, _Part, _Part]
_Ticks = Annotated[int, Field(ge=0, le=LONGEST_TICKS)]
_Input = Annotated[
    Annotated[tuple[_Ticks], Tag("bot")]
    | Annotated[tuple[_Ticks, _Vector, _Vector, Annotated[int, Field(ge=0, lt=2**32)]], Tag("person")],
    Discriminator(lambda held: "bot" if isinstance(held, list) and len(held) == 1 else "person"),
]
Held = tuple[Array | None, int]


class _InputsFile(Model):
    generator: str
    format: int = Field(ge=1, le=FORMAT)
    scenario: str | None
    state_hash: str
    revision: str | None = None
    inputs: list[_Input]


def hold(dive: Dive, ticks: int, controls: Array | None) -> None:
    """Run the dive on. Controls that have not changed lengthen its last input, which keeps the log short."""
    dive.run(dive.tick + ticks, controls)
    if len(dive.inputs) > 1:
        before, count = dive.inputs[-2]
        if before is controls or (
            before is not None and controls is not None and before.tobytes() == controls.tobytes()
        ):
            dive.inputs[-2:] = [(before, count + ticks)]


@dataclass(frozen=True)
class Replay:
    start: bytes
    inputs: list[Held]
    state_hash: str
    scenario: str | None
    """The scenario's file, for its scenery; None is the built-in one."""
    source: str = "the dive"
    revision: str | None = REVISION
    """That of the game which it was played on; None in format 1."""

    def cut(self, ticks: int) -> "Replay":
        """Its first `ticks`."""
        before = np.cumsum([0, *(count for _, count in self.inputs)]).tolist()
        kept = [(held, min(count, ticks - at)) for (held, count), at in zip(self.inputs, before, strict=False)]
        return replace(self, inputs=[(held, count) for held, count in kept if count > 0])

    def write(self, folder: Path) -> None:
        inputs = [
            [ticks] if held is None else [ticks, *(held[0][name].tolist() for name in ("swim", "look", "buttons"))]
            for held, ticks in self.inputs
        ]
        tree = {"generator": "hecton", "format": FORMAT, "scenario": self.scenario, "state_hash": self.state_hash}
        listed = json.dumps(tree | {"revision": self.revision, "inputs": inputs})
        write_own({folder / START: self.start, folder / INPUTS: f"{listed}\n"})

    @classmethod
    def read(cls, folder: Path) -> "Replay":
        """The dive in `folder`, or the latest of those under it."""
        found = [folder / INPUTS] if (folder / INPUTS).is_file() else sorted(folder.glob(f"dive-*/{INPUTS}"))
        if not found:
            raise InputError(f"{folder}: holds no recorded dive; give a folder that `hecton play` wrote")
        path = found[-1]
        try:
            file = _InputsFile.model_validate_json(read_text(path, limit=512 * MIB))
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(
                f"[{part}]" if isinstance(part, int) else f"{part}" * (n == 0) for n, part in enumerate(first["loc"])
            )
            cause = ": ".join(filter(None, (where, first["msg"].removeprefix("Value error, "))))
            raise InputError(f"{path}: is damaged, or from a newer Hecton: {cause}") from None
        inputs = [
            (rows(Controls, 1, swim=held[1], look=held[2], buttons=held[3]) if len(held) == 4 else None, held[0])
            for held in file.inputs
        ]
        if sum(ticks for _, ticks in inputs) > LONGEST_TICKS:
            raise InputError(f"{path}: is damaged: it runs for over a day")
        start = path.with_name(START)
        return cls(read_bytes(start, 4096 * MIB), inputs, file.state_hash, file.scenario, str(start), file.revision)


class Playback:
    """A replay's dive, which can be run on by any number of ticks."""

    def __init__(self, replay: Replay) -> None:
        self.dive, self._inputs = Dive.from_bytes(replay.start, replay.source), replay.inputs
        self._ends = self.dive.tick + np.cumsum([0, *(ticks for _, ticks in replay.inputs)])

    @property
    def over(self) -> bool:
        return bool(self.dive.tick >= self._ends[-1] or self.dive.outcome != Outcome.STOPPED)

    def run_to(self, tick: int) -> None:
        while self.dive.tick < tick and not self.over:
            index = int(np.searchsorted(self._ends, self.dive.tick, "right"))
            hold(self.dive, min(tick, int(self._ends[index])) - self.dive.tick, self._inputs[index - 1][0])

    def finish(self) -> Dive:
        self.run_to(int(self._ends[-1]))
        return self.dive
