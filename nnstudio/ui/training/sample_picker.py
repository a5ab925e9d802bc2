"""Puts one row of the data on the canvas, and says whether the network gets it right."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnstudio.data.encoding import Encoding, class_indices
from nnstudio.data.table import Table
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, running
from nnstudio.network.arrays import Indices
from nnstudio.ui.editor import Editor
from nnstudio.ui.results.samples import sheet_rows, target_text
from nnstudio.ui.text import cut_to
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, ElidedLabel, restyle, row, tooltip
from nnstudio.ui.widgets.fields import NumberField


class _Answer(ElidedLabel):
    """Shows `brief` where its text does not fit."""

    brief = ""

    def shown_text(self) -> str:
        metrics, width = self.fontMetrics(), self.contentsRect().width()
        text = self.text() if metrics.horizontalAdvance(self.text()) <= width else self.brief
        return cut_to(width, text, metrics)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown_text())


class SamplePicker(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._row = -1  # the last one picked, which tells equal rows apart
        self._numbers: Sequence[int] | Indices = ()
        self.back = self._arrow("chevron-left", "Previous sample", -1)
        self.forward = self._arrow("chevron-right", "Next sample", 1)
        self.number = NumberField("Sample", whole=True)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setPlaceholderText("–")
        self.number.committed.connect(self._type)
        self.answer = _Answer()
        layout = row(self.back, self.number, self.forward, gap=0)
        layout.addSpacing(SPACE)
        layout.addWidget(self.answer, 1)
        self.setLayout(layout)

    def refresh(self, document: Document) -> None:
        problem = _why_no_samples(document)
        self.setEnabled(problem is None)
        self.setToolTip(tooltip(problem or "Put a row of the data on the canvas"))
        if document.data and not problem:
            self._numbers = sheet_rows(document.data)
            table, encoding = document.data.table, feeding.encoding_in_use(document)
            rows = table.rows_holding(encoding.input_columns, document.current_case)
            if len(rows):
                self._row = self._row if self._row in rows else int(rows[0])
                self._show_number(self._numbers[self._row] + 1)
                self._judge(document, table, encoding)
                return
        self._show_number(None)
        self._show_answer("", "")

    def _judge(self, document: Document, table: Table, encoding: Encoding) -> None:
        target = target_text(table, self._row, document.decimals)
        if not (encoding.classes and document.current_trace) or document.veil.hides_any():
            self._show_answer(target, f"The data says {target}.")
            return
        picked = class_indices(document.current_trace.a[-1])[0]
        truth = {name: table.columns[name][[self._row]] for name in table.targets}
        tip = f"The data says {target}. The network says {encoding.classes[picked]}."
        mistake = f"{target}, taken for {encoding.classes[picked]}"
        if picked == class_indices(encoding.encode_targets(truth))[0]:
            self._show_answer(f"✓ {target}", tip)
        elif running.can_reset(document):
            self._show_answer(mistake, tip, brief=f"✗ {target}", role="error")
        else:  # before any training, a wrong answer is no cause for alarm
            self._show_answer(mistake, tip, brief=target)

    def _show_number(self, number: int | None) -> None:
        self.number.show_value(number)
        # Wide enough for the last sample, so that the arrow beside it stays under the pointer.
        widest = str(self._numbers[-1] + 1) if len(self._numbers) else ""
        digits = self.number.fontMetrics().horizontalAdvance("0" * len(widest))
        self.number.setFixedWidth(max(10 * SPACE, digits + 5 * SPACE))

    def _show_answer(self, text: str, tip: str, *, brief: str = "", role: str = "") -> None:
        self.answer.brief = brief or text
        self.answer.setText(text)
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
        self._editor.apply("Pick sample", lambda old: feeding.with_sample(old, index), group=self)
        self.refresh(self._editor.document)


def _why_no_samples(document: Document) -> str | None:
    data = document.data
    if data is None:
        return "Choose a data set first"
    if len(data.table):
        return feeding.misfit(document)
    if data.own:
        return feeding.misfit(document) or "The table has no row with a target"
    return "Paint some points first"
