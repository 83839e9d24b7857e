"""The kernel quantile distance (Das, Mhaskar and Cloninger 2019)."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations

import numpy as np

from .._input import Data, NanPolicy, check_share
from .._job import Job
from .kernels import KernelChoice, choose_kernel
from .samples import Floats, read_samples
from .tiles import Tiling


def quantile_distance(
    a: Data,
    b: Data,
    *,
    alpha: float,
    kernel: KernelChoice = "gaussian",
    bandwidth: float | None = None,
    degree: int | None = None,
    nan_policy: NanPolicy = "raise",
    workers: int = -1,
    progress: bool = True,
) -> float:
    """The `alpha`-quantile of the squared witness over the rows, each sample weighing a half.

    It is near 0 if the samples agree on that share of their mass, however the rest differs. So it
    is no metric. The quantile is the least value that at least `alpha` of the mass is at or below.

    Parameters
    ----------
    a, b, kernel, bandwidth, degree
        As for `mmd`.
    alpha : float in (0, 1]

    Examples
    --------
    >>> a, b = [0, 1, 100, 101], [0, 1, 200, 201]
    >>> [round(quantile_distance(a, b, alpha=alpha, bandwidth=1), 3) for alpha in (0.5, 0.6)]
    [0.0, 0.161]
    """
    job = Job(workers, progress)
    samples = {"a": a, "b": b}
    return float(_distances(samples, alpha, kernel, bandwidth, degree, nan_policy, job)[0, 1])


def pairwise_quantile_distances(
    clouds: Iterable[Data],
    *,
    alpha: float,
    kernel: KernelChoice = "gaussian",
    bandwidth: float | None = None,
    degree: int | None = None,
    nan_policy: NanPolicy = "raise",
    workers: int = -1,
    progress: bool = True,
) -> Floats:
    """`quantile_distance` between all pairs of samples, with one kernel chosen from them all.

    Returns
    -------
    array of shape (k, k)
        Exactly symmetric, with a zero diagonal: fit for scikit-learn's ``metric="precomputed"``
        and for SciPy's `squareform`.

    Examples
    --------
    >>> clouds = [[0, 1, 50], [0, 1, 90], [20, 21, 70]]
    >>> pairwise_quantile_distances(clouds, alpha=0.5, bandwidth=1).round(2)
    array([[0.  , 0.  , 0.29],
           [0.  , 0.  , 0.29],
           [0.29, 0.29, 0.  ]])
    """
    is_table = hasattr(clouds, "columns")
    if is_table or isinstance(clouds, Mapping | str) or not isinstance(clouds, Iterable):
        raise TypeError(f"clouds must be a sequence of samples, not {type(clouds).__name__}")
    samples = {f"clouds[{i}]": cloud for i, cloud in enumerate(clouds)}
    if not samples:
        raise ValueError("clouds must hold at least one sample")
    return _distances(samples, alpha, kernel, bandwidth, degree, nan_policy, Job(workers, progress))


def _distances(
    samples: Mapping[str, Data],
    alpha: float,
    kernel: KernelChoice,
    bandwidth: float | None,
    degree: int | None,
    nan_policy: NanPolicy,
    job: Job,
) -> Floats:
    share = Fraction(str(check_share("alpha", alpha, one=True)))  # as typed: 0.1 of 10 rows is one
    clouds = [table.to_floats() for table in read_samples(samples, nan_policy)]
    rows = np.concatenate(clouds)
    chosen = choose_kernel(kernel, bandwidth, degree, rows)
    pairs = (len(rows) ** 2 + sum(len(cloud) ** 2 for cloud in clouds)) // 2
    distances = np.zeros((len(clouds), len(clouds)))
    with Tiling(chosen, rows.shape[1], pairs, 2, job) as tiling:
        own = [means for means, _ in tiling.means((cloud, cloud) for cloud in clouds)]
        crossed = tiling.means(combinations(clouds, 2))
        for (i, j), (at_i, at_j) in zip(combinations(range(len(own)), 2), crossed, strict=True):
            if not np.array_equal(clouds[i], clouds[j]):  # else rounding might hide the zero
                distances[i, j] = _quantile(own[i] - at_i, own[j] - at_j, share)
    return distances + distances.T


def _quantile(at_a: Floats, at_b: Floats, share: Fraction) -> float:
    """Of the squares. Each row weighs the other sample's size, so the masses are whole numbers."""
    n, m = len(at_a), len(at_b)
    squares = np.concatenate([at_a, at_b]) ** 2
    order = squares.argsort()
    masses = np.where(order < n, m, n).cumsum()
    return float(squares[order[masses.searchsorted(math.ceil(share * 2 * n * m))]])
