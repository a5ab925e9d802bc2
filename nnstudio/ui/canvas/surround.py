"""What is drawn around the diagram: the dotted ground, the legend and advice."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from nnstudio.ui.canvas.edge_painting import frozen_pen, line_pen
from nnstudio.ui.canvas.labels import label_rect
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import DELTA, GRADIENT, TARGET, Caption
from nnstudio.ui.canvas.tags import draw_tag
from nnstudio.ui.text import draw_centred, elided, text_width
from nnstudio.ui.theme import Colours, mix

_DOT_SPACING = 24
_LEGEND_SIZE = 11
_TAGS = {TARGET: "target", DELTA: "error ∂L/∂z", GRADIENT: "gradient ∂L/∂w"}


@lru_cache(maxsize=4)
def _ground_tile(colours: Colours, ratio: float) -> QPixmap:
    side = 8 * _DOT_SPACING
    tile = QPixmap(round(side * ratio), round(side * ratio))
    tile.setDevicePixelRatio(ratio)
    tile.fill(colours.canvas)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mix(colours.canvas, colours.faint, 0.4))
        for x in range(4, side, _DOT_SPACING):
            for y in range(4, side, _DOT_SPACING):
                painter.drawEllipse(QPointF(x, y), 1, 1)
    return tile


def draw_ground(painter: QPainter, scene: Scene, colours: Colours) -> None:
    tile = _ground_tile(colours, painter.device().devicePixelRatioF())
    shift = QPointF(round(-scene.camera.x) % _DOT_SPACING, round(-scene.camera.y) % _DOT_SPACING)
    painter.drawTiledPixmap(scene.area, tile, shift)


def draw_footnote(
    painter: QPainter, scene: Scene, labels: Sequence[Caption], colours: Colours
) -> None:
    """What a half-built network lacks or, for a whole one, what its lines and tags mean."""
    area = scene.area
    if not scene.network.layers and not scene.notes:
        centre = area.center()
        draw_centred(painter, centre - QPointF(0, 14), "An empty canvas", 17, colours.text, True)
        advice = "Drag a neuron or a layer in from the left, or open one of the Examples."
        draw_centred(painter, centre + QPointF(0, 14), advice, 13, colours.muted)
    elif missing := scene.missing:
        text = elided(missing, 12, int(area.width() - 40))
        place = QPointF(area.center().x(), area.bottom() - 12)
        _clear(painter, place, text_width(text, 12), colours)
        draw_centred(painter, place, text, 12, colours.accent)
    else:
        start = QPointF(area.left() + 12, area.bottom() - 11)
        end = _draw_legend(painter, start, scene, colours)
        _explain_tags(painter, end, {each.text[0] for each in labels}, colours)


def _explain_tags(painter: QPainter, start: QPointF, symbols: set[str], colours: Colours) -> None:
    for symbol, meaning in _TAGS.items():
        if symbol in symbols:
            tag, width = label_rect(symbol, _LEGEND_SIZE - 1), text_width(meaning, _LEGEND_SIZE)
            tag.moveCenter(start + QPointF(16 + tag.width() / 2, 0))
            centre = QPointF(tag.right() + 5 + width / 2, start.y())
            _clear(painter, centre, width, colours)
            draw_tag(painter, tag, symbol, _LEGEND_SIZE - 1, QPen(colours.accent, 1), colours)
            draw_centred(painter, centre, meaning, _LEGEND_SIZE, colours.muted)
            start = centre + QPointF(width / 2, 0)


def _draw_legend(painter: QPainter, start: QPointF, scene: Scene, colours: Colours) -> QPointF:
    """Returns where it ends."""
    has_frozen = any(each.frozen_count for each in scene.network.connections)
    entries = (
        (QPen(colours.positive, 2.5), "positive"),
        (QPen(colours.negative, 2.5), "negative"),
        (QPen(colours.muted, 1, Qt.PenStyle.DashLine), "zero"),
        *([(frozen_pen(line_pen(colours.muted, 2.5), colours), "frozen")] if has_frozen else []),
        (
            None,
            "width is size" + " · a bias stands left of z" * bool(scene.diagram.proportions.tab),
        ),
    )
    widths = [text_width(text, _LEGEND_SIZE) + (32 if pen else 0) for pen, text in entries]
    _clear(painter, start + QPointF(sum(widths) / 2, 0), sum(widths), colours)
    x, y = start.x(), start.y()
    for (pen, text), width in zip(entries, widths, strict=True):
        if pen:
            painter.setPen(pen)
            painter.drawLine(QLineF(x, y, x + 14, y))
        centre = QPointF(x + width / 2 + (4 if pen else 0), y)
        draw_centred(painter, centre, text, _LEGEND_SIZE, colours.muted)
        x += width
    return QPointF(x, y)


def _clear(painter: QPainter, centre: QPointF, width: float, colours: Colours) -> None:
    rect = QRectF(0, 0, width + 14, 20)
    rect.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.canvas)
    painter.drawRoundedRect(rect, 6, 6)
