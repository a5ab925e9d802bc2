"""Giving a document data, fitting its layers to the data, and scoring it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
from numpy.typing import DTypeLike

from nnstudio.data.encoding import GAP, Cell, Derived, Encoding, Feature, Scaled, listed
from nnstudio.data.fitting import fit_encoding, plain_encoding, suits
from nnstudio.data.source import DataSource
from nnstudio.data.splitting import Split
from nnstudio.document.document import Document
from nnstudio.document.example_texts import without_stale_texts
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices, Seed
from nnstudio.network.building import dense
from nnstudio.network.edits import set_activation, with_layer
from nnstudio.network.reshaping import NEW, arrange_neurons, insert_layer, resize_layer
from nnstudio.network.trace import predict
from nnstudio.numerals import count_of
from nnstudio.training.job import Job, Samples
from nnstudio.training.metrics import accuracy, r_squared
from nnstudio.training.progress import Progress
from nnstudio.training.trainer import Trainer, precision_for

DEFAULT_HIDDEN = (8,)
_CELLS_TAKEN_AT_ONCE = 2**20


def with_data(
    document: Document, data: DataSource | str, *, keep_encoding: bool = False
) -> Document:
    """Choose what to train on. Other data starts a new loss curve, and a new point to reset to.

    The network stays as it is, but that each extra feature brings or takes its own input neuron.
    A fitted encoding follows a new split, so that it never rests on test rows.
    """
    if isinstance(data, str):
        data = (document.data or DataSource(data)).changed(name=data)
    if data == document.data:
        return document
    old = document.data
    progress = document.progress if old and old.is_same_set(data) else None
    if data.features != (old.features if old else ()):
        document = _with_features(document, data)
    if not keep_encoding:
        document = _following_split(document, data)
    return replace(document, data=data, progress=progress)


def add_points(document: Document, points: Iterable[Sequence[float]], label: str) -> Document:
    """Paint (x, y) points of one class. A class that is new gets an output neuron."""
    data = data_of(document)
    new = tuple((round(float(x), 3) + 0.0, round(float(y), 3) + 0.0, label) for x, y in points)
    painted = with_data(document, data.changed(painted=data.painted + new))
    if data_of(painted).table.categories == data.table.categories or misfit(document):
        return painted
    return fit_to_data(painted)


def remove_points_near(document: Document, x: float, y: float, radius: float) -> Document:
    """Erase every point within `radius`, whether it was painted or came with the data."""
    data = data_of(document)
    if not data.can_paint:
        raise StudioError("Points can be erased only from data with two inputs and classes.")
    across, up = (data.table.columns[name] for name in data.table.axes)
    original, painted = np.split(np.hypot(across - x, up - y) <= radius, [len(data.kept_rows)])
    erased = tuple(sorted([*data.erased, *data.kept_rows[original].tolist()]))
    kept = tuple(point for point, near in zip(data.painted, painted, strict=True) if not near)
    return with_data(document, data.changed(erased=erased, painted=kept))


def with_settings(document: Document, **changes: object) -> Document:
    """Change some fields of `TrainingSettings`."""
    settings = msgspec.structs.replace(document.training, **changes)
    return document if settings == document.training else replace(document, training=settings)


def network_for(
    data: DataSource | str, hidden: Sequence[int] = DEFAULT_HIDDEN, seed: Seed = 0
) -> Document:
    """A new network with ReLU layers of the `hidden` sizes, ready to train on the data."""
    document = with_data(Document(), data)
    _check_usable(document)
    return fit_to_data(_with_new_network(document, hidden, seed))


def fit_to_data(document: Document, seed: Seed = 0) -> Document:
    """Size, name and encode the input and output layers for the data. Other weights are kept."""
    _check_usable(document)
    rng = np.random.default_rng(seed)
    if not document.network.layers:
        document = _with_new_network(document, DEFAULT_HIDDEN, rng)
    network, encoding = document.network, proposed_encoding(document)
    if len(network.layers) == 1:
        network = insert_layer(network, 1, len(encoding.outputs), "linear", rng)
    last, old = len(network.layers) - 1, document.encoding
    if old is None or len(document.network.layers) == 1:
        old = Encoding((), ())
    ends = (0, old.inputs, encoding.inputs), (last, old.outputs, encoding.outputs)
    for at, before, features in ends:
        order = _order(before, features)
        if set(order) == {NEW}:
            network = resize_layer(network, at, len(features), rng)
        else:
            network = arrange_neurons(network, at, order, rng)
        labels = tuple(feature.label for feature in features)
        network = with_layer(network, at, replace(network.layers[at], labels=labels))
    network = set_activation(network, last, _output_activation(encoding))
    fitted = replace(with_settings(document, loss=None).with_network(network), encoding=encoding)
    fitted = replace(fitted, target=(), batch=())  # they were in the old units
    fitted = without_stale_texts(fitted, data_of(fitted))
    return with_sample(fitted, 0) if len(data_of(fitted).table) else replace(fitted, case=())


def _check_usable(document: Document) -> None:
    if problem := data_of(document).problem:
        raise StudioError(problem)


def proposed_encoding(document: Document) -> Encoding:
    """The encoding that `fit_to_data` would give."""
    data, sizes = data_of(document), document.network.sizes
    return fit_encoding(data.table, data.split.train, sizes[-1] if len(sizes) > 1 else 0)


def misfit(document: Document) -> str | None:
    """Why the input and output layers cannot take the document's data, if they cannot."""
    data, sizes = data_of(document), document.network.sizes
    if not data.is_loaded:
        return data.problem
    if len(sizes) > 1 and document.encoding and suits(document.encoding, data.table):
        return None
    if data.own and document.encoding and (unknown := _unknown_classes(document.encoding, data)):
        return f"{data.title} has classes that the network has no output for: {listed(unknown)}."
    needed = plain_encoding(data.table, sizes[-1] if sizes else 0)
    inputs, outputs = len(needed.inputs), len(needed.outputs)
    needs = f"{data.title} needs {count_of(inputs, 'input')} and {count_of(outputs, 'output')}"
    if len(sizes) < 2:
        return f"{needs}, but the network has {count_of(len(sizes), 'layer')}."
    if (sizes[0], sizes[-1]) != (inputs, outputs):
        has = f"{count_of(sizes[0], 'input')} and {count_of(sizes[-1], 'output')}"
        return f"{needs}, but the network has {has}."
    if document.encoding:
        return f"The network's inputs and outputs stand for other columns than {data.title} has."
    return None


def encoding_in_use(document: Document) -> Encoding:
    """How the data's rows reach the network. Without an encoding, nothing is scaled."""
    if problem := misfit(document):
        raise StudioError(problem)
    return document.encoding or plain_encoding(data_of(document).table, document.network.sizes[-1])


def case_of(document: Document, row: int) -> tuple[Cell, ...]:
    """One row of the data as an input. Without an encoding, that is a number for each neuron."""
    encoding = encoding_in_use(document)
    case = encoding.known_case(data_of(document).table.row(row, encoding.input_columns))
    return case if document.encoding else tuple(encoding.encode_cases([case])[0].tolist())


def with_sample(document: Document, row: int) -> Document:
    """Make one row of the data the current input. A target that is set follows it."""
    case = case_of(document, row)
    target = document.target
    if target:
        target = tuple(samples_of(document, np.array([row])).targets[0].tolist())
    if (case, target) == (document.case, document.target):
        return document
    document.trace([case])  # refuses a row whose encoding overflows
    return replace(document, case=case, target=target)


def job_for(document: Document) -> Job:
    """The document as a trainer wants it. Raises `StudioError` with whatever is in the way."""
    split = _split_of(data_of(document))
    if missing := document.names.what_is_missing():
        raise StudioError(missing)
    # Rows that the trainer would round anyway are never held in double precision.
    dtype = precision_for(document.network)
    train_rows, test_rows = (
        samples_of(document, rows, dtype) for rows in (split.train, split.test)
    )
    curve = progress_of(document).curve
    job = Job(document.network, document.training, train_rows, test_rows, curve)
    job.check()
    return job


@dataclass(frozen=True)
class Score:
    """Accuracy for a classifier, else R². Measured on the test rows, if there are any."""

    value: float
    is_accuracy: bool
    on_test_rows: bool
    rows: int


def score(document: Document) -> Score:
    data = data_of(document)
    split = _split_of(data)
    samples = samples_of(document, split.test if len(split.test) else split.train)
    classifies = data.table.class_column is not None
    measure = accuracy if classifies else r_squared
    value = measure(predict(document.network, samples.inputs), samples.targets)
    return Score(value, classifies, len(split.test) > 0, len(samples))


def losses(document: Document) -> tuple[float, float]:
    """The train and test loss of the weights and rows as they are, edits included."""
    return Trainer(job_for(document)).present_losses()


def _with_features(document: Document, data: DataSource) -> Document:
    """Give the input layer the data's extra features, after the plain columns."""
    encoding, table = document.encoding, data.table
    if encoding is None or not set(encoding.input_columns) <= set(table.inputs):
        return document  # the layers have yet to be fitted
    inputs = (*(each for each in encoding.inputs if not isinstance(each, Derived)), *table.derived)
    if not inputs:
        return document
    return with_encoding(document, msgspec.structs.replace(encoding, inputs=inputs), data.seed)


def _following_split(document: Document, data: DataSource) -> Document:
    """Fit the encoding to the new training rows, if it was fitted to the old ones."""
    old, encoding = document.data, document.encoding
    if not (old and encoding and old.is_same_set(data) and old.is_loaded and data.is_loaded):
        return document
    if (old.test_fraction, old.seed) == (data.test_fraction, data.seed):
        return document
    if misfit(replace(document, data=data)) or encoding != proposed_encoding(document):
        return document
    fitted = proposed_encoding(replace(document, data=data))
    if fitted == encoding or not fitted.inputs or fitted.input_columns != encoding.input_columns:
        return document
    return with_encoding(document, fitted, data.seed)


def with_encoding(document: Document, new: Encoding, seed: Seed) -> Document:
    """In place of the document's own. Each feature that both have keeps its neuron."""
    old, network = document.encoding, document.network
    assert old is not None
    last = len(network.layers) - 1
    for at, before, features in ((0, old.inputs, new.inputs), (last, old.outputs, new.outputs)):
        if (order := _order(before, features)) != list(range(len(before))):
            network = arrange_neurons(network, at, order, seed)
            named = zip(network.layers[at].labels, features, strict=True)
            labels = tuple(name or each.label for name, each in named)
            network = with_layer(network, at, replace(network.layers[at], labels=labels))
    if (activation := _output_activation(new)) != _output_activation(old):
        network = set_activation(network, last, activation)
        document = with_settings(document, loss=None)
    edited = replace(
        document.with_network(network), encoding=new, target=_rescaled(document.target, old, new)
    )
    if list(new.input_kinds.items()) != list(old.input_kinds.items()):
        return replace(edited, case=(), batch=())
    case = _usable_case(new, document.case) if document.case else ()
    batch = tuple(_usable_case(new, each) for each in document.batch)
    return replace(edited, case=case, batch=batch)


def _usable_case(encoding: Encoding, case: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """A case that the encoding would overflow on becomes all gaps."""
    case = encoding.known_case(case)
    return case if np.isfinite(encoding.encode_cases([case])).all() else (GAP,) * len(case)


def _rescaled(target: tuple[float, ...], old: Encoding, new: Encoding) -> tuple[float, ...]:
    """The same target in the data's own units, or none if the outputs are others."""
    if old.outputs == new.outputs or not target:
        return target
    if list(map(_meaning, old.outputs)) != list(map(_meaning, new.outputs)):
        return ()
    values = old.decode(np.array([target]))[0].tolist()
    return tuple(
        (value - each.mean) / each.scale if isinstance(each, Scaled) else value
        for value, each in zip(values, new.outputs, strict=True)
    )


def _order(old: Sequence[Feature], new: Sequence[Feature]) -> list[int]:
    """Where each new feature stood among the old ones, however it was scaled."""
    places = {_meaning(each): at for at, each in enumerate(old)}
    return [places.get(_meaning(each), NEW) for each in new]


def _meaning(feature: Feature) -> tuple[object, ...]:
    return type(feature), feature.column, feature.label


def _unknown_classes(encoding: Encoding, data: DataSource) -> list[str]:
    name = data.table.class_column
    if not (encoding.classes and name and name in encoding.output_kinds):
        return []
    return [each for each in data.table.categories[name] if each not in encoding.classes]


def _split_of(data: DataSource) -> Split:
    if data.problem:
        raise StudioError(data.problem)
    if not len(data.table):
        raise StudioError("There are no points yet. Paint some on the plot first.")
    return data.split


def _with_new_network(document: Document, hidden: Sequence[int], seed: Seed) -> Document:
    encoding = proposed_encoding(document)
    sizes = [len(encoding.inputs), *hidden, len(encoding.outputs)]
    return document.with_network(dense(sizes, "relu", _output_activation(encoding), seed))


def _output_activation(encoding: Encoding) -> str:
    if not encoding.classes:
        return "linear"
    return "softmax" if len(encoding.outputs) > 1 else "sigmoid"


def samples_of(document: Document, rows: Indices, dtype: DTypeLike = float) -> Samples:
    """Encoded rows. They are taken a block at a time, so that a large table is copied once."""
    encoding, table = encoding_in_use(document), data_of(document).table
    inputs = np.empty((len(rows), len(encoding.inputs)), dtype)
    targets = np.empty((len(rows), len(encoding.outputs)), dtype)
    step = max(1, _CELLS_TAKEN_AT_ONCE // len(table.columns))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        columns = table.take(rows[block])
        inputs[block] = encoding.encode_inputs(columns, dtype)
        targets[block] = encoding.encode_targets(columns, dtype)
    return Samples(inputs, targets)


def progress_of(document: Document) -> Progress:
    return document.progress or Progress(document.network)


def data_of(document: Document) -> DataSource:
    if document.data is None:
        raise StudioError("There is no data to train on. Choose a data set first.")
    return document.data
