"""A document from plain lists of weight and bias arrays."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from nnstudio.document.document import Document
from nnstudio.errors import StudioError, prefixed
from nnstudio.network.arrays import as_floats
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.numerals import count_of

_SCIKIT_LEARN_NAMES = {"logistic": "sigmoid", "identity": "linear"}


def from_arrays(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike | None] | None = None,
    activation: str = "relu",
    output: str = "linear",
) -> Document:
    """Layers joined in a chain. `weights[k]` is shaped (size of layer k, size of layer k + 1).

    Each of `biases` is a list with one for each neuron, one shared number, or None.
    """
    if biases is None:
        biases = [None] * len(weights)
    if not len(weights) or len(biases) != len(weights):
        raise StudioError(
            "Each layer after the input needs one entry in weights and one in biases, "
            f"but their lengths are {len(weights)} and {len(biases)}."
        )
    layers: list[Layer] = []
    connections = []
    for at, (values, bias) in enumerate(zip(weights, biases, strict=True)):
        name = output if at == len(weights) - 1 else activation
        with prefixed(f"weights[{at}] and biases[{at}]"):
            matrix = as_floats(values, "The weights")
            if matrix.ndim != 2:
                raise StudioError(f"The weights are shaped {matrix.shape}, and not a matrix.")
            senders, receivers = matrix.shape
            if at == 0:
                layers.append(Layer(senders))
            if senders != layers[-1].size:
                raise StudioError(
                    f"The weights have {count_of(senders, 'row')}, but the layer before has "
                    f"{count_of(layers[-1].size, 'neuron')}. Transpose a matrix from PyTorch."
                )
            numbers = None if bias is None else as_floats(bias, "The biases")
            layers.append(Layer(receivers, _SCIKIT_LEARN_NAMES.get(name, name), numbers))
            connections.append(Connection.of(at, at + 1, matrix))
    return Document(Network(tuple(layers), tuple(connections)))
