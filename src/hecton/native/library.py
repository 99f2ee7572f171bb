"""Every entry point of the library, in the order in which the header lists them."""

from hecton.native import baking, entries, fish_entries, tile_entries
from hecton.native.boundary import DECLARED

_MODULES = (entries, fish_entries, tile_entries, baking)
ENTRIES = tuple(found for module in _MODULES for found in DECLARED if found.module == module.__name__)
