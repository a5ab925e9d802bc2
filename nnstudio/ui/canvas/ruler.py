"""Keeping notes in their places among the layers, however those are spaced."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# A note's x is kept as if all layers had this width and this gap. Saved files depend on both.
_WIDTH, _GAP = 116.0, 104.0


@dataclass(frozen=True)
class Ruler:
    """Matching marks: where they are for a stored note, and where they are in the diagram."""

    stored_marks: tuple[float, ...]
    drawn_marks: tuple[float, ...]

    @classmethod
    def along(cls, spans: Sequence[tuple[float, float]]) -> "Ruler":
        """`spans` are the left and right of each layer's automatic place."""
        stored, drawn = [0.0], [0.0]
        for at, (left, right) in enumerate(spans):
            start = at * (_WIDTH + _GAP)
            if at:
                # A note that begins just before a layer reaches over it, so it goes with it.
                stored += [start - _GAP / 2, start]
                drawn += [left - min(_GAP, left - drawn[-1]) / 2, left]
            stored.append(start + _WIDTH)
            drawn.append(right)
        return cls(tuple(stored), tuple(drawn))

    def drawn(self, x: float) -> float:
        return _carried(x, self.stored_marks, self.drawn_marks)

    def stored(self, x: float) -> float:
        return round(_carried(x, self.drawn_marks, self.stored_marks), 2)


def _carried(x: float, marks: Sequence[float], onto: Sequence[float]) -> float:
    """Beyond the first and last marks, distances are kept."""
    within = min(max(x, marks[0]), marks[-1])
    return float(np.interp(within, marks, onto)) + (x - within)
