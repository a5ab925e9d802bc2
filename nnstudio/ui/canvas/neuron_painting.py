"""Drawing a layer's neurons: with numbers, as bare shapes, or as a strip of their activations."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnstudio.document.document import Document
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.arrays import Array
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_brief
from nnstudio.ui.canvas.boxes import CAPTION_DROP
from nnstudio.ui.canvas.geometry import NAMES_FROM
from nnstudio.ui.canvas.insets import draw_cells, draw_insets, inset_values, signed_image
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import BLANK
from nnstudio.ui.text import SMALLEST_TEXT, draw_centred, size_to_fit
from nnstudio.ui.theme import Colours, mix, translucent

_SHADES = 100
_SMALLEST_TILE = 14  # pixels


class _Entry(NamedTuple):
    text: str
    ink: QColor
    bold: bool


def draw_neurons(
    painter: QPainter, scene: Scene, layer: int, known: tuple[int, int], colours: Colours
) -> None:
    """`known` counts the leading neurons whose z, and whose a, the pass has reached."""
    trace = scene.document.current_trace
    assert trace is not None
    if not scene.values:
        known = scene.network.sizes[layer], 0
    known_sums, known_activations = known
    veil, a = scene.document.veil, trace.a[layer][0]
    shown = np.where(veil.hidden_neurons(Kind.ACTIVATION, layer), 0, a) if veil.is_active else a
    if scene.is_compact(layer):
        if not _draw_tiles(painter, scene, layer, colours):
            _draw_strip(painter, scene, layer, _tints(shown, known_activations, 1e-12), colours)
        return
    tints = _tints(shown, known_activations, 1.0).tolist()
    rects = {
        index: scene.neuron_rect(Neuron(layer, index)) for index in scene.visible_neurons[layer]
    }
    box = scene.diagram.boxes[layer]
    if box.tab:
        painter.setBrush(mix(colours.surface, colours.border, 0.5))
        painter.setPen(Qt.PenStyle.NoPen)
        for rect in rects.values():
            draw_capsule(painter, rect.adjusted(-box.tab * scene.camera.zoom, 0, 0, 0))
    for index, rect in rects.items():
        tint = tints[index]
        painter.setBrush(_fill(colours, math.copysign(math.ceil(abs(tint) * _SHADES), tint)))
        painter.setPen(colours.muted if index < known_sums else colours.faint)
        draw_capsule(painter, rect)
    has_insets = bool(rects) and layer in scene.diagram.proportions.insets and not box.is_grid
    if has_insets:
        draw_insets(painter, inset_values(scene.document, layer), rects, colours)
    if rects and scene.values and 2 * box.half_height * scene.camera.zoom >= SMALLEST_TEXT + 3:
        entries = partial(_entries, scene.document, layer, list(rects), colours)
        sums = entries(Kind.SUM, trace.z[layer][0], known_sums) if layer else []
        activations = entries(Kind.ACTIVATION, a, known_activations)
        least = 11 if box.half_height * scene.camera.zoom >= 7.5 else 10
        size = max(least, round(15 * min(scene.camera.zoom * box.text_scale, 5)))
        if has_insets:
            _write_beside_insets(painter, list(rects.values()), sums, activations, size)
        else:
            divider = translucent(colours.text, 0.25)  # shows on every fill
            _write_values(painter, list(rects.values()), sums, activations, size, divider)


def _entries(
    document: Document,
    layer: int,
    indices: list[int],
    colours: Colours,
    kind: Kind,
    values: Array,
    known: int,
) -> list[_Entry]:
    """What one half of each neuron says: a number, a letter until that is known, or a blank."""
    veil, numbers, is_activation = document.veil, values.tolist(), kind is Kind.ACTIVATION
    written = [
        _Entry(format_brief(numbers[at], document.decimals), colours.text, is_activation)
        if at < known
        else _Entry("a" if is_activation else "z", colours.faint, False)
        for at in indices
    ]
    if not veil.is_active:
        return written
    for place, at in enumerate(indices):
        quantity = Quantity(kind, Neuron(layer, at))
        if veil.hides(quantity) and veil.attempt(quantity) is None:
            written[place] = _Entry(BLANK, colours.accent, True)
        elif veil.hides(quantity):
            written[place] = _Entry(f"{BLANK}✗", colours.bad, True)
        elif veil.is_solved(quantity) and at < known:
            written[place] = written[place]._replace(ink=mix(colours.good, colours.text, 0.45))
    return written


@lru_cache(maxsize=512)
def _fill(colours: Colours, shade: float) -> QColor:
    share = 0.08 + 0.42 * abs(shade) / _SHADES if shade else 0
    return mix(colours.surface, colours.of_sign(shade), share)


def draw_capsule(painter: QPainter, rect: QRectF) -> None:
    radius = min(rect.width(), rect.height()) / 2
    painter.drawRoundedRect(rect, radius, radius)


def _write_values(
    painter: QPainter,
    rects: list[QRectF],
    sums: list[_Entry],
    activations: list[_Entry],
    size: int,
    divider: QColor,
) -> None:
    """z on the left and a on the right or, if the layer's numbers are too long, a alone."""
    half = rects[0].width() / 2
    longest = max((entry.text for entry in sums + activations), key=len)
    if not sums or half < 13 or size_to_fit(longest, size, 0.88 * half, True) < SMALLEST_TEXT:
        for rect, entry in zip(rects, activations, strict=True):
            _write(painter, rect.center(), entry, size, rect.width() - 6)
        return
    centres, reach = [rect.center() for rect in rects], QPointF(0, rects[0].height() / 2 - 1)
    painter.setPen(divider)
    painter.drawLines([QLineF(centre - reach, centre + reach) for centre in centres])
    # The layer shares a size that keeps its numbers off the rims; an outlier shrinks alone.
    size = max(size_to_fit(longest, size, 0.74 * half, True), round(0.75 * size), 9)
    aside = QPointF(0.47 * half, 0)
    for centre, z, a in zip(centres, sums, activations, strict=True):
        _write(painter, centre - aside, z, size, 0.88 * half)
        _write(painter, centre + aside, a, size, 0.88 * half)


def _write_beside_insets(
    painter: QPainter, rects: list[QRectF], sums: list[_Entry], activations: list[_Entry], size: int
) -> None:
    room = (rects[0].width() - rects[0].height()) / 2
    aside = QPointF(rects[0].height() / 2 + 0.47 * room, 0)
    for entries, shift in ((sums, -aside), (activations, aside)):
        for rect, entry in zip(rects, entries, strict=False):
            _write(painter, rect.center() + shift, entry, size, 0.88 * room)


def _write(painter: QPainter, centre: QPointF, entry: _Entry, size: int, width: float) -> None:
    if (fitted := size_to_fit(entry.text, size, width, entry.bold)) >= SMALLEST_TEXT:
        draw_centred(painter, centre, entry.text, fitted, entry.ink, entry.bold)


def _tints(activations: Array, known: int, least_scale: float) -> Array:
    """Each activation against the layer's largest, from −1 to 1; 0 where it is not known yet."""
    tints = np.where(np.isfinite(activations), activations, 0.0)
    tints /= max(np.abs(tints).max(), least_scale)
    tints[known:] = 0
    return tints


def _draw_tiles(painter: QPainter, scene: Scene, layer: int, colours: Colours) -> bool:
    """A grid as its neurons' pictures, if it has them and they are large enough to make out."""
    box = scene.diagram.boxes[layer]
    side = box.body.width() / box.columns * scene.camera.zoom
    if not (box.is_grid and layer in scene.diagram.proportions.insets and side >= _SMALLEST_TILE):
        return False
    corners = scene.camera.points(box.centres - (0, CAPTION_DROP * box.scale)) - side / 2
    tiles = (QRectF(x, y, side, side).adjusted(1, 1, -1, -1) for x, y in corners.tolist())
    rects = {index: tile for index, tile in enumerate(tiles) if tile.intersects(scene.area)}
    if rects:
        draw_insets(painter, inset_values(scene.document, layer), rects, colours)
    return True


def _draw_strip(
    painter: QPainter, scene: Scene, layer: int, tints: Array, colours: Colours
) -> None:
    box = scene.diagram.boxes[layer]
    rows = math.ceil(len(tints) / box.columns)
    cells = np.full(rows * box.columns, np.nan)
    cells[: len(tints)] = tints
    body = scene.camera.rect(box.body)
    draw_cells(painter, body, signed_image(cells.reshape(rows, -1), colours))
    pitch = body.height() / rows
    if pitch >= 5 and scene.unit >= NAMES_FROM and not box.is_picture:
        across = [body.top() + pitch * row for row in range(1, rows)]
        down = [body.left() + pitch * column for column in range(1, box.columns)]
        painter.setPen(QPen(colours.surface, 1, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.drawLines(
            [QLineF(body.left(), y, body.right(), y) for y in across]
            + [QLineF(x, body.top(), x, body.bottom()) for x in down]
        )
