"""A take, and what can be done with it."""

from __future__ import annotations

import copyreg
import json
import operator
import os
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._animation import Animation
from ._body import Body
from ._errors import Error, warn
from ._gait import Gait
from ._keywords import encode
from ._reports import Comparison, Decision, Event, Finding, Report, from_json

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._flags import CompareFlags, GaitFlags, RenderFlags, RepairFlags, SaveFlags, ShowFlags, StrPath, ViewFlags

PICKLE_VERSION = 1
ANIMATION_SIZE = (480, 320)
# A notebook stores what it displays, and must not hang on an hour of capture.
PREVIEW_SECONDS = 10


class Take:
    """A recording in memory, from `skelplay.open` or `skelplay.from_array`.

    A take never changes: its arrays are read-only, and `repair` and `trim` return a new one. It can be pickled.
    """

    notes: list[str]
    """What `repair` did to this take, in whole sentences."""

    def __init__(self, recording: _native.Recording, inputs: tuple[str, ...] = (), notes: Iterable[str] = ()) -> None:
        if not isinstance(recording, _native.Recording):
            raise TypeError("make a take with skelplay.open(path) or skelplay.from_array(points)")
        self._recording, self._inputs, self.notes = recording, inputs, list(notes)

    @cached_property
    def _info(self) -> dict[str, Any]:
        """What `skelplay info --json` prints."""
        return dict(json.loads(self._recording.info()))

    @property
    def name(self) -> str:
        """The file's path as it was given, or the name of the array."""
        return str(self._info["file"])

    @cached_property
    def bodies(self) -> list[Body]:
        """Every person, animal or marker set. There is at least one."""
        return [Body(self._recording, index, facts) for index, facts in enumerate(self._info["bodies"])]

    @property
    def points(self) -> NDArray[np.float32]:
        """The first body's (frames, joints, 3) in the world: right-handed, +Y up, in metres. A missing point is NaN."""
        return self.bodies[0].points

    @property
    def confidences(self) -> NDArray[np.float32] | None:
        """The first body's (frames, joints) from 0 to 1, or None if the file has none."""
        return self.bodies[0].confidences

    @property
    def joints(self) -> list[str]:
        """The names of the first body's joints, in the order of `points`."""
        return self.bodies[0].joints

    @property
    def bones(self) -> list[tuple[int, int]]:
        """The first body's bones, as pairs of indices into `joints`."""
        return self.bodies[0].bones

    @property
    def skeleton(self) -> str:
        """The name of the first body's skeleton, such as "kinect2"."""
        return self.bodies[0].skeleton

    @property
    def times(self) -> NDArray[np.float64]:
        """Each frame's seconds on the file's own clock, which may start anywhere."""
        return np.asarray(self._recording.times())

    @property
    def fps(self) -> float:
        """The usual number of frames a second."""
        return float(self._info["fps"])

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the end of the last."""
        return float(self._info["duration_s"])

    @property
    def in_metres(self) -> bool:
        """False where `points` are pixels or have no known unit."""
        return str(self._info["unit"]) != "none"

    @property
    def events(self) -> list[Event]:
        """The moments that the file marks, such as the foot strikes of a C3D."""
        return [Event(**event) for event in self._info["events"]]

    @property
    def decisions(self) -> list[Decision]:
        """How the layout, skeleton, up axis, unit and rate were decided, as `skelplay info` prints it."""
        return [Decision(**decision) for decision in self._info["decisions"]]

    @property
    def left_out(self) -> dict[str, str]:
        """Each column or channel of the file that is not in the take, with the reason."""
        return {item["name"]: item["reason"] for item in self._info["left_out"]}

    def check(self, *, ignore: str | Iterable[str] | None = None) -> Report:
        """Look for faults, as `skelplay check` does. `ignore` names kinds of finding to leave out."""
        words = [ignore] if isinstance(ignore, str) else list(() if ignore is None else ignore)
        kinds = [kind for word in words for kind in word.split(",")]
        report = json.loads(_native.check(self._recording, kinds))
        return from_json(Report, {**report, "findings": [from_json(Finding, one) for one in report["findings"]]})

    def repair(self, **flags: Unpack[RepairFlags]) -> Take:
        """Return a repaired copy, whose `notes` say what was done.

        `clean=True` gives the best estimate of the true movement, as `--clean` does. With no keyword it replaces only
        the points that are lost or impossible, as `--repair` does. The single steps are `unswap`, `despike`,
        `fill_gaps` (True, or the longest gap in seconds), `smooth` (True, or a cutoff in hertz), `fix_bones`, `ground`
        and `lock_feet`. Add `repair=True` to have them after the repair.
        """
        given = {name: value for name, value in flags.items() if value is not None}
        recording, notes = _native.repair(self._recording, encode(given or {"repair": True}))
        return Take(recording, self._inputs, [*self.notes, *notes])

    def trim(self, start: int = 0, end: int | None = None) -> Take:
        """Return the frames from `start` to `end`. Both are included, as in a finding."""
        last = len(self.times) - 1
        start, end = operator.index(start), last if end is None else operator.index(end)
        if not 0 <= start <= end <= last:
            raise ValueError(f"cannot trim to frames {start} to {end}; the frames are 0 to {last}")
        return Take(_native.trim(self._recording, start, end), self._inputs, self.notes)

    def angles(
        self, *, body: int | str | None = None, model: Literal["geometric", "conventional"] = "geometric"
    ) -> dict[str, NDArray[np.floating[Any]]]:
        """Measure joint angles, as `skelplay angles` does.

        The result has "time" in seconds, and degrees under names such as "knee_flexion_l", with NaN where a joint is
        missing. With several people each name starts with the person's, unless `body` chooses one by name or number.
        """
        columns, warnings = _native.angles(self._recording, None if body is None else str(body), model)
        warn(warnings)
        return {"time": self.times.copy(), **{name: np.array(degrees) for name, degrees in columns}}

    def gait(self, **flags: Unpack[GaitFlags]) -> Gait:
        """Find the events, strides and cycles of a walk, as `skelplay gait` does.

        The keywords are the command's flags, such as `model`, `body`, `report="gait.html"` and the repairs.
        """
        text, columns, warnings = _native.gait(self._recording, self._inputs, encode(flags))
        warn(warnings)
        cycles = {name: np.array(values).reshape(-1, 101) for name, values in columns}
        return from_json(Gait, {**json.loads(text), "cycles": cycles})

    def save(self, path: StrPath, **flags: Unpack[SaveFlags]) -> list[str]:
        """Write the take, as `skelplay convert` does, and return notes such as what the format cannot hold.

        The extension chooses the format: .csv, .trc, .c3d, .npy, .npz, .json, .bvh, .fbx, .glb or .vrma. An existing
        file is replaced only with `force=True`, and the take's own file never. The other keywords are the flags of
        `convert`, such as `character`, `loop`, `resample`, `body`, `joints`, `rename` and the repairs.
        """
        return _native.save(self._recording, os.fsdecode(path), self._inputs, encode(flags))

    def render(self, path: StrPath, *others: Take, **flags: Unpack[RenderFlags]) -> None:
        """Draw the take, with any `others`, to a .png, .gif or .mp4 file, as `skelplay render` does.

        It needs no display, and only MP4 needs ffmpeg. The keywords are the command's flags, such as `frame=96`,
        `size=(640, 480)`, `view="side"`, `sheet=True`, `hide=["hud"]`, `align=True` and `force=True`.
        """
        recordings = _told_apart(self, *others)
        inputs = [file for take in (self, *others) for file in take._inputs]
        warn(_native.render(recordings, os.fsdecode(path), inputs, encode(flags)))

    def animate(self, *others: Take, **flags: Unpack[ViewFlags]) -> Animation:
        """Draw the whole take, with any `others`, as a GIF for a notebook. The keywords are those of `render`."""
        gif, warnings = _native.animate(_told_apart(self, *others), encode({"size": ANIMATION_SIZE, **flags}))
        warn(warnings)
        return Animation(gif, "; ".join(take._summary() for take in (self, *others)))

    def show(self, *others: Take, **flags: Unpack[ShowFlags]) -> None:
        """Play the take, with any `others`, in a window, and return when that closes.

        The keywords are the player's flags, such as `frame=96`, `paused=True`, `speed=0.5` and `align=True`. Where
        there is no display, it plays in the terminal, or as an animation in a notebook.
        """
        recordings = _told_apart(self, *others)
        if "ipykernel" in sys.modules and not _native.has_display():
            # Whatever only steers the player means nothing to a GIF.
            view: Any = {name: value for name, value in flags.items() if name not in ("paused", "at_end")}
            import_module("IPython.display").display(self.animate(*others, **view) if others or view else self)
            return
        # Only this needs `subprocess`, which is slow to import.
        from ._window import show

        show(recordings, encode(flags))

    def __repr__(self) -> str:
        return f"<skelplay.Take {self._summary()}>"

    def __reduce__(self) -> tuple[type[Take], tuple[object, ...]]:
        return Take, (self._recording, self._inputs, self.notes)

    def _repr_html_(self) -> str:
        is_long = self.duration > PREVIEW_SECONDS
        shown = self.trim(0, self._recording.frame_at(PREVIEW_SECONDS)) if is_long else self
        gif, _ = _native.animate([shown._recording], encode({"size": ANIMATION_SIZE}))
        part = f". These are the first {PREVIEW_SECONDS} s; animate() draws it all." if is_long else ""
        return Animation(gif, self._summary() + part)._repr_html_()

    def _summary(self) -> str:
        bodies = f"{len(self.bodies)} bodies, the first of " if len(self.bodies) > 1 else ""
        timing = f"{len(self.times)} frames at {self.fps:.4g} fps"
        return f"{self.name!r}: {timing}, {bodies}{len(self.joints)} joints ({self.skeleton})"


def compare(reference: Take, take: Take, **flags: Unpack[CompareFlags]) -> Comparison:
    """Measure a take against a reference, as `skelplay compare` does.

    `offset` gives the seconds by which the take starts after the reference, in place of finding them. `same_space`
    fits no transform, `scale` fits a size too, and `warp` lets the pace vary.
    """
    recordings = _recordings(reference, take)
    comparison = from_json(Comparison, json.loads(_native.compare(recordings[0], recordings[1], encode(flags))))
    warn([f"{take.name}: {text}" for text in comparison.warnings])
    return comparison


def _recordings(*takes: Take) -> list[_native.Recording]:
    for take in takes:
        if not isinstance(take, Take):
            raise TypeError(f"expected a take from skelplay.open or skelplay.from_array, not {type(take).__name__}")
    return [take._recording for take in takes]


def _told_apart(*takes: Take) -> list[_native.Recording]:
    """A legend needs a name for each take, but a repaired take has that of its original, and arrays share one."""
    recordings = _recordings(*takes)
    for index, take in enumerate(takes):
        if any(earlier.name == take.name for earlier in takes[:index]):
            recordings[index] = take._recording.renamed(f"{take.name} ({index + 1})")
    return recordings


def _unpickle(version: int, packed: bytes) -> _native.Recording:
    if version > PICKLE_VERSION:
        raise Error(f"a newer skelplay pickled this take, in version {version}")
    return _native.Recording.unpack(packed)


copyreg.pickle(_native.Recording, lambda recording: (_unpickle, (PICKLE_VERSION, recording.pack())))
