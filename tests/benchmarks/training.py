"""Training and predicting, beside scikit-learn's MLP and PyTorch.

Every side gets the same rows, starting weights, batch size and epochs, with ReLU, softmax and Adam.
The peers run in float32, PyTorch with fused Adam, at the better of 1 and 2 threads.
"""

import itertools
import time
import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from nnstudio.document.document import Document
from nnstudio.network.building import dense
from nnstudio.network.parameters import with_trained
from nnstudio.network.trace import predict
from nnstudio.training.job import Job, Samples
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import Trainer
from tests.benchmarks.table import Row, median_seconds, show

RATE = 0.001
REPEATS = 3


@dataclass(frozen=True)
class Task:
    sizes: tuple
    rows: int
    batch: int
    epochs: int
    target: str

    def data(self):
        """Classes that a random teacher network assigns, so that there is something to learn."""
        inputs = np.random.default_rng(0).normal(size=(self.rows, self.sizes[0])).astype("f4")
        scores = predict(dense([self.sizes[0], 16, self.sizes[-1]], "tanh", seed=1), inputs)
        return inputs, (scores - scores.mean(axis=0)).argmax(axis=1)

    @property
    def start(self):
        return dense(self.sizes, output="softmax", seed=0)


TASKS = (
    Task((2, 4, 2, 2), 250, 10, 150, "8×"),
    Task((8, 9, 9, 9, 4), 2000, 32, 50, "8×"),
    Task((64, 64, 32, 10), 1797, 32, 30, "5×"),
    Task((784, 128, 64, 10), 10_000, 128, 5, "2×, or 1.2× the limit"),
    Task((784, 512, 512, 10), 10_000, 256, 3, "2×, or 1.2× the limit"),
)


def cross_entropy(probabilities, labels):
    return -np.log(probabilities[np.arange(len(labels)), labels] + 1e-30).mean()


def ours(task, inputs, labels):
    network = task.start
    settings = TrainingSettings("adam", RATE, task.batch)
    rows = Samples(inputs, np.eye(task.sizes[-1], dtype="f4")[labels])
    job = Job(network, settings, rows, Samples(inputs[:0], rows.targets[:0]), np.empty((0, 3)))
    start = time.perf_counter()
    trainer = Trainer(job)
    with threadpool_limits(job.threads()):
        for _ in range(task.epochs):
            trainer.run_epoch()
    seconds = time.perf_counter() - start
    return seconds, cross_entropy(predict(with_trained(network, trainer.vector), inputs), labels)


def scikit_learn_model(task, inputs, labels):
    model = MLPClassifier(
        task.sizes[1:-1],
        alpha=0,
        batch_size=task.batch,
        learning_rate_init=RATE,
        max_iter=1,
        n_iter_no_change=task.epochs,
        random_state=0,
        warm_start=True,
    )
    model.fit(inputs, labels)  # makes its arrays, which then take our starting weights
    for own, connection in zip(model.coefs_, task.start.connections, strict=True):
        weights = connection.weights
        # For two classes it has one output, which stands for the difference of ours.
        own[:] = weights if own.shape == weights.shape else weights[:, 1:] - weights[:, :1]
    for bias in model.intercepts_:
        bias[:] = 0
    return model.set_params(max_iter=task.epochs)


def scikit_learn(task, inputs, labels, threads):
    model = scikit_learn_model(task, inputs, labels)
    with threadpool_limits(threads):
        start = time.perf_counter()
        model.fit(inputs, labels)
        seconds = time.perf_counter() - start
    return seconds, cross_entropy(model.predict_proba(inputs), labels)


def pytorch(task, inputs, labels, threads):
    import torch

    torch.set_num_threads(threads)
    torch.manual_seed(0)
    stages = []
    for connection in task.start.connections:
        linear = torch.nn.Linear(*connection.weights.shape)
        linear.weight.data = torch.tensor(connection.weights.T.copy(), dtype=torch.float32)
        linear.bias.data.zero_()
        stages += [linear, torch.nn.ReLU(inplace=True)]
    model, x, y = torch.nn.Sequential(*stages[:-1]), torch.from_numpy(inputs), torch.tensor(labels)
    optimizer = torch.optim.Adam(model.parameters(), RATE, fused=True)
    start = time.perf_counter()
    for _ in range(task.epochs):
        for batch in torch.randperm(len(x)).split(task.batch):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(x[batch]), y[batch]).backward()
            optimizer.step()
    seconds = time.perf_counter() - start
    with torch.no_grad():
        return seconds, torch.nn.functional.cross_entropy(model(x), y).item()


def bare_products(task, _inputs, _labels, threads):
    """The matrix products of the two passes and nothing else."""
    values = [np.ones((task.batch, size), "f4") for size in task.sizes]
    deltas = [each.copy() for each in values]
    weights = [np.full(shape, 1 / shape[0], "f4") for shape in itertools.pairwise(task.sizes)]
    gradients = [each.copy() for each in weights]
    with threadpool_limits(threads):
        start = time.perf_counter()
        for _ in range(task.epochs * task.rows // task.batch):
            for at, matrix in enumerate(weights):
                np.dot(values[at], matrix, out=values[at + 1])
                np.dot(values[at].T, deltas[at + 1], out=gradients[at])
                if at:
                    np.dot(values[at + 1], matrix.T, out=deltas[at])
        return time.perf_counter() - start, 0


def training_row(task):
    peers = {"scikit-learn": scikit_learn, "PyTorch": pytorch}
    if task.sizes[0] > 100:
        peers["limit"] = bare_products
    sides = {("ours", 0): ours}
    sides |= {(name, n): partial(run, threads=n) for name, run in peers.items() for n in (1, 2)}
    data, results = task.data(), {side: [] for side in sides}
    for _, (side, run) in itertools.product(range(REPEATS), sides.items()):
        results[side].append(run(task, *data))
        time.sleep(0.15)  # lets the last side's threads stop spinning
    best = {}
    for (name, _), runs in results.items():
        best[name] = min(best.get(name, (np.inf,)), tuple(np.median(runs, axis=0)))
    (seconds, loss), limit = best.pop("ours"), best.pop("limit", None)
    for name, (_, theirs) in best.items():
        assert abs(loss - theirs) <= 0.02 + 0.15 * theirs, f"loss {loss} against {name}'s {theirs}"
    name, (fastest, theirs) = min(best.items(), key=lambda each: each[1])
    result = f"{fastest / seconds:.1f}×" + (
        f"; {seconds / limit[0]:.2f}× the limit" if limit else ""
    )
    return Row(
        f"Train {'-'.join(map(str, task.sizes))}, batch {task.batch}",
        f"{task.epochs / seconds:,.1f} epochs/s, loss {loss:.3f}",
        f"{name}: {task.epochs / fastest:,.1f} epochs/s, loss {theirs:.3f}",
        result,
        task.target,
    )


def prediction_rows():
    task = TASKS[2]
    model = scikit_learn_model(task, *task.data())
    document = Document(task.start)
    for count, calls, target in ((1, 1000, "2×"), (100_000, 1, "1×")):
        rows = np.random.default_rng(0).normal(size=(count, task.sizes[0]))
        single = rows.astype("f4")
        assert np.allclose(document.predict(rows), model.predict_proba(single), atol=1e-5)
        mine = median_seconds(partial(document.predict, rows), calls)
        theirs = np.inf
        for threads in (1, 2):
            with threadpool_limits(threads):
                theirs = min(theirs, median_seconds(partial(model.predict_proba, single), calls))
        yield Row(
            f"Predict {count:,} row{'s' * (count > 1)}, 64-64-32-10",
            f"{1000 * mine:.3g} ms",
            f"scikit-learn: {1000 * theirs:.3g} ms",
            f"{theirs / mine:.1f}×",
            target,
        )


def rows():
    warnings.simplefilter("ignore", ConvergenceWarning)
    yield from map(training_row, TASKS)
    yield from prediction_rows()


if __name__ == "__main__":
    show(rows())
