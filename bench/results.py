"""The results of each topic's last complete run, kept in untracked files."""

import json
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
