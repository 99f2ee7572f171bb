"""The file in which a project keeps its audit's settings."""

from __future__ import annotations

from typing import Literal

from hecton.files import Model


class Settings(Model):
    """Paths are relative to the file."""

    format: Literal[1] = 1
    paths: list[str] = []
    """What to audit when the command names nothing."""
    all: bool = False
    defines: list[str] = []
    exclude: list[str] = []
    ignore: list[str] = []
    packages: list[str] = []
    fail_on: Literal["error", "waste", "law"] = "law"
    baseline: str | None = None
    layouts: str | None = None
