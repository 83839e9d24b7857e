"""A job is one call of ours on one input, with its targets. A topic is a file of jobs."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench import jobs
from bench.calls import Call
from bench.checks import Oracle, verify
from bench.errors import Failure, Unavailable
from bench.inputs import Input
from bench.measure import measure
from bench.results import FAILED, SKIPPED, Row
from bench.targets import Target
from bench.units import cost


@dataclass(frozen=True)
class Job:
    name: str
    input: Input
    call: Call
    targets: Sequence[Target]
    oracle: Oracle | None = None

    def __str__(self) -> str:
        return f"{self.name}, {self.input}" if self.input.options else self.name

    @property
    def calls(self) -> list[Call]:
        return [self.call, *(call for target in self.targets for call in target.calls)]

    def run(self) -> Iterator[Row]:
        """One row for each target. A wrong answer leaves the row without a figure."""
        for target in self.targets:
            row = Row(str(self), target=target.bounds)
            try:
                self._fill(row, target)
            except (Failure, Unavailable) as error:
                row.verdict = FAILED if isinstance(error, Failure) else SKIPPED
                row.checks = str(error)
            yield row

    def _fill(self, row: Row, target: Target) -> None:
        ours = measure(self.call, self.input)
        verified = [f"ours {verify(ours, self.oracle)}"] if self.oracle else []
        finding = target.find(ours, self.oracle)
        row.ours, row.against = cost(ours), finding.against
        row.measured, row.verdict = target.describe(finding.value), target.verdict(finding.value)
        row.checks = "; ".join([*verified, *finding.checks])


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    notes: str
    jobs: Sequence[Job]

    def select(self, patterns: Sequence[str]) -> Sequence[Job]:
        """All the jobs if a pattern names the topic; else those with a pattern in their name."""
        if not patterns or self.name in patterns:
            return self.jobs
        return [job for job in self.jobs if any(pattern in str(job) for pattern in patterns)]


def find_topics() -> Iterator[Topic]:
    for _, name, _ in pkgutil.iter_modules(jobs.__path__):
        module = importlib.import_module(f"{jobs.__name__}.{name}")
        title, _, notes = (inspect.getdoc(module) or name).partition("\n")
        yield Topic(name, title.removesuffix("."), notes.strip(), module.JOBS)
