"""The size of a layer's frame and the places of its neurons, in the diagram's own units."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF

from nnstudio.document.document import Document
from nnstudio.document.layout import LONGEST_COLUMN, Layout
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.model import Layer, Network
from nnstudio.ui.canvas.insets import layers_with_insets

HEADER = 54.0
FOOTER = 28.0
FRAME_WIDTH = 116.0
FULL_SIZE_NEURONS = 12  # a longer column shrinks its neurons instead of growing
_SIDE_MARGIN = 10.0
_GRID_PITCH = 100.0  # of a grid's cells, at full size
CAPTION_DROP = 8.0  # a neuron sits this far below the middle of its row, under its caption
_MOST_WIDENING, _MOST_WIDENING_OF_GAPS = 1.35, 1.8
_SLENDER_FROM = 6  # layers
_SIDEWAYS_FROM, _SIDEWAYS_DEPTHS = 9, range(2, 5)  # neurons in a column; layers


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
    frame_width: float = FRAME_WIDTH
    side_margin: float = _SIDE_MARGIN
    spacing: float = 1.0  # of the gaps between layers
    tab: float = 0.0  # the width of the tab that holds a neuron's caption, if that is not above it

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
            tall = replace(
                roomy,
                pitch=62,
                half_width=52 * chrome,
                half_height=21 if insets else 17,
                chrome=chrome,
                most_widening=_MOST_WIDENING,
                frame_width=128,
                spacing=0.85,
            )
            if tallest < _SIDEWAYS_FROM or len(document.network.layers) not in _SIDEWAYS_DEPTHS:
                return tall
            # Height is scarce and width is not, so captions leave the space between the rows.
            holds_names = any(any(layer.labels) for layer in document.network.layers[1:-1])
            return replace(
                tall,
                half_width=62 * chrome,
                half_height=24,
                tab=(150 if holds_names else 84) * chrome,
                most_widening=_MOST_WIDENING_OF_GAPS,
            )
        if insets:
            return roomy
        if is_slender(document.network):
            roomy = replace(roomy, half_width=31, frame_width=68, side_margin=3, spacing=0.67)
        if _has_short_values(document):
            return replace(roomy, half_width=28, half_height=28)
        return roomy


def is_slender(network: Network) -> bool:
    """Deep, narrow and with no names to hold: packed closer, it can be shown larger."""
    return len(network.layers) >= _SLENDER_FROM and not any(
        layer.size > 4 or layer.name or any(layer.labels) for layer in network.layers
    )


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
    tab: float  # how far a neuron's tab reaches out on its left
    pitch: float  # from row to row
    scale: float  # of its neurons, against full size
    text_scale: float  # of their numbers and captions
    columns: int
    home: float  # the frame's left before anything was moved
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
            return self.centres[neurons] + (side * self.half_width - (side < 0) * self.tab, 0)
        ports = np.empty((len(neurons), 2))
        ports[:, 0] = self.frame.right() if side > 0 else self.frame.left()
        ports[:, 1] = self.body.top() + (neurons + 0.5) * (self.body.height() / len(self.centres))
        return ports


def _arrangement(at: int, count: int, sizes: Proportions) -> tuple[int, float]:
    """How many columns a layer's neurons stand in, and how tall those are."""
    height = min(count, FULL_SIZE_NEURONS) * sizes.pitch
    if at == 0 and sizes.picture:
        rows, columns = sizes.picture
        return columns, 0.8 * height * rows / max(rows, columns)
    longest_column = FULL_SIZE_NEURONS if at in sizes.insets else LONGEST_COLUMN
    return 1 if count <= longest_column else math.ceil(math.sqrt(count / 4)), height


def tallest_body(network: Network, sizes: Proportions) -> float:
    arrangements = (_arrangement(at, count, sizes) for at, count in enumerate(network.sizes))
    return max((height for _, height in arrangements), default=0)


def place_layer(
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
        tab, width = 0.0, columns * pitch
    else:
        scale, half_height = pitch / sizes.pitch, sizes.half_height
        half_width = widening * (sizes.half_width + (half_height if at in sizes.insets else 0))
        if sizes.tab and at == 0 and at not in sizes.insets:
            half_width /= 2  # it holds one number, not two
        tab, width = sizes.tab, 2 * half_width + sizes.tab
    footprint = max(sizes.frame_width * sizes.chrome * widening, width + 2 * sizes.side_margin)
    side, drop, tab = (footprint - width) / 2, 0 if tab else CAPTION_DROP * scale, tab * scale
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
    centres[:, 0] += tab / 2
    inside = body | QRectF(body.left(), dy - tallest / 2, width, tallest)
    return LayerBox(
        frame=inside.adjusted(-side, -HEADER * sizes.chrome, side, FOOTER * sizes.chrome),
        body=body,
        centres=centres,
        half_width=half_width * scale,
        half_height=half_height * scale,
        tab=tab,
        pitch=pitch,
        scale=scale,
        text_scale=scale * (sizes.chrome if tab else 1),
        columns=columns,
        home=left,
        footprint=footprint,
        is_picture=at == 0 and sizes.picture is not None,
    )
