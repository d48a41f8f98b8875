import io
import json
import pickle
import re

import halation as hl
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from test_models import uri
from trimesh.transformations import rotation_matrix, translation_matrix

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])
SLIDE = [{"time": 0, "position": (0, 0, 0)}, {"time": 2, "position": (1, 0, 0)}]
PLANAR = [{"name": "shoulder", "axis": (0, 0, 1)}, {"name": "elbow", "axis": (0, 0, 1), "min": 0, "max": 150}]


@pytest.fixture
def puppet():
    """A triangle that morphs along Z, on a joint whose parent "rise" lifts by 4 and "sink" lowers, in 2 s."""
    arrays = [
        ("VEC3", np.float32(CORNERS)),
        ("VEC4", np.zeros((3, 4), np.uint8)),
        ("VEC4", np.eye(4, dtype=np.float32)[[0, 0, 0]]),
        ("VEC3", np.eye(3, dtype=np.float32)[[2, 2, 2]]),
        ("SCALAR", np.float32([0, 2])),
        ("VEC3", np.float32([[0, 0, 0], [0, 4, 0]])),
        ("VEC3", np.float32([[0, 0, 0], [0, -4, 0]])),
    ]
    attributes = {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri(array.tobytes()), "byteLength": array.nbytes} for _, array in arrays],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes} for i, (_, array) in enumerate(arrays)],
        "accessors": [
            {"bufferView": i, "componentType": 5121 if i == 1 else 5126, "count": len(array), "type": kind}
            for i, (kind, array) in enumerate(arrays)
        ],
        "meshes": [{"primitives": [{"attributes": attributes, "targets": [{"POSITION": 3}]}]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"name": "hip", "children": [2]}, {"name": "spine"}],
        "skins": [{"joints": [2]}],
        "animations": [
            {
                "name": name,
                "samplers": [{"input": 4, "output": output}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            }
            for name, output in [("rise", 5), ("sink", 6)]
        ],
    }
    return hl.load(json.dumps(document).encode(), "gltf")


@pytest.fixture
def arm():
    """Links of 3 and 4 along X."""
    scene, hand = hl.Scene(), {"name": "hand", "shape": "box", "position": (4, 0, 0)}
    scene.add_object(name="shoulder", group=[{"name": "elbow", "position": (3, 0, 0), "group": [hand]}])
    return scene


@pytest.fixture
def slider(square):
    scene = hl.Scene()
    scene.add_mesh(*square, material=hl.Material("#ff0000", unlit=True)).animate(SLIDE)
    scene.add_camera(eye=(0, 0, 5), ortho=True, height=4)
    return scene


def test_everything_follows_the_time(puppet):
    (part,) = puppet.parts
    assert puppet.animations == [("rise", 2), ("sink", 2)]
    puppet.set_time(0.5, "sink")
    for scene in (puppet, pickle.loads(pickle.dumps(puppet))):
        assert scene.time == 0.5
        assert_allclose(scene.parts[0].posed_vertices, CORNERS - [0, 1, 0])
        assert_allclose(scene.find("spine").posed_transform, translation_matrix([0, -1, 0]))
        assert_allclose(scene.bounds[:, 1], [-2, 0])
        assert scene.cast([0, -1.5, 1], [0, 0, -1]).hit
    puppet.set_time(None)
    assert_allclose(part.posed_vertices, CORNERS)


def test_a_skinned_part_that_is_moved_still_plays_its_animations(puppet):
    (part,) = puppet.parts
    part.transform = translation_matrix([5, 0, 0]) @ rotation_matrix(np.pi / 2, [1, 0, 0])
    puppet.set_time(1)
    assert_allclose(part.posed_vertices, (CORNERS + np.array([0, 2, 0]))[:, [0, 2, 1]] + [5, 0, 0], atol=1e-6)


def test_posing_by_hand(puppet):
    (part,) = puppet.parts
    (spine,) = part.joints
    spine.transform, part.morph_weights = np.diag([2, 2, 2, 1]), [0.25]
    assert_allclose(part.posed_vertices, 2 * (CORNERS + np.array([0, 0, 0.25])))
    part.animate([{"time": 0, "morph_weights": [0]}, {"time": 1, "morph_weights": [1]}])
    puppet.find("hip").animate([{"time": 0, "position": (7, 0, 0)}])
    puppet.set_time(0.5, 1)
    assert_allclose(part.posed_vertices, 2 * CORNERS + [7, 0, 1])


def test_a_late_key_starts_from_the_rest_pose(square):
    scene = hl.Scene()
    part = scene.add_mesh(*square)
    part.animate([{"time": 2, "position": (4, 0, 0)}])
    scene.set_time(1)
    assert_allclose(part.posed_transform[:3, 3], [2, 0, 0])


def test_keys_and_paths(square):
    scene = hl.Scene()
    turning, travelling = scene.add_mesh(*square), scene.add_shape("sphere", radius=0.1)
    turning.animate([{"time": 0, "rotation": (0, 0, 0)}, {"time": 4, "rotation": (0, 0, 90)}], delay=1)
    travelling.animate(path={"points": [[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]], "duration": 4})
    lamp = scene.add_light("point", animate=SLIDE)
    scene.set_time(2)
    assert scene.animations == [("scene", 5)]
    assert_allclose(turning.posed_transform, rotation_matrix(np.radians(22.5), [0, 0, 1]), atol=1e-6)
    assert_allclose(travelling.posed_vertices.max(axis=0), [0.6, 0.85, 0.1], atol=1e-3)
    assert_allclose(lamp.posed_transform[:3, 3], [1, 0, 0])

    for node in (turning, lamp, travelling):
        scene.remove(node)
    assert_allclose(scene.add_mesh(*square).posed_transform, np.eye(4))
    assert hl.render(scene, size=8).color.any()


def test_a_picture_at_a_time(slider):
    frames = [hl.render(slider, size=32, time=time) for time in (0, 1)]
    slider.set_time(2)
    frames.append(hl.render(slider, size=32))
    slider.set_time(0)
    for frame, left in zip(frames, (8, 12, 16), strict=True):
        assert np.flatnonzero(frame.color[16, :, 3]).tolist() == list(range(left, left + 16))
        assert_array_equal(frame.linear[..., 3] > 0, frame.color[..., 3] > 0)


@pytest.mark.parametrize("method", ["damped-least-squares", "gradient-descent"])
def test_reaching_for_a_point(method, arm):
    for _ in range(2):  # The limits count from the first pose each time.
        solution = arm.solve_ik("hand", (5, 0, 0), PLANAR, method=method)
        assert_allclose(solution.angles, [-53.130102, 90], atol=0.01)
        assert_allclose(arm.part("hand").transform[:3, 3], [5, 0, 0], atol=1e-3)
    assert_allclose(
        arm.solve_ik("hand", (0, 0, 20), ["shoulder", arm.find("elbow")]).tip, [0, 0, 7], atol=0.01
    )


def test_reaching_for_something_that_moves(arm):
    keys = [{"time": 0, "position": (5, 0, 0)}, {"time": 2, "position": (1, 4, 0)}]
    arm.add_ik("hand", arm.add_shape("box", visible=False, animate=keys), PLANAR)
    arm.set_time(1)
    assert_allclose(arm.part("hand").posed_transform[:3, 3], [3, 2, 0], atol=1e-3)


def test_frames_and_videos_show_the_same_moments(slider, tmp_path):
    options = {"size": 32, "fps": 2, "background": "#ffffff"}
    stream = hl.render_frames(slider, layers="flow", **options)
    (gif,) = hl.render_video(slider, tmp_path / "slide.gif", **options)
    numbered = hl.render_video(slider, tmp_path / "{frame}.png", **options)
    slider.parts[0].visible = False  # Too late for the stream.
    frames, video = list(stream), Image.open(io.BytesIO(gif.read_bytes()))
    assert len(frames) == len(numbered) == video.n_frames == 4
    for number, frame in enumerate(frames):
        video.seek(number)
        assert np.flatnonzero(frame.color[16, :, 1] == 0)[0] == 8 + 2 * number
        assert_allclose(frame.flow[16, 16], [2, 0], atol=1e-3)
        assert_array_equal(np.asarray(Image.open(numbered[number]).convert("RGBA")), frame.color)
        assert_allclose(np.asarray(video.convert("RGBA")), frame.color, atol=4)


def test_a_turntable_goes_round_and_can_be_stopped(ball, tmp_path):
    frames = hl.render_frames(ball, turntable=True, duration=1, fps=4, view="front", size=8)
    eyes = np.array([frame.camera.opengl_camera_to_world[:3, 3] for frame in frames])
    assert_allclose(eyes / eyes[0, 2], [[0, 0, 1], [-1, 0, 0], [0, 0, -1], [1, 0, 0]], atol=1e-3)
    files = hl.render_video(
        ball, tmp_path / "a.gif", turntable=True, size=8, on_progress=lambda done, _: done < 0.1
    )
    assert [file.name for file in files] == ["a.partial.gif"]


MISTAKES = {
    "call render_video": lambda s: hl.render(s, turntable=True),
    "has no animations": lambda s: s.set_time(1),
    "With a Camera, call render(": lambda s: hl.render_frames(s, hl.Camera.look_at((0, 0, 1))),
    "must end in .mp4": lambda s: hl.render_video(s, "a.png"),
    'did you mean "position"': lambda s: s.part("hand").animate([{"time": 0, "positon": (0, 0, 0)}]),
    "no morph targets": lambda s: s.part("hand").animate([{"time": 0, "morph_weights": [1]}]),
    "did you mean 'hand'": lambda s: s.find("hamd"),
    "did you mean 'elbow'": lambda s: s.solve_ik("hand", (0, 0, 0), ["elbo"]),
    "'hand' is not above the tip": lambda s: s.add_ik("elbow", "hand", ["hand"]),
    "no min above its max": lambda s: s.add_ik("hand", "elbow", [{"name": "elbow", "min": 2, "max": 1}]),
    "to hide it": lambda s: s.remove(s.find("elbow")),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message, arm):
    before = pickle.dumps(arm)
    with pytest.raises((ValueError, TypeError, KeyError), match=re.escape(message)):
        MISTAKES[message](arm)
    assert pickle.dumps(arm) == before
