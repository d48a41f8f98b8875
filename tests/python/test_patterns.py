import pickle

import halation as hl
import numpy as np
import pytest

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
FRONT = {"eye": (0, 0, 1), "target": (0, 0, 0), "fov": 90, "size": 9, "exposure": 0}


def square(material):
    scene = hl.Scene()
    scene.add_mesh(SQUARE, [[0, 1, 2], [0, 2, 3]], uv=[[0, 1], [1, 1], [1, 0], [0, 0]], material=material)
    return scene


def albedo(scene):
    return hl.render(scene, layers=["albedo"], **FRONT).albedo[4, 4]


def test_a_pattern_drifts_and_survives_pickling():
    pattern = hl.Pattern("gradient", size=4, velocity=(0, 1, 0), ramp=[(1.0, 0, 0), (0, 0, 1.0)])
    scene = square(hl.Material(patterns=pattern))
    scene.set_time(1)
    copy = pickle.loads(pickle.dumps(scene))
    assert albedo(copy) == pytest.approx([0.75, 0, 0.25], abs=1e-3)
    assert copy.parts[0].material.patterns == (pattern,)


def test_an_array_is_a_volume():
    slices = np.array([0.2, 0.6])[:, None, None] * np.ones((2, 3, 5))
    scene = square(hl.Material(patterns=hl.Pattern("volume", image=slices, size=4, position=(0, 0, -0.5))))
    assert albedo(scene) == pytest.approx([0.5] * 3, abs=3e-3)


def test_a_bump_map_tilts_the_normal_layer():
    rising = hl.Texture(np.tile((np.arange(8) + 0.5) / 8, (8, 1)), wrap="clamp")
    frame = hl.render(square(hl.Material(bump_texture=rising, bump_height=1.5)), layers=["normal"], **FRONT)
    assert frame.normal[4, 4] == pytest.approx([-0.6, 0, 0.8], abs=1e-3)


def test_a_light_map_may_pass_one():
    scene = square(hl.Material(0.125, specular=0, light_texture=np.full((2, 2), 8.0)))
    assert hl.render(scene, tonemap="none", **FRONT).color[4, 4].tolist() == [255] * 4


def test_a_decal_comes_and_goes():
    scene = square(hl.Material(0.5))
    decal = scene.add_decal(np.full((2, 2, 3), (255, 0, 0), np.uint8))
    assert albedo(pickle.loads(pickle.dumps(scene))) == pytest.approx([1, 0, 0], abs=1e-3)
    scene.remove(decal)
    assert albedo(scene) == pytest.approx([0.5] * 3)


def test_a_texture_names_a_camera():
    material = hl.Material(color_texture=hl.Texture.of_camera("door", (8, 4)))
    with pytest.raises(ValueError, match='camera "door"'):
        square(material)
    scene = square(hl.Material())
    scene.add_camera(name="door", eye=(0, 0, 3))
    scene.parts[0].material = material
    assert pickle.loads(pickle.dumps(scene)).parts[0].material.color_texture == material.color_texture


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="kind must be"):
        hl.Material(patterns="oak")
    with pytest.raises(ValueError, match="size must be positive"):
        square(hl.Material(patterns=hl.Pattern("wood", size=0)))
