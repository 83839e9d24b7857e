"""Depths by name, on tables that have been read."""

from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

import leadline as ll
from leadline._input import read_data, read_points
from leadline.depth.family import DEPTHS, resolve_depth

DATA = np.random.default_rng(0).normal(size=(12, 2)).round(1)
TABLE = read_data(DATA, "raise")


@pytest.mark.parametrize("name", DEPTHS)
def test_tables_give_what_the_public_function_gives(name):
    depth = resolve_depth(name, workers=1, progress=False, unknown=1)
    function = getattr(ll, f"{name}_depth")
    points = read_points(DATA[:3] / 2, TABLE, "raise")
    np.testing.assert_array_equal(depth(TABLE), function(DATA))
    np.testing.assert_array_equal(
        depth(TABLE, points, rows=np.arange(9)), function(DATA[:9], points=DATA[:3] / 2)
    )


def test_dates_in_different_units_meet():
    days = pd.DataFrame({"t": np.array([0, 1, 2, 3], "datetime64[D]").astype("datetime64[s]")})
    table = read_data(days, "raise")
    points = read_points(days.astype("datetime64[ns]"), table, "raise")
    assert list(resolve_depth("halfspace")(table, points)) == [0.25, 0.5, 0.5, 0.25]


def test_rows_keep_the_reading_of_their_table():
    """As decimals the first three rows are in line. As the table's binary values they are not."""
    data = np.array([[0.1, 1], [0.2, 2], [0.3, 3], [np.pi, 0]])
    table = read_data(data, "raise")
    assert ll.halfspace_depth(data[:3])[1] == 2 / 3
    assert 2 * Fraction(0.2) != Fraction(0.1) + Fraction(0.3)
    depths = resolve_depth("halfspace")(table, table, rows=np.arange(3))
    assert list(depths) == [1 / 3, 1 / 3, 1 / 3, 0]


def test_options_reach_only_functions_that_take_them():
    def plain(data, points):
        return np.full(len(points), len(data))

    def threaded(data, points, workers=0):
        return np.full(len(points), workers)

    assert resolve_depth(plain, workers=3)(TABLE)[0] == 12
    assert resolve_depth(threaded, workers=3)(TABLE)[0] == 3
    assert resolve_depth(partial(threaded, workers=2), workers=3)(TABLE)[0] == 2
    assert resolve_depth(partial(ll.mahalanobis_depth, scatter="mcd")).name == "mahalanobis"


@pytest.mark.parametrize(
    ("depth", "error", "message"),
    [
        ("tukey", ValueError, "depth must be one of 'halfspace'"),
        (3, TypeError, "a name or a function"),
        (lambda data, points: [1.0], ValueError, "each of the 12 points"),
        (lambda data, points: points[:, 0] * np.nan, ValueError, "returned nan"),
    ],
)
def test_bad_depths_are_named(depth, error, message):
    with pytest.raises(error, match=message):
        resolve_depth(depth)(TABLE)
