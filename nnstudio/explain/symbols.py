"""What each number of a network is called in a formula, in each notation."""

import re
from dataclasses import dataclass, replace

from nnstudio.explain.formula import Atom, Run, Term
from nnstudio.explain.shortening import short_name
from nnstudio.network.naming import Names, Notation
from nnstudio.network.parts import Bias, Edge, Neuron, Part

LOSS, RATE = Atom("L"), Atom("η")
_LIKE_A_BIAS = re.compile(r"b[0-9₀-₉]*")


def derivative(of: Term, by: Term) -> Term:
    """∂of/∂by on one line, so that several equations fit in a low panel."""
    return Run.of("∂", of, "/∂", by)


@dataclass(frozen=True)
class Symbols:
    """Where a method takes a `Neuron | int`, the number means that whole layer, as a vector."""

    names: Names

    @property
    def is_by_hand(self) -> bool:
        return self.names.notation is Notation.BY_HAND

    def z(self, of: Neuron | int) -> Atom:
        return self._lettered("z", of)

    def delta(self, of: Neuron | int) -> Atom:
        return self._lettered("δ", of)

    def a(self, of: Neuron | int) -> Atom:
        if not self.is_by_hand:
            return self._lettered("a", of)
        if isinstance(of, int):
            return Atom(self._name(of) if of else "x")
        return Atom(self._name(of), part=of)

    def output(self, of: Neuron) -> Term:
        """`a`, to stand after a ∂, where a neuron called b₁ would be taken for a bias."""
        a = self.a(of)
        return Run.of("(output ", a, ")") if _LIKE_A_BIAS.fullmatch(a.text) else a

    @property
    def any_bias(self) -> Atom:
        """By hand it is spelled out, since b₁ is a neuron of layer B."""
        return Atom("bias" if self.is_by_hand else "b")

    def b(self, of: Neuron | Bias | int) -> Atom:
        letter = self.any_bias.text
        if isinstance(of, int):
            return self._lettered(letter, of)
        is_shared = self.names.network.layers[of.layer].bias_kind == "shared"
        symbol = self._lettered(letter, of.layer if is_shared else Neuron(of.layer, of.index))
        return replace(symbol, part=Bias(of.layer, of.index))

    def w(self, edge: Edge) -> Atom:
        if self.is_by_hand:
            return Atom("w", part=edge, sub=f"{self._name(edge.start)}→{self._name(edge.end)}")
        comma = "," if max(edge.sender, edge.receiver) >= 9 else ""
        ends = f"{edge.sender + 1}{comma}{edge.receiver + 1}"
        return self.indexed("w", ends, edge.target, edge.source, edge)

    def parameter(self, part: Edge | Bias) -> Atom:
        return self.w(part) if isinstance(part, Edge) else self.b(part)

    def y(self, output: int | None = None) -> Atom:
        """The target of one output, or of all."""
        return Atom("y", sub="" if output is None else str(output + 1))

    def matrix(self, source: int, target: int) -> Atom:
        return self.indexed("W", "", target, source)

    def indexed(
        self, letter: str, sub: str, layer: int, source: int | None = None, part: Part | None = None
    ) -> Atom:
        """A letter with its layer above. A connection that skips layers names both of its ends."""
        layers = str(layer) if source in (None, layer - 1) else f"{source},{layer}"
        is_bracketed = self.names.notation is Notation.INDEXED
        return Atom(letter, part=part, sub=sub, sup=f"[{layers}]" if is_bracketed else layers)

    def _lettered(self, letter: str, of: Neuron | int) -> Atom:
        if self.is_by_hand:
            return Atom(letter, part=None if isinstance(of, int) else of, sub=self._name(of))
        if isinstance(of, int):
            return self.indexed(letter, "", of)
        return self.indexed(letter, str(of.index + 1), of.layer, part=of)

    def _name(self, of: Neuron | int) -> str:
        names = self.names
        name = names.layer(of) if isinstance(of, int) else names.neuron(of.layer, of.index)
        return short_name(name)
