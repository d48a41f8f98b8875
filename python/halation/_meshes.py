"""From arrays to the extension's meshes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _halation
from ._arrays import Array, Color
from .frame import LAYERS
from .material import Material, to_native


class Built(NamedTuple):
    mesh: _halation.Mesh
    material: dict[str, Any]


def build(
    positions: Array,
    elements: Array,
    material: Material | None,
    *,
    colors: Color | None = None,
    face_colors: Color | None = None,
    normals: ArrayLike | None = None,
    uv: ArrayLike | None = None,
    attributes: Mapping[str, ArrayLike] | None = None,
    flat: bool = False,
) -> Built:
    """Each row of `elements` is a point, a line or a triangle."""
    count = len(positions)
    if colors is not None and face_colors is not None:
        raise TypeError("give colors or face_colors, not both")
    rgba = None if colors is None else vertex_colors("colors", colors, count)
    if normals is not None:
        normals = _arrays.floats("normals", normals, (count, 3), dtype=np.float32)
    if uv is not None:
        uv = _arrays.floats("uv", uv, (count, 2), dtype=np.float32)
    extras = {name: _attribute(name, values, count) for name, values in (attributes or {}).items()}

    chosen: Array | slice = slice(None)
    if face_colors is not None:  # Each corner becomes a vertex.
        rgba = vertex_colors("face_colors", face_colors, len(elements)).repeat(elements.shape[1], axis=0)
        chosen = elements.ravel()
        elements = np.arange(elements.size, dtype=np.uint32).reshape(elements.shape)
    normals, uv = (None if values is None else values[chosen] for values in (normals, uv))
    mesh = _halation.Mesh(positions[chosen], elements, normals, rgba, uv, bool(flat))
    for name, (values, discrete) in extras.items():
        mesh.add_attribute(name, values[chosen], discrete)

    translucent = rgba is not None and bool((rgba[:, 3] < 1).any())
    members = to_native(
        Material() if material is None else material, colored=rgba is not None, translucent=translucent
    )
    for name, value in members.items():
        if name.endswith("_texture") and value and uv is None:
            raise ValueError(f"the material has a {name}, so uv must be given")
    return Built(mesh, members)


def vertex_colors(name: str, value: Color, count: int) -> Array:
    colors = _arrays.linear_colors(name, value, (count, 3), (count, 4))
    return _arrays.packed(np.broadcast_to(colors, (count, 4)), np.float32)


def _attribute(name: str, value: ArrayLike, count: int) -> tuple[Array, bool]:
    """Its values, and whether they are labels."""
    if not isinstance(name, str) or not name or name != name.strip() or "," in name:
        raise ValueError(f"an attribute's name must be text with no comma or outer space, not {name!r}")
    if name in (*LAYERS, "color", "linear"):
        raise ValueError(f"attributes cannot hold {name!r}, which is a built-in layer's name")
    label = f"attributes[{name!r}]"
    array = _arrays.shaped(label, value, (count,), (count, "N"))
    if array.shape[1:] == (0,):
        raise ValueError(f"{label} has no columns")
    if discrete := array.dtype.kind != "f":
        _arrays.require(
            label, array, abs(array.astype(float)) <= 2**24, "but labels are exact only up to 2**24"
        )
    values = _arrays.floats(label, array, array.shape, dtype=np.float32)
    return (values if values.ndim == 2 else values[:, None]), discrete
