"""The machine that the benchmark runs on."""

import os
import platform
import re
from contextlib import suppress
from pathlib import Path

MEMORY = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")  # bytes


def describe_machine() -> str:
    processor = platform.processor()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return (
        f"{processor} ({platform.machine()}), {os.cpu_count()} cores, "
        f"{MEMORY / 2**30:.0f} GiB, {platform.system()}, Python {platform.python_version()}"
    )
