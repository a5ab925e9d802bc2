"""The one forward pass and the one backward pass.

Prediction, training, plots and the stepper all come through here. A row is a sample, so a layer
computes z = a_before · W + b and then a = g(z), with shapes (rows, m)(m, n) = (rows, n).

Arrays are made once and reused: `a.dot(b, c)` writes the product a · b into c.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import DTypeLike

from nnstudio.network.activations import Activation
from nnstudio.network.arrays import Array
from nnstudio.network.losses import Loss
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters


@dataclass(frozen=True)
class Dropout:
    """Silences each hidden neuron with probability `rate`, afresh for each row."""

    rate: float
    rng: "np.random.Generator"  # quoted, so that predicting does not import numpy.random

    def gate_for(self, a: Array) -> Array:
        """0 for a silenced neuron. The others are scaled up, so that the mean stays the same."""
        kept = self.rng.random(a.shape, np.float32) >= self.rate
        gate: Array = kept * a.dtype.type(1 / (1 - self.rate))
        return gate


@dataclass(slots=True)
class _Arriving:
    sender: "_Stage"
    weights: Array
    number: int  # its place among the network's connections


@dataclass(slots=True)
class _Leaving:
    delta: Array  # of the layer that it reaches
    transposed: Array  # Wᵀ


@dataclass(slots=True)
class _Stage:
    """One layer's arrays and connections, gathered once so that a pass looks nothing up."""

    number: int  # its place among the network's layers
    activation: Activation
    alpha: float
    bias: Array | None
    z: Array
    a: Array
    delta: Array
    sent: Array  # what the layer passes on: its a, after any dropout
    gate: Array | None = None  # dropout's
    arriving: list[_Arriving] = field(default_factory=list)
    leaving: list[_Leaving] = field(default_factory=list)

    def sum_inputs(self) -> None:
        """z = Σ a_before · W + b, over every connection that arrives."""
        if not self.arriving:
            self.z.fill(0)
        for each in self.arriving:
            if each is self.arriving[0]:
                each.sender.sent.dot(each.weights, self.z)
            else:
                self.z += each.sender.sent.dot(each.weights)
        if self.bias is not None:
            self.z += self.bias

    def sum_blame(self) -> None:
        """∂L/∂a = Σ delta_after · Wᵀ, over every connection that leaves. It goes into `delta`."""
        if not self.leaving:
            self.delta.fill(0)
        for each in self.leaving:
            if each is self.leaving[0]:
                each.delta.dot(each.transposed, self.delta)
            else:
                self.delta += each.delta.dot(each.transposed)
        if self.gate is not None:
            self.delta *= self.gate

    def mark_overflow(self) -> None:
        """An overflowed sum may even have the wrong sign, which tanh would pass on as an answer."""
        lost = ~np.isfinite(self.z)
        if np.count_nonzero(lost):
            self.z[lost] = np.nan
            self.activation.function(self.z, self.alpha, self.a)  # softmax loses the whole row
            self.a[lost] = np.nan


class Propagation:
    """Each layer's z, a and delta (∂L/∂z) for a batch of `rows`."""

    def __init__(
        self, network: Network, parameters: Parameters, rows: int, dtype: DTypeLike = np.float64
    ) -> None:
        stages: list[_Stage] = []
        for at, (layer, bias) in enumerate(zip(network.layers, parameters.biases, strict=True)):
            shape = (rows if at > 0 else 0, layer.size)  # the input layer borrows its values
            z, a, delta = np.empty(shape, dtype), np.empty(shape, dtype), np.empty(shape, dtype)
            stages.append(_Stage(at, layer.function, layer.effective_alpha, bias, z, a, delta, a))
        for number, connection in enumerate(network.connections):
            source, target = stages[connection.source], stages[connection.target]
            target.arriving.append(_Arriving(source, parameters.weights[number], number))
            source.leaving.append(_Leaving(target.delta, parameters.weights[number].T))
        self._stages, self._input, self._output = stages, stages[0], stages[-1]
        self._computed = stages[1:]
        self._ones, self._rows = np.ones(rows, dtype), np.array(rows, dtype)

    @property
    def z(self) -> list[Array]:
        return [stage.z for stage in self._stages]

    @property
    def a(self) -> list[Array]:
        return [stage.a for stage in self._stages]

    @property
    def delta(self) -> list[Array]:
        return [stage.delta for stage in self._stages]

    def forward(
        self, inputs: Array, dropout: Dropout | None = None, *, mark_overflow: bool = False
    ) -> Array:
        """Fill in z and a, first layer to last, and return the output layer's a.

        With `mark_overflow`, a sum that overflows is NaN, and so is all that follows from it.
        """
        self._input.z = self._input.a = self._input.sent = inputs
        for stage in self._computed:
            stage.sum_inputs()
            stage.activation.function(stage.z, stage.alpha, stage.a)
            if mark_overflow:
                stage.mark_overflow()
            stage.sent, stage.gate = stage.a, None
            if dropout and stage is not self._output:
                stage.gate = dropout.gate_for(stage.a)
                stage.sent = stage.a * stage.gate
        return self._output.a

    def loss(self, targets: Array, loss: Loss) -> float:
        """The last forward pass's loss, averaged over its rows."""
        return float(loss.per_row(self._output.z, self._output.a, targets).mean(dtype=np.float64))

    def backward(self, targets: Array, loss: Loss, gradients: Parameters) -> None:
        """Fill in delta, last layer to first, and write ∂L/∂w and ∂L/∂b into `gradients`.

        Missing and frozen edges get a gradient like any other; whoever steps must skip them.
        """
        output = self._output
        np.divide(loss.gradient(output.a, targets), self._rows, output.delta)
        for stage in reversed(self._computed):
            if stage is not output:
                stage.sum_blame()
            if stage is not output or not loss.includes_activation:
                stage.activation.pull_back(stage.delta, stage.z, stage.a, stage.alpha)
            for each in stage.arriving:
                each.sender.sent.T.dot(stage.delta, gradients.weights[each.number])
            if (bias := gradients.biases[stage.number]) is None:
                continue
            if bias.ndim:
                self._ones.dot(stage.delta, bias)  # the sum over rows, at BLAS speed
            else:
                stage.delta.sum(out=bias)
