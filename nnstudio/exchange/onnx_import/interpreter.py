"""Running a graph on formulas in place of numbers, to find the layers in it."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np
import onnx

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import import curves, linear, reference
from nnstudio.exchange.onnx_import.affine import Affine, Source, finite
from nnstudio.exchange.onnx_import.classes import DECIDING, Classified, classified
from nnstudio.exchange.onnx_import.graph import (
    Graph,
    Tensor,
    attributes_of,
    domain_of,
    marks_layer,
    refusal,
)
from nnstudio.exchange.onnx_import.loading import MAX_STORED_NUMBERS
from nnstudio.network.arrays import Array
from nnstudio.network.limits import MAX_WEIGHTS, check_layer_size

_CURVE_DEPTH = 16  # how many nodes back an activation's argument may lie
_NO_EQUAL = "no layer or activation here computes the same."
_EXACT_GELU = (
    "the exact GELU, and only the tanh form is available here. Export the model with that form: "
    'nn.GELU("tanh") in PyTorch, or gelu with approximate=True in Keras. '
    "The two differ by less than 0.0005, so the weights can stay."
)
_REASONS = {
    "Erf": f"this is usually part of {_EXACT_GELU}",
    "Gelu": f"this is {_EXACT_GELU}",
    "LogSoftmax": f"{_NO_EQUAL} Export the model with Softmax, or without this last step.",
}


# A refusal is a value too: a step that has no meaning alone may be part of an activation.
Value = Affine | Tensor | Classified | StudioError


class Interpreter:
    """`values` has every tensor. The input layer holds `input * scale + shift`."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.values: dict[str, Value] = dict(graph.constants)
        self.input = Source(0, sum(graph.widths))
        self.scale, self.shift = np.ones(self.input.size), np.zeros(self.input.size)
        neurons = np.split(np.arange(self.input.size), np.cumsum(graph.widths))
        for (name, shape), columns in zip(graph.inputs.items(), neurons, strict=False):
            self.values[name] = Affine.of(self.input, shape, columns)
        self._leading = set(graph.inputs)  # the inputs, and what merely rescales them
        self._gap_tests: dict[str, str] = {}  # the results of IsNaN, and what each has tested
        self._curves: dict[str, dict[str, Array]] = {}  # by tensor, then by its argument
        self._layers: dict[tuple[str, str, float | None], Affine] = {}
        self._places = itertools.count(1)
        self._weight_count = self._constant_count = 0
        for node in graph.nodes:
            self._step(node)

    def layer(self, z: Affine, activation: str = "linear", alpha: float | None = None) -> Affine:
        return Affine.of(Source(next(self._places), z.width, z, activation, alpha), z.shape)

    def _step(self, node: onnx.NodeProto) -> None:
        operands = [self.values[name] if name else None for name in node.input]
        results: list[Any]
        try:
            results = self._activation(node, operands) or self._apply(node, operands)
        except StudioError as error:
            results = [refusal(node, error)]
        except (AttributeError, LookupError, TypeError, ValueError):
            results = [refusal(node, "its inputs or attributes do not fit it.")]
        if len(results) < len(node.output):
            failed = isinstance(results[0], StudioError)
            rest = results[0] if failed else refusal(node, "only its first result can be used.")
            results += [rest] * len(node.output)
        self.values.update(zip(node.output, results, strict=False))
        self._absorb_input_scaling(node)

    def _apply(self, node: onnx.NodeProto, operands: list[Any]) -> list[Any]:
        operator, attributes = node.op_type, attributes_of(node)
        if self._zeroes_gaps(node, operands):
            return [operands[2]]
        if operator == "IsNaN" and not domain_of(node):
            self._gap_tests[node.output[0]] = node.input[0]
        for operand in operands:
            if isinstance(operand, StudioError):
                return [operand]
        if domain_of(node) not in ("", "ai.onnx.ml") or operator in ("If", "Loop", "Scan"):
            raise StudioError(_NO_EQUAL)
        if operator in DECIDING or any(isinstance(v, Classified) for v in operands):
            return [classified(node, operands)]
        if operator in ("Shape", "CastLike") and isinstance(like := operands[-1], Affine):
            operands[-1] = np.broadcast_to(np.float32(0), like.shape)  # its values are not read
        if not any(isinstance(each, Affine) for each in operands):
            return self._constants(node, operands)
        if marks_layer(node):
            return [self.layer(operands[0])]
        if operator in linear.ARITHMETIC:
            return [linear.ARITHMETIC[operator](*operands, **attributes)]
        if operator in linear.REARRANGING:
            return linear.rearranged(node, operands, self.graph.opsets)
        if operator in ("Gemm", "MatMul", "Conv"):
            return [self._dense(node, *operands)]
        if operator == "Softmax":
            flattens = self.graph.opsets[""] < 13
            operands[0].check_whole_rows(attributes.get("axis", 1 if flattens else -1), flattens)
            return [self.layer(operands[0], "softmax")]
        raise StudioError(_REASONS.get(operator, _NO_EQUAL))

    def _zeroes_gaps(self, node: onnx.NodeProto, operands: list[Any]) -> bool:
        """Where(IsNaN(x), 0, x) on the input layer's values, which is what an encoding does."""
        if node.op_type != "Where" or domain_of(node):
            return False
        (test, _, tested), fill = node.input, operands[1]
        is_zero = _is_constant(fill) and fill.shape in ((), (1,)) and not fill.any()
        return is_zero and tested in self._leading and self._gap_tests.get(test) == tested

    def _constants(self, node: onnx.NodeProto, operands: list[Any]) -> list[Tensor]:
        if node.op_type.startswith(("Random", "Bernoulli", "Multinomial")):
            raise StudioError("it gives random numbers.")
        self._constant_count += reference.result_size(node, operands, self.graph.opsets)
        if self._constant_count > 2 * MAX_STORED_NUMBERS:
            raise StudioError("the graph computes too many constants.")
        return reference.run(node, operands, self.graph.opsets)

    def _dense(self, node: onnx.NodeProto, value: Any, weights: Any, bias: Any = None) -> Affine:
        if isinstance(weights, Affine):
            raise StudioError("its second factor is computed, and must be constant weights.")
        attributes = attributes_of(node)
        matrix, shape = linear.dense_parts(node.op_type, value, weights, attributes)
        check_layer_size(matrix.shape[1])
        if value.rows * matrix.shape[1] > MAX_STORED_NUMBERS:
            raise StudioError(f"a fixed batch of {value.rows:,} rows is too large to check.")
        if value.weighted:  # two products in a row stay two layers
            value = self.values[node.input[0]] = self.layer(value)
        sources = {term.source for term in value.terms}
        self._weight_count += sum(source.size for source in sources) * matrix.shape[1]
        if self._weight_count > MAX_WEIGHTS:
            raise StudioError(f"a network holds at most {MAX_WEIGHTS:,} weights.")
        product: Affine = value.through(matrix, shape)
        if bias is None:
            return product
        beta = np.array(attributes.get("beta", 1.0))
        if isinstance(bias, Affine):
            return linear.add(product, linear.multiply(bias, beta))
        if node.op_type == "Conv":
            bias = bias.reshape(shape[1:])
        return replace(linear.add(product, finite(bias) * beta), scaling=None)

    def _activation(self, node: onnx.NodeProto, operands: list[Any]) -> list[Affine]:
        """The layer that this node completes, if it does, looking at the nearest argument first."""
        if node.op_type not in curves.ELEMENTWISE or domain_of(node) or marks_layer(node):
            return []
        found = self._curves[node.output[0]] = self._curves_after(node, operands)
        for argument, curve in found.items():
            z = self.values[argument]
            if isinstance(z, Affine) and (activation := curves.activation_of(curve, node.op_type)):
                key = (argument, *activation)
                if key not in self._layers:
                    self._layers[key] = self.layer(z, *activation)
                return [self._layers[key]]
        return []

    def _curves_after(self, node: onnx.NodeProto, operands: list[Any]) -> dict[str, Array]:
        """The node's curve over each earlier tensor of which all its inputs are functions."""
        constants = {n: v for n, v in zip(node.input, operands, strict=True) if _is_constant(v)}
        if not all(each.size and (each == each.flat[0]).all() for each in constants.values()):
            return {}
        known = {
            name: {name: curves.PROBE, **self._curves.get(name, {})}
            for name in node.input
            if name and name not in constants
        }
        found = {}
        candidates = next(iter(known.values()), {})  # any one input's will do
        for argument in itertools.islice(candidates, _CURVE_DEPTH):
            z = self.values[argument]
            if (
                isinstance(z, Affine)
                and all(argument in each for each in known.values())
                and np.broadcast_shapes(z.shape, *(c.shape for c in constants.values())) == z.shape
            ):
                given = {name: each.flat[0] for name, each in constants.items()}
                given |= {name: each[argument] for name, each in known.items()}
                found[argument] = curves.curve_of(node, [given.get(name) for name in node.input])
        return found

    def _absorb_input_scaling(self, node: onnx.NodeProto) -> None:
        """Scaling that every use of an input passes through is the input layer's encoding."""
        name, value = node.output[0], self.values[node.output[0]]
        sources = [each for each in node.input if each and not _is_constant(self.values[each])]
        is_only_use = all(each in self._leading and self.graph.uses[each] == 1 for each in sources)
        if not (is_only_use and isinstance(value, Affine) and len(node.output) == 1):
            return
        term = value.lone_term
        if term is None or term.source is not self.input or not term.scale.all():
            return
        if len(np.unique(term.columns)) == value.width:
            self.scale[term.columns] *= term.scale
            self.shift[term.columns] = self.shift[term.columns] * term.scale + value.shift
            self.values[name] = Affine.of(self.input, value.shape, term.columns)
            self._leading.add(name)
            self._curves.pop(name, None)  # its arguments are in the units from before


def _is_constant(value: Value | None) -> bool:
    return isinstance(value, np.ndarray)
