"""Loading tables, beside pandas' read_csv: python -m tests.benchmarks.tables"""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import charset_normalizer  # noqa: F401  (start-up, like importing pandas, is not timed)
import numpy as np
import pandas as pd

from nnstudio.data.reading import read_table

READERS = (read_table, pd.read_csv)
SHAPES = ((100_000, 20), (60_000, 785))


def write(path, rows, columns):
    """Measurements with six decimals or, when wide, pixels that are mostly dark."""
    random = np.random.default_rng(0)
    if columns < 100:
        values = random.normal(size=(1000, columns)).round(6)
    else:
        values = random.integers(256, size=(1000, columns)) * (random.random((1000, columns)) < 0.2)
    block = "".join(",".join(map(str, row)) + "\n" for row in values.tolist())
    with path.open("w") as file:
        file.write(",".join(f"x{at}" for at in range(columns)) + "\n")
        file.writelines([block] * (rows // 1000))


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def measure(read, path):
    """Seconds, bytes above start-up, and the longest wait of a thread that stands for a window."""
    before, start, longest = peak_bytes(), time.perf_counter(), 0.0
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read, path)
        while not reading.done():
            asleep = time.perf_counter()
            time.sleep(0.01)
            longest = max(longest, time.perf_counter() - asleep - 0.01)
        reading.result()
    return time.perf_counter() - start, peak_bytes() - before, longest


def in_new_process(read, path):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, read, path).result()


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows, columns in SHAPES:
            write(path, rows, columns)
            runs = [[in_new_process(read, path) for read in READERS] for _ in range(3)]
            (seconds, memory, wait), (peer, _, _) = np.median(runs, axis=0)
            print(
                f"{rows:,} × {columns}: {seconds:.2f} s, {seconds / peer:.2f}× read_csv; peak "
                f"{memory / (8 * rows * columns):.2f}× the array; longest wait {1000 * wait:.0f} ms"
            )


if __name__ == "__main__":
    main()
