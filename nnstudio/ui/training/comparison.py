"""All runs side by side: a large plot, a row of results each, and a way to bring one back."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLayout, QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import time_travel
from nnstudio.errors import StudioError
from nnstudio.ui.pacing import Newest
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.training.charts import loss_chart, needs_log_scale, run_colour, scaling_note
from nnstudio.ui.training.loss_plot import LossPlot
from nnstudio.ui.training.readout import loss_column, score_text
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
        self._add_rows()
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
        if warning := time_travel.left_out_warning(self._document):
            layout.insertWidget(2, Label(warning, "error", wrap=True))
        self.setLayout(layout)

    def _add_rows(self) -> None:
        """In the order in which the runs began, whichever is the present one."""
        document = self._document
        tags, names = time_travel.tags_of(document), time_travel.run_names(document)
        ends = [run.curve[-1].tolist() for run in time_travel.runs_of(document)]
        train, test = (loss_column([end[place] for end in ends]) for place in (1, 2))
        for line, at in enumerate(sorted(range(len(tags)), key=lambda at: tags[at].number), 1):
            self._grid.addLayout(self._heading(names[at], run_colour(tags[at])), line, 0)
            score = Label(_NONE)
            texts = f"{ends[at][0]:,.0f}", train[at] or _NONE, test[at] or _NONE
            for place, cell in enumerate((*map(Label, texts), score), 1):
                self._grid.addWidget(cell, line, place, Qt.AlignmentFlag.AlignRight)
            way_back = self._way_back(at, names[at], score)
            self._grid.addWidget(way_back, line, len(_HEADINGS) + 1, Qt.AlignmentFlag.AlignLeft)
        width = max((button.sizeHint().width() for button in self.buttons.values()), default=0)
        for button in self.buttons.values():
            button.setMinimumWidth(width)

    @staticmethod
    def _heading(name: str, colour: str) -> QLayout:
        swatch, title = Label("━"), ElidedLabel(name)
        swatch.setStyleSheet(f"QLabel {{ color: {getattr(theme.colours, colour).name()}; }}")
        title.setToolTip(tooltip(name))
        heading = row(swatch, title)
        heading.setStretch(1, 1)
        return heading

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
        """The rows are the legend."""
        chart = replace(self._chart, legend=(), logarithmic=self.log_scale.isChecked())
        self.plot.show_chart(chart, 0)

    def _score_next(self) -> None:
        if self._unscored:
            work = partial(score_text, self._unscored[0][1], in_column=True)
            self._scoring.request(work, may_lag=False)

    def _write_score(self, score: tuple[str, str]) -> None:
        label, _ = self._unscored.pop(0)
        text, tip = score
        label.setText(text or _NONE)
        label.setToolTip(tooltip(tip))
        self._score_next()
