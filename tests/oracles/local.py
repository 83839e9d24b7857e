"""Neighbourhoods and local depths from their definitions. Rows are tuples of Fractions."""

from fractions import Fraction

from .halfplane import halfplane_count
from .halfspace import halfspace_count


def count(rows, point):
    return (halfplane_count if len(point) == 2 else halfspace_count)(rows, point)


def symmetrized(rows, center, kind="reflection"):
    if kind == "reflection":
        return [
            *rows,
            *(tuple(2 * z - x for x, z in zip(row, center, strict=True)) for row in rows),
        ]
    a, b = center
    turned = list(rows)
    for _ in range(3):
        turned += [(a - (y - b), b + (x - a)) for x, y in turned[-len(rows) :]]
    return turned


def neighbors(depths, k):
    """Deepest first, from each row's depth among the symmetrized rows."""
    order = sorted(range(len(depths)), key=lambda i: -depths[i])
    return [i for i in order if depths[i] >= depths[order[k - 1]]]


def symmetrized_counts(rows, center, kind="reflection"):
    both = symmetrized(rows, center, kind)
    return [count(both, row) for row in rows]


def depth_among(rows, members, point):
    return Fraction(count([rows[i] for i in members], point), len(members))
