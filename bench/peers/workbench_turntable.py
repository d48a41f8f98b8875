"""Render a .glb from a list of cameras with Blender's Workbench, to an MP4. It needs a display.

blender -b --factory-startup --python-exit-code 1 -P workbench_turntable.py -- FILE CAMERAS AA OUT

CAMERAS is a report of `halation render --json` on numbered frames. AA is FXAA, or a count of samples.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix

Y_UP_TO_Z_UP = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))
OPENCV_TO_BLENDER = Matrix.Diagonal((1, -1, -1, 1))


def follow(scene: Any, cameras: list[dict[str, Any]]) -> None:
    lens = bpy.data.cameras.new("Camera")
    scene.camera = bpy.data.objects.new("Camera", lens)
    scene.collection.objects.link(scene.camera)
    scene.render.resolution_x, scene.render.resolution_y = width, _ = cameras[0]["size"]
    lens.sensor_fit = "HORIZONTAL"
    lens.lens = lens.sensor_width * cameras[0]["K"][0][0] / width
    scene.frame_start, scene.frame_end = 0, len(cameras) - 1
    for number, camera in enumerate(cameras):
        to_world = Matrix(camera["world_to_camera"]).inverted()
        scene.camera.matrix_world = Y_UP_TO_Z_UP @ to_world @ OPENCV_TO_BLENDER
        for channel in ("location", "rotation_euler"):
            scene.camera.keyframe_insert(channel, frame=number)


def configure(scene: Any, antialiasing: str) -> None:
    """Where Blender has no equal of halation's setting, it gets the quicker neighbour."""
    render = scene.render
    render.engine = "BLENDER_WORKBENCH"
    render.fps = 30
    render.use_compositing = render.use_sequencer = False
    render.dither_intensity = 0
    scene.display.render_aa = antialiasing
    scene.display.shading.color_type = "TEXTURE"
    scene.view_settings.view_transform = "Standard"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"  # x264's 20.
    render.ffmpeg.ffmpeg_preset = "REALTIME"  # x264's superfast.


def main() -> None:
    model, report, antialiasing, output = sys.argv[sys.argv.index("--") + 1 :]
    # The importer of Blender 3.4 needs this alias, which numpy 1.24 lacks.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    scene = bpy.context.scene
    follow(scene, [frame["camera"] for frame in json.loads(Path(report).read_text())["frames"]])
    configure(scene, antialiasing)
    scene.render.filepath = output
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    main()
