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
    NAME_ROOM,
    NAMES_FROM,
    TITLE_DROP,
    Diagram,
)
from nnstudio.ui.canvas.spots import FROZEN, Caption, Role, Spot
from nnstudio.ui.canvas.strands import Strand
from nnstudio.ui.text import SMALLEST_TEXT, elided, size_to_fit, text_width

_COMFORTABLE_TEXT = 10  # pixels; text stays this large for as long as it has room


class Captions:
    def __init__(self, document: Document, diagram: Diagram, camera: Camera, values: bool) -> None:
        self._values = values
        self._document, self._diagram, self._camera = document, diagram, camera
        self._names = document.names
        self._unit = camera.zoom * diagram.proportions.chrome
        self._least = _COMFORTABLE_TEXT if self._unit >= 0.6 else 9

    def of_layer(self, at: int) -> Iterator[Caption]:
        """Name and activation above the neurons, and the size below them."""
        unit, layer, part = self._unit, self._document.network.layers[at], WholeLayer(at)
        frame = self._camera.rect(self._diagram.boxes[at].frame)
        x, room = frame.center().x(), int(frame.width() - 8)
        if unit < NAMES_FROM:
            return
        size = _text_size(14, unit, self._least)
        name = elided(self._names.layer(at), size, room, True)
        y = frame.top() + max(TITLE_DROP * unit, 7)
        yield _caption(Spot(Role.NAME, part), QPointF(x, y), name, size, bold=True)
        if unit < CONTROLS_FROM:
            return
        size = _text_size(12, unit, self._least)
        spot, text = Spot(Role.ACTIVATION, part), f"{layer.function.title} ▾"
        if at == 0:
            spot, text = Spot(Role.FRAME, part), count_of(layer.size, "feature")
            winner = _predicted_neuron(self._document)
            if self._diagram.boxes[0].is_picture and winner is not None and self._values:
                text = f"Read as {self._names.neuron(len(self._diagram.boxes) - 1, winner)}"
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

    def of_neurons(self, at: int, neurons: Sequence[int]) -> Iterator[Caption]:
        """Above each neuron, its name and then its bias or its input in the data's own units."""
        box = self._diagram.boxes[at]
        scale = self._camera.zoom * box.scale
        beside = list(self._beside_frame(at, neurons)) if scale < 0.7 else []
        yield from beside
        if scale < 0.44:
            return
        size = _text_size(12, scale, 9 if scale >= 0.58 else SMALLEST_TEXT)
        room = (96 if box.is_grid else (box.footprint - 6) / box.scale) * scale
        between_rows = (box.pitch - 2 * box.half_height) * self._camera.zoom
        name_of = self._names.symbol if beside else self._names.neuron
        lines = [(name_of(at, index), *self._value_beside(at, index)) for index in neurons]
        for larger in range(min(_COMFORTABLE_TEXT, int(0.8 * between_rows)), size, -1):
            if all(text_width(f"{name}  {ways[-1]}", larger) <= room for name, _, ways in lines):
                size = larger
                break
        rise = min(1.05 * size, 0.48 * between_rows)  # clear of a ring, if there is room
        brevity = max(
            (_first_fitting(name, ways, size, room) for name, _, ways in lines), default=0
        )
        for index, (full_name, spot, wordings) in zip(neurons, lines, strict=True):
            rect = self._camera.rect(box.neuron_rect(index))
            value = wordings[brevity] if self._values else ""  # worded alike throughout the layer
            value_width = text_width(value, size) + 0.4 * size if value else 0
            name = elided(full_name, size, math.ceil(room - value_width))
            name_width = text_width(name, size)
            left, y = rect.center().x() - (name_width + value_width) / 2, rect.top() - rise
            name_spot = Spot(Role.NAME, Neuron(at, index))
            yield _caption(name_spot, QPointF(left + name_width / 2, y), name, size)
            if value:
                x = left + name_width + value_width / 2 + 0.2 * size
                yield _caption(spot, QPointF(x, y), value, size)

    def _beside_frame(self, at: int, neurons: Sequence[int]) -> Iterator[Caption]:
        """In a tall diagram, the inputs' and outputs' names move aside, where there is room."""
        document, box, last = self._document, self._diagram.boxes[at], len(self._diagram.boxes) - 1
        labels, frame = document.network.layers[at].labels, self._camera.rect(box.frame)
        pitch = box.body.height() / len(labels) * self._camera.zoom
        if at not in self._diagram.named_beside or pitch < 10:
            return
        winner = _predicted_neuron(document) if at == last and self._values else None
        size = min(12, int(0.8 * pitch))
        for index in filter(labels.__getitem__, neurons):
            name = elided(labels[index], size, int(NAME_ROOM * self._unit) + 10, index == winner)
            reach = 5 + text_width(name, size, index == winner) / 2
            x = frame.right() + reach if at else frame.left() - reach
            place = QPointF(x, self._camera.rect(box.neuron_rect(index)).center().y())
            spot = Spot(Role.NAME, Neuron(at, index))
            yield _caption(spot, place, name, size, bold=index == winner)

    def _value_beside(self, at: int, index: int) -> tuple[Spot, list[str]]:
        """The value's spot, and ways to word it, from the fullest to the shortest."""
        document = self._document
        if at == 0:
            text = ""
            feature = document.encoding.inputs[index] if document.encoding else None
            if isinstance(feature, Scaled) and (feature.mean, feature.scale) != (0, 1):
                raw = document.current_case[document.case_position(index)]
                text = raw if isinstance(raw, str) else format_number(raw, document.decimals)
            return Spot(Role.INPUT, Neuron(at, index)), [text]
        layer = document.network.layers[at]
        bias = layer.bias_of(index)
        spot = Spot(Role.BIAS, Bias(at, index))
        if bias is None:
            return spot, [""]
        words = ("shared bias", "shared") if layer.bias_kind == "shared" else ("bias",)
        number = format_brief(bias, document.decimals) + FROZEN * layer.freeze_bias
        signed = f"+{number}" if number[0].isdigit() else number
        return spot, [*(f"{word} {number}" for word in words), signed]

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


def _first_fitting(name: str, wordings: list[str], size: int, room: float) -> int:
    left_over = room - text_width(name, size) - 0.4 * size
    fitting = (at for at, each in enumerate(wordings) if text_width(each, size) <= left_over)
    return next(fitting, len(wordings) - 1)


def _text_size(natural: float, scale: float, smallest: int) -> int:
    return max(smallest, round(natural * min(scale, 4)))


def _caption(
    spot: Spot, centre: QPointF, text: str, size: int, *, bold: bool = False, pad: float = 1
) -> Caption:
    rect = QRectF(0, 0, text_width(text, size, bold) + 2 * pad, size + 3)
    rect.moveCenter(centre)
    return Caption(spot, rect, text, size, bold)
