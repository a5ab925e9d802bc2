"""Small pictures of what a neuron computes: its map of the plane, or its weights as an image."""

import itertools
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from nnstudio.document.document import Document
from nnstudio.document.evaluation.plane import plane_columns, plane_of
from nnstudio.network.arrays import Array
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_brief
from nnstudio.ui.text import draw_centred, elided
from nnstudio.ui.theme import Colours, mix

_CARD, _CARD_MARGIN, _CARD_TITLE = 168, 8, 20


def layers_with_insets(document: Document) -> range:
    if not document.neuron_maps or document.exercise or len(document.network.layers) < 2:
        return range(0)
    if document.encoding and document.encoding.picture:
        return range(1, 2 if document.network.connection(0, 1) else 1)
    return range(len(document.network.layers) if document.data and plane_columns(document) else 0)


def inset_values(document: Document, layer: int) -> Array:
    """One picture for each neuron of a layer that has insets, shaped (rows, columns, neurons)."""
    picture = document.encoding and document.encoding.picture
    if picture and (connection := document.network.connection(0, layer)):
        return connection.weights.reshape(picture.rows, picture.columns, -1)
    plane = plane_of(document)
    assert plane is not None
    return plane.activations[layer]


def signed_image(tints: Array, colours: Colours) -> QImage:
    """Values from −1 to 1 in orange through blank to blue. NaN is transparent."""
    levels = np.nan_to_num(tints * 127 + 127.5, nan=255).astype(np.uint8)
    height, width = levels.shape
    image = QImage(levels.tobytes(), width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(_colour_table(colours))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def draw_cells(painter: QPainter, rect: QRectF, image: QImage) -> None:
    """An image of a few large pixels. In a vector file each is a rectangle, so it stays sharp."""
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        painter.drawImage(rect, image)
        return
    width, height = rect.width() / image.width(), rect.height() / image.height()
    for x, y in itertools.product(range(image.width()), range(image.height())):
        cell = QRectF(rect.left() + x * width, rect.top() + y * height, width, height)
        painter.fillRect(cell, image.pixelColor(x, y))


@lru_cache(maxsize=4)
def _colour_table(colours: Colours) -> list[int]:
    blank = mix(colours.surface, colours.border, 0.35)
    tints = np.linspace(-1, 1, 255).tolist()
    return [*(mix(blank, colours.of_sign(tint), abs(tint)).rgba() for tint in tints), 0]


def _normalised(values: Array) -> Array:
    """Each neuron's picture against its own largest value."""
    finite = np.where(np.isfinite(values), values, 0)
    scaled: Array = finite / np.maximum(np.abs(finite).max(axis=(0, 1)), 1e-12)
    return scaled


def draw_insets(
    painter: QPainter, values: Array, rects: dict[int, QRectF], colours: Colours
) -> None:
    """Each neuron's picture as a square in the middle of its rectangle."""
    thinning = 1 + len(values) // 40
    chosen = _normalised(values[::thinning, ::thinning][:, :, list(rects)])
    height, width, _ = chosen.shape
    sheet = signed_image(chosen.transpose(2, 0, 1).reshape(-1, width), colours)
    for place, rect in enumerate(rects.values()):
        square = QRectF(0, 0, rect.height() - 2, rect.height() - 2)
        square.moveCenter(rect.center())
        painter.drawImage(square, sheet, QRectF(0, place * height, width, height))


def draw_enlarged(
    painter: QPainter,
    document: Document,
    neuron: Neuron,
    beside: QRectF,
    area: QRectF,
    colours: Colours,
) -> None:
    """The neuron's picture on a card, above or below it so that its edges stay in view."""
    values = inset_values(document, neuron.layer)[:, :, neuron.index : neuron.index + 1]
    side = min(_CARD, area.height() / 2 - 40)
    card = QRectF(0, 0, side + 2 * _CARD_MARGIN, side + _CARD_MARGIN + _CARD_TITLE)
    card.moveCenter(beside.center())
    if beside.center().y() > area.center().y():
        card.moveBottom(beside.top() - 16)
    else:
        card.moveTop(beside.bottom() + 6)
    card.moveLeft(min(max(card.left(), area.left() + 4), area.right() - card.width() - 4))
    painter.setPen(colours.accent)
    painter.setBrush(colours.surface)
    painter.drawRoundedRect(card, 8, 8)
    low, high = (
        format_brief(float(each), document.decimals) for each in (values.min(), values.max())
    )
    what = "weights" if document.encoding and document.encoding.picture else "a"
    title = elided(f"{what} from {low} to {high}", 11, int(card.width() - 8))
    draw_centred(painter, QPointF(card.center().x(), card.top() + 11), title, 11, colours.muted)
    place = QRectF(card.left() + _CARD_MARGIN, card.top() + _CARD_TITLE, side, side)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, what == "a")
    painter.drawImage(place, signed_image(_normalised(values)[:, :, 0], colours))
    painter.restore()
