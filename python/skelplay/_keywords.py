"""Turning the values of keywords into the words of flags. The command line's own parsers judge them."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Union

import numpy as np

Keywords = list[tuple[str, Union[bool, list[str]]]]


def spell(keywords: Mapping[str, object]) -> Keywords:
    """A keyword that is None counts as not given."""
    return [(name, _value(name, value)) for name, value in keywords.items() if value is not None]


def words(name: str, value: object) -> list[str]:
    """One word for a single value, and one for each item of a collection."""
    if isinstance(value, Mapping):
        return [f"{_word(name, old)}={_word(name, new)}" for old, new in value.items()]
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        return [_word(name, item) for item in value]
    return [_word(name, value)]


def _value(name: str, value: object) -> bool | list[str]:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    return ["x".join(words(name, value))] if name.endswith("size") else words(name, value)


def _word(name: str, value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        # `marshal` takes no subclass, such as NumPy's string.
        return str.__str__(os.fsdecode(value))
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise TypeError(f"{name} takes numbers, text or paths, not {type(value).__name__}")
