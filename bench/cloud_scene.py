"""A billowing cloud in the sun, as both halation and Mitsuba are told of it."""

import numpy as np

from shapes import Array

BOX = [4.0, 2.0, 3.0]
DENSITY = 12.0
COLOR = [0.99, 0.98, 0.96]
ANISOTROPY = 0.6
EYE, FOV = [1.5, 0.8, 6.0], 36.0
SUN, LUX = [0.6, -0.64, -0.48], 3.0
SKY = "0.1,0.2,0.45"


def densities(seed: int) -> Array:
    """(Z, Y, X): a heap of balls with soft edges."""
    random = np.random.default_rng(seed)
    z, y, x = np.meshgrid(
        *(np.linspace(-side / 2, side / 2, int(24 * side)) for side in BOX[::-1]), indexing="ij"
    )
    depth = np.full(x.shape, -1.0)
    for _ in range(60):
        radius = random.uniform(0.15, 0.55)
        cx, cy, cz = np.clip(random.normal(0, 0.5, 3), -1, 1) * (np.array(BOX) / 2 - radius - 0.05)
        depth = np.maximum(depth, radius - np.sqrt((x - cx) ** 2 + (y - cy) ** 2 + (z - cz) ** 2))
    return np.asarray(np.clip(depth / 0.15, 0, 1), np.float32)


def scene_file(grid: str) -> str:
    return f"""version = 1
camera = {{ eye = {EYE}, target = [0, 0, 0], fov = {FOV} }}
light = {{ kind = "sun", direction = {SUN}, lux = {LUX} }}
[[object]]
shape = "box"
size = {BOX}
material.medium = {{ density = {DENSITY}, color = {COLOR}, anisotropy = {ANISOTROPY}, grid = "{grid}" }}
"""
