"""Simplicial, spatial, spherical and triangle depth.

The points are the first m rows, each moved a little: at a row the peers' conventions differ from
ours, since their balls and lenses are open. Spatial depth is whitened, as the peers' is by default.
In the plane both peers are wrong at this size (ddalpha is negative), so ours is verified by angles.
"""

from math import comb, isclose

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import Agree
from bench.inputs import Arrays, Shape, clustered, dataset, heavy_tailed, normal
from bench.job import Job
from bench.programs import DATA_DEPTH, DDALPHA, LEADLINE
from bench.targets import Megabytes, Speedup


@dataset
def near_rows(rng: Generator, n: int, d: int, m: int, shape: Shape) -> Arrays:
    data = shape(rng, n, d)
    return {"data": data, "points": rng.normal(data[:m], 0.01)}


def count_by_angles(arrays: Arrays, index: int, depth: float) -> bool:
    """A triangle misses the point if two corners follow the third within half a turn."""
    x, y = (arrays["data"] - arrays["points"][index]).T
    angles = np.sort(np.arctan2(y, x))
    ends = np.searchsorted(np.append(angles, angles + 2 * np.pi), angles + np.pi)
    missing = sum(comb(int(end) - i - 1, 2) for i, end in enumerate(ends))
    return isclose(depth, 1 - missing / comb(len(angles), 3), abs_tol=1e-13)


def ours(name: str, options: str = "") -> Call:
    return LEADLINE.call(f"ll.{name}_depth(data, points=points, {options}workers=1)")


def skeletons(beta: int) -> list[Call]:
    return [
        DDALPHA.call(f"depth.betaSkeleton(points, data, beta = {beta})").sampled(20),
        DATA_DEPTH.call(f"multivariate.betaSkeleton(points, data, beta={beta})").sampled(20),
    ]


SIMPLICIAL = [
    DDALPHA.call("depth.simplicial(points, data, exact = TRUE)"),
    DATA_DEPTH.call("multivariate.simplicial(points, data, exact=True)"),
]
SPATIAL = [
    DDALPHA.call("depth.spatial(points, data)"),
    DATA_DEPTH.call("multivariate.spatial(points, data)"),
]
CLOSE = Agree(rtol=1e-9, atol=1e-12)

JOBS = [
    *(
        Job(
            "simplicial_depth",
            near_rows(n=10**4, d=2, m=10**3, shape=shape),
            ours("simplicial"),
            [Speedup([peer.sampled(200) for peer in SIMPLICIAL], CLOSE, at_least=5)],
            count_by_angles,
        )
        for shape in (normal, heavy_tailed, clustered)
    ),
    Job(
        "simplicial_depth",
        near_rows(n=100, d=3, m=5, shape=normal),
        ours("simplicial"),
        [Speedup([peer.sampled(2) for peer in SIMPLICIAL], CLOSE, at_least=300)],
    ),
    Job(
        "spatial_depth",
        near_rows(n=10**4, d=5, m=10**3, shape=normal),
        ours("spatial", "scatter='classical', "),
        [
            Speedup([peer.sampled(200) for peer in SPATIAL], CLOSE, at_least=20),
            Megabytes(at_most=20),  # an n-by-m array has 80
        ],
    ),
    *(
        Job(
            f"{name}_depth",
            near_rows(n=10**3, d=5, m=100, shape=normal),
            ours(name),
            [Speedup(skeletons(beta), CLOSE, at_least=20)],
        )
        for name, beta in [("spherical", 1), ("triangle", 2)]
    ),
    Job(
        "triangle_depth",
        near_rows(n=10**4, d=5, m=64, shape=normal),
        ours("triangle"),
        [Megabytes(at_most=20)],  # an n-by-n array has 800
    ),
]
