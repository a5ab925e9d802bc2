"""Pictures to choose from, in rows under headings."""

from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem

from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Label

_NAME = Qt.ItemDataRole.UserRole
_HEADING_HEIGHT = 7 * SPACE


class Cards(QListWidget):
    """`groups` gives each heading its cards' titles, by name. `picked` carries a name."""

    picked = Signal(str)

    def __init__(
        self, name: str, groups: Mapping[str, Mapping[str, str]], picture: QSize, card: QSize
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "gallery")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(picture)
        self.setWordWrap(True)
        width = max(map(len, groups.values())) * card.width()
        self.setFixedWidth(width + 5 * SPACE)  # Qt keeps room for a scroll bar
        self.setMinimumHeight(len(groups) * (card.height() + _HEADING_HEIGHT) + SPACE)
        blank = QPixmap(picture)
        blank.fill(theme.colours.canvas)
        self.cards: dict[str, QListWidgetItem] = {}
        for heading, titles in groups.items():
            self._add_heading(heading, width)
            for key, title in titles.items():
                self.cards[key] = item = QListWidgetItem(QIcon(blank), title, self)
                item.setData(_NAME, key)
                item.setSizeHint(card)
        self._to_draw: Iterator[tuple[QListWidgetItem, QPixmap]] = iter(())
        # Not `singleShot`, which holds on to its function for good if the dialog closes first.
        self._drawing = QTimer(self)
        self._drawing.timeout.connect(self._draw_next)
        self.currentItemChanged.connect(lambda: self.picked.emit(self.chosen))

    @property
    def chosen(self) -> str:
        return str(self.currentItem().data(_NAME))

    def choose(self, name: str) -> None:
        self.setCurrentItem(self.cards[name])

    def draw(self, picture_of: Callable[[str], QPixmap]) -> None:
        """One picture at a time, so that a dialog opens at once."""
        self._to_draw = ((self.cards[name], picture_of(name)) for name in self.cards)
        self._drawing.start()
        self._draw_next()

    def _draw_next(self) -> None:
        if (drawn := next(self._to_draw, None)) is None:
            self._drawing.stop()
            return
        card, picture = drawn
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # Qt would tint it
        card.setIcon(icon)

    def _add_heading(self, text: str, width: int) -> None:
        """An item as wide as the list, which the keys skip and the pointer cannot choose."""
        item = QListWidgetItem(self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setSizeHint(QSize(width, _HEADING_HEIGHT))
        self.setItemWidget(item, Label(text, "heading"))
