"""Halfspace depth above the plane.

Queries are the first rows of the data. The peers run their exact recursions, on a few of the
queries. They decide signs against a tolerance, so where one differs from us, our depth is verified
by the classical recursion in integers (`method="recursion"`), which shares no search with ours.
"""

from math import isclose

from numpy.random import Generator

from bench.calls import Call
from bench.checks import yardstick
from bench.inputs import SHAPES, Arrays, Input, Shape, cloud, dataset, normal
from bench.job import Job
from bench.jobs.halfspace_plane import PEER_DEPTHS
from bench.programs import LEADLINE
from bench.targets import BytesPerRow, Quantity, Speedup, TimeRatio

DEPTH = LEADLINE.call("ll.halfspace_depth(data, points=points, workers=1)")
CENTER = "ll.halfspace_depth(data, points=data.mean(axis=0), workers={})"


@dataset
def iris(rng: Generator) -> Arrays:
    """Shuffled, so that the first rows are a fair sample."""
    from sklearn.datasets import load_iris

    data = rng.permutation(load_iris().data)
    return {"data": data, "points": data}


def recursion(arrays: Arrays, index: int, depth: float) -> bool:
    import leadline as ll

    point = arrays["points"][index]
    return isclose(depth, ll.halfspace_depth(arrays["data"], points=point, method="recursion")[0])


def rows(d: int, n: int, shape: Shape = normal, m: int = 100) -> Input:
    return cloud(d=d, n=n, m=m, shape=shape)


def peers(queries: int) -> list[Call]:
    return [peer.sampled(queries) for peer in PEER_DEPTHS]


def against_peers(input: Input, queries: int, times: float, verified: bool = False) -> Job:
    targets = [Speedup(peers(queries), at_least=times)]
    name = "halfspace_depth" if input.options else f"halfspace_depth, {input}"
    return Job(name, input, DEPTH, targets, recursion if verified else None)


def against_smaller(input: Input, smaller: Input, queries: int) -> Job:
    """Both inputs have 100 queries, so the ratio is that of the mean times."""
    others = [peer.on(smaller) for peer in peers(queries)]
    return Job("halfspace_depth", input, DEPTH, [Speedup(others, yardstick, at_least=1)])


JOBS = [
    *(against_peers(rows(3, 1000, shape), 5, 100, verified=True) for shape in SHAPES),
    against_peers(rows(4, 200), 3, 500),
    against_peers(rows(5, 100), 1, 2000),
    against_peers(iris(), 5, 300, verified=True),
    Job(
        "halfspace_depth",
        rows(3, 10**5),
        DEPTH,
        [TimeRatio([DEPTH.on(rows(3, 10**4))], yardstick, at_most=12), BytesPerRow(at_most=400)],
    ),
    Job("halfspace_depth", rows(3, 10**6, m=5), DEPTH, [BytesPerRow(at_most=400)]),
    against_smaller(rows(6, 1000), rows(4, 200), 3),
    against_smaller(rows(8, 500), rows(5, 100), 1),
    Job(
        "halfspace_depth of the mean, two threads",
        rows(6, 400),
        LEADLINE.call(CENTER.format(2), threads=2),
        [Speedup([LEADLINE.call(CENTER.format(1))])],
    ),
    Job(
        "halfspace_depth_bounds of the mean, in one second",
        rows(50, 2000),
        LEADLINE.call(
            "ll.halfspace_depth_bounds(data, points=data.mean(axis=0), time_limit=1, workers=1)",
            answer="[result.lower[0], result.upper[0]]",
        ),
        [Quantity("at least"), Quantity("at most", 1)],
    ),
    Job(
        "approximate_centerpoint",
        rows(50, 10**4),
        LEADLINE.call(
            "ll.approximate_centerpoint(data, workers=1)", answer="[result.lower, result.upper]"
        ),
        [Quantity("at least", at_least=1 / 52**2), Quantity("at most", 1)],
    ),
]
