"""Plumbing for users' files: reading them, errors about them, the one transaction that writes them, and workers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
