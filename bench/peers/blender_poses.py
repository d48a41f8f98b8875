"""blender_poses.py TASKS.json: imports each `model`, and saves its posed vertices at `times` to `out`."""

import json
import math
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

bpy = import_module("bpy")


def world_vertices() -> list[tuple[float, float, float]]:
    """In glTF's axes. The importer adds a mesh that stands for bones, which is left out."""
    graph = bpy.context.evaluated_depsgraph_get()
    rigs = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    bone_shapes = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    vertices = []
    for item in bpy.context.scene.objects:
        if item.type == "MESH" and item not in bone_shapes:
            posed = item.evaluated_get(graph)
            points = [posed.matrix_world @ vertex.co for vertex in posed.to_mesh().vertices]
            vertices += [(x, z, -y) for x, y, z in points]
    return vertices


for task in json.loads(Path(sys.argv[-1]).read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=task["model"])
    poses = []
    for seconds in task["times"]:
        subframe, frame = math.modf(seconds * bpy.context.scene.render.fps)
        bpy.context.scene.frame_set(int(frame), subframe=subframe)
        poses.append(world_vertices())
    np.save(task["out"], np.array(poses))
