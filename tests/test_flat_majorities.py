"""Outlyingness and weights where over half the rows lie in one line or plane."""

import numpy as np
import pytest

import leadline as ll


@pytest.mark.parametrize("depth", [ll.projection_depth, ll.skew_adjusted_projection_depth])
def test_the_centre_of_symmetry_stays_deepest(depth):
    half = np.array([[4, -5, -5], [16, -16, 8], [-4, 4, -1], [4, 3, 2], [-3, 3, -5], [8, -8, 40]])
    data = np.r_[half, -half]
    assert depth(data, points=[0, 0, 0]) == pytest.approx(1, abs=1e-8)
    is_in_plane = data[:, 0] == -data[:, 1]
    assert (depth(data) > 1e-4).tolist() == is_in_plane.tolist()


def test_weights_need_a_positive_median_depth():
    # Each axis holds over half the rows, so only the origin has any depth.
    data = [[0, 0]] * 3 + [[k, 0] for k in range(1, 5)] + [[0, k] for k in (1, 2, 3, 1000)]
    with pytest.raises(ValueError, match="over half the rows have depth 0"):
        ll.depth_weighted_estimates(data)
    assert ll.depth_weighted_estimates(data, depth="spatial").location.max() < 2
