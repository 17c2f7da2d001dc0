#!/usr/bin/env python3
"""Time a release build of skelplay on a folder of OpenPose files and on Parquet, beside a `json` loop and polars.

skelplay's time is that of the whole `info` command. A peer's time is that of its reading alone, without Python's start
and imports. The first run installs the peers in a virtual environment. The exit status is 1 if a target is missed.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from bench import HOUR, Bench, Result, once, pair, require_frames

FILES = 10_000
RUNS = 7


def measure(bench: Bench, name: str, frames: int, work: str, highest_ratio: float) -> Result:
    path = bench.folder / name
    if not path.exists():
        once(bench.peer("containers", "write", path, str(frames)))
    ours, peer = pair([bench.binary, "info", path, "--json"], bench.peer("containers", "read", path), RUNS)
    require_frames(json.loads(ours.printed)["frames"], frames, path)
    return Result(work, ours.seconds, float(peer.printed), highest_ratio)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of skelplay")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "skelplay-bench"), help="work here")
    args = parser.parse_args()
    bench = Bench(args.binary.resolve(), args.folder)
    bench.install_peers()
    results = [
        measure(bench, "openpose", FILES, f"info, {FILES} OpenPose files / json loop (s)", 0.5),
        measure(bench, "march-zstd.parquet", HOUR, "info, 1 h of Parquet with Zstandard / polars (s)", 2.0),
        measure(bench, "march-snappy.parquet", HOUR, "info, 1 h of Parquet with Snappy / polars (s)", 2.0),
    ]
    print(*results, sep="\n")
    return int(not all(result.is_met() for result in results))


if __name__ == "__main__":
    sys.exit(main())
