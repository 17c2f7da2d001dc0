"""Keywords as plain values, which the native half reads into its typed options."""

from __future__ import annotations

import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping

import numpy as np


def encode(keywords: Mapping[str, object]) -> str:
    """Return one JSON object. A keyword that is None counts as not given."""
    return json.dumps({name: _plain(name, value) for name, value in keywords.items() if value is not None})


def _plain(name: str, value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (bool, numbers.Integral)):
        return value
    if isinstance(value, numbers.Real):
        if not math.isfinite(value):
            raise ValueError(f"{name} must be a finite number, not {value}")
        return float(value)
    if isinstance(value, Mapping) and name == "edits":
        return {operation: _plain(name, samples) for operation, samples in value.items()}
    if isinstance(value, Mapping):
        return [f"{_plain(name, old)}={_plain(name, new)}" for old, new in value.items()]
    if isinstance(value, Iterable):
        items = [_plain(name, item) for item in value]
        return "x".join(map(str, items)) if name.endswith("size") else items
    raise TypeError(f"{name} takes numbers, text or paths, not {type(value).__name__}")
