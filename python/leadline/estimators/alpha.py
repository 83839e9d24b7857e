"""The α-procedure (Lange, Mosler and Mozharovskyi 2014): a polynomial that separates a DD-plot.

The features are the monomials of two depths. The first step finds the two that a line through the
origin splits best, and merges them along its normal. Each later step merges one more feature into
the result in the same way, for as long as the errors fall.

No monomial is negative, so a line through the origin is a threshold on a ratio, and one sort finds
the best. Ratios that agree to 21 bits count as tied and are never split. Among equal splits the
first feature and the lowest threshold win. All folds and degrees advance together, as *runs*.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..depth.scatter import Floats

MAX_DEGREE = 3
FOLDS = 10
KEYS_AT_ONCE = 1 << 16

POWERS = np.array([(total - j, j) for total in range(1, MAX_DEGREE + 1) for j in range(total + 1)])
DEGREES = POWERS.sum(axis=1)
FIRST_PAIRS = np.array(
    [pair for pair in combinations(range(len(POWERS)), 2) if POWERS[list(pair)].any(axis=0).all()]
)
"""Those that involve both depths, in order of degree."""
FIRST_PAIRS = FIRST_PAIRS[FIRST_PAIRS[:, 1].argsort(kind="stable")]

_STEEPEST, _ABSENT = np.float32(2.0**100), np.float32(2.0**101)


@dataclass(frozen=True, eq=False)
class Separator:
    """A polynomial in two depths, positive for the second class. `weights` go with `POWERS`."""

    weights: Floats
    degree: int

    @classmethod
    def of(cls, depths: Floats, is_second: NDArray[np.bool_], degree: int | None) -> Self:
        """Without a degree, the lowest of those with the fewest errors in cross-validation."""
        # Folds are dealt evenly over each class's plot, whatever the order of the rows.
        order = np.lexsort([*depths.T, is_second])
        features, signs = _monomials(depths[order]), np.where(is_second[order], 1, -1)
        sizes = features.mean(axis=1)
        sizes[sizes == 0] = 1
        features /= sizes[:, None]
        if degree is None:
            is_held_out = np.arange(len(signs)) % FOLDS == np.arange(FOLDS + 1)[:, None]
            weights = _merge(features, signs * ~is_held_out, np.arange(1, MAX_DEGREE + 1))
            hits = [(np.sign(runs @ features) * signs)[is_held_out].sum() for runs in weights]
            degree = int(np.argmax(hits)) + 1
            chosen = weights[degree - 1, FOLDS]  # the run that holds nothing out
        else:
            chosen = _merge(features, signs[None], np.array([degree]))[0, 0]
        return cls(chosen / sizes, degree)

    def __call__(self, depths: Floats) -> Floats:
        return np.asarray((self.weights[:, None] * _monomials(depths)).sum(axis=0))


def _monomials(depths: Floats) -> Floats:
    first, second = (np.vander(column, MAX_DEGREE + 1, increasing=True).T for column in depths.T)
    return np.ascontiguousarray(first[POWERS[:, 0]] * second[POWERS[:, 1]])


def _merge(features: Floats, signs: NDArray[Any], degrees: NDArray[Any]) -> Floats:
    """Weights by degree, row of `signs` and feature. A sign of 0 leaves its point out."""
    folds, units = len(signs), np.eye(len(features))
    fold = np.tile(np.arange(folds), len(degrees))
    is_free = np.repeat(degrees, folds)[:, None] >= DEGREES
    runs = np.arange(len(fold))

    pairs = FIRST_PAIRS[DEGREES[FIRST_PAIRS[:, 1]] <= degrees.max()]
    tried_fold, tried = np.indices((folds, len(pairs))).reshape(2, -1)
    leads, lines = _best_lines(features, features, signs, *pairs[tried].T, tried_fold)
    leads = np.where(is_free[:, pairs[:, 1]], leads.reshape(folds, -1)[fold], -1)
    best = leads.argmax(axis=1)
    lead = leads[runs, best]
    weights = (lines.reshape(folds, -1, 2)[fold, best, :, None] * units[pairs[best]]).sum(axis=1)
    weights[lead < 0] = 0
    is_free[runs[:, None], pairs[best]] = False

    perfect = np.count_nonzero(signs, axis=1)[fold]
    is_free[lead < 0] = False
    while (is_free := is_free & (lead < perfect)[:, None]).any():
        run, feature = is_free.nonzero()
        leads, lines = np.full(is_free.shape, -1), np.zeros((*is_free.shape, 2))
        leads[is_free], lines[is_free] = _best_lines(
            weights @ features, features, signs, run, feature, fold[run]
        )
        best = leads.argmax(axis=1)
        gains = leads[runs, best] > lead
        kept, added = lines[runs, best].T[:, :, None]
        weights[gains] = (kept * weights + added * units[best])[gains]
        lead = np.maximum(lead, leads[runs, best])
        is_free[runs, best] = False
        is_free[~gains] = False
    return np.asarray(weights.reshape(len(degrees), folds, -1))


def _best_lines(
    xs: Floats, ys: Floats, signs: NDArray[Any], *choices: NDArray[np.intp]
) -> tuple[NDArray[Any], Floats]:
    """`_split` for each choice of a row of `xs`, of `ys` and of `signs`."""
    tables = xs.astype(np.float32), ys.astype(np.float32), (signs + 1).astype(np.int32)
    step = KEYS_AT_ONCE // xs.shape[1] + 1
    parts = [
        _split(*(table[rows[i : i + step]] for table, rows in zip(tables, choices, strict=True)))
        for i in range(0, len(choices[0]), step)
    ]
    leads, lines = map(np.concatenate, zip(*parts, strict=True))
    return leads, lines


def _split(x: NDArray[Any], y: NDArray[Any], codes: NDArray[Any]) -> tuple[NDArray[Any], Floats]:
    """For each row of points with y >= 0, the best line through the origin that parts them.

    `codes` are the signs plus 1. Gives the lead of right answers over wrong ones, or -1 if no line
    parts the points, and the unit normal, which points to the positive side.
    """
    with np.errstate(all="ignore"):
        ratios = (x / y).clip(-_STEEPEST, _STEEPEST) + np.float32(0)  # no -0
    codes[np.isnan(ratios)] = 1
    ratios[codes == 1] = _ABSENT
    # The code rides in the last two bits, since sorting values is far quicker than argsort.
    bits = ratios.view(np.int32)
    bits &= ~3
    bits |= codes
    ratios.sort(axis=1)
    below = ((bits & 3) - 1).cumsum(axis=1, dtype=np.int32)
    bits &= ~3
    leads = below[:, -1:] - 2 * below[:, :-1]
    is_gap = (ratios[:, :-1] < ratios[:, 1:]) & (ratios[:, 1:] < _ABSENT)
    merits = (np.abs(leads) + 1) * is_gap
    rows, cuts = np.arange(len(x)), merits.argmax(axis=1)
    angles = np.arctan(ratios[rows[:, None], cuts[:, None] + [0, 1]].astype(float)).mean(axis=1)
    sides = np.where(leads[rows, cuts] < 0, -1, 1)
    return merits[rows, cuts] - 1, (sides * np.array([np.cos(angles), -np.sin(angles)])).T
