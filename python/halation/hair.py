"""Strands of hair, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation, geometry
from ._arrays import Array, Color
from ._meshes import Built, build
from ._tables import Tables
from .fibre import Fibre
from .material import Material


class Strands(NamedTuple):
    """S strands of P points each, from root to tip, as Scene.add_hair takes them."""

    points: NDArray[np.floating[Any]]
    """(S, P, 3)."""
    widths: NDArray[np.float32]
    """(S, P)."""
    uv: NDArray[np.float32] | None = None
    """(S, 2), at the roots."""
    colors: NDArray[np.float32] | None = None
    """(S, 4), likewise."""


def grow_hair(mesh: Any, **keys: Any) -> Strands:
    """Hair on a Mesh, a pair of vertices and faces, or a Part, as in grow_hair(mesh, count=5000, curl=2).

    The keys are those of a scene file's `hair`, but for `material`.
    """
    with Tables() as tables:
        native, widths, count = _halation.grow_hair(geometry._to_native(mesh), tables.table(keys))
    hair = geometry._from_native(native)
    size = len(hair.vertices) // count
    uv, colors = (None if values is None else values[::size].copy() for values in (hair.uv, hair.colors))
    return Strands(hair.vertices.reshape(count, size, 3), widths.reshape(count, size), uv, colors)


def build_hair(
    strands: Strands | ArrayLike | Sequence[ArrayLike],
    widths: ArrayLike | None,
    material: Material | None,
    colors: Color | None,
    uv: ArrayLike | None,
) -> Built:
    if isinstance(strands, Strands):
        widths = strands.widths if widths is None else widths
        colors = strands.colors if colors is None else colors
        uv = strands.uv if uv is None else uv
        strands = strands.points
    if widths is None:
        raise TypeError("widths must be given: one number, or one for each strand or point")
    positions, sizes = _points_of(strands)
    starts = np.delete(np.arange(len(positions), dtype=np.uint32), np.cumsum(sizes) - 1)
    if material is None:
        material = Material(name="hair", fibre=Fibre(0.6, 0.2) if colors is None else Fibre())
    if colors is not None and not isinstance(colors, str):
        colors = _for_each_point("colors", colors, sizes, 1)
    built = build(
        positions,
        np.stack([starts, starts + 1], axis=1),
        material,
        colors=colors,
        uv=None if uv is None else _for_each_point("uv", uv, sizes, 1),
    )
    each = np.broadcast_to(_for_each_point("widths", widths, sizes, 0), len(positions))
    _halation.set_widths(built.mesh, _arrays.packed(each, np.float32))
    return built


def _points_of(strands: Any) -> tuple[Array, Array]:
    """All of them in turn, and how many each strand has."""
    if isinstance(strands, list | tuple) and strands and np.ndim(strands[0]) == 2:
        arrays = [_arrays.shaped(f"strands[{i}]", strand, ("P", 3)) for i, strand in enumerate(strands)]
        points, sizes = np.concatenate(arrays), np.array([len(array) for array in arrays])
    else:
        array = _arrays.shaped("strands", strands, ("S", "P", 3), ("P", 3))
        points, sizes = array.reshape(-1, 3), np.full(len(array) if array.ndim == 3 else 1, array.shape[-2])
    _arrays.require("the size of strands", sizes, sizes >= 2, "but must be at least 2")
    return _arrays.positions(points), sizes


def _for_each_point(name: str, value: Any, sizes: Array, axes: int) -> Array:
    """Values with so many `axes` each. One for all is left as it is."""
    if isinstance(value, list | tuple) and value and np.ndim(value[0]) > axes:
        value = np.concatenate(value)
    array = _arrays.numbers(name, value)
    lead, each = array.shape[: array.ndim - axes], array.shape[array.ndim - axes :]
    if lead == (len(sizes),):
        return array.repeat(sizes, axis=0)
    if lead and (np.prod(lead) != sizes.sum() or lead[:-1] not in ((), (len(sizes),))):
        raise ValueError(
            f"{name} has shape {array.shape}, but there are {len(sizes)} strands and {sizes.sum()} points"
        )
    return array.reshape(-1, *each) if lead else array
