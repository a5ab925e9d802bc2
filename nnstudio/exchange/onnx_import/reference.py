"""Running one node on plain arrays, with onnx's own reference implementation."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import.graph import Tensor, attributes_of, domain_of
from nnstudio.exchange.onnx_import.loading import MAX_STORED_NUMBERS

Arguments = Sequence[Tensor | None]  # None stands for an optional input that is left out
_SHAPE_LIKE = 64  # a constant up to this size may decide the shape of a result


def run(node: onnx.NodeProto, arguments: Arguments, opsets: Mapping[str, int]) -> list[Tensor]:
    if node.op_type == "Softmax" and opsets.get("", 13) < 13 and (z := arguments[0]) is not None:
        # Before opset 13 it spans every axis from `axis` on, which the reference leaves out.
        rows = z.reshape(math.prod(z.shape[: attributes_of(node).get("axis", 1)]), -1)
        current = helper.make_node("Softmax", node.input, node.output)
        return [run(current, [rows], {"": 13})[0].reshape(z.shape)]
    single = _with_numbered_inputs(node)
    if node.op_type == "BatchNormalization":
        # Before opset 14, the reference blends in the batch's own statistics.
        epsilon = attributes_of(node).get("epsilon", 1e-5)
        single = helper.make_node(node.op_type, single.input, ["result"], epsilon=epsilon)
        opsets = {"": 15}
    feeds = {name: each for name, each in zip(single.input, arguments, strict=True) if name}
    untyped = helper.make_empty_tensor_value_info
    outputs = [untyped(name) for name in single.output if name]
    graph = helper.make_graph([single], "node", [*map(untyped, feeds)], outputs)
    try:
        results = ReferenceEvaluator(graph, opsets=dict(opsets)).run(None, feeds)
    except Exception as error:  # each operator fails in its own way
        raise StudioError("its inputs or attributes do not fit it.") from error
    return [np.asarray(each) for each in results]


def result_size(node: onnx.NodeProto, arguments: Arguments, opsets: Mapping[str, int]) -> int:
    """How many numbers `run` would give, found without running. Too many are refused."""
    single = _with_numbered_inputs(node)
    given = {n: a for n, a in zip(single.input, arguments, strict=True) if a is not None}
    types = {
        name: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
        for name, a in given.items()
    }
    data = {n: numpy_helper.from_array(a) for n, a in given.items() if a.size <= _SHAPE_LIKE}
    try:
        schema = onnx.defs.get_schema(node.op_type, opsets[single.domain], single.domain)
        results = onnx.shape_inference.infer_node_outputs(schema, single, types, data)
    except Exception as error:  # the C++ library's errors share no base class
        raise StudioError("its inputs or attributes do not fit it.") from error
    tensors = [each.tensor_type for each in results.values()]
    if not tensors or not all(
        each.HasField("shape") and all(dim.HasField("dim_value") for dim in each.shape.dim)
        for each in tensors
    ):
        raise StudioError("the size of its result is not fixed.")
    size = sum(math.prod(dim.dim_value for dim in each.shape.dim) for each in tensors)
    if size > MAX_STORED_NUMBERS:
        raise StudioError(f"its result, of {size:,} numbers, is too large.")
    return size


def _with_numbered_inputs(node: onnx.NodeProto) -> onnx.NodeProto:
    """A tensor that is given twice gets two names."""
    inputs = [name and f"input {at}" for at, name in enumerate(node.input)]
    outputs = [name and f"output {at}" for at, name in enumerate(node.output)]
    single = helper.make_node(node.op_type, inputs, outputs, domain=domain_of(node))
    single.attribute.extend(node.attribute)
    return single
