"""`hecton new`: a commented scenario, kit and species file to edit."""

from pathlib import Path

from hecton.files import read_text
from hecton.files.ownership import write_own
from hecton.scenery import BUILT_IN_KIT

__all__ = ["new"]

_PACKAGE = Path(__file__).parents[1]
_TEMPLATES = {
    "scenario.toml": _PACKAGE / "scenario" / "first_20.toml",
    "kit.toml": BUILT_IN_KIT,
    "species.toml": _PACKAGE / "ai" / "cognition" / "species.toml",
}
_LINKS = 'kit = "kit.toml"\nspecies = "species.toml"\n'


def new(folder: Path | str) -> list[Path]:
    """Write the First-20 scenario's three files into `folder`, unless it has a different file of such a name."""
    texts = {
        Path(folder) / name: read_text(template).replace("\n\n[terrain]", f"\n{_LINKS}\n[terrain]", 1)
        for name, template in _TEMPLATES.items()
    }
    write_own(texts)
    return list(texts)
