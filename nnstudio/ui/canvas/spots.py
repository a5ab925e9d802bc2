"""The things on the canvas that a pointer can be over."""

from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QRectF

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Bias, Edge, Neuron, Part

BLANK = "?"
DELTA, GRADIENT, TARGET = "δ", "∂", "y"  # what the tags of the backward pass begin with
FROZEN = " ❄\ufe0e"  # the selector asks for the plain snowflake, not the emoji


class Role(Enum):
    FRAME = auto()
    NEURON = auto()
    EDGE = auto()
    RIM = auto()  # of a neuron or a layer: edges are drawn from here
    NAME = auto()
    ACTIVATION = auto()
    SIZE = auto()
    SMALLER = auto()
    LARGER = auto()
    INPUT = auto()
    BIAS = auto()
    WEIGHT = auto()
    PIXEL = auto()  # of an input layer that is a picture
    CLEAR = auto()
    NOTE = auto()
    BADGE = auto()  # a number of the backward pass
    BLANK = auto()  # a number that an exercise asks for
    SHAPE = auto()  # a connection's caption


@dataclass(frozen=True)
class Spot:
    role: Role
    part: Part
    asks_for: Kind | None = None  # which of the part's numbers a blank stands for

    @classmethod
    def blank(cls, quantity: Quantity) -> "Spot":
        return cls(Role.BLANK, quantity.part, quantity.kind)

    @property
    def quantity(self) -> Quantity | None:
        if self.asks_for and isinstance(self.part, Neuron | Edge | Bias):
            return Quantity(self.asks_for, self.part)
        return None


@dataclass(frozen=True)
class Caption:
    """A piece of text, centred in a rectangle on the screen, that stands for a spot."""

    spot: Spot
    rect: QRectF
    text: str
    size: int
    bold: bool = False
