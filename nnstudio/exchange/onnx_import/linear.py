"""The operators that keep a tensor affine: arithmetic with constants, and moving numbers about."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import onnx

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import import reference
from nnstudio.exchange.onnx_import.affine import ABSENT, Affine, finite, total
from nnstudio.exchange.onnx_import.graph import FLOAT_TYPES, Shape, Tensor
from nnstudio.network.arrays import Array

Operand = Affine | Tensor
REARRANGING = frozenset(
    {"Concat", "Expand", "Flatten", "Gather", "Reshape", "Slice", "Split", "Squeeze"}
    | {"Transpose", "Unsqueeze"}
)
_NO_PRODUCTS = "it multiplies or divides by computed values, and a layer only weights and sums."


def _aligned(value: Affine, constant: Tensor) -> tuple[Affine, Array]:
    row = value.per_row(constant)
    return replace(value, shape=np.broadcast_shapes(value.shape, constant.shape)), row


def add(*operands: Operand) -> Affine:
    values = [each for each in operands if isinstance(each, Affine)]
    if len({each.shape for each in values}) > 1:
        raise StudioError("it adds computed tensors of different shapes.")
    result = total(values) if len(values) > 1 else values[0]
    for constant in operands:
        if not isinstance(constant, Affine):
            result = Affine.plus(*_aligned(result, constant))
    return result


def multiply(left: Operand, right: Operand) -> Affine:
    value, factor = (left, right) if isinstance(left, Affine) else (right, left)
    if isinstance(factor, Affine) or not isinstance(value, Affine):
        raise StudioError(_NO_PRODUCTS)
    return Affine.times(*_aligned(value, factor))


def _negated(operand: Operand) -> Operand:
    return multiply(operand, np.array(-1.0)) if isinstance(operand, Affine) else -operand


def _divide(left: Operand, right: Operand) -> Affine:
    if isinstance(right, Affine):
        raise StudioError(_NO_PRODUCTS)
    if not right.all():
        raise StudioError("it divides by zero.")
    return multiply(left, 1 / finite(right))


def _cast(value: Affine, to: int, **_: Any) -> Affine:
    if to not in FLOAT_TYPES:
        raise StudioError("it rounds values to a type other than float32 or float64.")
    return value


def _dropout(value: Affine, _ratio: Any = None, training: Any = False, /, **_: Any) -> Affine:
    if training:
        raise StudioError("it drops values at random. Export the model in evaluation mode.")
    return value


def _scaler(value: Affine, offset: Sequence[float] = (0,), scale: Sequence[float] = (1,)) -> Affine:
    return multiply(add(value, -np.array(offset)), np.array(scale))


def _normalise(
    value: Affine, *statistics: Tensor, epsilon: float = 1e-5, training_mode: int = 0, **_: Any
) -> Affine:
    if training_mode:
        raise StudioError("it uses each batch's statistics. Export the model in evaluation mode.")
    by_channel = (-1,) + (1,) * (len(value.shape) - 2)
    gain, bias, mean, variance = (finite(each).reshape(by_channel) for each in statistics)
    normal = add(multiply(add(value, -mean), gain / np.sqrt(variance + epsilon)), bias)
    return replace(normal, scaling=None)  # part of a layer, not the output's units


ARITHMETIC: dict[str, Callable[..., Operand]] = {
    "Add": add,
    "BatchNormalization": _normalise,
    "Cast": _cast,
    "Div": _divide,
    "Dropout": _dropout,
    "Identity": lambda value: value,
    "Mul": multiply,
    "Neg": _negated,
    "Scaler": _scaler,
    "Sub": lambda left, right: add(left, _negated(right)),
    "Sum": add,
}


def rearranged(
    node: onnx.NodeProto, operands: Sequence[Any], opsets: Mapping[str, int]
) -> list[Affine]:
    """Run the node on serial numbers, and see where each one lands."""
    moved = operands if node.op_type == "Concat" else operands[:1]
    rest = operands[len(moved) :]
    if not all(isinstance(v, Affine) for v in moved) or any(isinstance(v, Affine) for v in rest):
        raise StudioError("it joins constants to a layer, or looks values up by a computed index.")
    rows, widths = moved[0].rows, [value.width for value in moved]
    starts, width = np.cumsum([0, *widths[:-1]]), sum(widths)
    row_starts = np.arange(rows)[:, None] * width
    serials = [
        (row_starts + start + np.arange(value.width)).reshape(value.shape).astype(float)
        for start, value in zip(starts, moved, strict=True)
    ]
    reference.result_size(node, [*serials, *rest], opsets)
    results = []
    for landed in reference.run(node, [*serials, *rest], opsets):
        table = None if landed.size % rows else landed.reshape(rows, -1).astype(int) - row_starts
        if table is None or not table.size or (table != table[0]).any():
            raise StudioError("it mixes the rows of a batch.")
        parts = [
            value.picked(np.where((at >= 0) & (at < value.width), at, ABSENT), landed.shape)
            for value, at in zip(moved, table[0] - starts[:, None], strict=True)
        ]
        results.append(total(parts) if len(parts) > 1 else parts[0])
    return results


def dense_parts(
    operator: str, value: Affine, weights: Tensor, attributes: Mapping[str, Any]
) -> tuple[Array, Shape]:
    """The matrix that a Gemm, MatMul or Conv applies to each row, and its result's shape."""
    matrix = finite(weights)
    if operator == "Conv":
        return _whole_kernel(value, matrix, attributes)
    if attributes.get("transA") or value.shape[-1] != value.width or matrix.ndim > 2:
        raise StudioError("it does not weight one whole row at a time, as a dense layer does.")
    matrix = (matrix.T if attributes.get("transB") else matrix) * attributes.get("alpha", 1.0)
    if len(matrix) != value.width:
        raise StudioError(f"its weights take {len(matrix)} values, but {value.width} arrive.")
    return matrix.reshape(value.width, -1), (*value.shape[:-1], *matrix.shape[1:])


def _whole_kernel(
    value: Affine, kernel: Array, attributes: Mapping[str, Any]
) -> tuple[Array, Shape]:
    padded = any(attributes.get("pads", ())) or attributes.get("auto_pad", b"").startswith(b"SAME")
    if (
        kernel.shape[1:] != value.shape[1:]
        or value.shape[0] != value.rows
        or (padded and math.prod(kernel.shape[2:]) > 1)
    ):
        raise StudioError("its kernel slides over the input. Only dense networks can be opened.")
    return kernel.reshape(len(kernel), -1).T, (value.rows, len(kernel), *[1] * (kernel.ndim - 2))
