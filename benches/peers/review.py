#!/usr/bin/env python3
"""Measure the review window: its start on 10,000 takes, its memory as takes are visited, and its idle processor time.

It needs Linux, xdotool and a display (xvfb-run will do). The exit status is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench import HERE, Result, once, pair

DEMO = HERE.parent.parent / "data" / "demo-synthetic.csv"
MANY_TAKES = 10_000
FEW_VISITS, MANY_VISITS = 50, 500
IDLE_S = 10
# The window handles input for 3 s after the last of it, and only then sleeps.
WIND_DOWN_S = 5


def make_folder(folder: Path, takes: int) -> Path:
    """A folder of links to one take."""
    folder.mkdir()
    first = folder / "take-00000.csv"
    first.write_bytes(DEMO.read_bytes())
    for number in range(1, takes):
        (folder / f"take-{number:05}.csv").hardlink_to(first)
    return folder


def start(binary: Path, folder: Path) -> Iterator[Result]:
    """Each run opens the window, plays the first take through in a few frames, and quits."""
    flags = ["--speed", "100", "--at-end", "quit"]
    many, one = pair([binary, folder, *flags], [binary, folder / "take-00000.csv", *flags], 9)
    yield Result(f"first take of {MANY_TAKES} / of one file (s)", many.seconds, one.seconds, 1.2)


def resident_mebibytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def processor_seconds(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def keep(folder: Path, takes: range) -> None:
    """Presses Enter for each take, and waits until its decision is in the review file."""
    review = folder / "skelplay-review.csv"
    for take in takes:
        once(["xdotool", "key", "Return"])
        deadline = time.monotonic() + 60
        while not review.exists() or review.read_text().count(",keep,") <= take:
            if time.monotonic() > deadline:
                sys.exit(f"take {take} was not kept")
            time.sleep(0.01)


def visit(binary: Path, folder: Path) -> Iterator[Result]:
    with subprocess.Popen([binary, folder, "--paused"]) as player:
        try:
            once(["xdotool", "search", "--sync", "--onlyvisible", "--name", "skelplay", "windowfocus", "--sync"])
            time.sleep(WIND_DOWN_S)
            keep(folder, range(FEW_VISITS))
            early = resident_mebibytes(player.pid)
            keep(folder, range(FEW_VISITS, MANY_VISITS))
            late = resident_mebibytes(player.pid)
            yield Result(f"memory after {MANY_VISITS} takes / after {FEW_VISITS} (MiB)", late, early, 1.05)
            time.sleep(WIND_DOWN_S)
            before = processor_seconds(player.pid)
            time.sleep(IDLE_S)
            used = processor_seconds(player.pid) - before
            yield Result("processor time of a paused window / time passed (ms)", 1000 * used, 1000 * IDLE_S, 0.0001)
        finally:
            player.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of skelplay")
    binary = parser.parse_args().binary.resolve()
    with tempfile.TemporaryDirectory() as work:
        many, few = make_folder(Path(work, "many"), MANY_TAKES), make_folder(Path(work, "few"), MANY_VISITS + 1)
        results = [*start(binary, many), *visit(binary, few)]
    print(*results, sep="\n")
    return int(not all(result.is_met() for result in results))


if __name__ == "__main__":
    sys.exit(main())
