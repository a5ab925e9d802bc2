"""Where everything in the diagram is, in the diagram's own units. Plain data, no drawing."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnstudio.document.document import Document
from nnstudio.document.layout import LONGEST_COLUMN
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.model import Network
from nnstudio.ui.canvas.boxes import (
    FOOTER,
    HEADER,
    LayerBox,
    Proportions,
    place_layer,
    tallest_body,
)
from nnstudio.ui.canvas.notes import note_rect
from nnstudio.ui.canvas.ruler import Ruler
from nnstudio.ui.text import text_width

NAME_SIZE, NAME_MARGIN = 17, 8  # the largest names beside a layer, and their distance from it
_ASSURED_NAME_ROOM = 180.0  # a longer name has only what the layers leave free
_FIGURE_NAME_ROOM = 1000.0  # over a hundred letters
_NAME_SHARE = 0.6  # of the line above a neuron
# Scales of the view below which a layer loses its name, and before that its other captions.
NAMES_FROM, CONTROLS_FROM = 0.2, 0.42
_ROOM_FOR_GRADIENTS, _ROOM_FOR_TARGETS = 90.0, 140.0
_LANES = 44.0  # the height of the band in which a skip connection passes over other layers
TITLE_DROP = 17.0  # from a frame's top to the line of names and matrix shapes
_VIEW_SHAPE = 2.32  # the usual canvas's width over its height
_BEND = np.linspace(0, 1, 11)


class Diagram:
    def __init__(self, document: Document, *, whole_names: bool = False) -> None:
        """`whole_names` is for a figure, which may grow as wide as the names beside it need."""
        self.proportions = Proportions.suiting(document)
        self._made_from = _ingredients(document, self.proportions)
        network = document.network
        self._skips = sorted(
            (each.ends for each in network.connections if each.target - each.source > 1),
            key=lambda ends: ends[1] - ends[0],
        )
        self._has_target = bool(document.target)
        self.boxes = self._lay_out(document, widening=1.0)
        beside = _names_beside(document, self.proportions)
        self.name_room = self._share_out_width(document, beside, _ASSURED_NAME_ROOM)
        if self.proportions.most_widening > 1 and (widening := self._spare_width(document)) > 1:
            self.boxes = self._lay_out(document, min(widening, self.proportions.most_widening))
        if whole_names:
            beside |= self._crowded_names(document)
            self.name_room = self._share_out_width(document, beside, _FIGURE_NAME_ROOM)
        self.ruler = Ruler.along([(box.home, box.home + box.footprint) for box in self.boxes])
        self.notes = {
            note.key: note_rect(note, self.ruler, self.proportions.chrome)
            for note in document.layout.notes
        }
        self.bias_nodes = {at: self._node_under(at - 1) for at in _with_bias_nodes(document)}

    def _lay_out(self, document: Document, widening: float) -> list[LayerBox]:
        network, sizes = document.network, self.proportions
        tallest = tallest_body(network, sizes)
        boxes, left, of_frames = [], 0.0, 1.0 if sizes.tab else widening
        for at, layer in enumerate(network.layers):
            box = place_layer(at, layer, left, document.layout, sizes, of_frames, tallest)
            boxes.append(box)
            left += box.footprint + widening * self._gap_after(network, at, box)
        return boxes

    def _gap_after(self, network: Network, layer: int, box: LayerBox) -> float:
        """Room for the edges, and for their labels where there are few."""
        edges, chrome = math.prod(network.sizes[layer : layer + 2]), self.proportions.chrome
        gap = 60 if edges == 1 else 104 if edges <= 4 else 128 if edges <= 12 else 150
        growth = chrome if box.is_grid else math.sqrt(chrome)
        return gap * growth * self.proportions.spacing + _ROOM_FOR_GRADIENTS * self._has_target

    def _widths(self, document: Document) -> tuple[float, float]:
        """The width of the layers, and that of a view which their height would just fill.

        They ignore what the user has moved, so that a drag disturbs nothing else.
        """
        network, sizes = document.network, self.proportions
        height = tallest_body(network, sizes) + (HEADER + FOOTER) * sizes.chrome
        width = sum(box.footprint for box in self.boxes)
        width += sum(self._gap_after(network, at, box) for at, box in enumerate(self.boxes[:-1]))
        return width, _VIEW_SHAPE * height

    def _crowded_names(self, document: Document) -> dict[int, Sequence[str]]:
        """The inputs' and outputs' names, where one leaves a value above its neuron no room."""
        return {
            at: names
            for at, names in _outer_names(document).items()
            if max(text_width(name, 12) for name in names) * self.boxes[at].text_scale
            > _NAME_SHARE * self.boxes[at].footprint
        }

    def _share_out_width(
        self, document: Document, beside: dict[int, Sequence[str]], assured: float
    ) -> dict[int, float]:
        """By layer, the room for the names that stand beside it. The shorter ones choose first."""
        chrome, (used, whole) = self.proportions.chrome, self._widths(document)
        needs = sorted(
            (max(text_width(name, NAME_SIZE, bold=at > 0) for name in names) + 2 * NAME_MARGIN, at)
            for at, names in beside.items()
        )
        free, rooms = (whole - used) / chrome, {}
        for served, (need, at) in enumerate(needs):
            room = min(need, max(assured, free / (len(needs) - served)))
            free, rooms[at] = free - room, room * chrome
        return rooms

    def _spare_width(self, document: Document) -> float:
        """How many times wider the layers could be before a fitted view would have to shrink."""
        used, whole = self._widths(document)
        # Tabs make frames wide enough, so what is spare goes to the edges.
        rigid = sum(box.footprint for box in self.boxes) if self.proportions.tab else 0
        return (whole - sum(self._room_beside()) - rigid) / (used - rigid)

    def _room_beside(self) -> tuple[float, float]:
        """Left and right of the network, for names and targets."""
        tags = _ROOM_FOR_TARGETS * self.proportions.chrome * self._has_target
        return self.name_room.get(0, 0), self.name_room.get(len(self.boxes) - 1, 0) + tags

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
        for box in self.boxes:
            bounds |= box.frame
        left, right = self._room_beside()
        bounds.adjust(-left, 0, right, 0)
        for rect in (*self.notes.values(), *self.bias_nodes.values()):
            bounds |= rect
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
    extras = _with_bias_nodes(document), _names_beside(document, proportions), bool(document.target)
    return layers, joined, document.layout, proportions, extras


def _names_beside(document: Document, proportions: Proportions) -> dict[int, Sequence[str]]:
    """By layer, the inputs' and outputs' names, for which a neuron's tab is too small."""
    return _outer_names(document) if proportions.tab else {}


def _outer_names(document: Document) -> dict[int, Sequence[str]]:
    layers, symbol = document.network.layers, document.names.symbol
    return {
        at: layers[at].labels
        for at in ((0, len(layers) - 1) if layers else ())
        if layers[at].size <= LONGEST_COLUMN
        and any(name not in ("", symbol(at, i)) for i, name in enumerate(layers[at].labels))
    }


def _with_bias_nodes(document: Document) -> list[int]:
    """The layers whose biases are drawn as edges from a +1 node under the layer before."""
    layers = document.network.layers if document.bias_nodes else ()
    return [
        at
        for at, each in enumerate(layers)
        if each.bias is not None and each.size <= LONGEST_COLUMN
    ]
