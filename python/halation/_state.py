"""What a scene shares with its parts and frames: the extension's scene, its lock, and its recent past."""

import itertools
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import _halation
from ._past import Past

Matrix = list[list[float]]  # Its columns.

_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_locks_lock = threading.RLock()
_held_for_fork = threading.local()


def fork_safe_lock() -> "threading.RLock":
    """One that no other thread holds when the process forks."""
    lock = threading.RLock()
    with _locks_lock:
        _locks.add(lock)
    return lock


class State:
    """Its callers hold `lock`, but for `settle`."""

    def __init__(self, native: _halation.Scene, owner: Callable[[], Any]) -> None:
        self.native = native
        self.owner = owner  # A weak reference to the Scene.
        self.lock = fork_safe_lock()
        self.parents: list[int | None] = []  # Of each node.
        self.skinned: set[int] = set()  # The nodes that do not yet carry their own joints.
        self.bent: dict[int, tuple[Matrix, Matrix]] = {}  # Each joint before and after solve_ik.
        self.has_unused = False
        self.past = Past(native, self.lock)

    def settle(self) -> None:
        """Frees the frames so far from the scene."""
        with self.lock:
            self.past = self.past.close()

    def rebuilding(self) -> _halation.Scene:
        """The scene, for a change that Past cannot undo."""
        self.settle()
        return self.native

    def tidied(self) -> _halation.Scene:
        if self.has_unused:
            self.native.drop_unused()
            self.has_unused = False
        return self.native

    def move(self, node: int, transform: Matrix) -> None:
        self.past.change(node, self.native.transform, _halation.Scene.set_transform, transform)

    def path_to(self, node: int) -> list[int]:
        """From its root down to it."""
        path = [node]
        while (parent := self.parents[path[-1]]) is not None:
            path.append(parent)
        return path[::-1]


def _before_fork() -> None:
    """Waits for other threads' calls, so that a child's scenes are whole and unlocked.

    A render's callback may be waiting for a lock that we already have, so from time to time they all go back.
    """
    for attempt in itertools.count():
        _locks_lock.acquire()
        _held_for_fork.locks = held = [_locks_lock]
        for lock in list(_locks):
            if not lock.acquire(timeout=0.1 * 2**attempt):
                break
            held.append(lock)
        else:
            return
        _after_fork()
        with lock:
            pass


def _after_fork() -> None:
    while _held_for_fork.locks:
        _held_for_fork.locks.pop().release()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
