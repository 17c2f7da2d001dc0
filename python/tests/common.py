"""Running the installed command, and scripts in an interpreter of their own."""

import json
import subprocess
import sys
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
DEMO = REPOSITORY / "data/demo-synthetic.csv"
COMMAND = Path(sys.executable).with_name("skelplay")
# Only a test that has already failed waits this long.
PATIENCE_S = 120


def command(*words, statuses=(0,), **options):
    done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, timeout=PATIENCE_S, **options)
    assert done.returncode in statuses, done.stderr
    return done


def answer(*words):
    """What the command prints as JSON."""
    return json.loads(command(*words, "--json", statuses=(0, 1)).stdout)


def finish(script):
    """The lines that a script prints. It must succeed and complain of nothing."""
    printed, complaints = script.communicate(timeout=PATIENCE_S)
    assert (script.returncode, complaints) == (0, ""), complaints
    return printed.splitlines()


def is_writing(process, folder):
    """Whether the process has an output open in the folder. It has no name until it is whole."""
    return any(link.resolve().parent == folder.resolve() for link in Path(f"/proc/{process.pid}/fd").iterdir())


def wait_for(find):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
