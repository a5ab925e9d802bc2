"""Drawing a layer's neurons: with numbers, as bare shapes, or as a strip of their activations."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from nnstudio.network.arrays import Array
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_brief
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.text import SMALLEST_TEXT, draw_centred, size_to_fit
from nnstudio.ui.theme import Colours, mix


def draw_neurons(
    painter: QPainter, scene: Scene, layer: int, known: tuple[int, int], colours: Colours
) -> None:
    """`known` counts the leading neurons whose z, and whose a, the pass has reached."""
    trace = scene.document.current_trace
    assert trace is not None
    a = trace.a[layer][0]
    if scene.is_compact(layer):
        _draw_strip(painter, scene, layer, _tints(a, known[1], 1e-12), colours)
        return
    tints = _tints(a, known[1], 1.0).tolist()
    rects = {
        index: scene.neuron_rect(Neuron(layer, index)) for index in scene.visible_neurons[layer]
    }
    for index, rect in rects.items():
        share = 0.08 + 0.42 * abs(tints[index]) if tints[index] else 0
        painter.setBrush(mix(colours.surface, colours.of_sign(tints[index]), share))
        painter.setPen(colours.muted if index < known[0] else colours.faint)
        draw_capsule(painter, rect)
    box, decimals = scene.diagram.boxes[layer], scene.document.decimals
    if rects and 2 * box.half_height * scene.camera.zoom >= SMALLEST_TEXT + 3:
        z, a = trace.z[layer][0].tolist(), a.tolist()
        sums = [format_brief(z[at], decimals) if at < known[0] else "z" for at in rects]
        activations = [format_brief(a[at], decimals) if at < known[1] else "a" for at in rects]
        size = max(10, round(15 * min(scene.camera.zoom * box.scale, 5)))
        _write_values(
            painter, list(rects.values()), sums if layer else [], activations, size, colours
        )


def draw_capsule(painter: QPainter, rect: QRectF) -> None:
    radius = min(rect.width(), rect.height()) / 2
    painter.drawRoundedRect(rect, radius, radius)


def _write_values(
    painter: QPainter,
    rects: list[QRectF],
    sums: list[str],
    activations: list[str],
    size: int,
    colours: Colours,
) -> None:
    """z on the left and a on the right or, if the layer's numbers are too long, a alone."""

    def write(centre: QPointF, text: str, width: float, bold: bool) -> None:
        is_known = text not in ("z", "a")
        fitted = size_to_fit(text, size, width, bold and is_known)
        if fitted >= SMALLEST_TEXT:
            ink = colours.text if is_known else colours.faint
            draw_centred(painter, centre, text, fitted, ink, bold and is_known)

    half = rects[0].width() / 2
    longest = max(sums + activations, key=len)
    if not sums or half < 13 or size_to_fit(longest, size, 0.88 * half, True) < SMALLEST_TEXT:
        for rect, text in zip(rects, activations, strict=True):
            write(rect.center(), text, rect.width() - 6, bold=True)
        return
    for rect, z_text, a_text in zip(rects, sums, activations, strict=True):
        centre, aside = rect.center(), QPointF(0.48 * half, 0)
        painter.setPen(colours.faint)
        painter.drawLine(QLineF(centre.x(), rect.top() + 1, centre.x(), rect.bottom() - 1))
        write(centre - aside, z_text, 0.88 * half, bold=False)
        write(centre + aside, a_text, 0.88 * half, bold=True)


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
