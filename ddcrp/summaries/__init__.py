"""Summaries of many partitions of the same customers, and `Result`, the base of every method's result.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that an exact law of a
prior never waits for Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
