"""Times one Python expression, by the protocol of process.py. Runs in a peer's environment."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np


def serve(setup: str, code: str, answer: str) -> None:
    scope: dict[str, Any] = {path.stem: np.load(path) for path in Path().glob("*.in")}
    scope["np"] = np
    exec(setup, scope)
    call = eval(f"lambda: ({code})", scope)
    # Pages that the start-up freed would hide as much of the call's memory.
    with suppress(AttributeError):  # glibc alone can give them back
        ctypes.CDLL(None).malloc_trim(0)
    print("\n@bench 0", flush=True)
    for request in sys.stdin:
        times = []
        for _ in range(int(request)):
            scope["result"] = None  # freed outside the timing
            start = perf_counter()
            scope["result"] = call()
            times.append(perf_counter() - start)
        print("\n@bench", min(times), flush=True)
    np.asarray(eval(answer, scope), dtype=float).tofile("answer")


if __name__ == "__main__":
    serve(*sys.argv[1:])
