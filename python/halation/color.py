"""Colours on arrays: spaces, differences, spectra, black bodies and white balance. See docs/color.md.

A colour lies along the last axis. One more channel than its space has is alpha, which is carried along.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _halation
from ._options import suggestion
from .errors import FilePath, existing

__all__ = [
    "SPACES",
    "Spectrum",
    "black_body",
    "convert",
    "difference",
    "efficacy",
    "from_spectrum",
    "load_spectrum",
    "white_balance",
]

Floats = NDArray[np.floating[Any]]
SpectrumKind = Literal["emission", "reflectance"]

SPACES: tuple[str, ...] = tuple(_halation.color_spaces)
_INDICES = {name: index for index, name in enumerate(SPACES)}
_SHARES = ("srgb", "linear", "cmy", "cmyk")  # All their channels run from 0 to 1, so integers can hold them.


class Spectrum(NamedTuple):
    nanometres: Floats
    values: Floats


def convert(colors: ArrayLike, source: str, target: str, *, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """From one of SPACES to another, as in convert(image, "srgb", "lab"). Floats are never clipped.

    uint8 and uint16 run up to their largest value, and other sRGB integers to 255, unless all are 0 or 1.
    The result is float32 if the input is that or narrower, and float64 otherwise, unless `dtype` says.
    """
    if dtype is None and source in _INDICES and target in _INDICES:
        ready = _halation.convert_colors(colors, _INDICES[source], _INDICES[target], False)
        if ready is not None:
            return ready
    source, target = _space("source", source), _space("target", target)
    wanted = None if dtype is None else np.dtype(dtype)
    array = _prepared(colors, source, precise=wanted is not None and wanted == np.float64)
    result = _halation.convert_colors(array, _INDICES[source], _INDICES[target], True)
    assert result is not None
    return result if wanted is None else _stored(result, target, wanted)


def difference(first: ArrayLike, second: ArrayLike, space: str) -> Floats:
    """CIEDE2000, in which about 1 is just noticeable. The two are broadcast, and alpha is ignored."""
    a, b = np.broadcast_arrays(
        *(convert(c, space, "lab", dtype=np.float64)[..., :3] for c in (first, second))
    )
    rows = (_arrays.packed(lab.reshape(-1, 3), np.float64) for lab in (a, b))
    differences: Floats = _halation.color_differences(*rows).reshape(a.shape[:-1])[()]
    return differences


def black_body(kelvin: ArrayLike, space: str = "linear") -> Floats:
    """The glow at each temperature, with a luminance of 1. Below about 1900 K it is fitted to the gamut."""
    degrees = _arrays.packed(_arrays.numbers("kelvin", kelvin), np.float64)
    return convert(_halation.black_body_colors(degrees.ravel()).reshape(*degrees.shape, 3), "linear", space)


def load_spectrum(file: FilePath, kind: SpectrumKind, column: str | int | None = None) -> Spectrum:
    """From a CSV file. If it has several columns of values, give the heading of one, or its number from 1."""
    read = _halation.load_spectrum(existing(file), _glows(kind), "" if column is None else str(column))
    return Spectrum(np.array(read[0]), np.array(read[1]))


def from_spectrum(nanometres: ArrayLike, values: ArrayLike, kind: SpectrumKind, space: str = "xyz") -> Floats:
    """What the CIE 1931 observer sees. `values` may be any number of spectra, along its last axis.

    An emission in watts for each nanometre gives a Y in lumens. A reflectance is lit by D65.
    """
    wavelengths, spectra = _ascending(nanometres, values)
    if not _glows(kind) and _is_narrow(spectra.dtype):
        raise TypeError(
            f"a reflectance must be floats from 0 to 1, since {spectra.dtype} has no agreed scale"
        )
    weights = _halation.xyz_weights(wavelengths, _glows(kind))
    return convert(spectra @ weights.astype(np.result_type(spectra, np.float32)), "xyz", space)


def efficacy(light: float | tuple[ArrayLike, ArrayLike]) -> float:
    """Lumens for each watt that is radiated, at a temperature in kelvin or with a Spectrum."""
    if not isinstance(light, tuple | list):
        return _halation.black_body_efficacy(_arrays.number("kelvin", light))
    wavelengths, values = _ascending(*light)
    return _halation.spectrum_efficacy(
        wavelengths.tolist(), _arrays.floats("values", values, ("N",)).tolist()
    )


def white_balance(colors: ArrayLike, white: float | _arrays.Color, space: str) -> NDArray[Any]:
    """Makes the light `white` neutral, by Bradford's transform. uint8 and uint16 keep their type.

    `white` is in kelvin, or a colour in `space` such as a grey card's pixel, or a scene file's colour.
    """
    if _arrays.is_written(white):
        linear_white = _arrays.described_color("white", white, glows=True)
    elif np.ndim(numbers := _arrays.numbers("white", white)) == 0:
        linear_white = black_body(numbers).tolist()
    else:
        linear_white = _arrays.vector("white", convert(numbers, space, "linear")[..., :3])
    array = _arrays.numbers("colors", colors)
    linear = convert(array, space, "linear")
    columns = np.array(_halation.white_balance_matrix(linear_white), linear.dtype)
    linear[..., :3] = linear[..., :3] @ columns
    return convert(linear, "linear", space, dtype=array.dtype if _is_narrow(array.dtype) else None)


def _space(name: str, value: str) -> str:
    if (space := str(value).lower()) not in _INDICES:
        hint = "; sRGB is 'srgb', and linear RGB 'linear'" if space == "rgb" else suggestion(space, SPACES)
        raise ValueError(f"{name} must be {'|'.join(SPACES)}, not {value!r}{hint}")
    return space


def _glows(kind: str) -> bool:
    return _arrays.choice("kind", kind, ("emission", "reflectance")) == 0


def _is_narrow(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "u" and dtype.itemsize <= 2


def _prepared(colors: Any, space: str, *, precise: bool) -> NDArray[Any]:
    """Packed floats, or bytes."""
    array = _arrays.numbers("colors", colors)
    channels = 4 if space == "cmyk" else 3
    if array.shape[-1:] not in ((channels,), (channels + 1,)):
        shapes = f"(..., {channels}), or (..., {channels + 1}) with alpha"
        raise ValueError(f"colors in {space} must have shape {shapes}, not {array.shape}")
    is_narrow = _is_narrow(array.dtype)
    real = (
        np.float32
        if (is_narrow or (array.dtype.kind == "f" and array.itemsize <= 4)) and not precise
        else np.float64
    )
    if is_narrow and space not in _SHARES:
        raise TypeError(
            f"colors in {space} must be floats, since programs differ on what {array.dtype} means there"
        )
    if array.dtype == np.uint8 and not precise:
        return _arrays.packed(array, np.uint8)
    if is_narrow:
        array = array / real(np.iinfo(array.dtype).max)
    elif space == "srgb" and array.dtype.kind in "iu" and array.max(initial=0) > 1:
        _arrays.require("colors", array, (array >= 0) & (array <= 255), "but integers run from 0 to 255")
        array = array / 255
    return _arrays.packed(array, real)


def _stored(colors: NDArray[Any], space: str, dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind == "f":
        return colors.astype(dtype, copy=False)
    if not _is_narrow(dtype) or space not in _SHARES:
        raise TypeError(
            f"dtype must be a float, or uint8 or uint16 for {', '.join(_SHARES)}; not {dtype} for {space}"
        )
    np.fmin(np.fmax(colors, 0, out=colors), 1, out=colors)  # These also turn NaN into 0.
    colors *= np.iinfo(dtype).max
    np.rint(colors, out=colors)
    return colors.astype(dtype)


def _ascending(nanometres: ArrayLike, values: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    wavelengths, spectra = _arrays.floats("nanometres", nanometres, ("N",)), _arrays.numbers("values", values)
    if spectra.shape[-1:] != wavelengths.shape:
        raise ValueError(f"values must have shape (..., {len(wavelengths)}), not {spectra.shape}")
    if len(wavelengths) and (wavelengths.max() <= 360 or wavelengths.min() >= 830):
        raise ValueError(
            f"nanometres run from {wavelengths.min():g} to {wavelengths.max():g}, and miss the visible"
        )
    if len(wavelengths) and wavelengths[0] > wavelengths[-1]:
        return wavelengths[::-1].copy(), spectra[..., ::-1]
    return wavelengths, spectra
