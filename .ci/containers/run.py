#!/usr/bin/env python3
"""Save one synthetic take as trackers and Python's libraries do, and check that skelplay reads the same numbers."""

import argparse
import importlib
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cases import CASES, Floats, Refusal, Take

PROBED_FRAME = 37


def faults(binary: Path, path: Path, expected: Take | Refusal) -> Iterator[str]:
    flags = expected.flags if isinstance(expected, Take) else ()
    command = [str(binary), "info", str(path), "--json", "--frame", str(PROBED_FRAME), *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    message = done.stderr.replace(str(path), "").strip()
    if isinstance(expected, Refusal):
        if done.returncode != 2 or expected.words not in message:
            yield f"not refused with {expected.words!r}: {message}"
        return
    if done.returncode:
        yield message
        return
    info = json.loads(done.stdout)
    # The walk's joints stand in for those of hands too, so their skeleton may be in doubt.
    doubts = [own for own in info["decisions"] if own["basis"] == "unsure" and own["topic"] != "skeleton"]
    first = info["bodies"][0]
    for what, got, wanted in (
        ("frames", info["frames"], len(expected.points)),
        ("bodies", len(info["bodies"]), expected.bodies),
        ("dimensions", info["dimensions"], expected.points.shape[-1]),
        ("fps", round(info["fps"], 2), expected.fps),
        ("bones", len(first["bones"]), expected.bones),
        (f"unsure {doubts}", bool(doubts), expected.is_unsure),
        ("warnings", [own for own in info["warnings"] if "counts as a frame" not in own], []),
    ):
        if wanted is not None and got != wanted:
            yield f"{what}: {got}, not {wanted}"
    if expected.name and expected.name not in first["joints"]:
        yield f"no joint is named {expected.name}: {first['joints'][:3]}"
    seen = np.array([point for body in info["pose"]["source"] for point in body if point])
    pose = expected.points[PROBED_FRAME].reshape(-1, expected.points.shape[-1])
    pose = pose[np.isfinite(pose).all(axis=1)]
    if len(seen) != len(pose) or not np.allclose(seen[:, : pose.shape[1]], pose, atol=2e-3):
        yield f"{len(seen)} points from {seen[:1]}, not {len(pose)} from {pose[0]}"
    if expected.csv:
        own, twin = converted(binary, path), converted(binary, Path("-"), expected.csv)
        if own[0] != twin[0] or own[1].shape != twin[1].shape or not np.allclose(own[1], twin[1], 0, 1e-4, True):
            yield f"the CSV of the table gives another take: {own[0][:60]}, not {twin[0][:60]}"


def converted(binary: Path, path: Path, text: str = "") -> tuple[str, Floats]:
    """The header and the numbers of a take, as skelplay writes them."""
    command = [str(binary), "convert", str(path), "-o", "-"]
    _, header, *rows = subprocess.run(
        command, input=text, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    return header, np.genfromtxt(rows, delimiter=",")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", default="", help="only the cases whose name contains this")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files, as seeds for fuzzing")
    args = parser.parse_args()
    for module in ("json_files", "script_files", "array_files", "table_files", "gap_files"):
        importlib.import_module(module)
    warnings.simplefilter("ignore")
    chosen, failed = {name: write for name, write in CASES.items() if args.only in name}, 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name, write in chosen.items():
            if found := list(faults(args.binary, folder / name, write(folder / name))):
                failed += 1
                print(f"{name}: {'; '.join(found)}", flush=True)
    print(f"{len(chosen) - failed}/{len(chosen)} files are read rightly")
    return int(failed > 0 or not chosen)


if __name__ == "__main__":
    sys.exit(main())
