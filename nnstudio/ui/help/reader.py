"""One page of the manual, with links that lead to the others."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor
from PySide6.QtWidgets import QFrame, QTextBrowser

from nnstudio.ui.help.pages import anchor_of, page_path, text_of
from nnstudio.ui.help.typeset import blocks_of, typeset
from nnstudio.ui.theme import theme

PICTURE_WIDTH = 640


class Reader(QTextBrowser):
    turned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path = page_path("README.md")
        self._trail: list[tuple[Path, int]] = []  # earlier pages, and how far each was scrolled
        self.setAccessibleName("Manual page")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow)
        theme.changed.connect(self._repaint)
        self._repaint()

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail)

    def turn_to(self, path: Path, anchor: str = "") -> None:
        if path == self.path and not anchor:
            return
        self._trail.append((self.path, self.verticalScrollBar().value()))
        self._show(path, 0)
        for block in blocks_of(self.document()):
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                break

    def go_back(self) -> None:
        if self._trail:
            self._show(*self._trail.pop())

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Pictures come from beside the page. Qt's own scaling would leave them jagged."""
        picture = QImage(str(self.path.parent / QUrl(name).path()))
        ratio = self.devicePixelRatioF()
        width = round(min(PICTURE_WIDTH, picture.width()) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            path = (self.path.parent / link.path()).resolve() if link.path() else self.path
            self.turn_to(path, link.fragment())
        else:
            QDesktopServices.openUrl(link)

    def _repaint(self) -> None:
        self._show(self.path, self.verticalScrollBar().value())

    def _show(self, path: Path, scrolled: int) -> None:
        self.path = path
        document = self.document()
        typeset(document, text_of(path))
        self.moveCursor(QTextCursor.MoveOperation.Start)
        document.documentLayout().blockBoundingRect(document.lastBlock())  # layout is lazy
        self.verticalScrollBar().setValue(scrolled)
        self.turned.emit()
