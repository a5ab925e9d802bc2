"""The numbers of a pass that can be asked for."""

from dataclasses import dataclass
from enum import StrEnum

from nnstudio.network.parts import Bias, Edge, Neuron


class Kind(StrEnum):
    SUM = "sum"  # of a neuron
    ACTIVATION = "activation"
    DELTA = "delta"
    WEIGHT = "weight"  # of an edge
    GRADIENT = "gradient"  # of an edge or a bias


BACKWARD_KINDS = frozenset({Kind.DELTA, Kind.GRADIENT})  # these need a target


@dataclass(frozen=True, slots=True)
class Quantity:
    kind: Kind
    part: Neuron | Edge | Bias
