"""What an ONNX graph cannot say about a network, kept in the model's metadata.

The graph is the truth. Metadata may be stale or forged, so a network rebuilt with its help is
accepted only if exporting it again gives the very same graph.
"""

from dataclasses import replace

import msgspec
import numpy as np
import onnx

from nnstudio.document.document import Document
from nnstudio.document.file_format.parsing import parse
from nnstudio.document.file_format.reading import read_document
from nnstudio.document.file_format.storage import dumps
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_writing import bare_model, bias_name, weights_name
from nnstudio.exchange.portable import layers_in_use
from nnstudio.network.arrays import Array, Mask
from nnstudio.network.limits import check_size
from nnstudio.network.model import Connection, Layer, Network

_OUTLINE = "nnstudio.outline"  # a network file without the connections that are in the graph
_EDGES = "nnstudio.edges"


class _Edges(msgspec.Struct, omit_defaults=True):
    """A connection in the graph. Each mask has one bit an edge, and is empty if none is set."""

    source: int
    target: int
    missing: bytes = b""
    frozen: bytes = b""


def record(document: Document) -> dict[str, str]:
    """The entries that `restore` reads. Data, the current input and training history stay out."""
    network, used = document.network, set(layers_in_use(document.network))
    unused = tuple(each for each in network.connections if each.target not in used)
    outline = _keeping(document, Network(network.layers, unused))
    edges = [
        _Edges(*each.ends, _packed(~each.present), _packed(each.frozen))
        for each in network.connections
        if each.target in used
    ]
    return {_OUTLINE: dumps(outline).decode(), _EDGES: msgspec.json.encode(edges).decode()}


def restore(model: onnx.ModelProto, document: Document) -> Document:
    """The document that `model` was exported from, or else `document`, as it was imported."""
    entries = {each.key: each.value for each in model.metadata_props}
    if not all(isinstance(entries.get(key), str) for key in (_OUTLINE, _EDGES)):
        return document
    try:
        rebuilt = _rebuild(model, entries)
        fills_gaps = any(each.op_type == "IsNaN" for each in model.graph.node)
        is_faithful = _arithmetic(bare_model(rebuilt, fills_gaps=fills_gaps)) == _arithmetic(model)
    except (StudioError, msgspec.DecodeError, LookupError, ValueError, RecursionError):
        return document
    return replace(rebuilt, title=rebuilt.title or document.title) if is_faithful else document


def _keeping(document: Document, network: Network) -> Document:
    """`network`, with the parts of `document` that travel in a model."""
    return Document(
        network,
        title=document.title,
        description=document.description,
        layout=document.layout,
        notation=document.notation,
        encoding=document.encoding,
        training=document.training,
    )


def _rebuild(model: onnx.ModelProto, entries: dict[str, str]) -> Document:
    """Structure and names come from the metadata; weights and biases from the graph."""
    file = parse(entries[_OUTLINE].encode())
    outline = read_document(msgspec.structs.replace(file, data=None))  # data may name other files
    tensors = {each.name: each for each in model.graph.initializer}

    def values(name: str) -> Array:
        return np.frombuffer(tensors[name].raw_data, "<f4").astype(float)

    layers = [
        _with_bias(layer, values(bias_name(at))) if bias_name(at) in tensors else layer
        for at, layer in enumerate(outline.network.layers)
    ]
    sizes, connections = outline.network.sizes, list(outline.network.connections)
    edges = msgspec.json.decode(entries[_EDGES], type=list[_Edges])
    check_size(sizes, [(each.source, each.target) for each in edges])
    for each in edges:
        ends = each.source, each.target
        weights = values(weights_name(*ends)).reshape(sizes[each.source], sizes[each.target])
        present = ~_unpacked(each.missing, weights) | (weights != 0)
        connections.append(Connection.of(*ends, weights, present, _unpacked(each.frozen, weights)))
    return _keeping(outline, Network(tuple(layers), tuple(connections)))


def _with_bias(layer: Layer, bias: Array) -> Layer:
    is_shared = layer.bias_kind == "shared" and (bias == bias[0]).all()
    return replace(layer, bias=np.asarray(bias[0]) if is_shared else bias)


def _arithmetic(model: onnx.ModelProto) -> list[object]:
    """All that decides a model's answers."""
    graph = model.graph
    return [
        [(each.domain, each.version) for each in model.opset_import],
        [(n.domain, n.op_type, [*n.input], [*n.output], [*n.attribute]) for n in graph.node],
        [(t.name, t.data_type, [*t.dims], t.raw_data) for t in graph.initializer],
        [[each.name for each in ends] for ends in (graph.input, graph.output)],
        len(model.functions) + len(graph.sparse_initializer),
    ]


def _packed(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes() if mask.any() else b""


def _unpacked(bits: bytes, like: Array) -> Mask:
    if not bits:
        return np.zeros(like.shape, bool)
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=like.size).reshape(like.shape) > 0
