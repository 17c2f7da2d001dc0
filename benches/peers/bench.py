#!/usr/bin/env python3
"""Time a release build of skelplay beside the scripts that people write, and compare each ratio with its target.

It needs a Unix, ffmpeg and, for the window, a display (xvfb-run will do). The first run installs the peers in a
virtual environment and writes 800 MB of synthetic takes to the work folder. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kinect import FPS, VIDEO_FRAMES

HERE = Path(__file__).resolve().parent
HOUR = 3600 * FPS
GROUPS = ("window", "png", "mp4", "load", "scale", "clean", "character", "gait")
# macOS counts peak memory in bytes, and the others in kibibytes.
RSS_PER_MIB = 1 << (20 if sys.platform == "darwin" else 10)

Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    printed: str


class Result(NamedTuple):
    work: str
    ours: float
    peer: float
    highest_ratio: float

    def is_met(self) -> bool:
        return self.ours <= self.highest_ratio * self.peer

    def __str__(self) -> str:
        figures = f"{self.ours:.3f} / {self.peer:.3f} = {self.ours / self.peer:.2f}, target {self.highest_ratio}"
        return f"{'ok   ' if self.is_met() else 'SHORT'} {self.work}: {figures}"


def once(command: Command) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        printed = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status):
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / RSS_PER_MIB, printed)


def pair(ours: Command, theirs: Command, runs: int) -> tuple[Cost, Cost]:
    """The median run of each, taken in turns so that both meet the same load."""
    left, right = zip(*((once(ours), once(theirs)) for _ in range(runs)), strict=True)
    return statistics.median_low(left), statistics.median_low(right)


def require_frames(count: int, expected: int, what: object) -> None:
    """A fast wrong answer must not count."""
    if count != expected:
        sys.exit(f"{what} has {count} frames, not {expected}")


@dataclass
class Bench:
    binary: Path
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "venv/bin/python"

    def install_peers(self) -> None:
        if not self.python.exists():
            once([sys.executable, "-m", "venv", self.folder / "venv"])
        once([self.python, "-m", "pip", "-qq", "install", "-r", HERE / "requirements.txt"])

    def take(self, frames: int) -> Path:
        path = self.folder / f"march-{frames}.csv"
        if not path.exists():
            once([self.python, HERE / "make_csv.py", str(frames), path.with_suffix(".part")])
            path.with_suffix(".part").rename(path)
        return path

    def peer(self, name: str, *arguments: str | Path) -> Command:
        return [self.python, HERE / f"peer_{name}.py", *arguments]

    def pictures(self, ours: Command, peer: Command, name: str, frames: int) -> tuple[float, float]:
        """Seconds for two commands that each end with the path to write."""
        path = self.folder / name
        path.unlink(missing_ok=True)
        costs = pair([self.binary, *ours, path, "--force"], [*peer, path.with_stem("peer")], 5 if frames == 1 else 3)
        count = ["-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
        require_frames(int(once(["ffprobe", "-v", "error", *count, path]).printed), frames, path)
        return costs[0].seconds, costs[1].seconds

    def window(self) -> Iterator[Result]:
        for label, take in (("30 s", self.take(30 * FPS)), ("1 h", self.take(HOUR))):
            times = self.pictures([take, "--screenshot"], self.peer("pygame", take, "first-frame"), "out.png", 1)
            yield Result(f"first frame in a window, {label} take / pygame (s)", *times, 0.45)

    def png(self) -> Iterator[Result]:
        take = self.take(30 * FPS)
        times = self.pictures(["render", take, "-o"], self.peer("matplotlib", take, "first-frame"), "out.png", 1)
        yield Result("PNG / matplotlib (s)", *times, 0.02)

    def mp4(self) -> Iterator[Result]:
        take = self.take(VIDEO_FRAMES)
        times = self.pictures(["render", take, "-o"], self.peer("pygame", take, "video"), "out.mp4", VIDEO_FRAMES)
        yield Result(f"{VIDEO_FRAMES}-frame MP4 / pygame (s)", *times, 0.4)

    def load(self) -> Iterator[Result]:
        hour = self.take(HOUR)
        for command, target in (("info", 0.6), ("check", 0.8)):
            ours, peer = pair([self.binary, command, hour, "--json"], self.peer("polars", hour), 5)
            require_frames(json.loads(ours.printed)["frames"], HOUR, command)
            yield Result(f"{command}, 1 h take / polars parse (s)", ours.seconds, float(peer.printed), target)
        yield Result("check, 1 h take / polars parse (MiB)", ours.mebibytes, peer.mebibytes, 0.25)

    def scale(self) -> Iterator[Result]:
        check: Command = [self.binary, "check", "--json"]
        ten, one = pair([*check, self.take(10 * HOUR)], [*check, self.take(HOUR)], 3)
        require_frames(json.loads(ten.printed)["frames"], 10 * HOUR, "check")
        yield Result("check 10 h / check 1 h (s)", ten.seconds, one.seconds, 12.0)
        yield Result("check 10 h / check 1 h (MiB)", ten.mebibytes, one.mebibytes, 10.0)

    def convert_hour(self, name: str, *flags: str) -> Command:
        return [self.binary, "convert", self.take(HOUR), *flags, "--force", "-o", self.folder / name]

    def clean(self) -> Iterator[Result]:
        script = self.peer("scipy", self.take(HOUR), self.folder / "peer.npy")
        ours, peer = pair(self.convert_hour("out.npy", "--clean"), script, 5)
        yield Result("--clean, 1 h take / a SciPy low-pass filter (s)", ours.seconds, peer.seconds, 0.6)

    def character(self) -> Iterator[Result]:
        dressed = ["--character", "mannequin"]
        ours, peer = pair(self.convert_hour("out.glb", *dressed), self.convert_hour("out.npy", "--clean"), 3)
        yield Result("1 h onto the mannequin / --clean (s)", ours.seconds, peer.seconds, 2.5)
        take = self.take(VIDEO_FRAMES)
        skeleton: Command = [self.binary, "render", take, "--force", "-o"]
        times = self.pictures(["render", take, *dressed, "-o"], skeleton, "out.mp4", VIDEO_FRAMES)
        yield Result(f"{VIDEO_FRAMES}-frame MP4 of the mannequin / of the skeleton (s)", *times, 2.0)

    def gait(self) -> Iterator[Result]:
        sample = HERE.parents[1] / "data/walk-synthetic.c3d"
        trials = [shutil.copyfile(sample, self.folder / f"trial-{number}.c3d") for number in range(100)]
        ours, peer = pair([self.binary, "gait", "--json", *trials], self.peer("ezc3d", *trials), 3)
        yield Result("gait, 100 trials / ezc3d loading them (s)", ours.seconds, peer.seconds, 0.05)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of skelplay")
    parser.add_argument("--only", action="append", choices=GROUPS, help="measure just this; may be repeated")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "skelplay-bench"), help="work here")
    args = parser.parse_args()
    bench = Bench(args.binary.resolve(), args.folder)
    bench.install_peers()
    met = []
    for group in args.only or GROUPS:
        for result in getattr(bench, group)():
            met.append(result.is_met())
            print(result, flush=True)
    print(f"{sum(met)}/{len(met)} speed and memory targets met")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
