"""Showing takes in another process, since the window library opens only one window in each."""

from __future__ import annotations

import marshal
import os
import subprocess
import sys
from pathlib import Path

from . import _native
from ._errors import Error, warn

# The folder on the path makes it this copy of the package, wherever the script has found it.
PROGRAM = "import sys; sys.path.insert(0, sys.argv[1]); from skelplay._program import play; play()"
STANDARD_OUTPUT = 1
INTERRUPTED_STATUS = 130
WARNING_PREFIX = "warning: "


def show(takes: list[_native.Recording], keywords: str) -> None:
    _native.check_play_keywords(keywords)
    if not _native.has_display() and not os.isatty(STANDARD_OUTPUT):
        raise Error("there is no display and no terminal to play in; draw to a file with take.render('take.gif')")
    request = marshal.dumps(([take.pack() for take in takes], keywords))
    command = [sys.executable, "-c", PROGRAM, str(Path(__file__).parent.parent)]
    environment = {**os.environ, "NO_COLOR": "1", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as player:
        try:
            lines = player.communicate(request)[1].decode(errors="replace").splitlines()
        finally:
            # A notebook's interrupt may reach this process alone.
            player.terminate()
            player.wait()
    warn([line.removeprefix(WARNING_PREFIX) for line in lines if line.startswith(WARNING_PREFIX)], depth=2)
    if player.returncode == INTERRUPTED_STATUS:
        raise KeyboardInterrupt
    if player.returncode:
        complaint = "\n".join(line for line in lines if not line.startswith(WARNING_PREFIX))
        raise Error(complaint or f"the player ended with status {player.returncode}")
