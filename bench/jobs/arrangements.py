"""Arrangements.

CGAL runs with its exact kernel on whole lines. Its sweep only counts vertices, as `count_faces`
does. Neither side rounds the coordinates of vertices until they are asked for. Lines of small
whole numbers are often parallel, concurrent or repeated.
"""

from math import comb, factorial

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import yardstick
from bench.inputs import Arrays, Shape, dataset, normal
from bench.job import Job
from bench.programs import CGAL, LEADLINE
from bench.targets import BytesPerRow, MemoryRatio, Speedup, TimeRatio, Works


def small_whole_numbers(rng: Generator, n: int, d: int) -> np.ndarray:
    rows = rng.integers(-20, 21, (n, d))
    rows[~rows[:, :-1].any(axis=1), 0] = 1
    return rows


@dataset
def hyperplanes(rng: Generator, n: int, shape: Shape, d: int = 2) -> Arrays:
    rows = shape(rng, n, d + 1)
    return {"normals": rows[:, :d], "offsets": rows[:, d]}


@dataset
def braid(rng: Generator, d: int) -> Arrays:
    first, second = np.eye(d)[np.array(np.triu_indices(d, 1))]
    return {"normals": first - second, "offsets": np.zeros(len(first))}


def ours(code: str, answer: str = "result") -> Call:
    return LEADLINE.call(code, answer=answer, setup="from leadline.arrangements import *")


def all_pairs(arrays: Arrays, index: int, vertices: float) -> bool:
    return vertices == comb(len(arrays["offsets"]), 2)


def general_position(arrays: Arrays, index: int, cells: float) -> bool:
    n, d = arrays["normals"].shape
    return cells == sum(comb(n, k) for k in range(d + 1))


def all_orders(arrays: Arrays, index: int, cells: float) -> bool:
    return cells == factorial(arrays["normals"].shape[1])


TOPOLOGICAL = ours("count_faces(normals, offsets, workers=1)", "result[0]")
PLANE = ours("count_faces(normals, offsets, method='plane', workers=1)", "result[0]")
LINES = ours("LineArrangement(normals, offsets, workers=1)", "result.f_vector")
CELLS = ours("len(HyperplaneArrangement(normals, offsets, workers=1).cells)")
COUNT_CELLS = ours("HyperplaneArrangement(normals, offsets, workers=1).count_cells()")
CGAL_SWEEP = CGAL.call("surface_sweep_2.cpp")
CGAL_ARRANGEMENT = CGAL.call("arrangement_2.cpp")

THOUSANDS = [hyperplanes(n=1000, shape=shape) for shape in (normal, small_whole_numbers)]

JOBS = [
    *(
        Job("topological sweep", lines, TOPOLOGICAL, [Speedup([CGAL_SWEEP], at_least=50)])
        for lines in THOUSANDS
    ),
    Job("plane sweep", THOUSANDS[0], PLANE, [Speedup([CGAL_SWEEP])]),
    Job(
        "topological sweep",
        hyperplanes(n=30_000, shape=normal),
        TOPOLOGICAL,
        [
            # Ten times the lines make a hundred times the vertices.
            TimeRatio([TOPOLOGICAL.on(hyperplanes(n=3000, shape=normal))], yardstick, at_most=130),
            BytesPerRow(at_most=1000),
        ],
        all_pairs,
    ),
    *(
        Job(
            "LineArrangement",
            lines,
            LINES,
            [
                Speedup([CGAL_ARRANGEMENT], at_least=20),
                MemoryRatio([CGAL_ARRANGEMENT], at_most=0.2),
            ],
        )
        for lines in THOUSANDS
    ),
    Job("all faces", hyperplanes(n=60, d=3, shape=normal), CELLS, [Works()], general_position),
    Job("count_cells of the braid arrangement", braid(d=9), COUNT_CELLS, [Works()], all_orders),
]
