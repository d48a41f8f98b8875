import pickle
from pathlib import Path

import halation as hl
import numpy as np
import pytest

GAUSS = Path(__file__).parents[2] / "examples" / "parts" / "double-gauss.csv"


@pytest.fixture
def field(ball):
    return hl.render_light_field(ball, size=(12, 8), light_field=(3, 2), f_number=0.1, focus="ball")


def test_a_lens_has_its_figures():
    lens = pickle.loads(pickle.dumps(hl.load_lens(GAUSS)))
    assert lens.paraxial[:3] == pytest.approx((50.3582, 36.1059, 24.8051), abs=1e-3)
    assert lens.axis_crossing(10) == pytest.approx(36.0899, abs=1e-3)
    assert lens.film_distance(np.inf) == pytest.approx(36.1059, abs=1e-3)
    assert hl.Prescription([[50, 0, 1.5, 9], [-50, 0, 1, 9]]).film_distance(10) is None
    with pytest.raises(ValueError, match=r"surfaces\[1\]: the diameter"):
        hl.Prescription([[50, 0, 1.5, 9], [-50, 0, 1, 0]])


def test_the_camera_keywords_reach_the_picture(ball):
    frame = hl.render(
        ball,
        size=8,
        focal_length=50,
        sensor=(18, 12),
        focus=np.inf,
        f_number=16,
        shutter=1 / 128,
        iso=100,
        env=(1e4,) * 3,
    )
    assert frame.camera.K[1, 1] == pytest.approx(8 * 50 / 12)
    assert frame.exposure == pytest.approx(-15 - np.log2(1.2))
    camera = hl.Camera.look_at((0, 0, 5), (0, 0, 0), size=(16, 8))
    assert hl.render(ball, camera, ["depth"], lens=GAUSS).depth[4, 8] == pytest.approx(4, abs=0.1)
    # -Z is a quarter of the way along, and the ball covers the four pixels that are 8 degrees from there.
    camera = hl.Camera.look_at((0, 0, 5), (0, 0, 0), size=(32, 16))
    seen = hl.render(ball, camera, ["id"], panorama=True).id
    assert np.argwhere(seen).tolist() == [[7, 7], [7, 8], [8, 7], [8, 8]]


def test_a_light_field_is_arrays_and_a_file_that_numpy_can_rewrite(field, tmp_path):
    assert (field.linear.shape, field.depth.shape) == ((2, 3, 8, 12, 4), (2, 3, 8, 12))
    field.save(tmp_path / "a.npz")
    arrays = dict(np.load(tmp_path / "a.npz"))
    assert (arrays["light_field_version"], arrays["f_number"]) == (1, 0.1)
    np.testing.assert_array_equal(arrays["linear"], field.linear)
    np.testing.assert_allclose(arrays["K"], field.camera.K)
    np.savez(tmp_path / "b.npz", **arrays | {"linear": arrays["linear"].astype(float)})
    expected = hl.refocus(field, focus=(6, 4), shift=(0.5, 0)).color
    for other in (tmp_path / "b.npz", pickle.loads(pickle.dumps(field))):
        np.testing.assert_array_equal(hl.refocus(other, focus=(6, 4), shift=(0.5, 0)).color, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"light_field_version": 2}, "version 2 of the light field format"),
        ({"depth": np.zeros((2, 3, 8, 11))}, r"depth: its shape must be \(2, 3, 8, 12\)"),
        ({"depth": np.full((2, 3, 8, 12), np.nan)}, "depth must not be"),
        ({"aperture": "wide"}, "aperture: it is not of float32"),
    ],
)
def test_a_bad_light_field_is_refused(field, tmp_path, change, message):
    field.save(tmp_path / "a.npz")
    np.savez(tmp_path / "b.npz", **dict(np.load(tmp_path / "a.npz")) | change)
    with pytest.raises(hl.Error, match=message):
        hl.load_light_field(tmp_path / "b.npz")
