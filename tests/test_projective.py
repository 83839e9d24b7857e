import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from degenerate import generators, lattice
from leadline.arrangements import Flat, Hyperplane, Line, Point, join, meet
from oracles.matrices import rank

DUALITIES = ["basic", "statistical"]


def some_points(rng, width):
    points = lattice(rng, rng.integers(1, width + 1), width)
    points[~points.any(axis=1), 0] = 1
    return points.tolist()


@given(generators(), st.integers(1, 5), st.sampled_from(DUALITIES))
def test_laws_of_the_lattice(rng, dimension, kind):
    first, second = some_points(rng, dimension + 1), some_points(rng, dimension + 1)
    a, b = Flat(first), Flat(second)
    assert (a | b).dimension == rank(first + second) - 1
    assert (a | b).dimension + (a & b).dimension == a.dimension + b.dimension
    assert a & b in a
    assert a == join(*(Point(*point) for point in reversed(first)))
    assert len({a, a.dual(kind).dual(kind), pickle.loads(pickle.dumps(a))}) == 1
    assert a.dual(kind).dimension == dimension - a.dimension - 1
    assert (a | b).dual(kind) == a.dual(kind) & b.dual(kind)


@given(generators(), st.integers(2, 4))
def test_statistical_duality_keeps_vertical_distances(rng, dimension):
    def height_over(point, plane):
        *x, y = point.to_cartesian()
        slope, intercept = plane.to_slope()
        return y - intercept - np.dot(np.atleast_1d(slope), x)

    (*slope, intercept), coordinates = rng.integers(-9, 9, (2, dimension))
    point, plane = Point.from_cartesian(*coordinates), Hyperplane.from_slope(slope, intercept)
    dual_point, dual_plane = plane.dual("statistical"), point.dual("statistical")
    assert height_over(point, plane) == height_over(dual_point, dual_plane)


def test_infinity():
    direction = Line(1, 0, -1) & Line(1, 0, -2)
    assert direction == Point(0, -5, 0)
    assert direction in Line.at_infinity()
    assert direction | Point(1, 1, 0) == Line.at_infinity() == Point(0, 0, 1).dual()
    assert direction.is_at_infinity
    with pytest.raises(ValueError, match="at infinity"):
        direction.to_cartesian()
    with pytest.raises(ValueError, match="vertical"):
        Line(1, 0, 0).to_slope()


def test_skew_lines_meet_in_the_empty_flat():
    empty = meet(Flat([[0, 0, 0, 1], [1, 0, 0, 0]]), Flat([[0, 0, 1, 1], [0, 1, 0, 0]]))
    assert (empty.dimension, empty.dual().dimension) == (-1, 3)


def test_numbers_are_exact():
    assert Point(0.1, 0.3, 1) in Line.from_slope(3, 0)
    assert Point(0.1 + 0.2, 1, 1) not in Line.from_equation([1, 0], 0.3)
    assert Point(10**400, Fraction(1, 3), 1).to_cartesian() == (10**400, Fraction(1, 3))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Point(0, 0, 0), ValueError, "not all zero"),
        (lambda: Point(1, np.nan, 1), ValueError, "missing"),
        (lambda: Line(1, "2", 3), TypeError, "text"),
        (lambda: Point(1, 1) | Point(1, 1, 1), ValueError, "different dimensions"),
        (lambda: Point(1, 1, 1).dual("polar"), ValueError, "kind"),
    ],
)
def test_bad_input(make, error, message):
    with pytest.raises(error, match=message):
        make()
