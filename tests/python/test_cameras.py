import pickle

import cv2
import halation as hl
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SIZE = (200, 150)
K = np.array([[210.0, 0, 104.3], [0, 190, 69.8], [0, 0, 1]])
RVEC, TVEC = np.array([0.3, -0.5, 0.2]), np.array([0.4, -0.2, 3.0])
POSE = np.column_stack([cv2.Rodrigues(RVEC)[0], TVEC])
LENSES = {
    "pinhole": None,
    "barrel": np.array([-0.25, 0.08, 0.002, -0.003, 0.01]),
    "rational": np.array([0.3, -0.1, 0.001, 0.002, 0.02, 0.1, -0.02, 0.01, 0.003, -0.001, 0.002, 0.001]),
}


def by_opencv(points, distortion):
    return cv2.projectPoints(points.reshape(-1, 3), RVEC, TVEC, K, distortion)[0][:, 0]


def to_world(points):
    return (points - TVEC) @ POSE[:, :3]


@pytest.mark.parametrize("lens", LENSES)
def test_project_agrees_with_opencv(lens, rng):
    camera = hl.Camera.from_opencv(K, SIZE, world_to_camera=POSE, distortion=LENSES[lens])
    points = rng.uniform(-0.8, 0.8, (50, 3))
    assert_allclose(camera.project(points), by_opencv(points, LENSES[lens]), atol=1e-9)
    assert np.isnan(camera.project(to_world(np.array([0, 0, -1])))).all()


def centroid_errors(lens, radius, centres, options):
    """For each of some discs that face the camera from 3 units away, where one unit is about 67 pixels."""
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    rim = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    fan = [[0, i, i + 1] for i in range(1, 63)]
    scene, outlines = hl.Scene(), []
    for centre in centres:
        disc = to_world(rim + centre)
        scene.add_mesh(disc, fan, material=hl.Material(unlit=True))
        outlines.append(by_opencv(disc, LENSES[lens]).astype(np.float32))
    camera = hl.Camera.from_opencv(K, SIZE, world_to_camera=POSE, distortion=LENSES[lens])
    coverage = hl.render(scene, camera, **options).linear[..., 3]

    pixels = np.stack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), axis=-1)
    errors = []
    for outline in outlines:
        moments = cv2.moments(outline)
        expected = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        inside = cv2.fillPoly(np.zeros(coverage.shape, np.uint8), [outline.round().astype(np.int32)], 1)
        near = cv2.dilate(inside, np.ones((5, 5))) > 0
        errors.append(np.average(pixels[near], 0, coverage[near]) - expected)
    return np.array(errors)


def scattered(xs, ys, rng):
    grid = np.array([(x, y, 3) for x in xs for y in ys])
    return grid + rng.uniform(-0.02, 0.02, grid.shape)


@pytest.mark.parametrize("lens", LENSES)
def test_centroids_of_wide_discs_are_where_opencv_projects_them(lens, renderer, rng):
    errors = centroid_errors(lens, 0.38, scattered((-0.95, -0.05, 0.85), (-0.55, 0.65), rng), renderer)
    assert np.linalg.norm(errors, axis=1).max() < 0.05


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize(
    ("options", "worst"),
    [
        ({"renderer": "path"}, 0.05),
        ({"aa": "ssaa"}, 0.05),
        ({"renderer": "whitted", "aa": "ssaa"}, 0.05),
        ({}, 0.15),
        ({"renderer": "whitted"}, 0.15),
        ({"aa": "none"}, 0.3),
        ({"renderer": "whitted", "aa": "none"}, 0.3),
    ],
    ids=str,
)
def test_centroids_of_discs_8_pixels_wide_have_no_bias(lens, options, worst, rng):
    """A few samples a pixel cannot tell just where an edge is, but they err as much one way as the other."""
    centres = scattered(np.linspace(-1.1, 1.1, 10), np.linspace(-0.75, 0.85, 7), rng)
    errors = centroid_errors(lens, 0.06, centres, options)
    assert np.linalg.norm(errors, axis=1).max() < worst
    assert np.linalg.norm(errors.mean(axis=0)) < worst / 8


@pytest.mark.parametrize("lens", LENSES)
def test_each_pixel_holds_the_point_that_opencv_projects_there(lens, renderer, square):
    scene = hl.Scene()
    scene.add_mesh(square[0] * 1.5, square[1])
    camera = hl.Camera.from_opencv(K, SIZE, world_to_camera=POSE, distortion=LENSES[lens])
    frame = hl.render(scene, camera, ["position", "id"], **renderer | {"spp": 1})
    rows, columns = frame.id.nonzero()
    assert len(rows) > 10000
    projected = by_opencv(frame.position[rows, columns].astype(float), LENSES[lens])
    assert_allclose(projected, np.column_stack([columns, rows]), atol=0.01)


def test_every_way_to_give_a_pose_agrees():
    world_to_camera = np.vstack([POSE, [0, 0, 0, 1]])
    camera_to_world, flip = np.linalg.inv(world_to_camera), np.diag([1, -1, -1, 1])
    for pose in [
        {"world_to_camera": POSE},
        {"camera_to_world": camera_to_world},
        {"camera_to_world": camera_to_world @ flip, "axes": "opengl"},
        {"world_to_camera": flip @ world_to_camera, "axes": "opengl"},
    ]:
        camera = pickle.loads(pickle.dumps(hl.Camera.from_opencv(K, SIZE, **pose)))
        assert_allclose(camera.world_to_camera, world_to_camera, atol=1e-12)
        assert_allclose(camera.camera_to_world, camera_to_world, atol=1e-12)
        assert_allclose(camera.opengl_camera_to_world, camera_to_world @ flip, atol=1e-12)
        assert_array_equal(camera.K, K)


def test_look_at_orbit_and_orthographic():
    look = hl.Camera.look_at((0, 0, 2), size=(41, 21), fov=90)
    assert_allclose(look.project([[0, 0, 0], [2, 2, 0]]), [[20, 10], [30.5, -0.5]], atol=1e-9)
    orbit = hl.Camera.orbit((1, 1, 1), distance=2, azimuth=90, elevation=30)
    assert_allclose(orbit.camera_to_world[:3, 3], [1 + 3**0.5, 2, 1], atol=1e-12)
    flat = hl.Camera.ortho_at((0, 0, 9), height=2, size=11)
    assert_allclose(flat.project([1, 0, -4]), [10.5, 5])


def test_with_no_pose_the_light_comes_from_the_top(ball):
    ball.parts[0].transform = np.column_stack([np.eye(3), [0, 0, 5]])
    frame = hl.render(ball, hl.Camera.from_opencv([[60, 0, 15.5], [0, 60, 15.5], [0, 0, 1]], 32))
    assert frame.linear[6:10, 12:20, :3].mean() > 1.2 * frame.linear[22:26, 12:20, :3].mean()


def test_the_chosen_camera_draws_the_same_picture(model_file):
    scene = hl.load(model_file)
    chosen = hl.render(scene, "auto", "id", size=(64, 48))
    assert (hl.render(scene, chosen.camera, "id").id != chosen.id).sum() <= 2


def test_a_sensor_that_a_camera_overrules_is_warned_of(ball):
    with pytest.warns(hl.HalationWarning, match="sensor does nothing"):
        hl.render(ball, hl.Camera.look_at((0, 0, 5), size=(32, 24)), sensor=(20, 5))


def test_near_counts_without_far(ball):
    with pytest.warns(hl.HalationWarning, match="nothing of the scene shows"):
        assert hl.render(ball, hl.Camera.look_at((0, 0, 5), size=8, near=7, far=None)).blank
