#!/usr/bin/env python3
"""Time skelplay's wheel: its import beside NumPy's, and loading to an array beside polars and ezc3d.

Each figure is the median of several fresh interpreters, and a load's time leaves out the imports. The first run
installs the peers in a virtual environment. The exit status is 1 if a target is missed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from bench import HERE, HOUR, Bench, Result, once, require_frames
from kinect import FPS

RUNS = 9
IMPORT_BUDGET_S = 0.030


def timed(bench: Bench, *words: str | Path) -> list[str]:
    return once([bench.python, HERE / "python_timer.py", *words]).printed.split()


def load(bench: Bench, peer: str, path: Path, frames: int) -> tuple[float, float]:
    """Seconds for skelplay and for the peer, taken in turns so that both meet the same load."""
    seconds: dict[str, list[float]] = {"skelplay": [], peer: []}
    for reader in [*seconds] * RUNS:
        elapsed, count = timed(bench, reader, path)
        require_frames(int(count), frames, f"{path}, read by {reader},")
        seconds[reader].append(float(elapsed))
    return statistics.median(seconds["skelplay"]), statistics.median(seconds[peer])


def as_c3d(bench: Bench, frames: int) -> Path:
    path = bench.take(frames).with_suffix(".c3d")
    once([bench.binary, "convert", bench.take(frames), "-o", path, "--force"])
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="a wheel from `pip wheel ./python`")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "skelplay-bench"), help="work here")
    args = parser.parse_args()
    bench = Bench(args.folder / "venv/bin/skelplay", args.folder)
    bench.install_peers()
    once([bench.python, "-m", "pip", "-qq", "install", "--force-reinstall", "--no-deps", args.wheel])

    importing = statistics.median(float(timed(bench, "import")[0]) for _ in range(RUNS))
    results = [
        Result("import after NumPy's / the budget (s)", importing, IMPORT_BUDGET_S, 1.0),
        Result("open, 1 h of CSV / polars (s)", *load(bench, "polars", bench.take(HOUR), HOUR), 1.0),
    ]
    for frames in (30 * FPS, 600 * FPS):
        seconds = load(bench, "ezc3d", as_c3d(bench, frames), frames)
        results.append(Result(f"open, {frames} frames of C3D / ezc3d (s)", *seconds, 0.2))
    print(*results, sep="\n")
    return int(not all(result.is_met() for result in results))


if __name__ == "__main__":
    sys.exit(main())
