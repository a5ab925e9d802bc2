"""The last guard: the document must give the answers of onnx's reference implementation."""

import numpy as np
import onnx

from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import import reference
from nnstudio.exchange.onnx_import.graph import Graph, Tensor, attributes_of, refusal
from nnstudio.network.arrays import Array

_SPREADS = (1.0, 4.0)  # of the trial inputs, in the input layer's units
_TOLERANCE = 1e-4  # of the largest answer


def verify(document: Document, graph: Graph, scores: str) -> None:
    random = np.random.default_rng(0)
    for spread in _SPREADS:
        rows = random.normal(0, spread, (graph.rows, sum(graph.widths)))
        for at, feature in enumerate(document.encoding.inputs if document.encoding else ()):
            if isinstance(feature, Scaled):
                rows[:, at] = feature.decode(rows[:, at])
        ours = document.predict(rows)
        # One sigmoid stands for the last of two class scores.
        theirs = _reference_answers(graph, rows, scores)[:, -ours.shape[1] :]
        allowed = _TOLERANCE * np.abs(ours).max() + 1e-7
        if ours.shape != theirs.shape or not (np.abs(ours - theirs) <= allowed).all():
            raise StudioError("Read as a dense network, it gives other answers than its graph.")


def _reference_answers(graph: Graph, rows: Array, scores: str) -> Array:
    """In float64, so that rounding cannot pass for a difference."""
    values = {name: _widened(each) for name, each in graph.constants.items()}
    parts = np.split(rows, np.cumsum(graph.widths), axis=1)
    for (name, shape), part in zip(graph.inputs.items(), parts, strict=False):
        values[name] = part.reshape(shape)
    for node in graph.nodes:
        if scores in values:
            break
        try:
            results = reference.run(_in_float64(node), [*map(values.get, node.input)], graph.opsets)
        except StudioError as error:
            raise refusal(node, error) from error
        values.update(zip(filter(None, node.output), map(_widened, results), strict=False))
    return values[scores].reshape(graph.rows, -1)


def _widened(tensor: Tensor) -> Tensor:
    return tensor.astype(float) if tensor.dtype == np.float32 else tensor


def _in_float64(node: onnx.NodeProto) -> onnx.NodeProto:
    if node.op_type == "Cast" and attributes_of(node).get("to") == onnx.TensorProto.FLOAT:
        return onnx.helper.make_node("Cast", node.input, node.output, to=onnx.TensorProto.DOUBLE)
    return node
