"""Labels, placed along their edges so that none overlaps another."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnstudio.explain.quantities import Kind
from nnstudio.network.arrays import Array
from nnstudio.numerals import format_number
from nnstudio.ui.canvas.geometry import along
from nnstudio.ui.canvas.spots import BLANK, FROZEN, Caption, Role, Spot
from nnstudio.ui.canvas.strands import Strand
from nnstudio.ui.text import text_width

Wording = tuple[Spot, str]

# Shares of an edge's length. The middle comes late, because edges cross there.
NEAR_START = (0.27, 0.73, 0.5, 0.38, 0.62, 0.17, 0.83)
NEAR_END = tuple(1 - share for share in NEAR_START)
MIDDLE = (0.5, *NEAR_START)
ANYWHERE = (0.5, 0.56, 0.44, 0.62, 0.38, 0.68, 0.32, 0.74, 0.26, 0.8, 0.2, 0.86, 0.14)
NEAR_BIAS_NODE = (0.17, 0.1, *NEAR_START)
_LEAN = 0.5  # of the text's size


def shares_for(senders: int, receivers: int) -> Sequence[float]:
    """Labels go where the edges lie furthest apart: towards the larger layer."""
    if min(senders, receivers) == 1:
        return MIDDLE
    return NEAR_END if receivers > senders else NEAR_START


def weights_of(strand: Strand, decimals: int) -> list[Wording]:
    role = Role.BIAS if strand.is_bias else Role.WEIGHT
    return [
        (Spot(Role.BLANK, strand.part(at), Kind.WEIGHT), BLANK)
        if math.isnan(weight)
        else (Spot(role, strand.part(at)), format_number(weight, decimals) + FROZEN * frozen)
        for at, (weight, frozen) in enumerate(
            zip(strand.weights.tolist(), strand.frozen.tolist(), strict=True)
        )
    ]


def label_rect(text: str, size: int) -> QRectF:
    return QRectF(0, 0, max(text_width(text, size, True), size) + 0.9 * size, 1.5 * size)


def place_labels(
    wordings: Sequence[Wording],
    paths: Array,
    shares: Sequence[float],
    obstacles: Sequence[QRectF],
    size: int,
    may_lean: bool = False,
) -> list[Caption]:
    """A label for each edge that has room, at the first of `shares` that is free.

    If none is, one that `may_lean` tries a little below and above, where it still covers its edge.
    """
    drops = (0, _LEAN * size, -_LEAN * size) if may_lean else (0,)
    centres = [along(paths, share) for share in shares]
    candidates = [np.add(points, (0, drop)).tolist() for drop in drops for points in centres]
    taken, labels = list(obstacles), []
    for at, (spot, text) in enumerate(wordings):
        rect = label_rect(text, size)
        for points in candidates:
            rect.moveCenter(QPointF(*points[at]))
            if not any(map(rect.intersects, taken)):
                taken.append(rect.adjusted(-1, -1, 1, 1))
                labels.append(Caption(spot, rect, text, size, True))
                break
    return labels
