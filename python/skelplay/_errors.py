"""Exceptions and warnings."""

import warnings


class Error(Exception):
    """A file could not be read or a job could not be done. The message is the command line's."""

    __module__ = "skelplay"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        if " --" in message:
            # A traceback shows notes below the message, from Python 3.11 on.
            self.__notes__ = ["In Python a flag is a keyword: --up +z is up='+z', and --force is force=True."]


class ArgumentError(Error, ValueError):
    """An argument that skelplay itself refuses, such as an array with no joints or an output that exists."""


class TakeWarning(UserWarning):
    """A take may not be what it seems: a row was skipped, say, or skelplay is unsure which way is up."""

    __module__ = "skelplay"


def warn(texts: list[str], depth: int = 1) -> None:
    """`depth` is how many of this package's functions stand between here and the user's line."""
    for text in texts:
        warnings.warn(text, TakeWarning, stacklevel=depth + 2)
