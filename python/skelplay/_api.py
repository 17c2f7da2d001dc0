"""The public names that are imported on first use, with NumPy."""

from ._animation import Animation
from ._body import Body
from ._gait import Gait
from ._opening import find, from_array, open
from ._reports import Comparison, Decision, Event, Finding, Report
from ._take import Take, compare

__all__ = [
    "Animation",
    "Body",
    "Comparison",
    "Decision",
    "Event",
    "Finding",
    "Gait",
    "Report",
    "Take",
    "compare",
    "find",
    "from_array",
    "open",
]
