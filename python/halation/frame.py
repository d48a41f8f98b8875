"""Pictures and their layers."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arrays, _halation
from ._past import LinearPromise
from .camera import Camera
from .errors import FilePath, existing, warn

LAYERS = ("depth", "distance", "position", "normal", "uv", "albedo", "id", "triangle", "flow")


class Sighting(NamedTuple):
    """How much of an object shows. A box is (left, top, right, bottom); the last two are just outside it."""

    id: int
    name: str
    box: tuple[int, int, int, int]
    whole_box: tuple[int, int, int, int]
    """As it would be with nothing in front. It stays inside the picture."""
    pixels: int
    whole_pixels: int

    @property
    def visible_fraction(self) -> float:
        return self.pixels / self.whole_pixels


class Frame:
    """One picture, with the layers that were asked for. Rows run from the top.

    A layer is `frame.NAME` or `frame["NAME"]`. It is what one sample at each pixel's centre sees, and is
    never blended. The arrays are the frame's own memory, and no later render touches them.
    """

    depth: NDArray[np.float32]
    """(H, W): along the camera's axis, in the scene's units; 0 for the background."""
    distance: NDArray[np.float32]
    """(H, W): along the ray; 0 for the background."""
    position: NDArray[np.float32]
    """(H, W, 3): in the world."""
    normal: NDArray[np.float32]
    """(H, W, 3): in the world, as it is shaded, on the side that is seen."""
    uv: NDArray[np.float32]
    """(H, W, 2)."""
    albedo: NDArray[np.float32]
    """(H, W, 3): the linear base colour."""
    id: NDArray[np.int32]
    """(H, W): each Part's id; 0 for the background."""
    triangle: NDArray[np.int32]
    """(H, W): a row of the Part's faces; -1 for the background."""
    flow: NDArray[np.float32]
    """(H, W, 2): in pixels, right and down, to where the point is for `flow_pose` and `flow_camera`."""

    def __init__(
        self,
        native: _halation.Frame,
        camera: Camera | None,
        has_boxes: bool,
        promise: LinearPromise | None = None,
    ) -> None:
        self._native = native
        self._camera = camera
        self._promise = promise
        self._boxes = {members[0]: Sighting(*members) for members in native.boxes()} if has_boxes else None
        self.color: NDArray[np.uint8] = native.color()
        """(H, W, 4): tone-mapped sRGB, with straight alpha."""
        self.layers: dict[str, NDArray[Any]] = native.layers()
        self.warnings: list[str] = native.warnings()
        if self.warnings:
            warn(self.warnings)

    @property
    def linear(self) -> NDArray[np.float32]:
        """(H, W, 4): no tone curve, and premultiplied alpha. In nits, unless `exposure` was given."""
        if self._promise:
            self._promise.demand()
        return self._native.linear()

    @property
    def camera(self) -> Camera:
        """As given, or as chosen."""
        return self._camera or Camera(self._native.camera())

    @property
    def boxes(self) -> dict[int, Sighting]:
        """With `boxes=True`: the objects that show, by id."""
        if self._boxes is None:
            raise AttributeError  # Python then asks __getattr__, which says why.
        return self._boxes

    @property
    def exposure(self) -> float:
        """Of `color`, in stops, as given or as metered."""
        return self._native.exposure

    @property
    def spp(self) -> int:
        """The most samples that the path tracer took in a pixel."""
        return self._native.spp

    @property
    def blank(self) -> bool:
        """Whether nothing of the scene shows."""
        return self._native.blank

    @property
    def stopped(self) -> bool:
        """Whether `on_progress` ended it early."""
        return self._native.stopped

    def save(self, file: FilePath, *, depth_scale: float = 1000) -> list[Path]:
        """Writes the picture and every layer, and returns the files' names.

        An .npz or .exr file holds `linear` and the layers. With .png, .jpg and .webp, which hold `color`,
        and .npy, each layer gets a file beside it. A PNG of depth counts `depth_scale` for each unit.
        """
        if self._promise and _halation.needs_linear(Path(file)):
            self._promise.demand()
        files, warnings = self._native.save(Path(file), _arrays.number("depth_scale", depth_scale))
        warn(warnings)
        return files

    def composite(self, photo: ArrayLike | FilePath) -> NDArray[np.uint8]:
        """`color` laid over a photograph of the same size, with no fringe: RGBA if `photo` is, else RGB.

        `photo` is a file, a Pillow image or an array of RGB bytes.
        """
        mixed = _halation.composite(self.color, _arrays.picture("photo", photo))
        has_alpha = not isinstance(photo, str | os.PathLike) and np.shape(photo)[2:] == (4,)
        return mixed if has_alpha else np.ascontiguousarray(mixed[..., :3])

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.layers:
            raise KeyError(f"the frame has no layer {name!r}; render it with layers=[{name!r}]")
        return self.layers[name]

    def __getattr__(self, name: str) -> NDArray[Any]:
        layers: dict[str, NDArray[Any]] = vars(self).get("layers", {})
        if name not in layers:
            how = (
                "render it with boxes=True"
                if name == "boxes"
                else f"for a layer, render it with layers=[{name!r}]"
            )
            raise AttributeError(f"the frame has no {name!r}; {how}")
        return layers[name]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.color, dtype) if copy else np.asarray(self.color, dtype)

    def __repr__(self) -> str:
        return "<Frame {}x{}: {}>".format(*self.camera.size, ", ".join(["color", "linear", *self.layers]))

    def _repr_png_(self) -> bytes:
        return _halation.encode_png(self.color)

    def __reduce__(self) -> tuple[Any, ...]:
        facts = self.exposure, self.spp, self.blank, self.stopped
        members = {"_boxes": self._boxes, "warnings": self.warnings}
        return _unpickle, (self.color, self.linear, self.layers, self.camera, facts), members


def _unpickle(
    color: NDArray[np.uint8],
    linear: NDArray[np.float32],
    layers: dict[str, NDArray[Any]],
    camera: Camera,
    facts: tuple[float, int, bool, bool],
) -> Frame:
    native = _halation.Frame(color, camera._native, *facts)
    native.fill_linear(linear)
    for name, values in layers.items():
        _arrays.shaped(name, values, color.shape[:2], (*color.shape[:2], "N"))
        add = native.add_floats if values.dtype.kind == "f" else native.add_integers
        add(name, np.atleast_3d(values))
    return Frame(native, camera, has_boxes=False)


@dataclass(frozen=True)
class Difference:
    """How far two pictures differ, laid over black and over white."""

    psnr: float
    """In decibels; infinite if they are equal."""
    mean: float
    """Of `delta_e`, as are `p99` and `max`."""
    p99: float
    max: float
    changed_pixels: int
    delta_e: NDArray[np.float32]
    """(H, W): CIEDE2000. About 1 is just noticeable."""
    heat_map: NDArray[np.uint8]
    """(H, W, 4): black at 0, blue at 1, magenta at 4, orange at 9, yellow at 16 and white from 25."""


def diff(a: Frame | ArrayLike | FilePath, b: Frame | ArrayLike | FilePath) -> Difference:
    """Compares two frames, files or arrays. Two arrays of floats are compared as linear light."""
    if isinstance(a, str | os.PathLike) and isinstance(b, str | os.PathLike):
        return Difference(*_halation.diff_files(existing(a), existing(b)))
    if all(np.asarray(picture).dtype.kind == "f" for picture in (a, b)):
        first, second = (_arrays.with_alpha(_arrays.pixels(*named), 1) for named in (("a", a), ("b", b)))
        return Difference(*_halation.diff_linear(_arrays.packed(first, "f4"), _arrays.packed(second, "f4")))
    return Difference(*_halation.diff(_arrays.picture("a", a), _arrays.picture("b", b)))
