"""Puts one row of the data on the canvas, and says whether the network gets it right."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.data.encoding import class_indices
from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.network.arrays import Indices
from nnstudio.numerals import format_number
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import SPACE, font
from nnstudio.ui.widgets.basics import Button, ElidedLabel, restyle, row, tooltip
from nnstudio.ui.widgets.fields import NumberField

_MOST_TARGETS = 8  # more could not be read on one line
_SMALL_TEXT = 10


class _Answer(ElidedLabel):
    """A mistake that does not fit on one line takes two smaller ones."""

    def paintEvent(self, event: QPaintEvent) -> None:
        area, (actual, taken, answer) = self.contentsRect(), self.text().rpartition(" taken for ")
        if not taken or self.fontMetrics().horizontalAdvance(self.text()) <= area.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setFont(font(_SMALL_TEXT))
            lines = (
                painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
                for line in (actual, taken.lstrip() + answer)
            )
            painter.drawText(area, self.alignment(), "\n".join(lines))


class SamplePicker(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._row = -1  # the last one picked, which tells equal rows apart
        self._numbers: Sequence[int] | Indices = ()  # each sample's row in the Data tab, from 0
        self.back = self._arrow("chevron-left", "Previous sample", -1)
        self.forward = self._arrow("chevron-right", "Next sample", 1)
        self.number = NumberField("Sample", whole=True)
        self.number.setFixedWidth(10 * SPACE)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setPlaceholderText("–")
        self.number.committed.connect(self._type)
        self.answer = _Answer()
        layout = row(self.back, self.number, self.forward, gap=0)
        layout.addWidget(self.answer, 1)
        self.setLayout(layout)

    def refresh(self, document: Document) -> None:
        problem = learning.misfit(document) if document.data else "Choose a data set first"
        if document.data and not len(document.data.table):
            no_rows = problem or "The table has no row with a target"
            problem = no_rows if document.data.own else "Paint some points first"
        self.setEnabled(problem is None)
        self.setToolTip(tooltip(problem or "Put a row of the data on the canvas"))
        if problem or document.data is None:
            self._show(None, "", "")
            return
        table, encoding = document.data.table, learning.encoding_in_use(document)
        own = document.data.own
        self._numbers = own.kept_rows if own else range(len(table))
        rows = table.rows_holding(encoding.input_columns, document.current_case)
        if not len(rows):
            self._show(None, "", "")
            return
        self._row = self._row if self._row in rows else int(rows[0])
        shown = (table.label_column,) if table.label_column else table.targets[:_MOST_TARGETS]
        target = ", ".join(
            cell if isinstance(cell, str) else format_number(cell, document.decimals)
            for cell in table.row(self._row, shown)
        )
        if not (encoding.classes and document.current_trace) or document.veil.hides_any():
            self._show(self._row, target, f"The data says {target}.")
            return
        picked = class_indices(document.current_trace.a[-1])[0]
        answer = encoding.classes[picked]
        truth = {name: table.columns[name][[self._row]] for name in table.targets}
        wanted = class_indices(encoding.encode_targets(truth))[0]
        tip = f"The data says {target}. The network says {answer}."
        # Before any training, a wrong answer is no cause for alarm.
        role = "error" if picked != wanted and document.progress else ""
        text = f"✓ {target}" if picked == wanted else f"{target}, taken for {answer}"
        self._show(self._row, text, tip, role)

    def _show(self, index: int | None, answer: str, tip: str, role: str = "") -> None:
        self.number.show_value(None if index is None else self._numbers[index] + 1)
        digits = self.number.fontMetrics().horizontalAdvance(self.number.text())
        self.number.setFixedWidth(max(10 * SPACE, digits + 6 * SPACE))
        self.answer.setText(answer)
        self.answer.setToolTip(tooltip(tip))
        restyle(self.answer, "role", role)

    def _arrow(self, icon_name: str, tip: str, by: int) -> Button:
        def move() -> None:
            if self._has_samples():
                self._pick((self._row + by) % len(self._numbers) if self._row >= 0 else 0)

        button = Button(on_click=move, icon_name=icon_name, tip=tip, role="quiet")
        button.setFixedWidth(5 * SPACE)
        button.setAutoRepeat(True)
        return button

    def _has_samples(self) -> bool:
        self.refresh(self._editor.document)  # what is on show may lag behind an edit
        return self.isEnabled()

    def _type(self, number: int) -> None:
        if not self._has_samples():
            return
        last = self._numbers[-1] + 1
        if number - 1 in self._numbers:
            self._pick(bisect_left(self._numbers, number - 1))
        elif 1 <= number <= last:
            self._editor.refused.emit(f"Row {number:,} is set aside, because it has no target.")
        else:
            self._editor.refused.emit(f"The samples are numbered 1 to {last:,}.")

    def _pick(self, index: int) -> None:
        self._row = index
        self._editor.apply("Pick sample", lambda old: learning.with_sample(old, index), group=self)
        self.refresh(self._editor.document)
