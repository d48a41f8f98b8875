import csv
import math

import halation as hl
import numpy as np
import pytest

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])


def facing_squares():
    scene = hl.Scene()
    scene.add_mesh(SQUARE, FACES, name="floor")
    scene.add_mesh(SQUARE + np.array([0, 0, 1]), FACES[:, ::-1], name='a, "b"\nc')
    return scene


def test_a_time_wins_over_the_scenes_own():
    scene = facing_squares()
    scene.parts[1].animate([{"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [0, 0, 5]}])
    scene.set_time(1)
    assert hl.view_factors(scene).matrix[0, 1] < 0.01
    assert hl.view_factors(scene, time=0).matrix[0, 1] == pytest.approx(0.1998249)


def test_view_factors_are_the_closed_form_in_arrays_and_in_files(tmp_path):
    found = hl.view_factors(facing_squares())
    np.testing.assert_allclose(found.matrix, [[0, 0.1998248957], [0.1998248957, 0]], atol=1e-6)
    np.testing.assert_allclose(found.matrix.sum(axis=1) + found.sky, 1)
    found.save(tmp_path / "f.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "f.npy")[:, :-1], found.matrix)
    found.save(tmp_path / "f.csv")
    with (tmp_path / "f.csv").open(newline="") as file:
        assert next(csv.reader(file)) == ["from", "floor", 'a, "b"\nc', "sky"]
    assert hl.view_factors(facing_squares(), "faces", show="floor").names == ["floor#0", "floor#1"]
    with pytest.raises(TypeError, match="no option 'spp'"):
        hl.view_factors(facing_squares(), spp=4)


def test_a_sensor_under_an_even_sky_reads_pi_times_its_nits(tmp_path):
    (tmp_path / "s.pts").write_text("0.5 0.5 2 0 0 1\n")
    positions, normals, _ = hl.load_sensors(tmp_path / "s.pts")
    light = hl.irradiance(facing_squares(), positions, normals, env=(100, 100, 100), patches=100)
    np.testing.assert_allclose(light.lux, [100 * math.pi], rtol=0.005)
    direct = hl.irradiance(facing_squares(), positions, normals, env=(100, 100, 100), iterations=1)
    np.testing.assert_allclose(direct.lux, [100 * math.pi], rtol=0.005)
    with pytest.raises(ValueError, match=r"normals\[0\] is zero"):
        hl.irradiance(facing_squares(), positions, (0, 0, 0))
