import pickle
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import degenerate
import leadline as ll
from leadline.datasets import load_hbk, load_stars
from leadline.regression import lad
from oracles import lad as oracle
from oracles.reading import exact_rows

QUANTILES = st.sampled_from([Fraction(1, 2), Fraction(1, 2), Fraction(1, 3), Fraction(9, 10)])


def fit_table(data, proposals=lad.PROPOSALS, **options):
    with patch.object(lad, "PROPOSALS", proposals):
        return ll.least_absolute_deviations(data[:, :-1], data[:, -1], **options)


def dual_objective(table, quantile):
    design = np.vstack([np.ones(len(table)), table[:, :-1].T])
    bounds = (quantile - 1, quantile)
    return -2 * linprog(-table[:, -1], A_eq=design, b_eq=np.zeros(len(design)), bounds=bounds).fun


def summary(fit):
    return fit.exact, fit.exact_objective, fit.unique


@pytest.mark.parametrize(("columns", "max_rows"), [(2, 12), (3, 8), (4, 7)])
@given(data=st.data(), quantile=QUANTILES)
def test_matches_the_definition(columns, max_rows, data, quantile):
    table = data.draw(degenerate.tables(columns, columns, max_rows))
    rows = exact_rows(table)
    expected = oracle.optimal_vertices(rows, quantile)
    if expected is None:
        with pytest.raises(ValueError, match=r"all x are equal|constant|collinear"):
            fit_table(table)
        return
    least, optima = expected
    for proposals in [0, lad.PROPOSALS]:
        fit = fit_table(table, proposals, quantile=quantile)
        assert (*fit.exact.slope, fit.exact.intercept) == optima[0]
        assert (fit.exact_objective, fit.unique) == (least, len(optima) == 1)
        assert oracle.fit_through([rows[i] for i in fit.support]) == optima[0]


@given(st.integers(2, 4).flatmap(lambda d: degenerate.tables(d, 100, 400)), QUANTILES)
def test_proposals_and_row_order_change_nothing(table, quantile):
    try:
        expected = fit_table(table, 0, quantile=quantile)
    except ValueError:
        return
    assert summary(fit_table(table[::-1], quantile=quantile)) == summary(expected)


@pytest.mark.parametrize("columns", [2, 5])
@pytest.mark.parametrize("shape", degenerate.SHAPES)
def test_sampling_changes_nothing(shape, columns):
    table = degenerate.SHAPES[shape](np.random.default_rng(1), 20_000, columns)
    fit, walked = (fit_table(table, proposals, quantile=0.3) for proposals in [lad.PROPOSALS, 0])
    assert summary(fit) == summary(walked)
    assert (fit.support == walked.support).all()
    assert (fit.residuals < 0).sum() <= 0.3 * len(table) <= (fit.residuals <= 0).sum()


@pytest.mark.parametrize("shape", ["normal", "cauchy", "rounded", "grid", "half_on_axis"])
@pytest.mark.parametrize("quantile", [0.5, 0.02])
def test_objective_equals_that_of_the_dual_programme(shape, quantile):
    table = degenerate.SHAPES[shape](np.random.default_rng(2), 3000, 7)
    expected = dual_objective(table, quantile)
    assert fit_table(table, quantile=quantile).objective == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("shape", ["normal", "grid"])
def test_many_predictors(shape):
    table = degenerate.SHAPES[shape](np.random.default_rng(4), 300, 41)
    fit = fit_table(table)
    assert fit.objective == pytest.approx(dual_objective(table, 0.5), rel=1e-8)
    assert len(fit.support) == 41
    assert not fit.residuals[fit.support].any()


def test_groups_get_their_own_medians():
    rng = np.random.default_rng(3)
    groups = np.repeat(np.arange(5), [100_000, 50_001, 20_000, 4, 1])
    y = rng.permutation(len(groups))
    fit = ll.least_absolute_deviations(groups[:, None] == np.arange(1, 5), y, workers=2)
    # The least first slope takes the base group's upper median, and then the others' lower ones.
    base = np.quantile(y[groups == 0], 0.5, method="higher")
    others = [np.quantile(y[groups == k], 0.5, method="lower") for k in range(1, 5)]
    assert (fit.intercept, list(fit.slope + base), fit.unique) == (base, others, False)


def test_known_fits():
    assert fit_table(load_stars().data).exact_objective == Fraction(96559, 4400)
    fit = fit_table(load_hbk().data, quantile=0.25)
    quantreg = [-0.7825032558777, 0.1375584344369, -0.0578051956954, 0.0392569744328]
    assert [fit.intercept, *fit.slope] == pytest.approx(quantreg, rel=1e-11)


def test_units():
    y = np.array([1, 3, 5, 7, 9, 11, 40])
    assert ll.least_absolute_deviations(range(7), y).slope == 2
    assert ll.least_absolute_deviations(range(7), y / 1e8).slope == 2e-8
    assert ll.least_absolute_deviations(range(7), y * 1e-8).slope == pytest.approx(2e-8, 1e-14, 0)


@pytest.mark.parametrize("proposals", [0, lad.PROPOSALS])
def test_steps_that_doubles_cannot_order(proposals):
    rng = np.random.default_rng(0)
    table = rng.integers(1000, size=(400, 3)).astype(object)
    levels = np.outer(rng.integers(3, size=400), [0, 0, 1]).astype(object)
    near, far = (fit_table(table + levels * gap, proposals) for gap in [10**7, 10**400])
    assert far.exact.slope == near.exact.slope
    assert near.objective == pytest.approx(
        dual_objective((table + levels * 1e7).astype(float), 0.5)
    )


def test_many_optima():
    fit = ll.least_absolute_deviations([0, 0, 1, 1], [0, 2, 1, 5])
    assert (fit.objective, fit.unique, fit.intercept, fit.slope) == (6, False, 2, -1)


def test_a_float_quantile_is_its_decimal():
    x, y = np.repeat([0, 1], 10), np.arange(20)
    assert not ll.least_absolute_deviations(x, y, quantile=0.1).unique
    assert ll.least_absolute_deviations(x, y, quantile=Fraction(0.1)).unique
    assert ll.least_absolute_deviations(x, y, quantile=1e-300).exact == (0, 10)


def test_dates_gaps_and_pickling():
    days = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta([0, 1, 3, 5, 10], "D"))
    y = pd.Series([0, 2, np.nan, 10, 20])
    fit = pickle.loads(pickle.dumps(ll.least_absolute_deviations(days, y, nan_policy="omit")))
    assert (fit.slope, fit.objective, fit.unique) == (2, 0, True)
    assert 2 not in fit.support
    assert fit.residuals.isna().tolist() == y.isna().tolist()


@pytest.mark.parametrize("quantile", [0, 1, np.nan, "0.5"])
def test_bad_quantile(quantile):
    with pytest.raises((TypeError, ValueError), match="quantile must"):
        ll.least_absolute_deviations([0, 1], [0, 1], quantile=quantile)
