"""Pictures from many cameras, with a NeRF-style transforms.json."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _arrays, _halation, _options, _shots
from ._arrays import Size
from ._halation import Snapshot
from ._shots import Model, OnProgress, checked_callback
from .camera import Camera, native_camera
from .errors import FilePath, existing, warn
from .scene import as_scene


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
        return [Camera(camera) for camera in state.tidied().sphere(*sphere, native)]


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
    parsed = _shots.parse(options, layers, cameras[0] if cameras else None)
    natives = [_shots.fitted_camera(camera, parsed) for camera in cameras]
    how = (
        format,
        _arrays.number("depth_scale", depth_scale),
        _shots.checked_pose(flow_pose),
        checked_callback(on_progress),
    )
    state = as_scene(model)._state
    with state.lock:
        files, warnings = state.tidied().write_dataset(natives, Path(folder), parsed.native, *how)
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
    natives, pictures, depth_maps, depth_scale = _halation.read_transforms(
        existing(file), None if size is None else _arrays.size_of(size)
    )
    return Transforms([Camera(camera) for camera in natives], pictures, depth_maps, depth_scale)


def write_transforms(
    file: FilePath,
    cameras: Iterable[Camera],
    pictures: Sequence[FilePath] = (),
    depth_maps: Sequence[FilePath] = (),
    depth_scale: float = 1000,
) -> None:
    """Writes a NeRF-style transforms.json. The files' names start from the working folder, as any do."""
    natives = [native_camera("each of cameras", camera) for camera in cameras]
    files = list(map(Path, pictures)), list(map(Path, depth_maps))
    _halation.write_transforms(natives, *files, _arrays.number("depth_scale", depth_scale), Path(file))
