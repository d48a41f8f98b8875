"""From whatever a caller passes to what the extension takes. Each error names the argument."""

import math
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _halation
from .errors import FilePath, SceneError, existing, warn

Array = NDArray[Any]
Color = ArrayLike | FilePath | Mapping[str, Any]
Shape = tuple[int | str, ...]  # A word stands for any length.
Size = int | tuple[int, int]


def numbers(name: str, value: Any) -> Array:
    if hasattr(value, "detach"):  # A tensor, which may have a gradient or be on another device.
        value = value.detach().cpu()
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of equal length") from error
    if array.dtype.kind not in "biuf":
        found = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {found}")
    return array


def shaped(name: str, value: Any, *shapes: Shape) -> Array:
    array = numbers(name, value)
    for shape in shapes:
        if array.shape == (0,) and len(shape) == 2 and isinstance(shape[0], str):
            return np.empty((0, int(shape[1])), np.int64)
        if len(shape) == array.ndim and all(
            isinstance(wanted, str) or wanted == found
            for wanted, found in zip(shape, array.shape, strict=True)
        ):
            return array
    wanted = " or ".join(str(shape).replace("'", "") for shape in shapes)
    raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")


def packed(array: Array, dtype: DTypeLike) -> Array:
    """In one aligned block, with this machine's byte order."""
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    with np.errstate(over="ignore"):
        return np.array(array, dtype, order="C")


def require(name: str, array: Array, holds: Array, fault: str) -> None:
    if not holds.all():
        where = [int(index) for index in np.unravel_index(holds.argmin(), holds.shape)]
        raise ValueError(f"{name}{where or ''} is {array[tuple(where)]}, {fault}")


def floats(name: str, value: Any, *shapes: Shape, dtype: DTypeLike = np.float64) -> Array:
    array = packed(shaped(name, value, *shapes), dtype)
    require(name, array, np.isfinite(array), "but must be finite")
    return array


def number(name: str, value: Any) -> float:
    """It may be infinite."""
    result = float(shaped(name, value, ()))
    if math.isnan(result):
        raise ValueError(f"{name} is not a number")
    return result


def integer(name: str, value: Any) -> int:
    result = number(name, value)
    if not result.is_integer() or abs(result) >= 2**31:
        raise ValueError(f"{name} must be a 32-bit whole number, not {value}")
    return int(result)


def vector(name: str, value: Any) -> list[float]:
    return list(floats(name, value, (3,), (3, 1), (1, 3)).flat)


def size_of(size: Any) -> tuple[int, int]:
    width, height = np.broadcast_to(shaped("size", size, (), (2,)), 2)
    return integer("size", width), integer("size", height)


def positions(value: Any) -> Array:
    """Single or double precision, whichever loses nothing. The extension checks that they are finite."""
    array = shaped("vertices", value, ("V", 3))
    return packed(array, np.float32 if array.dtype.kind == "f" and array.itemsize <= 4 else np.float64)


def indices(name: str, value: Any, columns: int, vertex_count: int) -> Array:
    array = shaped(name, value, ("N", columns))
    if array.dtype.kind == "b":
        raise TypeError(f"{name} must be integers, not booleans")
    if array.dtype.kind == "f":
        require(name, array, array == np.floor(array), "but must be a whole number")
        array = packed(array, np.float64)
    if array.size and (array.min() < 0 or array.max() >= vertex_count):
        require(name, array, (array >= 0) & (array < vertex_count), f"but there are {vertex_count} vertices")
    return packed(array.view(np.uint32) if array.dtype == np.int32 else array, np.uint32)


def matrix(name: str, value: Any) -> Array:
    """An affine 4 x 4 matrix, which may be given without its last row."""
    array = floats(name, value, (4, 4), (3, 4))
    last_row = [0, 0, 0, 1]
    if len(array) == 4 and array[3].tolist() == last_row:
        return array
    if len(array) == 4 and not np.allclose(array[3], last_row, atol=1e-6):  # As inverting one leaves it.
        raise ValueError(f"{name}'s last row must be 0, 0, 0, 1; is it transposed?")
    return np.vstack([array[:3], last_row])


def read_only(value: Any) -> NDArray[Any]:
    array = np.asarray(value)
    array.flags.writeable = False
    return array


def choice(name: str, value: Any, choices: tuple[str, ...]) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be {'|'.join(choices)}, not {value!r}")
    return choices.index(value)


def with_alpha(colors: Array, opaque: float) -> Array:
    if colors.shape[-1] == 4:
        return colors
    return np.concatenate([colors, np.full_like(colors[..., :1], opaque)], axis=-1)


def is_described(color: Any) -> bool:
    """Whether it is written as in a scene file: {"lab": (50, 20, 0)}, "2700K" or a spectrum's file."""
    if isinstance(color, str | os.PathLike):
        return re.fullmatch(r"[\d.]+ ?k|.*\.csv", os.fsdecode(color), re.IGNORECASE) is not None
    return isinstance(color, Mapping)


def is_written(color: Any) -> bool:
    """Whether it is anything but numbers."""
    return isinstance(color, str) or is_described(color)


def described_color(name: str, color: Any, *, glows: bool = False) -> list[float]:
    """Linear."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, str | os.PathLike):
            return os.fsencode(value)
        return numbers(name, value).astype(float).tolist()

    try:
        linear, warnings = _halation.read_color({name: plain(color)}, name, glows)
    except _halation.Error as error:
        raise SceneError(str(error)) from None
    warn(warnings)
    return linear


def linear_colors(name: str, value: Any, *shapes: Shape) -> Array:
    """RGBA floats. Integers are sRGB, and so is '#RRGGBB'; floats are linear already."""
    if is_described(value):
        value = described_color(name, value)
    elif isinstance(value, str):
        value = {"white": "#FFFFFF", "black": "#000000"}.get(value, value)
        value = re.sub(r"^#(.)(.)(.)$", r"#\1\1\2\2\3\3", value)
        if not re.fullmatch("#[0-9a-fA-F]{6}", value):
            raise ValueError(f"{name} must be numbers or '#RRGGBB', not {value!r}")
        value = np.frombuffer(bytes.fromhex(value[1:]), np.uint8)
    array = shaped(name, value, *shapes, (3,), (4,))
    narrow = array.dtype.kind == "u" and array.itemsize <= 2
    if array.dtype.kind == "f" or (not narrow and array.max(initial=0) <= 1):  # (1, 0, 0) is red.
        hint = "but floats run from 0 to 1; for 0 to 255 use integers"
        require(name, array, (array >= -1e-4) & (array <= 1 + 1e-4), hint)
        return with_alpha(packed(array, np.float32).clip(0, 1), 1)
    white = np.iinfo(array.dtype).max if narrow else 255
    require(name, array, (array >= 0) & (array <= white), f"but integers run from 0 to {white}")
    array = with_alpha(array.astype(np.uint16), white)
    colors: Array = _halation.srgb_table(white)[array]
    colors[..., 3] = array[..., 3] / white
    return packed(colors, np.float32)


def picture(name: str, value: ArrayLike | FilePath) -> Array:
    """(H, W, 4) uint8, from a file, a Pillow image, or an array of grey, RGB or RGBA bytes."""
    if isinstance(value, str | os.PathLike):
        return _halation.load_image(existing(value))
    array = pixels(name, value)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers from 0 to 255, not {array.dtype}")
    if array.dtype.kind == "u" and array.itemsize == 2:
        array = np.rint(array / 257)
    require(name, array, (array >= 0) & (array <= 255), "but must be from 0 to 255")
    return packed(with_alpha(packed(array, np.uint8), 255), np.uint8)


def pixels(name: str, value: Any) -> Array:
    """(H, W, 3) or (H, W, 4)."""
    if hasattr(value, "getbands") and not value.mode.startswith(("I", "F")):  # Pillow's may have a palette.
        value = value.convert("RGBA")
    array = shaped(name, value, ("H", "W"), ("H", "W", 1), ("H", "W", 3), ("H", "W", 4))
    if array.size == 0:
        raise ValueError(f"{name} has no pixels")
    array = np.atleast_3d(array * np.uint8(255) if array.dtype.kind == "b" else array)
    return array.repeat(3, axis=2) if array.shape[2] == 1 else array
