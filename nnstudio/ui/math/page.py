"""Divides the panel between words, curve and matrices."""

from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QRectF

from nnstudio.document.document import Document
from nnstudio.explain.formula import as_text
from nnstudio.explain.linearity import linear_run
from nnstudio.explain.matrices import output_table
from nnstudio.explain.steps import conclusions
from nnstudio.explain.timeline import Phase
from nnstudio.explain.working import Working
from nnstudio.ui.math.boxes import Align, Box, Memory, text_line
from nnstudio.ui.math.content import Content
from nnstudio.ui.math.curve import Curve
from nnstudio.ui.math.grids import GridFit, fit_blocks
from nnstudio.ui.math.typesetting import (
    FOOT_HEIGHT,
    TITLE_HEIGHT,
    TITLE_SIZE,
    TextFit,
    fit_explanation,
)
from nnstudio.ui.theme import SPACE, TEXT_SIZE

_GUTTER = 5 * SPACE
_MATRIX_SHARE, _OUTPUT_SHARE, _COLLAPSE_SHARE = 0.6, 0.28, 0.36
_CURVE_WIDTH, _TALLEST_CURVE, _NARROWEST_GRID = 140, 180, 270
_WORDS_OF_ACTIVATION, _WORDS_OF_NEURON = 290, 420  # the room that they keep beside a curve
_NARROWEST_WORDS = 200  # the matrices give way before the arithmetic does
_INVITATION = "Press Play to watch the forward pass, or click a neuron to see its arithmetic."


@dataclass(frozen=True)
class Sheet:
    """Everything that is painted."""

    boxes: list[Box]
    curve: Curve | None = None


@dataclass(frozen=True)
class Fits:
    """What fitted in one `situation`: the same step of the same shape of network, at one size."""

    situation: object = None
    text: Memory[TextFit] = field(default_factory=Memory)
    grid: Memory[GridFit] = field(default_factory=Memory)


def arithmetic(
    working: Working, content: Content, area: QRectF, fits: Fits, *, with_results: bool
) -> Sheet:
    step, curve = content.step, None
    is_activation = step.phase is Phase.ACTIVATE and content.on_curve is not None
    share = _OUTPUT_SHARE if is_activation else _MATRIX_SHARE
    kept = area.width() - max(area.width() * share, _NARROWEST_GRID)
    right = area.adjusted(max(kept, _NARROWEST_WORDS + _GUTTER), 0, 0, 0)
    grid, words = fit_blocks(content.blocks, right, fits.grid), QRectF(area)
    if grid:
        words.setRight(min(box.rect.left() for box in grid) - _GUTTER)
    least = _WORDS_OF_ACTIVATION if is_activation else _WORDS_OF_NEURON
    if content.on_curve is not None and words.width() - _CURVE_WIDTH - _GUTTER >= least:
        height = min(area.height(), _TALLEST_CURVE)
        rect = QRectF(words.right() - _CURVE_WIDTH, area.top(), _CURVE_WIDTH, height)
        curve = Curve.of(working, step.layer, step.neuron, content.on_curve, rect)
        words.setRight(rect.left() - _GUTTER)
    text = fit_explanation(content.explain, words, fits.text, with_results=with_results)
    return Sheet([*text, *grid], curve)


def overview_text(document: Document) -> str:
    run = linear_run(document.network)
    return "\n".join(filter(None, (run.hint(document.names) if run else "", document.description)))


def overview_area(document: Document, area: QRectF) -> QRectF:
    """Where the title, `overview_text` and the foot go."""
    share = _COLLAPSE_SHARE if linear_run(document.network) else _OUTPUT_SHARE
    table = max(area.width() * share, min(_NARROWEST_GRID, area.width() / 2))
    return area.adjusted(0, 0, -table - _GUTTER, 0)


def overview(document: Document, working: Working | None, area: QRectF, fits: Fits) -> Sheet:
    words = overview_area(document, area)
    top = QRectF(words.left(), words.top(), words.width(), TITLE_HEIGHT)
    foot = QRectF(words.left(), words.bottom() - FOOT_HEIGHT, words.width(), FOOT_HEIGHT)
    if not overview_text(document):
        foot.moveTop(top.bottom() + SPACE)
    boxes = [
        text_line(document.title or "Forward pass", top, TITLE_SIZE, strong=True),
        text_line(document.names.what_is_missing() or _INVITATION, foot, TEXT_SIZE),
    ]
    if working is None or len(document.network.layers) < 2:
        return Sheet(boxes)
    right = QRectF(area)
    right.setLeft(words.right() + _GUTTER)
    if run := linear_run(document.network):
        return Sheet([*boxes, *fit_blocks(partial(run.blocks, working), right, fits.grid)])
    if working.predicted_class():
        right.adjust(0, 0, 0, -FOOT_HEIGHT - SPACE)
        below = QRectF(right.left(), right.bottom() + SPACE, right.width(), FOOT_HEIGHT)
        verdict = text_line(as_text(conclusions(working)[0]), below, TEXT_SIZE, strong=True)
        boxes.append(replace(verdict, align=Align.AlignRight))
    outputs = fit_blocks(lambda rows, _: output_table(working, rows), right, fits.grid)
    return Sheet([*boxes, *outputs])
