"""A virtual gonioreflectometer. The material lies flat, facing +Z, with its grain along +X."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _halation
from ._halation import Error
from .errors import FilePath, warn
from .material import Material, to_native
from .measured import LAYOUTS, Layout, MeasuredBrdf, measured_from_native

Specimen = Material | MeasuredBrdf | FilePath


@dataclass(frozen=True, eq=False)
class Reflectance:
    """What `measure` finds. A notebook shows its plot."""

    energy: float
    """The most that is reflected and transmitted, at any angle. Above 1, the material makes light."""
    reciprocity_error: float
    """How far f(a, b) and f(b, a) differ, as a share of all that is reflected."""
    angles: NDArray[np.float64] = field(repr=False)
    """(18,): of the eye from the normal, in degrees."""
    reflected: NDArray[np.float64] = field(repr=False)
    """(18, 3): the albedo at each."""
    transmitted: NDArray[np.float64] = field(repr=False)
    lobe_angles: NDArray[np.float64] = field(repr=False)
    """(4,): of the eye."""
    lobes: NDArray[np.float64] = field(repr=False)
    """(4, 721, 3): the BRDF, with the light going from the horizon on the eye's side to the opposite one."""
    svg: str = field(repr=False)

    def save(self, file: FilePath) -> Path:
        """Writes the plot, as .svg."""
        path = Path(file)
        if path.suffix.lower() != ".svg":
            raise ValueError(f"output '{path}' must end in .svg")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self.svg, encoding="utf-8")
        except OSError as error:
            raise Error(f"{path}: cannot write: {error.strerror}") from None
        return path

    def _repr_svg_(self) -> str:
        return self.svg


def _members(material: Specimen) -> dict[str, Any]:
    if not isinstance(material, Material):
        material = Material(measured=material)
    return to_native(material, colored=False, translucent=False)


def measure(material: Specimen) -> Reflectance:
    """The energy, reciprocity and lobes of a material, or of a measured BRDF or its file."""
    angles, reflected, transmitted, energy, reciprocity, lobe_angles, lobes, svg, warnings = (
        _halation.measure(_members(material))
    )
    warn(warnings)
    return Reflectance(
        energy,
        reciprocity,
        np.array(angles),
        np.array(reflected),
        np.array(transmitted),
        np.array(lobe_angles),
        np.array(lobes),
        svg,
    )


def tabulate(material: Specimen, layout: Layout = "rgl") -> MeasuredBrdf:
    """What the material's factors reflect, as a table. Textures and transmitted light are left out."""
    return measured_from_native(
        _halation.tabulate(_members(material), _arrays.choice("layout", layout, LAYOUTS))
    )


def evaluate_brdf(material: Specimen, to_eye: ArrayLike, to_light: ArrayLike) -> NDArray[np.float32]:
    """Red, green and blue per steradian. The directions are (..., 3), and are broadcast together."""
    given = _arrays.numbers("to_eye", to_eye), _arrays.numbers("to_light", to_light)
    if any(directions.shape[-1:] != (3,) for directions in given):
        raise ValueError(f"to_eye and to_light must be (..., 3), not {given[0].shape} and {given[1].shape}")
    eyes, lights = np.broadcast_arrays(*given)
    rows = (
        _arrays.floats(name, directions.reshape(-1, 3), ("N", 3), dtype=np.float32)
        for name, directions in (("to_eye", eyes), ("to_light", lights))
    )
    return _halation.evaluate_brdf(_members(material), *rows).reshape(eyes.shape)
