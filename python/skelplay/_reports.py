"""The command line's JSON as typed objects. Each field has the name and the value of its key."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypeVar

T = TypeVar("T")


class Event(NamedTuple):
    """A moment that the file marks, such as a foot strike. `time_s` is on the clock of `Take.times`."""

    name: str
    context: str
    time_s: float


class Decision(NamedTuple):
    """One thing that was decided in reading a take, and on what grounds. The keyword `topic` overrides it."""

    topic: str
    value: str
    basis: Literal["flag", "declared", "inferred", "assumed", "unsure"]
    evidence: str


@dataclass(frozen=True)
class Finding:
    """One fault of a take."""

    kind: str
    """Such as "gap", "spike" or "jitter"."""
    severity: Literal["note", "warning", "error"]
    body: int
    """An index into `Take.bodies`."""
    joints: list[str]
    start: int | None
    """The first frame, or None for a finding about the whole take."""
    end: int | None
    """The last frame, included."""
    value: float | None
    """What was measured, in the unit of `limit`."""
    limit: float | None
    message: str
    fix: list[str] | None
    """The flags of `skelplay convert` that mend it."""


@dataclass(frozen=True)
class Report:
    """What `Take.check` found."""

    file: str
    verdict: Literal["ok", "warn", "fail"]
    score: float
    """From 0 for a clean take to 1 for a useless one."""
    reasons: list[str]
    """Why the verdict is not "ok", a sentence each."""
    findings: list[Finding] = field(repr=False)
    """The worst comes first."""
    figures: dict[str, float | None] = field(repr=False)
    """The shares of frames that are `flagged` and of points that are `missing`, and the `noise` in world units."""
    skipped: list[dict[str, str]] = field(repr=False)
    """The `kind` of each check that could not apply, with the `reason`."""
    fingerprint: str = field(repr=False)
    """It is equal for takes with the same points."""


@dataclass(frozen=True)
class Comparison:
    """How a take lies to a reference, and the error that remains.

    Errors are in the reference's world units. Those that end in `_mm` are None if the reference has no unit.
    """

    file: str
    reference: str
    mean_error_mm: float | None
    """The mean distance between matching joints, once the take is aligned."""
    mpjpe_mm: float | None
    """The mean distance after each pose's root is subtracted. Nothing is fitted, unless `mpjpe_is_aligned`."""
    aligned_mpjpe_mm: float | None
    """The same, once the take is aligned."""
    pa_mpjpe_mm: float | None
    """The same after each pose is fitted by itself."""
    offset_s: float
    """The reference's time is `clock_ratio` times the take's, plus this."""
    frames: int
    coverage: float
    """The share of the reference's points that the take has."""
    mpjpe_is_aligned: bool = field(repr=False)
    """True if the take has other joints or frames than the reference, or a keyword asks to fit it."""
    aligned_mpjpe: float | None = field(repr=False)
    mean_error: float | None = field(repr=False)
    mpjpe: float | None = field(repr=False)
    pa_mpjpe: float | None = field(repr=False)
    clock_ratio: float = field(repr=False)
    warped: bool = field(repr=False)
    rotation: list[float] = field(repr=False)
    """A quaternion x, y, z, w. With `scale` and `translation`, it carries the take onto the reference."""
    translation: list[float] = field(repr=False)
    scale: float = field(repr=False)
    turn_deg: float = field(repr=False)
    bodies: list[int] = field(repr=False)
    """The body of the reference and that of the take."""
    root: list[str] = field(repr=False)
    joints: list[dict[str, Any]] = field(repr=False)
    """For each joint, its `name`, the joint that it `matched`, and its `mean_error` and `mean_error_mm`."""
    warnings: list[str] = field(repr=False)


def from_json(kind: type[T], values: dict[str, Any]) -> T:
    return kind(**{one.name: values[one.name] for one in fields(kind)})  # type: ignore[arg-type]
