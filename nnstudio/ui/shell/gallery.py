"""The examples as pictures, with a few lines on what to try with the chosen one."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListView, QListWidget, QListWidgetItem, QWidget

from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.ui.canvas.picture import thumbnail
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, rule
from nnstudio.ui.widgets.dialogs import add_mnemonics

_PICTURE = QSize(176, 116)
_CARD = _PICTURE + QSize(5 * SPACE, 15 * SPACE)
_COLUMNS, _ROWS = 5, 2


class Gallery(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self._documents = [load_example(name) for name in EXAMPLES]
        self._cards = _card_list()
        blank = QPixmap(_PICTURE)
        blank.fill(theme.colours.canvas)
        for document in self._documents:
            card = QListWidgetItem(QIcon(blank), document.title, self._cards)
            card.setSizeHint(_CARD - QSize(SPACE, SPACE))
        self._title = ElidedLabel(role="strong")
        self._summary = Label(role="muted")
        self._description = Label(wrap=True)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._description.setMinimumHeight(20 * SPACE)
        accept = Button("Open example", self.accept, role="primary")
        self.setLayout(
            column(
                self._cards,
                rule(),
                row(self._title, self._summary, None, gap=3),
                self._description,
                row(None, Button("Cancel", self.reject), accept),
                gap=3,
                margin=4,
            )
        )
        accept.setDefault(True)
        add_mnemonics(self)
        self._cards.currentRowChanged.connect(self._describe)
        self._cards.itemDoubleClicked.connect(self.accept)
        self._cards.setCurrentRow(0)
        self._draw_from(0)

    @property
    def chosen(self) -> str:
        return list(EXAMPLES)[self._cards.currentRow()]

    def _describe(self, index: int) -> None:
        document = self._documents[index]
        self._title.setText(document.title)
        self._summary.setText(document.names.summary())
        self._description.setText(document.description)

    def _draw_from(self, index: int) -> None:
        """One picture at a time, so that the dialog opens at once."""
        picture = thumbnail(self._documents[index], _PICTURE, self.devicePixelRatioF())
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # Qt would tint it
        self._cards.item(index).setIcon(icon)
        if index + 1 < len(self._documents):
            QTimer.singleShot(0, self, lambda: self._draw_from(index + 1))


def _card_list() -> QListWidget:
    cards = QListWidget()
    cards.setAccessibleName("Examples")
    cards.setProperty("role", "gallery")
    cards.setViewMode(QListView.ViewMode.IconMode)
    cards.setMovement(QListView.Movement.Static)
    cards.setResizeMode(QListView.ResizeMode.Adjust)
    cards.setIconSize(_PICTURE)
    cards.setGridSize(_CARD)
    cards.setWordWrap(True)
    cards.setMinimumSize(_COLUMNS * _CARD.width() + 4 * SPACE, _ROWS * _CARD.height() + SPACE)
    return cards
