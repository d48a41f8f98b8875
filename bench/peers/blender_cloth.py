"""blender_cloth.py TASK.json: drops a square cloth on a ball in a vacuum.

Its last line is JSON: the seconds that the frames took, and the worst stretch of an edge in any of them.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np

# Blender's cloth feels a thousandth of the scene's gravity in each frame squared, whatever the frame rate.
FRAMES_IN_A_SECOND = 1000**0.5
MARGIN = 0.02  # Around the ball, which is smaller by as much. With a thin one, the cloth sinks through.

bpy = import_module("bpy")
task = json.loads(Path(sys.argv[-1]).read_text())
bpy.ops.wm.read_factory_settings(use_empty=True)

bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=task["radius"] - MARGIN)
ball = bpy.context.object
ball.modifiers.new("collision", "COLLISION")
ball.collision.thickness_outer = MARGIN / 2
ball.collision.cloth_friction = task["friction"]

cuts = task["side"] - 1
bpy.ops.mesh.primitive_grid_add(
    x_subdivisions=cuts, y_subdivisions=cuts, size=task["size"], location=(0, 0, task["height"])
)
sheet = bpy.context.object
edges = np.array([edge.vertices for edge in sheet.data.edges])
cloth = sheet.modifiers.new("cloth", "CLOTH")
cloth.settings.quality = task["quality"]
cloth.settings.air_damping = 0
cloth.settings.tension_stiffness = cloth.settings.shear_stiffness = task["stiffness"]
cloth.collision_settings.distance_min = MARGIN / 2
cloth.collision_settings.use_self_collision = True
cloth.collision_settings.self_distance_min = task["thickness"] / 2  # Each side has this margin.


def vertices_at(frame: int) -> np.ndarray:
    bpy.context.scene.frame_set(frame)
    vertices = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    places = np.empty(3 * len(vertices), np.float32)
    vertices.foreach_get("co", places)
    return places.reshape(-1, 3)


frames = [vertices_at(1)]
start = time.perf_counter()
frames += [vertices_at(2 + number) for number in range(int(task["seconds"] * FRAMES_IN_A_SECOND))]
stepping = time.perf_counter() - start
lengths = np.linalg.norm(np.diff(np.array(frames)[:, edges], axis=2), axis=-1)
print(json.dumps({"stepping": stepping, "stretch": float((lengths / lengths[0]).max() - 1)}))
