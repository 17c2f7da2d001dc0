"""Runs inside Blender: imports each rig named after `--`, and stores where Blender puts its joints as RIG.json.

A BVH file is also exported as RIG.glb.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from io_anim_bvh import import_bvh

FPS = 30
# Debian 12's importers fail on any file: they use a name and a mode that its NumPy and its Python have dropped.
vars(np).setdefault("bool", bool)
import_bvh.open = lambda path, _mode: Path(path).open()


def load(rig: Path) -> None:
    """Imports a rig into an empty scene with the settings that the manual gives."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    if rig.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(rig), global_scale=0.01)
    elif rig.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(rig))
    else:
        bpy.ops.import_scene.gltf(filepath=str(rig))
        play_last_clip(rig)


def play_last_clip(glb: Path) -> None:
    """Blender plays a character's first clip, and the take is its last."""
    data = glb.read_bytes()
    name = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["animations"][-1]["name"]
    for item in bpy.context.scene.objects:
        for track in item.animation_data.nla_tracks if item.animation_data else []:
            if track.name == name:
                item.animation_data.action = track.strips[0].action


def joints() -> dict[str, dict[str, list[list[float]]]]:
    """For each armature and bone, its position in every frame, with +Y up as in skelplay."""
    armatures = [item for item in bpy.context.scene.objects if item.type == "ARMATURE"]
    found: dict[str, dict[str, list[list[float]]]] = {armature.name: {} for armature in armatures}
    ends = [round(end) for armature in armatures for end in armature.animation_data.action.frame_range]
    for frame in range(min(ends), max(ends) + 1):
        bpy.context.scene.frame_set(frame)
        for armature in armatures:
            for bone in armature.pose.bones:
                x, y, z = armature.matrix_world @ bone.head
                found[armature.name].setdefault(bone.name, []).append([x, z, -y])
    return found


if __name__ == "__main__":
    for name in sys.argv[sys.argv.index("--") + 1 :]:
        load(Path(name))
        Path(f"{name}.json").write_text(json.dumps(joints()))
        if name.endswith(".bvh"):
            bpy.ops.export_scene.gltf(filepath=f"{name}.glb")
