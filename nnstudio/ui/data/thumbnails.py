"""A table at a glance: its points, or a few of its pictures."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from nnstudio.data.encoding import Picture
from nnstudio.data.table import Table
from nnstudio.network.arrays import Array
from nnstudio.ui.data.profile import shares_of_range
from nnstudio.ui.theme import icon, theme

_MOST_POINTS = 1500
_FEW_POINTS = 20
_PICTURES_ACROSS, _PICTURES_DOWN = 3, 2


def thumbnail(table: Table, size: QSize, ratio: float) -> QPixmap:
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colours.canvas)
    margin = size.height() * (0.25 if len(table) < _FEW_POINTS else 0.08)
    area = QRectF(0, 0, size.width(), size.height()).adjusted(margin, margin, -margin, -margin)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not len(table) or len(_numbers(table)) < 2:
            name = "table-plus" if table.is_own or not table.targets else "brush"
            icon(name, theme.colours.muted).paint(painter, area.toRect())
        elif table.picture:
            _pictures(painter, table, table.picture, area)
        else:
            _points(painter, table, area)
    return pixmap


def _numbers(table: Table) -> list[Array]:
    return [values for values in table.columns.values() if values.dtype.kind == "f"]


def _points(painter: QPainter, table: Table, area: QRectF) -> None:
    """The first two columns of numbers, which for a curve are its input and its target."""
    x, y = map(shares_of_range, _numbers(table)[:2])
    if len(table.axes) == 2:  # a plane keeps its proportions
        spare = (area.width() - area.height()) / 2
        area = area.adjusted(spare, 0, -spare, 0)
    width = area.height() / 2.5 if len(table) < _FEW_POINTS else 1.6 + area.height() / 70
    rows = np.linspace(0, len(table) - 1, min(len(table), _MOST_POINTS))
    for at in rows.round().astype(int).tolist():
        if np.isnan(x[at] + y[at]):
            continue
        pen = QPen(_colour(table, at), width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPoint(
            QPointF(area.left() + x[at] * area.width(), area.bottom() - y[at] * area.height())
        )


def _colour(table: Table, row: int) -> QColor:
    colours = theme.colours
    if name := table.label_column:
        return colours.of_class(table.categories[name].index(table.columns[name][row]))
    if len(table.axes) == 2 and table.targets and table.columns[table.targets[0]].dtype.kind == "f":
        return colours.of_sign(table.columns[table.targets[0]][row])
    return colours.accent


def _pictures(painter: QPainter, table: Table, picture: Picture, area: QRectF) -> None:
    side = min(area.width() / _PICTURES_ACROSS, area.height() / _PICTURES_DOWN)
    corner = area.center() - QPointF(_PICTURES_ACROSS * side / 2, _PICTURES_DOWN * side / 2)
    for at in range(min(len(table), _PICTURES_ACROSS * _PICTURES_DOWN)):
        pixels = np.empty((len(table.inputs), 4), np.uint8)
        ink = theme.colours.text
        pixels[:, :3] = ink.red(), ink.green(), ink.blue()
        values = np.array([table.columns[name][at] for name in table.inputs])
        pixels[:, 3] = 255 * np.nan_to_num(shares_of_range(values))
        image = QImage(pixels.data, picture.columns, picture.rows, QImage.Format.Format_RGBA8888)
        down, across = divmod(at, _PICTURES_ACROSS)
        cell = QRectF(across * side, down * side, side, side).translated(corner)
        painter.drawImage(cell.adjusted(1, 1, -1, -1), image)
