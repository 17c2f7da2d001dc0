"""One body of a take, as NumPy arrays."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Body:
    """One person, animal or marker set through a take. Its arrays are read-only."""

    name: str
    """It is empty where the file has one unnamed body."""
    skeleton: str
    """The name of the preset, such as "kinect2", or of the way in which the bones were found."""
    joints: list[str]
    """The joints' names, in the order of `points`."""
    bones: list[tuple[int, int]]
    """Pairs of indices into `joints`."""

    def __init__(self, recording: _native.Recording, index: int, facts: dict[str, Any]) -> None:
        self._recording, self._index, self._facts = recording, index, facts
        self.name, self.skeleton = facts["name"], facts["skeleton"]
        self.joints, self.bones = list(facts["joints"]), [(start, end) for start, end in facts["bones"]]

    @cached_property
    def points(self) -> NDArray[np.float32]:
        """(frames, joints, 3) in the world: right-handed, +Y up, in metres. A missing point is NaN.

        Map coordinates come as float64, because float32 cannot hold them.
        """
        points, origin = self._in_every_frame(self._recording.points(self._index), 3), self._recording.origin
        return _read_only(points + np.array(origin)) if any(origin) else points

    @cached_property
    def confidences(self) -> NDArray[np.float32] | None:
        """(frames, joints) from 0 to 1, or None if the file has none."""
        confidences = self._recording.confidences(self._index)
        return None if confidences is None else self._in_every_frame(confidences)

    def __repr__(self) -> str:
        return f"<skelplay.Body {self.name!r}: {len(self.joints)} joints, {self.skeleton}>"

    def __reduce__(self) -> tuple[type[Body], tuple[object, ...]]:
        return Body, (self._recording, self._index, self._facts)

    def _in_every_frame(self, values: _native.Array, *shape: int) -> NDArray[np.float32]:
        """A body stores only the frames from its entry to its exit."""
        stored = np.asarray(values).reshape(-1, len(self._facts["joints"]), *shape)
        frames, first = len(np.asarray(self._recording.times())), self._recording.first_frame(self._index)
        if len(stored) == frames:
            return stored
        whole = np.full((frames, *stored.shape[1:]), np.nan, np.float32)
        whole[first : first + len(stored)] = stored
        return _read_only(whole)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
