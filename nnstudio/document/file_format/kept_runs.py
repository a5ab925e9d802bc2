"""Which runs' networks a file keeps: each different one once, as far as there is room."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nnstudio.network.limits import MAX_LAYERS, MAX_NEURONS, MAX_WEIGHTS
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.training.progress import Progress
from nnstudio.training.runs import Ending, Recipe, shape_of

# All the networks of a file together: the largest one as trained, and as it started.
MAX_FILE_WEIGHTS = 2 * MAX_WEIGHTS
MAX_FILE_NEURONS = 2 * MAX_LAYERS * MAX_NEURONS

Outline = tuple[Sequence[int], Collection[tuple[int, int]]]  # layer sizes, and the joined pairs


@dataclass(frozen=True)
class Places:
    """Where a run's networks are in `KeptRuns.networks`. None: the file has it anyway."""

    final: int | None
    start: int | None


class KeptRuns:
    """The newest runs come first when room is short. A run is kept whole or not at all."""

    def __init__(self, network: Network, progress: Progress) -> None:
        self.networks: list[Network] = []
        self.places: dict[Ending, Places] = {}
        self.left_out: dict[Ending, str] = {}  # with the limit that each would pass
        for ending in (progress.ending, *(run.ending for run in reversed(progress.runs))):
            if ending is None:
                continue
            networks = list(self.networks)
            final = _place(ending.moment.network, network, networks)
            start = _place(ending.start, progress.start, networks)
            if limit := excess(map(_outline, (network, progress.start, *networks))):
                self.left_out[ending] = limit
            else:
                self.networks, self.places[ending] = networks, Places(final, start)


def excess(outlines: Iterable[Outline]) -> str | None:
    """The limit that these networks pass together, if there is one."""
    weights = neurons = 0
    for sizes, joined in outlines:
        weights += sum(sizes[source] * sizes[target] for source, target in joined)
        neurons += sum(sizes)
    if weights > MAX_FILE_WEIGHTS:
        return f"{MAX_FILE_WEIGHTS:,} weights"
    return f"{MAX_FILE_NEURONS:,} neurons" if neurons > MAX_FILE_NEURONS else None


def implies_ending(network: Network, recipe: Recipe | None, epochs_listed: int) -> bool:
    """Whether a file that does not say takes its own network for the present run's final one."""
    has_run = epochs_listed > 0 and len(network.layers) > 1
    return has_run and recipe is not None and recipe.shape == shape_of(network)


class Numbering:
    """Numbers for layers and neurons: those of the main network, then others as they turn up."""

    def __init__(self, main: Network) -> None:
        self.main = main
        self.layers, self.neurons = layer_keys(main), neuron_keys(main)

    def add(self, network: Network) -> None:
        self.layers = list(dict.fromkeys(self.layers + layer_keys(network)))
        self.neurons = list(dict.fromkeys(self.neurons + neuron_keys(network)))


def layer_keys(network: Network) -> list[int]:
    return [layer.key for layer in network.layers]


def neuron_keys(network: Network) -> list[int]:
    return [key for layer in network.layers for key in layer.neuron_keys]


def _outline(network: Network) -> Outline:
    return network.sizes, [connection.ends for connection in network.connections]


def _place(network: Network, usual: Network, networks: list[Network]) -> int | None:
    """Its place in `networks`, to which it is added if it is new."""
    if _is_same(network, usual):
        return None
    for at, other in enumerate(networks):
        if _is_same(network, other):
            return at
    networks.append(network)
    return len(networks) - 1


def _is_same(one: Network, other: Network) -> bool:
    """But for names, which a network that comes back takes from the present one."""
    return one is other or (
        _outline(one) == _outline(other)
        and all(map(_is_same_layer, one.layers, other.layers))
        and all(map(_is_same_connection, one.connections, other.connections))
    )


def _is_same_layer(one: Layer, other: Layer) -> bool:
    def traits(layer: Layer) -> tuple[object, ...]:
        bias = None if layer.bias is None else layer.bias.tolist()
        return layer.key, layer.neuron_keys, layer.activation, layer.alpha, layer.freeze_bias, bias

    return traits(one) == traits(other)


def _is_same_connection(one: Connection, other: Connection) -> bool:
    return one is other or (
        np.array_equal(one.weights, other.weights)
        and np.array_equal(one.present, other.present)
        and np.array_equal(one.frozen, other.frozen)
    )
