"""Times leadline beside its peers, checks the answers, and prints each figure by its target."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from bench.errors import Unavailable
from bench.job import Job, Topic, find_topics
from bench.machine import describe_machine
from bench.programs import NUMPY, PEERS
from bench.report import PAGE, print_job, tally, write_page
from bench.results import FAILED, Results, Row


def main() -> bool:
    """Returns whether all went well. A missed target is a result, and no error."""
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", help="topics, or parts of jobs' names (default: all)"
    )
    action = parser.add_mutually_exclusive_group().add_argument
    action("--list", action="store_true", help="list the jobs")
    action("--install", action="store_true", help="install every peer now, and print its version")
    action("--write", action="store_true", help="write docs/performance.md from the kept results")
    options = parser.parse_args()

    topics = list(find_topics())
    for pattern in options.patterns:
        if not any(topic.select([pattern]) for topic in topics):
            parser.error(f"no topic or job matches {pattern!r}; see --list")
    chosen = [(topic, jobs) for topic in topics if (jobs := topic.select(options.patterns))]

    if options.install:
        return install_peers()
    if options.write:
        write_page(topics)
        print(f"Wrote {PAGE}")
    elif options.list:
        for topic, jobs in chosen:
            print(topic.name, *jobs, sep="\n  ")
    else:
        rows = [row for topic, jobs in chosen for row in run_topic(topic, jobs)]
        print(f"\nTargets: {tally(rows)}.")
        return all(row.verdict != FAILED for row in rows)
    return True


def install_peers() -> bool:
    installed = True
    for peer in PEERS:
        try:
            print(peer.name, peer.version())
        except Unavailable as error:
            print(error, file=sys.stderr)
            installed = False
    return installed


def run_topic(topic: Topic, jobs: Sequence[Job]) -> list[Row]:
    print(f"\n{topic.title}\n", flush=True)
    rows: list[Row] = []
    for job in jobs:
        job_rows = list(job.run())
        print_job(job_rows)
        rows += job_rows
    if len(jobs) == len(topic.jobs):
        Results(str(date.today()), describe_machine(), versions(jobs), rows).save(topic.name)
    return rows


def versions(jobs: Sequence[Job]) -> list[str]:
    found = []
    for program in {NUMPY, *(call.program for job in jobs for call in job.calls)}:
        with suppress(Unavailable):  # the rows that needed it say why
            found.append(f"{program.name} {program.version()}")
    return sorted(found, key=str.lower)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
