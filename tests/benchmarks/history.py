"""Time and memory of the undo history at a million weights: python -m tests.benchmarks.history"""

import hashlib
import time
import tracemalloc

import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.history import BUDGET_BYTES, History
from nnstudio.network import edits, initialisers
from nnstudio.network.building import dense
from nnstudio.network.parts import Edge
from nnstudio.training.progress import Progress

SIZES = (1000, 1000, 10)


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def fingerprint(document):
    digest = hashlib.sha1(usedforsecurity=False)
    for connection in document.network.connections:
        digest.update(connection.weights)
    return digest.digest()


def one_weight(network, rng):
    return edits.set_value(network, Edge(0, 1, *rng.integers(1000, size=2)), rng.normal())


def measure(title, edit, count, *, trained=False):
    rng, network = np.random.default_rng(0), dense(SIZES)
    tracemalloc.start()
    history = History(Document(network, progress=Progress(network) if trained else None))
    states = {history.revision: fingerprint(history.document)}
    times = {"record": [], "undo": [], "redo": []}
    for _ in range(count):
        edited = history.document.with_network(edit(history.document.network, rng))
        times["record"].append(milliseconds(history.record, title, edited))
        states[history.revision] = fingerprint(edited)
    for name in ("undo", "redo"):
        while getattr(history, f"{name}_label"):
            times[name].append(milliseconds(getattr(history, name)))
            assert fingerprint(history.document) == states[history.revision]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{title}: {len(times['undo']):,} of {count:,} steps undo and redo exactly")
    print(f"  history {history.bytes_held / 1e6:.0f} MB, peak of all memory {peak / 1e6:.0f} MB")
    for name, taken in times.items():
        print(f"  {name}: median {np.median(taken):.1f} ms, 95% {np.percentile(taken, 95):.1f} ms")


if __name__ == "__main__":
    print(f"{dense(SIZES).weight_count:,} weights, budget {BUDGET_BYTES / 1e6:.0f} MB")
    measure("Set weight", one_weight, 1000)
    measure("Set weight after training", one_weight, 1000, trained=True)
    measure("Randomise", initialisers.randomise, 80)
