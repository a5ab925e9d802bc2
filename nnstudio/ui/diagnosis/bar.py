"""One quiet line over the canvas that says why the network is not learning."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame

from nnstudio.document.learning.checkup import examine
from nnstudio.document.learning.remedies import remedy_for
from nnstudio.training.diagnosis.evidence import Finding, Kind
from nnstudio.training.settings import TrainingSettings
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Newest, Staggered, has_large_data
from nnstudio.ui.theme import SPACE
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.widgets.basics import Button, ElidedLabel, row, tooltip

MAX_WIDTH = 700


class HintBar(QFrame):
    """Give it a parent and no layout: it keeps itself in the parent's bottom left corner."""

    pointing = Signal(object)  # the tuple of parts to mark; empty when there is no hint

    def __init__(self, editor: Editor, controller: TrainingController) -> None:
        super().__init__()
        self.finding: Finding | None = None
        self._editor, self._controller = editor, controller
        self._dismissed: set[Kind] = set()
        self._examined: tuple[object, ...] = ()
        self._shape = editor.network.sizes
        self._diverged_with: TrainingSettings | None = None
        self._had_diverged = False
        self.setProperty("role", "card")
        self.setAccessibleName("Hint")
        self.setMaximumWidth(MAX_WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # to the canvas beneath
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.message = ElidedLabel()
        self.remedy = Button("", self._apply_remedy)
        self.dismiss = Button(
            on_click=self._dismiss, icon_name="close", tip="Dismiss this kind of hint", role="quiet"
        )
        line = row(self.message, self.remedy, self.dismiss, gap=2)
        line.setStretch(0, 1)
        line.setContentsMargins(3 * SPACE, SPACE, SPACE, SPACE)
        self.setLayout(line)
        self.hide()
        self._examination_due = Staggered.costly(self._examine, self)
        self._examining = Newest(self)
        self._examining.done.connect(self._show)
        editor.replaced.connect(self._start_afresh)
        editor.changed.connect(self._notice_change)
        controller.state_changed.connect(self._notice_run)
        self._examination_due.request()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ParentChange and (parent := self.parentWidget()):
            parent.installEventFilter(self)
            self._show(self.finding)
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _subject(self) -> tuple[object, ...]:
        """All that a finding depends on. Moving a neuron or typing an input is not in it."""
        now = self._editor.document
        learning = now.network, now.data, now.encoding, now.training, now.progress
        return *learning, now.notation, now.veil.hides_any(), self._diverged_with

    def _start_afresh(self) -> None:
        self._dismissed.clear()
        self._diverged_with = None
        self._forget()

    def _forget(self) -> None:
        self._examined = ()
        self._examining.cancel()
        self._show(None)

    def _notice_run(self) -> None:
        """A run that overflowed leaves no trace in the document, so its settings are kept here."""
        if not self._controller.diverged:
            self._diverged_with = None
        elif not self._had_diverged:
            self._diverged_with = self._editor.document.training
        self._had_diverged = self._controller.diverged
        self._notice_change()

    def _notice_change(self) -> None:
        document = self._editor.document
        if document.veil.hides_any():
            self._forget()
            return
        if document.network.sizes != self._shape:
            self._shape = document.network.sizes
            self._forget()  # its parts may be gone
        if self._subject() != self._examined:
            if not self._editor.is_streaming:
                self._examining.cancel()  # its finding would be of the document before the edit
            self._examination_due.request()

    def _examine(self) -> None:
        self._examined = self._subject()
        document = self._editor.document
        diverged = self._diverged_with == document.training
        work = partial(examine, document, frozenset(self._dismissed), diverged=diverged)
        if self._controller.running and has_large_data(document):
            self._examining.request(work, may_lag=True)
        else:
            self._examining.cancel()
            self._show(work())

    def _show(self, finding: Finding | None) -> None:
        before, self.finding = self.finding, finding
        if finding:
            remedy = remedy_for(finding, self._editor.document)
            self.message.setText(finding.text)
            self.message.setToolTip(tooltip(finding.text))
            self.remedy.setText(remedy.label)
            self.remedy.setAccessibleName(remedy.label)
            self.remedy.setToolTip(tooltip(remedy.detail))
            self._place()
        # Showing a widget that has no parent yet would make it a window.
        self.setVisible(finding is not None and self.parentWidget() is not None)
        parts = finding.parts if finding else ()
        if parts != (before.parts if before else ()):
            self.pointing.emit(parts)

    def _place(self) -> None:
        if (parent := self.parentWidget()) and (layout := self.layout()):
            layout.invalidate()
            size = layout.totalSizeHint()
            width = min(size.width() + SPACE, MAX_WIDTH, parent.width() - 2 * SPACE)
            top = parent.height() - size.height()  # over the legend, clear of the layers' names
            self.setGeometry(2 * SPACE, top, width, size.height())
            self.raise_()

    def _apply_remedy(self) -> None:
        if self.finding is None:
            return
        remedy = remedy_for(self.finding, self._editor.document)
        if self.finding.kind is Kind.DIVERGENCE:
            self._controller.stop()
        if self._editor.apply(remedy.label, remedy.edit):
            self._editor.announced.emit(remedy.detail)
        self._examine_afresh()

    def _dismiss(self) -> None:
        if self.finding:
            self._dismissed.add(self.finding.kind)
            self._examine_afresh()

    def _examine_afresh(self) -> None:
        self._forget()  # at once, even if the next finding takes a while
        self._examination_due.request(may_lag=False)
