"""`hecton export`: the AI as a native library, with C and C# bindings, and a scenario's level and species."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hecton.ai.cognition.species_file import load_species
from hecton.ai.navigation import Level
from hecton.assemble.stages import assemble
from hecton.dive.scenario import load_scenario
from hecton.export.c_header import c_header
from hecton.export.species_file import pack_species
from hecton.export.targets import find_target, library_files, require_zig
from hecton.export.unity import PACKAGE, unity_package
from hecton.forge.kit.ledger import Ledger
from hecton.inputs import Progress, silent
from hecton.inputs.outputs import prepare_folder

__all__ = ["ExportResult", "export"]

DEFAULT_OUT = Path("out/export")


@dataclass(frozen=True)
class ExportResult:
    header: Path
    level: Path
    species: Path
    libraries: dict[str, Path]
    """The shared library of each target. Its static archive and LLVM IR lie beside it."""
    unity_package: Path


def export(
    scenario: Path | str | None = None,
    out: Path | str = DEFAULT_OUT,
    *,
    targets: Sequence[str] = (),
    level: Path | str | None = None,
    voxel_m: float | None = None,
    avx2: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ExportResult:
    """Export for `targets`, or for this machine. `level` is baked in place of the scenario's own."""
    out, chosen = Path(out), list(dict.fromkeys(map(find_target, targets))) or [find_target(None)]
    require_zig()
    loaded = load_scenario(scenario)
    species = pack_species(load_species(loaded.beside(loaded.settings.species)), loaded.settings.director)
    prepare_folder(out, ())
    ledger = Ledger(out.absolute())
    baked = Level.load(level, voxel_m) if level else assemble(loaded, None, voxel_m, jobs=jobs, progress=progress).level
    data = {"level.hlevel": baked.to_bytes(), "species.hspecies": species}
    built = {target: library_files(target, avx2, progress) for target in chosen}
    package = unity_package({target: files[target.library] for target, files in built.items()}, data)
    files = {
        "hecton.h": c_header().encode(),
        **data,
        **{f"unity/{PACKAGE}/{path}": content for path, content in package.items()},
    }
    files |= {f"{target.name}/{name}": content for target, own in built.items() for name, content in own.items()}
    ledger.commit("export", "always", files)
    libraries = {target.name: out / target.name / target.library for target in chosen}
    return ExportResult(
        out / "hecton.h", out / "level.hlevel", out / "species.hspecies", libraries, out / "unity" / PACKAGE
    )
