"""A part of a widget's picture that is drawn once and then copied, until what it shows changes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import theme


class CachedPicture:
    def __init__(self, widget: QWidget) -> None:
        self._widget = widget
        self._pixmap = QPixmap()
        self._key: object = None

    def of(self, subject: object, draw: Callable[[QPainter], object]) -> QPixmap:
        """The picture of `subject`, drawn anew only if that, the size or the theme has changed."""
        ratio = self._widget.devicePixelRatioF()
        size = self._widget.size() * ratio
        if (key := (subject, size, ratio, theme.colours)) != self._key:
            self._key = key
            if self._pixmap.size() != size:
                self._pixmap = QPixmap(size)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as painter:
                draw(painter)
        return self._pixmap
