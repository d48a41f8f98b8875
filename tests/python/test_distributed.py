import os
import signal

import halation as hl
import numpy as np
import psutil
import pytest
from halation import distributed

# Dask closes its sockets and files in its own time.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)

SPIN = {"turntable": True, "duration": 2, "fps": 10, "size": 32}


@pytest.fixture(scope="module")
def cluster():
    with distributed.Cluster(workers=2) as started:
        yield started


def assert_same(frames, expected):
    frames, expected = list(frames), list(expected)
    assert len(frames) == len(expected) > 0
    for frame, wanted in zip(frames, expected, strict=True):
        assert np.array_equal(frame.color, wanted.color)
        assert np.array_equal(frame.linear, wanted.linear)
        assert frame.layers.keys() == wanted.layers.keys()
        for name, layer in wanted.layers.items():
            assert np.array_equal(frame[name], layer, equal_nan=True)


def contents(files):
    return {file.name: file.read_bytes() for file in files}


def test_a_local_cluster_listens_on_loopback_only(cluster):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = [link for one in processes for link in one.net_connections() if link.status == "LISTEN"]
    assert {link.laddr.ip for link in listening} == {"127.0.0.1"}


def test_frames_come_in_order_with_progress_and_the_bits_of_one_run(cluster, model_file):
    shares = []
    frames = cluster.render_frames(
        model_file, layers="flow", on_progress=lambda done, _: shares.append(done), **SPIN
    )
    assert_same(frames, hl.render_frames(model_file, layers="flow", **SPIN))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_cameras_share_one_metered_exposure(cluster):
    scene = hl.Scene()
    scene.add_shape("torus")
    scene.add_light("point", position=(1, 2, 1), candela=5000)
    cameras = hl.sphere_cameras(scene, 20, size=24)
    expected = list(hl.render_many(scene, cameras, ["depth", "flow"]))
    assert expected[0].exposure != 0
    assert_same(cluster.render_many(scene, cameras, ["depth", "flow"]), expected)


def test_each_model_gets_its_picture(cluster, model_file, ball):
    models = [model_file, ball, model_file]
    assert_same(cluster.render_each(models, size=24), [hl.render(model, size=24) for model in models])


def test_shared_samples_equal_one_run_to_rounding(cluster, model_file):
    options = {"renderer": "path", "size": 24, "spp": 50, "adaptive": "off", "denoise": "off"}
    merged = cluster.render(model_file, layers="depth", **options)
    whole = hl.render(model_file, layers="depth", **options)
    assert merged.spp == 50
    assert np.array_equal(merged.depth, whole.depth)
    np.testing.assert_allclose(merged.linear, whole.linear, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(("name", "layers"), [("a.gif", ()), ("{frame}.jpg", "id"), ("{frame}.exr", "depth")])
def test_files_are_those_of_one_run(cluster, model_file, tmp_path, name, layers):
    whole = hl.render_video(model_file, tmp_path / "whole" / name, layers=layers, **SPIN)
    assert contents(
        cluster.render_video(model_file, tmp_path / "parts" / name, layers=layers, **SPIN)
    ) == contents(whole)


def test_a_stopped_job_keeps_its_frames_and_goes_on(cluster, model_file, tmp_path):
    def stop(*_):
        return False

    assert cluster.render_video(model_file, tmp_path / "a.gif", on_progress=stop, **SPIN) == [
        tmp_path / "a.partial.gif"
    ]
    first = cluster.render_video(model_file, tmp_path / "{frame}.png", on_progress=stop, **SPIN)
    assert 0 < len(first) < 20
    first[0].write_text("kept")
    assert len(cluster.render_video(model_file, tmp_path / "{frame}.png", skip_existing=True, **SPIN)) == 20
    assert first[0].read_text() == "kept"


def test_workers_need_none_of_the_files(cluster, tmp_path, rng):
    hl.render(hl.geometry.Mesh(rng.random((30, 3)), np.arange(30).reshape(10, 3)), size=(32, 16)).save(
        tmp_path / "sky.exr"
    )
    (tmp_path / "a.toml").write_text(
        'render = { env = "sky.exr", env_intensity = 3, background = "env" }\n'
        'object = [{ shape = "sphere", body = "rigid" }]'
    )
    scene = hl.load(tmp_path / "a.toml")
    simulation = hl.Simulation(scene)
    simulation.step(0.5)
    simulation.save(tmp_path / "a.sim")
    scene.use_simulation(tmp_path / "a.sim")
    options = {"duration": 0.3, "fps": 10, "size": 24}
    expected = list(hl.render_frames(scene, **options))
    frames = cluster.render_frames(scene, **options)
    for file in list(tmp_path.iterdir()):
        file.unlink()
    assert_same(frames, expected)


def test_a_workers_error_comes_back_as_it_was(cluster, ball):
    with pytest.raises(hl.Error, match=r"no layer .nonsense"):
        list(cluster.render_frames(ball, layers="nonsense", **SPIN))


def test_a_given_client_stays_open_and_a_killed_worker_loses_no_frame(cluster, model_file):
    options = {**SPIN, "renderer": "path", "spp": 8, "denoise": "off"}
    frames, victim = [], next(iter(cluster.client.run(os.getpid).values()))
    with distributed.Cluster(cluster.client) as borrowed:
        for frame in borrowed.render_frames(model_file, **options):
            frames.append(frame)
            if len(frames) == 5:
                os.kill(victim, signal.SIGKILL)
    assert_same(frames, hl.render_frames(model_file, **options))
    assert cluster.client.status == "running"
