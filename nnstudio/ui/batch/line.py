"""The matrices side by side, with their symbols above and the signs between them."""

from collections.abc import Container
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QScrollBar, QWidget

from nnstudio.ui.batch.flow import Flow, Matrix, Role
from nnstudio.ui.batch.table import SCROLL_BAR, SPACINGS, FlowTable, Spacing
from nnstudio.ui.editor import Editor
from nnstudio.ui.text import text_width
from nnstudio.ui.theme import TEXT_SIZE, theme
from nnstudio.ui.widgets.basics import Label, column, row

_TITLE_HEIGHT = 19
_USUAL_TERMS = 5  # of a layer with a bias and no skip connection


class _Slot(NamedTuple):
    sign: Label
    box: QWidget
    title: QLabel
    table: FlowTable


class MatrixLine(QScrollArea):
    picked = Signal(int)
    removal_asked = Signal()
    paste_asked = Signal()
    data_asked = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._slots: list[_Slot] = []  # reused, as tables are slow to make
        self.tables: list[FlowTable] = []
        self._is_scrolling = False
        self._spacing = SPACINGS[-1]
        self._fitted_to: object = None
        self._layout = row(gap=0)
        self._layout.addStretch(0)
        content = QWidget()
        content.setLayout(self._layout)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_flow(self, flow: Flow, picked: Container[int]) -> None:
        for term in flow.terms[len(self._slots) :]:
            self._add_slot(term.matrix)
        while len(self._slots) > max(len(flow.terms), _USUAL_TERMS):
            slot = self._slots.pop()
            for spare in (slot.sign, slot.box):
                spare.hide()
                spare.deleteLater()
        is_input = flow.terms[-1].matrix.layer == 0
        for at, (sign, matrix) in enumerate(flow.terms):
            slot = self._slots[at]
            slot.sign.setText(sign.replace("·", "•"))
            size = f"<span style='color:{theme.colours.muted.name()}'>{matrix.size}</span>"
            slot.title.setText(f"<b>{matrix.symbol}</b>&nbsp; {size}")
            row_titles = is_input or at == 0 or sign == "·"
            slot.table.show_matrix(matrix, picked, in_full=is_input, row_titles=row_titles)
        for at, slot in enumerate(self._slots):
            slot.box.setVisible(at < len(flow.terms))
            slot.sign.setVisible(at < len(flow.terms) and bool(slot.sign.text()))
        self.tables = [slot.table for slot in self._slots[: len(flow.terms)]]
        self._fit()

    def reveal_sample(self, sample: int) -> None:
        """Put the cursor on a sample's first value, ready for typing."""
        for table in self.tables:
            if table.matrix.role is Role.CASES:
                table.setFocus()
                table.go_to_sample(sample)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """As large as fits. While only the numbers change it never grows, or it would flicker."""
        subject = self.size(), [table.matrix.shape for table in self.tables]
        start = SPACINGS.index(self._spacing) if subject == self._fitted_to else 0
        spacing = next(filter(self._fits, SPACINGS[start:-1]), SPACINGS[-1])
        self._spacing, self._fitted_to = spacing, subject
        for sign, box, title, table in self._slots[: len(self.tables)]:
            table.fit(spacing)
            _letter(sign, max(spacing.text_size, TEXT_SIZE))
            line = sign.fontMetrics().lineSpacing()
            above = _TITLE_HEIGHT + (3 * spacing.row_height - line) // 2  # at the first row
            before, after = spacing.padding // 4, spacing.padding // 4 + 1
            sign.setContentsMargins(before, above - line * sign.text().count("\n"), after, 0)
            box.setMaximumWidth(max(table.maximumWidth(), title.sizeHint().width()))
            self._layout.setStretchFactor(box, table.needed_width)

    def _fits(self, spacing: Spacing) -> bool:
        width = 0.0
        for sign, _, title, table in self._slots[: len(self.tables)]:
            size = table.size_with(spacing)
            width += max(size.width() + SCROLL_BAR, title.sizeHint().width())
            widest_line = sign.text().partition("\n")[0]
            width += text_width(widest_line, spacing.text_size, True) + spacing.padding
            can_be_lower = spacing.row_height > SPACINGS[-1].row_height
            is_too_tall = can_be_lower and _TITLE_HEIGHT + size.height() > self.height()
            if is_too_tall or width > self.width():
                return False
        return True

    def _add_slot(self, matrix: Matrix) -> None:
        sign, box, title = Label(role="strong"), QWidget(), QLabel()
        table = FlowTable(self._editor, matrix)
        sign.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        title.setTextFormat(Qt.TextFormat.RichText)
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        title.setFixedHeight(_TITLE_HEIGHT)
        stack = column(title, table, gap=0)
        stack.setStretchFactor(table, 1)
        stack.addStretch(0)
        box.setLayout(stack)
        self._layout.insertWidget(self._layout.count() - 1, sign)
        self._layout.insertWidget(self._layout.count() - 1, box)  # the blank end comes last
        table.picked.connect(self.picked)
        table.removal_asked.connect(self.removal_asked)
        table.paste_asked.connect(self.paste_asked)
        table.data_asked.connect(self.data_asked)
        for bar in table.scroll_bars:
            bar.valueChanged.connect(partial(self._keep_abreast, table, bar))
        self._slots.append(_Slot(sign, box, title, table))

    def _keep_abreast(self, moved: FlowTable, bar: QScrollBar, position: int) -> None:
        """Matrices that run over the same samples, or the same neurons, scroll together."""
        if self._is_scrolling:
            return
        self._is_scrolling = True
        axis = _axes(moved.matrix)[moved.scroll_bars.index(bar)]
        for table in self.tables:
            for other_axis, other in zip(_axes(table.matrix), table.scroll_bars, strict=True):
                if other_axis == axis:
                    other.setValue(position)
        self._is_scrolling = False


def _letter(label: QLabel, size: int) -> None:
    if (sheet := f"font-size: {size}px") != label.styleSheet():  # restyling is slow
        label.setStyleSheet(sheet)
        label.ensurePolished()


def _axes(matrix: Matrix) -> tuple[object, object]:
    """What each of a table's `scroll_bars` runs over: the samples, or a layer's neurons."""
    if matrix.has_samples:
        return "samples", matrix.layer
    return matrix.source if matrix.role is Role.WEIGHTS else None, matrix.layer
