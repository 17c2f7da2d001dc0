"""Put the demo onto characters, and open the files in Blender, the Khronos validator and three-vrm."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from blender import DEMO, FROM_RIG, HERE, furthest, imported, install, issues_of, open_in_blender, read

REAL_CHARACTERS = HERE.parents[2] / "shared/characters"
THREE_VRM = ("three@0.188.0", "@pixiv/three-vrm@3.5.5", "@pixiv/three-vrm-animation@3.5.5")
# The mannequin's bones under their names in VRM.
TRUNK = {"hips": "Hips", "spine": "Spine", "chest": "Spine1", "upperChest": "Spine2", "neck": "Neck", "head": "Head"}
LIMBS = {
    "Shoulder": "Shoulder",
    "UpperArm": "Arm",
    "LowerArm": "ForeArm",
    "Hand": "Hand",
    "UpperLeg": "UpLeg",
    "LowerLeg": "Leg",
    "Foot": "Foot",
}
# Metres. three-vrm does not bring an avatar into an exact T, so the mannequin's shin keeps its slant of 1 cm.
FROM_CHARACTER = 0.015


def convert(skelplay: str, take: Path, character: Path | str, output: Path) -> Path:
    command: list[str | Path] = [skelplay, "convert", take, "--to", "119", "--character", character, "-o", output]
    subprocess.run(command, check=True, capture_output=True)
    return output


def as_avatar(mannequin: Path) -> Path:
    """Gives the mannequin the table of bones that makes it a VRM."""
    data = mannequin.read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    document = json.loads(data[20:end])
    nodes = [node["name"] for node in document["nodes"]]
    limbs = {side.lower() + bone: side + name for side in ("Left", "Right") for bone, name in LIMBS.items()}
    bones = {bone: {"node": nodes.index(name)} for bone, name in (TRUNK | limbs).items()}
    meta = {"name": "Mannequin", "authors": ["skelplay"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
    document["extensionsUsed"] = ["VRMC_vrm"]
    document["extensions"] = {"VRMC_vrm": {"specVersion": "1.0", "meta": meta, "humanoid": {"humanBones": bones}}}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = len(text).to_bytes(4, "little") + b"JSON" + text + data[end:]
    avatar = mannequin.with_name("avatar.vrm")
    avatar.write_bytes(data[:8] + (12 + len(chunks)).to_bytes(4, "little") + chunks)
    return avatar


def errors(file: Path, folder: Path) -> Counter[str]:
    return Counter(message["code"] for message in issues_of(file, folder)["messages"] if message["severity"] == 0)


def play_vrma(skelplay: str, mannequin: Path, folder: Path) -> None:
    avatar = as_avatar(mannequin)
    animation = convert(skelplay, DEMO, avatar, folder / "avatar.vrma")
    assert not errors(animation, folder), errors(animation, folder)
    script = shutil.copy(HERE / "play_vrma.mjs", folder)
    played = subprocess.run(["node", script, avatar, animation], check=True, stdout=subprocess.PIPE).stdout
    joints = {name: np.array(points) for name, points in json.loads(played.splitlines()[-1]).items()}
    apart = furthest(joints, read(skelplay, mannequin))
    assert apart < FROM_CHARACTER, f"three-vrm plays the .vrma {apart} m from the GLB"
    print(f"{animation.name}: three-vrm plays it within {1000 * apart:.1f} mm of the GLB")


def main(skelplay: str, folder: Path) -> None:
    real = sorted(path for path in REAL_CHARACTERS.glob("*") if path.suffix in {".glb", ".vrm"})
    characters: dict[str, Path | str] = {"built-in": "mannequin"} | {path.stem: path for path in real}
    pairs = {
        name: [convert(skelplay, DEMO, character, folder / f"{name}.{extension}") for extension in ("glb", "fbx")]
        for name, character in characters.items()
    }
    open_in_blender([file for pair in pairs.values() for file in pair], folder)
    install(folder, *THREE_VRM)
    for name, (glb, fbx) in pairs.items():
        ours = read(skelplay, fbx)
        apart = max(furthest(imported(glb), ours), furthest(imported(fbx), ours))
        assert apart < FROM_RIG, f"{name}: Blender and skelplay differ by {apart} m"
        character = characters[name]
        added = errors(glb, folder) - (errors(character, folder) if isinstance(character, Path) else Counter())
        assert not added, f"{name}: {added}"
        print(f"{name}: Blender imports the GLB and the FBX within {1000 * apart:.2f} mm, and no error is added")
    play_vrma(skelplay, pairs["built-in"][0], folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
