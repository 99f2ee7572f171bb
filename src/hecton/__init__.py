"""Assets, creatures and data for underwater games. `docs/python-api.md` lists what is public."""

import lazy_loader

__version__ = "0.1.0"

# The names in `__init__.pyi` load on first use, so that `hecton --help` does not wait for the compiler.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
