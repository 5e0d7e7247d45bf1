"""Exact odds for the card game Casino War.

The names that `__init__.pyi` lists and those of `warodds.docs` are the public interface, with
the extension `warodds.sphinx`. Each is imported on first use, so that commands start quickly.
"""

import lazy_loader

__version__ = "2.0.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
