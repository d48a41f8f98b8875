"""Handles to the things in a scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from ._state import State
from ._tables import Tables
from .material import Material, from_native, to_native
from .medium import Medium, as_medium

Interpolation = Literal["step", "linear", "cubic", "ease", "ease-in", "ease-out"]


class Node:
    """Something with a place in a scene. The arrays that it returns are read-only: assign new ones."""

    __slots__ = ("_index", "_name", "_removed", "_state")

    def __init__(self, state: State, index: int, name: str) -> None:
        self._state = state
        self._index = index
        self._name = name
        self._removed = False

    @property
    def name(self) -> str:
        return self._name

    @property
    def transform(self) -> NDArray[np.float64]:
        """4 x 4, from its own space to the world, at rest. Setting it also moves any objects below it."""
        with self._state.lock:
            return _arrays.read_only(self._to_world(self._node))

    @transform.setter
    def transform(self, value: ArrayLike) -> None:
        state, matrix = self._state, _arrays.matrix("transform", value)
        with state.lock:
            if (parent := state.parents[self._node]) is not None:
                matrix = _arrays.matrix("transform", np.linalg.solve(self._to_world(parent), matrix)[:3])
            self._carry_joints()
            state.move(self._node, matrix.T.tolist())

    @property
    def posed_transform(self) -> NDArray[np.float64]:
        """As `transform`, but at the scene's time."""
        with self._state.lock:
            return _arrays.read_only(np.transpose(self._state.tidied().posed_transform(self._node)))

    def animate(
        self,
        keys: Sequence[Mapping[str, Any]] | None = None,
        *,
        path: ArrayLike | Mapping[str, Any] | None = None,
        interpolation: Interpolation = "linear",
        loop: bool = False,
        delay: float = 0,
        speed: float = 1,
    ) -> None:
        """Gives it keyframes or a path in every animation, in the words of `animate` in a scene file.

        A keyframe has a "time" and any of "position", "rotation", "scale", "visible" and "morph_weights".
        They are in its parent's space, and replace any keys that it had for the same things.
        """
        if keys is None and path is None:
            raise TypeError("give keys or a path")
        timing = {"interpolation": interpolation, "loop": bool(loop), "delay": delay, "speed": speed}
        with Tables() as tables, self._state.lock:
            table = tables.table({"keys": keys, "path": path, **timing})
            self._carry_joints()
            self._state.rebuilding().animate(self._node, table)

    def set_body(self, kind: str | None, **keys: Any) -> None:
        """Makes it one body, with all that is below it, in the words of an object's `body` in a scene file.

        As in set_body("rigid", mass=2) or set_body("cloth", pin="top"). None takes its body away.
        Parts that have the default material get a fluid's usual one, as water for "liquid".
        """
        if kind is None and keys:
            raise TypeError("without a kind there is no body for the keys to describe")
        with Tables() as tables, self._state.lock:
            table = tables.table({"body": None if kind is None else {"kind": kind, **keys}})
            self._carry_joints()
            defaults, usual = self._state.rebuilding().set_body(self._node, table, tables.folder)
            if defaults == [usual]:  # It neither was nor is a fluid.
                return
            for part in self.parts if isinstance(self, Group) else [self] if isinstance(self, Part) else []:
                if self._state.native.material(part._node) in defaults:
                    part.material = from_native(usual, translucent=False)

    def _carry_joints(self) -> None:
        state = self._state
        if self._node in state.skinned:
            state.rebuilding().attach_joints(self._node)
            state.parents += [row[1] for row in state.native.nodes(len(state.parents))]
            state.skinned.remove(self._node)

    @property
    def visible(self) -> bool:
        """If not, it and all below it are left out of pictures and ray queries."""
        with self._state.lock:
            return self._state.native.visible(self._node)

    @visible.setter
    def visible(self, value: bool) -> None:
        with self._state.lock:
            self._state.past.change(
                self._node, self._state.native.visible, _halation.Scene.set_visible, bool(value)
            )

    @property
    def _node(self) -> int:
        if self._removed:
            raise ValueError(f"{self!r} has been removed from its scene")
        return self._index

    def _to_world(self, node: int | None) -> _arrays.Array:
        matrix = np.eye(4)
        while node is not None:
            matrix = np.transpose(self._state.native.transform(node)) @ matrix
            node = self._state.parents[node]
        return matrix

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled with its scene, it comes back as a handle to the copy."""
        if (scene := self._state.owner()) is None:
            raise TypeError(f"{self!r} cannot be pickled, since its scene is gone")
        return _find, (scene, type(self), self._node, self.name)


def _find(scene: Any, kind: type, index: int, name: str) -> Any:
    if kind is Node:
        return Node(scene._state, index, name)
    return next(node for node in (scene.parts if kind is Part else scene.lights) if node._index == index)


class Light(Node):
    """It shines from the origin of its `transform`, or down its -Z."""

    __slots__ = ()


class Part(Node):
    """One object: a mesh, points, lines or a shape; or a whole model or array, as `add_object` makes them."""

    __slots__ = ("_id", "_unshared")

    def __init__(self, state: State, index: int, name: str, object_id: int) -> None:
        super().__init__(state, index, name)
        self._id = object_id
        self._unshared = False

    @property
    def id(self) -> int:
        """Its value in the id layer. Ids count from 1, in the order of adding."""
        return self._id

    @property
    def vertices(self) -> NDArray[np.float64]:
        """(V, 3), in its own space. Set as many again to move them; this redoes no other object.

        The copies in an array of shapes share their vertices, which are listed once.
        """
        with self._state.lock:
            return _arrays.read_only(self._state.native.vertices(self._node))

    @vertices.setter
    def vertices(self, value: ArrayLike) -> None:
        self.set_vertices(value)

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """As setting `vertices`. Without `normals`, any that it had are dropped and found anew."""
        state, positions = self._state, _arrays.positions(vertices)
        if normals is not None:
            normals = _arrays.floats("normals", normals, positions.shape, dtype=np.float32)
        with state.lock:
            shape = state.native.make_shape(self._node, positions, normals)
            self._unshare()
            state.past.change(self._node, state.native.shape, _halation.Scene.set_shape, shape)
            state.past.new_bytes += 12 * len(positions) * (1 if normals is None else 2)

    @property
    def posed_vertices(self) -> NDArray[np.float64]:
        """(V, 3), in the world, as they are animated or simulated at the scene's time; with every copy."""
        with self._state.lock:
            return _arrays.read_only(self._state.tidied().posed_vertices(self._node))

    @property
    def joints(self) -> list[Node]:
        """Those that bend it. Setting its own transform, or animating it, first gives it copies of them."""
        state = self._state
        with state.lock:
            joints = dict.fromkeys(state.native.joints(self._node))
            return [Node(state, joint, state.native.name(joint)) for joint in joints]

    @property
    def morph_weights(self) -> NDArray[np.float64]:
        """At rest: one for each of its morph targets."""
        with self._state.lock:
            return _arrays.read_only(self._state.native.morph_weights(self._node))

    @morph_weights.setter
    def morph_weights(self, value: ArrayLike) -> None:
        with self._state.lock:
            weights = _arrays.floats("morph_weights", value, self.morph_weights.shape, dtype=np.float32)
            self._state.rebuilding().set_morph_weights(self._node, weights.tolist())

    @property
    def faces(self) -> NDArray[np.int64]:
        """(F, 3): the triangles, whose rows the triangle layer and ray queries count."""
        with self._state.lock:
            return _arrays.read_only(self._state.native.faces(self._node))

    @property
    def material(self) -> Material:
        """A loaded object may have several. Then this is its first, and setting it replaces them all."""
        with self._state.lock:
            _, translucent = self._state.native.coloring(self._node)
            return from_native(self._state.native.material(self._node), translucent=translucent)

    @material.setter
    def material(self, value: Material) -> None:
        with self._state.lock:
            colored, translucent = self._state.native.coloring(self._node)
            members = to_native(value, colored=colored, translucent=translucent)
            self._unshare()
            self._state.rebuilding().set_material(self._node, members)
            self._state.has_unused = True

    @property
    def medium(self) -> Medium | None:
        """Its material's. Setting another, as for each frame of a simulation, redoes no other object."""
        return self.material.medium

    @medium.setter
    def medium(self, value: Medium | None) -> None:
        with self._state.lock:
            self._unshare()
            medium = None if value is None else as_medium(value)
            if not (medium and self._state.rebuilding().swap_medium(self._node, medium._native)):
                self.material = self.material.replace(medium=medium)

    def _unshare(self) -> None:
        """Before the first change to a loaded mesh, which may be shared, or have tangents to lose."""
        if not self._unshared:
            self._state.rebuilding().unshare(self._node)
            self._unshared = True

    def __repr__(self) -> str:
        return f"<Part {self.id} {self.name!r}>"


class Group(Node):
    """A model or a group inside a scene, which moves and hides as one."""

    __slots__ = ("_lights", "_parts")

    def __init__(self, state: State, index: int, name: str, parts: list[Part], lights: list[Light]) -> None:
        super().__init__(state, index, name)
        self._parts = parts
        self._lights = lights

    @property
    def parts(self) -> list[Part]:
        return [part for part in self._parts if not part._removed]

    def __reduce__(self) -> tuple[Any, ...]:
        _, (scene, _, index, _) = super().__reduce__()
        lights = [light for light in self._lights if not light._removed]
        return _regroup, (scene, index, self.name, self.parts, lights)


def _regroup(scene: Any, *members: Any) -> Group:
    return Group(scene._state, *members)
