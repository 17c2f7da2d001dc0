"""What runs as a process of its own: the command, and the window of `Take.show`."""

import marshal
import sys

from . import _native
from ._errors import Error


def main() -> None:
    words = sys.argv[1:]
    if sys.platform == "win32":
        import glob

        # Windows shells leave `*.csv` for the program to expand.
        words = [path for word in words for path in sorted(glob.glob(word)) or [word]]
    sys.exit(_native.run(["skelplay", *words]))


def play() -> None:
    """Play the takes that `_window.py` writes to standard input."""
    packed, keywords = marshal.loads(sys.stdin.buffer.read())
    takes = [_native.Recording.unpack(packed.pop(0)) for _ in range(len(packed))]
    try:
        _native.play(takes, keywords)
    except Error as error:
        sys.exit(str(error))
