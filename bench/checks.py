"""Checks of answers. Each says what it found, for the table, or raises `Failure`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from bench.calls import Call
from bench.errors import Failure
from bench.inputs import Array, Arrays, spoken
from bench.measure import Measurement, measure

# Says, without leadline or a peer, whether a value is right as the entry of an answer at an index.
Oracle = Callable[[Arrays, int, float], bool]
ORACLE_ENTRIES = 3


class Check(Protocol):
    def __call__(self, ours: Measurement, other: Measurement, oracle: Oracle | None) -> str: ...


@dataclass(frozen=True)
class Agree:
    """The answers are equal. Where they are not, the job's oracle must side with ours.

    `via` is a call of ours that follows the peer's convention, where the timed call does not.
    """

    via: Call | None = None
    rtol: float = 1e-12
    atol: float = 0

    def __call__(self, ours: Measurement, other: Measurement, oracle: Oracle | None) -> str:
        if self.via:
            ours = measure(self.via, ours.input)
        mine, theirs = _paired(ours, other)
        disputed = np.flatnonzero(~np.isclose(mine, theirs, self.rtol, self.atol))
        if not disputed.size:
            return "agrees"
        difference = f"differs on {disputed.size:,} of {theirs.size:,}"
        if not oracle:
            first = disputed[0]
            raise Failure(f"{other.call.label} {difference}: {theirs[first]}, ours {mine[first]}")
        return f"{difference}, where ours is {_consult(oracle, ours, disputed)}"


@dataclass(frozen=True)
class NoWorse:
    """Our answer, a cost, is at most that of a peer that samples. Negate a score to use this."""

    rtol: float = 1e-9

    def __call__(self, ours: Measurement, other: Measurement, oracle: Oracle | None) -> str:
        mine, theirs = _paired(ours, other)
        if not np.all(mine <= theirs + self.rtol * np.abs(theirs)):
            raise Failure(f"{other.call.label} does better: {theirs}, ours {mine}")
        return "is no better"


def yardstick(ours: Measurement, other: Measurement, oracle: Oracle | None) -> str:
    """For a call that does another job, or has another input: there is nothing to compare."""
    return "is a yardstick only"


@cache
def verify(ours: Measurement, oracle: Oracle) -> str:
    return _consult(oracle, ours, np.arange(ours.answer.size))


def _consult(oracle: Oracle, ours: Measurement, entries: Array) -> str:
    """Asks about a few of the entries, spread evenly."""
    if not entries.size:
        raise Failure("there is no answer to verify")
    chosen = np.unique(entries[np.linspace(0, entries.size - 1, ORACLE_ENTRIES, dtype=int)])
    arrays = ours.input.arrays()
    for index in chosen:
        if not oracle(arrays, int(index), float(ours.answer[index])):
            raise Failure(f"{spoken(oracle)} rejects our {ours.answer[index]} at index {index}")
    extent = f" on {chosen.size}" if chosen.size < entries.size else ""
    return f"verified{extent} by {spoken(oracle)}"


def _paired(ours: Measurement, other: Measurement) -> tuple[Array, Array]:
    """Both answers, ours cut to the queries that a sampled call saw."""
    mine = ours.answer[: other.answer.size] if other.call.sample else ours.answer
    if not mine.size or mine.size != other.answer.size:
        raise Failure(f"{other.call.label} gives {other.answer.size} numbers, ours {mine.size}")
    return mine, other.answer
