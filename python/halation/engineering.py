"""For thermal and daylight engineers: view factors, and the light at sensors."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation, _options
from ._shots import Model, OnProgress, checked_callback
from .errors import FilePath, existing, warn
from .scene import as_scene

_POSE_OPTIONS = ("show", "hide", "time", "animation", "seed", "threads")
_LIGHT_OPTIONS = ("env", "env_intensity", "env_rotation", "up", "patches", "patch_rays", "iterations")


class ViewFactors:
    """Of what leaves the front of each row's surface, the share that arrives first at each column's."""

    def __init__(self, native: _halation.ViewFactors) -> None:
        self._native = native
        self.names = native.names
        table = native.factors.reshape(-1, len(self.names) + 1)
        self.matrix = table[:, :-1]
        """(N, N); if it was stopped, only the finished rows. Nothing is renormalised."""
        self.sky = table[:, -1]
        self.areas = native.areas
        self.back_shares = native.back_shares
        """How much of each row arrives at the backs of faces."""
        self.row_sum_error = native.row_sum_error
        self.reciprocity_error = native.reciprocity_error
        """The largest |Ai Fij - Aj Fji| / max(Ai, Aj)."""

    def save(self, file: FilePath) -> None:
        """As .csv or .npy, with the sky as the last column."""
        self._native.save(Path(file))


class Sensors(NamedTuple):
    positions: NDArray[np.float64]
    normals: NDArray[np.float64]
    names: list[str]


class SensorLight(NamedTuple):
    lux: NDArray[np.float64]
    rgb: NDArray[np.float64]
    """(N, 3), in linear Rec. 709. `lux` is its luminance."""


def view_factors(
    model: Model,
    between: Literal["objects", "faces"] = "objects",
    *,
    tolerance: float = 1e-3,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> ViewFactors:
    """Closed forms where nothing is in the way, and rays that aim under `tolerance` where something is.

    The options are `show`, `hide`, `time`, `animation`, `seed` and `threads`, as in `render`.
    """
    how = _arrays.choice("between", between, ("objects", "faces")), _arrays.number("tolerance", tolerance)
    native, state = _parse(options, _POSE_OPTIONS), as_scene(model)._state
    with state.lock:
        found = state.tidied().view_factors(*how, native, checked_callback(on_progress))
    warn(found.warnings)
    return ViewFactors(found)


def irradiance(
    model: Model,
    positions: ArrayLike,
    normals: ArrayLike,
    *,
    samples: int = 16384,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> SensorLight:
    """The light that falls on sensors at `positions`, (N, 3), that face along `normals`, (N, 3) or (3,).

    It is lit as `render` would light it, with matte interreflection. The options are those of `view_factors`,
    and `env`, `env_intensity`, `env_rotation`, `up`, `patches`, `patch_rays` and `iterations`.
    """
    points = _arrays.floats("positions", positions, ("N", 3), (3,)).reshape(-1, 3)
    ways = np.broadcast_to(_arrays.floats("normals", normals, (len(points), 3), (3,)), points.shape)
    native, state = _parse(options, _POSE_OPTIONS + _LIGHT_OPTIONS), as_scene(model)._state
    how = _arrays.integer("samples", samples), native, checked_callback(on_progress)
    with state.lock:
        lux, rgb, warnings = state.tidied().irradiance(points, _arrays.packed(ways, "f8"), *how)
    warn(warnings)
    return SensorLight(lux, rgb)


def load_sensors(file: FilePath) -> Sensors:
    """From CSV or Radiance's .pts: x, y, z, nx, ny and nz on each line."""
    return Sensors(*_halation.load_sensors(existing(file)))


def _parse(options: dict[str, Any], known: tuple[str, ...]) -> _halation.Options:
    for name in options:
        if name not in known:
            raise TypeError(f"there is no option {name!r} here{_options.suggestion(name, known)}")
    return _options.parse(options).native
