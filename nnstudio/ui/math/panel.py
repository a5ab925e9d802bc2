"""The Math panel: the current step or the selected neuron, or else the document at a glance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from nnstudio.explain.matrices import input_table, layer_product, output_table
from nnstudio.explain.steps import Explanation, Room, conclusion, explain_neuron, explain_step
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working
from nnstudio.network.parts import Bias, Edge, Neuron
from nnstudio.ui.editor import Editor
from nnstudio.ui.math.boxes import Box, text_line
from nnstudio.ui.math.grids import fit_blocks
from nnstudio.ui.math.typesetting import FOOT_HEIGHT, TITLE_HEIGHT, fit_explanation
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE, TEXT_SIZE, theme
from nnstudio.ui.widgets.basics import Label, magnify_text
from nnstudio.ui.widgets.focus import FocusRing

_GUTTER = 5 * SPACE
_WIDEST = 1100  # beyond this, the formula and its matrix would drift apart
_MATRIX_SHARE, _OUTPUT_SHARE = 0.6, 0.28
_INVITATION = "Press Play to watch the forward pass, or click a neuron to see its arithmetic."


class MathPanel(QWidget):
    def __init__(self, editor: Editor, stepper: Stepper, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._editor, self._stepper = editor, stepper
        self._boxes: list[Box] | None = None
        self._magnification = 1.0
        self.setAccessibleName("Math")
        self.setMinimumSize(360, 130)
        self.description = Label(wrap=True)
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroller = QScrollArea(self)
        self._scroller.setWidget(self.description)
        self._scroller.setWidgetResizable(True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setAccessibleName("Description")
        FocusRing(self._scroller)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for signal in (editor.changed, editor.selection_changed, stepper.changed, theme.changed):
            signal.connect(self._invalidate)
        self._invalidate()

    @property
    def boxes(self) -> list[Box]:
        """Everything that is painted. It is laid out on demand, so a hidden panel costs nothing."""
        if self._boxes is None:
            self._boxes = self._lay_out()
        return self._boxes

    def magnify(self, factor: float) -> None:
        """Paint larger. `boxes` keep their units, in an area that is so much smaller."""
        self._magnification = factor
        magnify_text(self.description, factor)
        self._place_description()
        self._invalidate()

    def sizeHint(self) -> QSize:
        return QSize(800, 170)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_description()
        self._boxes = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self._magnification, self._magnification)
            for box in self.boxes:
                box.paint(painter)

    def _place_description(self) -> None:
        words = self._overview_area().adjusted(0, TITLE_HEIGHT + SPACE, 0, -FOOT_HEIGHT - SPACE)
        factor = self._magnification
        self._scroller.setGeometry(QRectF(words.topLeft() * factor, words.size() * factor).toRect())

    def _invalidate(self) -> None:
        self._boxes = None
        self.description.setText(self._editor.document.description)
        is_at_rest = self._stepper.step is None and self._selected_neuron() is None
        self._scroller.setVisible(is_at_rest and bool(self.description.text()))
        self.update()

    def _selected_neuron(self) -> Neuron | None:
        """The neuron in whose arithmetic the selection appears."""
        match self._editor.selection:
            case [Neuron(layer, index) | Bias(layer, index)]:
                return Neuron(layer, index)
            case [Edge() as edge]:
                return edge.end
        return None

    def _area(self) -> QRectF:
        area = QRectF(QPointF(), QSizeF(self.size()) / self._magnification)
        area.adjust(4 * SPACE, 2 * SPACE, -4 * SPACE, -2 * SPACE)
        area.setWidth(min(area.width(), _WIDEST))
        return area

    def _overview_area(self) -> QRectF:
        area = self._area()
        return area.adjusted(0, 0, -area.width() * _OUTPUT_SHARE - _GUTTER, 0)

    def _lay_out(self) -> list[Box]:
        document, stepper = self._editor.document, self._stepper
        trace = document.current_trace
        if trace is None:
            return self._overview(None)
        working = Working(
            trace, document.names, document.decimals, document.encoding, document.current_case
        )
        if step := stepper.step:
            following = stepper.timeline.after(stepper.position)
            return self._arithmetic(working, step, partial(explain_step, working, step, following))
        if neuron := self._selected_neuron():
            step = Step(Phase.SUM if neuron.layer else Phase.INPUT, neuron.layer, neuron.index)
            return self._arithmetic(working, step, partial(explain_neuron, working, neuron))
        return self._overview(working if stepper.count else None)

    def _arithmetic(
        self, working: Working, step: Step, explain: Callable[[Room], Explanation]
    ) -> list[Box]:
        area = self._area()
        right = area.adjusted(area.width() * (1 - _MATRIX_SHARE), 0, 0, 0)
        if step.phase is Phase.INPUT:
            grid = fit_blocks(lambda rows, _: input_table(working, step.neuron, rows), right)
        else:
            known = self._stepper.known(step.layer)
            grid = fit_blocks(partial(layer_product, working, step, known), right)
        if grid:
            area.setRight(grid[0].rect.left() - _GUTTER)
        return [*fit_explanation(explain, area, with_results=self._stepper.travel == 1), *grid]

    def _overview(self, working: Working | None) -> list[Box]:
        document, words = self._editor.document, self._overview_area()
        top = QRectF(words.left(), words.top(), words.width(), TITLE_HEIGHT)
        foot = QRectF(words.left(), words.bottom() - FOOT_HEIGHT, words.width(), FOOT_HEIGHT)
        if not document.description:
            foot.moveTop(top.bottom() + SPACE)
        boxes = [
            text_line(document.title or "Forward pass", top, 14, strong=True),
            text_line(document.names.what_is_missing() or _INVITATION, foot, TEXT_SIZE),
        ]
        if working is None:
            return boxes
        right = self._area()
        right.setLeft(words.right() + _GUTTER)
        if working.predicted_class():
            right.adjust(0, 0, 0, -FOOT_HEIGHT - SPACE)
            below = QRectF(right.left(), right.bottom() + SPACE, right.width(), FOOT_HEIGHT)
            verdict = text_line(conclusion(working), below, TEXT_SIZE, strong=True)
            boxes.append(replace(verdict, align=Qt.AlignmentFlag.AlignRight))
        return [*boxes, *fit_blocks(lambda rows, _: output_table(working, rows), right)]
