"""A PDF that is filled from top to bottom, a page at a time."""

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from nnstudio.ui.text import elided
from nnstudio.ui.theme import LIGHT, font

_DOTS_PER_INCH = 96  # so that a size in pixels means what it does on a screen
_MARGIN = 52
_HEADER = 52
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class Paper:
    def __init__(self, title: str) -> None:
        self._title, self._corner, self._pages = title, "", 0
        self._buffer = QBuffer()
        self._buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(_DOTS_PER_INCH)
        self._writer.setTitle(title)
        self._writer.setCreator("nnstudio")
        self.painter = QPainter(self._writer)
        whole = QRectF(0, 0, self._writer.width(), self._writer.height())
        self._body = whole.adjusted(_MARGIN, _MARGIN + _HEADER, -_MARGIN, -_MARGIN)
        self._top = self._body.top()

    @property
    def width(self) -> float:
        return self._body.width()

    @property
    def height(self) -> float:
        return self._body.height()

    @property
    def room_left(self) -> float:
        return self._body.bottom() - self._top

    def new_page(self, corner: str) -> None:
        """`corner` stands opposite the title, here and on each page that this one runs on to."""
        if self._pages:
            self._writer.newPage()
        self._corner, self._top, self._pages = corner, self._body.top(), self._pages + 1
        header = QRectF(self._body.left(), _MARGIN, self.width, 32)
        self.write(header, elided(self._title, 20, int(self.width) - 130, True), 20, bold=True)
        self.write(header, corner, 14, LIGHT.muted, align=_RIGHT)
        self.painter.setPen(LIGHT.text)
        self.painter.drawLine(QLineF(header.bottomLeft(), header.bottomRight()).translated(0, 4))
        foot = QRectF(self._body.left(), self._body.bottom() + 8, self.width, 16)
        self.write(foot, str(self._pages), 10, LIGHT.muted, align=_RIGHT)

    def keep_together(self, height: float) -> None:
        if height > self.room_left and self._top > self._body.top():
            self.new_page(self._corner)

    def take(self, height: float, gap: float = 0) -> QRectF:
        """The next strip of the page, or the first of a new one."""
        self.keep_together(height)
        strip = QRectF(self._body.left(), self._top, self.width, height)
        self._top += height + gap
        return strip

    def paragraph(self, text: str, size: int = 13, gap: float = 8) -> None:
        self.painter.setFont(font(size))
        wrap = Qt.TextFlag.TextWordWrap.value
        strip = self.take(self.painter.boundingRect(self._body, wrap, text).height(), gap)
        self.painter.setFont(font(size))  # a new page's header has changed it
        self.painter.setPen(LIGHT.text)
        self.painter.drawText(strip, wrap, text)

    def write(
        self,
        area: QRectF,
        text: str,
        size: int,
        colour: QColor = LIGHT.text,
        *,
        bold: bool = False,
        align: Qt.AlignmentFlag = _LEFT,
    ) -> None:
        self.painter.setFont(font(size, bold=bold))
        self.painter.setPen(colour)
        self.painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, text)

    def finish(self) -> bytes:
        self.painter.end()
        return bytes(self._buffer.data().data())
