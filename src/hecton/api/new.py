"""`hecton new`: a commented scenario, kit and species file to edit."""

from pathlib import Path

from hecton.files import read_text
from hecton.files.ownership import write_own
from hecton.scenario.description import BUILT_IN, DIFFICULTIES
from hecton.scenery import BUILT_IN_KIT

__all__ = ["new"]

_PACKAGE = Path(__file__).parents[1]
_TEMPLATES = {
    "scenario.toml": BUILT_IN,
    "kit.toml": BUILT_IN_KIT,
    "species.toml": _PACKAGE / "ai" / "cognition" / "species.toml",
    **{f"{name}.toml": DIFFICULTIES[name] for name in ("easy", "hard")},
}
_LINKS = 'kit = "kit.toml"\nspecies = "species.toml"\n'


def new(folder: Path | str) -> list[Path]:
    """Write the First-20 scenario's files into `folder`, unless it has a different file of such a name."""
    texts = {
        Path(folder) / name: read_text(template)
        .replace("\n\n[terrain]", f"\n{_LINKS}\n[terrain]", 1)
        .replace(BUILT_IN.name, "scenario.toml")
        for name, template in _TEMPLATES.items()
    }
    write_own(texts)
    return list(texts)
