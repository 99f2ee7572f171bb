"""A scenario's files with new values in them, and every comment and line of the designer's kept."""

import os
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from hecton.files import read_text
from hecton.scenario.description import FILE_KEYS, Scenario
from hecton.scenario.retuning import Setting, as_tables

SCENARIO, SPECIES = "scenario.toml", "species.toml"


def _spelled(table: Mapping[str, Any], key: str) -> str:
    return next((own for own in table if own.casefold() == key.casefold()), key)


def _put(table: MutableMapping[str, Any], changes: Mapping[str, Any], is_inline: bool = False) -> None:
    for given, value in changes.items():
        key = _spelled(table, given)
        if not isinstance(value, Mapping):
            table[key] = value
        else:
            table.setdefault(key, tomlkit.inline_table() if is_inline else tomlkit.table())
            _put(table[key], value, is_inline or key.casefold() != "retune")


def _point_from(out: Path, document: Any, beside: Path) -> None:
    """The files that it names stay where they are."""
    for *tables, key in FILE_KEYS:
        table = document
        for name in tables:
            table = table.get(_spelled(table, name), {})
        if name := table.get(key := _spelled(table, key)):
            file = (beside / name.replace("\\", "/")).resolve()
            is_near = file.drive == out.resolve().drive
            table[key] = Path(os.path.relpath(file, out.resolve()) if is_near else file).as_posix()


def tuned_files(scenario: Scenario, values: Mapping[Setting, float], out: Path) -> dict[str, str]:
    """By their names in `out`. A species' values go into a copy of its file, unless the scenario retunes any."""
    document, tables = tomlkit.parse(read_text(scenario.path)), as_tables(values)
    _point_from(out, document, scenario.path.parent)
    files = {}
    if "retune" in tables and not (scenario.base or scenario.settings.retune):
        species, changes = tomlkit.parse(read_text(scenario.species_file)), tables.pop("retune")
        listed: Any = species[_spelled(species, "species")]
        for table in listed:
            _put(table, changes.get(table[_spelled(table, "name")], {}), is_inline=True)
        files[SPECIES], tables["species"] = species.as_string(), SPECIES
    _put(document, tables)
    return {SCENARIO: document.as_string(), **files}
