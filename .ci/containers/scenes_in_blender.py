"""Runs inside Blender: builds scenes from the BVH file named after `--`, and exports each beside it as FBX and glTF.

Beside each export, NAME.json has the position of every joint in every frame as Blender has it, with +Y up.
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from io_anim_bvh import import_bvh

FRAMES = 40
BVH = Path(sys.argv[-1])
# Debian 12's add-ons use a name and a mode that its NumPy and its Python have dropped.
vars(np).setdefault("bool", bool)
import_bvh.open = lambda path, _mode: Path(path).open()


def walker(name: str = "Anna") -> bpy.types.Object:
    bpy.ops.import_anim.bvh(filepath=str(BVH), global_scale=0.01)
    bpy.context.object.name = name
    return bpy.context.object


def skinned() -> None:
    """A mesh on a turned and scaled armature."""
    armature = walker()
    armature.rotation_euler, armature.scale, armature.location = (0, 0, 1), (1.1, 1.1, 1.1), (2, 1, 0)
    bpy.ops.mesh.primitive_cube_add()
    mesh = bpy.context.object
    mesh.parent = mesh.modifiers.new("skin", "ARMATURE").object = armature
    mesh.vertex_groups.new(name=armature.data.bones[0].name).add(range(8), 1, "REPLACE")


def pair() -> None:
    walker()
    walker("Ben").location = (1.5, 0.5, 0)


def posed() -> None:
    """The whole body turns between three keys."""
    armature = walker()
    bpy.data.actions.remove(armature.animation_data.action)
    for bone in armature.pose.bones:
        bone.matrix_basis.identity()
    for frame, angle in ((1, 0), (21, 1), (FRAMES, 0.5)):
        armature.rotation_euler.z = angle
        armature.keyframe_insert("rotation_euler", frame=frame)
    for curve in armature.animation_data.action.fcurves:
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"


def markers() -> None:
    """Objects with no bones, beside a camera that moves."""
    bpy.ops.object.camera_add()
    things = [bpy.context.object]
    for number in range(6):
        bpy.ops.object.empty_add()
        bpy.context.object.name = f"Marker{number}"
        things.append(bpy.context.object)
    for number, thing in enumerate(things):
        for frame in range(1, FRAMES + 1):
            thing.location = (math.sin(frame / 9 + number), number / 7, 1 + math.cos(frame / 9) / 5)
            thing.keyframe_insert("location", frame=frame)


def joints() -> dict[str, dict[str, list[list[float]]]]:
    """For each body and joint, its positions."""
    found: dict[str, dict[str, list[list[float]]]] = {}
    for frame in range(1, FRAMES + 1):
        bpy.context.scene.frame_set(frame)
        for thing in bpy.context.scene.objects:
            bones = thing.pose.bones if thing.type == "ARMATURE" else []
            places = [(thing.name, bone.name, thing.matrix_world @ bone.head) for bone in bones]
            places += [("", thing.name, thing.matrix_world.translation)] if thing.type == "EMPTY" else []
            for body, joint, (x, y, z) in places:
                found.setdefault(body, {}).setdefault(joint, []).append([x, z, -y])
    return found


def export(build: Callable[[], object], name: str, **options: object) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, path = bpy.context.scene, BVH.with_name(name)
    scene.render.fps, scene.frame_end = 30, FRAMES
    build()
    Path(f"{path}.json").write_text(json.dumps(joints()))
    if path.suffix == ".fbx":
        usual = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0}
        bpy.ops.export_scene.fbx(filepath=str(path), **(usual | {"add_leaf_bones": False} | options))
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), **options)


for scene in (walker, skinned, pair, posed, markers):
    export(scene, f"{scene.__name__}.fbx")
    export(scene, f"{scene.__name__}.glb")
export(walker, "every action.fbx", bake_anim_use_all_actions=True)
export(skinned, "z up.fbx", axis_up="Z", axis_forward="Y")
export(skinned, "scaled units.fbx", apply_scale_options="FBX_SCALE_ALL")
export(walker, "bones along x.fbx", primary_bone_axis="X", secondary_bone_axis="-Y")
export(posed, "few keys.fbx", bake_anim_simplify_factor=0.01)
export(posed, "few keys.glb", export_force_sampling=False)
export(skinned, "Übung 1.gltf", export_format="GLTF_SEPARATE")
export(skinned, "embedded.gltf", export_format="GLTF_EMBEDDED")
