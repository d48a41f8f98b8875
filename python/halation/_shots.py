"""From the arguments that the rendering functions share to what the extension takes."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from . import _halation, _options
from ._halation import Shot, Snapshot
from .camera import Camera, native_camera
from .errors import FilePath
from .scene import Scene

Model = Scene | FilePath | Any
OnProgress = Callable[[float, float], bool | None]


def next_batch(pairs: Iterator[Any]) -> list[tuple[Camera, Camera | None]]:
    """Enough to keep every core busy, within about 16 million pixels."""
    batch, pixels = [], 0
    for pair in itertools.islice(pairs, 8 * (os.cpu_count() or 1)):
        batch.append(pair)
        if (pixels := pixels + math.prod(native_camera("each of cameras", pair[0]).size)) >= 1 << 24:
            break
    return batch


def layer_names(layers: Iterable[str] | str | None) -> tuple[str, ...]:
    if isinstance(layers, str):
        return tuple(map(str.strip, layers.split(","))) if layers else ()
    return () if layers is None else tuple(layers)


def parse(options: dict[str, Any], layers: Iterable[str] | str, camera: Camera | None) -> _options.Parsed:
    if options.get("turntable") or (options.get("duration") is not None and options.get("time") is None):
        raise TypeError(
            "turntable and duration are for sequences; call render_video(model, 'out.mp4', ...), or "
            "render_frames(model, ...)"
        )
    if names := layer_names(layers):
        options["layers"] = names
    if isinstance(camera, Camera) and camera._unposed and options.get("up") is None:
        options["up"] = "-y"
    return _options.parse(options)


def fitted_camera(camera: Camera, parsed: _options.Parsed) -> _halation.Camera:
    native = native_camera("camera", camera)
    if parsed.has_size and parsed.native.size != native.size:
        raise ValueError("size differs from the Camera's own, which is {}x{}".format(*native.size))
    return native


def checked_pose(pose: Snapshot | None) -> Snapshot | None:
    if pose is not None and not isinstance(pose, Snapshot):
        raise TypeError(f"flow_pose must come from Scene.snapshot, but is {type(pose).__name__}")
    return pose


def checked_callback(on_progress: OnProgress | None) -> OnProgress | None:
    if on_progress is not None and not callable(on_progress):
        raise TypeError(f"on_progress must be a function, not {type(on_progress).__name__}")
    return on_progress


def shot(camera: Camera | None, parsed: _options.Parsed, pose: Snapshot | None, then: Camera | None) -> Shot:
    return Shot(
        None if camera is None else fitted_camera(camera, parsed),
        checked_pose(pose),
        None if then is None else native_camera("flow_camera", then),
    )


def parse_sequence(
    options: dict[str, Any], camera: str | int | None, layers: Iterable[str] | str
) -> _halation.Options:
    if not isinstance(camera, str | int | None):
        raise TypeError(
            "camera must be the name or index of one of the scene's; or give eye, target and fov. "
            "With a Camera, call render(scene, camera, time=...) for each frame"
        )
    return _options.parse({**options, "camera": camera, "layers": layer_names(layers) or None}).native
