import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from matplotlib import pyplot as plt

from degenerate import SHAPES, generators, points_among
from hyperplanes import equations
from leadline._rounding import nearest_float
from leadline.arrangements import Line, LineArrangement, Point, Sweep, count_faces
from oracles import arrangements as oracle

METHODS = ["topological", "plane"]


def face_signs(arrangement, lines):
    """By face, its sign vector: all edges must agree, starting from the face under all lines."""
    signs = {0: (-1,) * len(lines)}
    for line, (below, above) in zip(arrangement.edge_lines, arrangement.edge_faces, strict=True):
        copies = arrangement.first_copies == line
        assert (np.array(signs[below])[copies] == -1).all()
        flipped = tuple(np.where(copies, 1, signs[below]).tolist())
        assert signs.setdefault(above, flipped) == flipped
    return signs


@given(equations())
def test_parts_match_the_definition(given_lines):
    normals, offsets, lines = given_lines
    lines = list(map(oracle.upward, lines))
    arrangement = LineArrangement(normals, offsets)
    expected = oracle.vertices_of(lines)
    vertices = [arrangement.exact_vertex(i) for i in range(arrangement.f_vector[0])]
    assert sorted(vertices) == sorted(expected)
    assert arrangement.vertices.tolist() == [list(map(nearest_float, v)) for v in vertices]
    for vertex, through in zip(vertices, arrangement.vertex_lines, strict=True):
        assert sorted(through) == sorted(set(arrangement.first_copies[list(expected[vertex])]))

    signs = face_signs(arrangement, lines)
    assert len(set(signs.values())) == arrangement.f_vector[2]
    seen = []
    for line in set(arrangement.first_copies):
        stops = oracle.stops_along(lines[line], lines)
        stops = stops if vertices else stops[:1]
        dimensions, parts = arrangement.locate(stops)
        assert dimensions.tolist() == [1, 0] * (len(stops) // 2) + [1]
        assert [vertices[v] for v in parts[1::2]] == stops[1::2]
        edges = parts[::2]
        seen += edges.tolist()
        assert (arrangement.edge_lines[edges] == line).all()
        ends = pairwise([-1, *parts[1::2], -1])
        assert arrangement.edge_vertices[edges].tolist() == list(map(list, ends))
        for edge, point in zip(edges, stops[::2], strict=True):
            for face in arrangement.edge_faces[edge]:
                assert oracle.borders(oracle.signs_at(lines, point), signs[face])
    assert sorted(seen) == list(range(arrangement.f_vector[1]))


@given(equations())
def test_lists_run_counterclockwise(given_lines):
    arrangement = LineArrangement(*given_lines[:2])
    ends, sides = arrangement.edge_vertices, arrangement.edge_faces
    for face, edges in enumerate(arrangement.face_edges):
        assert sorted(edges) == np.flatnonzero((sides == face).any(axis=1)).tolist()
        path = [ends[edge, :: 1 if sides[edge, 1] == face else -1] for edge in edges]
        assert all(a[1] == b[0] for a, b in pairwise([*path, path[0]]))
        assert arrangement.face_is_bounded[face] == (path[0][0] >= 0) == (np.min(path) >= 0)
    for vertex, edges in enumerate(arrangement.vertex_edges):
        assert sorted(edges) == np.flatnonzero((ends == vertex).any(axis=1)).tolist()
        fan = [sides[edge, :: 1 if ends[edge, 0] == vertex else -1] for edge in edges]
        assert all(a[1] == b[0] for a, b in pairwise([*fan, fan[0]]))


@given(equations(max_rows=7), generators())
def test_location_and_zones_match_the_definition(given_lines, rng):
    normals, offsets, lines = given_lines
    lines = list(map(oracle.upward, lines))
    arrangement = LineArrangement(normals, offsets)
    signs = face_signs(arrangement, lines)
    known = [*oracle.vertices_of(lines), (Fraction(0), Fraction(1)), (Fraction(2), Fraction(-1))]
    points = points_among(rng, known, 10)
    for point, dimension, face in zip(points, *arrangement.locate(points), strict=True):
        expected = oracle.signs_at(lines, point)
        assert signs[face] == expected if dimension == 2 else 0 in expected

    start = known[rng.integers(len(known))]
    end = next(point for point in [*points, *known] if point != start)
    line = Point(*start, 1) | Point(*end, 1)
    a, b, c = map(Fraction, line.coefficients)
    stops = [oracle.signs_at(lines, point) for point in oracle.stops_along((a, b, -c), lines)]
    first_touch = {
        face: touches[0]
        for face, vector in signs.items()
        if (touches := [i for i, stop in enumerate(stops) if oracle.borders(stop, vector)])
    }
    assert [first_touch[face] for face in arrangement.zone(line)] == sorted(first_touch.values())
    target = oracle.signs_at(lines, points[0])
    assert arrangement.distance(line, points[0]) == min(oracle.separation(s, target) for s in stops)


@given(equations())
def test_levels_match_the_definition(given_lines):
    normals, offsets, lines = given_lines
    arrangement = LineArrangement(normals, offsets)
    sloped = [line for line in lines if line[1]]
    for k in range(0, len(sloped), 2):
        edges = arrangement.level(k)
        xs = [arrangement.exact_vertex(v)[0] for v in arrangement.edge_vertices[edges[1:], 0]]
        xs = [xs[0] - 1, *xs, xs[-1] + 1] if xs else [Fraction(0), Fraction(1)]
        for line, (left, right) in zip(arrangement.edge_lines[edges], pairwise(xs), strict=True):
            assert left < right
            heights = [(c - a * (left + right) / 2) / b for a, b, c in [lines[line], *sloped]]
            assert heights[0] == sorted(heights[1:])[k]


@pytest.mark.parametrize("method", METHODS)
@given(equations(max_rows=12))
def test_sweeps_meet_each_vertex_once(method, given_lines):
    normals, offsets, lines = given_lines
    lines = list(map(oracle.upward, lines))
    expected = oracle.vertices_of(lines)
    sweep = Sweep(normals, offsets, method=method)
    before, events = sweep.order, []
    for event in sweep:
        signs = oracle.signs_at(lines, event.exact)
        assert set(event.lines) == expected.pop(event.exact)
        assert event.level == signs.count(1)
        assert tuple(before[event.level : event.level + len(event.lines)]) == event.lines
        before = sweep.order
        events.append(event)
    assert not expected
    chains = [[event.exact for event in events if i in event.lines] for i in range(len(lines))]
    for chain in [[event.exact for event in events]] if method == "plane" else chains:
        assert chain == sorted(chain)
    assert (
        count_faces(normals, offsets, method=method) == LineArrangement(normals, offsets).f_vector
    )


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "near_line"])
def test_large_arrangements(shape):
    rng = np.random.default_rng(1)
    data = SHAPES[shape](rng, 300, 2)
    arrangement = LineArrangement.dual_of(data)
    normals = np.column_stack([data[:, 0], np.ones(300)])
    assert count_faces(normals[::-1, ::-1], data[::-1, 1], method="plane") == arrangement.f_vector
    chosen = rng.integers(arrangement.f_vector[0], size=100)
    exact = [arrangement.exact_vertex(vertex) for vertex in chosen]
    assert arrangement.vertices[chosen].tolist() == [list(map(nearest_float, v)) for v in exact]
    assert np.array_equal(arrangement.locate(exact), [np.zeros(100), chosen])
    lowest = arrangement.vertex_edges.indices[arrangement.vertex_edges.offsets[chosen]]
    levels = arrangement.face_levels[arrangement.edge_faces[lowest, 0]]
    assert np.array_equal((arrangement.signs(exact) > 0).sum(axis=1), levels)


def test_no_lines():
    empty = LineArrangement(np.empty((0, 2)), [])
    assert empty.f_vector == count_faces(np.empty((0, 2)), [], method="plane") == (0, 0, 1)
    assert empty.zone(Line(1, 0, 0)).tolist() == empty.locate([1, 2]).face.tolist() == [0]
    assert not empty.face_is_bounded[0]
    assert empty.distance([0, 0], [1, 1]) == empty.distance_to_infinity([0, 0])[0] == 0


def test_typed_decimals_are_decimals():
    pencil = LineArrangement([[1, 0], [0, 1], [1, 1]], [0.1, 0.2, 0.3])
    assert pencil.f_vector == (1, 6, 6)
    assert pencil.locate([0.1, 0.2]).dimension == 0
    assert LineArrangement([[1, 0], [0, 1]], [0.1, np.pi]).locate([0.1, np.pi]).dimension == 0


def test_tables_and_gaps():
    normals = pd.DataFrame({"u": [1, np.nan, 0], "v": [0, 1, 1]})
    with pytest.raises(ValueError, match="row 1, column 'u'"):
        LineArrangement(normals, [1, 2, 3])
    arrangement = LineArrangement(normals, [1, 2, 3], nan_policy="omit")
    assert arrangement.rows.tolist() == [0, 2]
    points = pd.DataFrame({"v": [3, np.nan, 0], "u": [1, 0, 0]}, index=list("abc"))
    expected = pd.Series([0, np.nan, 2], points.index, name="dimension")
    pd.testing.assert_series_equal(arrangement.locate(points).dimension, expected)
    assert arrangement.pairwise_distances(points, closed=True).loc["c", "a"] == 2


def test_it_is_a_value():
    normals = np.random.default_rng(2).normal(size=(6, 2))
    arrangement = LineArrangement(normals, np.arange(6))
    normals[:] = 1
    edges = pickle.loads(pickle.dumps(arrangement)).edge_vertices
    assert np.array_equal(edges, arrangement.edge_vertices)
    with pytest.raises(ValueError, match="read-only"):
        edges[0] = 0
    with pytest.raises(IndexError):
        arrangement.exact_vertex(15)


@pytest.mark.parametrize(
    ("normals", "offsets", "message"),
    [
        ([[1, 0], [0, 0]], [1, 1], "zero at row 1"),
        ([[1, 0, 0]], [1], "2 columns"),
        ([[1, 0]], [1, 2], "1 rows, but offsets has 2"),
        ([[1, np.inf]], [1], "infinite"),
    ],
)
def test_bad_input(normals, offsets, message):
    with pytest.raises(ValueError, match=message):
        LineArrangement(normals, offsets)


def test_only_oversized_arrangements_are_refused():
    normals = np.column_stack([np.arange(20_000), np.ones(20_000)])
    with pytest.raises(MemoryError, match=r"about 17.6 GB, but max_memory is 1 GB"):
        LineArrangement(normals, np.random.default_rng(3).normal(size=20_000), max_memory=1e9)
    assert LineArrangement(normals, 0, max_memory=1e7).f_vector == (1, 40_000, 40_000)


def test_plots(ax):
    arrangement = LineArrangement([[1, 0], [0, 1], [1, 1], [1, -2]], [0, 0, 1, 3])
    primal, dual = arrangement.plot(points=[1, 1], level=1, zone=Line(1, 3, -1))
    assert (primal.get_title(), dual.get_title()) == ("primal (and 1 at infinity)", "dual")
    assert len(dual.collections[1].get_paths()) == len(arrangement.zone(Line(1, 3, -1)))
    plt.close(dual.figure)
    sweep = arrangement.sweep()
    next(sweep)
    assert len(sweep.plot(ax).collections[1].get_segments()) == 2
    assert LineArrangement(np.empty((0, 2))).plot(ax) is ax
