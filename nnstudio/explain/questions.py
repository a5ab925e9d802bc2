"""An exercise and its blanks in words."""

from collections.abc import Collection

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.naming import Names
from nnstudio.network.parts import Edge

_PLURALS = {
    Kind.WEIGHT: "weights",
    Kind.SUM: "sums",
    Kind.ACTIVATION: "activations",
    Kind.DELTA: "δs",
    Kind.GRADIENT: "gradients",
}
_NAMES = {
    Kind.WEIGHT: "weight",
    Kind.SUM: "z",
    Kind.ACTIVATION: "activation",
    Kind.DELTA: "δ",
    Kind.GRADIENT: "∂L/∂w",
}


def listing(kinds: Collection[Kind]) -> str:
    """`weights, sums and activations`."""
    nouns = [noun for kind, noun in _PLURALS.items() if kind in kinds]
    return " and ".join(filter(None, (", ".join(nouns[:-1]), *nouns[-1:])))


def blank_name(names: Names, quantity: Quantity) -> str:
    """`z of a₂`, `weight of x₁ → a₂`."""
    part = quantity.part
    neurons = (part.start, part.end) if isinstance(part, Edge) else (part,)
    place = " → ".join(names.neuron(each.layer, each.index) for each in neurons)
    return f"{_NAMES[quantity.kind]} of {place}"
