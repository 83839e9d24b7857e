"""Targets: a figure to measure, and its bounds. Without bounds the figure is only reported."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from bench.calls import Call
from bench.checks import Agree, Check, Oracle
from bench.errors import Failure
from bench.measure import Measurement, measure
from bench.units import cost, figure


@dataclass(frozen=True)
class Finding:
    value: float
    against: str = ""
    checks: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Target(ABC):
    at_least: float = -inf
    at_most: float = inf

    @property
    @abstractmethod
    def unit(self) -> str: ...

    @abstractmethod
    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding: ...

    @property
    def calls(self) -> Sequence[Call]:
        """Those that it makes besides the job's own."""
        return ()

    @property
    def bounds(self) -> str:
        limits = {"≥": self.at_least, "≤": self.at_most}
        return ", ".join(f"{sign} {limit:,g}" for sign, limit in limits.items() if abs(limit) < inf)

    def verdict(self, value: float) -> str:
        if not self.bounds:
            return ""
        return "met" if self.at_least <= value <= self.at_most else "missed"

    def describe(self, value: float) -> str:
        return f"{figure(value)} {self.unit}"


@dataclass(frozen=True)
class Comparison(Target):
    """A ratio between our call and the best of some others, whose answers are checked first."""

    others: Sequence[Call]
    check: Check = field(default_factory=Agree)

    @property
    def calls(self) -> Sequence[Call]:
        return self.others

    @abstractmethod
    def ratio(self, ours: Measurement, others: Sequence[Measurement]) -> float: ...

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        others = [measure(call, ours.input) for call in self.others]
        checks = [f"{other.call.label} {self.check(ours, other, oracle)}" for other in others]
        against = "; ".join(_introduce(other, ours) for other in others)
        return Finding(self.ratio(ours, others), against, tuple(checks))


class Speedup(Comparison):
    unit = "times as fast"

    def ratio(self, ours: Measurement, others: Sequence[Measurement]) -> float:
        return min(other.seconds for other in others) / ours.seconds


class TimeRatio(Comparison):
    unit = "times the time"

    def ratio(self, ours: Measurement, others: Sequence[Measurement]) -> float:
        return ours.seconds / min(other.seconds for other in others)


class MemoryRatio(Comparison):
    unit = "times the memory"

    def ratio(self, ours: Measurement, others: Sequence[Measurement]) -> float:
        least = min(other.memory for other in others)
        if not least:
            raise Failure("the input is too small for its memory to show")
        return ours.memory / least


class BytesPerRow(Target):
    unit = "bytes a row"

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        return Finding(ours.memory / ours.rows)


class Megabytes(Target):
    unit = "MB"

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        return Finding(ours.memory / 1e6)


class Works(Target):
    """The call ends within the time limit, and the job's oracle accepts its answer."""

    unit = "s"
    bounds = "works"

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        if not oracle:
            raise Failure("the job needs an oracle to show that its call works")
        return Finding(ours.seconds)


@dataclass(frozen=True)
class Quantity(Target):
    """An entry of the answer, such as an error rate: of our call, or of the call `of`."""

    name: str
    index: int = 0
    of: Call | None = None

    @property
    def unit(self) -> str:
        return self.name

    @property
    def calls(self) -> Sequence[Call]:
        return [self.of] if self.of else []

    def find(self, ours: Measurement, oracle: Oracle | None) -> Finding:
        source = measure(self.of, ours.input) if self.of else ours
        return Finding(source.answer[self.index], _introduce(source, ours) if self.of else "")


def _introduce(other: Measurement, ours: Measurement) -> str:
    where = f" on {other.input}" if other.input != ours.input else ""
    scaled = f", scaled from {other.call.sample.count:,}" if other.call.sample else ""
    return f"{other.call.label}{where}{scaled}: {cost(other)}"
