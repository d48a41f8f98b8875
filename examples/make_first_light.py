"""Write first-light.glb: a gold knot and four balls on a plinth, whose shadows are baked into a map.

PYTHONPATH=bench python3 examples/make_first_light.py
"""

from pathlib import Path

import numpy as np

from glb import Glb
from shapes import Array, Shape, blob, patch, unit, xyz

TAU = 2 * np.pi
PLINTH_RADIUS = 1.5
TUBE_RADIUS = 0.17


def knot_path(t: Array) -> Array:
    """A trefoil that stands on two of its lobes."""
    a = TAU * t
    x, y, z = np.sin(a) + 2 * np.sin(2 * a), 2 * np.cos(2 * a) - np.cos(a), -1.1 * np.sin(3 * a)
    return xyz(0.3 * x, 0.3 * (y + 2.07) + TUBE_RADIUS, 0.3 * z - 0.25)


def knot() -> Shape:
    def tube(u: Array, v: Array) -> Array:
        before, here, after = knot_path(v - 1e-3), knot_path(v), knot_path(v + 1e-3)
        inwards = unit(before + after - 2 * here)
        along = unit(after - before)
        side = unit(np.cross(along, inwards))
        ring = np.cos(TAU * u)[:, None] * np.cross(side, along) + np.sin(TAU * u)[:, None] * side
        return np.asarray(here + TUBE_RADIUS * ring)

    return [patch(tube, 24, 200)]


def plinth_top() -> Shape:
    def disc(u: Array, v: Array) -> Array:
        return PLINTH_RADIUS * (1.0001 - v)[:, None] * xyz(np.sin(TAU * u), 0, np.cos(TAU * u))

    top = patch(disc, 96, 1)
    top["TEXCOORD_0"] = top["POSITION"][:, ::2] / (2 * PLINTH_RADIUS) + 0.5
    return [top]


def plinth_rim() -> Shape:
    def rim(u: Array, v: Array) -> Array:
        radius = PLINTH_RADIUS + 0.07 * np.sin(np.pi * v)
        return xyz(radius * np.sin(TAU * u), -0.07 - 0.07 * np.cos(np.pi * v), radius * np.cos(TAU * u))

    return [patch(rim, 96, 8)]


def open_sky(spheres: list[tuple[Array, float]], size: int) -> Array:
    """The share of the sky that each point of the plinth sees: a sphere hides (r / d)^2 cos(theta) of it."""
    steps = ((np.arange(size) + 0.5) / size * 2 - 1) * PLINTH_RADIUS
    points = xyz(steps[None, :], 0, steps[:, None])
    share = np.ones((size, size))
    for center, radius in spheres:
        share *= 1 - radius**2 * center[1] / np.linalg.norm(center - points, axis=-1) ** 3
    return xyz(share, share, share) ** 1.5


def main() -> None:
    g = Glb()
    g.solid(knot(), g.material((1.0, 0.72, 0.3), rough=0.22, metal=1.0))
    velvet = g.material((0.02, 0.03, 0.14), rough=0.9)
    g.use("KHR_materials_sheen")
    sheen = {"sheenColorFactor": [0.25, 0.45, 1.0], "sheenRoughnessFactor": 0.5}
    g.doc["materials"][velvet]["extensions"] = {"KHR_materials_sheen": sheen}
    balls = [
        (-0.85, 0.62, 0.3, g.material((0.7, 0.04, 0.03), rough=0.12)),
        (0.1, 0.95, 0.2, g.material((0.92, 0.93, 0.95), rough=0.04, metal=1.0)),
        (0.98, 0.45, 0.33, velvet),
        (0.62, 1.08, 0.12, g.material((0.05, 0.45, 0.3), rough=0.3)),
    ]
    spheres = [(point, TUBE_RADIUS) for point in knot_path(np.arange(36) / 36)]
    for x, z, radius, material in balls:
        g.solid(blob(np.random.default_rng(0), 12, 0, 1, (radius,) * 3), material, at=(x, radius, z))
        spheres.append((xyz(x, radius, z), radius))

    top = g.material(rough=0.6, base=np.full((1, 1, 3), (0.86, 0.84, 0.8)))
    g.doc["materials"][top]["occlusionTexture"] = g.texture(open_sky(spheres, 256))
    g.solid(plinth_top(), top)
    g.solid(plinth_rim(), g.material((0.04, 0.04, 0.045), rough=0.3))
    names = ["knot", "lacquer", "chrome", "velvet", "jade", "plinth", "rim"]
    for node, name in zip(g.doc["nodes"], names, strict=True):
        node["name"] = name
    g.save(Path(__file__).with_name("first-light.glb"))


if __name__ == "__main__":
    main()
