"""The ways of adding to a scene."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _halation, geometry
from ._arrays import Color
from ._meshes import Built, build
from ._roster import Roster
from ._state import State
from ._tables import Tables
from .errors import FilePath, warn
from .hair import Strands, build_hair
from .material import Material, from_native
from .parts import Light, Node, Part

LightKind = Literal["point", "spot", "sun", "area"]
_PLAIN_SPHERE = {
    "shape",
    "radius",
    "resolution",
    "material",
    "name",
    "position",
    "rotation",
    "scale",
    "transform",
}


class Builder:
    """The part of Scene that adds arrays, and whatever a scene file can say."""

    _state: State
    _roster: Roster

    def add_mesh(
        self,
        vertices: ArrayLike | geometry.Mesh,
        faces: ArrayLike | None = None,
        *,
        material: Material | None = None,
        colors: Color | None = None,
        face_colors: Color | None = None,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        flat: bool = False,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Part:
        """Adds a copy of (V, 3) vertices and (F, 3) faces, which run counter-clockwise from the front.

        `colors` is one RGB or RGBA colour, or one for each vertex. Integers are sRGB from 0 to 255, and
        floats are linear from 0 to 1. With `face_colors` instead, each face gets three vertices of its own.
        Without `normals`, it is shaded smoothly but for its sharp creases; or each face `flat`.
        `uv` (0, 0) is a texture's top left corner. Each of `attributes`, (V,) or (V, N), can be rendered as a
        layer: floats are interpolated, and integers are labels that never blend.
        A Mesh may stand for `vertices` and `faces`, and brings its normals, UVs and colours.
        """
        if isinstance(vertices, geometry.Mesh):
            if faces is not None:
                raise TypeError("a Mesh has its own faces")
            mesh = geometry.triangulate(vertices)
            vertices, faces = mesh.vertices, mesh.faces
            normals = mesh.normals if normals is None and not flat else normals
            uv = mesh.uv if uv is None else uv
            colors = mesh.colors if colors is None and face_colors is None else colors
        positions = _arrays.positions(vertices)
        triangles = _arrays.indices("faces", faces, 3, len(positions))
        built = build(
            positions,
            triangles,
            material,
            colors=colors,
            face_colors=face_colors,
            normals=normals,
            uv=uv,
            attributes=attributes,
            flat=flat,
        )
        return self._add(built, transform, name)

    def add_points(
        self,
        vertices: ArrayLike,
        *,
        material: Material | None = None,
        colors: Color | None = None,
        normals: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Part:
        """Adds a point cloud. The render option `point_size` sets the width; the rest is as in `add_mesh`."""
        positions = _arrays.positions(vertices)
        points = np.arange(len(positions), dtype=np.uint32)[:, None]
        built = build(positions, points, material, colors=colors, normals=normals, attributes=attributes)
        return self._add(built, transform, name)

    def add_lines(
        self,
        vertices: ArrayLike,
        edges: ArrayLike | None = None,
        *,
        material: Material | None = None,
        colors: Color | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Part:
        """Adds a line for each row of (E, 2) `edges`, or else from each vertex to the next.

        The render option `line_width` sets the width; the rest is as in `add_mesh`.
        """
        positions = _arrays.positions(vertices)
        if edges is None:
            edges = np.arange(len(positions) - 1)[:, None] + np.arange(2)
        lines = _arrays.indices("edges", edges, 2, len(positions))
        return self._add(
            build(positions, lines, material, colors=colors, attributes=attributes), transform, name
        )

    def add_hair(
        self,
        strands: Strands | ArrayLike | Sequence[ArrayLike],
        widths: ArrayLike | None = None,
        *,
        material: Material | None = None,
        colors: Color | None = None,
        uv: ArrayLike | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Part:
        """Adds round fibres: (S, P, 3) points from root to tip, a list of (P, 3), or what grow_hair returns.

        `widths` and `colors` are each one value, or one for each strand or point; `uv` likewise.
        The default material is mid brown hair, or hair that `colors` dye.
        """
        return self._add(build_hair(strands, widths, material, colors, uv), transform, name)

    def _add(self, built: Built, transform: ArrayLike | None, name: str) -> Part:
        matrix, name = placement(transform), checked_name(name)
        with self._state.lock:
            spare = self._roster.spare_parts[-1]._index if self._roster.spare_parts else None
            index = self._state.rebuilding().add_part(built.mesh, built.material, name, matrix, spare)
            return self._roster.seat_part(index, name)

    def add(self, *, asset_root: FilePath = "", **tables: Any) -> list[Node]:
        """Adds what a scene file would: `object`, `light`, `decal`, `camera`, `material`, and so on.

        Each is a dict or a list of dicts, with the keys of docs/scene-files.md. Values may also be arrays and
        paths, a Material for a material, and an array or a Pillow image for an image. Colours given as
        integers are sRGB. Objects of one call share their meshes, and can be instances of each other.

        It returns the outermost objects, then the lights, the decals and the cameras. A mistake raises
        SceneError, and changes nothing. Models may refer to files under their own folders, or under
        `asset_root`.
        """
        state = self._state
        with Tables() as converter:
            table = converter.table(tables)
            if "render" in table:  # The library would not look at its options before the next picture.
                trial = _halation.Scene()
                trial.add({"render": table["render"]}, {}, "", "")
                trial.with_settings(_halation.Options(), False)
            with state.lock:
                state.has_unused |= bool(converter.materials)
                folders = os.fspath(asset_root), converter.folder
                warnings = state.rebuilding().add(table, converter.materials, *folders)
                added = self._roster.find_additions()
                if "material" in table:  # A name may now mean another.
                    self._roster.spheres.clear()
        warn(warnings)
        return added

    def add_object(
        self, *, transform: ArrayLike | None = None, asset_root: FilePath = "", **keys: Any
    ) -> Any:
        """Adds a scene file's [[object]]: a `file`, a `shape` or a `group`. See `add` for the values.

        It is one Part, or a Group if it is a group or `separate`.
        """
        if transform is not None:
            keys["transform"] = _arrays.matrix("transform", transform)
        look = keys.get("material"), keys.get("resolution")
        with self._state.lock:
            added = self.add(object=[keys], asset_root=asset_root)[0]
            is_sphere = keys.get("shape") == "sphere" and keys.keys() <= _PLAIN_SPHERE
            if is_sphere and isinstance(added, Part) and all(isinstance(key, Hashable) for key in look):
                self._roster.share_sphere(added, look)
            return added

    def add_shape(self, shape: str, **keys: Any) -> Any:
        """Short for add_object(shape=...), as in add_shape("sphere", radius=2, material="gold")."""
        return self.add_object(shape=shape, **keys)

    @overload
    def add_light(self, kind: LightKind, **keys: Any) -> Light: ...
    @overload
    def add_light(self, kind: Literal["environment"], **keys: Any) -> None: ...
    def add_light(self, kind: str, **keys: Any) -> Light | None:
        """Adds a scene file's [[light]], as in add_light("area", position=(0, 3, 0), size=2, lumens=800).

        A light shines down unless it has a `direction` or a `target`.
        Lights add to that of the option `env`; pass env="none" to render with them alone.
        """
        with self._state.lock:
            added = self.add(light=[{"kind": kind, **keys}])
            if not added:
                return None
            light = self._roster.lights[-1]
            if keys.get("animate") is None:
                self._roster.seat_light(light)
            return light

    def add_camera(self, **keys: Any) -> Node:
        """Adds a scene file's [camera]. The first is the default; render(scene, "NAME") chooses another."""
        return self.add(camera=[keys])[0]

    def add_decal(self, image: ArrayLike | FilePath, **keys: Any) -> Node:
        """Adds a scene file's [[decal]], as in add_decal("logo.png", position=(0, 0, 1), size=0.5)."""
        return self.add(decal=[{"file": image, **keys}])[0]

    def add_material(self, name: str, base: Material | str | None = None, **keys: Any) -> Material:
        """Adds a scene file's [material.NAME], which objects added from now on can use by that name."""
        with self._state.lock:
            self.add(material=[{"name": checked_name(name), "base": base, **keys}])
            return from_native(self._state.native.named_material(name), translucent=False)


def checked_name(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"name must be text, not {type(name).__name__}")
    return name


def placement(transform: ArrayLike | None) -> list[list[float]]:
    columns: list[list[float]]
    columns = (np.eye(4) if transform is None else _arrays.matrix("transform", transform)).T.tolist()
    return columns
