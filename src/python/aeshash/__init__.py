"""Standard SHA-2 of many messages or files at once, and aeshash's other algorithms.

many(), rows(), packed() and files() hash several messages side by side, so they gain most from many
in one call. new() makes an object as hashlib's.

`algorithms` maps each name to its standing. Only "standard" and "recommended" are fit to protect
data. "research" and "broken" give an InsecureAlgorithmWarning unless usedforsecurity=False.
"""

from collections.abc import Mapping
from types import MappingProxyType

from . import _native
from ._native import Hash, InsecureAlgorithmWarning, files, many, new, packed, rows

__all__ = [
    "Hash",
    "InsecureAlgorithmWarning",
    "algorithms",
    "files",
    "many",
    "new",
    "packed",
    "rows",
]
__version__ = _native.version

algorithms: Mapping[str, str] = MappingProxyType(_native.standings)
