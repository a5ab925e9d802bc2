"""Recognising an activation by what it computes, however many operators spell it.

A run of element-wise nodes is a function of one earlier tensor. Its curve is its value at `PROBE`.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import onnx

from nnstudio.exchange.onnx_import.graph import FLOAT_TYPES, Tensor, attributes_of
from nnstudio.network.activations import ACTIVATIONS, gelu_gate, sigmoid
from nnstudio.network.arrays import Array

# Close points tell GELU's two forms apart, far ones find a ceiling, and 0 tells > from ≥.
_SPREAD = np.geomspace(1e-12, 1e30, 127)
PROBE = np.concatenate([[-1e30, 0.0], np.linspace(-12, 12, 481), _SPREAD, -_SPREAD])
_OVERFLOWS = np.abs(PROBE) > 88  # where exp does, in float32
_TOLERANCE = 5e-7
_OWN_NAMES = {"LeakyRelu": "leaky_relu", "Elu": "elu"}

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Add": np.add,
    "Cast": lambda z, to, **_: np.asarray(z, float) if to in FLOAT_TYPES else np.nan,
    "CastLike": lambda z, like, **_: np.asarray(z, float) if like.dtype.kind == "f" else np.nan,
    "Celu": lambda z, alpha=1.0: np.where(z > 0, z, alpha * np.expm1(z / alpha)),
    "Clip": lambda z, min=None, max=None: np.clip(z, min, max),  # noqa: A006 (ONNX's names)
    "Div": np.divide,
    "Elu": lambda z, alpha=1.0: np.where(z > 0, z, alpha * np.expm1(z)),
    "Exp": np.exp,
    "Gelu": lambda z, approximate=b"none": z * gelu_gate(z) if approximate == b"tanh" else np.nan,
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "Identity": lambda z: z,
    "LeakyRelu": lambda z, alpha=0.01: np.where(z > 0, z, alpha * z),
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "Log": np.log,
    "Max": lambda *values: reduce(np.maximum, values),
    "Min": lambda *values: reduce(np.minimum, values),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Pow": np.power,
    "PRelu": lambda z, slope: np.where(z > 0, z, slope * z),
    "Reciprocal": np.reciprocal,
    "Relu": lambda z: np.maximum(z, 0),
    "Sigmoid": sigmoid,
    "Sin": np.sin,
    "Softplus": lambda z: np.logaddexp(0, z),
    "Sub": np.subtract,
    "Swish": lambda z, alpha=1.0: z * sigmoid(alpha * z),
    "Tanh": np.tanh,
    "Where": np.where,
}
ELEMENTWISE = frozenset(_FUNCTIONS)


def curve_of(node: onnx.NodeProto, arguments: Sequence[Tensor | None]) -> Array:
    """Each argument is a curve or one number. NaN stands where no activation could agree."""
    curve: Array = _FUNCTIONS[node.op_type](*arguments, **attributes_of(node))
    return np.broadcast_to(curve, PROBE.shape)


def activation_of(curve: Array, operator: str) -> tuple[str, float | None] | None:
    """The name and alpha of the activation with this curve, which `operator` finished."""
    own = _OWN_NAMES.get(operator)
    if curve.dtype.kind != "f" or (not own and _agrees(curve, PROBE)):
        return None
    alphas = {"leaky_relu": curve[0] / PROBE[0], "elu": -curve[0]}
    for name in sorted(ACTIVATIONS, key=lambda name: name != own):
        function = ACTIVATIONS[name]
        # The shortest decimal of that float32, so 0.2 does not show as 0.200000003.
        alpha = float(str(np.float32(alphas.get(name, 0.0))))
        if name not in ("linear", "softmax") and _agrees(curve, function(PROBE, alpha)):
            return name, None if function.default_alpha in (None, alpha) else alpha
    return None


def _agrees(curve: Array, expected: Array) -> bool:
    allowed = _TOLERANCE * np.maximum(np.abs(expected), np.minimum(np.abs(PROBE), 1)) + 1e-15
    close = (np.abs(curve - expected) <= allowed) & np.isfinite(expected)
    return bool((close | (_OVERFLOWS & np.isinf(curve))).all())
