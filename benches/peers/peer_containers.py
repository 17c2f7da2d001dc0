"""`write PATH FRAMES` saves a synthetic take, and `read PATH` prints the seconds that Python takes to load it.

A path that ends in `-snappy.parquet` or `-zstd.parquet` is a wide table. Any other is a folder of OpenPose files.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

from kinect import JOINTS
from make_csv import march

# The Kinect joints that stand in for those of BODY_25.
BODY_25 = [3, 20, 8, 9, 10, 4, 5, 6, 0, 16, 17, 18, 12, 13, 14, 3, 3, 2, 2, 15, 15, 14, 19, 19, 18]
PARTS = [f"{part}_keypoints_{axes}d" for axes in (2, 3) for part in ("pose", "face", "hand_left", "hand_right")]


def write(path: Path, frames: int) -> None:
    points = march(frames)
    if path.suffix == ".parquet":
        table = pl.DataFrame(points.reshape(frames, -1), [f"{joint}_{axis}" for joint in JOINTS for axis in "XYZ"])
        table.write_parquet(path, compression="snappy" if path.stem.endswith("snappy") else "zstd")
        return
    path.mkdir()
    pixels = (points[:, BODY_25, :2] * (200, -200) + (640, 360)).round(3)
    scores = np.random.default_rng(0).uniform(0.5, 1, (frames, len(BODY_25), 1)).round(6)
    for frame, pose in enumerate(np.concatenate([pixels, scores], axis=2)):
        person = {"person_id": [-1], **{part: [] for part in PARTS}, PARTS[0]: pose.ravel().tolist()}
        text = json.dumps({"version": 1.3, "people": [person]}, separators=(",", ":"))
        (path / f"march_{frame:012}_keypoints.json").write_text(text)


def read(path: Path) -> int:
    if path.suffix == ".parquet":
        return len(pl.read_parquet(path))
    frames = []
    for name in sorted(path.iterdir(), key=str):
        with name.open() as file:
            frames.append([person[PARTS[0]] for person in json.load(file)["people"]])
    return len(frames)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        start = time.perf_counter()
        read(Path(sys.argv[2]))
        print(time.perf_counter() - start)
