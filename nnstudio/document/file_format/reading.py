"""The schema's entries to a document. Every message starts with its place in the file."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Derived, Feature, OneHot, Scaled
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.document.file_format.data_entries import read_data
from nnstudio.document.file_format.kept_runs import Numbering, excess
from nnstudio.document.file_format.parsing import decode
from nnstudio.document.file_format.reading_progress import read_progress, with_shared_keys
from nnstudio.document.file_format.schema import (
    ConnectionEntry,
    FileEntry,
    LayerEntry,
    PastNetworkEntry,
)
from nnstudio.document.layout import Layout, Note, Offset
from nnstudio.errors import StudioError, prefixed
from nnstudio.network.arrays import Array, Mask, read_only
from nnstudio.network.limits import MAX_WEIGHTS, check_layer_size, check_size
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.trace import as_rows
from nnstudio.numerals import count_of
from nnstudio.training.progress import Progress
from nnstudio.training.settings import TrainingSettings


def read_document(file: FileEntry, folder: Path | None = None) -> Document:
    """A table that is referred to is looked for from `folder`."""
    _check_total(file)
    network = _network(file)
    document = Document(
        network=network,
        title=file.title,
        description=file.description,
        case=tuple(file.input),
        layout=_layout(file, network),
        target=tuple(file.target),
        batch=tuple(map(tuple, file.batch)),
        notation=file.notation,
        neuron_maps=file.neuron_maps,
        bias_nodes=file.bias_nodes,
        exercise=file.exercise,
        decimals=file.decimals,
        data=read_data(file.data, folder) if file.data else None,
        encoding=file.encoding,
        training=file.training or TrainingSettings(),
        progress=_progress(file, network),
    )
    _check_encoding(document)
    if document.case:
        _check_case(document, "input", document.case)
    elif document.encoding:
        _check_case(document, "encoding", document.current_case)
    for at, case in enumerate(document.batch):
        _check_case(document, f"batch[{at}]", case)
    if document.target:
        sizes = network.sizes or (0,)
        _check_count("target", len(document.target), "value", len(sizes) - 1, sizes[-1])
    if document.exercise:
        document.exercise.check(network)
    return document


def _check_count(place: str, count: int, noun: str, layer: int, size: int) -> None:
    if count != size:
        neurons = count_of(size, "neuron")
        raise StudioError(f"{place} has {count_of(count, noun)}, but layer {layer} has {neurons}.")


def _past_networks(file: FileEntry) -> list[tuple[PastNetworkEntry, str]]:
    """The start, then the networks of the runs, each with the prefix for its messages."""
    if file.progress is None:
        return []
    kept = ((each, f"progress.networks[{at}].") for at, each in enumerate(file.progress.networks))
    return [(file.progress.start, "progress.start."), *kept]


def _check_total(file: FileEntry) -> None:
    outlines = [_outline(file), *(_outline(*each) for each in _past_networks(file))]
    if limit := excess(outlines):
        raise StudioError(f"progress.networks takes the file past its limit of {limit} in all.")


def _outline(
    entry: FileEntry | PastNetworkEntry, prefix: str = ""
) -> tuple[list[int], dict[tuple[int, int], str]]:
    """The layers' sizes and each connection's place, checked before anything is allocated."""
    sizes = [layer.size for layer in entry.layers]
    for at, size in enumerate(sizes):
        with prefixed(f"{prefix}layers[{at}].size"):
            check_layer_size(size)
    places: dict[tuple[int, int], str] = {}
    for at, connection in enumerate(entry.connections):
        place, ends = f"{prefix}connections[{at}]", (connection.source, connection.target)
        _check_ends(place, *ends, len(sizes))
        if ends in places:
            raise StudioError(f"{place} joins the same two layers as {places[ends]}.")
        places[ends] = place
    with prefixed(prefix.rstrip(".")) if prefix else nullcontext():
        check_size(sizes, places)
    return sizes, places


def _network(entry: FileEntry | PastNetworkEntry, prefix: str = "") -> Network:
    sizes, places = _outline(entry, prefix)
    layers = (_layer(f"{prefix}layers[{at}]", each, at) for at, each in enumerate(entry.layers))
    connections = (
        _connection(places[each.source, each.target], each, sizes) for each in entry.connections
    )
    return Network(tuple(layers), tuple(connections))


def _check_ends(place: str, source: int, target: int, layer_count: int) -> None:
    for key, layer in (("from", source), ("to", target)):
        if layer >= layer_count:
            layers = count_of(layer_count, "layer")
            raise StudioError(f"{place}.{key} is {layer}, but there are {layers}, counted from 0.")
    if source >= target:
        raise StudioError(
            f"{place} runs from layer {source} to layer {target}, but must lead to a later layer."
        )


def _layer(place: str, entry: LayerEntry, index: int) -> Layer:
    if isinstance(entry.bias, list):
        _check_count(f"{place}.bias", len(entry.bias), "value", index, entry.size)
    if entry.labels:
        _check_count(f"{place}.labels", len(entry.labels), "label", index, entry.size)
    if offsets := entry.neuron_offsets:
        _check_count(f"{place}.neuron_offsets", len(offsets), "offset", index, entry.size)
    with prefixed(place):
        layer = Layer(
            size=entry.size,
            activation=entry.activation,
            bias=None if entry.bias is None else read_only(entry.bias),
            alpha=entry.alpha,
            freeze_bias=entry.freeze_bias,
            name=entry.name,
            labels=tuple(entry.labels),
        )
        if index == 0:
            Network((layer,))  # refuses an input layer with an activation or a bias
    return layer


def _connection(place: str, entry: ConnectionEntry, sizes: Sequence[int]) -> Connection:
    weights = _weights(f"{place}.weights", entry, sizes)
    frozen = _frozen(f"{place}.frozen", entry, weights.shape)
    present = ~np.isnan(weights)
    weights[~present] = 0
    return Connection.of(entry.source, entry.target, weights, present, frozen)


def _weights(place: str, entry: ConnectionEntry, sizes: Sequence[int]) -> Array:
    """The matrix, with NaN for each missing edge."""
    if bytes(entry.weights).count(b",") >= MAX_WEIGHTS:
        raise StudioError(f"{place} has more than the limit of {MAX_WEIGHTS:,} weights.")
    rows = decode(entry.weights, list[list[float | None]], place)
    _check_count(place, len(rows), "row", entry.source, sizes[entry.source])
    for at, row in enumerate(rows):
        _check_count(f"{place}[{at}]", len(row), "value", entry.target, sizes[entry.target])
    return np.array(rows, float)


def _frozen(place: str, entry: ConnectionEntry, shape: tuple[int, ...]) -> Mask:
    frozen = np.full(shape, entry.frozen is True)
    for at, (row, column) in enumerate(() if isinstance(entry.frozen, bool) else entry.frozen):
        if row >= shape[0] or column >= shape[1]:
            raise StudioError(f"{place}[{at}] lies outside the {shape[0]} × {shape[1]} weights.")
        frozen[row, column] = True
    return frozen


def _layout(file: FileEntry, network: Network) -> Layout:
    offsets: dict[int, Offset] = {}
    for entry, layer in zip(file.layers, network.layers, strict=True):
        offsets[layer.key] = entry.offset or (0.0, 0.0)
        offsets.update(zip(layer.neuron_keys, entry.neuron_offsets, strict=False))
    notes = tuple(Note(entry.text, *entry.at) for entry in file.notes)
    return Layout({key: offset for key, offset in offsets.items() if any(offset)}, notes)


def _progress(file: FileEntry, network: Network) -> Progress | None:
    if file.progress is None:
        return None
    numbering = Numbering(network)
    start, *kept = (
        with_shared_keys(_network(entry, prefix), entry, prefix, numbering)
        for entry, prefix in _past_networks(file)
    )
    return read_progress(file.progress, network, start, kept, file.encoding)


def _check_encoding(document: Document) -> None:
    encoding, sizes = document.encoding, document.network.sizes
    if encoding is None:
        return
    if not sizes:
        raise StudioError("encoding is given, but the network has no layers.")
    _check_count("encoding.inputs", len(encoding.inputs), "feature", 0, sizes[0])
    _check_count("encoding.outputs", len(encoding.outputs), "feature", len(sizes) - 1, sizes[-1])
    if picture := encoding.picture:
        _check_count("encoding.picture", picture.rows * picture.columns, "pixel", 0, sizes[0])
    for role, features in (("inputs", encoding.inputs), ("outputs", encoding.outputs)):
        for at, feature in enumerate(features):
            place = f"encoding.{role}[{at}]"
            if role == "outputs" and isinstance(feature, Dated):
                raise StudioError(f"{place} is a date, which only an input can be.")
            _check_feature(place, feature, encoding)


def _check_feature(place: str, feature: Feature, encoding: Encoding) -> None:
    categories = encoding.categories.get(feature.column)
    match feature:
        case OneHot(column=column, category=category) if category not in (categories or ()):
            raise StudioError(f"{place}: encoding.categories lacks “{category}” for {column}.")
        case Scaled(column=column) | Dated(column=column) if categories is not None:
            raise StudioError(f"{place} is a number, but encoding.categories lists {column}.")
        case Derived() if not encoding.categories.keys().isdisjoint(feature.columns):
            raise StudioError(f"{place} computes with a column that encoding.categories lists.")
        case Scaled(scale=0) | Dated(scale=0):
            raise StudioError(f"{place}.scale cannot be 0.")


def _check_case(document: Document, place: str, case: tuple[Cell, ...]) -> None:
    with prefixed(place):
        if document.encoding is None and any(isinstance(cell, str) for cell in case):
            raise StudioError("Without an encoding, every value must be a number, not text.")
        as_rows(document.network, document.encode([case]))
