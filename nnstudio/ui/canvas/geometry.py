"""Where everything in the diagram is, in the diagram's own units. Plain data, no drawing."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnstudio.document.document import Document
from nnstudio.document.layout import LONGEST_COLUMN, Layout
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.model import Layer, Network
from nnstudio.ui.canvas.insets import layers_with_insets
from nnstudio.ui.canvas.notes import note_rect

HEADER = 48.0
FOOTER = 28.0
NAME_ROOM = 130.0  # beside the first and last layers, for names that do not fit above neurons
_ROOMY_CHROME = 1.3  # past this, a diagram is so tall that captions have little room
FRAME_WIDTH = 116.0
# Scales of the view below which a layer loses its name, and before that its other captions.
NAMES_FROM, CONTROLS_FROM = 0.2, 0.42
FULL_SIZE_NEURONS = 12  # a longer column shrinks its neurons instead of growing
_ROOM_FOR_GRADIENTS, _ROOM_FOR_TARGETS = 90.0, 64.0
_SIDE_MARGIN = 10.0
_LANES = 44.0  # the height of the band in which a skip connection passes over other layers
_GRID_PITCH = 100.0  # of a grid's cells, at full size
CAPTION_DROP = 8.0  # a neuron sits this far below the middle of its row, under its caption
TITLE_DROP = 17.0  # from a frame's top to the line of names and matrix shapes
_VIEW_SHAPE = 2.25  # the usual canvas's width over its height
_MOST_WIDENING = 1.35
_BEND = np.linspace(0, 1, 11)


@dataclass(frozen=True)
class Proportions:
    """Sizes that all layers of one diagram share."""

    pitch: float
    half_width: float
    half_height: float
    chrome: float  # headers grow with the tallest layer, so that they stay legible when fitted
    insets: range  # the layers whose neurons hold a small picture
    picture: tuple[int, int] | None  # the input's rows and columns, if it is one
    most_widening: float = 1.0  # how far it may spread sideways to fill the view

    @classmethod
    def suiting(cls, document: Document) -> "Proportions":
        tallest = min(max(document.network.sizes, default=1), FULL_SIZE_NEURONS)
        insets, encoding = layers_with_insets(document), document.encoding
        picture = None
        if encoding and encoding.picture:
            picture = encoding.picture.rows, encoding.picture.columns
        roomy = cls(
            pitch=92 if tallest < 4 else 80,
            half_width=48,
            half_height=25 if tallest < 4 else 22,
            chrome=1,
            insets=insets,
            picture=picture,
        )
        if tallest > 4:
            chrome = max(1.0, tallest / 6.5)
            return replace(
                roomy,
                pitch=62,
                half_width=48 * chrome,
                half_height=21 if insets else 17,
                chrome=chrome,
                most_widening=_MOST_WIDENING,
            )
        if not insets and _has_short_values(document):
            return replace(roomy, half_width=28, half_height=28)
        return roomy


def _has_short_values(document: Document) -> bool:
    """Whether every number fits a round neuron. Otherwise neurons widen to hold their decimals."""
    if (trace := document.current_trace) is None:
        return True
    values = np.concatenate(trace.z + trace.a, axis=1)
    return bool(((values == values.round()) & (np.abs(values) < 100)).all())


@dataclass(frozen=True, eq=False)
class LayerBox:
    frame: QRectF
    body: QRectF  # the part of the frame that the neurons fill
    centres: Array  # (neurons, 2)
    half_width: float
    half_height: float
    pitch: float  # from row to row
    scale: float  # of its neurons, against full size
    columns: int
    footprint: float  # the frame's width before any neuron was moved
    is_picture: bool

    @property
    def is_grid(self) -> bool:
        return self.columns > 1

    def neuron_rect(self, index: int) -> QRectF:
        x, y = self.centres[index]
        return QRectF(
            x - self.half_width, y - self.half_height, 2 * self.half_width, 2 * self.half_height
        )

    def ports(self, neurons: Indices, side: int) -> Array:
        """Where edges meet these neurons, on the left (−1) or right (+1).

        A grid's edges end along its frame, in the neurons' order, so that they do not hide it.
        """
        if not self.is_grid:
            return self.centres[neurons] + (side * self.half_width, 0)
        ports = np.empty((len(neurons), 2))
        ports[:, 0] = self.frame.right() if side > 0 else self.frame.left()
        ports[:, 1] = self.body.top() + (neurons + 0.5) * (self.body.height() / len(self.centres))
        return ports


class Diagram:
    def __init__(self, document: Document) -> None:
        self.proportions = Proportions.suiting(document)
        self._made_from = _ingredients(document, self.proportions)
        network = document.network
        self._skips = sorted(
            (each.ends for each in network.connections if each.target - each.source > 1),
            key=lambda ends: ends[1] - ends[0],
        )
        self.notes = {note.key: note_rect(note) for note in document.layout.notes}
        self._has_target = bool(document.target)
        self.named_beside = _named_beside(document, self.proportions)
        self.boxes = self._lay_out(document, widening=1.0)
        if self.proportions.most_widening > 1 and (widening := self._spare_width(document)) > 1:
            self.boxes = self._lay_out(document, min(widening, self.proportions.most_widening))
        self.bias_nodes = {at: self._node_under(at - 1) for at in _with_bias_nodes(document)}

    def _lay_out(self, document: Document, widening: float) -> list[LayerBox]:
        network, sizes = document.network, self.proportions
        tallest = _tallest_body(network, sizes)
        boxes, left = [], 0.0
        for at, layer in enumerate(network.layers):
            box = _place(at, layer, left, document.layout, sizes, widening, tallest)
            boxes.append(box)
            left += box.footprint + widening * self._gap_after(network, at, box)
        return boxes

    def _gap_after(self, network: Network, layer: int, box: LayerBox) -> float:
        """Room for the edges, and for their labels where there are few."""
        edges, chrome = math.prod(network.sizes[layer : layer + 2]), self.proportions.chrome
        gap = 60 if edges == 1 else 104 if edges <= 4 else 128 if edges <= 12 else 150
        growth = chrome if box.is_grid else math.sqrt(chrome)
        return gap * growth + _ROOM_FOR_GRADIENTS * self._has_target

    def _spare_width(self, document: Document) -> float:
        """How many times wider the layers could be before a fitted view would have to shrink.

        It ignores what the user has moved, so that a drag disturbs nothing else.
        """
        network, sizes = document.network, self.proportions
        height = _tallest_body(network, sizes) + (HEADER + FOOTER) * sizes.chrome
        width = sum(box.footprint for box in self.boxes)
        width += sum(self._gap_after(network, at, box) for at, box in enumerate(self.boxes[:-1]))
        return (_VIEW_SHAPE * height - sum(self._room_beside())) / width

    def _room_beside(self) -> tuple[float, float]:
        """Left and right of the network, for names and targets."""
        left = NAME_ROOM if 0 in self.named_beside else 0
        right = NAME_ROOM if len(self.boxes) - 1 in self.named_beside else 0
        if self._has_target:
            right = _ROOM_FOR_TARGETS
        return left * self.proportions.chrome, right * self.proportions.chrome

    def _node_under(self, layer: int) -> QRectF:
        frame, size = self.boxes[layer].frame, 34 * self.proportions.chrome
        return QRectF(frame.right() - 1.3 * size, frame.bottom() + size / 4, size, size)

    def bias_paths(self, layer: int, receivers: Indices) -> Array:
        node, stops = self.bias_nodes[layer], self.boxes[layer].ports(receivers, -1)
        return np.stack([np.broadcast_to((node.right(), node.center().y()), stops.shape), stops], 1)

    def updated(self, document: Document) -> "Diagram":
        """This same diagram if nothing has moved, as is usual when only weights change."""
        unchanged = _ingredients(document, Proportions.suiting(document)) == self._made_from
        return self if unchanged else Diagram(document)

    @cached_property
    def bounds(self) -> QRectF:
        bounds = QRectF()
        for rect in (
            *(box.frame for box in self.boxes),
            *self.notes.values(),
            *self.bias_nodes.values(),
        ):
            bounds |= rect
        left, right = self._room_beside()
        bounds.adjust(-left, 0, right, 0)
        if self._lanes:
            bounds.setTop(min(bounds.top(), *self._lanes.values()) - 16 * self.proportions.chrome)
        return bounds

    @cached_property
    def _lanes(self) -> dict[tuple[int, int], float]:
        """The top of each skip connection's band. Longer skips pass over shorter ones."""
        ceilings = [box.frame.top() for box in self.boxes]
        lanes = {}
        for source, target in self._skips:
            top = min(ceilings[source + 1 : target]) - (_LANES + 18) * self.proportions.chrome
            ceilings[source + 1 : target] = [top] * (target - source - 1)
            lanes[source, target] = top
        return lanes

    def paths(self, ends: tuple[int, int], senders: Indices, receivers: Indices) -> Array:
        """Each edge as a polyline, shaped (edges, points, 2). A skip curves over the layers."""
        first, last = self.boxes[ends[0]], self.boxes[ends[1]]
        starts, stops = first.ports(senders, +1), last.ports(receivers, -1)
        if ends not in self._lanes:
            return np.stack([starts, stops], axis=1)
        width = len(last.centres)
        place = (senders * width + receivers + 0.5) / (len(first.centres) * width)
        lane = self._lanes[ends] + place * _LANES * self.proportions.chrome
        rise_to = np.stack([np.full_like(lane, self.boxes[ends[0] + 1].frame.left()), lane], axis=1)
        fall_from = np.stack([np.full_like(lane, self.boxes[ends[1] - 1].frame.right()), lane], 1)
        return np.concatenate([_s_curve(starts, rise_to), _s_curve(fall_from, stops)], axis=1)

    def caption_place(self, ends: tuple[int, int]) -> tuple[QPointF, float]:
        """The centre of a connection's caption, and the width it has."""
        first, last = self.boxes[ends[0]].frame, self.boxes[ends[1]].frame
        chrome = self.proportions.chrome
        y = min(first.top(), last.top()) + TITLE_DROP * chrome
        if ends in self._lanes:
            y = self._lanes[ends] - 11 * chrome
        elif any(source == ends[0] or target == ends[1] for source, target in self._skips):
            y = max(first.bottom(), last.bottom()) - 22 * chrome  # a skip climbs through the top
        return QPointF((first.right() + last.left()) / 2, y), last.left() - first.right()

    def slot_x(self, slot: int) -> float:
        """The middle of the gap in which a layer inserted at this index would appear."""
        reach = 44 * self.proportions.chrome
        if slot == 0:
            return self.boxes[0].frame.left() - reach
        if slot == len(self.boxes):
            return self.boxes[-1].frame.right() + reach
        return (self.boxes[slot - 1].frame.right() + self.boxes[slot].frame.left()) / 2


def along(paths: Array, share: float) -> Array:
    """The point `share` of the way along each path."""
    place = share * (paths.shape[1] - 1)
    before = min(int(place), paths.shape[1] - 2)
    points: Array = paths[:, before] + (place - before) * (paths[:, before + 1] - paths[:, before])
    return points


def _s_curve(starts: Array, stops: Array) -> Array:
    easing = np.stack([_BEND, _BEND * _BEND * (3 - 2 * _BEND)], axis=1)
    curve: Array = starts[:, None] + (stops - starts)[:, None] * easing
    return curve


def _ingredients(document: Document, proportions: Proportions) -> object:
    network = document.network
    layers = [(layer.key, layer.neuron_keys) for layer in network.layers]
    joined = [each.ends for each in network.connections]
    extras = _with_bias_nodes(document), _named_beside(document, proportions), bool(document.target)
    return layers, joined, document.layout, proportions, extras


def _named_beside(document: Document, proportions: Proportions) -> list[int]:
    """Of the input and output layers, those whose neurons' names may stand beside the frame."""
    layers = document.network.layers
    if proportions.chrome <= _ROOMY_CHROME or len(layers) not in range(2, 5):
        return []
    ends = (0,) if document.target else (0, len(layers) - 1)
    return [at for at in ends if layers[at].size <= LONGEST_COLUMN and any(layers[at].labels)]


def _with_bias_nodes(document: Document) -> list[int]:
    """The layers whose biases are drawn as edges from a +1 node under the layer before."""
    layers = document.network.layers if document.bias_nodes else ()
    return [
        at
        for at, each in enumerate(layers)
        if each.bias is not None and each.size <= LONGEST_COLUMN
    ]


def _arrangement(at: int, count: int, sizes: Proportions) -> tuple[int, float]:
    """How many columns a layer's neurons stand in, and how tall those are."""
    height = min(count, FULL_SIZE_NEURONS) * sizes.pitch
    if at == 0 and sizes.picture:
        rows, columns = sizes.picture
        return columns, 0.8 * height * rows / max(rows, columns)
    longest_column = FULL_SIZE_NEURONS if at in sizes.insets else LONGEST_COLUMN
    return 1 if count <= longest_column else math.ceil(math.sqrt(count / 4)), height


def _tallest_body(network: Network, sizes: Proportions) -> float:
    arrangements = (_arrangement(at, count, sizes) for at, count in enumerate(network.sizes))
    return max((height for _, height in arrangements), default=0)


def _place(
    at: int,
    layer: Layer,
    left: float,
    layout: Layout,
    sizes: Proportions,
    widening: float,
    tallest: float,
) -> LayerBox:
    """Every frame has room for the `tallest` layer, so that all titles stand in one line."""
    columns, height = _arrangement(at, layer.size, sizes)
    pitch = height / math.ceil(layer.size / columns)
    if columns > 1:
        scale, half_width, half_height = pitch / _GRID_PITCH, 46.0, 34.0
        width = columns * pitch
    else:
        scale, half_height = pitch / sizes.pitch, sizes.half_height
        half_width = widening * (sizes.half_width + (half_height if at in sizes.insets else 0))
        width = 2 * half_width
    footprint = max(FRAME_WIDTH * sizes.chrome * widening, width + 2 * _SIDE_MARGIN)
    side, drop = (footprint - width) / 2, CAPTION_DROP * scale
    dx, dy = layout.offset(layer.key)
    body = QRectF(left + dx + side, dy - height / 2, width, height)
    rows, places = np.divmod(np.arange(layer.size), columns)
    centres = np.empty((layer.size, 2))
    centres[:, 0] = body.left() + (places + 0.5) * (width / columns)
    centres[:, 1] = body.top() + (rows + 0.5) * pitch + drop
    if columns == 1 and any(key in layout.offsets for key in layer.neuron_keys):
        centres += [layout.offset(key) for key in layer.neuron_keys]
        (x0, y0), (x1, y1) = centres.min(axis=0), centres.max(axis=0)
        body = QRectF(x0 - width / 2, y0 - pitch / 2 - drop, x1 - x0 + width, y1 - y0 + pitch)
    inside = body | QRectF(body.left(), dy - tallest / 2, width, tallest)
    return LayerBox(
        frame=inside.adjusted(-side, -HEADER * sizes.chrome, side, FOOTER * sizes.chrome),
        body=body,
        centres=centres,
        half_width=half_width * scale,
        half_height=half_height * scale,
        pitch=pitch,
        scale=scale,
        columns=columns,
        footprint=footprint,
        is_picture=at == 0 and sizes.picture is not None,
    )
