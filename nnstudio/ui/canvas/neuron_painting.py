"""Drawing a layer's neurons: with numbers, as bare shapes, or as a strip of their activations."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from nnstudio.network.arrays import Array
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_brief
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.text import SMALLEST_TEXT, draw_centred, size_to_fit
from nnstudio.ui.theme import Colours, mix


def draw_neurons(
    painter: QPainter, scene: Scene, layer: int, known: tuple[int, int], colours: Colours
) -> None:
    """`known` counts the leading neurons whose z, and whose a, the pass has reached."""
    trace = scene.document.current_trace
    assert trace is not None
    z, a = trace.z[layer][0], trace.a[layer][0]
    if scene.is_compact(layer):
        _draw_strip(painter, scene, layer, _tints(a, known[1], 1e-12), colours)
        return
    tints = _tints(a, known[1], 1.0).tolist()
    scale = scene.camera.zoom * scene.diagram.boxes[layer].scale
    decimals = scene.document.decimals
    for index in scene.visible_neurons[layer]:
        rect, tint = scene.neuron_rect(Neuron(layer, index)), tints[index]
        has_z, has_a = index < known[0], index < known[1]
        share = 0.08 + 0.42 * abs(tint) if tint else 0
        outline = colours.muted if has_z else colours.faint
        painter.setBrush(mix(colours.surface, colours.of_sign(tint), share))
        painter.setPen(QPen(outline, 1))
        draw_capsule(painter, rect)
        if rect.height() >= SMALLEST_TEXT + 3:
            z_text = format_brief(z[index], decimals) if has_z else "z"
            a_text = format_brief(a[index], decimals) if has_a else "a"
            inks = [colours.text if has else colours.faint for has in (has_z, has_a)]
            size = max(9, round(15 * min(scale, 5)))
            if layer == 0 or not _draw_halves(painter, rect, (z_text, a_text), inks, size, colours):
                fitted = size_to_fit(a_text, size + (layer == 0), rect.width() - 6, True)
                if fitted >= SMALLEST_TEXT:
                    draw_centred(painter, rect.center(), a_text, fitted, inks[1], has_a)


def draw_capsule(painter: QPainter, rect: QRectF) -> None:
    radius = min(rect.width(), rect.height()) / 2
    painter.drawRoundedRect(rect, radius, radius)


def _draw_halves(
    painter: QPainter,
    rect: QRectF,
    texts: tuple[str, str],
    inks: list[QColor],
    size: int,
    colours: Colours,
) -> bool:
    """z on the left and a on the right, if both can be read."""
    centre, half = rect.center(), rect.width() / 2
    sizes = [size_to_fit(text, size, 0.88 * half, bool(at)) for at, text in enumerate(texts)]
    if min(sizes) < SMALLEST_TEXT or half < 13:
        return False
    painter.setPen(colours.faint)
    painter.drawLine(QLineF(centre.x(), rect.top() + 1, centre.x(), rect.bottom() - 1))
    for at, side in enumerate((-1, 1)):
        place = centre + QPointF(side * 0.48 * half, 0)
        draw_centred(painter, place, texts[at], sizes[at], inks[at], at == 1 and texts[1] != "a")
    return True


def _tints(activations: Array, known: int, least_scale: float) -> Array:
    """Each activation against the layer's largest, from −1 to 1; 0 where it is not known yet."""
    tints = np.where(np.isfinite(activations), activations, 0.0)
    tints /= max(np.abs(tints).max(), least_scale)
    tints[known:] = 0
    return tints


def _draw_strip(
    painter: QPainter, scene: Scene, layer: int, tints: Array, colours: Colours
) -> None:
    box = scene.diagram.boxes[layer]
    rows = math.ceil(len(tints) / box.columns)
    shades = mix(colours.surface, colours.border, 0.45), colours.positive, colours.negative
    blank, positive, negative = np.array([shade.getRgb() for shade in shades])
    full = np.where(tints[:, None] > 0, positive, negative)
    pixels = np.zeros((rows * box.columns, 4), np.uint8)
    pixels[: len(tints)] = blank + (full - blank) * np.abs(tints[:, None])
    image = QImage(pixels.data, box.columns, rows, 4 * box.columns, QImage.Format.Format_RGBA8888)
    body = scene.camera.rect(box.body)
    painter.drawImage(body, image)
    pitch = body.height() / rows
    if pitch >= 5 and scene.unit >= 0.2:
        across = [body.top() + pitch * row for row in range(1, rows)]
        down = [body.left() + pitch * column for column in range(1, box.columns)]
        painter.setPen(QPen(colours.surface, 1, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.drawLines(
            [QLineF(body.left(), y, body.right(), y) for y in across]
            + [QLineF(x, body.top(), x, body.bottom()) for x in down]
        )
