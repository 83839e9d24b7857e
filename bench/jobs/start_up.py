"""Start-up.

Each time is that of a whole process, the interpreter's own start included.
"""

from bench.calls import Call, Program
from bench.checks import yardstick
from bench.inputs import nothing
from bench.job import Job
from bench.programs import LEADLINE, NUMPY
from bench.targets import TimeRatio


def importing(program: Program) -> Call:
    return program.call(
        f"subprocess.run([sys.executable, '-c', 'import {program.name}'], check=True)",
        setup="import subprocess, sys",
        answer=None,
    )


JOBS = [
    Job(
        "import leadline",
        nothing(),
        importing(LEADLINE),
        [TimeRatio([importing(NUMPY)], yardstick, at_most=2)],
    )
]
