"""A model's nodes in running order, with its constants and the shapes of its inputs."""

import math
from collections import Counter
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import onnx
from numpy.typing import NDArray

from nnstudio.errors import StudioError
from nnstudio.network.limits import MAX_WEIGHTS, check_layer_size

Tensor = NDArray[Any]
Shape = tuple[int, ...]
FLOAT_TYPES = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)
_FREE_BATCH_ROWS = 3  # more than one, so that a node which mixes rows shows itself


class Graph:
    """Holds only what the outputs depend on."""

    def __init__(self, model: onnx.ModelProto) -> None:
        graph = model.graph
        self.opsets = {domain_of(each): each.version for each in model.opset_import}
        self._makers = {name: node for node in graph.node for name in node.output if name}
        stored = {tensor.name: tensor for tensor in graph.initializer}
        fed = {each.name: each for each in graph.input if each.name not in stored}
        given = [*stored, *fed, *(name for node in graph.node for name in node.output if name)]
        if twice := [name for name, count in Counter(given).items() if count > 1]:
            raise StudioError(f"The graph defines “{twice[0]}” twice.")

        outputs = [each.name for each in graph.output]
        self.outputs = [name for name in outputs if self._copied(name) not in fed] or outputs
        needed = self._needed(self.outputs)
        if missing := needed.difference(given):
            raise StudioError(f"The graph uses “{min(missing)}”, which nothing defines.")
        self.nodes = _in_running_order([n for n in graph.node if needed.intersection(n.output)])
        self.constants = {name: _array(each) for name, each in stored.items() if name in needed}
        self.inputs = {name: _input_shape(each) for name, each in fed.items() if name in needed}
        counts = {shape[0] if len(shape) > 1 else 1 for shape in self.inputs.values()}
        if not counts:
            raise StudioError("The graph's output depends on no input.")
        if len(counts) > 1:
            raise StudioError("The graph's inputs have different batch sizes.")
        self.rows = counts.pop()
        self.widths = [math.prod(shape) // self.rows for shape in self.inputs.values()]
        check_layer_size(sum(self.widths))
        if self.rows * sum(self.widths) > MAX_WEIGHTS:
            raise StudioError(f"Its fixed batch of {self.rows:,} rows is too large.")
        self.uses = Counter(
            name for node in self.nodes if node.op_type != "Shape" for name in node.input
        ) + Counter(self.outputs)

    def _copied(self, name: str) -> str:
        """What `name` is a plain copy of. A marked layer is more than a copy."""
        node = self._makers.get(name)
        if node and node.op_type == "Identity" and node.input and not marks_layer(node):
            return str(node.input[0])
        return name

    def _needed(self, outputs: Sequence[str]) -> set[str]:
        needed, waiting = set(), list(outputs)
        while waiting:
            if (name := waiting.pop()) and name not in needed:
                needed.add(name)
                waiting += self._makers[name].input if name in self._makers else ()
        return needed


def domain_of(item: onnx.NodeProto | onnx.OperatorSetIdProto) -> str:
    return "" if item.domain == "ai.onnx" else item.domain


def attributes_of(node: onnx.NodeProto) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}


def marks_layer(node: onnx.NodeProto) -> bool:
    """Our own export ends each linear layer with such a node."""
    return node.op_type == "Identity" and node.output[0].startswith("layer")


def refusal(node: onnx.NodeProto, reason: object) -> StudioError:
    return StudioError(f"{node.op_type} (at “{node.name or node.output[0]}”): {reason}")


def _in_running_order(nodes: list[onnx.NodeProto]) -> list[onnx.NodeProto]:
    """The file's own order where that can run, since it is the order of the layers."""
    places = {name: at for at, node in enumerate(nodes) for name in node.output if name}
    before = {at: [places[n] for n in node.input if n in places] for at, node in enumerate(nodes)}
    if all(earlier < at for at in before for earlier in before[at]):
        return nodes
    try:
        return [nodes[at] for at in TopologicalSorter(before).static_order()]
    except CycleError:
        raise StudioError("The graph has a cycle: a node depends on its own result.") from None


def _array(tensor: onnx.TensorProto) -> Tensor:
    try:
        return onnx.numpy_helper.to_array(tensor)
    except (KeyError, TypeError, ValueError):
        raise StudioError(f"The weights “{tensor.name}” are damaged.") from None


def _input_shape(value: onnx.ValueInfoProto) -> Shape:
    tensor = value.type.tensor_type
    if tensor.elem_type not in FLOAT_TYPES:
        raise StudioError(f"The input “{value.name}” must hold float32 or float64 numbers.")
    shape = [each.dim_value for each in tensor.shape.dim]
    if len(shape) > 1 and shape[0] < 1:
        shape[0] = _FREE_BATCH_ROWS
    if not shape or min(shape) < 1:
        raise StudioError(f"The input “{value.name}” has no fixed number of values in a row.")
    return tuple(shape)
