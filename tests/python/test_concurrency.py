import ctypes
import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import halation as hl
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from trimesh.transformations import translation_matrix

CAMERAS = [hl.Camera.orbit(distance=5, azimuth=17 * step, size=96) for step in range(8)]
ENDLESS = {"renderer": "path", "spp": 10**7, "adaptive": False, "size": 64}


def test_threads_share_a_scene_while_it_changes(ball):
    part = ball.parts[0]
    shapes = [part.vertices, part.vertices / 2]
    expected = []
    for part.vertices in shapes:
        expected.append(hl.render(ball, CAMERAS[0]).linear)

    def work(step):
        part.vertices = shapes[step % 2]
        if step % 7 == 0:
            part.material = hl.Material()
        linear = hl.render(ball, CAMERAS[0]).linear
        return any(np.allclose(linear, picture, atol=1e-3) for picture in expected)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(60)))


def test_children_render_after_a_fork_beside_a_busy_thread(ball, renderer):
    options = renderer | {"spp": 2}
    expected = hl.render(ball, CAMERAS[1], "depth", **options)
    context, done = multiprocessing.get_context("fork"), threading.Event()

    def keep_busy():
        while not done.is_set():
            hl.render(ball, CAMERAS[2], **options)

    def child(results):
        results.put(hl.render(ball, CAMERAS[1], "depth", **options))

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        try:
            for _ in range(3):
                results = context.Queue()
                context.Process(target=child, args=[results], daemon=True).start()
                assert_array_equal(results.get(timeout=60).color, expected.color)
        finally:
            done.set()
    busy.result()


def test_a_fork_waits_for_a_callback_that_makes_a_scene(ball):
    started, forking = threading.Event(), threading.Event()
    os.register_at_fork(before=forking.set)  # The last to be registered runs first.

    def on_progress(done, seconds_left):
        was_forking = forking.is_set()
        started.set()
        hl.Scene()
        return not was_forking

    thread = threading.Thread(target=hl.render, args=[ball], kwargs=ENDLESS | {"on_progress": on_progress})
    with pytest.warns(hl.HalationWarning, match=r"stopped early, with (\d+)( to (?!\1 )\d+)? samples"):
        thread.start()
        started.wait()
        child = multiprocessing.get_context("fork").Process(target=hl.Scene)
        child.start()
        child.join()
        thread.join()
    assert child.exitcode == 0


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes(method, ball):
    expected = [hl.render(ball, camera, "depth") for camera in CAMERAS[:3]]
    with multiprocessing.get_context(method).Pool(2) as pool:
        frames = pool.starmap(hl.render, [(ball, camera, "depth") for camera in CAMERAS[:3]])
    for frame, wanted in zip(frames, expected, strict=True):
        assert_array_equal(frame.linear, wanted.linear)
        assert_array_equal(frame.depth, wanted.depth)


def test_ctrl_c_from_a_thread_that_runs_meanwhile(ball):
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        hl.render(ball, on_progress=lambda done, seconds_left: started.set(), **ENDLESS)
    signal.signal(signal.SIGINT, before)
    assert not hl.render(ball, size=8).blank


def test_the_callback_can_stop_a_render_but_not_touch_its_scene(ball):
    with pytest.warns(hl.HalationWarning, match="stopped early"):
        assert hl.render(ball, on_progress=lambda done, seconds_left: False, **ENDLESS).stopped
    with pytest.raises(RuntimeError, match="during one of its own renders"):
        hl.render(ball, on_progress=lambda done, seconds_left: ball.add_points([[0, 0, 0]]), **ENDLESS)


def test_python_exits_cleanly_under_daemon_threads(model_file):
    program = f"""
import sys, threading, halation as hl
def draw(started, options):
    while True:
        hl.render(sys.argv[1], on_progress=lambda *_: started.set(), **options)
        started.set()
for options in {{"size": 32}}, {ENDLESS}:
    started = threading.Event()
    threading.Thread(target=draw, args=[started, options], daemon=True).start()
    started.wait()
"""
    result = subprocess.run([sys.executable, "-c", program, model_file], capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.fixture
def small_pages():
    """The first byte in a huge page would count for two megabytes."""
    disable_huge_pages = functools.partial(ctypes.CDLL(None).prctl, 41)  # PR_SET_THP_DISABLE
    disable_huge_pages(1, 0, 0, 0)
    yield
    disable_huge_pages(0, 0, 0, 0)


def test_memory_stays_flat(ball, small_pages):
    part, camera = ball.parts[0], hl.Camera.look_at((0, 0, 5), size=32)
    vertices, faces, kept = part.vertices, part.faces, []

    def pages_after(count):
        for step in range(count):
            part.transform = translation_matrix([step / count, 0, 0])
            part.vertices = vertices * (1 + step / count)
            frame = hl.render(ball, camera, ["depth", "id"])
            if step % 10 == 0:
                ball.remove(ball.add_mesh(vertices, faces))
        kept.append(frame)
        return int(Path("/proc/self/statm").read_text().split()[1])

    warm = pages_after(500)
    assert (pages_after(3000) - warm) * os.sysconf("SC_PAGE_SIZE") < 1 << 20
