"""The asset law's thirteen stages. Recipes, packed models and tiles of the ground all go through them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hecton.files.ownership import write_own
from hecton.forge.blackbox import STAGES, BlackBox, CorruptDataError
from hecton.forge.gates import CORRUPTION, Finding
from hecton.forge.geometry.cores import using_cores
from hecton.forge.registry import describe

REPORT_FORMAT = 1


@dataclass
class Outcome:
    """Files by path in the output folder: what was made, or with `failures` a report."""

    files: dict[str, bytes]
    seconds: dict[str, float] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    blackbox: bytes | None = None
    entry: dict[str, Any] = field(default_factory=dict)
    """Its row in a manifest that it shares."""

    def dump(self, folder: Path, name: str, fingerprint: str) -> Path | None:
        """Writes its black box, if it has one."""
        if self.blackbox is None:
            return None
        write_own({(path := folder / f"forge-{name}-{fingerprint[:8]}.json"): self.blackbox}, "black box")
        return path


def failure(subject: Mapping[str, Any], stage: str, error: str | None, failed: Sequence[Finding] = ()) -> Outcome:
    """The report on what raised an error or failed its gates. `subject` has its `id`, and what was asked of it."""
    report = {"format": REPORT_FORMAT, **subject, "stage": stage, "error": error}
    text = json.dumps(report | {"failed": [finding.summary() for finding in failed]}, indent=1) + "\n"
    return Outcome(
        {f"failed/{subject['id']}/report.json": text.encode()}, failures=[error] if error else list(map(str, failed))
    )


class Pipeline(ABC):
    """One thing's way through the stages. Each is a method, which may name an earlier one to go back to."""

    def __init__(self, subject: Mapping[str, Any]) -> None:
        self.subject, self.box = subject, BlackBox()
        self.findings: list[Finding] = []
        self.made = Outcome({})
        self.author = Path()
        """The file whose line an error names."""

    @property
    def failed(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.passed and not finding.warning]

    def doer_of(self, _stage: str) -> object:
        return self

    def step(self, stage: str) -> str | None:
        with self.box.timing(stage):
            back: str | None = getattr(self.doer_of(stage), stage)()
        return back

    def run(self, first: str = "manifest", last: str = "gates") -> None:
        number = STAGES.index(first)
        while number <= STAGES.index(last):
            back = self.step(STAGES[number])
            number = STAGES.index(back) if back else number + 1

    def outcome(self, cores: int | None) -> Outcome:
        """All the stages. What fails a gate is not saved, and whatever goes wrong becomes a report."""
        with using_cores(cores), np.errstate(all="ignore"):
            try:
                self.run()
                if self.failed:
                    self._reject()
                else:
                    self.run("save", "proof")
                self.made.warnings = [str(one) for one in self.findings if one.warning and not one.passed]
            except Exception as error:
                self.made = failure(self.subject, self.box.stage, describe(error, self.author))
                if isinstance(error, CorruptDataError):
                    self.made.blackbox = self.box.dump(self.subject["id"], str(error))
        self.made.seconds = self.box.seconds
        return self.made

    def _reject(self) -> None:
        self.made = failure(self.subject, "gates", None, self.failed)
        if any(finding.gate in CORRUPTION for finding in self.failed):
            self.made.blackbox = self.box.dump(self.subject["id"], self.made.failures[0])
        else:
            self.made.files |= {f"failed/{self.subject['id']}/{name}": data for name, data in self.salvage().items()}

    def gates(self) -> str | None:
        self.findings = self.inspect()
        for finding in self.findings:
            self.box.note("gate", gate=finding.gate, passed=finding.passed)
        if self.failed:
            return self.amend()
        self.seal()
        return None

    @abstractmethod
    def inspect(self) -> list[Finding]:
        """What every gate finds."""

    @abstractmethod
    def seal(self) -> None:
        """Records that it passed."""

    def amend(self) -> str | None:
        """The stage to go back to, if what failed can be made otherwise."""
        return None

    def salvage(self) -> dict[str, bytes]:
        """What is worth keeping beside the report of a failure, by name."""
        return {}
