"""How training is going: the epoch, the losses, their plot and the accuracy."""

import importlib
import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.numerals import format_number
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import theme
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip

if TYPE_CHECKING:
    from nnstudio.ui.training.loss_plot import LossPlot

_SCORE_EVERY_MS = 120  # scoring runs the network on many rows, so it is not done every frame
_NO_CURVE = np.empty((0, 3))


class Monitor(QWidget):
    """`buttons` stand beside the epoch count."""

    def __init__(self, editor: Editor, controller: TrainingController, *buttons: Button) -> None:
        super().__init__()
        self._editor, self._controller = editor, controller
        self.plot: LossPlot | None = None  # made with the first curve: pyqtgraph is slow to import
        self.epoch = ElidedLabel(role="strong")
        self.score = ElidedLabel()
        self.train_loss, self.test_loss = ElidedLabel(), ElidedLabel()
        self.failure = Label(role="error", wrap=True)
        self.log_scale = Button("log", tip="Show the loss on a logarithmic scale")
        self.log_scale.setCheckable(True)
        self.log_scale.setStyleSheet("QPushButton { padding: 1px 8px; }")
        self.log_scale.toggled.connect(self._set_logarithmic)
        self._hint = Label(role="muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(12)
        stage = QWidget()
        stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        stage.setMinimumHeight(90)
        self._stage = QStackedLayout(stage)
        self._stage.addWidget(self._hint)
        # These change every frame; a width that followed the text would lay the window out again.
        for label in (self.epoch, self.score, self.train_loss, self.test_loss):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading = row(self.epoch, *buttons, gap=0)
        heading.setStretch(0, 1)
        legend = row(self.train_loss, self.test_loss, self.log_scale, gap=1)
        legend.setStretch(0, 1)
        legend.setStretch(1, 1)
        layout = column(heading, self.score, self.failure, legend, gap=1)
        layout.addWidget(stage, 1)
        self.setLayout(layout)
        self._scoring = QTimer(self, singleShot=True, interval=_SCORE_EVERY_MS)
        self._scoring.timeout.connect(self._show_score)
        self._paint_theme()
        theme.changed.connect(self._paint_theme)

    def refresh(self) -> None:
        document, controller = self._editor.document, self._controller
        progress = document.progress
        curve = progress.curve if progress else _NO_CURVE
        if controller.active and self.plot is None:
            # Done while the worker starts, so that importing and building are two short waits.
            importlib.import_module("nnstudio.ui.training.loss_plot")
        if len(curve) and self.plot is None:
            self._make_plot()
        if self.plot:
            self.plot.show_curve(
                curve, controller.last_epoch or (progress.epoch if progress else 0)
            )
        self._stage.setCurrentIndex(1 if len(curve) else 0)
        if not len(curve):
            self._hint.setText(_what_next(document))
        self.log_scale.setVisible(len(curve) > 0)
        self.failure.setText(controller.failure)
        self.failure.setVisible(bool(controller.failure))
        self.score.setVisible(not controller.failure)
        self._show_losses()
        if not self._scoring.isActive():
            self._scoring.start()

    def _make_plot(self) -> None:
        from nnstudio.ui.training.loss_plot import LossPlot

        self.plot = LossPlot()
        self.plot.pointed.connect(self._show_losses)
        self._stage.addWidget(self.plot)

    def _set_logarithmic(self, logarithmic: bool) -> None:
        if self.plot:
            self.plot.set_logarithmic(logarithmic)

    def _show_losses(self) -> None:
        """The values under the pointer, or else the newest."""
        progress, last = self._editor.document.progress, self._controller.last_epoch
        pointed = self.plot.pointed_row if self.plot else None
        newest = progress.curve[-1] if progress and len(progress.curve) else (0, math.nan, math.nan)
        epoch, train, test = newest if pointed is None else pointed
        if pointed is not None:
            self.epoch.setText(f"At epoch {epoch:,.0f}")
        else:
            self.epoch.setText(f"Epoch {epoch:,.0f}" + (f" of {last:,}" if last else ""))
        for label, name, loss in (
            (self.train_loss, "train", train),
            (self.test_loss, "test", test),
        ):
            label.setText("" if math.isnan(loss) else f"● {name} {format_number(loss, 4)}")

    def _show_score(self) -> None:
        text, tip = _score(self._editor.document)
        self.score.setText(text)
        self.score.setToolTip(tooltip(tip))

    def _paint_theme(self) -> None:
        colours = theme.colours
        for label, colour in ((self.train_loss, colours.accent), (self.test_loss, colours.good)):
            label.setStyleSheet(f"QLabel {{ color: {colour.name()}; }}")


def _score(document: Document) -> tuple[str, str]:
    """The text and its tooltip."""
    if document.data and document.veil.hides_any():  # a perfect score tells the outputs
        return "Accuracy is hidden during practice", ""
    try:
        score = learning.score(document)
    except StudioError as error:
        return "No accuracy to show" if document.data else "", str(error)
    rows = "Test" if score.on_test_rows else "Train"
    if not score.is_accuracy:
        return f"{rows} R² {format_number(score.value, 3)}", ""
    right = f"{round(score.value * score.rows):,} of {score.rows:,}"
    return f"{rows} accuracy {format_number(100 * score.value, 1)}% ({right})", ""


def _what_next(document: Document) -> str:
    if document.data is None:
        return "Choose a data set, then press Train."
    if problem := learning.misfit(document):
        return f"{problem} Press Train to fit the layers."
    return "Press Train, and the loss is plotted here."
