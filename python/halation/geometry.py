"""Geometry on arrays: fields, meshing, Bézier shapes and refinement. Each call releases the GIL.

A shape is a scene file's: its kind, then its keys, as in mesh_shape("torus", radius=2). Wherever a mesh is
taken, it may be a Mesh, a pair of vertices and faces, a Part or a Trimesh.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from ._arrays import Array
from ._meshes import vertex_colors
from ._tables import Tables
from .errors import FilePath, warn


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Arrays, as Scene.add_mesh takes them. Where normals or UVs jump, several vertices share a position."""

    vertices: NDArray[np.floating[Any]]
    """(V, 3): float32, or float64 far from the origin."""
    faces: NDArray[np.int32]
    """(F, 3), or (F, 4) after Catmull-Clark. As input, polygons of any sizes."""
    normals: NDArray[np.float32] | None = None
    uv: NDArray[np.float32] | None = None
    colors: NDArray[np.float32] | None = None

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices)} vertices and {len(self.faces)} faces>"


class FieldValues(NamedTuple):
    """Each array has the shape of the points, with a last axis for vectors."""

    value: NDArray[np.float32]
    """Negative inside. For primitives that are not stretched, the distance to the surface."""
    gradient: NDArray[np.float32]
    part: NDArray[np.int32]
    """Which of a combination's shapes decides the value, counted from 0 as they are written."""


class Atlas(NamedTuple):
    mesh: Mesh
    """The same triangles in the same order, with `uv`. Vertices are split along the seams."""
    source_vertices: NDArray[np.int32]
    """For each vertex, the one of the input that it copies."""
    charts: NDArray[np.int32]
    """For each triangle; -1 if it has no area."""
    used: float
    """The share of the image that the triangles cover."""
    texels_per_unit: float


def evaluate(points: ArrayLike, /, shape: str, **keys: Any) -> FieldValues:
    """A solid's field at (..., 3) points, as in evaluate(points, "formula", formula="x^2 + y^2 - 1")."""
    array = _arrays.numbers("points", points)
    lead = array.shape[:-1]
    array = _arrays.packed(_arrays.shaped("points", array, (*lead, 3)), np.float32)
    with Tables(ignore="material") as tables:
        rows = _halation.evaluate(tables.table({"shape": shape, **keys}), array.reshape(-1, 3))
    rows = rows.reshape(*lead, 5)
    return FieldValues(rows[..., 0], rows[..., 1:4], rows[..., 4].view(np.int32))


def mesh_shape(shape: str, *, resolution: int = 0, **keys: Any) -> Mesh:
    """The triangles of a solid, a "tube" or a "patch", with normals and UVs. A solid's are closed.

    `resolution` is the cells along a solid's longest side, or the segments around a lone round one.
    0 chooses.
    """
    cells = _arrays.integer("resolution", resolution)
    with Tables(ignore="material") as tables:
        native, warnings = _halation.mesh_shape(tables.table({"shape": shape, **keys}), cells)
    warn(warnings)
    return _from_native(native)


def mesh_grid(
    values: ArrayLike, level: float = 0, *, origin: ArrayLike = (0, 0, 0), cell: ArrayLike = 1
) -> Mesh:
    """The closed surface around the samples that are below `level`. NaN is outside.

    values[i, j, k] lies at origin + (i, j, k) * cell. For a density, pass -values and -level.
    In an array of booleans, True is inside.
    """
    grid = _arrays.shaped("values", values, ("X", "Y", "Z"))
    if grid.dtype.kind == "b":
        grid, level = ~grid, 0.5
    mirrored = not grid.flags.f_contiguous
    sides = np.broadcast_to(_arrays.floats("cell", cell, (), (3,)), 3).tolist()
    placed = _arrays.number("level", level), _arrays.vector("origin", origin), sides
    samples = _arrays.packed(grid if mirrored else grid.T, np.float32)
    return _from_native(_halation.mesh_grid(samples, *placed, mirrored))


def curve_points(
    points: ArrayLike, t: ArrayLike, *, degree: int | None = None, by_length: bool = False
) -> NDArray[np.float64]:
    """Points on the Bézier curve with these (N, 2) or (N, 3) control points, for `t` from 0 to 1.

    A `degree` makes it a chain of curves that share their ends: 3 takes 4, 7, 10... points.
    With `by_length`, `t` is the share of the whole length, so even steps move at an even speed.
    """
    controls, order, axes = _chain(points, degree)
    shares = _arrays.numbers("t", t)
    shares = _arrays.floats("t", shares, shares.shape)
    found = _halation.curve_points(controls, order, shares.reshape(-1), bool(by_length))
    return found[:, :axes].reshape(*shares.shape, axes)


def curve_length(points: ArrayLike, *, degree: int | None = None) -> float:
    """Of the curve that `curve_points` follows."""
    return _halation.curve_length(*_chain(points, degree)[:2])


def _chain(points: ArrayLike, degree: int | None) -> tuple[Array, int, int]:
    controls = _arrays.floats("points", points, ("N", 3), ("N", 2))
    if len(controls) < 2:
        raise ValueError(f"points must have at least 2 rows, not {len(controls)}")
    order = len(controls) - 1 if degree is None else _arrays.integer("degree", degree)
    if order < 1:
        raise ValueError(f"degree must be at least 1, not {degree}")
    axes = controls.shape[1]
    return np.pad(controls, [(0, 0), (0, 3 - axes)]), order, axes


def patch_points(points: ArrayLike, uv: ArrayLike) -> NDArray[np.float64]:
    """Points on a Bézier patch at (..., 2) `uv`. Each row of the (R, C, 3) control points runs along U."""
    controls, places = _arrays.floats("points", points, ("R", "C", 3)), _arrays.numbers("uv", uv)
    if min(controls.shape) < 2:
        raise ValueError(f"points must have at least 2 rows of 2, not shape {controls.shape}")
    lead = places.shape[:-1]
    places = _arrays.floats("uv", places, (*lead, 2)).reshape(-1, 2)
    return _halation.patch_points(controls, places).reshape(*lead, 3)


def subdivide(
    mesh: Any,
    levels: int = 1,
    *,
    scheme: Literal["auto", "loop", "catmull-clark", "linear"] = "auto",
    crease_angle: float = 180,
    limit: bool = False,
) -> Mesh:
    """Smooths it, by Loop's scheme for triangles or else Catmull-Clark's, which returns quads.

    Edges that bend by more than `crease_angle` degrees stay sharp. With `limit`, each vertex then moves to
    where endless subdivision would take it.
    """
    keys = {"levels": levels, "scheme": scheme, "crease_angle": crease_angle, "limit": limit}
    return _from_native(_reshaped(mesh, subdivide=keys), keep_quads=True)


def displace(
    mesh: Any,
    image: ArrayLike | FilePath | None = None,
    *,
    formula: str | None = None,
    scale: float = 1,
    midlevel: float = 0,
    levels: int | None = None,
) -> Mesh:
    """Moves it along its normals by (height - midlevel) * scale, once it is cut finer `levels` times.

    The heights are an (H, W) `image` laid over its UVs, or a `formula` of x, y and z. By default
    it is cut finely enough to show them.
    """
    keys = {"image": image, "formula": formula, "scale": scale, "midlevel": midlevel, "levels": levels}
    return _from_native(_reshaped(mesh, displace=keys))


def simplify(mesh: Any, ratio: float | None = None, *, max_error: float | None = None) -> Mesh:
    """Keeps `ratio` of the triangles, or more if the surface would move by `max_error`; by default half."""
    return _from_native(_reshaped(mesh, simplify={"ratio": ratio, "max_error": max_error}))


def unwrap(mesh: Any, resolution: int = 1024, *, padding: int = 2) -> Atlas:
    """Gives it UVs without overlaps, for a square image, with `padding` texels between the charts."""
    sizes = _arrays.integer("resolution", resolution), _arrays.integer("padding", padding)
    native, sources, charts, used, density = _halation.unwrap(_to_native(mesh), *sizes)
    return Atlas(_from_native(native), sources[:, 0], charts[:, 0], used, density)


def triangulate(mesh: Any) -> Mesh:
    """Cuts its polygons, which may be concave, into triangles."""
    return _from_native(_to_native(mesh))


def _reshaped(mesh: Any, **step: Any) -> _halation.Mesh:
    with Tables() as tables:
        return _halation.reshape(_to_native(mesh), tables.table(step))


def _to_native(mesh: Any) -> _halation.Mesh:
    if not isinstance(mesh, Mesh):
        if hasattr(mesh, "vertices") and hasattr(mesh, "faces"):
            mesh = mesh.vertices, mesh.faces
        if not isinstance(mesh, tuple | list) or len(mesh) != 2:
            raise TypeError(f"mesh must be a Mesh or (vertices, faces), not {type(mesh).__name__}")
        mesh = Mesh(*mesh)
    positions = _arrays.positions(mesh.vertices)
    count = len(positions)
    normals, uv = (
        None if values is None else _arrays.floats(name, values, (count, width), dtype=np.float32)
        for name, values, width in [("normals", mesh.normals, 3), ("uv", mesh.uv, 2)]
    )
    colors = None if mesh.colors is None else vertex_colors("colors", mesh.colors, count)
    corners, sizes = _polygons(mesh.faces, count)
    triangles = corners.reshape(-1, 3) if sizes is None else np.empty((0, 3), np.uint32)
    native = _halation.Mesh(positions, triangles, normals, colors, uv, False)
    if sizes is not None:
        _halation.set_polygons(native, corners.reshape(-1), sizes)
    return native


def _polygons(faces: Any, vertex_count: int) -> tuple[Array, Array | None]:
    """Their corners; and their sizes, unless all are triangles."""
    if isinstance(faces, list | tuple) and len({np.size(face) for face in faces}) > 1:
        sizes = np.array([np.size(face) for face in faces], np.uint32)
        corners = _arrays.indices("faces", np.concatenate(faces)[:, None], 1, vertex_count)
    else:
        array = _arrays.shaped("faces", faces, ("F", 3), ("F", "N"))
        corners = _arrays.indices("faces", array, array.shape[1], vertex_count)
        if array.shape[1] == 3:
            return corners, None
        sizes = np.full(len(array), array.shape[1], np.uint32)
    _arrays.require("the size of faces", sizes, sizes >= 3, "but must be at least 3")
    return corners, sizes


def _from_native(native: _halation.Mesh, *, keep_quads: bool = False) -> Mesh:
    origin, positions, *others = _halation.arrays_of(native, keep_quads)
    return Mesh(positions + np.array(origin) if any(origin) else positions, *others)
