"""Every activation function, with its derivative beside it.

Values are shaped (rows, neurons). A function writes into `out`, so training allocates little.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, filled, row_sums

_SAFE_EXPONENT = 40  # also in float32
_SIGN_IS_QUICKER = 1000  # than a comparison, on arrays up to this size


@dataclass(frozen=True)
class Activation:
    name: str
    title: str
    definition: str
    derivative: str  # `slope`, as it is written
    function: Callable[[Array, float, Array], object]  # (z, alpha, out)
    slope: Callable[[Array, Array, float], Array] | None  # (z, a, alpha); softmax has no one slope
    default_alpha: float | None = None
    rectifier: bool = False  # passes about half of its input, so He initialisation suits it

    def __call__(self, z: Array, alpha: float = 0.0) -> Array:
        a = np.empty_like(z)
        self.function(z, alpha, a)
        return a

    def pull_back(self, gradient: Array, z: Array, a: Array, alpha: float) -> None:
        """Turn ∂L/∂a into ∂L/∂z, in place."""
        if self.slope is None:
            # Each softmax output depends on every z of its layer.
            gradient -= row_sums(gradient * a)
            gradient *= a
        else:
            gradient *= self.slope(z, a, alpha)


def sigmoid(z: Array, out: Array | None = None) -> Array:
    # exp overflows to infinity for very negative z, which rightly gives 0.
    with np.errstate(over="ignore"):
        result: Array = np.reciprocal(1 + np.exp(-z), out=out)
    return result


def _softmax(z: Array, out: Array) -> None:
    np.exp(safe_for_exp(z), out)
    out /= row_sums(out)


def safe_for_exp(z: Array) -> Array:
    """Taking a row's largest z from the others changes no softmax, and keeps exp in range.

    That is slow and seldom needed, so the whole batch is checked first.
    """
    if np.maximum.reduce(np.abs(z), None, initial=0) < _SAFE_EXPONENT:
        return z
    shifted: Array = z - z.max(axis=-1, keepdims=True)
    return shifted


GELU_SCALE = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715


def gelu_gate(z: Array) -> Array:
    gate: Array = 0.5 + 0.5 * np.tanh(GELU_SCALE * (z + GELU_CUBIC * z * z * z))
    return gate


def _gelu_slope(z: Array) -> Array:
    gate = gelu_gate(z)
    slope: Array = gate + 2 * gate * (1 - gate) * z * GELU_SCALE * (1 + 3 * GELU_CUBIC * z * z)
    return slope


_ALL = (
    Activation(
        "linear",
        "Linear",
        "z",
        "1",
        lambda z, alpha, out: np.copyto(out, z),
        lambda z, a, alpha: np.ones_like(z),
    ),
    Activation(
        "relu",
        "ReLU",
        "max(0, z)",
        "1 if z > 0, else 0",
        lambda z, alpha, out: np.maximum(z, filled(0, z), out=out),
        lambda z, a, alpha: np.sign(a) if a.size < _SIGN_IS_QUICKER else (a > 0).astype(a.dtype),
        rectifier=True,
    ),
    Activation(
        "leaky_relu",
        "Leaky ReLU",
        "z if z > 0, else α·z",
        "1 if z > 0, else α",
        lambda z, alpha, out: np.copyto(out, np.where(z > 0, z, alpha * z)),
        lambda z, a, alpha: np.where(z > 0, 1, z.dtype.type(alpha)),
        default_alpha=0.01,
        rectifier=True,
    ),
    Activation(
        "elu",
        "ELU",
        "z if z > 0, else α·(exp(z) − 1)",
        "1 if z > 0, else α·exp(z)",
        lambda z, alpha, out: np.add(np.maximum(z, 0), alpha * np.expm1(np.minimum(z, 0)), out=out),
        lambda z, a, alpha: np.where(z > 0, 1, a + alpha),
        default_alpha=1.0,
        rectifier=True,
    ),
    Activation(
        "gelu",
        "GELU",
        "½·z·(1 + tanh(√(2/π)·(z + 0.044715·z³)))",
        "t + 2·t·(1 − t)·z·√(2/π)·(1 + 0.134145·z²)",  # t is the gate
        lambda z, alpha, out: np.multiply(z, gelu_gate(z), out=out),
        lambda z, a, alpha: _gelu_slope(z),
        rectifier=True,
    ),
    Activation(
        "silu",
        "SiLU",
        "z / (1 + exp(−z))",
        "a + (1 − a) / (1 + exp(−z))",
        lambda z, alpha, out: np.multiply(z, sigmoid(z), out=out),
        lambda z, a, alpha: a + sigmoid(z) * (1 - a),
        rectifier=True,
    ),
    Activation(
        "softplus",
        "Softplus",
        "ln(1 + exp(z))",
        "1 / (1 + exp(−z))",
        lambda z, alpha, out: np.logaddexp(0, z, out=out),
        lambda z, a, alpha: sigmoid(z),
        rectifier=True,
    ),
    Activation(
        "sigmoid",
        "Sigmoid",
        "1 / (1 + exp(−z))",
        "a·(1 − a)",
        lambda z, alpha, out: sigmoid(z, out),
        lambda z, a, alpha: a * (1 - a),
    ),
    Activation(
        "tanh",
        "Tanh",
        "tanh(z)",
        "1 − a²",
        lambda z, alpha, out: np.tanh(z, out=out),
        lambda z, a, alpha: 1 - a * a,
    ),
    Activation(
        "sine",
        "Sine",
        "sin(z)",
        "cos(z)",
        lambda z, alpha, out: np.sin(z, out=out),
        lambda z, a, alpha: np.cos(z),
    ),
    Activation(
        "step",
        "Step",
        "1 if z ≥ 0, else 0",
        "0",
        lambda z, alpha, out: np.heaviside(z, 1, out=out),
        lambda z, a, alpha: np.zeros_like(z),
    ),
    Activation(
        "softmax",
        "Softmax",
        "exp(z) / Σ exp(z)",
        "",
        lambda z, alpha, out: _softmax(z, out),
        None,
    ),
)
ACTIVATIONS = {activation.name: activation for activation in _ALL}


def activation_named(name: str) -> Activation:
    """Look up `relu`, however it is capitalised: `ReLU`, `Leaky ReLU`, `leaky-relu`."""
    key = name.strip().lower().replace(" ", "_").replace("-", "_")
    if key not in ACTIVATIONS:
        raise StudioError(f"“{name}” is not an activation. Use one of {', '.join(ACTIVATIONS)}.")
    return ACTIVATIONS[key]
