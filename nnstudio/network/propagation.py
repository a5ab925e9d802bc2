"""The one forward pass and the one backward pass.

Prediction, training, plots and the stepper all come through here. A row is a sample, so a layer
computes z = a_before · W + b and then a = g(z), with shapes (rows, m)(m, n) = (rows, n).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from nnstudio.network.arrays import Array
from nnstudio.network.losses import Loss
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters


@dataclass(frozen=True)
class Dropout:
    """Silences each hidden neuron with probability `rate`, afresh for each row."""

    rate: float
    rng: np.random.Generator

    def gate_for(self, a: Array) -> Array:
        """0 for a silenced neuron. The others are scaled up, so that the mean stays the same."""
        kept = self.rng.random(a.shape, np.float32) >= self.rate
        gate: Array = kept * a.dtype.type(1 / (1 - self.rate))
        return gate


class Propagation:
    """Each layer's z, a and delta (∂L/∂z) for a batch of `rows`, in arrays made once and reused."""

    def __init__(
        self, network: Network, parameters: Parameters, rows: int, dtype: DTypeLike = np.float64
    ) -> None:
        self.layers = network.layers
        self.parameters = parameters
        self.z: list[Array] = [np.empty((rows, size), dtype) for size in network.sizes]
        self.a: list[Array] = [np.empty_like(z) for z in self.z]
        self.delta: list[Array] = [np.empty_like(z) for z in self.z]
        self._sent = list(self.a)  # what each layer passes on: its a, after any dropout
        self._gates: dict[int, Array] = {}
        self._ones = np.ones(rows, dtype)
        # For each layer: (the layer at the other end, the connection's number).
        self._incoming: list[list[tuple[int, int]]] = [[] for _ in self.layers]
        self._outgoing: list[list[tuple[int, int]]] = [[] for _ in self.layers]
        for number, connection in enumerate(network.connections):
            self._incoming[connection.target].append((connection.source, number))
            self._outgoing[connection.source].append((connection.target, number))

    def forward(self, inputs: Array, dropout: Dropout | None = None) -> Array:
        """Fill in z and a, first layer to last, and return the output layer's a."""
        weights, biases, a = self.parameters.weights, self.parameters.biases, self.a
        sent, self._gates = self._sent, {}
        a[0] = sent[0] = inputs
        for at in range(1, len(a)):
            layer, z = self.layers[at], self.z[at]
            _sum_products([(sent[source], weights[n]) for source, n in self._incoming[at]], out=z)
            if (bias := biases[at]) is not None:
                z += bias
            layer.function.function(z, layer.effective_alpha, a[at])
            sent[at] = a[at]
            if dropout and at < len(a) - 1:
                self._gates[at] = dropout.gate_for(a[at])
                sent[at] = a[at] * self._gates[at]
        return a[-1]

    def loss(self, targets: Array, loss: Loss) -> float:
        """The last forward pass's loss, averaged over its rows."""
        return float(loss.per_row(self.z[-1], self.a[-1], targets).mean(dtype=np.float64))

    def backward(self, targets: Array, loss: Loss, gradients: Parameters) -> None:
        """Fill in delta, last layer to first, and write ∂L/∂w and ∂L/∂b into `gradients`.

        Missing and frozen edges get a gradient like any other; whoever steps must skip them.
        """
        weights, a, deltas = self.parameters.weights, self.a, self.delta
        last = len(a) - 1
        np.divide(loss.gradient(a[last], targets), len(targets), out=deltas[last])
        for at in range(last, 0, -1):
            layer, delta = self.layers[at], deltas[at]
            if at < last:
                _sum_products([(deltas[to], weights[n].T) for to, n in self._outgoing[at]], delta)
            if at in self._gates:
                delta *= self._gates[at]
            if at < last or not loss.includes_activation:
                layer.function.pull_back(delta, self.z[at], a[at], layer.effective_alpha)
            for source, n in self._incoming[at]:
                np.dot(self._sent[source].T, delta, out=gradients.weights[n])
            if (bias := gradients.biases[at]) is None:
                continue
            if bias.ndim:
                np.dot(self._ones, delta, out=bias)  # the sum over rows, at BLAS speed
            else:
                delta.sum(out=bias)


def _sum_products(pairs: list[tuple[Array, Array]], out: Array) -> None:
    """out = Σ left · right: how values cross all the connections that meet at one layer."""
    if not pairs:
        out.fill(0)
        return
    np.dot(*pairs[0], out=out)
    for left, right in pairs[1:]:
        out += np.dot(left, right)
