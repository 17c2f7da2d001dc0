"""The synthetic take that every case saves, and what a case expects of skelplay."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]

DEMO = Path(__file__).resolve().parents[2] / "data/demo-synthetic.csv"
FRAMES = 60
FPS = 25
LINES = [line for line in DEMO.read_text().splitlines() if not line.startswith("#")]
NAMES = [label[:-2] for label in LINES[0].split(",")[1::3]]
COLUMNS = [f"{name}_{axis}" for name in NAMES for axis in "xyz"]
TIMES = np.arange(FRAMES) / FPS
# (frames, joints, 3), in metres ahead of a sensor.
WALK: Floats = np.loadtxt(LINES[121:], delimiter=",")[:FRAMES, 1:].reshape(FRAMES, 25, 3) + np.array([0.1, -0.8, 3])
OTHER: Floats = WALK[::-1] + np.array([2.5, 0, 0.5])
# (frames, bodies, joints, 3)
PAIR: Floats = np.stack([WALK, OTHER], axis=1)
FLAT: Floats = WALK.reshape(FRAMES, -1)
SCORES: Floats = np.random.default_rng(1).uniform(0.5, 1, (FRAMES, 25)).round(3)
# The Kinect joints that stand in for those of COCO and of OpenPose's BODY_25.
COCO = [3, 3, 3, 2, 2, 4, 8, 5, 9, 6, 10, 12, 16, 13, 17, 14, 18]
BODY_25 = [3, 20, 8, 9, 10, 4, 5, 6, 0, 16, 17, 18, 12, 13, 14, 3, 3, 2, 2, 15, 15, 14, 19, 19, 18]


def pixels(points: Floats) -> Floats:
    return np.stack([600 + 200 * points[..., 0], 400 - 200 * points[..., 1]], axis=-1).round(3)


def scored(points: Floats) -> Floats:
    """Adds a confidence to each point."""
    return np.concatenate([points, np.resize(SCORES, (*points.shape[:-1], 1))], axis=-1)


@dataclass
class Take:
    """The points have the frames first and the coordinates last."""

    points: Floats
    bodies: int = 1
    fps: float | None = None
    name: str | None = None
    bones: int | None = None
    flags: tuple[str, ...] = ()
    is_unsure: bool = False
    # The same table as text, which has to give the same take in every frame.
    csv: str | None = None


@dataclass
class Refusal:
    words: str


TIMED = Take(WALK, fps=FPS, name="KneeLeft")
NAMED = Take(WALK, name="KneeLeft")

Case = Callable[[Path], Take | Refusal]
CASES: dict[str, Case] = {}


def case(extension: str) -> Callable[[Case], Case]:
    """Lists a function that writes a file or folder, and returns what should be read from it."""

    def register(write: Case) -> Case:
        CASES[write.__name__ + extension] = write
        return write

    return register


def saved(save: Callable[[Path], object], expected: Take | Refusal) -> Case:
    def write(path: Path) -> Take | Refusal:
        save(path)
        return expected

    return write
