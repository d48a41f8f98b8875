"""From scenes to frames."""

import itertools
import math
import os
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _arrays, _halation, _options
from ._arrays import Size
from ._halation import Shot, Snapshot
from ._past import LinearPromise
from .camera import Camera, native_camera
from .errors import FilePath, existing, warn
from .frame import Frame
from .scene import Scene, as_scene

Model = Scene | FilePath | Any
OnProgress = Callable[[float, float], bool | None]


def render(
    model: Model,
    camera: Camera | str | int | None = None,
    layers: Iterable[str] | str = (),
    *,
    flow_pose: Snapshot | None = None,
    flow_camera: Camera | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Frame:
    """Draws a Scene, a file, a Mesh or a trimesh object.

    `camera` is a Camera, the name or index of one of the file's, or "auto"; by default the file's first,
    or else a framed view. `layers` names what Frame lists, or vertex attributes. The flow layer leads to the
    Scene.snapshot `flow_pose`, as `flow_camera` sees it; each that is missing stays as it is.
    The path tracer calls `on_progress(done, seconds_left)` a few times a second; returning False stops it.

    Every render option of the command line is a keyword, with _ for -. Give X,Y,Z and WxH as tuples.
    Keywords win over the [render] table of a scene file.

    """
    if isinstance(camera, str | int):
        options["camera"], camera = camera, None
    if (flow_pose is not None or flow_camera is not None) and "flow" not in (layers := layer_names(layers)):
        layers = (*layers, "flow")
    parsed = _parse(options, layers, camera)
    shot = _shot(camera, parsed, flow_pose, flow_camera)
    scene = as_scene(model)
    state = scene._state
    with state.lock:
        chosen = state.native.with_settings(parsed.native, camera is not None)
        pixels = math.prod(chosen.size if camera is None else camera._native.size)
        later = state.past.defers(pixels) and chosen.repeatable
        native = state.tidied().render(shot, parsed.native, not later, checked_callback(on_progress))
        promise = LinearPromise(native, pixels, state.past, shot, parsed.native) if later else None
    frame = Frame(native, camera, chosen.boxes, promise)
    if native.blank:
        frame.warnings.append(
            "nothing of the scene shows; is the camera facing it, with the axes that you meant?"
        )
        warn(frame.warnings[-1:])
    return frame


render.__doc__ = (render.__doc__ or "").rstrip(" ") + textwrap.indent(_options.help_text(), "    ")


def render_many(
    model: Model,
    cameras: Iterable[Camera],
    layers: Iterable[str] | str = (),
    *,
    flow_pose: Snapshot | None = None,
    **options: Any,
) -> Iterator[Frame]:
    """Yields a frame for each camera in turn, all with the exposure that the first few call for.

    The frames are drawn side by side, a few ahead, so memory stays bounded however many cameras there are.
    The scene should not change meanwhile. Without `flow_pose`, the flow layer leads to the next camera, and
    the last one's is 0. The rest is as in `render`.
    """
    names = layer_names(layers)
    given, state = _parse(dict(options), names, None), as_scene(model)._state
    with state.lock:
        chosen = state.native.with_settings(given.native, True)  # A mistake is raised here, not at a frame.
    to_next = flow_pose is None and "flow" in chosen.layers

    def stream() -> Iterator[Frame]:
        pairs = itertools.pairwise(itertools.chain(cameras, [None]))
        metered = None
        while batch := _batch(pairs):
            parsed = _parse(dict(options), names, batch[0][0])
            shots = [_shot(now, parsed, flow_pose, (then or now) if to_next else None) for now, then in batch]
            shots[0].metered_exposure = metered
            with state.lock:
                frames = state.tidied().render_many(shots, parsed.native)
            metered = frames[0].exposure
            for camera, _ in batch:
                yield Frame(frames.pop(0), camera, chosen.boxes)

    return stream()


def _batch(pairs: Iterator[Any]) -> list[tuple[Camera, Camera | None]]:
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


def _parse(options: dict[str, Any], layers: Iterable[str] | str, camera: Camera | None) -> _options.Parsed:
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


def _viewpoint(camera: Camera, parsed: _options.Parsed) -> _halation.Viewpoint:
    viewpoint = native_camera("camera", camera)
    if parsed.has_size and parsed.native.size != viewpoint.size:
        raise ValueError("size differs from the Camera's own, which is {}x{}".format(*viewpoint.size))
    return viewpoint


def _pose(pose: Snapshot | None) -> Snapshot | None:
    if pose is not None and not isinstance(pose, Snapshot):
        raise TypeError(f"flow_pose must come from Scene.snapshot, but is {type(pose).__name__}")
    return pose


def checked_callback(on_progress: OnProgress | None) -> OnProgress | None:
    if on_progress is not None and not callable(on_progress):
        raise TypeError(f"on_progress must be a function, not {type(on_progress).__name__}")
    return on_progress


def _shot(camera: Camera | None, parsed: _options.Parsed, pose: Snapshot | None, then: Camera | None) -> Shot:
    return Shot(
        None if camera is None else _viewpoint(camera, parsed),
        _pose(pose),
        None if then is None else native_camera("flow_camera", then),
    )


def sphere_cameras(
    model: Model,
    count: int = 100,
    *,
    hemisphere: bool = False,
    distance: float | None = None,
    seed: int | None = None,
    **options: Any,
) -> list[Camera]:
    """Level cameras, spread evenly around a scene, that look at its middle.

    By default they are as near as they can be with all of it in view. Each `seed` gives another set.
    Of the render options, it heeds size, fov, ortho, target, up, show and hide.
    """
    sphere = (
        _arrays.integer("count", count),
        bool(hemisphere),
        None if distance is None else _arrays.number("distance", distance),
        None if seed is None else _arrays.integer("seed", seed),
    )
    native, state = _options.parse(options).native, as_scene(model)._state
    with state.lock:
        return [Camera(viewpoint) for viewpoint in state.tidied().sphere(*sphere, native)]


def render_dataset(
    model: Model,
    cameras: Iterable[Camera],
    folder: FilePath,
    layers: Iterable[str] | str = (),
    *,
    format: str = "png",
    depth_scale: float = 1000,
    flow_pose: Snapshot | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> list[Path]:
    """Writes 0000.png, 0001.png and so on with their layers, then transforms.json, and returns their names.

    With `boxes=True` it also writes boxes.json. `format` and `depth_scale` are as in Frame.save, and the rest
    as in `render`. Without `flow_pose`, the flow layer leads to the next camera.
    """
    cameras = list(cameras)
    parsed = _parse(options, layers, cameras[0] if cameras else None)
    viewpoints = [_viewpoint(camera, parsed) for camera in cameras]
    how = format, _arrays.number("depth_scale", depth_scale), _pose(flow_pose), checked_callback(on_progress)
    state = as_scene(model)._state
    with state.lock:
        files, warnings = state.tidied().write_dataset(viewpoints, Path(folder), parsed.native, *how)
    warn(warnings)
    return files


class Transforms(NamedTuple):
    """What a NeRF-style transforms.json holds. Each list of files has one for each camera, or is empty."""

    cameras: list[Camera]
    pictures: list[Path]
    depth_maps: list[Path]
    depth_scale: float
    """What those count for each unit of the scene."""


def read_transforms(file: FilePath, size: Size | None = None) -> Transforms:
    """Reads it as NeRF's Blender sets, instant-ngp and nerfstudio write it. `size` scales the cameras."""
    viewpoints, pictures, depth_maps, depth_scale = _halation.read_transforms(
        existing(file), None if size is None else _arrays.size_of(size)
    )
    return Transforms([Camera(viewpoint) for viewpoint in viewpoints], pictures, depth_maps, depth_scale)


def write_transforms(
    file: FilePath,
    cameras: Iterable[Camera],
    pictures: Sequence[FilePath] = (),
    depth_maps: Sequence[FilePath] = (),
    depth_scale: float = 1000,
) -> None:
    """Writes a NeRF-style transforms.json. The files' names start from the working folder, as any do."""
    viewpoints = [native_camera("each of cameras", camera) for camera in cameras]
    files = list(map(Path, pictures)), list(map(Path, depth_maps))
    _halation.write_transforms(viewpoints, *files, _arrays.number("depth_scale", depth_scale), Path(file))
