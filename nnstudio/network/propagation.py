"""The one forward pass and the one backward pass.

Prediction, training, plots and the stepper all come through here. A row is a sample, so a layer
computes z = a_before · W + b and then a = g(z), with shapes (rows, m)(m, n) = (rows, n).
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
class _Stage:
    """One layer's share of a pass. It holds its arrays itself, so that a pass looks nothing up."""

    activation: Activation
    alpha: float
    bias: Array | None
    z: Array
    a: Array
    delta: Array
    sent: Array  # what the layer passes on: its a, after any dropout
    gate: Array | None = None
    incoming: list[tuple["_Stage", Array, int]] = field(default_factory=list)  # from, W, number
    outgoing: list[tuple[Array, Array]] = field(default_factory=list)  # the delta there, Wᵀ

    def sum_inputs(self) -> None:
        """z = Σ a_before · W + b, over every connection that arrives."""
        z, is_first = self.z, True
        for source, weights, _ in self.incoming:
            if is_first:
                source.sent.dot(weights, z)
                is_first = False
            else:
                z += source.sent.dot(weights)
        if is_first:
            z.fill(0)
        if self.bias is not None:
            z += self.bias

    def sum_blame(self) -> None:
        """∂L/∂a = Σ delta_after · Wᵀ, over every connection that leaves. It goes into `delta`."""
        delta, is_first = self.delta, True
        for delta_after, transposed in self.outgoing:
            if is_first:
                delta_after.dot(transposed, delta)
                is_first = False
            else:
                delta += delta_after.dot(transposed)
        if is_first:
            delta.fill(0)
        if self.gate is not None:
            delta *= self.gate


class Propagation:
    """Each layer's z, a and delta (∂L/∂z) for a batch of `rows`, in arrays made once and reused."""

    def __init__(
        self, network: Network, parameters: Parameters, rows: int, dtype: DTypeLike = np.float64
    ) -> None:
        stages: list[_Stage] = []
        for layer, bias in zip(network.layers, parameters.biases, strict=True):
            shape = (rows if stages else 0, layer.size)  # the input layer borrows its values
            z, a, delta = np.empty(shape, dtype), np.empty(shape, dtype), np.empty(shape, dtype)
            stages.append(_Stage(layer.function, layer.effective_alpha, bias, z, a, delta, sent=a))
        for number, connection in enumerate(network.connections):
            source, target = stages[connection.source], stages[connection.target]
            target.incoming.append((source, parameters.weights[number], number))
            source.outgoing.append((target.delta, parameters.weights[number].T))
        self._stages, self._input, self._output = stages, stages[0], stages[-1]
        self._forwards, self._backwards = stages[1:], list(enumerate(stages))[:0:-1]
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

    def forward(self, inputs: Array, dropout: Dropout | None = None) -> Array:
        """Fill in z and a, first layer to last, and return the output layer's a."""
        self._input.z = self._input.a = self._input.sent = inputs
        for stage in self._forwards:
            stage.sum_inputs()
            stage.activation.function(stage.z, stage.alpha, stage.a)
            stage.sent, stage.gate = stage.a, None
            if dropout and stage is not self._output:
                stage.gate = dropout.gate_for(stage.a)
                stage.sent = stage.a * stage.gate
        return self._output.a

    def forward_marking_overflow(self, inputs: Array) -> Array:
        """Like `forward`, but with NaN for each sum that overflows and all that follows from it.

        Such a sum may even have the wrong sign, which a tanh or a step would pass on as an answer.
        """
        self._input.z = self._input.a = self._input.sent = inputs
        for stage in self._forwards:
            stage.sum_inputs()
            lost = ~np.isfinite(stage.z)
            stage.z[lost] = np.nan
            stage.activation.function(stage.z, stage.alpha, stage.a)
            stage.a[lost] = np.nan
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
        for at, stage in self._backwards:
            delta = stage.delta
            if stage is not output:
                stage.sum_blame()
            if stage is not output or not loss.includes_activation:
                stage.activation.pull_back(delta, stage.z, stage.a, stage.alpha)
            for source, _, number in stage.incoming:
                source.sent.T.dot(delta, gradients.weights[number])
            if (bias := gradients.biases[at]) is None:
                continue
            if bias.ndim:
                self._ones.dot(delta, bias)  # the sum over rows, at BLAS speed
            else:
                delta.sum(out=bias)
