"""One line of numbers that all belong to one epoch: the losses, and the accuracy or R²."""

import math

from PySide6.QtWidgets import QSizePolicy, QWidget

from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.numerals import format_number
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.basics import ElidedLabel, row, tooltip


class Readout(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.train_loss, self.test_loss, self.score = ElidedLabel(), ElidedLabel(), ElidedLabel()
        self._layout = row(gap=1)
        for label, share in ((self.train_loss, 10), (self.test_loss, 10), (self.score, 13)):
            # A width that followed the text would lay the window out again at every change.
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._layout.addWidget(label, share)
        self.setLayout(self._layout)
        self._paint_theme()
        theme.changed.connect(self._paint_theme)

    def show_epoch(self, train: float, test: float, document: Document | None) -> None:
        """`document` has that epoch's weights. It is None if they were not kept."""
        for label, name, loss in (
            (self.train_loss, "train", train),
            (self.test_loss, "test", test),
        ):
            label.setVisible(not math.isnan(loss))
            label.setText("" if math.isnan(loss) else f"{name} {_loss_text(loss)}")
        text, tip = _score(document) if document else ("", "")
        self.score.setText(text)
        self.score.setToolTip(tooltip(tip))

    def _paint_theme(self) -> None:
        colours = theme.colours
        for label, colour in ((self.train_loss, colours.accent), (self.test_loss, colours.good)):
            label.setStyleSheet(f"QLabel {{ color: {colour.name()}; }}")


def _loss_text(loss: float) -> str:
    if loss == 0 or 1e-3 <= loss < 1e5:
        return format_number(loss, 4 if loss < 10 else 1)
    digits, exponent = f"{loss:.1e}".split("e")
    return f"{digits}e{int(exponent)}".replace("-", "−")


def _score(document: Document) -> tuple[str, str]:
    """The text and its tooltip."""
    if document.data is None:
        return "", ""
    if document.veil.hides_any():  # a perfect score tells the outputs
        return "accuracy hidden", "Accuracy is hidden during practice"
    try:
        score = learning.score(document)
    except StudioError as error:
        return "no accuracy", str(error)
    rows = f"{score.rows:,} {'test' if score.on_test_rows else 'train'} rows"
    if not score.is_accuracy:
        return f"R² {format_number(score.value, 3)}", f"On the {rows}"
    right = round(score.value * score.rows)
    return f"accuracy {format_number(100 * score.value, 1)}%", f"{right:,} of {rows} are right"
