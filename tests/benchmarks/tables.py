"""Loading tables, beside pandas' read_csv: python -m tests.benchmarks.tables"""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from multiprocessing import get_context
from pathlib import Path

import charset_normalizer  # noqa: F401  (start-up, like importing pandas, is not timed)
import numpy as np
import pandas as pd

from nnstudio.data.reading import read_table

READERS = (read_table, pd.read_csv)


def measurements(random):
    return pd.DataFrame(random.normal(size=(100_000, 20)).round(6)).add_prefix("x")


def pixels(random):
    shape = (60_000, 785)
    shades = random.integers(256, size=shape, dtype=np.uint8)
    return pd.DataFrame(shades * (random.random(shape, np.float32) < 0.2)).add_prefix("x")


def records(random):
    """Names, dates, categories and numbers with gaps. read_csv leaves the dates as text."""
    table = measurements(random).round(3)
    rows = len(table)
    table = table.mask(random.random(table.shape) < 0.05)
    table["x0"] = [f"Person {number}" for number in random.permutation(rows)]
    table["x1"] = np.datetime64("2020-01-01") + random.integers(1500, size=rows)
    for name in ("x2", "x3", "x4", "x5"):
        table[name] = random.choice(["red", "green", "blue, dark", ""], rows)
    return table


def write(make, path):
    table = make(np.random.default_rng(0))
    table.to_csv(path, index=False)
    return table.shape


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def measure(read, path):
    """Seconds, bytes above start-up, and the longest wait of a thread that stands for a window."""
    before, start, longest = peak_bytes(), time.perf_counter(), 0.0
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read, path)
        while not reading.done():
            asleep = time.perf_counter()
            wait([reading], 0.01)
            longest = max(longest, time.perf_counter() - asleep - 0.01)
        reading.result()
    return time.perf_counter() - start, peak_bytes() - before, longest


def in_new_process(job, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for make in (measurements, pixels, records):
            rows, columns = in_new_process(write, make, path)  # a child inherits this one's peak
            runs = [[in_new_process(measure, read, path) for read in READERS] for _ in range(7)]
            (seconds, memory, pause), (peer, _, _) = np.median(runs, axis=0)
            print(
                f"{make.__name__}, {rows:,} × {columns}: {seconds:.2f} s, "
                f"{seconds / peer:.2f}× read_csv; peak {memory / (8 * rows * columns):.2f}× the "
                f"array; longest wait {1000 * pause:.0f} ms"
            )


if __name__ == "__main__":
    main()
