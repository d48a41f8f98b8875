"""Images as the bytes of files, which is how a scene keeps them."""

from __future__ import annotations

import io
import os
from typing import Any

import numpy as np

from . import _arrays, _halation
from .errors import existing


def encoded(name: str, image: Any, *, grey_is_alpha: bool = False, hdr: bool = False) -> bytes:
    """With `hdr`, floats may pass 1."""
    if isinstance(image, bytes):
        return image
    if isinstance(image, str | os.PathLike):
        return existing(image).read_bytes()
    array = _arrays.pixels(name, image)
    if grey_is_alpha and np.shape(image)[2:] in ((), (1,)) and getattr(image, "mode", "L") != "P":
        array = array[..., [0, 0, 0, 0]]
    if name == "bump_texture" and array.dtype == np.uint16:  # Heights need all their bits.
        array = array / np.float32(65535)
    if array.dtype.kind != "f":
        return _halation.encode_png(_arrays.picture(name, array))
    if hdr:
        _arrays.require(
            name, array, (array >= -1e-4) & (array < np.inf), "but must be finite and not negative"
        )
    else:
        _arrays.require(name, array, (array >= -1e-4) & (array <= 1 + 1e-4), "but floats run from 0 to 1")
    file = io.BytesIO()
    np.save(file, _arrays.packed(array, np.float32))
    return file.getvalue()
