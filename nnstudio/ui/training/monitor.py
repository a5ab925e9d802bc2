"""How training is going: the epoch, its losses and accuracy, and the plot of all epochs."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QStackedWidget, QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, time_travel
from nnstudio.network.arrays import Array
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.training.charts import WeightCharts, loss_chart
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.loss_plot import LossPlot
from nnstudio.ui.training.plot_tools import PlotTools
from nnstudio.ui.training.readout import Losses, Readout
from nnstudio.ui.training.traveller import Traveller
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, restyle, row

_NUMBERS_EVERY_MS = 100  # scoring runs the network on many rows, and nobody reads faster
_CHART_EVERY_MS = 20
_SNAP_PIXELS = 6


class _Epoch(NamedTuple):
    number: int
    losses: Losses
    document: Document | None  # with the weights of that epoch, if they were kept


class Monitor(QWidget):
    """Until there is a run, it only says what to do. `buttons` stand beside the epoch count."""

    def __init__(self, editor: Editor, controller: TrainingController, buttons: QWidget) -> None:
        super().__init__()
        self._editor, self._controller, self._buttons = editor, controller, buttons
        self._weight_charts = WeightCharts()
        self._numbers_of: object = None  # the progress that the numbers were last taken from
        self.traveller = Traveller(editor, controller, self)
        self.tools = PlotTools(editor, self)
        self.plot = LossPlot(self.traveller, compact=True)
        self.epoch = ElidedLabel(role="strong")
        self.readout = Readout()
        self.outcome = Label(wrap=True)
        self.go_on_button = _small(
            "Go on here", "Make this epoch the present, to train or edit from it (Enter)"
        )
        self.return_button = _small("Return", "Back to the newest epoch (Esc)")
        self.menu_button = Button(
            icon_name="dots-horizontal", tip="Pace, plot and runs", role="quiet"
        )
        self.menu = QMenu(self.menu_button)  # the window fills it
        self._hint = Label(role="muted", wrap=True)
        self._run_page = QWidget()
        self._pages = QStackedWidget()
        self._numbers_due = Staggered(self._show_numbers, self, _NUMBERS_EVERY_MS)
        self._chart_due = Staggered(self._show_chart, self, _CHART_EVERY_MS)
        self._lay_out()
        self._connect()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        document, controller = self._editor.document, self._controller
        self._show_state()
        if not (controller.active or time_travel.runs_of(document)):
            self._hint.setText(_what_next(document))
            self._pages.setCurrentWidget(self._hint)
            return
        was_on_show = self._run_page.isVisible()
        self._pages.setCurrentWidget(self._run_page)
        is_same_epoch = document.progress is self._numbers_of
        self._chart_due.request(may_lag=was_on_show and controller.running)
        self._numbers_due.request(may_lag=was_on_show and (controller.running or is_same_epoch))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._show_numbers()

    def _lay_out(self) -> None:
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(3 * SPACE)
        self.outcome.setStyleSheet("QLabel { font-size: 11px; }")
        self.epoch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.menu_button.setMenu(self.menu)
        self.menu_button.setFixedWidth(7 * SPACE)
        controls = (self._buttons, self.go_on_button, self.return_button, self.menu_button)
        heading = row(self.epoch, *controls, gap=0)
        heading.setStretch(0, 1)
        heading.addStrut(7 * SPACE)  # the plot stays put when the buttons change
        page = column(heading, self.readout, self.plot, gap=1)
        page.setStretchFactor(self.plot, 1)
        self._run_page.setLayout(page)
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumHeight(32 * SPACE)
        self._pages.addWidget(self._hint)
        self._pages.addWidget(self._run_page)
        whole = column(self._pages, self.outcome, gap=1)
        whole.setStretchFactor(self._pages, 1)
        self.setLayout(whole)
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

    def _show_chart(self) -> None:
        document = self._editor.document
        if parts := self.tools.parts_plotted:
            chart = self._weight_charts.of(document, parts)
        else:
            chart = loss_chart(document, self.tools.logarithmic)
        self.plot.show_chart(chart, self._controller.last_epoch or 0)

    def _show_state(self) -> None:
        controller, visiting = self._controller, self.traveller.moment is not None
        self._buttons.setVisible(not visiting)
        self.go_on_button.setVisible(visiting)
        self.return_button.setVisible(visiting)
        progress = self._editor.document.progress
        outcome = controller.outcome if progress and progress.epoch else controller.failure
        self.outcome.setText(outcome)
        self.outcome.setVisible(bool(outcome))
        restyle(self.outcome, "role", "error" if controller.failure else "muted")

    def _show_numbers(self) -> None:
        """The heading and the readout change together, so that they are of one epoch."""
        if not self._run_page.isVisible():
            return
        document, running = self._editor.document, self._controller.running
        progress = self._numbers_of = document.progress
        curve = progress.curve if progress else np.empty((0, 3))
        if past := self._epoch_looked_at(document, curve):
            self.epoch.setText(f"At epoch {past.number:,}")
            self.plot.mark(past.number)
            if past.document:
                self.readout.show_epoch(past.document, past.losses, may_lag=running)
            else:
                self.readout.show_lost_epoch(document, past.losses)
            return
        epoch, train, test = curve[-1] if len(curve) else (0, math.nan, math.nan)
        self.epoch.setText(self._heading(int(epoch)))
        self.plot.mark(None)
        if running or not len(curve):
            self.readout.show_epoch(document, (train, test), may_lag=running)
        else:
            self.readout.show_present(document)

    def _heading(self, epoch: int) -> str:
        """With the end of the run, if there is room for it all the way there."""
        if last := self._controller.last_epoch:
            longest = self.epoch.fontMetrics().horizontalAdvance(f"Epoch {last:,} of {last:,}")
            if longest <= self.epoch.width():
                return f"Epoch {epoch:,} of {last:,}"
        return f"Epoch {epoch:,}"

    def _epoch_looked_at(self, document: Document, curve: Array) -> _Epoch | None:
        """The one that is visited, or else the one under the pointer."""
        if moment := self.traveller.moment:
            return _Epoch(moment.epoch, (moment.train_loss, moment.test_loss), document)
        if self.plot.pointed_epoch is None or not len(curve):
            return None
        x_of, moments = self.plot.x_of, time_travel.moments_of(document)
        pointed = min(self.plot.pointed_epoch, curve[-1, 0])
        moment = min(moments, key=lambda each: abs(each.epoch - pointed), default=None)
        if moment and abs(x_of(moment.epoch) - x_of(pointed)) <= _SNAP_PIXELS:
            past = document.with_network(time_travel.network_at(document.network, moment))
            return _Epoch(moment.epoch, (moment.train_loss, moment.test_loss), past)
        at = np.abs(curve[:, 0] - pointed).argmin()
        epoch, train, test = curve[at]
        return _Epoch(int(epoch), (train, test), document if at == len(curve) - 1 else None)


def _small(text: str, tip: str) -> Button:
    button = Button(text, tip=tip)
    button.setStyleSheet("QPushButton { padding: 3px 5px; margin-left: 3px; }")
    return button


def _what_next(document: Document) -> str:
    if document.data is None:
        return "Choose a data set, then press Train."
    if problem := feeding.misfit(document):
        return f"{problem} Press Train to fit the layers."
    return "Press Train, and the loss is plotted here.\nDrag along it to go back in time."
