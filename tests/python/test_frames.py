import gc
import io
import itertools
import json
import pickle
import subprocess
import sys
import weakref

import halation as hl
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.transformations import translation_matrix


def test_keywords_match_the_command_line(model_file, tmp_path):
    flags = "--size 40x30 --eye 3,2.5,4 --env 1,0.5,0.25 --background #FF8000 --line-width 2 --wireframe"
    command = [sys.executable, "-m", "halation", "render", model_file, "-o", tmp_path / "a.png"]
    subprocess.run(command + flags.split(), check=True)
    frame = hl.render(
        model_file,
        size=(40, 30),
        eye=np.array([3, 2.5, 4]),
        env=[1, 0.5, 0.25],
        background=(255, 128, 0),
        line_width=np.float32(2),
        wireframe=True,
        outlines=False,
        fov=None,
    )
    assert_array_equal(frame.color, Image.open(tmp_path / "a.png").convert("RGBA"))


@pytest.mark.parametrize("ballast", [0, 10000])
@pytest.mark.parametrize("ending", ["nothing", "new material", "scene dropped"])
def test_linear_is_of_the_moment_of_rendering(ending, ballast, square, front):
    """The frames are left whichever is smaller: a copy of the scene, or their images."""
    scene = hl.Scene()
    scene.add_points(np.zeros((ballast, 3))).visible = False
    part = scene.add_mesh(*square, material=hl.Material(0.25, unlit=True))
    corner = scene.add_mesh(square[0] / 4 - 1.5, square[1], material=part.material)
    frames = []
    for step in range(6):
        if step % 2:
            part.transform = translation_matrix([step / 8, 0, 0])
        else:
            part.vertices = square[0] * (1 - step / 8)
        corner.visible = step != 3
        frames.append(hl.render(scene, front))
    if ending == "new material":
        part.material = hl.Material(1.0, unlit=True)
    if ending == "scene dropped":
        state = weakref.ref(scene._state)
        del scene, part, corner
        assert state() is None
    drawn = [frame._native.linear() is not None for frame in frames[1:]]
    assert drawn == [ending != "nothing" and ballast > 0] * 5
    for frame in frames:
        assert_allclose(frame.linear, frame.color[..., 3:] / 255 * [0.25, 0.25, 0.25, 1], atol=0.003)
    if ending == "nothing":
        assert_array_equal(hl.render(scene, front).color, frames[-1].color)


def test_a_frame_does_not_remember_more_than_its_linear_image(rng, front):
    scene = hl.Scene()
    cloud = scene.add_points(rng.random((5000, 3)))
    hl.render(scene, front)
    assert hl.render(scene, front)._promise
    cloud.vertices = cloud.vertices / 2
    assert not hl.render(scene, front)._promise


def test_arrays_as_options(ball):
    frame = hl.render(ball, None, np.array(["id", "depth"]), size=8, background=np.uint8([1, 0, 1]))
    assert list(frame.layers) == ["id", "depth"]
    assert frame.color[0, 0].tolist() == [1, 0, 1, 255]


def test_arrays_outlive_their_frame(ball, front):
    frame = hl.render(ball, front, "depth")
    arrays = frame.color, frame.linear, frame.depth
    copies = [array.copy() for array in arrays]
    del frame
    gc.collect()
    hl.render(ball, size=32, layers="depth").linear.fill(7)
    for array, copy in zip(arrays, copies, strict=True):
        assert_array_equal(array, copy)


def test_saving_showing_and_pickling(ball, front, tmp_path):
    hl.render(ball, front)
    frame = hl.render(ball, front, ["depth", "id", "normal"], boxes=True)
    frame.save(tmp_path / "a.npz")
    copy = pickle.loads(pickle.dumps(frame))
    with np.load(tmp_path / "a.npz") as saved:
        for name in ("linear", "depth", "id", "normal"):
            assert_array_equal(saved[name], getattr(copy, name), strict=True)
    assert copy.boxes == frame.boxes
    assert tmp_path / "a.depth.png" in copy.save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.depth.png") as depth:
        assert_allclose(depth, frame.depth * 1000, atol=0.51)
    assert_array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame.color)
    assert hl.diff(frame, tmp_path / "a.png").changed_pixels == 0


def test_a_model_over_its_own_colour_leaves_no_fringe(ball, front):
    ball.parts[0].material = hl.Material((200, 30, 90), unlit=True)
    photo = np.full((32, 32, 3), (200, 30, 90), np.uint8)
    assert_allclose(hl.render(ball, front).composite(photo).astype(int), photo, atol=1)


def test_diff_gives_the_psnr():
    a, b = np.full((4, 4, 3), 100), np.full((4, 4, 3), 110)
    assert hl.diff(a, b).psnr == pytest.approx(20 * np.log10(255 / 10), abs=0.01)
    assert hl.diff(a / 255, a / 255).psnr == np.inf


def test_a_stream_is_lazy_and_matches_single_frames(ball):
    cameras = (hl.Camera.orbit(distance=5, azimuth=step, size=16) for step in itertools.count())
    for frame in itertools.islice(hl.render_many(ball, cameras, "depth"), 0, 150, 20):
        single = hl.render(ball, frame.camera, "depth")
        assert_array_equal(frame.color, single.color)
        assert_array_equal(frame.depth, single.depth)


def test_a_stream_keeps_one_exposure_and_one_fill_light(ball):
    ball.add_light("sun", intensity=1e5)
    lit, shaded = (hl.Camera.look_at((0, 0, z), size=8) for z in (5, -5))
    frames = list(hl.render_many(ball, [shaded] + [lit] * 300 + [shaded] * 300))
    assert frames[0].exposure < -5
    assert_array_equal(frames[-1].color, frames[0].color)
    assert_array_equal(frames[-1].linear, frames[0].linear)


def test_a_stream_flows_to_the_next_camera(ball):
    cameras = [hl.Camera.ortho_at((x, 0, 5), (x, 0, 0), height=4, size=32) for x in (0, 0.5)]
    first, last = hl.render_many(ball, cameras, "flow")
    assert_allclose([first.flow[16, 16], last.flow[16, 16]], [[-4, 0], [0, 0]], atol=1e-3)


def test_a_dataset_reads_back(ball, tmp_path):
    cameras = hl.sphere_cameras(ball, 3, distance=6, size=16)
    hl.render_dataset(ball, cameras, tmp_path, "depth")
    listed = json.loads((tmp_path / "transforms.json").read_text())["frames"]
    read = hl.read_transforms(tmp_path / "transforms.json")
    hl.write_transforms(tmp_path / "again.json", *read)
    again = hl.read_transforms(tmp_path / "again.json")
    for entry, camera, back, picture in zip(listed, cameras, again.cameras, again.pictures, strict=True):
        assert np.linalg.norm(np.array(entry["transform_matrix"])[:3, 3]) == pytest.approx(6, abs=1e-3)
        assert_allclose(back.world_to_camera, camera.world_to_camera, atol=1e-9)
        assert hl.diff(picture, hl.render(ball, camera)).max == 0
