"""All runs side by side: a large plot, a row of results each, and a way to bring one back."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import time_travel
from nnstudio.errors import StudioError
from nnstudio.training.runs import Run, name_runs
from nnstudio.ui.pacing import Newest
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.training.charts import loss_chart, needs_log_scale, scaling_note
from nnstudio.ui.training.loss_plot import LossPlot
from nnstudio.ui.training.readout import loss_text, score_text
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip

_HEADINGS = ("Epochs", "Train loss", "Test loss", "Score")
_NONE = "–"


class Comparison(QDialog):
    """Afterwards, `chosen` has the place and the name of the run to bring back, if there is one."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.chosen: tuple[int, str] | None = None
        self.plot = LossPlot()
        self.log_scale = QCheckBox("Logarithmic loss")
        self.buttons: dict[int, Button] = {}
        self._document = document
        self._grid = QGridLayout()
        self._unscored: list[tuple[Label, Document]] = []
        self._scoring = Newest(self)
        self._scoring.done.connect(self._write_score)
        self.finished.connect(self._scoring.cancel)
        runs = time_travel.runs_of(document)
        self._chart = loss_chart(document, needs_log_scale(runs))
        self.log_scale.setChecked(self._chart.logarithmic)
        self.log_scale.toggled.connect(self._show_chart)
        self._lay_out()
        names = name_runs([run.recipe for run in runs])
        for at, (run, name) in enumerate(zip(runs, names, strict=True)):
            self._add_row(at, run, name)
        self._show_chart()
        self._score_next()

    def _lay_out(self) -> None:
        self.setWindowTitle("Compare runs")
        self.resize(900, 600)
        self.plot.setMinimumHeight(200)
        self._grid.setHorizontalSpacing(5 * SPACE)
        self._grid.setColumnStretch(0, 1)
        self._grid.addWidget(Label("Run", "muted"), 0, 0)
        for at, heading in enumerate(_HEADINGS, 1):
            self._grid.addWidget(Label(heading, "muted"), 0, at, Qt.AlignmentFlag.AlignRight)
        note = Label(scaling_note(self._document), "muted", wrap=True)
        foot = row(self.log_scale, note, Button("Close", self.reject), gap=4)
        foot.setStretch(1, 1)
        layout = column(self.plot, self._grid, foot, gap=3, margin=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _add_row(self, at: int, run: Run, name: str) -> None:
        colour = self._chart.legend[at][0] if self._chart.legend else "accent"
        swatch, title = Label("━"), ElidedLabel(name)
        swatch.setStyleSheet(f"QLabel {{ color: {getattr(theme.colours, colour).name()}; }}")
        title.setToolTip(tooltip(name))
        heading = row(swatch, title)
        heading.setStretch(1, 1)
        self._grid.addLayout(heading, at + 1, 0)
        epoch, *losses = run.curve[-1].tolist()
        texts = [f"{epoch:,.0f}", *(_NONE if math.isnan(v) else loss_text(v) for v in losses)]
        score = Label(_NONE)
        for place, cell in enumerate((*map(Label, texts), score), 1):
            self._grid.addWidget(cell, at + 1, place, Qt.AlignmentFlag.AlignRight)
        self._grid.addWidget(self._way_back(at, name, score), at + 1, len(_HEADINGS) + 1)

    def _way_back(self, at: int, name: str, score: Label) -> QWidget:
        """A button, or why there is none. A network that can come back can also be scored."""
        try:
            self._unscored.append((score, time_travel.with_run(self._document, at)))
        except StudioError as error:
            return Label(str(error), "muted")
        score.setText("…")
        in_use = time_travel.is_in_use(self._document, at)
        text = "In use" if in_use else "Use this network"
        button = self.buttons[at] = Button(text, partial(self._choose, at, name))
        button.setAccessibleName(f"{text}: {name}")
        button.setEnabled(not in_use)
        return button

    def _choose(self, at: int, name: str) -> None:
        self.chosen = at, name
        self.accept()

    def _show_chart(self) -> None:
        """The rows are the legend, so the present run has one colour like the others."""
        lines = self._chart.lines
        if self._chart.legend:
            lines = tuple(replace(line, colour="accent") for line in lines)
        chart = replace(self._chart, lines=lines, legend=(), logarithmic=self.log_scale.isChecked())
        self.plot.show_chart(chart, 0)

    def _score_next(self) -> None:
        if self._unscored:
            self._scoring.request(partial(score_text, self._unscored[0][1]), may_lag=False)

    def _write_score(self, score: tuple[str, str]) -> None:
        label, _ = self._unscored.pop(0)
        text, tip = score
        label.setText(text or _NONE)
        label.setToolTip(tooltip(tip))
        self._score_next()
