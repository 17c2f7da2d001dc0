"""Import the plain rigs that `convert` writes in Blender, and give the GLB files to the Khronos validator."""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
DEMO = HERE.parents[1] / "data/demo-synthetic.csv"
VALIDATOR = "gltf-validator@2.0.0-dev.3.10"
VALIDATE = """
const bytes = require("fs").readFileSync(process.argv[1]);
const validation = require("gltf-validator").validateBytes(new Uint8Array(bytes), {maxIssues: 0});
validation.then(report => console.log(JSON.stringify(report.issues)));
"""
FORMATS = ("bvh", "fbx", "glb")
# Metres. Blender and skelplay read the same rig, so only rounding parts them. Fixed bones move the recorded joints.
FROM_RIG = 0.0005
FROM_RECORDING = 0.02
# A humanoid's knees are hinges, which moves them a little further.
FROM_RECORDING_WITH_HINGES = 0.025
Joints = dict[str, NDArray[np.float64]]


@dataclass
class Trial:
    source: Path
    output: str
    flags: tuple[str, ...] = ()


def read(skelplay: str, take: Path) -> Joints:
    """Each joint's positions as skelplay reads them. With several people, a name is `person:joint`."""
    table = subprocess.run([skelplay, "convert", take, "-o", "-"], check=True, capture_output=True, text=True).stdout
    _, header, *rows = table.splitlines()
    points = np.genfromtxt(rows, delimiter=",")[:, 1:].reshape(len(rows), -1, 3)
    return dict(zip((name.removesuffix("_x") for name in header.split(",")[1::3]), points.swapaxes(0, 1), strict=True))


def imported(rig: Path) -> Joints:
    armatures = json.loads(Path(f"{rig}.json").read_text())
    return {
        f"{person}:{bone}" if len(armatures) > 1 else bone: np.array(points)
        for person, bones in armatures.items()
        for bone, points in bones.items()
    }


def furthest(ours: Joints, theirs: Joints) -> float:
    return max(float(np.nanmax(np.linalg.norm(points - theirs[name], axis=1))) for name, points in ours.items())


def write(path: Path, joints: Joints) -> Path:
    header = "# skelplay 1 up=+y unit=m\ntime," + ",".join(f"{name}_{axis}" for name in joints for axis in "xyz")
    points = np.hstack(list(joints.values()))
    rows = np.column_stack([np.arange(len(points)) / 30, points])
    np.savetxt(path, rows, fmt="%.6f", delimiter=",", header=header, comments="")
    return path


def trials(skelplay: str, folder: Path) -> list[Trial]:
    demo = read(skelplay, DEMO)
    people = {"A": np.array([0, 0, 0]), "B": np.array([1.5, 0, 0.5])}
    pair = {f"{person}:{name}": points + shift for person, shift in people.items() for name, points in demo.items()}
    keypoints = {name: points for name, points in demo.items() if name.endswith(("Left", "Right"))}
    one_person = [(DEMO, "kinect"), (write(folder / "limbs.csv", keypoints), "limbs")]
    return [
        *(Trial(source, f"{name}.{extension}") for source, name in one_person for extension in FORMATS),
        *(Trial(DEMO, f"humanoid.{extension}", ("--rig", "humanoid")) for extension in FORMATS),
        Trial(write(folder / "pair.csv", pair), "pair.glb"),
    ]


def install(folder: Path, *packages: str) -> None:
    """Installs the validator, with any other npm packages."""
    subprocess.run(["npm", "install", "--silent", "--prefix", folder, VALIDATOR, *packages], check=True)


def issues_of(file: Path, folder: Path) -> dict[str, Any]:
    done = subprocess.run(["node", "-e", VALIDATE, file], cwd=folder, check=True, stdout=subprocess.PIPE)
    return dict(json.loads(done.stdout))


def open_in_blender(rigs: list[Path], folder: Path) -> None:
    # Blender takes its Python from PATH, and must not find a virtual environment there.
    blender = shutil.which("blender") or sys.exit("Blender is not installed")
    script = ["--python-exit-code", "1", "--python", str(HERE / "blender_joints.py"), "--", *map(str, rigs)]
    environment = {"PATH": str(Path(blender).parent), "HOME": str(folder)}
    subprocess.run([blender, "--background", *script], env=environment, check=True, stdout=subprocess.DEVNULL)


def validate(rig: Path) -> None:
    issues = issues_of(rig, rig.parent)
    assert issues["numErrors"] == issues["numWarnings"] == 0, issues
    print(f"{rig.name}: the Khronos validator finds no error and no warning")


def compare(skelplay: str, trial: Trial, rig: Path) -> None:
    in_blender = imported(rig)
    from_rig = furthest(in_blender, read(skelplay, rig))
    assert from_rig < FROM_RIG, f"{rig.name}: Blender and skelplay differ by {from_rig} m"
    recorded = read(skelplay, trial.source)
    if "humanoid" in trial.flags:
        bones = {"Elbow": "ForeArm", "Wrist": "Hand", "Knee": "Leg", "Ankle": "Foot"}
        recorded = {side + bones[joint]: recorded[joint + side] for joint in bones for side in ("Left", "Right")}
    from_recording = furthest(recorded, in_blender)
    limit = FROM_RECORDING_WITH_HINGES if "humanoid" in trial.flags else FROM_RECORDING
    assert from_recording < limit, f"{rig.name}: a joint lies {from_recording} m from the recorded one"
    print(f"{rig.name}: within {1000 * from_rig:.2f} mm of skelplay, {1000 * from_recording:.1f} mm of the recording")


def main(skelplay: str, folder: Path) -> None:
    planned = trials(skelplay, folder)
    rigs = [folder / trial.output for trial in planned]
    for trial, rig in zip(planned, rigs, strict=True):
        command: list[str | Path] = [skelplay, "convert", trial.source, "-o", rig, "--as-recorded", *trial.flags]
        subprocess.run(command, check=True, capture_output=True)
    open_in_blender(rigs, folder)
    install(folder)
    for trial, rig in zip(planned, rigs, strict=True):
        compare(skelplay, trial, rig)
        if rig.suffix == ".glb":
            validate(rig)
        elif rig.suffix == ".bvh":
            apart = furthest(imported(rig), read(skelplay, Path(f"{rig}.glb")))
            assert apart < FROM_RIG, f"{rig.name}: skelplay reads Blender's own GLB file {apart} m off"
            print(f"{rig.name}: skelplay reads Blender's GLB export within {1000 * apart:.2f} mm")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
