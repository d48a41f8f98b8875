"""Lenses of several elements. All lengths are in millimetres."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from .errors import FilePath, existing


class Paraxial(NamedTuple):
    """What a lens does to rays close to its axis."""

    focal_length: float
    back_focus: float
    """From the last vertex to the film, focused at infinity."""
    entrance_pupil: float
    """Its diameter, wide open."""
    pupil_depth: float
    """How far that lies behind the first vertex. The camera's eye is there."""
    f_number: float
    stop: int
    """A row of the surfaces."""


class Prescription:
    """A row for each surface, from the scene to the film: radius, gap, ior and diameter.

    A positive radius has its centre on the film's side, and 0 is flat. The gap and the ior are those behind
    the surface. To render through a lens, give `render` its file: `lens="double-gauss.csv"`.
    """

    def __init__(self, surfaces: ArrayLike) -> None:
        self.surfaces: NDArray[np.float64] = _arrays.read_only(
            _arrays.floats("surfaces", surfaces, ("N", 4)).copy()
        )
        self.paraxial = Paraxial(*_halation.paraxial(self.surfaces))

    def film_distance(self, distance: float) -> float | None:
        """From the last vertex to the image of a point this far before the entrance pupil, if it has one."""
        return _halation.film_distance(self.surfaces, float(distance))

    def axis_crossing(self, height: float) -> float | None:
        """Where an exact ray, parallel to the axis at `height`, crosses it behind the last vertex.

        None if the lens blocks it.
        """
        return _halation.axis_crossing(self.surfaces, _arrays.number("height", height))

    def __repr__(self) -> str:
        name = f"{self.paraxial.focal_length:.4g} mm f/{self.paraxial.f_number:.3g}"
        return f"<Prescription {name}, {len(self.surfaces)} surfaces>"


def load_lens(file: FilePath) -> Prescription:
    """Reads a CSV table or pbrt's .dat."""
    return Prescription(_halation.load_lens(existing(file)))
