"""Filling a template into one file that works offline."""

from importlib import resources
from typing import Any

import jinja2

from hecton.files.ownership import HTML_SIGN


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02d}"


def page(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hecton.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["clock"] = _clock
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    plotly = resources.files("plotly").joinpath("package_data", "plotly.min.js").read_text(encoding="utf-8")
    return environment.get_template(template).render(plotly=plotly, mark=HTML_SIGN, **values)
