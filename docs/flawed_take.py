"""Write flawed.csv: the synthetic demo as a tilted, noisy depth sensor would record it. docs/repair.md repairs it."""

import csv
import math
import random
from pathlib import Path

DEMO = Path(__file__).resolve().parent.parent / "data" / "demo-synthetic.csv"
NOISE_M, TILT, SENSOR_HEIGHT_M = 0.006, math.radians(8), 0.9
ELBOW, HAND, KNEE, LEFT_LEG, RIGHT_LEG = 9, (10, 11, 23, 24), 13, slice(12, 16), slice(16, 20)
LOST_FRAMES = range(200, 206)

Point = list[float]


def spoil(frame: int, pose: list[Point]) -> None:
    if frame == 40:
        pose[KNEE] = [value + jump for value, jump in zip(pose[KNEE], (0.3, 0.25, 0), strict=True)]
    if 60 <= frame < 69:
        pose[ELBOW] = []
    if 100 <= frame < 120:
        pose[LEFT_LEG], pose[RIGHT_LEG] = pose[RIGHT_LEG], pose[LEFT_LEG]
    if 140 <= frame < 170:
        stretch = [0.8 * (wrist - elbow) for wrist, elbow in zip(pose[HAND[0]], pose[ELBOW], strict=True)]
        for joint in HAND:
            pose[joint] = [value + more for value, more in zip(pose[joint], stretch, strict=True)]


def cells(point: Point) -> list[str]:
    if not point:
        return [""] * 3
    x, y, z = (value + random.gauss(0, NOISE_M) for value in point)
    cos, sin = math.cos(TILT), math.sin(TILT)
    return [f"{value:.4f}" for value in (x, y * cos - z * sin - SENSOR_HEIGHT_M, y * sin + z * cos)]


def main() -> None:
    random.seed(1)
    header, *rows = csv.reader(DEMO.read_text().splitlines()[1:])
    with Path("flawed.csv").open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(header)
        for frame, (time, *numbers) in enumerate(rows):
            pose = [[float(cell) for cell in numbers[at : at + 3]] for at in range(0, len(numbers), 3)]
            spoil(frame, pose)
            if frame not in LOST_FRAMES:
                out.writerow([time, *(cell for point in pose for cell in cells(point))])


if __name__ == "__main__":
    main()
