"""The Cornell box's OBJ as a .glb, which the peers' drivers read. halation reads the OBJ itself."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from glb import Glb
from shapes import Array, Patch, Shape, unit

CAMERA_OPTIONS = ("--eye", "0,1,3.4", "--target", "0,1,0", "--fov", "40")


def statements(file: Path) -> Iterator[list[str]]:
    return filter(None, (line.partition("#")[0].split() for line in file.read_text().splitlines()))


def flat_quad(corners: Array) -> Patch:
    normal = unit(np.cross(corners[2] - corners[0], corners[3] - corners[1]))
    return {"POSITION": corners, "NORMAL": np.tile(normal, (4, 1)), "index": np.array([0, 1, 2, 0, 2, 3])}


def quads_by_material(obj: Path) -> dict[str, Shape]:
    shapes: dict[str, Shape] = {}
    positions = []
    for keyword, *words in statements(obj):
        if keyword == "v":
            positions.append(list(map(float, words)))
        elif keyword == "usemtl":
            shape = shapes.setdefault(words[0], [])
        elif keyword == "f":  # The file's indices all count back from the latest vertex.
            shape.append(flat_quad(np.array([positions[int(word)] for word in words])))
    return shapes


def colors_by_material(mtl: Path) -> dict[str, dict[str, list[float]]]:
    materials: dict[str, dict[str, list[float]]] = {}
    for keyword, *words in statements(mtl):
        if keyword == "newmtl":
            colors = materials.setdefault(words[0], {})
        elif keyword in ("Kd", "Ke"):
            colors[keyword] = list(map(float, words))
    return materials


def convert(obj: Path, glb: Path) -> Path:
    g = Glb()
    colors = colors_by_material(obj.with_suffix(".mtl"))
    for name, shape in quads_by_material(obj).items():
        diffuse, emitted = colors[name]["Kd"], colors[name]["Ke"]
        nits = max(emitted)
        g.solid(shape, g.emitter([c / nits for c in emitted], nits, diffuse) if nits else g.material(diffuse))
    g.make_matte()
    g.camera((0, 1, 3.4), (0, 1, 0), np.radians(40))
    g.save(glb)
    return glb
