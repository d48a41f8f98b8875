"""moving_frames.py LIBRARY FOLDER WIDTH HEIGHT OUT.npz [OPTION=VALUE...]

Prints the median milliseconds to move a scene of moving_scenes.py and get its colour and depth as arrays.
The last frame is saved.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from moving_scenes import DISTANCE, FOV, FRAMES, ROUGHNESS, SUNS
from shapes import Array, unit

Draw = Callable[[int], tuple[Array, Array]]


def with_halation(folder: Path, size: tuple[int, int], options: dict[str, Any]) -> Draw:
    import halation as hl

    arrays = dict(np.load(folder / "scene.npz"))
    scene = hl.load(folder / "scene.glb")
    parts = scene.parts
    camera = hl.Camera.look_at((0, 0, DISTANCE), (0, 0, 0), size=size, fov=FOV)

    def draw(number: int) -> tuple[Array, Array]:
        if "vertices" in arrays:
            parts[0].vertices = arrays["vertices"][number]
        else:
            for part, pose in zip(parts, arrays["poses"][number], strict=True):
                part.transform = pose
        frame = hl.render(scene, camera, layers=["depth"], **options)
        return frame.color, frame.depth

    return draw


def facing_origin(place: tuple[float, float, float]) -> Array:
    back = unit(place)
    right = unit(np.cross((0, 1, 0), back))
    return np.vstack([np.column_stack([right, np.cross(back, right), back, place]), (0, 0, 0, 1)])


def with_pyrender(folder: Path, size: tuple[int, int], _options: dict[str, Any]) -> Draw:
    import pyrender
    from OpenGL import GL

    arrays = dict(np.load(folder / "scene.npz"))
    faces = arrays["index"].reshape(len(arrays["index"]), -1, 3)
    materials = [
        pyrender.MetallicRoughnessMaterial(
            baseColorFactor=[*color, 1.0], metallicFactor=0.0, roughnessFactor=ROUGHNESS
        )
        for color in arrays["colors"]
    ]

    def mesh(index: int, positions: Array, normals: Array) -> Any:
        primitive = pyrender.Primitive(positions, normals, indices=faces[index], material=materials[index])
        return pyrender.Mesh([primitive])

    scene = pyrender.Scene(bg_color=(0, 0, 0, 0))
    nodes = [scene.add(mesh(i, arrays["POSITION"][i], arrays["NORMAL"][i])) for i in range(len(faces))]
    scene.add(pyrender.PerspectiveCamera(np.radians(FOV), 1, 10), pose=facing_origin((0, 0, DISTANCE)))
    for place, lux in SUNS:
        scene.add(pyrender.DirectionalLight(intensity=lux), pose=facing_origin(place))
    renderer = pyrender.OffscreenRenderer(*size)
    if b"llvmpipe" not in GL.glGetString(GL.GL_RENDERER):
        sys.exit("did not get llvmpipe: set EGL_DEVICE_ID to the number of the last device")

    def draw(number: int) -> tuple[Array, Array]:
        if "vertices" in arrays:  # A mesh cannot be edited. Unlike halation, this is given its normals.
            scene.remove_node(nodes[0])
            nodes[0] = scene.add(mesh(0, arrays["vertices"][number], arrays["normals"][number]))
        else:
            for node, pose in zip(nodes, arrays["poses"][number], strict=True):
                scene.set_pose(node, pose)
        color, depth = renderer.render(scene, pyrender.RenderFlags.RGBA)
        return color, depth

    return draw


def main() -> None:
    library, folder, width, height, output, *options = sys.argv[1:]
    prepare = {"halation": with_halation, "pyrender": with_pyrender}[library]
    draw = prepare(Path(folder), (int(width), int(height)), dict(option.split("=") for option in options))
    times = []
    for number in list(range(FRAMES)) * 2:
        start = time.perf_counter()
        color, depth = draw(number)
        times.append(time.perf_counter() - start)
    np.savez(output, color=color, depth=depth)
    print(1000 * median(times[FRAMES:]))  # The first pass warms up.


if __name__ == "__main__":
    main()
