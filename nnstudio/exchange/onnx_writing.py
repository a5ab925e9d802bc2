"""A document's arithmetic as a plain ONNX graph: opset 13, float32, any number of rows."""

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from nnstudio.data.features import Feature
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.portable import as_float32, check_float32, layers_in_use, scaling
from nnstudio.network.activations import GELU_CUBIC, GELU_SCALE
from nnstudio.network.model import Layer, Network

OPSET = 13
IR_VERSION = 7
INPUT, OUTPUT = "input", "output"
_OPERATORS = {
    "linear": "Identity",  # tells an importer that a layer ends here
    "relu": "Relu",
    "leaky_relu": "LeakyRelu",
    "elu": "Elu",
    "softplus": "Softplus",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "sine": "Sin",
    "softmax": "Softmax",
}


def weights_name(source: int, target: int) -> str:
    return f"weights{source}_{target}"


def bias_name(layer: int) -> str:
    return f"bias{layer}"


def bare_model(document: Document, *, fills_gaps: bool = True) -> onnx.ModelProto:
    """The model without metadata. No name of the user's enters the graph."""
    network, encoding, graph = document.network, document.encoding, _Graph()
    check_float32(network)
    values = {0: graph.standardise(encoding.inputs) if encoding else INPUT}
    if encoding and fills_gaps:
        values[0] = graph.fill_gaps(values[0])
    for at in layers_in_use(network):
        z = graph.weighted_sum(network, at, values)
        values[at] = graph.activate(network.layers[at], z, f"layer{at}")
    result = values[len(network.layers) - 1]
    graph.finish(graph.to_units(encoding.outputs, result) if encoding else result)
    inputs, outputs = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", size])]
        for name, size in ((INPUT, network.sizes[0]), (OUTPUT, network.sizes[-1]))
    )
    return helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, [*graph.constants.values()]),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="nnstudio",
    )


class _Graph:
    """Collects nodes and constants. Each method returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}

    def constant(self, name: str, values: ArrayLike) -> str:
        narrowed = as_float32(values, f"The {name.replace('_', ' ')}")
        self.constants[name] = numpy_helper.from_array(narrowed, name)
        return name

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: float) -> str:
        name = name or f"{operator.lower()}{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [name])
        node.attribute.extend(helper.make_attribute(*each) for each in attributes.items())
        self.nodes.append(node)
        return name

    def standardise(self, features: tuple[Feature, ...]) -> str:
        means, scales = scaling(features)
        if not as_float32(scales, "The input scale").all():
            raise StudioError("An input's scale is too small for float32, which makes it 0.")
        value = INPUT
        if means.any():
            value = self.node("Sub", value, self.constant("input_mean", means))
        # What float32 drops from a mean matters when the mean dwarfs its scale.
        dropped = means - means.astype(np.float32)
        if (abs(dropped) > 1e-6 * abs(scales)).any():
            value = self.node("Sub", value, self.constant("input_mean_remainder", dropped))
        if (scales != 1).any():
            value = self.node("Div", value, self.constant("input_scale", scales))
        return value

    def fill_gaps(self, value: str) -> str:
        """A gap enters the network as 0, as it does in `Encoding`."""
        return self.node("Where", self.node("IsNaN", value), self.constant("zero", 0), value)

    def to_units(self, features: tuple[Feature, ...], value: str) -> str:
        means, scales = scaling(features)
        if (scales != 1).any():
            value = self.node("Mul", value, self.constant("output_scale", scales))
        if means.any():
            value = self.node("Add", value, self.constant("output_mean", means))
        return value

    def weighted_sum(self, network: Network, at: int, values: dict[int, str]) -> str:
        layer = network.layers[at]
        products = [
            (values[each.source], self.constant(weights_name(*each.ends), each.weights))
            for each in network.incoming(at)
        ]
        if not products:  # zeros from the input give an unreached layer its number of rows
            zeros = np.zeros((network.sizes[0], layer.size))
            products = [(values[0], self.constant(f"zeros{at}", zeros))]
        if layer.bias is None:
            z = self.node("MatMul", *products[0])
        else:
            bias = self.constant(bias_name(at), np.broadcast_to(layer.bias, layer.size))
            z = self.node("Gemm", *products[0], bias)
        for product in products[1:]:
            z = self.node("Add", z, self.node("MatMul", *product))
        return z

    def activate(self, layer: Layer, z: str, name: str) -> str:
        node, constant = self.node, self.constant
        match layer.activation:
            case "silu":
                return node("Mul", z, node("Sigmoid", z), name=name)
            case "step":
                fires = node("GreaterOrEqual", z, constant("zero", 0))
                return node("Cast", fires, name=name, to=onnx.TensorProto.FLOAT)
            case "gelu":
                cube = node("Mul", z, node("Mul", z, z))
                inner = node("Add", z, node("Mul", constant("gelu_cubic", GELU_CUBIC), cube))
                tanh = node("Tanh", node("Mul", constant("gelu_scale", GELU_SCALE), inner))
                gated = node("Mul", z, node("Add", constant("one", 1), tanh))
                return node("Mul", constant("half", 0.5), gated, name=name)
            case "leaky_relu" | "elu":
                alpha = float(layer.effective_alpha)
                return node(_OPERATORS[layer.activation], z, name=name, alpha=alpha)
        return node(_OPERATORS[layer.activation], z, name=name)

    def finish(self, result: str) -> None:
        if self.nodes and self.nodes[-1].op_type != "Identity":
            self.nodes[-1].output[0] = OUTPUT
        else:
            self.node("Identity", result, name=OUTPUT)
