"""Fitting the line of text that each neuron of a layer has: its name, and then a value."""

from dataclasses import dataclass
from typing import NamedTuple

from nnstudio.ui.canvas.spots import Spot
from nnstudio.ui.text import text_width

Wordings = tuple[str, str, str]  # from the fullest to the bare number; a brevity picks one
_BARE = 2
_SHRINKING, _LEAST_SHRUNK = 0.8, 10  # how far text gives way before a word does: share, pixels


class Line(NamedTuple):
    neuron: int
    name: str
    spot: Spot
    wordings: Wordings


@dataclass(frozen=True)
class Lines:
    each: list[Line]
    room: float
    height: float
    natural: int  # the text's size at the view's scale
    largest: int

    def brevity(self) -> int:
        """The fullest wording that fits, if need be in slightly smaller text."""
        if not any(line.wordings[0] != line.wordings[_BARE] for line in self.each):
            return 0
        return next((at for at in range(_BARE) if self._fit(at, self._smallest)), _BARE)

    def size(self, brevity: int) -> int:
        """The largest that fits. If none does, the names will be cut instead."""
        sizes = range(self.largest, min(self.natural, self._smallest) - 1, -1)
        return next((size for size in sizes if self._fit(brevity, size)), self.natural)

    @property
    def _smallest(self) -> int:
        return min(self.largest, max(_LEAST_SHRUNK, round(_SHRINKING * self.natural)))

    def _fit(self, brevity: int, size: int) -> bool:
        widths = (width_of(line.name, line.wordings[brevity], size) for line in self.each)
        return all(width <= self.room for width in widths)


def width_of(name: str, value: str, size: int) -> float:
    return text_width(name, size) + (text_width(value, size) + 0.4 * size if value else 0)
