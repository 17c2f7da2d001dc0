"""`READER PATH` prints the seconds that a library takes to load a file as an array, and the number of frames.

`import` prints the seconds that importing skelplay adds to importing NumPy.
"""

import sys
import time
from collections.abc import Callable

import numpy  # noqa: F401


def reader(name: str) -> Callable[[str], int]:
    """Imports a library, and returns a function that loads a file with it and counts the frames."""
    if name == "polars":
        import polars

        return lambda path: len(polars.read_csv(path).to_numpy())
    if name == "ezc3d":
        import ezc3d

        return lambda path: int(ezc3d.c3d(path)["data"]["points"].shape[2])
    # `import skelplay` alone would put off most of its work until a name is used.
    from skelplay import open as open_take

    return lambda path: len(open_take(path).points)


if __name__ == "__main__":
    start = time.perf_counter()
    count_frames = reader(sys.argv[1])
    imported = time.perf_counter()
    if sys.argv[1] == "import":
        print(imported - start)
    else:
        frames = count_frames(sys.argv[2])
        print(time.perf_counter() - imported, frames)
