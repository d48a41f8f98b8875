"""Pictures whose focus, aperture and viewpoint are chosen after they were taken."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _halation, _options, _shots
from ._shots import Model, OnProgress, checked_callback
from .camera import Camera
from .errors import FilePath, existing, warn
from .frame import Frame
from .scene import as_scene

_OPTIONS = _options.table(_halation.describe_refocus_options())


class LightField:
    """A grid of pinhole views across a camera's aperture, in rows from the top and columns from the left.

    `camera` is the view from the middle. `aperture`, its diameter, and `focus` are in the scene's units, and
    `focal_length` in millimetres. If `stopped`, the later views are empty.
    """

    def __init__(self, native: _halation.LightField) -> None:
        self._native = native
        self.camera = Camera(native.camera())
        self.aperture, self.focus, self.stopped = native.aperture, native.focus, native.stopped
        self.focal_length, self.f_number = native.focal_length, native.f_number
        self.linear: NDArray[np.float32] = native.linear()
        """(rows, columns, H, W, 4): each view as Frame.linear."""
        self.depth: NDArray[np.float32] = native.depth()
        """(rows, columns, H, W): each as Frame.depth."""

    def save(self, file: FilePath) -> None:
        """Writes an .npz file, for `load_light_field`, `halation refocus` or `numpy.load`."""
        self._native.save(Path(file))

    def __repr__(self) -> str:
        return "<LightField {1}x{0} views of {3}x{2}>".format(*self.depth.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(),), {"stopped": self.stopped}


def _unpickle(data: bytes) -> LightField:
    return LightField(_halation.LightField.from_bytes(data))


def load_light_field(file: FilePath) -> LightField:
    """Reads what `LightField.save` and `halation render --light-field` write."""
    return LightField(_halation.LightField.load(existing(file)))


def render_light_field(
    model: Model,
    camera: Camera | str | int | None = None,
    *,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> LightField:
    """Draws `light_field=5` views a side across the aperture of `f_number=2`. The rest is as in `render`."""
    if isinstance(camera, str | int):
        options["camera"], camera = camera, None
    parsed = _shots.parse(options, options.pop("layers", ()), camera)
    native_camera = None if camera is None else _shots.fitted_camera(camera, parsed)
    state = as_scene(model)._state
    with state.lock:
        native = state.tidied().render_light_field(
            parsed.native, native_camera, checked_callback(on_progress)
        )
    warn(native.warnings())
    return LightField(native)


def refocus(light_field: LightField | FilePath, **options: Any) -> Frame:
    """Takes a picture from a light field, or its file.

    The options are those of `halation refocus --help`, such as `focus=2.5`, `focus=(x, y)` for what a pixel
    shows, `f_number=4`, `blades=6` and `shift=(0.5, 0)`.
    """
    native = _options.filled(_halation.RefocusOptions(), "refocus", _OPTIONS, options)
    field = light_field if isinstance(light_field, LightField) else load_light_field(light_field)
    return Frame(field._native.refocus(native), None, has_boxes=False)
