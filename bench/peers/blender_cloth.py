"""blender_cloth.py TASK.json: drops a square cloth on a ball, and saves its vertices at each frame to `out`.

It prints the seconds that the frames took. Lengths are in metres, and the vertices are saved with +Y up.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np

bpy = import_module("bpy")
task = json.loads(Path(sys.argv[-1]).read_text())
bpy.ops.wm.read_factory_settings(use_empty=True)

bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=task["radius"])
ball = bpy.context.object
ball.modifiers.new("collision", "COLLISION")
ball.collision.thickness_outer = task["thickness"] / 4
ball.collision.cloth_friction = task["friction"]

cuts = task["side"] - 1
bpy.ops.mesh.primitive_grid_add(
    x_subdivisions=cuts, y_subdivisions=cuts, size=task["size"], location=(0, 0, task["height"])
)
sheet = bpy.context.object
cloth = sheet.modifiers.new("cloth", "CLOTH")
cloth.settings.quality = task["quality"]
cloth.settings.air_damping = 0
cloth.settings.tension_stiffness = cloth.settings.shear_stiffness = task["stiffness"]
cloth.collision_settings.distance_min = task["thickness"] / 4
cloth.collision_settings.use_self_collision = True
cloth.collision_settings.self_distance_min = task["thickness"] / 2  # Each side has this margin.


def vertices_at(frame: int) -> np.ndarray:
    bpy.context.scene.frame_set(frame)
    vertices = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    places = np.empty(3 * len(vertices), np.float32)
    vertices.foreach_get("co", places)
    x, y, z = places.reshape(-1, 3).T
    return np.stack([x, z + task["height"], -y], axis=1)


frames = [vertices_at(1)]
start = time.perf_counter()
frames += [vertices_at(2 + number) for number in range(task["frames"])]
print("seconds", time.perf_counter() - start)
np.save(task["out"], np.array(frames))
