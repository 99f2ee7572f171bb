"""Reading users' files, errors and atomic writes."""

from typing import TYPE_CHECKING, Any

from hecton.inputs.errors import InputError, nearest
from hecton.inputs.progress import Progress, silent
from hecton.inputs.quality import QUALITIES, parse_quality
from hecton.inputs.reading import MIB, guess_encoding, read_bytes, read_text
from hecton.inputs.writing import write_atomic
from hecton.locations import cache_dir

if TYPE_CHECKING:
    from hecton.inputs.models import Model, load_toml, read_toml, validate

__all__ = [
    "MIB",
    "QUALITIES",
    "InputError",
    "Model",
    "Progress",
    "cache_dir",
    "guess_encoding",
    "load_toml",
    "nearest",
    "parse_quality",
    "read_bytes",
    "read_text",
    "read_toml",
    "silent",
    "validate",
    "write_atomic",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # pydantic takes longer to import than `hecton --help` may.
        if name not in __all__:
            raise AttributeError(name)
        from hecton.inputs import models

        return getattr(models, name)
