"""Giving a document data, and fitting its input and output layers to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Derived, Feature, Scaled
from nnstudio.data.fitting import fit_encoding
from nnstudio.data.source import DataSource
from nnstudio.data.values import GAP, Cell
from nnstudio.document.document import Document
from nnstudio.document.learning.example_texts import without_stale_texts
from nnstudio.document.learning.feeding import data_of, misfit, with_sample
from nnstudio.document.learning.jobs import with_settings
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Seed
from nnstudio.network.building import dense
from nnstudio.network.edits import set_activation, with_layer
from nnstudio.network.reshaping import NEW, arrange_neurons, insert_layer, resize_layer

DEFAULT_HIDDEN = (8,)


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
    for at, before, features, labels in _ends(old, encoding, last):
        order = _order(before, features)
        if set(order) == {NEW}:
            network = resize_layer(network, at, len(features), rng)
        else:
            network = arrange_neurons(network, at, order, rng)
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
    if len(network.layers) < 2:  # no weight rests on the encoding, and there is no output to fit
        return replace(document, encoding=None, case=(), target=(), batch=())
    last = len(network.layers) - 1
    for at, before, features, usual in _ends(old, new, last):
        if (order := _order(before, features)) != list(range(len(before))):
            network = arrange_neurons(network, at, order, seed)
            named = zip(network.layers[at].labels, usual, strict=True)
            labels = tuple(name or each for name, each in named)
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


def _ends(
    old: Encoding, new: Encoding, last: int
) -> Iterator[tuple[int, Sequence[Feature], Sequence[Feature], tuple[str, ...]]]:
    """The input and the output layer, each with its old features, its new ones and their names."""
    yield 0, old.inputs, new.inputs, new.input_labels
    yield last, old.outputs, new.outputs, new.output_labels


def _order(old: Sequence[Feature], new: Sequence[Feature]) -> list[int]:
    """Where each new feature stood among the old ones, however it was scaled."""
    places = {_meaning(each): at for at, each in enumerate(old)}
    return [places.get(_meaning(each), NEW) for each in new]


def _meaning(feature: Feature) -> tuple[object, ...]:
    return type(feature), feature.column, feature.label


def _with_new_network(document: Document, hidden: Sequence[int], seed: Seed) -> Document:
    encoding = proposed_encoding(document)
    sizes = [len(encoding.inputs), *hidden, len(encoding.outputs)]
    return document.with_network(dense(sizes, "relu", _output_activation(encoding), seed))


def _output_activation(encoding: Encoding) -> str:
    if not encoding.classes:
        return "linear"
    return "softmax" if len(encoding.outputs) > 1 else "sigmoid"
