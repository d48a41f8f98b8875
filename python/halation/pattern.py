"""Solid textures."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _images
from ._arrays import Color
from .errors import FilePath

Kind = Literal["gradient", "checker", "noise", "clouds", "marble", "wood", "volume"]
Target = Literal["color", "emission", "roughness", "metallic", "bump"]
Space = Literal["object", "world", "uv"]


class Pattern:
    """A number at each point of space, which a ramp turns into a colour. That multiplies the `target`.

    `ramp` is a list of evenly spaced colours, or a dict from numbers between 0 and 1 to colours. A "volume"
    needs an `image`: a (D, H, W) or (D, H, W, 3) array, or an image of `slices`, one below the other.
    The other words are those of docs/textures.md.
    """

    __slots__ = ("_members",)
    _members: tuple[Any, ...]

    def __init__(
        self,
        kind: Kind,
        *,
        target: Target = "color",
        ramp: Sequence[Color] | Mapping[float, Color] = (),
        space: Space = "object",
        size: ArrayLike = 1,
        position: ArrayLike = (0, 0, 0),
        axis: ArrayLike = (0, 1, 0),
        velocity: ArrayLike = (0, 0, 0),
        turbulence: float = 1,
        octaves: int = 4,
        seed: int = 0,
        image: ArrayLike | FilePath | None = None,
        slices: int = 0,
    ) -> None:
        if (kind == "volume") != (image is not None):
            raise TypeError("a volume needs an image, and no other kind takes one")
        if not 0 <= _arrays.integer("seed", seed) < 2**32:
            raise ValueError("seed must be from 0 to 4294967295")
        if image is not None and slices == 0 and _is_stack(image):
            stack = np.asarray(image)
            image, slices = stack.reshape(-1, *stack.shape[2:]), len(stack)
        self._members = (
            _arrays.choice("kind", kind, get_args(Kind)),
            _arrays.choice("target", target, get_args(Target)),
            _arrays.choice("space", space, get_args(Space)),
            _vector("size", np.full(3, size) if np.ndim(size) == 0 else size),
            _vector("position", position),
            _vector("axis", axis),
            _vector("velocity", velocity),
            _arrays.number("turbulence", turbulence),
            _arrays.integer("octaves", octaves),
            int(seed),
            _stops(ramp),
            None if image is None else _images.encoded("image", image),
            _arrays.integer("slices", slices),
        )

    @property
    def kind(self) -> str:
        return str(get_args(Kind)[self._members[0]])

    @property
    def target(self) -> str:
        return str(get_args(Target)[self._members[1]])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._members == other._members

    def __hash__(self) -> int:
        return hash(self._members[:3])

    def __repr__(self) -> str:
        return f"<Pattern of {self.kind} for {self.target}>"


def _is_stack(image: Any) -> bool:
    is_picture = isinstance(image, str | bytes | os.PathLike) or hasattr(image, "getbands")
    return not is_picture and np.ndim(image) >= 3


def _vector(name: str, value: ArrayLike) -> list[float]:
    return [float(x) for x in _arrays.floats(name, value, (3,), dtype=np.float32)]


def _stops(ramp: Sequence[Color] | Mapping[float, Color]) -> list[tuple[float, list[float]]]:
    if isinstance(ramp, str) or len(ramp) == 1:
        raise ValueError("ramp needs at least two colours")
    stops = (
        ramp.items() if isinstance(ramp, Mapping) else zip(np.linspace(0, 1, len(ramp)), ramp, strict=True)
    )
    return [(float(np.float32(at)), _stop_color(color)) for at, color in stops]


def _stop_color(color: Any) -> list[float]:
    """Floats may pass 1 here, for a glow."""
    if _arrays.is_described(color):
        return _vector("ramp", _arrays.described_color("ramp", color))
    if not isinstance(color, str) and np.ndim(color) == 0:
        color = [color] * 3
    if not isinstance(color, str) and np.asarray(color).dtype.kind == "f":
        return _vector("ramp", color)
    return _vector("ramp", _arrays.linear_colors("ramp", color)[:3])


def as_patterns(value: Any) -> tuple[Pattern, ...]:
    """From a pattern or a kind, or a list of those."""
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(item if isinstance(item, Pattern) else Pattern(item) for item in items)


def pattern_from_native(members: tuple[Any, ...]) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._members = members
    return pattern
