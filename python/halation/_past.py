"""Linear images on demand.

A linear image has four times the bytes of a colour one, and few callers look at it. So the rasterizer leaves
it out, and on demand draws the frame again, with the scene put back as it was. What is remembered for that is
never larger than the images would have been.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import _halation

Setter = Callable[[_halation.Scene, int, Any], None]
Edits = dict[tuple[Setter, int], Any]

_PIXEL_BYTES = 16
_EDIT_BYTES = 40  # Of an entry in a dict.


class Past:
    """The changes to a scene's transforms, shapes, visibility and time since the last of any other kind."""

    def __init__(self, scene: _halation.Scene, lock: threading.RLock, linear_is_wanted: bool = False) -> None:
        self.scene = scene
        self.lock = lock
        self.linear_is_wanted = linear_is_wanted
        self.has_frames = False
        self.rewound = False
        self.new_bytes = 0  # Of the shapes since the last frame.
        self.edits: Edits = {}
        self.originals: Edits = {}  # What each of them replaced first.
        self.promises: weakref.WeakSet[LinearPromise] = weakref.WeakSet()

    def change(self, node: int, getter: Callable[[int], Any], setter: Setter, value: Any) -> None:
        key = setter, node
        if key not in self.originals:
            self.originals[key] = getter(node)
        setter(self.scene, node, value)
        self.edits[key] = value

    def defers(self, pixels: int) -> bool:
        """Whether the next frame leaves its linear image out. Not the first, which may be the only one."""
        cheap = self.new_bytes + _EDIT_BYTES * len(self.edits) < _PIXEL_BYTES * pixels
        answer = cheap and self.has_frames and not self.linear_is_wanted
        self.has_frames, self.new_bytes = True, 0
        return answer

    def draw(self, edits: Edits, shot: _halation.Shot, options: _halation.Options) -> _halation.Frame:
        try:
            self.rewound = True
            self._go(self.edits, edits)
            return self.scene.render(shot, options, True, None)
        finally:
            self._go(edits, self.edits)
            self.rewound = False

    def close(self) -> Past:
        """Leaves its frames a copy of the scene, or their images if those are smaller. Returns the next."""
        following = Past(self.scene, self.lock, self.linear_is_wanted)
        if promises := list(self.promises):
            # The garbage collector may drop the Scene, and so come here, in the middle of `draw`.
            if self.rewound or self.scene.byte_count() < _PIXEL_BYTES * sum(each.pixels for each in promises):
                self.scene = self.scene.copy()
            else:
                for promise in promises:
                    promise.keep()
        return following

    def _go(self, start: Edits, end: Edits) -> None:
        for key, original in self.originals.items():
            if (value := end.get(key, original)) is not start.get(key, original):
                setter, node = key
                setter(self.scene, node, value)


class LinearPromise:
    """A frame's linear image, to be drawn if it is ever wanted."""

    __slots__ = ("__weakref__", "_frame", "_moment", "pixels")

    def __init__(
        self,
        frame: _halation.Frame,
        pixels: int,
        past: Past,
        shot: _halation.Shot,
        options: _halation.Options,
    ) -> None:
        self.pixels = pixels
        self._frame = frame
        self._moment: tuple[Past, Edits, _halation.Shot, _halation.Options] | None
        self._moment = past, past.edits.copy(), shot, options
        past.promises.add(self)

    def demand(self) -> None:
        if moment := self._moment:
            moment[0].linear_is_wanted = True  # So later frames are not drawn twice.
            self.keep()

    def keep(self) -> None:
        if not (moment := self._moment):
            return
        past, edits, shot, options = moment
        with past.lock:
            if self._moment:
                self._frame.fill_linear(past.draw(edits, shot, options).linear())
                self._moment = None
                past.promises.discard(self)
