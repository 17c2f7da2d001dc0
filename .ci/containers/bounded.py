"""Runs skelplay, and measures what the run cost."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# What a refusal may cost. Processor time is counted, since it does not depend on what else the machine is doing.
MAX_SECONDS = 10
MAX_MIB = 1024
# macOS counts peak memory in bytes, and the others in kibibytes.
RSS_PER_MIB = 1 << (20 if sys.platform == "darwin" else 10)


class Run(NamedTuple):
    status: int
    output: str
    message: str
    seconds: float
    mebibytes: float

    def is_within_bounds(self) -> bool:
        return self.seconds <= MAX_SECONDS and self.mebibytes <= MAX_MIB

    def __str__(self) -> str:
        return f"status {self.status}, {self.seconds:.1f} s, {self.mebibytes:.0f} MiB: {self.message[:200]!r}"


def stop_a_runaway() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (6 * MAX_SECONDS, 6 * MAX_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (4 * MAX_MIB << 20, 4 * MAX_MIB << 20))


def run(*command: str | Path) -> Run:
    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        with subprocess.Popen(command, stdout=out, stderr=err, preexec_fn=stop_a_runaway) as child:
            _, status, usage = os.wait4(child.pid, 0)
        out.seek(0)
        err.seek(0)
        cost = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_PER_MIB
        return Run(os.waitstatus_to_exitcode(status), out.read(), err.read().strip(), *cost)
