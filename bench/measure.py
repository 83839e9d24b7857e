"""Measures a call on an input, once in a run however many targets ask for it."""

import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench.calls import Call
from bench.errors import Failure, Unavailable
from bench.inputs import Array, Input
from bench.process import Runner

BUDGET = 1.0  # seconds for the repeats of a call, so that a slower one is timed once
MOST_REPEATS = 500


@dataclass(frozen=True, eq=False)
class Measurement:
    call: Call
    input: Input
    rows: int
    seconds: float
    extra_bytes: int | None
    answer: Array

    @property
    def memory(self) -> int:
        if self.extra_bytes is None:
            raise Unavailable("memory is measured on Linux only")
        return self.extra_bytes


def measure(call: Call, default: Input) -> Measurement:
    outcome = _outcome(replace(call, input=None), call.input or default)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


@cache
def _outcome(call: Call, input: Input) -> Measurement | Failure | Unavailable:
    """Errors are remembered too: a call that ran out of time is not tried again."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            return _run(call, input, Path(folder))
    except (Failure, Unavailable) as error:
        return error


def _run(call: Call, input: Input, folder: Path) -> Measurement:
    rows, scale = _save_input(call, input, folder)
    runner = Runner(call, folder)
    with runner.ready():
        if call.program.compiles:
            runner.best_of(1)
        seconds, extra_bytes = runner.time_and_memory()
        # The first call may pay for lazy imports, so the second sets the number of repeats.
        if seconds < BUDGET:
            seconds = min(seconds, runner.best_of(1))
        if seconds < BUDGET / 2:
            seconds = min(seconds, runner.best_of(min(MOST_REPEATS, int(BUDGET / 2 / seconds))))
        return Measurement(call, input, rows, seconds * scale, extra_bytes, runner.answer())


def _save_input(call: Call, input: Input, folder: Path) -> tuple[int, float]:
    """Returns the number of rows, and the factor from the time of a sample to that of all."""
    arrays = input.arrays()
    rows = len(next(iter(arrays.values()), ()))
    scale = 1.0
    if sample := call.sample:
        whole = arrays[sample.array]
        arrays[sample.array] = whole.take(range(sample.count), sample.axis)
        scale = whole.shape[sample.axis] / sample.count
    for name, array in arrays.items():
        call.program.save(array, folder / f"{name}.in")
    return rows, scale
