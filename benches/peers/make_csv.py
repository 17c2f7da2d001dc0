"""Write a synthetic Kinect v2 recording: `make_csv.py FRAMES OUT.csv`.

A person marches on the spot 2.5 m from the sensor (metres, Y up, 3 mm noise).
"""

import sys
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from kinect import FPS, JOINTS

Track: TypeAlias = NDArray[np.float64]


def limb(length: float, pitch: Track) -> Track:
    """A hanging segment swung towards the sensor by `pitch` radians."""
    direction: Track = np.stack([0 * pitch, -np.cos(pitch), -np.sin(pitch)], axis=1)
    return length * direction


def march(frames: int) -> Track:
    """Joint positions, shaped (frames, 25, 3)."""
    time = np.arange(frames) / FPS
    root = np.stack([0.3 * np.sin(0.4 * time), 0 * time, 2.5 + 0 * time], axis=1)
    spine = {"SpineBase": 0, "SpineMid": 0.3, "SpineShoulder": 0.52, "Neck": 0.59, "Head": 0.74}
    pose = {name: root + (0, height, 0) for name, height in spine.items()}
    for side, sign in (("Left", -1), ("Right", 1)):
        swing = sign * np.sin(2 * np.pi * 0.9 * time + 1)
        lift, arm = 0.7 * np.maximum(swing, 0) ** 2, -0.5 * swing
        hip, shoulder = root + (0.08 * sign, 0, 0), root + (0.18 * sign, 0.48, 0)
        knee, elbow = hip + limb(0.42, lift), shoulder + limb(0.28, arm)
        ankle, wrist = knee + limb(0.41, -0.5 * lift), elbow + limb(0.25, arm + 0.5)
        half = {
            "Hip": hip,
            "Knee": knee,
            "Ankle": ankle,
            "Foot": ankle + (0, -0.06, -0.11),
            "Shoulder": shoulder,
            "Elbow": elbow,
            "Wrist": wrist,
            "Hand": wrist + limb(0.07, arm + 0.5),
            "HandTip": wrist + limb(0.14, arm + 0.5),
            "Thumb": wrist + limb(0.08, arm + 1.2),
        }
        pose |= {name + side: track for name, track in half.items()}
    clean = np.stack([pose[name] for name in JOINTS], axis=1)
    return clean + np.random.default_rng(0).normal(0, 0.003, clean.shape)


if __name__ == "__main__":
    header = ",".join(f"{joint}_{axis}" for joint in JOINTS for axis in "XYZ")
    rows = march(int(sys.argv[1])).reshape(-1, 75)
    np.savetxt(sys.argv[2], rows, fmt="%.6f", delimiter=",", header=header, comments="")
