"""Libraries that each serve one format. They are installed only where they have a wheel, so that none blocks Hecton."""

import importlib
from importlib.util import find_spec
from typing import Any

from hecton.files import InputError


class MissingLibraryError(InputError):
    """A format's library is not installed."""


def require(name: str, what: str) -> None:
    if find_spec(name) is None:
        raise MissingLibraryError(
            f"{what} need the package {name}, which has no wheel for this system; "
            f"build it with `pip install {name}`, or convert the file to a plain GLB"
        )


def library(name: str, what: str) -> Any:
    require(name, what)
    return importlib.import_module(name)
