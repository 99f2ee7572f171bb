"""`hecton new`: a commented scenario, kit and species file to edit."""

from pathlib import Path

from hecton.inputs import InputError, read_text, write_atomic

__all__ = ["new"]

_PACKAGE = Path(__file__).parents[1]
_TEMPLATES = {
    "scenario.toml": _PACKAGE / "dive" / "first_20.toml",
    "kit.toml": _PACKAGE / "assemble" / "first_20_kit.toml",
    "species.toml": _PACKAGE / "ai" / "cognition" / "species.toml",
}
_LINKS = 'kit = "kit.toml"\nspecies = "species.toml"\n'


def new(folder: Path | str) -> list[Path]:
    """Write the First-20 scenario's three files into `folder`, unless any of them is there."""
    paths = [Path(folder) / name for name in _TEMPLATES]
    for path in paths:
        if path.exists():
            raise InputError(f"{path}: already exists, and is left alone; choose another folder")
    for path in paths:
        text = read_text(_TEMPLATES[path.name])
        write_atomic(path, text.replace("\n\n[terrain]", f"\n{_LINKS}\n[terrain]", 1))
    return paths
