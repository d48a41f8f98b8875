import halation as hl
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from trimesh.transformations import rotation_matrix, translation_matrix


def pixel_rays(camera):
    """In the world, each one unit long along the camera's axis."""
    x, y = np.meshgrid(*map(np.arange, camera.size))
    return np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(camera.K).T @ camera.camera_to_world[:3, :3].T


def test_layers_of_a_plane(renderer, square):
    scene = hl.Scene()
    paint = hl.Material((0.2, 0.4, 0.6))
    part = scene.add_mesh(*square, uv=(square[0][:, :2] + 1) / 2, material=paint)
    eye = np.array([1, 2, 4.0])
    camera = hl.Camera.look_at(eye, size=(64, 48), fov=40)
    frame = hl.render(scene, camera, "depth,distance,position,normal,uv,albedo,id,triangle", **renderer)

    rays = pixel_rays(camera)
    depth = -eye[2] / rays[..., 2]
    points = eye + rays * depth[..., None]
    inside = abs(points).max(axis=-1) < 1
    assert_array_equal(frame.id, inside * part.id)
    assert_allclose(frame.depth, inside * depth, atol=1e-3)
    assert_allclose(frame["distance"], inside * depth * np.linalg.norm(rays, axis=-1), atol=1e-3)
    assert_allclose(frame.position[inside], points[inside], atol=1e-3)
    assert_allclose(frame.uv[inside], (points[inside][:, :2] + 1) / 2, atol=1e-3)
    assert_allclose(frame.normal, inside[..., None] * [0, 0, 1], atol=1e-3)
    assert_allclose(frame.albedo, inside[..., None] * [0.2, 0.4, 0.6], atol=1e-3)
    assert_array_equal(frame.triangle, np.where(inside, points[..., 1] > points[..., 0], -1))


def test_rays_meet_a_box_where_the_slab_method_says(rng):
    scene = hl.Scene()
    part = scene.add_trimesh(trimesh.creation.box([2, 2, 2]))
    origin, directions = np.array([3, 2.5, 4]), rng.normal(size=(20, 30, 3)) - [3, 2.5, 4]
    hits = scene.cast(origin, directions)

    unit = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
    crossings = np.sort([(-1 - origin) / unit, (1 - origin) / unit], axis=0)
    enter, leave = crossings[0].max(axis=-1), crossings[1].min(axis=-1)
    assert 100 < hits.hit.sum() < 500
    assert_allclose(hits.distance, np.where(enter < leave, enter, np.inf), atol=1e-5)
    corners = part.vertices[part.faces[hits.triangle[hits.hit]]]
    weights = trimesh.triangles.points_to_barycentric(corners, hits.position[hits.hit])
    assert_allclose(hits.barycentric[hits.hit], weights[:, 1:], atol=1e-5)
    assert_allclose(hits.normal[hits.hit], trimesh.triangles.normals(corners)[0], atol=1e-6)


@pytest.mark.parametrize("change", ["transform", "vertices", "camera"])
def test_flow_is_the_difference_of_projections(change, renderer, ball):
    part, camera = ball.parts[0], hl.Camera.look_at((0, 1, 5), size=48)
    then = hl.Camera.look_at((1, 1, 4), size=48) if change == "camera" else camera
    move = translation_matrix([0.2, 0.1, 0]) @ rotation_matrix(0.3, [0, 1, 1])
    move = np.eye(4) if change == "camera" else move
    vertices = part.vertices
    if change == "transform":
        part.transform = move
    else:
        part.vertices = trimesh.transform_points(vertices, move)
    later = ball.snapshot()
    part.transform, part.vertices = np.eye(4), vertices

    frame = hl.render(ball, camera, "position,id", flow_pose=later, flow_camera=then, **renderer | {"spp": 1})
    points = frame.position[frame.id > 0]
    expected = then.project(trimesh.transform_points(points, move)) - camera.project(points)
    assert abs(expected).max() > 1
    assert_allclose(frame.flow[frame.id > 0], expected, atol=0.01)


def test_float_attributes_blend_and_labels_do_not(square, front):
    scene = hl.Scene()
    scene.add_mesh(*square, attributes={"place": square[0][:, :2], "label": [3, 10, 200, 5000]})
    frame = hl.render(scene, front, ["place", "label", "position"])
    assert_allclose(frame.place, frame.position[..., :2], atol=1e-5)
    assert np.unique(frame.label).tolist() == [0, 3, 10, 200, 5000]


def test_boxes_and_visible_fractions(square, front):
    scene = hl.Scene()
    back = scene.add_mesh(*square, name="back")
    cover = scene.add_mesh(*square, transform=translation_matrix([1.5, 0, 1]))
    boxes = hl.render(scene, front, boxes=True).boxes
    assert boxes[back.id] == (back.id, "back", (8, 8, 20, 24), (8, 8, 24, 24), 192, 256)
    assert boxes[back.id].visible_fraction == 0.75
    assert boxes[cover.id].box == (20, 8, 32, 24)


def test_far_vertices_keep_their_precision(square):
    far = np.array([6e6, 4e6, 1e6]) + 0.123
    scene = hl.Scene()
    part = scene.add_mesh(square[0] * 0.01 + far, square[1])
    assert_allclose(part.vertices, square[0] * 0.01 + far, rtol=0, atol=1e-8)
    part.vertices = part.vertices + np.array([0, 0, 0.001])
    depth = hl.render(scene, hl.Camera.ortho_at(far + np.eye(3)[2], far, height=0.04, size=32), "depth").depth
    assert (depth > 0).sum() == 256
    assert_allclose(depth[8:24, 8:24], 0.999, atol=1e-6)


def test_a_depth_scale_that_scales_nothing_is_warned_of(ball, tmp_path):
    frame = hl.render(ball, size=8, layers=["depth"])
    with pytest.warns(UserWarning, match="depth-scale does nothing"):
        frame.save(tmp_path / "a.npz", depth_scale=10)
    with pytest.warns(UserWarning, match="depth-scale does nothing"):
        hl.render_video(ball, tmp_path / "a.gif", size=8, turntable=True, duration=0.1, depth_scale=10)
