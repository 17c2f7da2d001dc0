"""What `Take.gait` gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Gait:
    """One person's walk. Each field but `cycles` has the value of its key in `skelplay gait --json`."""

    file: str
    model: Literal["conventional", "geometric"]
    """Of the angles."""
    measured_at: Literal["toe", "ankle"]
    mass_kg: float | None
    events: list[dict[str, Any]] = field(repr=False)
    """The `side`, `kind`, `time_s` and `source` of each foot strike and foot off."""
    strides: list[dict[str, Any]] = field(repr=False)
    """Rows for `pandas.DataFrame`, with `side`, `start_s`, `end_s`, `cadence_per_min`, `step_length_m` and more."""
    left_out: list[dict[str, Any]] = field(repr=False)
    """The strides that cannot be trusted, each with its `reason`."""
    summary: dict[str, dict[str, Any]] = field(repr=False)
    """For each of a stride's values, the `mean` and `sd` on the `left` and `right`, and the `asymmetry_percent`."""
    cycles: dict[str, NDArray[np.floating[Any]]] = field(repr=False)
    """Arrays of (strides, 101) under names such as "knee_flexion" and "force_vertical_n", with NaN where unknown."""
