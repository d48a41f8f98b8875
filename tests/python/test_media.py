import pickle

import halation as hl
import numpy as np
import pytest

FRONT = {"size": 16, "view": "front", "ortho": True, "renderer": "path", "spp": 64, "denoise": "off"}


def box_of(medium):
    scene = hl.Scene()
    return scene, scene.add_shape("box", material=hl.Material(medium=medium))


def test_an_array_lies_as_z_y_x_with_y_upwards():
    grid = np.zeros((3, 8, 8))
    grid[:, 4:, :4] = 2
    scene, _ = box_of(hl.Medium(0.5, color=0.0, grid=grid))
    alpha = hl.render(scene, **FRONT).linear[..., 3]
    assert alpha[3:6, 3:6].mean() == pytest.approx(1 - np.exp(-1), abs=0.02)
    assert alpha[10:].max() == alpha[:, 10:].max() == 0


def test_a_medium_comes_back_from_a_part_and_from_a_pickle(tmp_path):
    np.save(tmp_path / "smoke.npy", hl.make_grid("smoke", resolution=16))
    flame = hl.make_grid("flame", seed=3, resolution=16)
    medium = hl.Medium((1, 2, 3), grid=tmp_path / "smoke.npy", emission_grid=flame, emission_strength=2)
    assert medium.emission == (2, 2, 2) and medium.grid.shape == (8, 16, 8)
    scene, part = box_of(medium)
    assert part.material.medium == medium == pickle.loads(pickle.dumps(medium)) != medium.replace(grid=None)
    before = hl.render(scene, size=16).color
    assert np.array_equal(hl.render(pickle.loads(pickle.dumps(scene)), size=16).color, before)
    part.material = part.material.replace(medium=medium.replace(emission_grid=flame[:, ::-1]))
    assert not np.array_equal(hl.render(scene, size=16).color, before)


def test_each_frame_may_have_a_new_medium_which_no_other_part_gets():
    def scene_with(*densities):
        scene = hl.Scene()
        fills = [hl.Material(medium=hl.Medium(density, grid=np.ones((2, 2, 2)))) for density in densities]
        return scene, [scene.add_shape("box", position=(x, 0, 0), material=m) for x, m in enumerate(fills)]

    scene, (first, second) = scene_with(1, 1)
    frames = {}
    for density in (2, 3, 4):
        first.medium = first.medium.replace(density=density)
        frames[density] = hl.render(scene, size=16)
    for density, frame in frames.items():
        assert np.array_equal(frame.linear, hl.render(scene_with(density, 1)[0], size=16).linear)
    first.medium = None
    assert first.material.medium is None and second.medium.density == (1, 1, 1)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"density": -1}, "density must be"),
        ({"anisotropy": 1}, "anisotropy must be"),
        ({"grid": np.ones((4, 4))}, "grid must have shape"),
        ({"grid": np.ones((0, 4, 4))}, "each side must be"),
        ({"emission_grid": np.full((1, 1, 2), np.nan)}, r"emission_grid\[0, 0, 0\] is nan"),
    ],
)
def test_mistakes_are_named(keys, words):
    with pytest.raises(ValueError, match=words):
        hl.Medium(**keys)
