"""Write front.csv and side.csv: the synthetic demo as two noisy sensors would record it. docs/fusion.md fuses them."""

import csv
import random
from pathlib import Path

DEMO = Path(__file__).resolve().parent.parent / "data" / "demo-synthetic.csv"
NOISE_M = 0.01
LATE_FRAMES = 13
KNEE, WRIST, LEFT_LEG, RIGHT_LEG = 13, 10, slice(12, 16), slice(16, 20)

Pose = list[list[float] | None]


def noisy(x: float, y: float, z: float) -> list[float]:
    return [value + random.gauss(0, NOISE_M) for value in (x, y, z)]


def write(name: str, header: list[str], poses: list[Pose]) -> None:
    with Path(name).open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(header)
        for frame, pose in enumerate(poses):
            cells = (f"{point[axis]:.4f}" if point else "" for point in pose for axis in range(3))
            out.writerow([f"{frame / 30:.6f}", *cells])


def main() -> None:
    random.seed(1)
    header, *rows = csv.reader(DEMO.read_text().splitlines()[1:])
    truth = [[[float(cell) for cell in row[at : at + 3]] for at in range(1, len(row), 3)] for row in rows]

    front: list[Pose] = [[noisy(x, y, z) for x, y, z in pose] for pose in truth]
    x, y, z = truth[40][KNEE]
    front[40][KNEE] = [x + 0.3, y + 0.25, z]
    for pose in front[60:90]:
        pose[WRIST] = None
    write("front.csv", header, front)

    # A quarter of the way round the room, and started late.
    side: list[Pose] = [[noisy(1 - z, y, x + 2) for x, y, z in pose] for pose in truth[LATE_FRAMES:]]
    for pose in side[150:170]:
        pose[LEFT_LEG], pose[RIGHT_LEG] = pose[RIGHT_LEG], pose[LEFT_LEG]
    write("side.csv", header, side)


if __name__ == "__main__":
    main()
