"""Every activation function, with its derivative beside it.

A layer's weighted sums `z` and its activations `a` are shaped (rows, neurons). A function writes
into `out`, so that training allocates little.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, filled, row_sums

GELU_SCALE = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715
_GELU_FLAT_BEYOND = 20  # |z| from which the gate is exactly 0 or 1
_SAFE_EXPONENT = 40  # exp neither overflows nor rounds to 0 within ±40, even in float32
_FEW_VALUES = 1000


@dataclass(frozen=True)
class Activation:
    name: str  # in files and commands
    title: str  # on screen
    definition: str  # `function`, as it is written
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


def _softmax(z: Array, alpha: float, out: Array) -> None:
    np.exp(safe_for_exp(z), out=out)
    out /= row_sums(out)


def safe_for_exp(z: Array) -> Array:
    """Taking a row's largest z from the others changes no softmax, and keeps exp in range.

    That is slow and seldom needed, so the whole batch is checked first.
    """
    if np.maximum.reduce(np.abs(z), axis=None, initial=0) < _SAFE_EXPONENT:
        return z
    shifted: Array = z - z.max(axis=-1, keepdims=True)
    return shifted


def _relu_slope(z: Array, a: Array, alpha: float) -> Array:
    # The same thing twice: each form is the quicker one at its size.
    return np.sign(a) if a.size < _FEW_VALUES else (a > 0).astype(a.dtype)


def _elu(z: Array, alpha: float, out: Array) -> None:
    np.add(np.maximum(z, 0), alpha * np.expm1(np.minimum(z, 0)), out=out)


def gelu_gate(z: Array) -> Array:
    """The share of z that GELU lets through, from 0 to 1."""
    gate: Array = 0.5 + 0.5 * np.tanh(GELU_SCALE * (z + GELU_CUBIC * z * z * z))
    return gate


def _gelu_slope(z: Array, a: Array, alpha: float) -> Array:
    z = z.clip(-_GELU_FLAT_BEYOND, _GELU_FLAT_BEYOND)  # or a huge z² gives 0 · ∞
    gate = gelu_gate(z)
    slope: Array = gate + 2 * gate * (1 - gate) * z * GELU_SCALE * (1 + 3 * GELU_CUBIC * z * z)
    return slope


_ALL = (
    Activation(
        name="linear",
        title="Linear",
        definition="z",
        derivative="1",
        function=lambda z, alpha, out: np.copyto(out, z),
        slope=lambda z, a, alpha: np.ones_like(z),
    ),
    Activation(
        name="relu",
        title="ReLU",
        definition="max(0, z)",
        derivative="1 if z > 0, else 0",
        function=lambda z, alpha, out: np.maximum(z, filled(0, z), out=out),
        slope=_relu_slope,
        rectifier=True,
    ),
    Activation(
        name="leaky_relu",
        title="Leaky ReLU",
        definition="z if z > 0, else α·z",
        derivative="1 if z > 0, else α",
        function=lambda z, alpha, out: np.copyto(out, np.where(z > 0, z, alpha * z)),
        slope=lambda z, a, alpha: np.where(z > 0, 1, z.dtype.type(alpha)),
        default_alpha=0.01,
        rectifier=True,
    ),
    Activation(
        name="elu",
        title="ELU",
        definition="z if z > 0, else α·(exp(z) − 1)",
        derivative="1 if z > 0, else α·exp(z)",
        function=_elu,
        slope=lambda z, a, alpha: np.where(z > 0, 1, a + alpha),
        default_alpha=1.0,
        rectifier=True,
    ),
    Activation(
        name="gelu",
        title="GELU",
        definition="½·z·(1 + tanh(√(2/π)·(z + 0.044715·z³)))",
        derivative="t + 2·t·(1 − t)·z·√(2/π)·(1 + 0.134145·z²)",  # t is the gate
        function=lambda z, alpha, out: np.multiply(z, gelu_gate(z), out=out),
        slope=_gelu_slope,
        rectifier=True,
    ),
    Activation(
        name="silu",
        title="SiLU",
        definition="z / (1 + exp(−z))",
        derivative="a + (1 − a) / (1 + exp(−z))",
        function=lambda z, alpha, out: np.multiply(z, sigmoid(z), out=out),
        slope=lambda z, a, alpha: a + sigmoid(z) * (1 - a),
        rectifier=True,
    ),
    Activation(
        name="softplus",
        title="Softplus",
        definition="ln(1 + exp(z))",
        derivative="1 / (1 + exp(−z))",
        function=lambda z, alpha, out: np.logaddexp(0, z, out=out),
        slope=lambda z, a, alpha: sigmoid(z),
        rectifier=True,
    ),
    Activation(
        name="sigmoid",
        title="Sigmoid",
        definition="1 / (1 + exp(−z))",
        derivative="a·(1 − a)",
        function=lambda z, alpha, out: sigmoid(z, out),
        slope=lambda z, a, alpha: a * (1 - a),
    ),
    Activation(
        name="tanh",
        title="Tanh",
        definition="tanh(z)",
        derivative="1 − a²",
        function=lambda z, alpha, out: np.tanh(z, out=out),
        slope=lambda z, a, alpha: 1 - a * a,
    ),
    Activation(
        name="sine",
        title="Sine",
        definition="sin(z)",
        derivative="cos(z)",
        function=lambda z, alpha, out: np.sin(z, out=out),
        slope=lambda z, a, alpha: np.cos(z),
    ),
    Activation(
        name="step",
        title="Step",
        definition="1 if z ≥ 0, else 0",
        derivative="0",
        function=lambda z, alpha, out: np.heaviside(z, 1, out=out),
        slope=lambda z, a, alpha: np.zeros_like(z),
    ),
    Activation(
        name="softmax",
        title="Softmax",
        definition="exp(z) / Σ exp(z)",
        derivative="",
        function=_softmax,
        slope=None,
    ),
)
ACTIVATIONS = {activation.name: activation for activation in _ALL}


def activation_named(name: str) -> Activation:
    """Look up `relu`, however it is capitalised: `ReLU`, `Leaky ReLU`, `leaky-relu`."""
    key = name.strip().lower().replace(" ", "_").replace("-", "_")
    if key not in ACTIVATIONS:
        raise StudioError(f"“{name}” is not an activation. Use one of {', '.join(ACTIVATIONS)}.")
    return ACTIVATIONS[key]
