"""The rules for every call, tried on one fit and one depth."""

import dataclasses
import datetime as dt
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import leadline as ll
from leadline import datasets

X, Y = [0, 1, 5, 10], [0, 2, 10, 20]
SQUARE = [[0, 0], [4, 0], [0, 2], [4, 2], [2, 1]]
DAYS = np.datetime64("2020-02-27") + np.array(X)


def read_only(values):
    array = np.array(values, float)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "form",
    [
        *(lambda v, t=t: np.array(v, t) for t in ["i1", ">i4", "u8", "f2", "f4", ">f8", "g", "O"]),
        tuple,
        read_only,
        lambda v: np.repeat(np.array(v, float), 3)[::3],
        lambda v: np.frombuffer(b"." + np.array(v, float).tobytes(), offset=1),
        lambda v: np.array(v)[:, None],
        lambda v: [Fraction(value) for value in v],
        lambda v: [Decimal(value) for value in v],
        lambda v: {"name": v},
        pd.Series,
        pd.Index,
        lambda v: pd.Series(v, dtype="Int64"),
        lambda v: pd.DataFrame({"name": v}),
        pl.Series,
        lambda v: pl.DataFrame({"name": v}),
    ],
)
def test_containers_and_types(form):
    assert ll.theil_sen(form(X), form(Y)).exact == (0, 2)
    assert list(ll.halfspace_depth(form(X))) == [0.25, 0.5, 0.5, 0.25]


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        DAYS.astype("datetime64[ns]"),
        DAYS.astype(">M8[s]"),
        DAYS - DAYS[0],
        DAYS.tolist(),
        [dt.timedelta(days=day) for day in X],
        pd.DatetimeIndex(DAYS, tz="Asia/Tokyo"),
        pd.Series(pd.DatetimeIndex(DAYS, tz="Asia/Tokyo")),
        pl.Series(DAYS),
    ],
)
def test_slopes_are_per_time_unit(x):
    fit = ll.theil_sen(x, Y)
    assert fit.exact.slope == 2
    assert list(fit.predict(x)) == Y
    assert ll.theil_sen(x, Y, time_unit="h").exact.slope == Fraction(1, 12)


def test_months_have_their_own_lengths():
    assert ll.theil_sen(np.array(["2021-02", "2021-03"], "M8[M]"), [0, 28]).slope == 1


def test_dates_and_numbers_do_not_mix():
    assert ll.theil_sen(DAYS, Y).predict(dt.datetime(2020, 2, 27, 12)) == 1
    with pytest.raises(TypeError, match="holds dates in the data, but numbers in x"):
        ll.theil_sen(DAYS, Y).predict(3)
    with pytest.raises(TypeError, match="a number among dates at row 1"):
        ll.theil_sen([dt.date(2020, 1, 1), 5], [0, 1])


def test_date_queries_of_another_resolution():
    noon = np.array(["2020-02-27T12", "2020-02-28T00"], "M8[ns]")
    assert list(ll.halfspace_depth(DAYS, points=noon)) == [0.25, 0.5]


@pytest.mark.parametrize(
    "x",
    [
        np.array([2**63 - 4, 2**63 - 1]),
        np.array([2**64 - 4, 2**64 - 1], np.uint64),
        [10**400, 10**400 + 3],
        [2.0**60, 2**60 + 3],
        np.array([1, 4]).astype("M8[ns]") + np.timedelta64(2**62, "ns"),
    ],
)
def test_integers_are_exact_over_their_range(x):
    assert ll.theil_sen(x, [0, 1], time_unit="ns").exact.slope == Fraction(1, 3)


def test_nulls_do_not_round_integers():
    for x in [
        pd.Series([2**60, None, 2**60 + 3], dtype="Int64"),
        pl.Series([2**60, None, 2**60 + 3]),
    ]:
        assert ll.theil_sen(x, [0, 9, 1], nan_policy="omit").exact.slope == Fraction(1, 3)


@pytest.mark.parametrize(
    ("value", "meaning"),
    [
        (0.1, Fraction(1, 10)),
        (np.float32(0.1), Fraction(1, 10)),
        (1.23456789012345e-300, Fraction(123456789012345, 10**314)),
        (1e23, 10**23),
        (0.1 + 0.2, Fraction(0.1 + 0.2)),
        (np.float32(0.1234567), Fraction(float(np.float32(0.1234567)))),
        (5e-324, Fraction(1, 2**1074)),
    ],
)
def test_what_a_float_means(value, meaning):
    assert ll.theil_sen([0, 1], np.array([0, value], type(value))).exact.slope == meaning


def test_masked_values_are_omitted():
    y = np.ma.masked_invalid([0, 2, np.inf, 6, 8])
    fit = ll.theil_sen(range(5), y)
    assert fit.slope == 2
    assert 2 not in fit.support
    np.testing.assert_array_equal(fit.residuals, [0, 0, np.nan, 0, 0])


def test_omitted_rows_and_queries_get_nan():
    depths = ll.halfspace_depth([[np.nan, 1], *SQUARE], nan_policy="omit")
    np.testing.assert_array_equal(depths, [np.nan, 0.2, 0.2, 0.2, 0.2, 0.6])
    depths = ll.halfspace_depth(SQUARE, points=[[2, 1], [None, 1]], nan_policy="omit")
    np.testing.assert_array_equal(depths, [0.6, np.nan])


def test_pandas_keeps_its_index_and_matches_columns():
    data = pd.DataFrame(SQUARE, list("abcde"), ["u", "v"])
    points = pd.DataFrame({"v": [1, 4], "note": [0, 0], "u": [2, 0]}, ["p", "q"])
    assert ll.halfspace_depth(data).index.equals(data.index)
    assert ll.halfspace_depth(data, points=points).to_dict() == {"p": 0.6, "q": 0}
    assert list(ll.halfspace_depth(data, points=points.loc["p"])) == [0.6]
    assert list(ll.halfspace_depth(pl.DataFrame(data.to_dict("list")), points=points)) == [0.6, 0]
    assert ll.theil_sen(data.u, data.v).residuals.index.equals(data.index)
    with pytest.raises(ValueError, match="points lacks the data's column 'u'"):
        ll.halfspace_depth(data, points=points.rename(columns={"u": "w"}))
    with pytest.raises(ValueError, match="different orders"):
        ll.theil_sen(data.u, data.v[::-1])


def test_one_point():
    assert list(ll.halfspace_depth(SQUARE, points=(2, 1))) == [0.6]
    assert list(ll.halfspace_depth(X, points=1)) == [0.5]


@pytest.mark.parametrize(
    ("data", "points", "error", "message"),
    [
        ([[0, 0], [1, np.nan], [np.nan, 1]], None, ValueError, "data .*NaN.* row 1, column 1"),
        (SQUARE, [[0, 0], [np.nan, 0]], ValueError, "points .*NaN.* row 1, column 0"),
        (pd.DataFrame({"u": [1, None]}, ["a", "b"]), None, ValueError, r"\(index b\), column 'u'"),
        ([0, 1, -np.inf], None, ValueError, "infinite value at row 2"),
        ([[0, 1], [2, "3"]], None, TypeError, "text '3' in place of a number at row 1, column 1"),
        (pl.DataFrame({"u": ["a"]}), None, TypeError, "text 'a'.*column 'u'"),
        ([1j], None, TypeError, "complex"),
        ([[0, 1], [2]], None, ValueError, "rows of different lengths"),
        ({"u": [0, 1], "v": [0]}, None, ValueError, "of one length"),
        (np.zeros((2, 2, 2)), None, ValueError, r"shape \(2, 2, 2\)"),
        ([], None, ValueError, "at least 1 row"),
        (np.zeros((3, 0)), None, ValueError, "no columns"),
        (3, None, ValueError, "not a single value"),
        (None, None, TypeError, "not NoneType"),
        (iter(X), None, TypeError, "not list_iterator"),
        (SQUARE, [1, 2, 3], ValueError, "must have 2 coordinates"),
    ],
)
def test_bad_input_names_its_cause(data, points, error, message):
    with pytest.raises(error, match=message):
        ll.halfspace_depth(data, points=points)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        (X, Y[:3], {}, "x has 4 rows, but y has 3"),
        ([1], [1], {}, "at least 2 rows"),
        ([1, np.nan], [1, 2], {"nan_policy": "omit"}, "2 rows without gaps"),
        (SQUARE, range(5), {}, "x must have one column"),
        (X, Y, {"nan_policy": "propagate"}, "nan_policy must be one of"),
        (X, Y, {"time_unit": "day"}, "time_unit must be one of"),
        (X, Y, {"workers": 0}, "workers must be"),
    ],
)
def test_bad_regressions(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        ll.theil_sen(x, y, **options)


def test_results_are_frozen_and_pickle_and_own_their_rows():
    x, y = np.array(X, float), np.array(Y, float)
    fit = ll.theil_sen(x, y)
    assert (list(x), list(y)) == (X, Y)
    y[:] = 7
    assert list(pickle.loads(pickle.dumps(fit)).residuals) == [0, 0, 0, 0]
    assert repr(fit).startswith("TheilSenFit(intercept=0.0, slope=2.0, ")
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.slope = 3


def test_datasets():
    stars = datasets.load_stars()
    assert ll.theil_sen(stars["log.Te"], stars["log.light"]).exact.slope == Fraction(19, 11)
    assert datasets.load_hbk().data.shape == (75, 4)
    growth = datasets.load_growth()
    assert (growth.data.shape, set(growth.labels)) == ((93, 31), {"boy", "girl"})


LARGE = [2**62, 2**62 + 1, None, 2**62 + 3]


@pytest.mark.parametrize(
    "x",
    [
        range(2**63 - 2, 2**63 + 2),
        pd.array(LARGE, "Int64"),
        pd.Index(LARGE, "Int64"),
        {"x": pd.Series(LARGE, dtype="Int64")},
        {"x": pl.Series(LARGE)},
    ],
)
def test_large_integers_survive_any_sequence(x):
    assert ll.theil_sen(x, range(4), nan_policy="omit").exact.slope == 1


def test_masks_survive_a_list():
    gapped = np.ma.array([0, 999, 4], mask=[0, 1, 0])
    assert ll.theil_sen(range(3), [gapped, [0, 1, 2]], axis=1).count.tolist() == [2, 3]
    assert ll.theil_sen(range(3), list(gapped)).exact == (0, 2)
    assert np.isnan(ll.halfspace_depth([gapped[:2], gapped[::2]])).tolist() == [True, False]


def test_times_in_a_list_keep_their_own_units():
    dates = [np.datetime64("1500-01-01"), np.datetime64("2000-01-01", "ns")]
    assert ll.theil_sen(dates, [0, 182_621]).slope == 1
    assert ll.theil_sen([dt.timedelta(0), dt.timedelta(10**9 - 1)], [1, 10**9]).slope == 1
    for first in [1, dates[0]]:
        with pytest.raises(TypeError, match="a duration among"):
            ll.theil_sen([first, np.timedelta64(2, "h")], [0, 1])


def test_a_gap_leaves_single_floats_their_decimals():
    y = [np.float32(0.1), np.float32(0.2), None]
    assert ll.theil_sen(range(3), y, nan_policy="omit").exact.slope == Fraction(1, 10)


def test_a_dict_of_series_has_their_index():
    column = pd.Series([0, 1, 2], list("abc"))
    assert ll.halfspace_depth({"u": column, "v": column}).index.tolist() == list("abc")
    with pytest.raises(ValueError, match="same index in different orders"):
        ll.halfspace_depth({"u": column, "v": column[::-1]})


def test_predictions_do_not_depend_on_one_another():
    fit = ll.theil_sen([0.1, 0.2], [0, 1])
    assert list(fit.predict([0.1, 0.15, 1 / 3, Fraction(1, 7)]))[:2] == [0, 0.5]
    assert fit.predict(Fraction(1, 7)) == 3 / 7
