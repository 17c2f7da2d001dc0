#!/usr/bin/env python3
"""Export scenes from Blender as FBX and glTF, and check that skelplay puts each joint where Blender has it."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from cases import DEMO
from run import converted

# Metres. Both programs hold the same rig, so only rounding parts them.
TOLERANCE = 0.0005


def export(binary: Path, folder: Path) -> list[Path]:
    walk = folder / "walk.bvh"
    subprocess.run([binary, "convert", DEMO, "-o", walk, "--from=120", "--to=159"], check=True, capture_output=True)
    # Blender takes its Python from PATH, and must not find a virtual environment there.
    blender = shutil.which("blender") or sys.exit("Blender is not installed")
    script = ["--python-exit-code", "1", "--python", str(Path(__file__).with_name("scenes_in_blender.py"))]
    environment = {"PATH": str(Path(blender).parent), "HOME": str(folder), "LANG": "C.UTF-8"}
    command = [blender, "--background", *script, "--", str(walk)]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return sorted(answer.with_suffix("") for answer in folder.glob("*.*.json"))


def distance(binary: Path, scene: Path) -> float:
    """The furthest that a joint lies from Blender's. It is infinite if the joints or the frames differ."""
    answer = Path(f"{scene}.json")
    bodies = json.loads(answer.read_text())
    answer.unlink()
    theirs = {
        f"{body}:{name}" if len(bodies) > 1 else name: own for body in bodies for name, own in bodies[body].items()
    }
    header, rows = converted(binary, scene)
    names = [label.removesuffix("_x") for label in header.split(",")[1::3]]
    if sorted(names) != sorted(theirs) or len(rows) != len(theirs[names[0]]):
        print(f"{scene.name}: {len(rows)} frames, and only one program has {sorted(set(names) ^ set(theirs))[:4]}")
        return np.inf
    apart = rows[:, 1:].reshape(len(rows), -1, 3) - np.stack([theirs[name] for name in names], axis=1)
    return float(np.linalg.norm(apart, axis=2).max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the files, as seeds for fuzzing")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        distances = {scene.name: distance(args.binary, scene) for scene in export(args.binary, folder)}
    for name, metres in distances.items():
        print(f"{name}: within {1000 * metres:.3f} mm of Blender")
    return int(not distances or not all(metres < TOLERANCE for metres in distances.values()))


if __name__ == "__main__":
    sys.exit(main())
