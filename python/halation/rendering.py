"""From scenes to frames."""

import itertools
import math
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from . import _options, _shots
from ._halation import Snapshot
from ._past import LinearPromise
from ._shots import Model, OnProgress, checked_callback, layer_names
from .camera import Camera
from .errors import warn
from .frame import Frame
from .scene import as_scene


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
    parsed = _shots.parse(options, layers, camera)
    shot = _shots.shot(camera, parsed, flow_pose, flow_camera)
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
    given, state = _shots.parse(dict(options), names, None), as_scene(model)._state
    with state.lock:
        chosen = state.native.with_settings(given.native, True)  # A mistake is raised here, not at a frame.
    to_next = flow_pose is None and "flow" in chosen.layers

    def stream() -> Iterator[Frame]:
        pairs = itertools.pairwise(itertools.chain(cameras, [None]))
        metered = None
        while batch := _shots.next_batch(pairs):
            parsed = _shots.parse(dict(options), names, batch[0][0])
            shots = [
                _shots.shot(now, parsed, flow_pose, (then or now) if to_next else None) for now, then in batch
            ]
            shots[0].metered_exposure = metered
            with state.lock:
                frames = state.tidied().render_many(shots, parsed.native)
            metered = frames[0].exposure
            for camera, _ in batch:
                yield Frame(frames.pop(0), camera, chosen.boxes)

    return stream()
