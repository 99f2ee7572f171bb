"""`hecton validate`: the gates, on packages or meshes that are already on disk."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hecton.api.pack import find_meshes
from hecton.files import InputError, Progress, silent
from hecton.files.ledger import Ledger
from hecton.forge.gates.candidate import Finding, none_of
from hecton.forge.pack.opening import Options
from hecton.forge.validation import validate_mesh, validate_package

__all__ = ["Validation", "validate"]


@dataclass(frozen=True)
class Validation:
    path: Path
    gates: list[dict[str, Any]]
    """Each has `gate`, `where`, `passed`, `measured` and `limit`; one that did not pass adds `fix` and `warning`."""

    @property
    def passed(self) -> bool:
        return all(gate["passed"] or gate["warning"] for gate in self.gates)


def _manifests(path: Path) -> list[Path]:
    """Those under a folder, and any that its ledger says should be there."""
    if not path.is_dir():
        return [path] if path.suffix.casefold() == ".json" and path.exists() else []
    recorded = (path / entry.notes["manifest"] for entry in Ledger(path).entries.values() if "manifest" in entry.notes)
    return sorted({*path.rglob("MANIFEST_*.json"), *recorded})


def validate(
    path: Path | str,
    *,
    asset_class: str | None = None,
    scale: float | None = None,
    up: str = "y",
    progress: Progress = silent,
) -> list[Validation]:
    """Every package under `path`, or where there is none, every mesh. The keywords apply to bare meshes."""
    options, manifests = Options.of(asset_class, scale, up), _manifests(Path(path))
    results = []
    for file in manifests or find_meshes([path]):
        progress(f"checking {file.name}")
        findings: list[Finding]
        try:
            findings = validate_package(file) if manifests else validate_mesh(file, options)
        except InputError as error:
            if not Path(path).is_dir():
                raise
            findings = [none_of("readable", [str(error)], "export it again")]
        results.append(Validation(file, [finding.summary() for finding in findings]))
    return results
