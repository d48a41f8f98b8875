"""Fog, clouds, smoke, fire and milk."""

from __future__ import annotations

import os
from functools import partial
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from ._arrays import Color
from .errors import FilePath, existing

GridKind = Literal["cloud", "flame", "smoke"]
Rgb = tuple[float, float, float]


class Medium:
    """What a Material fills a closed mesh with. The mesh then has no surface, unless it is solid glass.

    Of light that goes a distance d, exp(-density d) gets through; `density` is one number, or three for red,
    green and blue. Of the rest, `color` is scattered, mostly forwards if `anisotropy` is above 0. Each unit
    of length adds `emission` nits.

    `grid` multiplies `density`. It is a (Z, Y, X) array, or a .npy or .vol file, stretched over the mesh's
    bounding box. `emission_grid`, or else `grid`, multiplies `emission`, which the first makes white unless
    it is given. It may be (Z, Y, X, 3). Arrays are copied.
    """

    __slots__ = ("_native",)
    _native: _halation.Medium

    def __init__(
        self,
        density: ArrayLike = 1,
        *,
        color: Color = 1.0,
        anisotropy: float = 0,
        grid: ArrayLike | FilePath | None = None,
        emission: Color | None = None,
        emission_grid: ArrayLike | FilePath | None = None,
        emission_strength: float | None = None,
    ) -> None:
        if emission is None:
            emission = 0 if emission_grid is None and emission_strength is None else 1
        if _arrays.is_written(emission):
            emission = _arrays.described_color("emission", emission, glows=True)
        if not _arrays.is_written(color) and _arrays.numbers("color", color).ndim == 0:
            color = np.full(3, color)
        strength = _arrays.number("emission_strength", 1 if emission_strength is None else emission_strength)
        self._native = _halation.Medium.of(
            _rgb("density", density),
            _arrays.linear_colors("color", color)[:3].tolist(),
            _arrays.number("anisotropy", anisotropy),
            [strength * part for part in _rgb("emission", emission)],
            _cells("grid", grid),
            _cells("emission_grid", emission_grid),
        )

    @property
    def density(self) -> Rgb:
        return _triple(self._native.numbers()[0])

    @property
    def color(self) -> Rgb:
        return _triple(self._native.numbers()[1])

    @property
    def anisotropy(self) -> float:
        return self._native.numbers()[2]

    @property
    def emission(self) -> Rgb:
        """Times `emission_strength`."""
        return _triple(self._native.numbers()[3])

    @property
    def grid(self) -> NDArray[np.float32] | None:
        """A copy."""
        return self._native.grid(False)

    @property
    def emission_grid(self) -> NDArray[np.float32] | None:
        """A copy."""
        return self._native.grid(True)

    def replace(self, **changes: Any) -> Medium:
        """A copy with these members changed."""
        kept = {name: getattr(self, name) for name in _MEMBERS if name not in changes}
        if not any(kept.get("emission", [1])):
            del kept["emission"]
        return Medium(**kept, **changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Medium, **{name: getattr(self, name) for name in _MEMBERS}), ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Medium) and all(
            np.array_equal(getattr(self, name), getattr(other, name)) for name in _MEMBERS
        )

    def __hash__(self) -> int:
        return hash((self.density, self.color))

    def __repr__(self) -> str:
        return f"<Medium of density ({', '.join(f'{part:g}' for part in self.density)})>"


_MEMBERS = ("density", "color", "anisotropy", "emission", "grid", "emission_grid")


def load_grid(file: FilePath) -> NDArray[np.float32]:
    """(Z, Y, X) or (Z, Y, X, 3), from NumPy's .npy or Mitsuba's .vol."""
    return _halation.load_grid(existing(file))


def make_grid(kind: GridKind, *, seed: int = 0, resolution: int = 128) -> NDArray[np.float32]:
    """From 0 to 1: a cloud for a box of 4 x 2 x 3, or smoke or a coloured flame for one of 1 x 2 x 1."""
    if _arrays.integer("seed", seed) < 0:
        raise ValueError("seed must not be negative")
    index = _arrays.choice("kind", kind, get_args(GridKind))
    return _halation.make_grid(index, int(seed), _arrays.integer("resolution", resolution))


def _triple(values: list[float]) -> Rgb:
    return values[0], values[1], values[2]


def _rgb(name: str, value: Any) -> list[float]:
    return [float(x) for x in np.broadcast_to(_arrays.floats(name, value, (), (3,), dtype=np.float32), 3)]


def _cells(name: str, value: Any) -> _arrays.Array | None:
    if value is None:
        return None
    if isinstance(value, str | os.PathLike):
        value = load_grid(value)
    array = _arrays.packed(_arrays.shaped(name, value, ("Z", "Y", "X"), ("Z", "Y", "X", "C")), np.float32)
    return array if array.ndim == 4 else array[..., None]


def as_medium(value: Any) -> Medium:
    """From a Medium, the extension's own, a dict of its keywords, or a density."""
    if isinstance(value, _halation.Medium):
        medium = Medium.__new__(Medium)
        medium._native = value
        return medium
    return (
        value if isinstance(value, Medium) else Medium(**value) if isinstance(value, dict) else Medium(value)
    )
