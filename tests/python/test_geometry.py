import re

import cv2
import halation as hl
import numpy as np
import pytest
import trimesh
from halation import geometry
from numpy.testing import assert_allclose, assert_array_equal

CUBE = (
    np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]),
    np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]),
)
ARCH = [[0, 0], [0, 1], [1, 1], [1, 0]]


def solid(mesh):
    closed = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert closed.is_watertight
    return closed


def test_a_field_is_the_distance_to_its_nearest_shape(rng):
    points, centres = rng.normal(size=(5, 9, 3)), np.array([[-1, 0, 0], [1, 1, 0]])
    balls = [{"shape": "sphere", "position": centre, "material": "any"} for centre in centres]
    found = geometry.evaluate(points + np.array([0, 0, 2]), "union", of=balls, position=(0, 0, 2))
    distances = np.linalg.norm(points[..., None, :] - centres, axis=-1)
    assert_array_equal(found.part, distances.argmin(axis=-1))
    assert_allclose(found.value, distances.min(axis=-1) - 0.5, atol=1e-5)
    assert_allclose(
        found.gradient, (points - centres[found.part]) / (found.value[..., None] + 0.5), atol=1e-4
    )


def test_meshed_shapes_have_their_volumes():
    bead = geometry.mesh_shape(
        "difference", of=[{"shape": "box", "size": 2}, {"shape": "cylinder", "height": 3}]
    )
    assert_allclose(solid(bead).volume, 8 - np.pi / 2, rtol=0.005)
    pipe = geometry.mesh_shape("tube", points=np.array([[0, 0, 0], [0, 0, 3]]), radius=0.5, sides=4)
    assert_allclose(solid(pipe).volume, 3 * 0.5, rtol=1e-5)
    assert hl.render(pipe, size=16).color[..., 3].any()


@pytest.mark.parametrize("order", "CF")
def test_a_grid_is_indexed_x_y_z(order):
    cell, origin, radii = np.array([0.1, 0.05, 0.2]), np.array([-1.2, 8, -3.4]), np.array([1, 0.5, 3])
    places = origin + np.moveaxis(np.indices((25, 28, 35)), 0, -1) * cell
    centre = np.array([0, 8.7, 0])
    values = np.asarray(np.linalg.norm((places - centre) / radii, axis=-1), order=order)
    mesh = geometry.mesh_grid(values, 1, origin=origin, cell=cell)
    assert_allclose(solid(mesh).bounds, [centre - radii, centre + radii], atol=0.05)
    assert_allclose(solid(mesh).volume, 4 / 3 * np.pi * radii.prod(), rtol=0.02)
    assert (np.sum(mesh.normals * (mesh.vertices - centre), axis=1) > 0).all()
    assert_allclose(solid(geometry.mesh_grid(values < 1, cell=cell)).volume, solid(mesh).volume, rtol=0.05)
    assert geometry.mesh_grid(values, -1).faces.shape == (0, 3)


def test_bezier_curves_and_patches():
    assert_allclose(geometry.curve_points(ARCH, [0.25, 0.5]), [[0.15625, 0.5625], [0.5, 0.75]])
    assert_allclose(geometry.curve_length(ARCH), 2)
    bend = [[0, 0, 0], [3, 0, 0], [3, 1, 0]]
    assert_allclose(geometry.curve_points(bend, [0.25, 1], degree=1), [[1.5, 0, 0], [3, 1, 0]])
    assert_allclose(geometry.curve_points(bend, 0.5, degree=1, by_length=True), [2, 0, 0])
    vault = [[[x, y, z] for x, y in ARCH] for z in (0, 4)]
    assert_allclose(geometry.patch_points(vault, [0.25, 0.5]), [0.15625, 0.5625, 2])
    mesh = geometry.mesh_shape("patch", points=vault, steps=64)
    assert_allclose(trimesh.Trimesh(mesh.vertices, mesh.faces).area, 2 * 4, rtol=1e-3)


def test_subdivision_gives_the_textbook_points():
    once = geometry.subdivide(CUBE)
    assert (once.vertices.shape, once.faces.shape) == ((26, 3), (24, 4))
    kinds = np.unique(np.sort(abs(once.vertices), axis=1).round(5), axis=0)
    assert_allclose(kinds, [[0, 0, 1], [0, 0.75, 0.75], [5 / 9] * 3], atol=1e-5)
    twice, at_once = geometry.subdivide(once), geometry.subdivide(CUBE, 2)
    assert_allclose(solid(twice).volume, solid(at_once).volume, rtol=1e-3)
    assert len(hl.Scene().add_mesh(once).faces) == 48

    ball = trimesh.creation.icosphere(1)
    assert_allclose(solid(geometry.subdivide(ball)).volume, ball.subdivide_loop(1).volume, rtol=1e-5)


def test_polygons_of_mixed_sizes():
    corners = [[0, 0, 0], [2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [3, 0, 0]]
    mesh = geometry.triangulate((corners, [[2, 3, 4, 5, 0, 1], [1, 6, 2]]))
    assert_allclose(trimesh.Trimesh(mesh.vertices, mesh.faces).area, 3.5)


def test_displacement(square):
    wavy = geometry.displace(square, formula="x * y", scale=0.5, levels=2)
    assert len(wavy.faces) == 32
    assert_allclose(wavy.vertices[:, 2], wavy.vertices[:, 0] * wavy.vertices[:, 1] / 2, atol=1e-6)
    mapped = hl.Mesh(*square, uv=np.array([[0.25, 0.75], [0.75, 0.75], [0.75, 0.25], [0.25, 0.25]]))
    raised = geometry.displace(mapped, [[1, 2], [3, -4]], midlevel=1, levels=0)
    assert_allclose(raised.vertices[raised.faces, 2], np.array([2, -5, 1, 0])[square[1]])


def test_simplifying_far_from_the_origin():
    ball = trimesh.creation.icosphere(4)
    mesh = geometry.simplify((ball.vertices + 1e7, ball.faces), 0.1)
    assert 400 < len(mesh.faces) <= 512
    assert_allclose(np.linalg.norm(mesh.vertices - 1e7, axis=1), 1, atol=1e-5)


def test_an_atlas_has_no_overlaps():
    ring = trimesh.creation.torus(1, 0.3)
    atlas = geometry.unwrap(ring, 256)
    assert_array_equal(atlas.source_vertices[atlas.mesh.faces], ring.faces)
    covered = np.zeros((1024, 1024), np.uint8)
    for corners in atlas.mesh.uv[atlas.mesh.faces]:
        cv2.fillConvexPoly(covered, np.int32(corners * 1024 * 16), 1, shift=4)
    area = trimesh.Trimesh(np.pad(atlas.mesh.uv, [(0, 0), (0, 1)]), atlas.mesh.faces).area
    assert_allclose(area, atlas.used, rtol=1e-3)
    assert covered.mean() >= area > 0.4


MISTAKES = {
    "points must have shape (2, 3)": lambda: geometry.evaluate(np.eye(2), "box"),
    "points[1] is not finite": lambda: geometry.evaluate(np.diag([1, np.nan, 1]), "box"),
    "must be a solid": lambda: geometry.evaluate(np.eye(3), "tube", points=np.eye(3)),
    'did you mean "sin"': lambda: geometry.mesh_shape("formula", formula="sine(x)"),
    "values must have shape (X, Y, Z)": lambda: geometry.mesh_grid(np.eye(3)),
    "degree": lambda: geometry.curve_points(ARCH, 0, degree=2),
    "faces[0, 3] is 9": lambda: geometry.subdivide((CUBE[0], [[0, 1, 2, 9]])),
    "must be at least 3": lambda: geometry.subdivide((CUBE[0], [[0, 1, 2], [0, 1]])),
    "levels must be a whole number from 0 to 16": lambda: geometry.subdivide(CUBE, 17),
    "limit": lambda: geometry.subdivide(CUBE, 16),
    'needs "image" or "formula"': lambda: geometry.displace(CUBE),
    "mesh must be a Mesh": lambda: geometry.simplify("bunny.ply"),
    "resolution": lambda: geometry.unwrap(CUBE, 1),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        MISTAKES[message]()
