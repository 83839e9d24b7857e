from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import leadline as ll
from degenerate import SHAPES, generators, tables
from leadline._rounding import nearest_float
from oracles.reading import exact_rows, median
from oracles.slopes import all_slopes, median_intercept, sen_interval


# More than seven rows have more than 3 n slopes, and so are sampled and cut like a million.
@given(tables(min_rows=2, max_rows=70), st.sampled_from([0.5, 0.95]))
def test_theil_sen_matches_its_definition(table, level):
    rows = exact_rows(table)
    slopes = all_slopes(rows)
    assume(slopes)
    fit = ll.theil_sen(*table.T, confidence_level=level)
    slope = median(slopes)
    assert fit.exact == (median_intercept(rows, slope), slope)
    assert (fit.intercept, fit.slope) == tuple(map(nearest_float, fit.exact))
    assert [fit.low_slope, fit.high_slope] == list(map(nearest_float, sen_interval(rows, level)))
    middle = {slopes[(len(slopes) - 1) // 2], slopes[len(slopes) // 2]}
    assert middle <= set(all_slopes([rows[i] for i in fit.support]))


@given(tables(min_rows=2, max_rows=50), generators())
def test_select_slope_matches_its_definition(table, rng):
    rows = exact_rows(table)
    slopes = all_slopes(rows)
    assume(slopes)
    for k in [0, len(slopes) - 1, *rng.integers(len(slopes), size=6)]:
        fit = ll.select_slope(*table.T, k)
        assert fit.exact == (median_intercept(rows, slopes[k]), slopes[k])
        assert all_slopes([rows[i] for i in fit.support]) == [slopes[k]]


@given(tables(min_rows=2))
def test_residuals_are_exact_values_rounded(table):
    rows = exact_rows(table)
    assume(all_slopes(rows))
    fit = ll.theil_sen(*table.T)
    intercept, slope = fit.exact
    assert list(fit.residuals) == [nearest_float(y - intercept - slope * x) for x, y in rows]
    assert list(fit.predict(table[:, 0])) == [nearest_float(intercept + slope * x) for x, _ in rows]


@given(tables(min_rows=2, max_rows=60), generators())
def test_row_order_changes_nothing(table, rng):
    assume(len(set(table[:, 0])) > 1)
    shuffled = rng.permutation(table)
    first, second = ll.theil_sen(*table.T), ll.theil_sen(*shuffled.T)
    assert first.exact == second.exact
    assert sorted(table[first.support].tolist()) == sorted(shuffled[second.support].tolist())


def count_slopes(x, y, slope):
    """The numbers of slopes below and at the given one, for whole numbers."""

    def tied_pairs(*columns):
        counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)[1]
        return int((counts * (counts - 1) // 2).sum())

    height = y * slope.denominator - x * slope.numerator
    pairs = len(x) * (len(x) - 1) // 2
    untied = pairs - tied_pairs(x) - tied_pairs(height) + tied_pairs(x, height)
    scale = np.sqrt(float(pairs - tied_pairs(x)) * float(pairs - tied_pairs(height)))
    excess_above = round(stats.kendalltau(x, height).statistic * scale)
    return (untied - excess_above) // 2, tied_pairs(height) - tied_pairs(x, height)


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"wild_scales"}))
def test_large_ranks_are_certified_by_kendalls_statistic(shape):
    x, y = (SHAPES[shape](np.random.default_rng(1), 70_000, 2) * 1000).astype(np.int64).T
    for k in [10**5, 10**9]:
        below, equal = count_slopes(x, y, ll.select_slope(x, y, k).exact.slope)
        assert below <= k < below + equal


@pytest.mark.parametrize("shape", SHAPES)
def test_mirroring_negates_the_slope(shape):
    x, y = SHAPES[shape](np.random.default_rng(2), 20_000, 2).T
    assert ll.theil_sen(-x, y).exact.slope == -ll.theil_sen(x, y).exact.slope


def test_agrees_with_scipy():
    x, y = np.random.default_rng(3).normal(size=(2, 400))
    ours, theirs = ll.theil_sen(x, y, confidence_level=0.9), stats.theilslopes(y, x, 0.9, "joint")
    assert (ours.slope, ours.intercept, ours.low_slope, ours.high_slope) == pytest.approx(theirs)


def test_ties_give_a_point_interval():
    fit = ll.theil_sen([1, 1, 1, 2], [4, 4, 4, 4], confidence_level=0.95)
    assert (fit.slope, fit.low_slope, fit.high_slope) == (0, 0, 0)


def test_an_outlier_leaves_the_intercept_alone():
    assert ll.theil_sen(range(7), [100, 1, 2, 3, 4, 5, 6]).exact == (0, 1)


def test_uneven_steps():
    assert ll.theil_sen([0, 1, 5, 10], [0, 2, 10, 20]).exact.slope == Fraction(2)


@pytest.mark.parametrize("fit", [ll.theil_sen, lambda x, y: ll.select_slope(x, y, 0)])
def test_equal_x_have_no_fit(fit):
    with pytest.raises(ValueError, match="all x are equal"):
        fit([3, 3, 3], [1, 2, 3])


@pytest.mark.parametrize(
    ("k", "error", "message"),
    [(2, ValueError, "below 2"), (-1, ValueError, "from 0"), (0.5, TypeError, "whole number")],
)
def test_bad_ranks(k, error, message):
    with pytest.raises(error, match=message):
        ll.select_slope([0, 0, 1], [1, 2, 3], k)


@pytest.mark.parametrize("level", [0, 1, 95, float("nan")])
def test_bad_confidence_levels(level):
    with pytest.raises(ValueError, match=r"confidence_level must lie in \(0, 1\)"):
        ll.theil_sen([0, 1], [0, 1], confidence_level=level)
