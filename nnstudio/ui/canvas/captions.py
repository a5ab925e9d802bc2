"""The texts around layers, neurons and connections, laid out on the screen."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF

from nnstudio.data.encoding import class_indices
from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.network.parts import Bias, Neuron, WholeConnection, WholeLayer
from nnstudio.numerals import count_of, format_brief, format_number
from nnstudio.ui.canvas.boxes import FOOTER
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.geometry import (
    CONTROLS_FROM,
    NAME_MARGIN,
    NAME_SIZE,
    NAMES_FROM,
    TITLE_DROP,
    Diagram,
)
from nnstudio.ui.canvas.neuron_lines import Line, Lines, Wordings, width_of
from nnstudio.ui.canvas.spots import FROZEN, Caption, Role, Spot
from nnstudio.ui.canvas.strands import Strand
from nnstudio.ui.text import SMALLEST_TEXT, elided, elided_name, size_to_fit, text_width

_COMFORTABLE_TEXT = 11  # pixels; text stays this large for as long as it has room


class Captions:
    def __init__(
        self, document: Document, diagram: Diagram, camera: Camera, values: bool, answered: bool
    ) -> None:
        self._values = values
        self._winner = _predicted_neuron(document) if values and answered else None
        self._document, self._diagram, self._camera = document, diagram, camera
        self._names = document.names
        self._unit = camera.zoom * diagram.proportions.chrome
        self._least = min(max(9, int(NAME_SIZE * self._unit)), _COMFORTABLE_TEXT)

    def of_layer(self, at: int) -> Iterator[Caption]:
        """Name and activation above the neurons, and the size below them."""
        unit, layer, part = self._unit, self._document.network.layers[at], WholeLayer(at)
        frame = self._camera.rect(self._diagram.boxes[at].frame)
        x, room = frame.center().x(), int(frame.width() - 8)
        if unit < NAMES_FROM:
            return
        size = _text_size(14, unit, self._least)
        name = elided_name(self._names.layer(at), size, room, True)
        y = frame.top() + max(TITLE_DROP * unit, 7)
        yield _caption(Spot(Role.NAME, part), QPointF(x, y), name, size, bold=True)
        if unit < CONTROLS_FROM:
            return
        size = _text_size(12, unit, self._least)
        spot, text = Spot(Role.ACTIVATION, part), f"{layer.function.title} ▾"
        if at == 0:
            spot, text = Spot(Role.FRAME, part), count_of(layer.size, "feature")
            if self._diagram.boxes[0].is_picture and self._winner is not None:
                text = f"Read as {self._names.neuron(len(self._diagram.boxes) - 1, self._winner)}"
        y += max(19 * unit, 11)
        fitted = max(9, size_to_fit(text, size, room - 1))
        yield _caption(spot, QPointF(x, y), elided(text, fitted, room), fitted)
        if self._diagram.boxes[at].is_picture:
            place = QPointF(x, frame.bottom() - FOOTER * unit / 2)
            yield _caption(Spot(Role.CLEAR, part), place, "Clear, and draw your own", size, pad=4)
            return
        y, count = frame.bottom() - FOOTER * unit / 2, f"{layer.size:,}"
        reach = text_width(count, size) / 2 + max(16 * unit, 12)
        yield _caption(Spot(Role.SIZE, part), QPointF(x, y), count, size)
        for role, sign, side in ((Role.SMALLER, "−", -1), (Role.LARGER, "+", 1)):
            yield _caption(Spot(role, part), QPointF(x + side * reach, y), sign, size + 2, pad=4)

    def of_neurons(self, visible: dict[int, list[int]]) -> Iterator[Caption]:
        """Above each neuron or on its tab, its name and then its bias or its unscaled input."""
        layers = {}
        for at, neurons in visible.items():
            if at in self._diagram.name_room:
                yield from self._beside_frame(at, neurons)
            if self._camera.zoom * self._diagram.boxes[at].text_scale >= 0.44:
                layers[at] = self._lines(at, neurons)
        brevity = max((each.brevity() for each in layers.values()), default=0)  # all worded alike
        for at, lines in layers.items():
            yield from self._placed(at, lines, brevity)

    def _lines(self, at: int, neurons: Sequence[int]) -> Lines:
        box, zoom = self._diagram.boxes[at], self._camera.zoom
        scale = zoom * box.text_scale
        if box.tab:
            room, height = 0.85 * box.tab * zoom, 2 * box.half_height * zoom
        else:
            room = 96 * scale if box.is_grid else (box.footprint - 6) * zoom
            height = (box.pitch - 2 * box.half_height) * zoom
        name_of = self._names.symbol if at in self._diagram.name_room else self._names.neuron
        lines = [Line(i, name_of(at, i), *self._value_beside(at, i)) for i in neurons]
        natural = _text_size(12, scale, 9 if scale >= 0.58 else SMALLEST_TEXT)
        largest = max(natural, min(_COMFORTABLE_TEXT, round(0.8 * height)))
        return Lines(lines, room, height, natural, largest)

    def _placed(self, at: int, lines: Lines, brevity: int) -> Iterator[Caption]:
        box, room, size = self._diagram.boxes[at], lines.room, lines.size(brevity)
        rise = min(1.05 * size, 0.48 * lines.height)  # clear of a ring, if there is room
        for index, full_name, spot, wordings in lines.each:
            rect = self._camera.rect(box.neuron_rect(index))
            value = wordings[brevity]
            value_width = width_of("", value, size)
            name = elided_name(full_name, size, math.ceil(room - value_width))
            name_width = text_width(name, size)
            if box.tab:  # names and values each line up in a column
                right, y = rect.left() - 0.3 * size, rect.center().y()
                left = right - room
            else:
                left, y = rect.center().x() - (name_width + value_width) / 2, rect.top() - rise
                right = left + name_width + value_width
            name_spot = Spot(Role.NAME, Neuron(at, index))
            yield _caption(name_spot, QPointF(left + name_width / 2, y), name, size)
            if value:
                yield _caption(spot, QPointF(right - text_width(value, size) / 2, y), value, size)

    def _beside_frame(self, at: int, neurons: Sequence[int]) -> Iterator[Caption]:
        box, zoom = self._diagram.boxes[at], self._camera.zoom
        labels, frame = self._document.network.layers[at].labels, self._camera.rect(box.frame)
        size = min(_text_size(13, self._unit, self._least), int(0.8 * box.pitch * zoom))
        if size < SMALLEST_TEXT:
            return
        margin = NAME_MARGIN * self._unit
        room = math.ceil(self._diagram.name_room[at] * zoom - margin)
        for index in filter(labels.__getitem__, neurons):
            bold = at > 0 and index == self._winner
            name = elided_name(labels[index], size, room, bold)
            reach = margin + text_width(name, size, bold) / 2
            x = frame.right() + reach if at else frame.left() - reach
            place = QPointF(x, self._camera.rect(box.neuron_rect(index)).center().y())
            yield _caption(Spot(Role.NAME, Neuron(at, index)), place, name, size, bold=bold)

    def _value_beside(self, at: int, index: int) -> tuple[Spot, Wordings]:
        """The value's spot, and ways to word it."""
        document = self._document
        if at == 0:
            text = ""
            feature = document.encoding.inputs[index] if document.encoding else None
            is_scaled = isinstance(feature, Scaled) and (feature.mean, feature.scale) != (0, 1)
            if is_scaled and self._values:
                raw = document.current_case[document.case_position(index)]
                text = raw if isinstance(raw, str) else format_number(raw, document.decimals)
            return Spot(Role.INPUT, Neuron(at, index)), (text, text, text)
        layer = document.network.layers[at]
        bias = layer.bias_of(index)
        spot = Spot(Role.BIAS, Bias(at, index))
        if bias is None or not self._values:
            return spot, ("", "", "")
        full, brief = ("shared bias", "shared") if layer.bias_kind == "shared" else ("bias", "bias")
        number = format_brief(bias, document.decimals) + FROZEN * layer.freeze_bias
        signed = f"+{number}" if number[0].isdigit() else number
        return spot, (f"{full} {number}", f"{brief} {number}", signed)

    def of_connection(self, strand: Strand) -> Iterator[Caption]:
        """Its matrix's shape, and a count if some edges are missing or not drawn."""
        connection = self._document.network.connection(*strand.ends)
        if connection is None or self._unit < CONTROLS_FROM:
            return
        place, width = self._diagram.caption_place(strand.ends)
        centre, room = self._camera.point(place), width * self._camera.zoom - 4
        is_skip = connection.target > connection.source + 1
        lines = [f"{self._names.matrix(*strand.ends)} {self._names.shape(*strand.ends)}"]
        if len(strand) < connection.edge_count:
            lines.append(f"{len(strand):,} of {connection.edge_count:,} shown")
        elif connection.edge_count < connection.weights.size and not is_skip:
            lines.append(count_of(connection.edge_count, "weight"))
        if connection.frozen_count:
            lines[0] += FROZEN
        if is_skip:
            lines = [" · ".join(lines)]
        spot = Spot(Role.SHAPE, WholeConnection(*strand.ends))
        for number, line in enumerate(lines):
            size = size_to_fit(line, _text_size(12 - number, self._unit, self._least), room)
            if size >= SMALLEST_TEXT:
                yield _caption(spot, centre + QPointF(0, number * 1.45 * size), line, size)


def _predicted_neuron(document: Document) -> int | None:
    """The output that a classifier of several classes picks."""
    trace, encoding = document.current_trace, document.encoding
    if not (trace and encoding and len(encoding.outputs) > 1 and encoding.classes):
        return None
    return None if document.veil.is_active else int(class_indices(trace.a[-1])[0])


def _text_size(natural: float, scale: float, smallest: int) -> int:
    return max(smallest, round(natural * min(scale, 4)))


def _caption(
    spot: Spot, centre: QPointF, text: str, size: int, *, bold: bool = False, pad: float = 1
) -> Caption:
    rect = QRectF(0, 0, text_width(text, size, bold) + 2 * pad, size + 3)
    rect.moveCenter(centre)
    return Caption(spot, rect, text, size, bold)
