"""Every entry point of the library, in the order in which the header lists them."""

from hecton.native import entries, fish_entries
from hecton.native.boundary import DECLARED

ENTRIES = tuple(found for module in (entries, fish_entries) for found in DECLARED if found.module == module.__name__)
