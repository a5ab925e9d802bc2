"""Weight labels, placed along their edges so that none overlaps another."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from nnstudio.network.arrays import Array
from nnstudio.numerals import format_number
from nnstudio.ui.canvas.geometry import along
from nnstudio.ui.canvas.spots import FROZEN, Caption, Role, Spot
from nnstudio.ui.canvas.strands import Strand
from nnstudio.ui.text import text_width

# Shares of an edge's length. The middle comes late, because edges cross there.
NEAR_START = (0.27, 0.73, 0.5, 0.38, 0.62, 0.17, 0.83)
NEAR_END = tuple(1 - share for share in NEAR_START)
MIDDLE = (0.5, *NEAR_START)


def place_labels(
    strand: Strand,
    paths: Array,
    shares: Sequence[float],
    obstacles: Sequence[QRectF],
    size: int,
    decimals: int,
) -> list[Caption]:
    """A label for each edge that has room, at the first of `shares` that is free."""
    candidates = [along(paths, share).tolist() for share in shares]
    taken, labels = list(obstacles), []
    for at, weight in enumerate(strand.weights.tolist()):
        text = format_number(weight, decimals) + (FROZEN if strand.frozen[at] else "")
        rect = QRectF(0, 0, max(text_width(text, size, True), size) + 0.9 * size, 1.5 * size)
        for points in candidates:
            rect.moveCenter(QPointF(*points[at]))
            if not any(map(rect.intersects, taken)):
                taken.append(rect.adjusted(-1, -1, 1, 1))
                labels.append(Caption(Spot(Role.WEIGHT, strand.edge(at)), rect, text, size, True))
                break
    return labels
