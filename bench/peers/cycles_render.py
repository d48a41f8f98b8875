"""Path-trace a .glb with Cycles on the CPU, and write a linear EXR.

blender -b --factory-startup --python-exit-code 1 -P cycles_render.py -- FILE SIZE SPP BOUNCES SEED ENV OUT
python cycles_render.py -- FILE SIZE SPP BOUNCES SEED ENV OUT    (with bpy as a module)

ENV is an equirectangular picture, or `none`.
"""

import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy

LUMENS_PER_WATT = 683


def load(path: Path) -> Any:
    # The importer of Blender 3.4 needs this alias, which numpy 1.24 lacks.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene = bpy.context.scene
    scene.camera = next(item for item in scene.objects if item.type == "CAMERA")
    for sun in (light for light in bpy.data.lights if light.type == "SUN"):
        sun.energy *= LUMENS_PER_WATT  # The importer converts lights to watts, but leaves emission in nits.
        sun.angle = 0
    return scene


def surround(scene: Any, panorama: Path) -> None:
    """Once the importer has turned the model to +Z up, Cycles wraps a panorama around it as halation does."""
    scene.world = bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(panorama))
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def configure(scene: Any, size: int, spp: int, bounces: int, seed: int) -> None:
    render = scene.render
    render.engine = "CYCLES"
    render.resolution_x = render.resolution_y = size
    render.use_persistent_data = True
    render.use_compositing = render.use_sequencer = False
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_mode = "RGB"
    render.image_settings.color_depth = "32"
    cycles = scene.cycles
    cycles.device = "CPU"
    cycles.samples, cycles.seed = spp, seed
    cycles.max_bounces = bounces
    cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = bounces
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.pixel_filter_type = "BOX"
    cycles.filter_width = 1


def timed_render(scene: Any, percentage: int) -> str:
    scene.render.resolution_percentage = percentage
    start, cpu_start = time.perf_counter(), time.process_time()
    bpy.ops.render.render()
    return f"render_s={time.perf_counter() - start:.3f} cpu_s={time.process_time() - cpu_start:.3f}"


def main() -> None:
    model, size, spp, bounces, seed, environment, output = sys.argv[sys.argv.index("--") + 1 :]
    scene = load(Path(model).resolve())
    if environment != "none":
        surround(scene, Path(environment).resolve())
    configure(scene, int(size), int(spp), int(bounces), int(seed))
    timed_render(scene, 4)  # A thumbnail builds the BVH and loads the textures, which then persist.
    print(timed_render(scene, 100))
    bpy.data.images["Render Result"].save_render(str(Path(output).resolve()))


if __name__ == "__main__":
    main()
