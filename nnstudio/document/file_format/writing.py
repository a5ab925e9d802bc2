"""A document to JSON that reads well: defaults left out, one matrix row a line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.document.document import Document
from nnstudio.document.file_format.data_entries import write_data
from nnstudio.document.file_format.kept_runs import (
    KeptRuns,
    Numbering,
    implies_ending,
    layer_keys,
    neuron_keys,
)
from nnstudio.document.file_format.schema import (
    FORMAT,
    VERSION,
    ConnectionEntry,
    EndingEntry,
    FileEntry,
    LayerEntry,
    NoteEntry,
    PastNetworkEntry,
    ProgressEntry,
    RunEntry,
)
from nnstudio.document.layout import Layout
from nnstudio.network.arrays import Array
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.training.lineage import tags_from_curves
from nnstudio.training.progress import Progress
from nnstudio.training.runs import Ending
from nnstudio.training.settings import TrainingSettings

_LINE = 100
_CELLS_AT_ONCE = 20_000
_BYTES_AT_ONCE = 500_000
_INDENT = b"  "
_LARGEST_WHOLE = 1e15  # beyond it, an exponent is shorter


def write_document(document: Document, folder: Path | None = None) -> bytes:
    """A table that is referred to gets a path from `folder`; without one, a full path."""
    network, progress = document.network, document.progress
    file = FileEntry(
        format=FORMAT,
        version=VERSION,
        title=document.title,
        description=document.description,
        layers=[_layer(layer, document.layout) for layer in network.layers],
        connections=[_connection(connection) for connection in network.connections],
        notes=[NoteEntry(note.text, (note.x, note.y)) for note in document.layout.notes],
        input=list(document.case),
        target=list(document.target),
        batch=[list(case) for case in document.batch],
        notation=document.notation,
        neuron_maps=document.neuron_maps,
        bias_nodes=document.bias_nodes,
        exercise=document.exercise,
        decimals=document.decimals,
        data=write_data(document.data, folder) if document.data else None,
        encoding=document.encoding,
        training=None if document.training == TrainingSettings() else document.training,
        progress=None if progress is None else _progress(progress, network, document.encoding),
    )
    tree = msgspec.to_builtins(file, builtin_types=(msgspec.Raw,), enc_hook=np.generic.item)
    return b"".join([*_lay_out(_shortened(tree), b"\n"), b"\n"])


def _layer(layer: Layer, layout: Layout) -> LayerEntry:
    offsets = [layout.offset(key) for key in layer.neuron_keys]
    return LayerEntry(
        size=layer.size,
        name=layer.name,
        activation=layer.activation,
        alpha=layer.alpha,
        bias=None if layer.bias is None else layer.bias.tolist(),
        freeze_bias=layer.freeze_bias,
        labels=list(layer.labels) if any(layer.labels) else [],
        offset=layout.offset(layer.key) if any(layout.offset(layer.key)) else None,
        neuron_offsets=offsets if any(map(any, offsets)) else [],
    )


def _connection(connection: Connection) -> ConnectionEntry:
    weights = _matrix(np.where(connection.present, connection.weights, np.nan))
    entry = ConnectionEntry(connection.source, connection.target, weights)
    if connection.frozen.any():
        if np.array_equal(connection.frozen, connection.present):
            entry.frozen = True
        else:
            entry.frozen = [(i, j) for i, j in np.argwhere(connection.frozen).tolist()]
    return entry


def _matrix(values: Array) -> msgspec.Raw:
    """In stretches, so that saving in the background never holds Python's lock for long."""
    step = max(1, _CELLS_AT_ONCE // values.shape[1])
    stretches = (_rows(values[start : start + step]) for start in range(0, len(values), step))
    return msgspec.Raw(b"[" + b",".join(stretches) + b"]")


def _rows(values: Array) -> bytes:
    """msgspec writes NaN as null."""
    whole = _is_whole(values)
    cells = values.astype(object)
    cells[whole] = values[whole].astype(np.int64)
    return msgspec.json.encode(cells.tolist())[1:-1]


def _is_whole(values: Any) -> Any:
    """Whether writing `1` for `1.0` loses nothing, as it would for −0.0."""
    keeps_sign = (values != 0) | ~np.signbit(values)
    return (values == np.trunc(values)) & (abs(values) < _LARGEST_WHOLE) & keeps_sign


def _progress(progress: Progress, network: Network, encoding: Encoding | None) -> ProgressEntry:
    kept, numbering = KeptRuns(network, progress), Numbering(network)
    start, *networks = (_past_network(each, numbering) for each in (progress.start, *kept.networks))

    def ending_entry(ending: Ending | None) -> EndingEntry | None:
        if ending is None or (places := kept.places.get(ending)) is None:
            return None
        own = msgspec.UNSET if ending.encoding == encoding else ending.encoding
        return EndingEntry(places.final, places.start, own)

    runs = [
        RunEntry(recipe=run.recipe, ending=ending_entry(run.ending), curve=run.curve.tolist())
        for run in progress.runs
    ]
    tags = () if progress.tags == tags_from_curves(progress.curves) else progress.tags
    entry = ProgressEntry(
        start, progress.curve.tolist(), progress.recipe, runs, tags, networks=networks
    )
    is_implied = implies_ending(network, progress.recipe, len(progress.curve))
    if (ending := ending_entry(progress.ending)) != (EndingEntry() if is_implied else None):
        entry.ending = ending
    return entry


def _past_network(network: Network, numbering: Numbering) -> PastNetworkEntry:
    main = numbering.main
    entry = PastNetworkEntry(
        layers=[_layer(layer, Layout()) for layer in network.layers],
        connections=[_connection(connection) for connection in network.connections],
        layers_now=_match(layer_keys(network), layer_keys(main), numbering.layers),
        neurons_now=_match(neuron_keys(network), neuron_keys(main), numbering.neurons),
    )
    numbering.add(network)
    return entry


def _match(before: list[int], now: list[int], known: list[int]) -> list[int | None] | None:
    places = {key: at for at, key in enumerate(known)}
    return None if before == now else [places.get(key) for key in before]


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shortened(item) for item in value]
    if isinstance(value, float) and value.is_integer() and _is_whole(value):
        return int(value)
    return value


def _lay_out(value: Any, newline: bytes) -> Iterable[bytes]:
    """A list of plain values takes one line, and so does a short object without a table in it."""
    inner = newline + _INDENT
    if isinstance(value, msgspec.Raw) and bytes(memoryview(value)[:2]) != b"[[":
        yield bytes(value)  # a column's cells
    elif isinstance(value, msgspec.Raw):
        yield from (b"[", inner, *_spaced_rows(memoryview(value)[1:-1], inner), newline, b"]")
    elif not _is_tall(value):
        yield _one_line(value)
    elif isinstance(value, dict):
        for at, (key, item) in enumerate(value.items()):
            yield (b"," if at else b"{") + inner + _one_line(key) + b": "
            yield from _lay_out(item, inner)
        yield newline + b"}"
    else:
        for at, item in enumerate(value):
            yield (b"," if at else b"[") + inner
            yield from _lay_out(item, inner)
        yield newline + b"]"


def _spaced_rows(rows: memoryview, newline: bytes) -> Iterable[bytes]:
    """In stretches, as in `_matrix`. None ends between two rows, where the line breaks."""
    start = 0
    while start < len(rows):
        end = start + _BYTES_AT_ONCE
        while end < len(rows) and rows[end] in b",[":
            end += 1
        yield bytes(rows[start:end]).replace(b",", b", ").replace(b"], [", b"]," + newline + b"[")
        start = end


def _is_tall(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_tall, value.values())) or len(_one_line(value)) > _LINE
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], list | dict)
    return isinstance(value, msgspec.Raw)


def _one_line(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)
