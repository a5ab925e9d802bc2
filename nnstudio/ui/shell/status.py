"""The status bar: the network's size on the left; hints, remarks and refusals on the right."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import ElidedLabel, Label, restyle, tooltip

_LEAST_MILLISECONDS = 3000
_MILLISECONDS_PER_LETTER = 60


class StatusBar(QStatusBar):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._hint = ""
        self.summary = Label(role="muted")
        self.message = ElidedLabel(role="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(2 * SPACE, 0, 3 * SPACE, 0)
        # Permanent, because a pointer over a menu would hide the others.
        self.addPermanentWidget(self.summary)
        self.addPermanentWidget(self.message, 1)
        self._reading_time = QTimer(self, singleShot=True)
        self._reading_time.timeout.connect(self._return_to_hint)
        editor.changed.connect(self._summarise)
        editor.replaced.connect(self._return_to_hint)
        editor.accepted.connect(self._drop_refusal)
        editor.announced.connect(lambda text: self._hold(text, ""))
        editor.refused.connect(lambda text: self._hold(text, "error"))
        self._summarise()

    def show_hint(self, text: str) -> None:
        """A hint waits until a remark or a refusal has had time to be read."""
        self._hint = text
        if not self._reading_time.isActive():
            self._return_to_hint()

    def _summarise(self) -> None:
        self.summary.setText(self._editor.document.names.summary())

    def _hold(self, text: str, role: str) -> None:
        self._show(text, role)
        self._reading_time.start(_LEAST_MILLISECONDS + _MILLISECONDS_PER_LETTER * len(text))

    def _drop_refusal(self) -> None:
        if self.message.property("role") == "error":
            self._return_to_hint()

    def _return_to_hint(self) -> None:
        self._reading_time.stop()
        self._show(self._hint, "muted")

    def _show(self, text: str, role: str) -> None:
        self.message.setText(" ".join(text.split()))
        self.message.setToolTip(tooltip(text))
        restyle(self.message, "role", role)
