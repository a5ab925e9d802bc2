"""The names that a script gives to a network's parts, whichever library it is written for."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from nnstudio.exchange.code.literals import comment
from nnstudio.exchange.portable import layers_in_use
from nnstudio.network.model import Connection, Layer, Network

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Link:
    """A connection: `W2` runs from layer 1 to layer 2, and `W0_2` skips there from the input."""

    connection: Connection

    @property
    def suffix(self) -> str:
        source, target = self.connection.ends
        return str(target) if target == source + 1 else f"{source}_{target}"

    @property
    def sender(self) -> str:
        return values_of(self.connection.source)

    @property
    def weights(self) -> str:
        return f"W{self.suffix}"

    @property
    def mask(self) -> str | None:
        """The edges that training may change, unless it may change them all."""
        is_plain = self.connection.present.all() and not self.connection.frozen_count
        return None if is_plain else f"trainable{self.suffix}"


@dataclass(frozen=True)
class Stage:
    """A layer after the input, with all that reaches it."""

    at: int
    layer: Layer
    links: tuple[Link, ...]

    @property
    def result(self) -> str:
        return values_of(self.at)

    @property
    def bias(self) -> str | None:
        return None if self.layer.bias is None else f"b{self.at}"

    @property
    def has_plain_bias(self) -> bool:
        """Whether a library's dense layer can hold the bias itself."""
        return bool(self.links) and self.layer.bias_kind == "each" and not self.layer.freeze_bias

    def dense_arguments(self, link: Link) -> list[str]:
        """The weights, then the bias if this is the link that carries it."""
        carries_bias = self.has_plain_bias and link is self.links[0]
        return [link.weights, f"b{self.at}"] if carries_bias else [link.weights]

    def activated(self, patterns: dict[str, str], z: str) -> str:
        pattern = patterns[self.layer.activation]
        return pattern.format(z=z, alpha=float(self.layer.effective_alpha))

    @property
    def remark(self) -> str:
        """The layer's name, to end its line."""
        return f"  {comment(self.layer.name)}" if self.layer.name else ""

    @property
    def arrays(self) -> Arrays:
        arrays: Arrays = {}
        for link in self.links:
            arrays[link.weights] = link.connection.weights
            if link.mask:
                arrays[link.mask] = link.connection.trainable
        if self.layer.bias is not None:
            arrays[f"b{self.at}"] = self.layer.bias
        return arrays


@dataclass(frozen=True)
class Body:
    """One library's part of a script."""

    imports: list[str]
    definitions: list[str]  # functions and classes
    setup: str  # runs once the weights are defined
    outputs: str  # runs the network on the NumPy array `x`


def stages_of(network: Network) -> list[Stage]:
    return [
        Stage(at, network.layers[at], tuple(map(Link, reversed(network.incoming(at)))))
        for at in layers_in_use(network)
    ]


def values_of(layer: int) -> str:
    return f"a{layer}" if layer else "x"


def result_of(stages: list[Stage]) -> str:
    return stages[-1].result if stages else values_of(0)


def needed(definitions: dict[str, str], stages: list[Stage]) -> list[str]:
    """Those of these activations' definitions that the stages use."""
    used = {stage.layer.activation for stage in stages}
    return [text for name, text in definitions.items() if name in used]


def has_masks(stages: list[Stage]) -> bool:
    return any(link.mask for stage in stages for link in stage.links)
