"""Users' names as parts of file and node names, in whatever script they were written."""

import re
import unicodedata
from collections.abc import Callable, Iterable

LONGEST_NAME = 44
_MOST_BYTES = 96
"""In UTF-8, so that a file's whole name stays within what file systems allow."""


def plain_name(name: str) -> str:
    """Letters, marks and digits of any script, with `_` for each run of anything else."""
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFC", name))
    return re.sub(" +", "_", "".join(kept)).strip("_")


def distinct(names: Iterable[str], numbered: Callable[[str, int], str] = "{}_{}".format) -> list[str]:
    """Each different from the rest in any letter case."""
    taken, result = set[str](), []
    for name in names:
        unique, number = name, 1
        while unique.casefold() in taken:
            unique = numbered(name, number := number + 1)
        taken.add(unique.casefold())
        result.append(unique)
    return result


def plain_names(names: Iterable[str], fallback: str) -> list[str]:
    """Names that every engine takes. One that starts with no letter gets `fallback` before it."""
    stems = (stem if stem[:1].isalpha() else fallback + stem for stem in map(plain_name, names))
    short = (stem[:LONGEST_NAME].encode()[:_MOST_BYTES].decode(errors="ignore") for stem in stems)
    return distinct(short, lambda stem, number: f"{stem[: LONGEST_NAME - 3]}_{number}")
