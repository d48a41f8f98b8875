"""A scene through time: an animation, a turntable, or both."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import _arrays, _halation
from ._shots import Model, OnProgress, checked_callback, parse_sequence
from .errors import FilePath, warn
from .frame import Frame
from .scene import as_scene


def render_video(
    model: Model,
    file: FilePath,
    camera: str | int | None = None,
    layers: Iterable[str] | str = (),
    *,
    skip_existing: bool = False,
    depth_scale: float = 1000,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> list[Path]:
    """Writes an .mp4, .webm or .gif file, or numbered pictures as "out/{frame}.png". Returns their names.

    The options `animation`, `time`, `duration`, `fps`, `loop` and `turntable` say what it shows; by default
    the first animation, once. One framing and one exposure hold throughout. If it is stopped, the finished
    frames are kept, a video's as NAME.partial.EXT; `skip_existing` resumes. The rest is as in `render`.
    """
    native, state = parse_sequence(options, camera, layers), as_scene(model)._state
    how = _arrays.number("depth_scale", depth_scale), bool(skip_existing), checked_callback(on_progress)
    with state.lock:
        files, warnings = state.tidied().write_video(Path(file), native, *how)
    warn(warnings)
    return files


def render_frames(
    model: Model, camera: str | int | None = None, layers: Iterable[str] | str = (), **options: Any
) -> Iterator[Frame]:
    """Yields the frames that `render_video` would write. Frame n shows the moment `time` + n / `fps`.

    Each is drawn when it is asked for, from a copy of the scene as it is now. Flow leads to the next.
    """
    native, scene = parse_sequence(options, camera, layers), as_scene(model)
    with scene._state.lock:
        own = scene._state.tidied().copy() if scene is model else scene._state.tidied()
    chosen = own.with_settings(native, False)
    frames = _halation.Frames(own, chosen, None)
    return (Frame(frames.render(number), None, chosen.boxes) for number in range(frames.count()))
