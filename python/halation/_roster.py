"""Which parts and lights a scene has, and the places that removed ones leave free."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ._state import State
from .parts import Group, Light, Node, Part


class Facts(NamedTuple):
    name: str
    parent: int | None
    object_nodes: int  # 0 unless it is an object; more than 1 if that has pieces.
    has_light: bool
    has_camera: bool
    has_skin: bool


class Roster:
    """Its callers hold the state's lock. Removed members stay in its lists until their places are taken."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.parts: list[Part] = []  # By id.
        self.lights: list[Light] = []
        self.spare_parts: list[Part] = []
        self.spare_lights: list[Light] = []
        self.lone: set[int] = set()  # Nodes that we made, and that nothing hangs from.
        self.wholes: set[int] = set()  # Roots that were added with all that is below them.
        self.removed_wholes: set[int] = set()
        self.cameras: set[int] = set()
        self.lights_inside: dict[int, list[Light]] = {}  # Of the objects that have pieces.
        self.spheres: dict[Hashable, Part] = {}  # The first with each look.
        self.find_new_nodes()

    def find_new_nodes(self) -> list[Node]:
        """Returns a handle for each new root."""
        state, first = self.state, len(self.state.parents)
        roots: list[Node] = []
        group, holder, holder_end = None, 0, 0
        for index, row in enumerate(state.native.nodes(first), first):
            facts = Facts(*row)
            state.parents.append(facts.parent)
            handle: Node | None = None
            if facts.parent is None:
                is_group = not (facts.object_nodes or facts.has_light or facts.has_camera)
                handle = group = Group(state, index, facts.name, [], []) if is_group else None
            if facts.has_camera:
                self.cameras.add(index)
            if facts.has_skin:
                state.skinned.add(index)
            if facts.object_nodes:
                handle = Part(state, index, facts.name, len(self.parts) + 1)
                self.parts.append(handle)
                holder, holder_end = index, index + facts.object_nodes
                if group:
                    group._parts.append(handle)
            if facts.has_light:
                handle = Light(state, index, facts.name)
                self.lights.append(handle)
                if holder < index < holder_end:
                    self.lights_inside.setdefault(holder, []).append(handle)
                if group:
                    group._lights.append(handle)
            if facts.parent is None:
                roots.append(handle or Node(state, index, facts.name))
        return roots

    def find_additions(self) -> list[Node]:
        roots = self.find_new_nodes()
        self.wholes.update(root._index for root in roots)
        return roots

    def seat_part(self, index: int, name: str) -> Part:
        """For a lone node that took the last spare part's place, if there was one."""
        spare = self.spare_parts.pop() if self.spare_parts else None
        part = Part(self.state, index, name, spare.id if spare else len(self.parts) + 1)
        part._unshared = True
        self.parts[part.id - 1 : part.id] = [part]
        self.state.parents[index : index + 1] = [None]
        self.state.has_unused |= spare is not None
        self.lone.add(index)
        return part

    def seat_light(self, light: Light) -> None:
        """For a light without keys, on the last node. It takes a spare one's place, if there is one."""
        self.wholes.remove(light._index)
        if self.spare_lights:
            light._index = self.spare_lights.pop()._index
            self.state.rebuilding().reseat_light(light._index)
            self.state.parents.pop()
        self.lone.add(light._index)

    def share_sphere(self, sphere: Part, look: Hashable) -> None:
        """For the last part. Spheres of all sizes can have one mesh, and people add them by the thousand."""
        earlier = self.spheres.get(look)
        if earlier is None or earlier._unshared:
            self.spheres[look] = sphere
        else:
            self.state.native.share_last_mesh(earlier._index)

    def remove(self, node: Node) -> None:
        state, index = self.state, node._node
        if type(node) is Node and index not in self.cameras:
            raise ValueError(f"{node!r} is no part, light, camera or group; to hide it, set its visible")
        members = [*node._parts, *node._lights] if isinstance(node, Group) else []
        for member in [*members, *(self.lights_inside.pop(index, []) if isinstance(node, Part) else [])]:
            if not member._removed:
                self.remove(member)
        if isinstance(node, Part):
            state.rebuilding().clear_object(index)
        else:
            state.rebuilding().remove_fixtures(index)
        node._removed = state.has_unused = True
        if isinstance(node, Part):
            self.spheres.clear()
        if isinstance(node, Light):
            self.lights.remove(node)
        if index in self.lone:
            state.native.remove_motions(index)
            if isinstance(node, Part):
                self.spare_parts.append(node)
            elif isinstance(node, Light):
                self.spare_lights.append(node)
        elif index in self.wholes:
            self.removed_wholes.add(index)
            self._forget_last_wholes()

    def _forget_last_wholes(self) -> None:
        """Frees the nodes and ids of those that nothing follows, so that models can come and go."""
        state = self.state
        while state.parents and state.path_to(last := len(state.parents) - 1)[0] in self.removed_wholes:
            state.parents.pop()
            for nodes in (state.skinned, self.wholes, self.removed_wholes, self.cameras):
                nodes.discard(last)
        state.native.keep_nodes(count := len(state.parents))
        while self.parts and self.parts[-1]._index >= count:
            self.parts.pop()
