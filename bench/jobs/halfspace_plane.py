"""Halfspace depth in the plane.

The depth of every row. Both peers decide signs against a tolerance, so they may be wrong on ties
and near-ties. There, and on three rows of every input, our depth is verified by counting the rows
around the query in Python's unbounded integers.
"""

from collections import defaultdict
from itertools import accumulate
from math import inf, isclose

import numpy as np

from bench.checks import yardstick
from bench.inputs import SHAPES, Array, Arrays, Shape, cloud, normal, regression, rounded
from bench.job import Job
from bench.jobs.theil_sen import SCIPY_THEIL_SEN
from bench.programs import DATA_DEPTH, DDALPHA, LEADLINE
from bench.targets import Speedup, Target, TimeRatio

DEPTH = LEADLINE.call("ll.halfspace_depth(data, workers=1)")
TWO_THREADS = LEADLINE.call("ll.halfspace_depth(data, workers=2)", threads=2)
PEER_DEPTHS = [
    DATA_DEPTH.call("multivariate.halfspace(points, data, exact=True)"),
    DDALPHA.call("depth.halfspace(points, data, exact = TRUE)"),
]


def as_integers(data: Array) -> list[list[int]]:
    """The rows, scaled: tenths where they are rounded to those, or else their binary values."""
    if np.array_equal(data, data.round(1)):
        scaled = np.rint(10 * data)
    else:
        scaled = np.ldexp(data, 53 - np.frexp(data)[1].min())
    return [[int(x), int(y)] for x, y in scaled.tolist()]


def integer_count(arrays: Arrays, index: int, depth: float) -> bool:
    """Turns a line half a circle about the query, and takes the fewest rows on one side."""
    rows = as_integers(arrays["data"])
    x0, y0 = rows[index]
    vectors = [(x - x0, y - y0) for x, y in rows if (x, y) != (x0, y0)]
    # With this many bits, the floors of two quotients are equal only if the quotients are.
    bits = 2 * max(abs(y) for _, y in vectors).bit_length()
    # The line starts just short of horizontal. Rows change sides in the order of their angles.
    changes: defaultdict[float, int] = defaultdict(int)
    on_left = 0
    for x, y in vectors:
        is_left = (y, x) > (0, 0)
        on_left += is_left
        changes[(-x << bits) // y if y else -inf] += -1 if is_left else 1
    counts = accumulate((changes[angle] for angle in sorted(changes)), initial=on_left)
    fewest = min(min(count, len(vectors) - count) for count in counts)
    return isclose(depth * len(rows), fewest + len(rows) - len(vectors))


def against_peers(n: int, shape: Shape, times: float, queries: int | None) -> Job:
    peers = [peer.sampled(queries) if queries else peer for peer in PEER_DEPTHS]
    targets: list[Target] = [Speedup(peers, at_least=times)]
    if shape is rounded:
        targets.append(TimeRatio([DEPTH.on(cloud(n=n, shape=normal))], yardstick, at_most=2))
    return Job("halfspace_depth", cloud(n=n, shape=shape), DEPTH, targets, integer_count)


JOBS = [
    Job(
        "halfspace_depth",
        cloud(n=20, shape=normal),
        DEPTH,
        [Speedup([SCIPY_THEIL_SEN.on(regression(n=20, shape=normal))], yardstick, at_least=1)],
        integer_count,
    ),
    *(against_peers(10**3, shape, 25, None) for shape in SHAPES),
    # The peers take seconds here, so they answer every query on one shape only.
    *(against_peers(10**4, shape, 50, None if shape is normal else 1000) for shape in SHAPES),
    *(against_peers(10**5, shape, 150, 100) for shape in SHAPES),
    *(
        Job(
            "halfspace_depth, two threads",
            cloud(n=n, shape=normal),
            TWO_THREADS,
            [Speedup([DEPTH], at_least=1.7)],
        )
        for n in (10**4, 10**5)
    ),
]
