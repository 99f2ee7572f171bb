from .errors import InputError, nearest
from .models import Model, load_toml, read_toml, validate
from .progress import Progress, silent
from .quality import QUALITIES, parse_quality
from .reading import MIB, Decoded, decode, read_bytes, read_text
from .transaction import write_atomic

__all__ = [
    "MIB",
    "QUALITIES",
    "Decoded",
    "InputError",
    "Model",
    "Progress",
    "decode",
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
