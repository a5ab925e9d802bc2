"""What the benchmarks share: timing, and the table that they print."""

import statistics
import timeit
from typing import NamedTuple

HEADING = "| Work | nnstudio | Peer | Result | Target |\n|---|---|---|---|---|"


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    result: str
    target: str


def median_seconds(work, calls=1, repeats=7):
    return statistics.median(timeit.repeat(work, number=calls, repeat=repeats)) / calls


def show(rows):
    print(HEADING)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
