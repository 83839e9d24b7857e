"""The results of each topic's last complete run, kept in untracked files."""

import json
import os
import platform
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

FOLDER = Path(__file__).parent / "results"
FAILED, SKIPPED = "failed", "skipped"


@dataclass
class Row:
    """The fields are the columns of the tables."""

    job: str
    ours: str = ""
    against: str = ""
    measured: str = ""
    target: str = ""
    verdict: str = ""
    checks: str = ""


@dataclass(frozen=True)
class Results:
    date: str
    machine: str
    versions: list[str]
    rows: list[Row]

    def save(self, topic: str) -> None:
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / f"{topic}.json").write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, topic: str) -> Self | None:
        path = FOLDER / f"{topic}.json"
        if not path.exists():
            return None
        fields = json.loads(path.read_text())
        return cls(**fields | {"rows": [Row(**row) for row in fields["rows"]]})


def describe_machine() -> str:
    processor = platform.processor()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{processor} ({platform.machine()}), {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}"
    )
