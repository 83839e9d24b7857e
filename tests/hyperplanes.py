"""Degenerate sets of hyperplanes."""

import numpy as np
from hypothesis import strategies as st

from degenerate import generators, lattice, make_table
from oracles.reading import exact_rows


def make_equations(rng, rows, dimension):
    """Normals and offsets, and what they mean."""
    if rng.random() < 0.3:  # whole multiples make repeated and parallel planes of unlike rows
        table = lattice(rng, rows, dimension + 1) * rng.choice([-3, -1, 1, 1, 2], (rows, 1))
    else:
        table = make_table(rng, rows, dimension + 1)
    table[~(table[:, :-1] != 0).any(axis=1), 0] = 1
    return table[:, :-1], table[:, -1], exact_rows(table)


def equations(dimension=2, max_rows=10):
    dimensions = st.just(dimension) if isinstance(dimension, int) else dimension
    return st.builds(make_equations, generators(), st.integers(1, max_rows), dimensions)


def braid(n, offsets=(0,)):
    """The hyperplanes z[i] - z[j] = offset."""
    first, second = np.triu_indices(n, 1)
    normals = np.eye(n, dtype=int)[first] - np.eye(n, dtype=int)[second]
    return np.tile(normals, (len(offsets), 1)), np.repeat(offsets, len(normals))
