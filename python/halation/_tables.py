"""From keywords to the tables of a scene file. The library knows their keys, and checks them."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from . import _arrays, _halation
from .errors import MissingFileError, SceneError
from .fibre import Fibre
from .material import PAINTS, Material, encoded_texture, to_native
from .medium import Medium
from .pattern import Pattern

_COLORS = ("colors", *PAINTS)
_HEIGHTS = ("image", "displace")


class Tables:
    """Converts values. Use them inside its `with` block, which also gives the library's errors their types.

    A scene file names images and materials where Python can hand them over, so an image becomes a file that
    lasts as long as the block, and a Material gets a name in `materials`.
    """

    def __init__(self, *, ignore: str = "") -> None:
        self.materials: dict[str, dict[str, Any]] = {}
        self.folder = ""
        self._ignored = ignore
        self._names: dict[tuple[str, int], bytes] = {}  # By key and id.
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self) -> Tables:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._scratch:
            self._scratch.cleanup()
        if kind is _halation.Error:
            missing = str(error).startswith("cannot find the file")
            raise (MissingFileError if missing else SceneError)(str(error)) from None

    def table(self, keys: Mapping[str, Any], owner: str = "") -> dict[str, Any]:
        """A key whose value is None counts as not given."""
        table = {}
        for key, value in keys.items():
            if not isinstance(key, str):
                raise TypeError(f"the keys of {owner} must be text, not {type(key).__name__}")
            if value is None or key == self._ignored:
                continue
            if key in _COLORS and keys.get("kind") != "environment":
                value = _color(key, value)
            if (owner, key) == ("body", "start") and not isinstance(value, str | os.PathLike):
                value = self._file(f"start{id(value)}.npz", _start(value))
            is_texture_file = key == "file" and owner.endswith("_texture")
            is_other_image = key == "file" and owner in ("decal", "patterns")
            kind = owner if is_texture_file else f"{owner}_texture" if is_other_image else key
            table[key] = self._value(kind, value)
        return table

    def _value(self, key: str, value: Any) -> Any:
        if isinstance(value, int | float):
            return value if isinstance(value, bool) else float(value)
        if isinstance(value, str | os.PathLike):
            return os.fsencode(value)
        if isinstance(value, Mapping):
            return self.table(value, key)
        if isinstance(value, Material):
            return self._material(value) if key == "base" else {"base": self._material(value)}
        if isinstance(value, Fibre):
            return vars(value)
        if isinstance(value, Pattern):
            raise TypeError(f"{key} takes a kind or a dict here; a Pattern belongs in a halation.Material")
        if isinstance(value, Medium) or (key in ("grid", "emission_grid") and np.ndim(value) > 2):
            raise TypeError(f"{key} takes a dict here; a Medium and its arrays belong in a halation.Material")
        if key in _HEIGHTS or key.endswith("_texture"):
            return self._image(key, value)
        if isinstance(value, list | tuple | range):
            return [self._value(key, item) for item in value]
        return _arrays.numbers(key, value).tolist()

    def _material(self, material: Material) -> bytes:
        if (known := ("material", id(material))) not in self._names:
            name = f"\0{len(self.materials)}"  # Unlike any that a person would choose.
            self.materials[name] = to_native(material, colored=False, translucent=False)
            self._names[known] = name.encode()
        return self._names[known]

    def _image(self, key: str, image: Any) -> bytes:
        if (known := (key, id(image))) not in self._names:
            content = _heights(key, image) if key in _HEIGHTS else encoded_texture(key, image)
            self._names[known] = bytes(self._file(str(len(self._names)), content))
        return self._names[known]

    def _file(self, name: str, content: bytes) -> Path:
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="halation-")
        self.folder = os.path.realpath(self._scratch.name)
        file = Path(self.folder, name)
        file.write_bytes(content)
        return file


def _color(key: str, value: Any) -> Any:
    """Integers are sRGB, as everywhere in Python."""
    if isinstance(value, str | os.PathLike | Mapping | Material) or (key == "colors" and np.ndim(value) < 2):
        return value
    array = _arrays.numbers(key, value)
    if array.ndim == 0 or array.dtype.kind == "f" or array.shape[-1] != 3:
        return array
    return _arrays.linear_colors(key, array, ("N", 3))[..., :3]


def _start(value: Any) -> bytes:
    """A fluid's points, or its arrays by name, as an .npz file's bytes."""
    named = value if isinstance(value, Mapping) else {"points": value}
    arrays: dict[str, Any] = {}
    for name, given in named.items():
        array = _arrays.numbers(f"start's {name}", given)
        arrays[name] = array if array.dtype.kind == "f" else array.astype(float)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def _heights(key: str, value: Any) -> bytes:
    """As a file's bytes. An image's integers run up to their type's largest; other numbers stay."""
    array = _arrays.pixels(key, value)[..., 0] if hasattr(value, "getbands") else _arrays.numbers(key, value)
    if array.dtype.kind == "u" and array.itemsize <= 2:
        array = array / np.float32(np.iinfo(array.dtype).max)
    file = io.BytesIO()
    np.save(file, _arrays.floats(key, array, ("H", "W"), dtype=np.float32))
    return file.getvalue()
