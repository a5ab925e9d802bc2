"""The true value of a quantity, and whether an answer is near enough to it."""

from dataclasses import dataclass

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.descent import Descent
from nnstudio.network.parts import Neuron, value_of
from nnstudio.network.trace import Trace


@dataclass(frozen=True, eq=False)
class Marker:
    trace: Trace
    descent: Descent | None
    decimals: int

    def truth(self, quantity: Quantity) -> float:
        kind, part = quantity.kind, quantity.part
        if not isinstance(part, Neuron):
            if kind is Kind.WEIGHT:
                return value_of(self.trace.network, part) or 0.0
            return self.descent.gradient_of(part) if self.descent else 0.0
        if kind is Kind.DELTA:
            return float(self.descent.delta[part.layer][0, part.index]) if self.descent else 0.0
        values = self.trace.z if kind is Kind.SUM else self.trace.a
        return float(values[part.layer][0, part.index])

    def accepts(self, quantity: Quantity, answer: float) -> bool:
        return bool(abs(answer - self.truth(quantity)) <= 0.5001 * 10.0**-self.decimals)

    def can_find(self, edge: object) -> bool:
        return True
