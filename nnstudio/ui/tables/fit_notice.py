"""The line under the Data panel's cells that says where the network and the table have parted."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnstudio.document import refitting
from nnstudio.document.refitting import Advice
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Newest
from nnstudio.ui.tables.writer import is_large
from nnstudio.ui.widgets.basics import Button, ElidedLabel, row, tooltip

_FIT = "Fit the network to the data"


class FitNotice(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._subject: object = None
        self._advising = Newest(self)
        self._advising.done.connect(self._show)
        self.text = ElidedLabel(role="strong")
        self.fit = Button(_FIT, partial(editor.apply, _FIT, refitting.refit))
        self.fit.setToolTip(
            tooltip("Neurons that stay keep their weights. Predictions change; Undo restores them.")
        )
        line = row(self.text, self.fit, gap=1)
        line.setStretchFactor(self.text, 1)
        self.setLayout(line)
        self.hide()

    def refresh(self) -> None:
        document = self._editor.document
        data = document.data
        subject = (data, data and data.is_loaded, document.encoding, document.network.sizes)
        if subject == self._subject:
            return
        self._subject = subject
        self._advising.cancel()
        if is_large(document):
            self.fit.setEnabled(False)  # it would do the same work on the window's thread
            self._advising.request(partial(refitting.advice, document), may_lag=False)
        else:
            self._show(refitting.advice(document))

    def _show(self, advice: Advice) -> None:
        self.text.setText(advice.text)
        self.text.setToolTip(tooltip(advice.text))
        self.fit.setEnabled(True)
        self.fit.setVisible(advice.can_refit)
        self.setVisible(bool(advice.text))
