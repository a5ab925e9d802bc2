"""The Data panel's notice of what in the table does not reach the network."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from nnstudio.document.tables import refitting
from nnstudio.document.tables.refitting import Advice
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Newest
from nnstudio.ui.tables.writer import is_large
from nnstudio.ui.widgets.basics import Button, Label, column, tooltip

_FIT = "Fit the network to the data"


class FitNotice(QWidget):
    toggled = Signal(bool)  # whether there is a notice

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._subject: object = None
        self._advising = Newest(self)
        self._advising.done.connect(self._show)
        self.text = Label(role="strong", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fit = Button(_FIT, partial(editor.apply, _FIT, refitting.refit))
        self.fit.setToolTip(
            tooltip("Neurons that stay keep their weights. Predictions change; Undo restores them.")
        )
        scroller = QScrollArea(widgetResizable=True)  # a long text must not stretch the panel
        scroller.setWidget(self.text)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(scroller, self.fit, gap=0))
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
        self.fit.setEnabled(True)
        self.fit.setVisible(advice.can_refit)
        self.setVisible(bool(advice.text))
        self.toggled.emit(bool(advice.text))
