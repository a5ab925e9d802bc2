"""Drawing edges in a few batches, by sign and size."""

from collections.abc import Sequence

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnstudio.network.arrays import Array
from nnstudio.ui.canvas.strands import Strand
from nnstudio.ui.theme import Colours, mix, translucent

_LEVELS = 6
_MOST_WIDE_LINES = 400  # wide lines cost four times as much to draw as hairlines
_MOST_BOLD_LINES = 100  # more, and they merge into a blot


def draw_strands(
    painter: QPainter,
    strands: Sequence[Strand],
    paths: Sequence[Array],
    colours: Colours,
    scale: float,
    *,
    bold: bool = False,
) -> None:
    """Blue is positive, orange negative and dashed zero. Width, or else opacity, is size."""
    if not strands:
        return
    segments = np.concatenate([as_segments(each) for each in paths])
    pieces = np.repeat([each.shape[1] - 1 for each in paths], [len(each) for each in paths])
    strength = np.concatenate([each.strength for each in strands]).repeat(pieces)
    frozen = np.concatenate([each.frozen for each in strands]).repeat(pieces)
    levels = np.sign(strength) * np.ceil(np.abs(strength) * _LEVELS)
    is_hidden = np.isnan(levels)
    draw_segments(painter, segments[is_hidden], line_pen(colours.accent, 2))
    count = sum(map(len, strands))
    has_frozen = frozen.any()
    for level in sorted(set(levels[~is_hidden].tolist()), key=lambda each: (abs(each), each)):
        size = abs(level) / _LEVELS
        colour = colours.of_sign(level)
        if count > (_MOST_BOLD_LINES if bold else _MOST_WIDE_LINES):
            opacity = 0.25 + 0.6 * size if bold else 0.08 + 0.5 * size * size
            pen = QPen(translucent(colour, opacity), 0)
        elif level == 0:
            pen = QPen(translucent(colour, 0.9 if bold else 0.4), 1, Qt.PenStyle.DashLine)
        else:
            width = max(1.0, (0.6 + (4.2 if count < 60 else 2.4) * size) * min(scale, 1.6))
            pen = line_pen(translucent(colour, 1 if bold else 0.42 + 0.3 * size), width)
        chosen = levels == level
        draw_segments(painter, segments[chosen & ~frozen], pen)
        if has_frozen:
            draw_segments(painter, segments[chosen & frozen], frozen_pen(pen, colours))


def frozen_pen(pen: QPen, colours: Colours) -> QPen:
    """Frozen edges are greyed and, where they are wide enough, broken into blocks like ice."""
    frozen = QPen(pen)
    frozen.setColor(translucent(mix(pen.color(), colours.muted, 0.55), pen.color().alphaF()))
    if width := pen.widthF():
        frozen.setDashPattern([11 / width, 2.5 / width, 2 / width, 2.5 / width])
    return frozen


def line_pen(colour: QColor, width: float) -> QPen:
    # Flat caps, or the joints of a translucent curve would show as beads.
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def as_segments(paths: Array) -> Array:
    """Polylines as rows of (x₁, y₁, x₂, y₂)."""
    return np.concatenate([paths[:, :-1], paths[:, 1:]], axis=2).reshape(-1, 4)


def draw_segments(painter: QPainter, segments: Array, pen: QPen) -> None:
    if len(segments):
        lines = PrimitiveArray(QLineF, 4)  # lets Qt read NumPy's memory, with no object per line
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())
