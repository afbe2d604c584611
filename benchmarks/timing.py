"""The stopwatch and the table that every benchmark uses."""

import statistics
import time


def seconds(work, repeats=5, budget=3.0):
    """Median time of `work()` after one warm-up, in fewer repeats if they exceed the budget."""
    started = time.perf_counter()
    work()
    times = []
    while not times or (len(times) < repeats and time.perf_counter() - started < budget):
        before = time.perf_counter()
        work()
        times.append(time.perf_counter() - before)
    return statistics.median(times)


def duration(value):
    """Seconds in the unit that suits them."""
    if value < 1e-3:
        return f"{value * 1e6:.0f} µs"
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def table(title, header, rows):
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
