"""Scenes: building, loading and saving them."""

from __future__ import annotations

import os
import weakref
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation, _trimesh, queries
from ._building import Builder, checked_name, placement
from ._options import suggestion
from ._roster import Roster
from ._state import State
from .errors import FilePath, existing, warn
from .geometry import Mesh
from .material import Material
from .motion import Animator
from .parts import Group, Light, Node, Part

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]
_AXES = ("x", "y", "z", "-x", "-y", "-z")


class Scene(Builder, Animator):
    """Objects and lights, which stay prepared from one picture to the next.

    `up` is the axis that the sky and automatic cameras take as up. Several threads may use one scene; their
    calls take turns. It can be pickled, and it works after a fork.
    """

    def __init__(self, *, up: Axis = "y") -> None:
        self._adopt(_halation.Scene())
        self._state.native.set_up(_arrays.choice("up", up, _AXES))

    def _adopt(self, native: _halation.Scene) -> None:
        self._state = State(native, weakref.ref(self))
        self._roster = Roster(self._state)
        # So that its frames do not keep it in memory.
        weakref.finalize(self, self._state.settle).atexit = False

    @property
    def parts(self) -> list[Part]:
        """Every object, by id."""
        return [part for part in self._roster.parts if not part._removed]

    @property
    def lights(self) -> list[Light]:
        return list(self._roster.lights)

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
        matrix, name = placement(transform), checked_name(name)
        other = model if isinstance(model, Scene) else load(model)
        with other._state.lock:
            copy = other._state.tidied().copy()
            removed = [part._removed for part in other._roster.parts]
        with self._state.lock:
            self._state.rebuilding().merge(copy, name, matrix)
            (group,) = self._roster.find_additions()
            assert isinstance(group, Group)
            for part, gone in zip(group._parts, removed, strict=True):
                part._removed = gone
            return group

    def remove(self, node: Node) -> None:
        """Takes it out for good. Other parts keep their ids; one added later may get its id."""
        if not isinstance(node, Node) or node._state is not self._state:
            raise ValueError(f"{node!r} is not in this scene")
        with self._state.lock:
            self._roster.remove(node)

    def set_simulation(self, **keys: Any) -> None:
        """Gives it a scene file's [simulation]: `gravity`, `wind` and `walls`. It replaces any other."""
        self.add(simulation=keys)

    def use_simulation(self, file: FilePath) -> None:
        """Its bodies take their motion from a .sim file, and are simulated only past its end.

        Whatever needs them raises halation.Error if the file is damaged, or was saved with other physics.
        """
        with self._state.lock:
            self._state.rebuilding().use_simulation(existing(file))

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

    def __getstate__(self) -> tuple[str, bytes, dict[str, Any]]:
        with self._state.lock:
            native, removed = self._state.tidied(), [part._removed for part in self._roster.parts]
            rest = {"removed": removed, "names": native.material_names, "moment": native.moment(0)}
            return _halation.version, native.to_bytes(), rest

    def __setstate__(self, state: tuple[str, bytes, dict[str, Any]]) -> None:
        version, data, rest = state
        if version != _halation.version:
            raise _halation.Error(
                f"the scene was pickled by halation {version}; to keep one, save it as .glb"
            )
        self._adopt(_halation.Scene.from_bytes(data))
        self._state.native.set_moment(0, rest["moment"])
        self._state.native.material_names = rest["names"]
        for part, gone in zip(self._roster.parts, rest["removed"], strict=True):
            part._removed = gone


def load(
    source: FilePath | bytes,
    input_format: str | None = None,
    *,
    asset_root: FilePath = "",
    variant: str | int = "",
) -> Scene:
    """Reads a model from a file, or from a file's bytes and its `input_format`, such as "glb".

    A model may refer only to files under its own folder or under `asset_root`. `variant` is the name or index
    of one of a glTF file's sets of materials.
    """
    root = os.fspath(asset_root)
    if isinstance(source, bytes | bytearray | memoryview):
        if input_format is None:
            raise TypeError("bytes need an input_format, such as 'glb'")
        native = _halation.Scene.load_bytes(bytes(source), input_format, root, str(variant))
    elif input_format is not None:
        raise TypeError("input_format is for bytes; a file's is known by its name")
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
    scene = Scene()
    if isinstance(model, Mesh):
        scene.add_mesh(model)
        return scene
    if not (_trimesh.is_geometry(model) or _trimesh.is_scene(model)):
        raise TypeError(
            f"model must be a Scene, a Mesh, a file's name or a trimesh object, not {type(model).__name__}"
        )
    scene.add_trimesh(model)
    return scene


def info(model: Scene | FilePath | Any) -> queries.Info:
    """The counts, bounds, objects and names of a scene, a file or a trimesh object."""
    scene = as_scene(model)
    return queries.describe(scene._state, {part.id for part in scene.parts})
