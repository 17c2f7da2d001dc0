"""Play, check and repair skeleton motion capture.

    import skelplay

    take = skelplay.open("take.csv")         # or skelplay.from_array(points, fps=30)
    take.points                              # (frames, joints, 3), in metres with +Y up
    take.check().verdict                     # "ok", "warn" or "fail"
    take.repair().save("clean.bvh")
    take.show()

Keywords are the command line's flags with underscores: `--min-confidence 0.3` is `min_confidence=0.3`.
"""

from ._errors import Error, TakeWarning
from ._native import VERSION as __version__

# Type checkers take this name to be true. Importing `typing` for it would slow the command's start.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._api import (
        Animation,
        Body,
        Comparison,
        Decision,
        Event,
        Finding,
        Gait,
        Report,
        Take,
        compare,
        find,
        from_array,
        open,
    )
else:

    def __getattr__(name: str) -> object:
        # The command is a part of this package too, and must not wait for NumPy.
        if name not in __all__:
            raise AttributeError(f"module 'skelplay' has no attribute {name!r}")
        from . import _api

        return getattr(_api, name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Animation",
    "Body",
    "Comparison",
    "Decision",
    "Error",
    "Event",
    "Finding",
    "Gait",
    "Report",
    "Take",
    "TakeWarning",
    "__version__",
    "compare",
    "find",
    "from_array",
    "open",
]
