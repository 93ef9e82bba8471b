"""The contents of any object, in a form that can be compared with a later one."""

import enum
from collections import deque
from collections.abc import Mapping
from functools import cached_property
from types import ModuleType

import numpy as np

_ATOMS = frozenset({int, str, bool, bytes, type(None)})


def is_plain(view: object) -> bool:
    """Whether equal contents surely make `view` equal. A default `repr` holds an address."""
    if isinstance(view, str):
        return " at 0x" not in view
    if isinstance(view, tuple | frozenset):
        return all(map(is_plain, view))
    return type(view) in _ATOMS or isinstance(view, enum.Enum)


def snapshot(value: object, seen: set[int]) -> object:
    """`seen` has the identities of objects whose contents are not to be read."""
    if type(value) in _ATOMS:
        return value
    if isinstance(value, tuple):
        return [part if type(part) in _ATOMS else snapshot(part, seen) for part in value]
    if id(value) in seen or callable(value) or isinstance(value, enum.Enum | ModuleType):
        return None
    if isinstance(value, float | np.generic):
        return repr(value)
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return snapshot(tuple(value.flat), seen) if value.dtype == object else value.tobytes()
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, Mapping):
        return [(key, snapshot(part, seen)) for key, part in value.items()]
    if isinstance(value, list | deque | bytearray):
        return snapshot(tuple(value), seen)
    kind = type(value)
    slots = [name for base in kind.__mro__ for name in getattr(base, "__slots__", ())]
    names = [*getattr(value, "__dict__", ()), *(name for name in slots if name[:2] != "__")]
    fields = [name for name in names if not isinstance(getattr(kind, name, None), cached_property)]
    return [(name, snapshot(getattr(value, name, None), seen)) for name in fields]
