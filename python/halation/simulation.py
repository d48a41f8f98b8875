"""Stepping a scene's bodies, reading their state, and saving their motion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _options
from ._shots import Model, OnProgress, checked_callback
from ._state import fork_safe_lock
from .errors import FilePath, warn
from .parts import Part
from .scene import Scene, as_scene


class _Grids(Mapping[str, NDArray[Any]]):
    """They can be large, so they are made when they are first looked at."""

    def __init__(self, make: Callable[[], dict[str, NDArray[Any]]]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> dict[str, NDArray[Any]]:
        return self._make()

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._made,)

    def __repr__(self) -> str:
        return "<grids>"


class BodyState(NamedTuple):
    """One body at one time, in the world, in SI units. A rigid one has no points; others only those."""

    name: str
    kind: str
    id: int
    """Of its Part; 0 if it is a group of them."""
    transform: NDArray[np.float64] | None
    """4 x 4, as its Part's."""
    center: NDArray[np.float64] | None
    """Of mass."""
    velocity: NDArray[np.float64] | None
    spin: NDArray[np.float64] | None
    """In degrees a second about each axis."""
    points: NDArray[np.float64]
    """(N, 3): those that are simulated, which need not be the vertices that are drawn."""
    velocities: NDArray[np.float32]
    """(N, 3), of the points."""
    cell: float | None
    """The side of a fluid's cells."""
    grids: Mapping[str, NDArray[Any]]
    """A liquid's or smoke's arrays, as (Z, Y, X) or (Z, Y, X, 3), and their "bounds" as (2, 3).

    They are made when they are first looked at, which must be before the next step.
    """


class Simulation:
    """The bodies of a scene or a scene file, going forwards in ticks of 1/120 s.

    It works on a copy of the scene, whose other objects play `animation`. It begins at 0, or at the
    end of the file that Scene.use_simulation named. Several threads may use it; their calls take turns.
    """

    def __init__(self, model: Model, animation: str | int | None = None) -> None:
        state = as_scene(model)._state
        with state.lock:
            animation = 0 if animation is None else state.native.find_animation(str(animation))
            self._native = state.tidied().simulation(animation)
        self._lock = fork_safe_lock()
        self._keys = [(body.name, body.id) for body in self.bodies]

    @property
    def time(self) -> float:
        """In seconds."""
        with self._lock:
            return self._native.time()

    def step(self, seconds: float = 1 / 120, *, on_progress: OnProgress | None = None) -> bool:
        """Goes on by whole ticks; what is left over counts towards the next call.

        Returns False if `on_progress`, which is as in `render`, stopped it. If a body blows up it raises
        halation.Error, and all stays as it was a tick before.
        """
        with self._lock:
            return self._native.step(_arrays.number("seconds", seconds), checked_callback(on_progress))

    @property
    def bodies(self) -> list[BodyState]:
        """Each as it is now, in the order of adding."""
        with self._lock:
            return [self._body(index) for index in range(self._native.body_count())]

    def body(self, key: Part | str | int) -> BodyState:
        """The body of this part, or the first with this name or id, as it is now."""
        wanted = key.id if isinstance(key, Part) else key
        for index, keys in enumerate(self._keys):
            if wanted in keys:
                with self._lock:
                    return self._body(index)
        hint = _options.suggestion(str(wanted), (name for name, _ in self._keys))
        raise KeyError(f"there is no body {key!r}{hint}")

    def posed(self, time: float | None = None) -> Scene:
        """A new scene, without bodies or animations, that is as this one is now or was at an earlier time."""
        scene = Scene.__new__(Scene)
        with self._lock:
            scene._adopt(self._native.posed(None if time is None else _arrays.number("time", time)))
        return scene

    def save(
        self,
        file: FilePath,
        *,
        duration: float | None = None,
        fps: float | None = None,
        time: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> list[Path]:
        """Writes what `halation simulate` does: a .glb, meshes as "out/{frame}.obj", .npz arrays, or a .sim.

        The frames run from `time` for `duration`, by default until now; a longer one steps on. Before the
        first step, the default is that of a video. An .npz without {frame} holds the end: by default, now.
        Returns the files' names.
        """
        options = _options.parse({"duration": duration, "fps": fps, "time": time}).native
        with self._lock:
            files, warnings = self._native.save(Path(file), options, checked_callback(on_progress))
        warn(warnings)
        return files

    def _body(self, index: int) -> BodyState:
        name, kind, part, transform, center, velocity, spin, points, velocities, cell = self._native.body(
            index
        )
        if kind != "rigid":
            time = self._native.time()
            grids = _Grids(lambda: self._grids(index, time)) if kind in ("liquid", "smoke") else {}
            return BodyState(
                name, kind, part, None, None, None, None, points, velocities, cell or None, grids
            )
        whole = np.transpose(transform), np.array(center), np.array(velocity), np.degrees(spin)
        return BodyState(name, kind, part, *whole, points, velocities, None, {})

    def _grids(self, index: int, time: float) -> dict[str, NDArray[Any]]:
        with self._lock:
            if self._native.time() != time:
                raise RuntimeError(f"the grids of {time:g} s are gone; look at them before the next step")
            return self._native.grids(index)

    def __repr__(self) -> str:
        return f"<Simulation of {len(self._keys)} bodies at {self.time:g} s>"
