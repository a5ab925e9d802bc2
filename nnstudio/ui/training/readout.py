"""One line of numbers for one epoch: the losses, and the accuracy or R².

On large data the score is measured on another thread. It is grey while it lags behind a run.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy, QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import jobs
from nnstudio.errors import StudioError
from nnstudio.network.model import Network
from nnstudio.numerals import format_number, typeset_number
from nnstudio.training.job import watched_rows
from nnstudio.ui.pacing import Newest, has_large_data
from nnstudio.ui.theme import theme
from nnstudio.ui.training.charts import loss_colours, scaling_note
from nnstudio.ui.widgets.basics import ElidedLabel, restyle, row, tooltip

Losses = tuple[float, float]  # train and test; NaN is not shown
_HIDDEN = "score hidden", "The score is hidden during practice"  # a perfect one tells the outputs


class _Measured(NamedTuple):
    document: Document
    score: tuple[str, str]
    losses: Losses | None


class Readout(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.train_loss, self.test_loss, self.score = ElidedLabel(), ElidedLabel(), ElidedLabel()
        self._scoring = Newest(self)
        self._scoring.done.connect(self._write)
        self._task: object = None  # what was last sent to be measured, apart from the weights
        self._network: Network | None = None  # and those weights
        self._colours = loss_colours(Document())
        layout = row(gap=1)
        for label, share in ((self.train_loss, 10), (self.test_loss, 10), (self.score, 13)):
            # A width that followed the text would lay the window out again at every change.
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            layout.addWidget(label, share)
        self.setLayout(layout)
        self._paint_theme()
        theme.changed.connect(self._paint_theme)

    def show_epoch(self, document: Document, losses: Losses, *, may_lag: bool) -> None:
        """`document` has the weights of an epoch, and `losses` are what the curve says of it."""
        self._write_losses(document, losses)
        self._measure(document, with_losses=False, may_lag=may_lag)

    def show_lost_epoch(self, document: Document, losses: Losses) -> None:
        """An epoch whose weights were not kept has no score."""
        self._forget()
        self._write_losses(document, losses)
        self._write(_Measured(document, ("", ""), None))

    def show_present(self, document: Document) -> None:
        """Weights or rows may have been edited since the last epoch, so all is measured anew."""
        self._measure(document, with_losses=True, may_lag=False)

    def _measure(self, document: Document, *, with_losses: bool, may_lag: bool) -> None:
        work = partial(_measured, document, with_losses=with_losses)
        if document.veil.hides_any() or not has_large_data(document):
            self._forget()
            self._write(work())
            return
        task = (document.data, document.encoding, document.training.loss, with_losses)
        is_same_task = task == self._task
        if is_same_task and document.network is self._network:
            return
        self._task, self._network = task, document.network
        if is_same_task and may_lag:
            restyle(self.score, "role", "muted")
            self.score.setToolTip(tooltip("From an earlier epoch: measuring takes a while"))
        else:
            self._scoring.cancel()
            self.score.setText("…")
            if with_losses:
                self.train_loss.setText("…")
                self.test_loss.setText("…")
        self._scoring.request(work, may_lag=may_lag)

    def _forget(self) -> None:
        self._scoring.cancel()
        self._task = self._network = None

    def _write(self, measured: _Measured) -> None:
        text, tip = measured.score
        self.score.setText(text)
        if self._network is None or self._network is measured.document.network:
            restyle(self.score, "role", "")
            self.score.setToolTip(tooltip(tip))
        if measured.losses:
            self._write_losses(measured.document, measured.losses)

    def _write_losses(self, document: Document, losses: Losses) -> None:
        if (colours := loss_colours(document)) != self._colours:
            self._colours = colours
            self._paint_theme()
        rows = len(document.data.split.train) if document.data else 0
        watched = watched_rows(document.network, rows)
        tip = f"Measured on a fixed sample: {watched:,} of the {rows:,} train rows"
        units = scaling_note(document)
        self.train_loss.setToolTip(tooltip(f"{tip}\n{units}".strip() if watched < rows else units))
        self.test_loss.setToolTip(tooltip(units))
        names = "train ≈" if watched < rows else "train ", "test "
        for label, name, loss in zip((self.train_loss, self.test_loss), names, losses, strict=True):
            label.setVisible(not math.isnan(loss))
            label.setText("" if math.isnan(loss) else name + _loss_text(loss))

    def _paint_theme(self) -> None:
        for label, colour in zip((self.train_loss, self.test_loss), self._colours, strict=True):
            label.setStyleSheet(f"QLabel {{ color: {getattr(theme.colours, colour).name()}; }}")


def _measured(document: Document, *, with_losses: bool, in_column: bool = False) -> _Measured:
    losses = (math.nan, math.nan) if with_losses else None
    if document.data is None:
        return _Measured(document, ("", ""), losses)
    is_hidden = document.veil.hides_any()
    if is_hidden and not with_losses:
        return _Measured(document, _HIDDEN, None)
    try:
        assessment = jobs.Assessment(document)
        if with_losses:
            with suppress(StudioError):  # a loss that does not suit the output
                losses = assessment.losses()
        score = _score_text(assessment.score(), in_column=in_column)
    except StudioError as error:
        score = "no score", str(error)
    return _Measured(document, _HIDDEN if is_hidden else score, losses)


def _is_plain(loss: float) -> bool:
    return loss in (0, math.inf) or 1e-3 <= loss < 1e5


def _loss_text(loss: float) -> str:
    if _is_plain(loss):
        return format_number(loss, 4 if loss < 10 else 1)
    return typeset_number(f"{loss:.1e}")


def loss_column(losses: Sequence[float]) -> list[str]:
    """In one form, so that the digits line up. NaN is ""."""
    known = [loss for loss in losses if not math.isnan(loss)]
    decimals = 4 if min(known, default=0) < 10 else 1

    def text(loss: float) -> str:
        if math.isinf(loss) or all(map(_is_plain, known)):
            return _padded(loss, decimals)
        return typeset_number(f"{loss:.2e}")

    return ["" if math.isnan(loss) else text(loss) for loss in losses]


def _padded(value: float, decimals: int) -> str:
    """With its trailing zeros."""
    if abs(value) < 1e7:
        return typeset_number(f"{value:z.{decimals}f}")
    return format_number(value)


def score_text(document: Document, *, in_column: bool = False) -> tuple[str, str]:
    """The text and its tooltip."""
    return _measured(document, with_losses=False, in_column=in_column).score


def _score_text(score: jobs.Score, *, in_column: bool) -> tuple[str, str]:
    written = _padded if in_column else format_number
    rows = f"{score.rows:,} {'test' if score.on_test_rows else 'train'} rows"
    if not score.is_accuracy:
        return f"R² {_padded(score.value, 3)}", f"On the {rows}"
    right = round(score.value * score.rows)
    return f"accuracy {written(100 * score.value, 1)}%", f"{right:,} of {rows} are right"
