"""What the parts of a network are called, and what a half-built one still lacks."""

import itertools
import string
from dataclasses import dataclass
from enum import StrEnum

from nnstudio.network.model import Network
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Block,
    Edge,
    Neuron,
    Part,
    WholeConnection,
    WholeLayer,
)
from nnstudio.numerals import count_of, subscript, superscript

# X, Y and Z are left out: they are the input, the target and the weighted sum.
_LETTERS = string.ascii_uppercase[:23]


class Notation(StrEnum):
    BY_HAND = "by_hand"
    ROW_VECTOR = "row_vector"
    INDEXED = "indexed"

    @property
    def phrase(self) -> str:
        return self.value.replace("_", " ")


@dataclass(frozen=True)
class Names:
    """A name that the user gave, or else one made from the part's place."""

    network: Network
    notation: Notation = Notation.BY_HAND

    @property
    def rows_receive(self) -> bool:
        """Whether a matrix has a row for each receiving neuron, rather than for each sender."""
        return self.notation is Notation.BY_HAND

    def layer(self, layer: int) -> str:
        if name := self.network.layers[layer].name:
            return name
        if layer == 0 and self.notation is not Notation.INDEXED:
            return "Input"
        return _letters(layer) if self.notation is Notation.BY_HAND else f"Layer {layer}"

    def layer_phrase(self, layer: int) -> str:
        """The name as it stands in a sentence: `layer B`."""
        if name := self.network.layers[layer].name:
            return f"layer “{name}”"
        if layer == 0:
            return "the input layer"
        return f"layer {_letters(layer) if self.notation is Notation.BY_HAND else layer}"

    def neuron(self, layer: int, index: int) -> str:
        return self.network.layers[layer].labels[index] or self.symbol(layer, index)

    def symbol(self, layer: int, index: int) -> str:
        if self.notation is Notation.ROW_VECTOR:
            return f"a{superscript(layer)}{subscript(index + 1)}"
        if self.notation is Notation.INDEXED:
            return f"a{subscript(index + 1)}[{layer}]"
        return (_letters(layer).lower() if layer else "x") + subscript(index + 1)

    def matrix(self, source: int, target: int) -> str:
        if self.notation is Notation.INDEXED:
            return f"W[{target}]" if target == source + 1 else f"W[{source},{target}]"
        skip = "" if target == source + 1 else superscript(source) + "˒"
        return f"W{skip}{superscript(target)}"

    def shape(self, source: int, target: int) -> str:
        """Rows × columns of the matrix between two layers: `3×4`."""
        senders, receivers = self.network.sizes[source], self.network.sizes[target]
        return f"{receivers}×{senders}" if self.rows_receive else f"{senders}×{receivers}"

    def edge(self, edge: Edge) -> str:
        """By its ends, `x₁ → a₂`, after its symbol if the notation has one."""
        ends = (
            f"{self.neuron(edge.source, edge.sender)} → {self.neuron(edge.target, edge.receiver)}"
        )
        if self.notation is Notation.BY_HAND:
            return ends
        comma = "," if max(edge.sender, edge.receiver) >= 9 else ""
        indices = subscript(edge.sender + 1) + comma + subscript(edge.receiver + 1)
        layers = self.matrix(edge.source, edge.target).removeprefix("W")
        marks = indices + layers if self.notation is Notation.INDEXED else layers + indices
        return f"w{marks}, {ends}"

    def part(self, part: Part) -> str:
        match part:
            case WholeLayer(layer):
                return self.layer_phrase(layer)
            case Neuron(layer, index):
                return f"neuron {self.neuron(layer, index)}"
            case Bias(layer, index) if self.network.layers[layer].bias_kind == "shared":
                return f"shared bias of {self.layer_phrase(layer)}"
            case Bias(layer, index):
                return f"bias of {self.neuron(layer, index)}"
            case WholeConnection(source, target):
                return f"connection {self.layer(source)} → {self.layer(target)}"
            case Edge():
                return f"edge {self.edge(part)}"
            case Block(source, target):
                return f"block of {self.layer(source)} → {self.layer(target)}"
            case Annotation():
                return "note"

    def summary(self) -> str:
        """`8 → 9 → 9 → 4 · 189 weights · 22 biases`, with long runs written `9 (×100)`."""
        if not self.network.layers:
            return "No layers"
        shape: list[str] = []
        for size, run in itertools.groupby(self.network.sizes):
            count = len(list(run))
            shape += [f"{size} (×{count})"] if count > 9 else [str(size)] * count
        if len(shape) > 12:
            shape[6:-5] = ["…"]
        weights = count_of(self.network.weight_count, "weight")
        biases = count_of(self.network.bias_count, "bias", "biases")
        return f"{' → '.join(shape)} · {weights} · {biases}"

    def what_is_missing(self) -> str | None:
        """What stands between this network and a complete one, if anything."""
        count = len(self.network.layers)
        if count < 2:
            return f"Add {'another' if count else 'a'} layer: a network needs inputs and outputs."
        joined = [each for each in self.network.connections if each.edge_count]
        sources, targets = {each.source for each in joined}, {each.target for each in joined}
        for at in range(count):
            if at > 0 and at not in targets:
                return f"Nothing reaches {self.layer_phrase(at)}. Connect an earlier layer to it."
            if at < count - 1 and at not in sources:
                return f"Nothing leaves {self.layer_phrase(at)}. Connect it to a later layer."
        return None


def _letters(layer: int) -> str:
    """A to W for layers 1 to 23, then AA, AB and so on."""
    lap, place = divmod(layer - 1, len(_LETTERS))
    return (_LETTERS[lap - 1] if lap else "") + _LETTERS[place]
