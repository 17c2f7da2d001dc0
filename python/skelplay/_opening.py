"""Finding takes, and making one from a file or from an array."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _native
from ._errors import Error, warn
from ._keywords import encode
from ._take import Take

if TYPE_CHECKING:
    # `pathlib` would be a third of the time that importing this package takes.
    from pathlib import Path

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._flags import ArrayFlags, ReadFlags, StrPath


class RawArray(NamedTuple):
    """An array and what is known about it, as the native half takes them."""

    shape: tuple[int, ...]
    data: bytes
    is_double: bool
    header: list[str]
    joints: list[str]
    bones: list[list[int]]
    times: list[float]


def find(folder: StrPath) -> list[Path]:
    """List the takes in a folder and its subfolders, as `skelplay check` finds them, for `open` to read.

    Notes and settings are left out, and a folder with a file for each frame counts as one take. If there is no take
    at all, it raises `skelplay.Error`.
    """
    folder = os.fsdecode(folder)
    if not os.path.isdir(folder):
        raise Error(f"{folder}: there is no such folder")
    takes, failures = _native.find(folder)
    warn(failures)
    return takes


def open(path: StrPath, **flags: Unpack[ReadFlags]) -> Take:
    """Read a take in any format that the `skelplay` command reads.

    The keywords are the reading flags: `fps`, `skeleton`, `up`, `unit`, `layout`, `delimiter`, `encoding`, `select`,
    `mirror`, `swap_sides`, `keep_sides`, `level`, `min_confidence`, `from_` and `to`. The rest is detected.

    A file that cannot be read raises `skelplay.Error`. If rows were skipped or a guess is doubtful, a
    `skelplay.TakeWarning` says so.
    """
    path = os.fsdecode(path)
    recording, files, warnings = _native.open(path, encode(flags))
    return _opened(recording, [path, *files], warnings)


def from_array(
    points: ArrayLike,
    *,
    joints: Iterable[str] | None = None,
    bones: ArrayLike | None = None,
    times: ArrayLike | None = None,
    name: str = "array",
    **flags: Unpack[ArrayFlags],
) -> Take:
    """Make a take from a copy of an array. Its skeleton, up axis and unit are detected as a file's are.

    `points` is (frames, joints, 2 or 3), (frames, bodies, joints, 3) or (frames, joints * 3), or anything that NumPy
    turns into one, such as a tensor or a data frame. A point that is NaN or masked is missing.

    `joints` names the joints, `bones` joins pairs of them by index, `times` gives each frame's seconds, and `name`
    stands for the file's in messages. The other keywords are those of `open`, such as `fps`, `skeleton`, `up` and
    `unit`.
    """
    values = _floats(points, "points")
    names = [] if joints is None else _names(joints)
    stamps = [] if times is None else _times(times, values.shape)
    pairs = [] if bones is None else _bones(bones)
    array = RawArray(values.shape, values.tobytes(), values.itemsize == 8, _header(points), names, pairs, stamps)
    return _opened(*_native.open_array(name, array, encode(flags)))


def _opened(recording: _native.Recording, inputs: Iterable[StrPath], warnings: list[str]) -> Take:
    warn(warnings, depth=2)
    return Take(recording, tuple(os.path.join(os.getcwd(), file) for file in inputs))


def _floats(values: ArrayLike, name: str) -> NDArray[Any]:
    """As float32 or float64, whichever loses less."""
    array = np.asanyarray(values)
    if array.dtype.kind == "O" and hasattr(values, "astype"):
        # Only pandas knows that its `NA` is NaN.
        array = np.asanyarray(values.astype(float))
    # Objects are what NumPy makes of lists with None for a missing value.
    if array.dtype.kind not in "fiuO" or array.ndim == 0:
        raise TypeError(f"{name} must be an array of real numbers, not {array.dtype if array.ndim else repr(values)}")
    is_single = array.dtype.kind == "f" and array.itemsize <= 4
    array = array.astype(np.float32 if is_single else np.float64, copy=False)
    return np.asarray(array.filled(np.nan) if hasattr(array, "filled") else array)


def _header(points: object) -> list[str]:
    """The names of a data frame's columns."""
    columns = list(getattr(points, "columns", ()))
    return columns if all(isinstance(column, str) for column in columns) else []


def _names(joints: Iterable[str]) -> list[str]:
    names = list(joints)
    if isinstance(joints, str) or not all(isinstance(name, str) for name in names):
        raise TypeError("joints must be a list of names")
    return names


def _times(times: ArrayLike, shape: tuple[int, ...]) -> list[float]:
    seconds = _floats(times, "times")
    if seconds.shape != shape[:1] or not np.isfinite(seconds).all():
        raise ValueError(f"times must hold a finite number of seconds for each of the {shape[0]} frames")
    return [float(second) for second in seconds]


def _bones(bones: ArrayLike) -> list[list[int]]:
    pairs = np.asarray(bones)
    if pairs.size and (pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu" or pairs.min() < 0):
        raise ValueError("bones must be pairs of joint indices, such as [(0, 1), (1, 2)]")
    return list(pairs.tolist())
