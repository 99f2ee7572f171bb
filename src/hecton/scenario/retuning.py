"""Changes to settings, laid over the tables that a file gave."""

from collections.abc import Mapping
from typing import Any

Setting = tuple[str, ...]
"""`director` or a species' name, and then the keys that lead to a number."""


def overlaid(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged, and anything else is replaced. As in every file, letter case does not count in a key."""
    merged, spelling = dict(table), {key.casefold(): key for key in table}
    for given, value in changes.items():
        old = merged.get(key := spelling.get(given.casefold(), given))
        merged[key] = overlaid(old, value) if isinstance(old, Mapping) and isinstance(value, Mapping) else value
    return merged


def as_tables(values: Mapping[Setting, float]) -> dict[str, Any]:
    """As a scenario's `[director]` and `[retune.NAME]` tables would give them."""
    tables: dict[str, Any] = {}
    for setting, value in values.items():
        *keys, last = setting if setting[0] == "director" else ("retune", *setting)
        table = tables
        for key in keys:
            table = table.setdefault(key, {})
        table[last] = value
    return tables
