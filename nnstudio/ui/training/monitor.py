"""How training is going: the epoch, its losses and accuracy, and the plot of all epochs."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QStackedWidget, QWidget

from nnstudio.document import learning, time_travel
from nnstudio.document.document import Document
from nnstudio.network.arrays import Array
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.theme import theme
from nnstudio.ui.training.charts import WeightCharts, loss_chart
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.history_tools import HistoryTools
from nnstudio.ui.training.loss_plot import LossPlot
from nnstudio.ui.training.pace import PacePicker
from nnstudio.ui.training.readout import Readout
from nnstudio.ui.training.traveller import Traveller
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip

_NUMBERS_EVERY_MS = 100  # scoring runs the network on many rows, and nobody reads faster
_CHART_EVERY_MS = 20
_SNAP_PIXELS = 6


class Monitor(QWidget):
    """`buttons` stand beside the epoch count."""

    def __init__(self, editor: Editor, controller: TrainingController, *buttons: Button) -> None:
        super().__init__()
        self._editor, self._controller = editor, controller
        self._weight_charts = WeightCharts()
        self._numbers_of: object = None  # the progress that the numbers were last taken from
        self.traveller = Traveller(editor, controller, self)
        self.tools = HistoryTools(editor, controller, self)
        self.plot = LossPlot(self.traveller)
        self.epoch = ElidedLabel(role="strong")
        self.epoch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.readout = Readout()
        self.failure = Label(role="error", wrap=True)
        self.outcome = ElidedLabel(role="muted")
        self.pace = PacePicker(controller)
        self.go_on_button = _small(
            "Go on here", "Make this epoch the present, to train or edit from it (Enter)"
        )
        self.return_button = _small("Return", "Back to the newest epoch (Esc)")
        self.menu_button = Button(icon_name="dots-horizontal", tip="Plot options", role="quiet")
        self.menu = QMenu(self.menu_button)
        self._hint = Label(role="muted", wrap=True)
        self._stage = QStackedWidget()
        self._present_controls = (self.pace, *buttons)
        self._numbers_due = Staggered(self._show_numbers, self, _NUMBERS_EVERY_MS)
        self._chart_due = Staggered(self._show_chart, self, _CHART_EVERY_MS)
        self._lay_out()
        self._connect()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        document, controller = self._editor.document, self._controller
        self._chart_due.request(may_lag=controller.running)
        self._show_state()
        is_same_epoch = document.progress is self._numbers_of
        self._numbers_due.request(may_lag=controller.running or is_same_epoch)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._show_numbers()

    def _lay_out(self) -> None:
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(12)
        self.outcome.setStyleSheet("QLabel { font-size: 11px; }")
        self._stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stage.setMinimumHeight(90)
        self._stage.addWidget(self._hint)
        self._stage.addWidget(self.plot)
        self.menu_button.setMenu(self.menu)
        self.menu_button.setFixedHeight(20)
        self.menu_button.setCursor(Qt.CursorShape.ArrowCursor)
        self.plot.setLayout(column(row(None, self.menu_button), None))
        visit_controls = (self.go_on_button, self.return_button)
        heading = row(self.epoch, *self._present_controls, *visit_controls, gap=0)
        heading.setStretch(0, 1)
        heading.addStrut(self.pace.sizeHint().height())
        layout = column(heading, self.readout, self.failure, gap=0)
        layout.setSpacing(2)
        layout.addWidget(self._stage, 1)
        layout.addWidget(self.outcome)
        self.setLayout(layout)
        self._show_state()

    def _connect(self) -> None:
        self.plot.pointed.connect(self._show_numbers)
        self.traveller.moved.connect(self._show_state)
        self.traveller.moved.connect(self._show_numbers)
        self.go_on_button.clicked.connect(self.traveller.go_on)
        self.return_button.clicked.connect(self.traveller.come_back)
        self.tools.changed.connect(self.refresh)
        self._editor.selection_changed.connect(self._follow_selection)
        theme.changed.connect(self._show_numbers)  # the plot's mark has a colour
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill_menu)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._guard_other_shape)

    def _follow_selection(self) -> None:
        if self.tools.plots_weights:
            self.refresh()

    def _guard_other_shape(self, _old: QWidget | None, new: QWidget | None) -> None:
        """Other views look parts up in the present network, which may lack those on show."""
        if new and self.traveller.in_another_shape and not self.isAncestorOf(new):
            self.traveller.come_back()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for command in (self.tools.log_scale, *self.tools.commands):
            why_not = command.why_not()
            action = self.menu.addAction(
                command.text if isinstance(command.text, str) else command.text()
            )
            action.setEnabled(why_not is None)
            action.setToolTip(tooltip(why_not or ""))
            action.setCheckable(command.checked is not None)
            action.setChecked(command.checked is not None and command.checked())
            action.triggered.connect(lambda _checked, run=command.run: run())

    def _show_chart(self) -> None:
        document = self._editor.document
        if parts := self.tools.parts_plotted:
            chart = self._weight_charts.of(document, parts)
        else:
            chart = loss_chart(document, self.tools.logarithmic)
        self.plot.show_chart(chart, self._controller.last_epoch or 0)
        self._stage.setCurrentWidget(self.plot if chart.lines else self._hint)
        if not chart.lines:
            self._hint.setText(_what_next(document))

    def _show_state(self) -> None:
        controller, visiting = self._controller, self.traveller.moment is not None
        for control in self._present_controls:
            control.setVisible(not visiting)
        for control in (self.go_on_button, self.return_button):
            control.setVisible(visiting)
        progress = self._editor.document.progress
        outcome = (
            controller.outcome if progress and progress.epoch and not controller.failure else ""
        )
        for label, text in ((self.failure, controller.failure), (self.outcome, outcome)):
            if text != label.text() or label.isVisibleTo(self) != bool(text):
                label.setText(text)
                label.setToolTip(tooltip(text))
                label.setVisible(bool(text))

    def _show_numbers(self) -> None:
        """The heading and the readout change together, so they are always of one epoch."""
        document, last = self._editor.document, self._controller.last_epoch
        progress = self._numbers_of = document.progress
        curve = progress.curve if progress else np.empty((0, 3))
        scored: Document | None = document
        pointed = self.plot.pointed_epoch
        epoch: float
        if moment := self.traveller.moment:
            epoch, train, test = moment.epoch, moment.train_loss, moment.test_loss
        elif pointed is not None and len(curve):
            epoch, train, test, scored = self._near(document, curve, pointed)
        else:
            epoch, train, test = curve[-1] if len(curve) else (0, math.nan, math.nan)
        if moment or (pointed is not None and len(curve)):
            self.epoch.setText(f"At epoch {epoch:,.0f}")
            self.plot.mark(int(epoch))
        else:
            longest = f"Epoch {last:,} of {last:,}" if last else ""
            fits = self.epoch.fontMetrics().horizontalAdvance(longest) <= self.epoch.width()
            self.epoch.setText(f"Epoch {epoch:,.0f}" + (f" of {last:,}" if last and fits else ""))
            self.plot.mark(None)
        running = self._controller.running
        if scored is None:
            self.readout.show_lost_epoch(document, (train, test))
        elif moment or pointed is not None or running or not len(curve):
            self.readout.show_epoch(scored, (train, test), may_lag=running)
        else:
            self.readout.show_present(document)

    def _near(
        self, document: Document, curve: Array, epoch: float
    ) -> tuple[float, float, float, Document | None]:
        """The epoch to report, its losses, and the document as it was then, if that is known."""
        x_of, moments = self.plot.x_of, time_travel.moments_of(document)
        epoch = min(epoch, curve[-1, 0])
        moment = min(moments, key=lambda each: abs(each.epoch - epoch), default=None)
        if moment and abs(x_of(moment.epoch) - x_of(epoch)) <= _SNAP_PIXELS:
            past = document.with_network(time_travel.network_at(document.network, moment))
            return moment.epoch, moment.train_loss, moment.test_loss, past
        at = np.abs(curve[:, 0] - epoch).argmin()
        epoch, train, test = curve[at]
        return epoch, train, test, document if at == len(curve) - 1 else None


def _small(text: str, tip: str) -> Button:
    button = Button(text, tip=tip)
    button.setStyleSheet("QPushButton { padding: 3px 6px; margin-left: 4px; }")
    return button


def _what_next(document: Document) -> str:
    if document.data is None:
        return "Choose a data set, then press Train."
    if problem := learning.misfit(document):
        return f"{problem} Press Train to fit the layers."
    return "Press Train, and the loss is plotted here. Drag along it to go back in time."
