"""Running a network: its outputs alone, or a trace of every value on the way."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, as_floats
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters
from nnstudio.network.propagation import Propagation
from nnstudio.numerals import count_of

_VALUES_AT_ONCE = 250_000  # rows are taken in batches that keep a pass in the processor's cache


@dataclass(frozen=True, eq=False)
class Trace:
    """Each layer's weighted sums and activations, shaped (rows, size). The input's z is its a."""

    network: Network
    z: tuple[Array, ...]
    a: tuple[Array, ...]


def trace(network: Network, inputs: ArrayLike) -> Trace:
    """Values that overflow come out as NaN, so that a view can say where."""
    passes = propagate(network, as_rows(network, inputs))
    return Trace(network, tuple(passes.z), tuple(passes.a))


def propagate(network: Network, rows: Array) -> Propagation:
    """A finished forward pass, ready for its loss or for a backward pass."""
    passes = Propagation(network, Parameters.of(network), len(rows))
    with np.errstate(all="ignore"):
        passes.forward(rows, mark_overflow=True)
    return passes


def predict(network: Network, inputs: ArrayLike) -> Array:
    """The output layer's activations, shaped (rows, outputs)."""
    rows = as_rows(network, inputs)
    outputs = np.empty((len(rows), network.sizes[-1]))
    step = max(256, _VALUES_AT_ONCE // sum(network.sizes))
    passes = Propagation(network, Parameters.of(network), min(step, len(rows)))
    with np.errstate(all="ignore"):
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            if start > 0 and len(batch) < step:
                passes = Propagation(network, Parameters.of(network), len(batch))
            outputs[start : start + step] = passes.forward(batch, mark_overflow=True)
    return without_overflow(outputs, "a value in the network")


def without_overflow(values: Array, what: str) -> Array:
    if not np.isfinite(values).all():
        raise StudioError(f"Overflow: {what} passed 1.8e308, the largest number.")
    return values


def as_rows(network: Network, inputs: ArrayLike) -> Array:
    """One row or many, checked against the input layer."""
    if not network.layers:
        raise StudioError("The network has no layers yet.")
    rows = np.atleast_2d(as_floats(inputs, "Inputs"))
    if rows.shape[1] != network.sizes[0]:
        raise StudioError(
            f"The network takes {count_of(network.sizes[0], 'input')}, "
            f"but a row has {count_of(rows.shape[1], 'value')}."
        )
    if not np.isfinite(rows).all():
        raise StudioError("Inputs must be finite numbers.")
    return rows
