"""What halation.distributed sends to workers, and what they do with it."""

import collections
import os
import pickle
import tempfile
import threading
import uuid
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _halation, _options, _shots, rendering
from .camera import Camera
from .errors import HalationWarning
from .frame import Frame
from .scene import Scene

_MOST_OPEN = 2  # Jobs whose scenes a worker keeps prepared.

Pair = tuple[Camera, Camera | None]  # A camera, and the next.


@dataclass
class Job:
    """All that a worker needs, with no disk in common."""

    scene: bytes
    options: dict[str, Any]
    files: dict[str, tuple[str, dict[str, bytes]]]
    """For "env", "lens" and "simulation": the name that it gives, and the files that are read for it."""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


def pack(scene: Scene, options: dict[str, Any], native: _halation.Options, own_camera: bool) -> Job:
    with scene._state.lock:
        named = scene._state.native.files_to_read(scene._state.native.with_settings(native, own_camera))
    files = {
        option: (path.name, {os.path.relpath(part, path.parent): part.read_bytes() for part in parts})
        for option, path, parts in named
    }
    return Job(pickle.dumps(scene), options, files)


def arrive(job: Job) -> Job:
    return job


class _Workshop:
    """A job's scene on one worker, which stays prepared from one task to the next."""

    def __init__(self, job: Job) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="halation-")
        self.scene: Scene = pickle.loads(job.scene)
        self.native, self.options = self.scene._state.tidied(), dict(job.options)
        for option, (name, parts) in job.files.items():
            folder = Path(self._folder.name, option)
            for part, content in parts.items():
                (folder / part).parent.mkdir(parents=True, exist_ok=True)
                (folder / part).write_bytes(content)
            self.native.relocate(option, folder / name)
            if self.options.get(option) is not None:
                self.options[option] = folder / name
        self._frames: _halation.Frames | None = None

    def close(self) -> None:
        self._folder.cleanup()

    def frame(self, number: int, output: str | None = None) -> Frame:
        """As it is drawn for a file with that name."""
        chosen = self.native.with_settings(_options.parse(self.options).native, False)
        if self._frames is None:
            self._frames = _halation.Frames(self.native, chosen, None if output is None else Path(output))
        return Frame(self._frames.render(number), None, chosen.boxes)

    def shoot(self, pairs: Sequence[Pair], exposure: float | None, wanted: int) -> list[Frame]:
        parsed = _shots.parse(dict(self.options), (), pairs[0][0])
        chosen = self.native.with_settings(parsed.native, True)
        shots = [
            _shots.shot(now, parsed, None, (then or now) if "flow" in chosen.layers else None)
            for now, then in pairs
        ]
        shots[0].metered_exposure = exposure
        for shot in shots[wanted:]:
            shot.skip = True
        frames = self.native.render_many(shots, parsed.native)
        return [Frame(frame, camera, chosen.boxes) for frame, (camera, _) in zip(frames, pairs, strict=False)]


_open: collections.OrderedDict[str, _Workshop] = collections.OrderedDict()
_lock = threading.Lock()  # One task at a time, as each uses all of the worker's cores.


@contextmanager
def _opened(job: Job) -> Iterator[_Workshop]:
    with _lock, warnings.catch_warnings():
        warnings.simplefilter("ignore", HalationWarning)  # They go back with the frames.
        if job.key not in _open:
            _open[job.key] = _Workshop(job)
        _open.move_to_end(job.key)
        while len(_open) > _MOST_OPEN:
            _open.popitem(last=False)[1].close()
        yield _open[job.key]


def render_still(job: Job) -> list[Frame]:
    with _opened(job) as shop:
        frame = rendering.render(shop.scene, **shop.options)
        _ = frame.linear  # It may have been put off.
        return [frame]


def trace_samples(job: Job, camera: Camera | None, index: int, count: int) -> bytes:
    with _opened(job) as shop, tempfile.TemporaryDirectory() as folder:
        parsed = _shots.parse(dict(shop.options), (), camera)
        shot = _shots.shot(camera, parsed, None, None)
        file = shot.split_samples(Path(folder, "still"), count, index)[index - 1]
        shop.native.render(shot, parsed.native, True, None)
        return file.read_bytes()


def meter(job: Job, pairs: Sequence[Pair]) -> float:
    with _opened(job) as shop:
        return shop.shoot(pairs, None, 1)[0].exposure


def render_cameras(job: Job, pairs: Sequence[Pair], exposure: float) -> list[Frame]:
    with _opened(job) as shop:
        return shop.shoot(pairs, exposure, len(pairs))


def render_frames(job: Job, numbers: Sequence[int]) -> list[Frame]:
    with _opened(job) as shop:
        return [shop.frame(number) for number in numbers]


def film_frames(job: Job, numbers: Sequence[int], video: str) -> list[tuple[NDArray[np.uint8], list[str]]]:
    with _opened(job) as shop:
        frames = (shop.frame(number, video) for number in numbers)
        return [(frame.color, frame.warnings) for frame in frames]


def encode_frames(
    job: Job, names: Sequence[tuple[int, str]], depth_scale: float
) -> list[tuple[list[bytes], list[str]]]:
    """For each frame: its picture and its layers' files, and its warnings."""
    with _opened(job) as shop, tempfile.TemporaryDirectory() as folder:
        encoded = []
        for number, name in names:
            frame = shop.frame(number, name)
            files, noticed = frame._native.save(Path(folder, name), depth_scale)
            encoded.append(([file.read_bytes() for file in files], frame.warnings + noticed))
        return encoded
