"""Rendering on a Dask cluster. It needs the extra `halation[distributed]`; docs/clusters.md explains it.

with halation.distributed.Cluster("tcp://scheduler:8786") as cluster:
    cluster.render_video("scene.toml", "out.mp4", renderer="path")
"""

import collections
import contextlib
import itertools
import os
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from . import _halation, _shots, _tasks
from ._shots import Model, OnProgress, checked_callback, layer_names
from .camera import Camera
from .errors import FilePath, warn
from .frame import Frame
from .scene import as_scene

try:
    import dask.config
    from distributed import Client, Future
except ImportError as error:
    raise ImportError("halation.distributed needs Dask: pip install 'halation[distributed]'") from error

__all__ = ["Cluster"]

_TASKS_AHEAD = 3  # For each of the workers' threads. It bounds the results that wait in their memory.
_RASTER_RUN = 8  # Frames in one task, if each is too quick to be worth a task of its own.
# Watching itself for a dashboard that is not there takes a twentieth of a small local cluster's time.
_QUIET = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    # It would drop an idle worker's copy of the scene.
    "distributed.scheduler.active-memory-manager.start": False,
}


class Cluster:
    """Dask's workers, as one renderer. Its methods take what the functions of the same names do.

    `scheduler` is an address or a `distributed.Client`. Without one, it starts `workers` processes on this
    machine, by default one for each core, which listen on loopback only.
    """

    def __init__(self, scheduler: Client | str | None = None, *, workers: int | None = None) -> None:
        self._owns_client = not isinstance(scheduler, Client)
        self._defaults: dict[str, Any] = {}
        if scheduler is not None and workers is not None:
            raise TypeError("workers is for a local cluster; a scheduler has its own")
        if scheduler is None:
            cores = len(os.sched_getaffinity(0))
            workers = cores if workers is None else workers
            if workers < 1:
                raise ValueError(f"workers must be at least 1, not {workers}")
            self._defaults["threads"] = max(cores // workers, 1)
            loopback = {
                "host": "127.0.0.1",
                "dashboard_address": None,
                "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            }
            with dask.config.set(_QUIET):
                scheduler = Client(
                    n_workers=workers, threads_per_worker=1, memory_limit=0, set_as_default=False, **loopback
                )
        self.client: Client = (
            scheduler if isinstance(scheduler, Client) else Client(scheduler, set_as_default=False)
        )

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops a local cluster. A client that was given stays open."""
        if self._owns_client:
            self.client.close()

    def render(
        self,
        model: Model,
        camera: Camera | str | int | None = None,
        layers: Iterable[str] | str = (),
        *,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Frame:
        """One path-traced still, whose samples the workers share. They are merged and denoised here."""
        if isinstance(camera, str | int):
            options["camera"], camera = camera, None
        scene, options = as_scene(model), {"renderer": "path", **options}
        parsed = _shots.parse(dict(options), layers, camera)
        job, chosen = self._send(scene, options, parsed.native, camera is not None)
        count = min(2 * self._threads(), -(-chosen.spp // 16))
        shards = self._in_order(
            _tasks.trace_samples, [(job, camera, i + 1, count) for i in range(count)], on_progress
        )
        with tempfile.TemporaryDirectory() as folder:
            shot = _shots.shot(camera, parsed, None, None)
            files = shot.split_samples(Path(folder, "still"), count, None)
            if len([file.write_bytes(part) for part, file in zip(shards, files, strict=False)]) < count:
                raise _halation.Error("the render was stopped")
            with scene._state.lock:
                return Frame(
                    scene._state.tidied().render(shot, parsed.native, True, None), camera, chosen.boxes
                )

    def render_each(
        self,
        models: Iterable[Model],
        layers: Iterable[str] | str = (),
        *,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Iterator[Frame]:
        """Yields a picture of each model in turn. They are read here, a few ahead."""
        models, options = list(models), {**options, "layers": layer_names(layers) or None}
        native = _shots.parse(dict(options), (), None).native
        calls = (
            (_tasks.pack(as_scene(model), {**self._defaults, **options}, native, False),) for model in models
        )
        return _announced(self._in_order(_tasks.render_still, calls, on_progress, len(models)))

    def render_many(
        self,
        model: Model,
        cameras: Iterable[Camera],
        layers: Iterable[str] | str = (),
        *,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Iterator[Frame]:
        """Yields a frame for each camera in turn, all with one exposure."""
        pairs = list(itertools.pairwise([*cameras, None]))
        if not pairs:
            return iter(())
        options["layers"] = layer_names(layers) or None
        job, chosen = self._send(as_scene(model), options, _shots.parse(dict(options), (), None).native, True)
        exposure = self.client.submit(_tasks.meter, job, _shots.next_batch(iter(pairs)), pure=False)
        calls = [(job, run, exposure) for run in _runs(pairs, chosen)]
        return _announced(self._in_order(_tasks.render_cameras, calls, on_progress))

    def render_frames(
        self,
        model: Model,
        camera: str | int | None = None,
        layers: Iterable[str] | str = (),
        *,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Iterator[Frame]:
        """Yields the frames of an animation, a simulation or a turntable."""
        job, chosen, count = self._send_sequence(model, camera, layers, options)
        calls = [(job, run) for run in _runs(range(count), chosen)]
        return _announced(self._in_order(_tasks.render_frames, calls, on_progress))

    def render_video(
        self,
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
        """Writes a video, or numbered pictures as "out/{frame}.png", on this machine. Returns their names."""
        scene = as_scene(model)
        job, chosen, _ = self._send_sequence(scene, camera, layers, options)
        with scene._state.lock:
            reel = _halation.Reel(scene._state.tidied(), Path(file), chosen, bool(skip_existing))
        runs = _runs(reel.wanted(), chosen)
        if reel.is_video():
            for run in self._in_order(
                _tasks.film_frames, [(job, run, Path(file).name) for run in runs], on_progress
            ):
                for color, noticed in run:
                    reel.add(color, noticed)
        else:
            names = reel.pictures()
            calls = [(job, [(number, names[number].name) for number in run], depth_scale) for run in runs]
            for run in self._in_order(_tasks.encode_frames, calls, on_progress):
                for files, noticed in run:
                    reel.add_files(files, noticed)
        written, noticed = reel.finish()
        warn(noticed)
        return written

    def _threads(self) -> int:
        return max(sum(self.client.nthreads().values()), 1)

    def _send(
        self, scene: Any, options: dict[str, Any], native: _halation.Options, own_camera: bool
    ) -> tuple[Future, _halation.Options]:
        """The job, as a task's result: Dask takes it to each worker once, and can make it again."""
        job = _tasks.pack(scene, {**self._defaults, **options}, native, own_camera)
        with scene._state.lock:
            chosen = scene._state.native.with_settings(native, own_camera)
        arrived = self._submit(_tasks.arrive, job)
        # Or the first tasks would all wait for the one worker that has it. It fails if a worker dies
        # meanwhile, and then they fetch it as they need it.
        with contextlib.suppress(ValueError, AssertionError):
            self.client.replicate(arrived)
        return arrived, chosen

    def _send_sequence(
        self, model: Model, camera: str | int | None, layers: Iterable[str] | str, options: dict[str, Any]
    ) -> tuple[Future, _halation.Options, int]:
        scene, native = as_scene(model), _shots.parse_sequence(options, camera, layers)
        job, chosen = self._send(
            scene, {**options, "camera": camera, "layers": layer_names(layers) or None}, native, False
        )
        with scene._state.lock:
            return job, chosen, scene._state.tidied().frame_count(native)

    def _submit(self, task: Callable[..., Any], *arguments: Any, priority: int = 0) -> Future:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Sending large graph"
            )  # Scattered data would die with its workers.
            return self.client.submit(task, *arguments, pure=False, priority=priority)

    def _in_order(
        self,
        task: Callable[..., Any],
        calls: Iterable[tuple[Any, ...]],
        on_progress: OnProgress | None,
        count: int | None = None,
    ) -> Iterator[Any]:
        """Stops early if `on_progress` returns False. Dask drops the tasks whose futures are gone."""
        report, start = checked_callback(on_progress), time.monotonic()
        total = len(calls) if isinstance(calls, Sequence) else count or 1
        remaining, ahead = enumerate(calls), collections.deque[Future]()
        for done in itertools.count(1):
            room = max(_TASKS_AHEAD * self._threads() - len(ahead), 0)
            ahead.extend(
                self._submit(task, *call, priority=-i) for i, call in itertools.islice(remaining, room)
            )
            if not ahead:
                return
            yield ahead.popleft().result()
            if report and report(done / total, (time.monotonic() - start) * (total - done) / done) is False:
                return


def _runs(items: Sequence[Any], options: _halation.Options) -> list[Sequence[Any]]:
    length = _RASTER_RUN if options.rasterizes else 1
    return [items[first : first + length] for first in range(0, len(items), length)]


def _announced(runs: Iterable[list[Frame]]) -> Iterator[Frame]:
    for frame in itertools.chain.from_iterable(runs):
        warn(frame.warnings)
        yield frame
