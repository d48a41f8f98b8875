"""A scene's animations, its time, and inverse kinematics."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from ._options import suggestion
from ._roster import Roster
from ._state import State
from .parts import Node

IkMethod = Literal["damped-least-squares", "gradient-descent"]
Joint = Node | str | Mapping[str, Any]
Hinge = tuple[int, list[float], float, float]
_METHODS = ("damped-least-squares", "gradient-descent")
_JOINT_KEYS = ("name", "axis", "min", "max")


class Animation(NamedTuple):
    name: str
    duration: float
    """In seconds."""


class IkSolution(NamedTuple):
    angles: NDArray[np.float64]
    """In degrees, from the root down: one for a joint with an axis, else three."""
    tip: NDArray[np.float64]
    """Where it ends up, in the world."""


class Animator:
    """The part of Scene that poses it."""

    _state: State
    _roster: Roster

    @property
    def animations(self) -> list[Animation]:
        with self._state.lock:
            return [Animation(*row) for row in self._state.native.animations()]

    @property
    def time(self) -> float | None:
        """As `set_time` left it."""
        with self._state.lock:
            moment = self._state.native.moment(0)
        return None if moment is None else moment[1]

    def set_time(self, time: float | None, animation: str | int | None = None) -> None:
        """Poses it at so many seconds into an animation, by default the first, and into its simulation.

        None puts it back at rest. Pictures, rays, bounds, snapshots and the `posed_` members all follow.
        """
        state, name = self._state, "" if animation is None else str(animation)
        with state.lock:
            moment = (
                None if time is None else (state.native.find_animation(name), _arrays.number("time", time))
            )
            state.past.change(0, state.native.moment, _halation.Scene.set_moment, moment)

    def find(self, name: str, inside: Node | None = None) -> Node:
        """The part or light of this name, or else the newest other node, such as a joint or a camera."""
        state = self._state
        with state.lock:
            top = None if inside is None else self._index_of("inside", inside)
            handles = [node for node in (*self._roster.parts, *self._roster.lights) if not node._removed]
            rows = state.native.nodes(0)
            others = (Node(state, index, rows[index][0]) for index in reversed(range(len(rows))))
            for node in itertools.chain(handles, others):
                if node.name == name and (top is None or top in state.path_to(node._index)):
                    return node
        raise KeyError(f"there is no node {name!r}{suggestion(name, (row[0] for row in rows))}")

    def solve_ik(
        self,
        tip: Node | str,
        target: ArrayLike,
        joints: Iterable[Joint],
        *,
        tip_offset: ArrayLike = (0, 0, 0),
        method: IkMethod = "damped-least-squares",
    ) -> IkSolution:
        """Turns `joints` until `tip` is at the point `target`, or as near as it can get.

        A joint is a name or a Node above the tip, and turns freely. Or it is a scene file's joint table, as
        {"name": "elbow", "axis": (0, 0, 1), "min": 0, "max": 150}. It changes their transforms at rest, and
        starts each time from the pose that they had before any such call.
        """
        state, point = self._state, _arrays.vector("target", target)
        with state.lock:
            chain, nodes = self._chain(tip, joints, tip_offset, method)
            for node in set(nodes) & state.bent.keys():
                straight, bent = state.bent.pop(node)
                if state.native.transform(node) == bent:
                    state.move(node, straight)
            angles, transforms, reached = state.tidied().solve_ik(chain, point)
            for node, transform in dict(zip(nodes, transforms, strict=True)).items():
                state.bent[node] = state.native.transform(node), transform
                state.move(node, transform)
        return IkSolution(np.degrees(angles), np.array(reached))

    def add_ik(
        self,
        tip: Node | str,
        target: Node | str,
        joints: Iterable[Joint],
        *,
        tip_offset: ArrayLike = (0, 0, 0),
        method: IkMethod = "damped-least-squares",
    ) -> None:
        """As `solve_ik`, but throughout every animation, towards a node that may move and may be hidden."""
        with self._state.lock:
            chain, _ = self._chain(tip, joints, tip_offset, method)
            node = self._index_of("target", target)
            self._state.rebuilding().add_chain(chain, node)

    def _index_of(self, role: str, node: Node | str) -> int:
        found = self.find(node) if isinstance(node, str) else node
        if not isinstance(found, Node) or found._state is not self._state:
            raise ValueError(f"{role} must be a name or a node of this scene, not {node!r}")
        return found._node

    def _chain(
        self, tip: Node | str, joints: Iterable[Joint], offset: ArrayLike, method: str
    ) -> tuple[_halation.Chain, list[int]]:
        """With the node of each of its hinges."""
        path = self._state.path_to(self._index_of("tip", tip))
        given = [joints] if isinstance(joints, Node | str | Mapping) else joints
        hinges = sorted((hinge for joint in given for hinge in self._hinges(joint, path)), key=lambda h: h[0])
        if not hinges:
            raise ValueError("joints must not be empty")
        how = _arrays.vector("tip_offset", offset), _arrays.choice("method", method, _METHODS)
        return _halation.Chain(hinges, path[-1], *how), [hinge[0] for hinge in hinges]

    def _hinges(self, joint: Joint, path: list[int]) -> list[Hinge]:
        keys = joint if isinstance(joint, Mapping) else {"name": joint}
        for key in keys.keys() - _JOINT_KEYS:
            raise TypeError(f"a joint has no key {key!r}{suggestion(str(key), _JOINT_KEYS)}")
        name, names = keys.get("name", ""), [self._state.native.name(node) for node in path]
        if isinstance(name, str):
            node = path[names.index(name)] if name and name in names else None
        else:
            node = self._index_of("a joint", name)
        if node is None or node not in path:
            raise ValueError(f"the joint {name!r} is not above the tip{suggestion(str(name), names)}")
        low, high = (
            math.radians(_arrays.number(key, keys.get(key, end)))
            for key, end in [("min", -math.inf), ("max", math.inf)]
        )
        axes = np.eye(3).tolist() if keys.get("axis") is None else [_arrays.vector("axis", keys["axis"])]
        if not (low <= high and any(axes[0])):
            raise ValueError(
                f"the joint {name!r} must have an axis that is not zero, and no min above its max"
            )
        return [(node, axis, low, high) for axis in axes]
