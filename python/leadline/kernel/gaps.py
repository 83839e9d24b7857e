"""The witness for several classes: the gap between the two largest class means."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._job import Job
from .kernels import GaussianKernel, Kernel
from .permutations import Shuffles, class_means, count_extreme, pvalue_of
from .samples import Floats
from .scales import SAMPLE_ROWS, in_range


@dataclass(frozen=True, eq=False)
class LabelledRows:
    rows: Floats
    kernel: Kernel
    shuffles: Shuffles

    def means(self, points: Floats, job: Job) -> Floats:
        """The mean kernel from each point to each class."""
        observed = replace(self.shuffles, seeds=self.shuffles.seeds[:0])
        result = np.empty((len(points), observed.classes))
        pairs = len(points) * len(self.rows)
        with observed.tiling(self.kernel, self.rows.shape[1], pairs, job) as tiling:
            batch = observed.draw(observed.seeds, job)
            for strip, means, _ in class_means(points, self.rows, batch, tiling):
                result[strip] = means[..., 0]
        return result

    def pvalues(self, points: Floats, job: Job) -> Floats:
        """Of the gap at each point, against the gaps there under shuffled labels."""
        extreme = np.zeros(len(points), np.intp)
        pairs = len(points) * len(self.rows)
        with self.shuffles.tiling(self.kernel, self.rows.shape[1], pairs, job) as tiling:
            for seeds in self.shuffles.split():
                strips = class_means(points, self.rows, self.shuffles.draw(seeds, job), tiling)
                for strip, means, slack in strips:
                    extreme[strip] += count_extreme(_gaps(means), slack)
        return np.asarray(pvalue_of(extreme, self.shuffles))


def _gaps(means: Floats) -> Floats:
    best, second = means[:, 0], np.full_like(means[:, 0], -np.inf)
    for label in range(1, means.shape[1]):
        second = np.maximum(second, np.minimum(best, means[:, label]))
        best = np.maximum(best, means[:, label])
    return best - second


def narrowed(kernel: GaussianKernel, rows: Floats, labels: NDArray[Any]) -> GaussianKernel:
    """The widest of ever narrower kernels that classifies within a standard error of the best.

    Errors are counted leaving one row out. Width matters too: a gap that rests on a few
    neighbours is never significant.
    """
    chosen = np.random.default_rng(0).permutation(len(rows))[:SAMPLE_ROWS]
    rows, labels = rows[chosen], np.unique(labels[chosen], return_inverse=True)[1]
    members = np.eye(labels.max() + 1)[labels]
    others = np.maximum(members.sum(axis=0) - members, 1)
    kernels = [GaussianKernel(in_range(kernel.bandwidth / 2 ** (step / 2))) for step in range(11)]
    errors = []
    for candidate in kernels:
        values = candidate.matrix(rows, rows)
        np.fill_diagonal(values, 0)
        errors.append(np.count_nonzero((values @ members / others).argmax(axis=1) != labels))
    least = min(errors)
    allowed = least + np.sqrt(least * (1 - least / len(rows)))
    return next(k for k, count in zip(kernels, errors, strict=True) if count <= allowed)
