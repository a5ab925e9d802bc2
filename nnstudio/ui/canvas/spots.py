"""The things on the canvas that a pointer can be over."""

from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QRectF

from nnstudio.network.parts import Part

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
    NOTE = auto()
    SHAPE = auto()  # a connection's caption


@dataclass(frozen=True)
class Spot:
    role: Role
    part: Part


@dataclass(frozen=True)
class Caption:
    """A piece of text, centred in a rectangle on the screen, that stands for a spot."""

    spot: Spot
    rect: QRectF
    text: str
    size: int
    bold: bool = False
