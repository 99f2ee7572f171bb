"""The offline gallery of a forge output folder."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2

from hecton.assets import load_package
from hecton.files import read_text


def gallery_page(manifests: Sequence[Path], failure_reports: Sequence[Path], unitypackage: Path | None) -> str:
    """The page's HTML. It links to the pictures and files beside it, and loads nothing else."""
    assets = sorted(
        (load_package(path).manifest for path in manifests), key=lambda asset: (asset["family"], asset["id"])
    )
    failures = [
        json.loads(read_text(path)) | {"has_picture": path.with_name("rejected.png").is_file()}
        for path in sorted(failure_reports)
    ]
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string((files("hecton.report") / "gallery.html.jinja").read_text(encoding="utf-8"))
    return template.render(assets=assets, failures=failures, unitypackage=unitypackage and unitypackage.name) + "\n"
