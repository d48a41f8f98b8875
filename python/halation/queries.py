"""What a scene answers, other than pictures."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._state import State


@dataclass(frozen=True)
class Hits:
    """What each ray meets first. Each array has the rays' shape, with a last axis for vectors."""

    distance: NDArray[np.float64]
    """In the scene's units; infinite for a miss."""
    id: NDArray[np.int32]
    """The Part's; 0 for a miss."""
    triangle: NDArray[np.int32]
    """A row of the Part's faces; -1 for a miss."""
    position: NDArray[np.float64]
    normal: NDArray[np.float32]
    """Of the face's front."""
    barycentric: NDArray[np.float32]
    """The weights of the triangle's second and third vertices."""

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.id > 0


def cast(state: State, origins: ArrayLike, directions: ArrayLike) -> Hits:
    def vectors(name: str, value: ArrayLike) -> _arrays.Array:
        array = _arrays.numbers(name, value)
        return _arrays.floats(name, array, (*array.shape[:-1], 3))

    starts, aims = vectors("origins", origins), vectors("directions", directions)
    try:
        shape = np.broadcast_shapes(starts.shape, aims.shape)
    except ValueError:
        raise ValueError(f"origins {starts.shape} and directions {aims.shape} do not go together") from None
    starts, aims = (
        _arrays.packed(np.broadcast_to(rays, shape), "f8").reshape(-1, 3) for rays in (starts, aims)
    )
    with state.lock:
        columns = state.tidied().cast(starts, aims)
    return Hits(*(c.reshape(shape[:-1] + (c.shape[1:] if c.shape[1] > 1 else ())) for c in columns))


@dataclass(frozen=True)
class ObjectInfo:
    name: str
    id: int
    triangles: int
    bounds: NDArray[np.float64] | None


@dataclass(frozen=True)
class Info:
    """What shows of a scene. Counts include every instance."""

    triangles: int
    lines: int
    points: int
    bounds: NDArray[np.float64] | None
    """(2, 3): the least and the greatest corner, in the world; None if there is nothing."""
    objects: list[ObjectInfo]
    attributes: list[str]
    """The names of the custom vertex attributes, each of which can be a layer."""
    materials: list[str]
    variants: list[str]
    """Each can be given to `load`."""
    cameras: list[str]
    """Each can be given to `render`."""
    lights: list[str]


def describe(state: State, ids: set[int]) -> Info:
    def box(corners: Any) -> NDArray[np.float64] | None:
        return None if corners is None else _arrays.read_only(corners)

    with state.lock:
        triangles, lines, points, bounds, objects, *names = state.tidied().info()
    kept = [ObjectInfo(name, id, count, box(corners)) for name, id, count, corners in objects if id in ids]
    return Info(triangles, lines, points, box(bounds), kept, *names)
