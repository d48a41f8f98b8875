"""What a scene shares with its parts and frames: the extension's scene, its lock, and its recent past."""

import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import _halation
from ._arrays import Array

Setter = Callable[[_halation.Scene, int, Any], None]
Edits = dict[tuple[Setter, int], Any]

_states: "weakref.WeakSet[State]" = weakref.WeakSet()
_states_lock = threading.RLock()
_held_for_fork: "list[threading.RLock]" = []


class State:
    """Its callers hold `lock`, but for `settle`."""

    def __init__(self, native: _halation.Scene, owner: Callable[[], Any]) -> None:
        self.native = native
        self.owner = owner  # A weak reference to the Scene.
        self.lock = threading.RLock()
        self.parents: list[int | None] = []  # Of each node.
        self.prepared = False
        self.linear_is_wanted = False
        self.has_unused = False
        self.edits: Edits = {}  # The quick changes since the last of any other kind.
        self.originals: Edits = {}  # What each of them replaced first.
        self.promises: weakref.WeakSet[LinearPromise] = weakref.WeakSet()
        with _states_lock:
            _states.add(self)

    def change(self, node: int, getter: Callable[[int], Any], setter: Setter, value: Any) -> None:
        """A quick change: to a node's transform, shape or visibility."""
        key = setter, node
        if key not in self.originals:
            self.originals[key] = getter(node)
        setter(self.native, node, value)
        self.edits[key] = value

    def rebuilding(self) -> _halation.Scene:
        """The scene, for a change of any other kind."""
        self.settle()
        self.edits, self.originals, self.prepared = {}, {}, False
        return self.native

    def tidied(self) -> _halation.Scene:
        if self.has_unused:
            self.native.drop_unused()
            self.has_unused = False
        return self.native

    def settle(self) -> None:
        """Keeps every promise, while it still can."""
        with self.lock:
            for promise in list(self.promises):
                promise.keep()

    def go(self, start: Edits, end: Edits) -> None:
        for key, original in self.originals.items():
            if (value := end.get(key, original)) is not start.get(key, original):
                setter, node = key
                setter(self.native, node, value)


class LinearPromise:
    """A frame's linear image, to be drawn if it is ever wanted.

    It has four times the bytes of the colour image, and few callers look at it. So the rasterizer leaves it
    out, and on demand draws the frame again, with the scene put back as it was.
    """

    __slots__ = ("__weakref__", "_frame", "_past")

    def __init__(
        self, frame: _halation.Frame, state: State, shot: _halation.Shot, options: _halation.Options
    ) -> None:
        self._frame = frame
        self._past: tuple[State, Edits, _halation.Shot, _halation.Options] | None
        self._past = state, state.edits.copy(), shot, options
        state.promises.add(self)

    def demand(self) -> None:
        if past := self._past:
            past[0].linear_is_wanted = True  # So later frames are not drawn twice.
            self.keep()

    def keep(self) -> None:
        if not (past := self._past):
            return
        state, edits, shot, options = past
        with state.lock:
            if not self._past:
                return
            try:
                state.go(state.edits, edits)
                linear: Array = state.native.render(shot, options, True, None).linear()
            finally:
                state.go(edits, state.edits)
            self._frame.fill_linear(linear)
            self._past = None
            state.promises.discard(self)


def _before_fork() -> None:
    """Waits for other threads' calls, so that a child's scenes are whole and unlocked."""
    _states_lock.acquire()
    _held_for_fork.append(_states_lock)
    for state in list(_states):
        state.lock.acquire()
        _held_for_fork.append(state.lock)


def _after_fork() -> None:
    held = _held_for_fork[::-1]
    _held_for_fork.clear()
    for lock in held:
        lock.release()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
