"""Numbers as the tables print them."""

from bench.measure import Measurement

LEAST_MEMORY = 100_000  # bytes; less is lost among the pages that the allocator already holds


def figure(value: float) -> str:
    """Three significant digits, or the whole part."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def cost(measurement: Measurement) -> str:
    """The time, and the peak extra memory where that means something."""
    time, memory = duration(measurement.seconds), measurement.extra_bytes or 0
    if memory < LEAST_MEMORY or measurement.rows < 1000:
        return time
    return f"{time}, {figure(memory / measurement.rows)} B/row"
