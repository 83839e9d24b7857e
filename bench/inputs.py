"""Inputs: named arrays, made on demand from a fixed seed, and the shapes of data in them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Concatenate

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
Shape = Callable[[Generator, int, int], Array]


@dataclass(frozen=True)
class Input:
    """A call sees each array as a variable. The length of the first is the number of rows."""

    make: Callable[..., Arrays]
    options: tuple[tuple[str, Hashable], ...] = ()

    def arrays(self) -> Arrays:
        return self.make(np.random.default_rng(0), **dict(self.options))

    def __str__(self) -> str:
        parts = [
            spoken(value) if callable(value) else f"{name} = {_number(value)}"
            for name, value in self.options
        ]
        return ", ".join(parts) or spoken(self.make)


def dataset(make: Callable[Concatenate[Generator, ...], Arrays]) -> Callable[..., Input]:
    """Turns `make(rng, **options)` into a function of the options that describes an input."""
    return lambda **options: Input(make, tuple(options.items()))


def spoken(function: Any) -> str:
    """A function's name, as the tables print it."""
    return str(function.__name__).replace("_", " ").strip()


def _number(value: Hashable) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)


def normal(rng: Generator, n: int, d: int) -> Array:
    """Correlated, so that a fitted slope is not the special case of zero."""
    rows = rng.standard_normal((n, d))
    rows[:, 1:] += 0.7 * rows[:, :1]
    return rows


def heavy_tailed(rng: Generator, n: int, d: int) -> Array:
    """Multivariate Cauchy."""
    return normal(rng, n, d) / np.abs(rng.standard_normal((n, 1)))


def clustered(rng: Generator, n: int, d: int) -> Array:
    centers = normal(rng, 5, d)
    return rng.normal(centers[rng.integers(len(centers), size=n)], 0.05)


def rounded(rng: Generator, n: int, d: int) -> Array:
    """The normal rows to one decimal: under a hundred values in most columns."""
    return normal(rng, n, d).round(1)


SHAPES: tuple[Shape, ...] = (normal, heavy_tailed, clustered, rounded)


@dataset
def nothing(rng: Generator) -> Arrays:
    return {}


@dataset
def regression(rng: Generator, n: int, shape: Shape, p: int = 1) -> Arrays:
    """`y`, and `x`: a vector for one predictor, or else a matrix."""
    rows = shape(rng, n, p + 1)
    return {"x": rows[:, 0] if p == 1 else rows[:, :p], "y": rows[:, p]}


@dataset
def cloud(rng: Generator, n: int, shape: Shape, d: int = 2, m: int | None = None) -> Arrays:
    """`data`, and as `points` its first m rows, or all of them."""
    data = shape(rng, n, d)
    return {"data": data, "points": data[:m]}
