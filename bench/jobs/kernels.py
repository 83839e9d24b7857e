"""Kernel tests and distances.

The yardstick for `witness_test` is one product of a (points, rows) matrix and a (rows, 1,000) one,
both ready in memory. Each trial of an error rate draws 30 + 30 rows from one distribution, and
takes 99 permutations and, for the witness, 20 points. The digits and the series are those of
examples/. Clusters are scored by the adjusted Rand index, which is 1 for the true ones; MPdist
takes one channel, so it is summed over the three, and does not normalise its windows, since the
states differ in level.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import Oracle, yardstick
from bench.inputs import Array, Arrays, Shape, dataset, normal, nothing
from bench.job import Job
from bench.measure import Measurement, measure
from bench.programs import HYPPO, LEADLINE, NUMPY, STUMPY
from bench.targets import Finding, Megabytes, Quantity, Speedup, Target, TimeRatio
from bench.units import cost


@dataset
def samples(rng: Generator, n: int, d: int, m: int = 0) -> Arrays:
    return {"a": normal(rng, n, d), "b": normal(rng, n, d) + 0.5, "points": normal(rng, m, d)}


def zeros_and_ones(rng: Generator, n: int, d: int) -> Array:
    return rng.integers(2, size=(n, d))


@dataset
def equal_samples(rng: Generator, trials: int, d: int, shape: Shape) -> Arrays:
    rows = shape(rng, trials * 80, d).reshape(trials, 80, d)
    return {"a": rows[:, :30], "b": rows[:, 30:60], "points": rows[:, 60:]}


@dataset
def switching_series(rng: Generator) -> Arrays:
    from examples.switching_series import make_series

    return dict(zip(["series", "truth"], make_series(rng), strict=True))


def two_mean_kernels(arrays: Arrays, index: int, value: float) -> bool:
    squares = (((arrays[name] - arrays["points"][index]) ** 2).sum(axis=1) for name in "ab")
    to_a, to_b = (np.exp(-square / 2).mean() for square in squares)
    return bool(abs(to_a - to_b - value) < 1e-12)


@dataclass(frozen=True)
class Clusters(Target):
    """How well a matrix of distances, ours or that of the call `of`, finds the true clusters."""

    of: Call | None = None
    unit = "adjusted Rand index"

    @property
    def calls(self) -> list[Call]:
        return [self.of] if self.of else []

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        from examples.switching_series import agreement

        source = measure(self.of, ours.input) if self.of else ours
        truth = ours.input.arrays()["truth"]
        score = agreement(source.answer.reshape(len(truth), -1), truth)
        return Finding(score, f"{source.call.label}: {cost(source)}" if self.of else "")


def ours(code: str, answer: str = "result") -> Call:
    return LEADLINE.call(code, answer=answer, setup="from leadline import kernel")


def from_example(module: str, code: str, answer: str = "result", label: str | None = None) -> Call:
    return LEADLINE.call(code, answer=answer, setup=f"from examples.{module} import *", label=label)


MMD_RATE = ours(
    "[kernel.mmd_test(a[i], b[i], n_resamples=99, rng=i, workers=1).pvalue <= 0.05"
    " for i in range(len(a))]",
    "np.mean(result)",
)
WITNESS_RATE = ours(
    "[kernel.witness_test(a[i], b[i], points=points[i], n_resamples=99, rng=i, workers=1)"
    ".significant(0.05).any() for i in range(len(a))]",
    "np.mean(result)",
)
HYPPO_TEST = HYPPO.call("ksample.MMD().test(a, b, reps=200, auto=False)", answer="result.pvalue")
PRODUCT = NUMPY.call(
    "values @ labels",
    answer=None,
    setup="rng, n = np.random.default_rng(0), len(a) + len(b);"
    "values, labels = rng.random((len(points), n)), rng.random((n, 1000))",
)
MPDIST = STUMPY.call(
    "[sum(stumpy.mpdist(x, y, 20, normalize=False) for x, y in zip(a.T, b.T))"
    " for a, b in combinations(series, 2)]",
    answer="squareform(result)",
    setup="from itertools import combinations; from scipy.spatial.distance import squareform",
    label="stumpy's MPdist",
)

JOBS = [
    Job(
        "mmd_test, 200 permutations",
        samples(n=500, d=5),
        ours("kernel.mmd_test(a, b, n_resamples=200, workers=1)", "result.pvalue"),
        [Speedup([HYPPO_TEST], at_least=200)],
    ),
    Job(
        "witness_test, 999 permutations",
        samples(n=10**4, d=5, m=1000),
        ours("kernel.witness_test(a, b, points=points, workers=1)", "result.witness"),
        [TimeRatio([PRODUCT], yardstick, at_most=2)],
    ),
    Job(
        "witness_test, 999 permutations",
        samples(n=10**5, d=5, m=1000),
        ours("kernel.witness_test(a, b, points=points, bandwidth=1, workers=1)", "result.witness"),
        [Megabytes(at_most=1000)],
        two_mean_kernels,
    ),
    *(
        Job(f"{name} at level 0.05", equal_samples(trials=1000, d=d, shape=shape), call, [target])
        for d, shape, target in [
            (2, normal, Quantity("rejected", at_least=0.03, at_most=0.07)),
            (1, zeros_and_ones, Quantity("rejected", at_most=0.07)),
        ]
        for name, call in [("mmd_test", MMD_RATE), ("witness_test, any point,", WITNESS_RATE)]
    ),
    Job(
        "WitnessClassifier on digits",
        nothing(),
        from_example(
            "digits", "cross_validate()", "[result.abstained, result.on_answered / result.on_all]"
        ),
        [Quantity("abstained", at_most=0.15), Quantity("of the error left", 1, at_most=0.5)],
    ),
    Job(
        "pairwise_quantile_distances on AR(5) series",
        switching_series(),
        from_example("switching_series", "quantile_distances(series)"),
        [
            Clusters(at_least=1),
            Clusters(from_example("switching_series", "discrepancies(series)", label="MMD")),
            Clusters(MPDIST),
        ],
    ),
]
