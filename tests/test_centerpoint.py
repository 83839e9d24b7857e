import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import leadline as ll
from degenerate import SHAPES, generators, tables
from oracles.halfplane import halfline_count, halfplane_count
from oracles.reading import exact_rows, median


def assert_bisects(cut, rows):
    (a, b), offset = cut.exact
    sides = [a * x + b * y - offset for x, y in rows]
    assert 2 * max(sum(side > 0 for side in sides), sum(side < 0 for side in sides)) <= len(rows)


@given(tables(min_rows=2, max_rows=200), generators())
def test_the_cut_bisects_both_sets(table, rng):
    split = rng.integers(1, len(table))
    rows = exact_rows(table)
    cut = ll.ham_sandwich_cut(table[:split], table[split:])
    assert_bisects(cut, rows[:split])
    assert_bisects(cut, rows[split:])
    (a, b), offset = cut.exact
    support = [rows[i] for i in [*cut.support[0], *(split + cut.support[1])]]
    assert len(set(support)) == 1 + b
    assert all(a * x + b * y == offset for x, y in support)
    shuffled = ll.ham_sandwich_cut(rng.permutation(table[:split]), rng.permutation(table[split:]))
    assert shuffled.exact == cut.exact


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"wild_scales"}))
@pytest.mark.parametrize("shift", [0, 700])
def test_large_cuts_bisect(shape, shift):
    table = (SHAPES[shape](np.random.default_rng(0), 40_001, 2) * 1000).astype(np.int64)
    sets = table[:15_000], table[15_000:] + shift
    (a, b), offset = ll.ham_sandwich_cut(*sets).exact
    for rows in sets:
        sides = rows @ [a.numerator, int(b) * a.denominator] - int(offset * a.denominator)
        assert 2 * max((sides > 0).sum(), (sides < 0).sum()) <= len(rows)


def test_the_sets_may_differ_in_type():
    cut = ll.ham_sandwich_cut([[2**60 + 1, 0]], [[0.5, Fraction(1, 3)]])
    assert_bisects(cut, [(2**60 + 1, 0)])
    assert_bisects(cut, [(Fraction(1, 2), Fraction(1, 3))])
    days = pd.DataFrame({"t": np.array([1], "M8[s]"), "v": [0]})
    later = pd.DataFrame({"v": [1], "t": np.array([86_401_000], "M8[ms]")})
    assert ll.ham_sandwich_cut(days, later).exact.normal == (-1, 1)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([[0, 0, 0]], [[0, 0, 0]], "a must have two columns"),
        ([[0, 0]], [[0, 0, 0]], "b must have 2 coordinates"),
        ([[0, 0]], np.empty((0, 2)), "b must have at least 1 row"),
        ([[0, 0]], [[0, np.nan]], "b has a missing value"),
    ],
)
def test_bad_sets(a, b, message):
    with pytest.raises(ValueError, match=message):
        ll.ham_sandwich_cut(a, b)


@given(tables(max_rows=30), generators())
def test_the_centerpoint_is_deep(table, rng):
    center = ll.centerpoint(table)
    assert center.depth_count == halfplane_count(exact_rows(table), center.exact) >= len(table) / 3
    assert ll.centerpoint(rng.permutation(table)).exact == center.exact


@given(tables(columns=1))
def test_one_column_gives_the_median(table):
    values = [value for (value,) in exact_rows(table)]
    center = ll.centerpoint(table)
    assert center.exact == (median(values),)
    assert center.depth_count == halfline_count(values, median(values))


def three_arms(rng, n):
    """No point is deeper than n / 3, and few are that deep."""
    arms = rng.normal(size=(3, 2))
    arms[2] = -arms[0] - arms[1]
    return arms[np.arange(n) % 3] * rng.uniform(0.01, 1, (n, 1)) + rng.normal(0, 1e-3, (n, 2))


@pytest.mark.parametrize("n", [9, 30, 300, 30_000])
@pytest.mark.parametrize("digits", [1, 2, 20])
def test_lopsided_data(n, digits):
    for seed in range(3 if n > 1000 else 20):
        table = three_arms(np.random.default_rng(seed), n).round(digits)
        center = ll.centerpoint(table)
        assert ll.halfspace_depth(table, points=center.exact)[0] == center.depth >= 1 / 3


def test_results_pickle():
    rows = [[0, 0], [1, 0], [0, 1]]
    for result in [ll.centerpoint(rows), ll.ham_sandwich_cut(rows, rows)]:
        assert pickle.loads(pickle.dumps(result)).exact == result.exact
