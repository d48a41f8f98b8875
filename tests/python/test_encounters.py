import numpy as np
import pytest
from halation import encounters


def test_two_spheres_match_the_worked_example():
    assert encounters.encounter([-5, 1, 0], [2, 0, 0], 2) == pytest.approx((1.633975, 3.366025))
    assert encounters.closest_approach([-5, 1, 0], [2, 0, 0], 2) == (2.5, -1)


def test_arrays_broadcast_over_misses_and_spheres_at_rest():
    touch, part = encounters.encounter(
        [[-5, 3, 0], [1, 0, 0], [3, 0, 0]], [[2, 0, 0], [0, 0, 0], [0, 0, 0]], 2
    )
    np.testing.assert_array_equal(touch, [np.nan, -np.inf, np.nan])
    np.testing.assert_array_equal(part, [np.nan, np.inf, np.nan])


def test_the_side_of_a_plane():
    assert encounters.side_of([0, 2, 0], -2, [[5, 0, 0], [5, 1, 0], [5, 2, 0]]).tolist() == [-1, 0, 1]
