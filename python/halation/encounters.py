"""Where things lie and when they meet, in closed form. Arrays broadcast, and vectors have a last axis of 3.

Two spheres are given by the difference of their centres, that of their constant velocities, and the sum of
their radii. Times count from now, and may be negative.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def _dot(a: ArrayLike, b: ArrayLike) -> Floats:
    return np.asarray(np.sum(np.multiply(a, b), axis=-1), np.float64)


def side_of(normal: ArrayLike, offset: ArrayLike, points: ArrayLike) -> NDArray[np.int8]:
    """1 in front of the plane normal · x + offset = 0, -1 behind it, and 0 on it."""
    return np.asarray(np.sign(np.add(_dot(normal, points), offset)), np.int8)


def closest_approach(apart: ArrayLike, velocity: ArrayLike, radii: ArrayLike) -> tuple[Floats, Floats]:
    """When they pass closest, and the gap between their surfaces then, which is negative if they overlap."""
    squared = _dot(velocity, velocity)
    time = -_dot(apart, velocity) / np.where(squared > 0, squared, 1)
    then = np.add(apart, np.multiply(np.expand_dims(time, -1), velocity))
    return time, np.subtract(np.sqrt(_dot(then, then)), radii)


def encounter(apart: ArrayLike, velocity: ArrayLike, radii: ArrayLike) -> tuple[Floats, Floats]:
    """When they first touch, and when they would part: NaN if they miss, and infinite if they never part."""
    time, gap = closest_approach(apart, velocity, radii)
    with np.errstate(divide="ignore", invalid="ignore"):
        half = np.sqrt(-gap * (np.multiply(2, radii) + gap) / _dot(velocity, velocity))
    return time - half, time + half
