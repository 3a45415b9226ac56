"""The part of lit's API that configurations use, provided by tslit. Public names are spelt as lit's are."""

from __future__ import annotations

import importlib
from types import ModuleType

__versioninfo__ = (22, 1, 8)
__version__ = "22.1.8"

_SUBMODULES = {
    "BooleanExpression",
    "LitConfig",
    "Test",
    "ShUtil",
    "TestRunner",
    "TestingConfig",
    "discovery",
    "formats",
    "util",
}


def __getattr__(name: str) -> ModuleType:
    """Under lit these are already loaded, so configurations use them after a bare `import lit`."""
    if name not in _SUBMODULES:
        raise AttributeError(f"module 'lit' has no attribute {name!r}")
    return importlib.import_module(f"lit.{name}")
