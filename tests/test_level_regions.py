import math
import pickle

import numpy as np
import pandas as pd
import pytest

import leadline as ll
from leadline import plot


def skewed(size=200, width=2):
    rng = np.random.default_rng(0)
    return rng.gamma(3, size=(size, width)) @ rng.normal(size=(width, width))


@pytest.mark.parametrize(("width", "accuracy"), [(1, 1e-6), (2, 1e-4), (3, 0.02), (4, 0.08)])
def test_a_mahalanobis_region_is_its_ellipsoid(width, accuracy):
    data = skewed(width=width)
    region = ll.depth_region(data, depth="mahalanobis", level=0.2)
    ball = 2**width * math.pi ** (width / 2) / math.gamma(width / 2 + 1)
    volume = ball * np.linalg.det(np.atleast_2d(np.cov(data.T))) ** 0.5
    assert region.volume == pytest.approx(volume, rel=accuracy)
    np.testing.assert_allclose(region.centroid, data.mean(axis=0), atol=accuracy)
    np.testing.assert_allclose(ll.mahalanobis_depth(data, points=region.vertices), 0.2, rtol=1e-5)
    some = region.halfspaces[:200]
    heights = region.vertices @ some[:, :-1].T + some[:, -1]
    np.testing.assert_allclose(heights.max(axis=0), 0, atol=1e-9)
    assert (region.dimension, region.is_exact) == (width, False)


@pytest.mark.parametrize("depth", ["projection", "skew_adjusted_projection", "mahalanobis"])
@pytest.mark.parametrize("coverage", [0.01, 0.5, 1])
def test_coverage_holds_that_share_of_the_rows(depth, coverage):
    data = skewed(100) * [1e-200, 1e150]
    region = pickle.loads(pickle.dumps(ll.depth_region(data, depth=depth, coverage=coverage)))
    assert region.contains(data).sum() == 100 * coverage
    assert region.contains(region.vertices).all()
    x, y = ((region.vertices - region.centroid) / [1e-200, 1e150]).T
    assert x @ np.roll(y, -1) > y @ np.roll(x, -1)


def test_a_level_may_pass_every_row_or_every_point():
    data = skewed(20)
    top = ll.projection_depth(data).max()
    assert ll.depth_region(data, depth="projection", level=top * 1.01).volume > 0
    empty = ll.depth_region(data, depth="projection", level=1)
    assert (empty.is_empty, empty.volume, empty.dimension) == (True, 0, -1)


def test_a_region_without_spread_is_a_point():
    region = ll.depth_region([[1, 1]] * 5 + [[0, 3], [4, 2]], depth="projection", coverage=0.5)
    assert (region.vertices.tolist(), region.dimension, region.volume) == ([[1, 1]], 0, 0)


@pytest.mark.parametrize(
    ("data", "depth", "cause"),
    [
        (skewed(width=5), "projection", "at most 4 columns"),
        ([[0, 0], [1, 1], [2, 2]], "projection", "linear function"),
        (skewed(), lambda data, points: np.ones(len(points)), "no bound"),
    ],
)
def test_contains_works_where_no_outline_is_traced(data, depth, cause):
    region = ll.depth_region(data, depth=depth, coverage=1)
    assert region.contains(data).all()
    with pytest.raises(ValueError, match=cause):
        _ = region.vertices


def test_only_halfspace_depth_counts_rows():
    with pytest.raises(TypeError, match="halfspace depth alone"):
        ll.depth_region(skewed(), depth="spatial", depth_count=3)


def test_contours_follow_their_level(ax):
    data = skewed()
    region = ll.depth_region(data, depth="projection", level=0.3)
    (path,) = region.plot(ax).collections[0].get_paths()
    np.testing.assert_allclose(ll.projection_depth(data, points=path.vertices), 0.3, atol=0.01)


def test_contours_of_any_depth_take_dates(ax):
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=50), "y": skewed(50)[:, 0]})
    contours = plot.contours(frame, depth="projection", ax=ax).collections[0]
    assert len(contours.levels) == 10


@pytest.mark.parametrize("depth", ["projection", "skew_adjusted_projection"])
def test_the_bagplot_of_a_projection_depth_flags_a_cluster(depth):
    data = np.random.default_rng(0).normal(size=(300, 2))
    data[:40] += 20
    outliers = ll.bagplot(data, depth=depth).outliers
    assert outliers[:40].all()
    assert outliers[40:].mean() < 0.03
