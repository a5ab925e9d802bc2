"""Opening and saving, beside the `json` module on the same numbers.

Both sides go from NumPy arrays to a file and back. Ours also checks what it reads, and syncs what
it writes to the disk.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

import nnstudio
from tests.benchmarks.table import Row, median_seconds, show

SIZES = ((784, 128, 64, 10), (1000, 900, 100, 100))


def compare(sizes, folder):
    document = nnstudio.Document(nnstudio.dense(sizes, seed=0))
    matrices = [connection.weights for connection in document.network.connections]
    count, ours, theirs = document.network.weight_count, folder / "ours.json", folder / "plain.json"

    def json_save():
        theirs.write_text(json.dumps([matrix.tolist() for matrix in matrices]))

    def json_open():
        return [np.array(rows) for rows in json.loads(theirs.read_bytes())]

    for verb, *sides in (
        ("Save", lambda: document.save(ours), json_save),
        ("Open", lambda: nnstudio.load(ours), json_open),
    ):
        mine, peer = (median_seconds(side, repeats=5 if count > 500_000 else 15) for side in sides)
        times = f"{1000 * mine:.0f} ms", f"`json`: {1000 * peer:.0f} ms"
        yield Row(f"{verb} {count:,} weights", *times, f"{peer / mine:.1f}×", "2×")
    for matrix, read in zip(matrices, nnstudio.load(ours).network.connections, strict=True):
        assert matrix.tobytes() == read.weights.tobytes()


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for sizes in SIZES:
            yield from compare(sizes, Path(folder))


if __name__ == "__main__":
    show(rows())
