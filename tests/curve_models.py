"""Simulated curves, with outliers of known kinds, for the benchmark and the tests.

Regular curves are a wave on a ramp plus a Gaussian process of variance 1.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]

KINDS = ("isolated", "shift", "amplitude", "slope", "phase", "wiggle")
"""The last three are kinds of shape."""


def mean_curve(times: Array) -> Array:
    return np.asarray(4 * times + 6 * np.sin(4 * np.pi * times))


def rough(rng: Generator, n: int, t: int) -> Array:
    """Ornstein-Uhlenbeck: the correlation at distance h is exp(-h / 0.3)."""
    values, kept = rng.standard_normal((t, n)), np.exp(-1 / (0.3 * t))
    for time in range(1, t):
        values[time] = kept * values[time - 1] + np.sqrt(1 - kept**2) * values[time]
    return np.ascontiguousarray(values.T)


def smooth(rng: Generator, n: int, t: int) -> Array:
    """Three harmonics and a level, with a little noise of measurement."""
    waves = np.exp(2j * np.pi * np.outer(np.arange(4), np.linspace(0, 1, t)))
    sizes = np.sqrt([0.4, 0.4, 0.15, 0.05]) * rng.standard_normal((2, n, 4))
    return np.asarray(sizes[0] @ waves.real + sizes[1] @ waves.imag + rng.normal(0, 0.05, (n, t)))


def white(rng: Generator, n: int, t: int) -> Array:
    return rng.standard_normal((n, t))


def lognormal(rng: Generator, n: int, t: int) -> Array:
    return np.exp(rough(rng, n, t))


def chi_squared(rng: Generator, n: int, t: int) -> Array:
    """With four degrees of freedom."""
    return np.asarray(sum(smooth(rng, n, t) ** 2 for _ in range(4)) / 8**0.5)


def departure(rng: Generator, kind: str, times: Array) -> Array:
    """What an outlier adds to a regular curve."""
    sign, start = rng.choice([-1, 1]), rng.uniform(0, 0.95)
    departures: dict[str, Array] = {
        "isolated": sign * 7 * ((start <= times) & (times <= start + 0.05)),
        "shift": np.full(len(times), sign * 6.0),
        "amplitude": sign * 0.8 * mean_curve(times),
        "slope": sign * 16 * (times - 0.5),
        "phase": mean_curve(times + sign * 0.06) - mean_curve(times),
        "wiggle": 3 * np.sin(20 * np.pi * (times + start)),
    }
    return departures[kind]


def contaminate(rng: Generator, noise: Array, kind: str, outliers: int) -> Array:
    """Curves from (n, t) noise. The first ones are outliers."""
    times = np.linspace(0, 1, noise.shape[1])
    curves = noise + mean_curve(times)
    for curve in curves[:outliers]:
        curve += departure(rng, kind, times)
    return curves
