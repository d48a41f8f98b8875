"""Changing what was loaded from a file."""

import base64
import io
import json
import pickle

import halation as hl
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.transformations import rotation_matrix, translation_matrix


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def triangle_gltf(attributes, **members):
    """A scene of one mesh. Each attribute has one value for all three vertices."""
    arrays = {"POSITION": np.float32([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])}
    arrays |= {name: np.tile(value, (3, 1)) for name, value in attributes.items()}
    types = {"float32": 5126, "uint8": 5121}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri(array.tobytes()), "byteLength": array.nbytes} for array in arrays.values()],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes} for i, array in enumerate(arrays.values())],
        "accessors": [
            {
                "bufferView": i,
                "componentType": types[array.dtype.name],
                "count": 3,
                "type": f"VEC{array.shape[1]}",
            }
            for i, array in enumerate(arrays.values())
        ],
        "meshes": [
            {"primitives": [{"attributes": {name: i for i, name in enumerate(arrays)}, "material": 0}]}
        ],
        "materials": [{"doubleSided": True}],
        "nodes": [{"mesh": 0}],
    }
    return hl.load(json.dumps(document | members).encode(), "gltf")


@pytest.fixture
def skinned():
    """Two parts that share a joint, which lifts them by 0.5."""
    return triangle_gltf(
        {"JOINTS_0": np.uint8([0, 0, 0, 0]), "WEIGHTS_0": np.float32([1, 0, 0, 0])},
        nodes=[
            {"mesh": 0, "skin": 0, "translation": [7, 0, 0]},
            {"mesh": 0, "skin": 0},
            {"translation": [0, 0.5, 0]},
        ],
        skins=[{"joints": [2]}],
    )


@pytest.mark.parametrize("turn", [np.eye(4), np.diag([-1, 1, 1, 1]), rotation_matrix(0.7, [1, 2, 3])])
def test_a_skinned_part_moves_alone_with_its_transform(turn, skinned):
    corners = np.array([[-1, -0.5, 0, 1], [1, -0.5, 0, 1], [0, 1.5, 0, 1]])
    part = skinned.parts[0]
    for _ in range(2):
        part.transform = translation_matrix([1, 2, 3]) @ turn @ part.transform
        corners = corners @ (translation_matrix([1, 2, 3]) @ turn).T
    moved, other = hl.info(pickle.loads(pickle.dumps(skinned))).objects
    assert_allclose(moved.bounds, [corners.min(axis=0)[:3], corners.max(axis=0)[:3]], atol=1e-5)
    assert_allclose(other.bounds, [[-1, -0.5, 0], [1, 1.5, 0]])
    assert skinned.add_points([[0, 0, 0]]).id == 3


def test_models_that_come_and_go_leave_nothing_behind(ball, skinned, front):
    before = pickle.dumps(ball)
    for _ in range(3):
        first, second = ball.add_model(skinned), ball.add_model(skinned)
        assert [part.id for part in second.parts] == [4, 5]
        first.parts[0].transform = translation_matrix([8, 0, 0])
        ball.remove(first)
        assert np.unique(hl.render(ball, front, "id").id)[1] == 1
        ball.remove(second)
        assert len(pickle.dumps(ball)) == len(before)


def test_linear_keeps_the_tangents_that_new_vertices_drop(front):
    png = io.BytesIO()
    Image.new("RGB", (1, 1), (230, 128, 200)).save(png, "png")
    scene = triangle_gltf(
        {
            "NORMAL": np.float32([0, 0, 1]),
            "TANGENT": np.float32([0, 1, 0, 1]),
            "TEXCOORD_0": np.float32([0, 0]),
        },
        materials=[{"normalTexture": {"index": 0}}],
        textures=[{"source": 0}],
        images=[{"uri": uri(png.getvalue())}],
    )
    first, second = hl.render(scene, front), hl.render(scene, front)
    scene.parts[0].vertices = scene.parts[0].vertices / 2
    assert_array_equal(second.linear, first.linear)
