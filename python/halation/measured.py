"""What a Material takes from measurements: a metal's index of refraction, or a whole BRDF."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _arrays, _halation
from .errors import FilePath, existing

Layout = Literal["merl", "rgl"]
LAYOUTS: tuple[Layout, ...] = ("merl", "rgl")
Conductor = str | complex | Sequence[complex]


class MeasuredBrdf:
    """A BRDF as a table, from MERL's .binary or RGL's .bsdf: a file, or its bytes. See also `tabulate`."""

    __slots__ = ("_native",)

    def __init__(self, file: FilePath | bytes) -> None:
        if not isinstance(file, str | bytes | os.PathLike):
            raise TypeError(f"a measured BRDF is a file or its bytes, not {type(file).__name__}")
        if isinstance(file, bytes):
            self._native = _halation.Brdf.decode(file)
        else:
            self._native = _halation.Brdf.load(existing(file))

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self._native.layout]

    @property
    def description(self) -> str:
        return self._native.description

    @property
    def anisotropic(self) -> bool:
        return self._native.anisotropic

    def save(self, file: FilePath) -> Path:
        """As .binary or .bsdf, whichever its layout is."""
        self._native.save(Path(file))
        return Path(file)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MeasuredBrdf) and self._native.equals(other._native)

    def __hash__(self) -> int:
        return hash((self.layout, self.anisotropic))

    def __reduce__(self) -> tuple[Any, ...]:
        return MeasuredBrdf, (self._native.encode(),)

    def __repr__(self) -> str:
        return f"<MeasuredBrdf {self.layout} {self.description!r}>"


def measured_from_native(native: _halation.Brdf) -> MeasuredBrdf:
    measured = MeasuredBrdf.__new__(MeasuredBrdf)
    measured._native = native
    return measured


def brdf_named(name: str, **parameters: float) -> MeasuredBrdf:
    """The table of a formula, for a Material's `measured`: `brdf_named("oren-nayar", slope=30)`."""
    if not isinstance(name, str):
        raise TypeError(f"a BRDF's name is text, not {type(name).__name__}")
    values = {key: _arrays.number(key, value) for key, value in parameters.items()}
    return measured_from_native(_halation.brdf_named(name, values))


def conductors() -> dict[str, tuple[complex, ...]]:
    """The metals that have names, each with its index for red, green and blue."""
    return {name: conductor_index(name) for name in _halation.conductor_names()}


def conductor_from_native(parts: Sequence[Sequence[float]]) -> tuple[complex, ...]:
    return tuple(complex(eta, k) for eta, k in zip(*parts, strict=True))


def conductor_index(conductor: Conductor) -> tuple[complex, ...]:
    if isinstance(conductor, str):
        return conductor_from_native(_halation.conductor_named(conductor))
    index = np.asarray(conductor)
    if index.dtype.kind != "c" or index.shape not in ((), (3,)):
        raise TypeError("conductor must be a name, a complex index such as 0.2+3j, or three of those")
    if not all(((part >= 0) & (part <= 1e4)).all() for part in (index.real, index.imag)):
        raise ValueError(f"conductor is {conductor}, but both of its parts must be from 0 to 10000")
    return tuple(np.broadcast_to(index, 3).astype(np.complex64).tolist())
