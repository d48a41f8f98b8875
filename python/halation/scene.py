"""Scenes: building, loading and saving them."""

from __future__ import annotations

import math
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation, _trimesh, queries
from ._arrays import Color
from ._meshes import Built, build
from ._options import suggestion
from ._state import State
from .camera import Camera
from .errors import FilePath, existing, warn
from .material import Material
from .parts import Group, Light, Node, Part

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]
_AXES = ("x", "y", "z", "-x", "-y", "-z")
_LIGHT_KINDS = ("point", "spot", "directional")
N = TypeVar("N", bound=Node)


class Scene:
    """Objects and lights, which stay prepared from one picture to the next.

    `up` is the axis that the sky and automatic cameras take as up. Several threads may use one scene; their
    calls take turns. It can be pickled, and it works after a fork.
    """

    def __init__(self, *, up: Axis = "y") -> None:
        self._adopt(_halation.Scene())
        self._state.native.set_up(_arrays.choice("up", up, _AXES))

    def _adopt(self, native: _halation.Scene) -> None:
        self._state = State(native, weakref.ref(self))
        self._parts: list[Part] = []
        self._lights: list[Light] = []
        self._spare_parts: list[Part] = []  # Removed, with places in the scene that others can take.
        self._spare_lights: list[Light] = []
        self._removed_groups: set[int] = set()
        self._own: set[int] = set()  # The nodes of our own making, which nothing else refers to.
        self._find_new_nodes()
        # So that its frames do not keep it in memory.
        weakref.finalize(self, self._state.settle).atexit = False

    def _find_new_nodes(self) -> tuple[list[Part], list[Light]]:
        state, parts, lights = self._state, len(self._parts), len(self._lights)
        first = len(state.parents)
        for index, (name, parent, is_object, is_light, is_skinned) in enumerate(
            state.native.nodes(first), first
        ):
            state.parents.append(parent)
            if is_skinned:
                state.skinned.add(index)
            if is_object:
                self._parts.append(Part(state, index, name, len(self._parts) + 1))
            if is_light:
                self._lights.append(Light(state, index, name))
        return self._parts[parts:], self._lights[lights:]

    @property
    def parts(self) -> list[Part]:
        """Every object, by id."""
        return [part for part in self._parts if not part._removed]

    @property
    def lights(self) -> list[Light]:
        return [light for light in self._lights if not light._removed]

    def part(self, key: int | str) -> Part:
        """The object with this id, or the first with this name."""
        for part in self.parts:
            if key in (part.id, part.name):
                return part
        raise KeyError(f"there is no part {key!r}{suggestion(str(key), (part.name for part in self.parts))}")

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """(2, 3): the least and the greatest corner of what shows; None if nothing does."""
        return info(self).bounds

    @property
    def warnings(self) -> list[str]:
        """What was repaired or left out in reading its file."""
        with self._state.lock:
            return self._state.native.warnings()

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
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
        """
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

    def add_trimesh(
        self,
        geometry: Any,
        *,
        material: Material | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Any:
        """Adds a copy of a Trimesh, PointCloud or Path as a Part, or of a trimesh.Scene as a Group.

        It keeps its colours, vertex attributes, and textures and material unless `material` is given.
        """
        known: dict[int, Material | None] = {}
        if not _trimesh.is_scene(geometry):
            return self._add(_trimesh.convert(geometry, material, known), transform, name)
        model = Scene()
        for node, shape, to_world in _trimesh.placed_geometry(geometry):
            model._add(_trimesh.convert(shape, material, known), to_world, node)
        return self.add_model(model, transform=transform, name=name)

    def add_model(
        self, model: Scene | FilePath, *, transform: ArrayLike | None = None, name: str = ""
    ) -> Group:
        """Adds a file's objects and lights, or a copy of another scene's, in their own coordinates."""
        matrix, name = _placement(transform), _name(name)
        other = model if isinstance(model, Scene) else load(model)
        with other._state.lock:
            copy = other._state.tidied().copy()
            removed = [part._removed for part in other._parts]
        with self._state.lock:
            index = self._state.rebuilding().merge(copy, name, matrix)
            parts, lights = self._find_new_nodes()
            for part, gone in zip(parts, removed, strict=True):
                part._removed = gone
            return Group(self._state, index, name, parts, lights)

    def add_light(
        self,
        kind: Literal["point", "spot", "directional"],
        *,
        position: ArrayLike = (0, 0, 0),
        direction: ArrayLike = (0, 0, -1),
        intensity: float = 1,
        color: Color = (1.0, 1.0, 1.0),
        range: float = math.inf,
        inner_angle: float = 0,
        outer_angle: float = 45,
        name: str = "",
    ) -> Light:
        """Adds a light to that of the option `env`; pass env="none" to render with lights alone.

        `intensity` is in candela, or in lux if directional. `direction` is the way that the light travels.
        A spot fades between its two angles from that, in degrees.
        """
        if not any(aim := _arrays.vector("direction", direction)):
            raise ValueError("direction must not be zero")
        if not 0 <= _arrays.number("outer_angle", outer_angle) <= 90:
            raise ValueError(f"outer_angle must be from 0 to 90 degrees, not {outer_angle}")
        pose = Camera.look_at((0, 0, 0), aim).opengl_camera_to_world.copy()
        pose[:3, 3] = _arrays.vector("position", position)
        members = (
            _arrays.choice("kind", kind, _LIGHT_KINDS),
            _arrays.linear_colors("color", color)[:3].tolist(),
            _arrays.number("intensity", intensity),
            _arrays.number("range", range),
            [math.radians(_arrays.number("inner_angle", inner_angle)), math.radians(outer_angle)],
        )
        with self._state.lock:
            spare = self._spare_lights[-1]._index if self._spare_lights else None
            index = self._state.rebuilding().add_light(_name(name), *members, pose.T.tolist(), spare)
            del self._spare_lights[-1:]
            self._lights = [*self.lights, self._keep(Light(self._state, index, name))]
            return self._lights[-1]

    def _add(self, built: Built, transform: ArrayLike | None, name: str) -> Part:
        matrix, name = _placement(transform), _name(name)
        with self._state.lock:
            spare = self._spare_parts[-1] if self._spare_parts else None
            native = self._state.rebuilding()
            index = native.add_part(built.mesh, built.material, name, matrix, spare._index if spare else None)
            del self._spare_parts[-1:]
            part = self._keep(Part(self._state, index, name, spare.id if spare else len(self._parts) + 1))
            part._unshared = True
            self._parts[part.id - 1 : part.id] = [part]
            self._state.has_unused |= spare is not None
            return part

    def _keep(self, node: N) -> N:
        self._own.add(node._index)
        self._state.parents[node._index : node._index + 1] = [None]
        return node

    def remove(self, node: Node) -> None:
        """Takes it out for good. Other parts keep their ids; one added later may get its id."""
        if not isinstance(node, Node) or node._state is not self._state:
            raise ValueError(f"{node!r} is not in this scene")
        with self._state.lock:
            index = node._node
            if isinstance(node, Group):
                for member in (*node._parts, *node._lights):
                    if not member._removed:
                        self.remove(member)
                self._removed_groups.add(index)
                self._forget_last_groups()
            else:
                self._state.rebuilding().clear(index, isinstance(node, Light))
                self._state.has_unused = True
            node._removed = True
            if index in self._own and isinstance(node, Part):
                self._spare_parts.append(node)
            elif index in self._own and isinstance(node, Light):
                self._spare_lights.append(node)

    def _forget_last_groups(self) -> None:
        """Frees the nodes and ids of removed groups that nothing follows, so that models can come and go."""
        state = self._state
        while state.parents and state.root_of(last := len(state.parents) - 1) in self._removed_groups:
            state.parents.pop()
            state.skinned.discard(last)
            self._removed_groups.discard(last)
        count = len(state.parents)
        state.rebuilding().keep_nodes(count)
        state.has_unused = True
        self._parts = [part for part in self._parts if part._index < count]
        self._lights = self.lights

    def snapshot(self) -> _halation.Snapshot:
        """Where everything is now, for `flow_pose`. It does not change when the scene does."""
        with self._state.lock:
            return self._state.tidied().snapshot()

    def cast(self, origins: ArrayLike, directions: ArrayLike) -> queries.Hits:
        """What rays meet first, from either side, whatever its material. Points and lines are not hit.

        The two are (..., 3), and broadcast together. Directions may have any length but 0.
        """
        return queries.cast(self._state, origins, directions)

    def save(self, file: FilePath) -> list[Path]:
        """Writes a .glb, .obj, .ply or .stl file, and returns its name and those of any files beside it."""
        with self._state.lock:
            files, warnings = self._state.tidied().save(Path(file))
        warn(warnings)
        return files

    def __repr__(self) -> str:
        return f"<Scene of {len(self.parts)} parts and {len(self.lights)} lights>"

    def __getstate__(self) -> tuple[str, bytes, list[bool]]:
        with self._state.lock:
            return _halation.version, self._state.tidied().to_bytes(), [part._removed for part in self._parts]

    def __setstate__(self, state: tuple[str, bytes, list[bool]]) -> None:
        version, data, removed = state
        if version != _halation.version:
            raise _halation.Error(
                f"the scene was pickled by halation {version}; to keep one, save it as .glb"
            )
        self._adopt(_halation.Scene.from_bytes(data))
        for part, gone in zip(self._parts, removed, strict=True):
            part._removed = gone


def _name(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"name must be text, not {type(name).__name__}")
    return name


def _placement(transform: ArrayLike | None) -> list[list[float]]:
    columns: list[list[float]]
    columns = (np.eye(4) if transform is None else _arrays.matrix("transform", transform)).T.tolist()
    return columns


def load(
    source: FilePath | bytes, format: str | None = None, *, asset_root: FilePath = "", variant: str | int = ""
) -> Scene:
    """Reads a model from a file, or from a file's bytes and its `format`, such as "glb".

    A model may refer only to files under its own folder or under `asset_root`. `variant` is the name or index
    of one of a glTF file's sets of materials.
    """
    root = os.fspath(asset_root)
    if isinstance(source, bytes | bytearray | memoryview):
        if format is None:
            raise TypeError("bytes need a format, such as 'glb'")
        native = _halation.Scene.load_bytes(bytes(source), format, root, str(variant))
    elif format is not None:
        raise TypeError("format is for bytes; a file's is known by its name")
    else:
        native = _halation.Scene.load(existing(source), root, str(variant))
    scene = Scene.__new__(Scene)
    scene._adopt(native)
    warn(scene.warnings)
    return scene


def as_scene(model: Any) -> Scene:
    if isinstance(model, Scene):
        return model
    if isinstance(model, str | os.PathLike):
        if Path(model).is_dir():
            raise IsADirectoryError(
                f"{model} is a folder; for every model in it, run the command: halation render"
            )
        return load(model)
    if not (_trimesh.is_geometry(model) or _trimesh.is_scene(model)):
        raise TypeError(
            f"model must be a Scene, a file's name or a trimesh object, not {type(model).__name__}"
        )
    scene = Scene()
    scene.add_trimesh(model)
    return scene


def info(model: Scene | FilePath | Any) -> queries.Info:
    """The counts, bounds and objects of a scene, a file or a trimesh object."""
    scene = as_scene(model)
    return queries.describe(scene._state, {part.id for part in scene.parts})
