"""Records, the vault, signals, saves and black boxes. `docs/data.md` describes the names in `__init__.pyi`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
