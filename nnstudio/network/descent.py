"""One plain step of gradient descent, with every value on the way kept for explaining."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, as_floats
from nnstudio.network.losses import Loss, loss_for
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters, flatten, with_trained
from nnstudio.network.parts import Bias, Edge
from nnstudio.network.trace import Trace, propagate
from nnstudio.numerals import count_of


@dataclass(frozen=True, eq=False)
class Descent:
    """`delta` is each layer's ∂L/∂z, shaped like its z. The input layer's is 0."""

    trace: Trace
    targets: Array
    loss: Loss
    learning_rate: float
    loss_before: float
    delta: tuple[Array, ...]
    gradient: Array  # of every weight, then every bias

    @cached_property
    def gradients(self) -> Parameters:
        return Parameters.viewing(self.gradient, self.trace.network)

    def gradient_of(self, part: Edge | Bias) -> float:
        """∂L/∂w or ∂L/∂b. A shared bias has the sum over its layer."""
        network = self.trace.network
        if isinstance(part, Edge):
            at = [each.ends for each in network.connections].index((part.source, part.target))
            return float(self.gradients.weights[at][part.sender, part.receiver])
        bias = self.gradients.biases[part.layer]
        return 0.0 if bias is None else float(bias[part.index] if bias.ndim else bias)

    @cached_property
    def stepped(self) -> Network:
        """The network after w ← w − η·∂L/∂w. Frozen values and missing edges stay as they are."""
        network = self.trace.network
        with np.errstate(all="ignore"):
            vector = flatten(network) - self.learning_rate * self.gradient
        if not np.isfinite(vector).all():
            raise StudioError("Overflow: this step would take a weight past 1.8e308.")
        return with_trained(network, vector)

    def led_to(self, network: Network) -> bool:
        """Whether `network` is the very one that `stepped` gave. It computes nothing."""
        return vars(self).get("stepped") is network  # where cached_property keeps it

    @cached_property
    def loss_after(self) -> float:
        with np.errstate(all="ignore"):
            return propagate(self.stepped, self.trace.a[0]).loss(self.targets, self.loss)


def descend(trace: Trace, targets: ArrayLike, loss: str | None, learning_rate: float) -> Descent:
    """`targets` has a row for each case of the trace."""
    network, inputs = trace.network, trace.a[0]
    wanted = np.atleast_2d(as_floats(targets, "Targets"))
    if len(network.layers) < 2:
        raise StudioError("A backward pass needs an output layer.")
    if wanted.shape[1] != network.sizes[-1]:
        raise StudioError(
            f"The network has {count_of(network.sizes[-1], 'output')}, "
            f"but the target has {count_of(wanted.shape[1], 'value')}."
        )
    if len(wanted) != len(inputs):
        cases, rows = count_of(len(inputs), "case"), count_of(len(wanted), "row")
        raise StudioError(f"Each case needs a target: got {cases}, but {rows} of targets.")
    function = loss_for(loss, network.layers[-1].activation)
    gradient = np.empty_like(flatten(network))
    passes = propagate(network, inputs)
    with np.errstate(all="ignore"):
        passes.backward(wanted, function, Parameters.viewing(gradient, network))
        before = passes.loss(wanted, function)
    delta = (np.zeros_like(inputs), *passes.delta[1:])
    return Descent(trace, wanted, function, learning_rate, before, delta, gradient)
