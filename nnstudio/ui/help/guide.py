"""Three first steps, on a card that stays until it is dismissed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from nnstudio.ui.preferences import preferences
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, row

_DISMISSED = "guide_dismissed"
# The card stays whatever is opened, and an exercise or a drawn network has no data.
_STEPS = (
    "Press Play to see each sum.",
    "Double-click an edge to edit it.",
    "Choose data, then press Train.",
)


class Guide(QFrame):
    def __init__(self, panel: QWidget) -> None:
        """The card puts itself at the foot of `panel`."""
        super().__init__(panel)
        self.setProperty("role", "card")
        self.setAccessibleName("First steps")
        self.dismiss = Button("", self._dismiss, icon_name="close", tip="Dismiss", role="quiet")
        self.dismiss.setFixedSize(5 * SPACE, 5 * SPACE)
        self.tutorial = Button("Tutorial", self._open_tutorial)
        card = column(row(Label("FIRST STEPS", "heading"), None, self.dismiss, gap=0), margin=2)
        for number, text in enumerate(_STEPS, 1):
            digit = Label(str(number), "strong")
            digit.setAlignment(Qt.AlignmentFlag.AlignTop)
            digit.setFixedWidth(3 * SPACE)
            card.addLayout(row(digit, Label(text, "muted", wrap=True), gap=1))
        card.addWidget(self.tutorial)
        self.setLayout(card)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = panel.layout()
        assert layout is not None
        layout.addWidget(self)
        self.setHidden(preferences().contains(_DISMISSED))

    def bring_back(self) -> None:
        preferences().remove(_DISMISSED)
        self.show()

    def _dismiss(self) -> None:
        preferences().setValue(_DISMISSED, True)
        self.hide()

    def _open_tutorial(self) -> None:
        from nnstudio.ui.help.manual import show_manual

        show_manual(self.window(), "tutorial.md")
