"""Depth classifiers.

Times are for fitting and then predicting, with the α-procedure and its degree chosen by 10-fold
cross-validation on both sides. The two break ties and deal their folds differently, so the share of
equal predictions is reported. Accuracies are in percent, with every default, on the same ten
stratified folds. The margin is that of the best of our three classifiers over ddalpha's
DD-classifier. The default depth of `MaxDepthClassifier` was chosen with these data sets in view.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from bench.checks import Oracle, yardstick
from bench.errors import Failure
from bench.inputs import Array, Arrays, Shape, dataset, heavy_tailed, normal, rounded
from bench.job import Job
from bench.measure import Measurement
from bench.programs import DDALPHA, LEADLINE
from bench.targets import Comparison, Quantity, Speedup

CLASSIFIERS = {
    "DD": "DDClassifier",
    "max depth": "MaxDepthClassifier",
    "kNN": "DepthKNeighborsClassifier",
}
PEER_DEPTHS = {
    "halfspace": "depth = 'halfspace', exact = TRUE",
    "mahalanobis": "depth = 'Mahalanobis'",
}

ACCURACIES = LEADLINE.call(
    "accuracies(data, labels, folds)", setup="from bench.jobs.classifiers import accuracies"
)
PEER_ACCURACY = DDALPHA.call(
    """100 * sum(sapply(0:9, function(fold) {
        model <- ddalpha.train(data.frame(data, labels)[folds != fold, ], seed = 1)
        sum(unlist(ddalpha.classify(model, data[folds == fold, ])) == labels[folds == fold])
    })) / length(labels)"""
)


def accuracies(data: Array, labels: Array, folds: Array) -> list[float]:
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    from leadline import estimators

    models = [getattr(estimators, name)(workers=1) for name in CLASSIFIERS.values()]
    guesses = [
        cross_val_predict(model, data, labels, cv=PredefinedSplit(folds)) for model in models
    ]
    return [100 * np.sum(guess == labels) / len(labels) for guess in guesses]


def iris(datasets: Any) -> Any:
    return datasets.load_iris(return_X_y=True)


def wine(datasets: Any) -> Any:
    return datasets.load_wine(return_X_y=True)


def breast_cancer(datasets: Any) -> Any:
    return datasets.load_breast_cancer(return_X_y=True)


def two_moons(datasets: Any) -> Any:
    return datasets.make_moons(400, noise=0.2, random_state=0)


@dataset
def folded(rng: Generator, load: Callable[[Any], Any]) -> Arrays:
    from sklearn import datasets

    data, labels = load(datasets)
    folds = np.lexsort([rng.random(len(labels)), labels]).argsort() % 10
    return {"data": data, "labels": labels + 1, "folds": folds}


@dataset
def shifted_classes(rng: Generator, n: int, d: int, shape: Shape) -> Arrays:
    """n rows to learn from, and as many to classify."""
    labels = np.arange(2 * n) % 2 + 1
    rows = shape(rng, 2 * n, d)
    rows[:, 0] = (rows[:, 0] + labels).round(1 if shape is rounded else 12)
    return {"data": rows[:n], "labels": labels[:n], "points": rows[n:]}


class Margin(Comparison):
    unit = "points ahead"

    def ratio(self, ours: Measurement, others: Sequence[Measurement]) -> float:
        return round(float(ours.answer.max() - max(other.answer.max() for other in others)), 9)


def same_classes(ours: Measurement, other: Measurement, oracle: Oracle | None) -> str:
    share = np.mean(ours.answer == other.answer)
    if share < 0.8:
        raise Failure(f"{other.call.label} gives our class for only {share:.0%} of the points")
    return f"gives our class for {share:.0%} of the points"


def speed(depth: str, n: int, d: int, shape: Shape) -> Job:
    ours = LEADLINE.call(
        f"DDClassifier(depth={depth!r}, workers=1).fit(data, labels).predict(points)",
        setup="from leadline.estimators import DDClassifier",
    )
    model = f"ddalpha.train(data.frame(data, labels), {PEER_DEPTHS[depth]}, seed = 1)"
    peer = DDALPHA.call(f"ddalpha.classify({model}, points)", answer="unlist(result)")
    targets = [Speedup([peer], same_classes, at_least=5)]
    return Job(
        f"DDClassifier, {depth} depth", shifted_classes(n=n, d=d, shape=shape), ours, targets
    )


def accuracy(load: Callable[[Any], Any]) -> Job:
    floor = 88 if load in (iris, wine) else -np.inf
    targets = [
        *(Quantity(f"% by {name}", i, at_least=floor) for i, name in enumerate(CLASSIFIERS)),
        Quantity("% by ddalpha", of=PEER_ACCURACY),
        Margin([PEER_ACCURACY], yardstick, at_least=0),
    ]
    return Job("accuracy", folded(load=load), ACCURACIES, targets)


JOBS = [
    *(speed("halfspace", 1000, 2, shape) for shape in (normal, rounded, heavy_tailed)),
    *(speed("mahalanobis", n, 5, normal) for n in (200, 1000, 10_000)),
    *map(accuracy, (iris, wine, breast_cancer, two_moons)),
]
