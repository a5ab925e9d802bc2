"""What a camera sees of a document, in screen coordinates. Drawing and hit-testing both use it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnstudio.document.document import Document
from nnstudio.explain.cancellation import Errors
from nnstudio.network.arrays import Array
from nnstudio.network.parts import Annotation, Bias, Edge, Neuron, Part, WholeLayer
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.captions import Captions
from nnstudio.ui.canvas.geometry import Diagram, along
from nnstudio.ui.canvas.labels import NEAR_BIAS_NODE, Wording, place_labels, shares_for, weights_of
from nnstudio.ui.canvas.spots import Caption
from nnstudio.ui.canvas.strands import Strand, made_of, within_budget

_FAR = 1e9
_MOST_LABELS = 12  # more on one connection are clutter, even where they fit
_SMALLEST_LABELLED = 0.38  # the scale below which weights have no standing labels
_SMALLEST_SHAPE = 4.0  # half a neuron's width in pixels; below it a layer is drawn as a strip


class Scene:
    def __init__(
        self,
        document: Document,
        diagram: Diagram,
        camera: Camera,
        area: QRectF,
        *,
        values: bool = True,
        answered: bool = True,
    ) -> None:
        """Without `values`, it shows the structure alone. Until `answered`, it marks no class."""
        self.values, self.answered = values, answered
        self.document, self.diagram, self.camera, self.area = document, diagram, camera, area
        self.network = document.network
        self.frames = [camera.rect(box.frame) for box in diagram.boxes]
        self.visible_layers = [at for at, each in enumerate(self.frames) if each.intersects(area)]
        self.notes = {key: camera.rect(rect) for key, rect in diagram.notes.items()}
        self.unit = camera.zoom * diagram.proportions.chrome  # the scale of all but the neurons
        self._captioner = Captions(document, diagram, camera, values, answered)
        self.label_size = max(9, round(12 * min(self.unit, 1.7)))

    def neuron_rect(self, neuron: Neuron) -> QRectF:
        return self.camera.rect(self.diagram.boxes[neuron.layer].neuron_rect(neuron.index))

    def rect_of(self, part: Part) -> QRectF:
        """Where a part is on the screen. For an edge, that is its midpoint."""
        match part:
            case Neuron(layer, index) | Bias(layer, index):
                return self.neuron_rect(Neuron(layer, index))
            case WholeLayer(layer):
                return self.frames[layer]
            case Annotation(key):
                return self.notes[key]
            case Edge():
                middle = QPointF(*along(self.paths(made_of(self.network, [part])[0]), 0.5)[0])
                return QRectF(middle, middle)
        return self.frames[part.source] | self.frames[part.target]

    def paths(self, strand: Strand) -> Array:
        if strand.is_bias:
            return self.camera.points(self.diagram.bias_paths(strand.ends[1], strand.receivers))
        return self.camera.points(self.diagram.paths(strand.ends, strand.senders, strand.receivers))

    def is_compact(self, layer: int) -> bool:
        """Whether the layer is too small on screen to draw neuron by neuron."""
        box = self.diagram.boxes[layer]
        has_pictures = box.is_picture or (box.is_grid and layer in self.diagram.proportions.insets)
        reluctance = 12 if has_pictures else 4.5 if box.is_grid else 1
        return box.half_width * self.camera.zoom < _SMALLEST_SHAPE * reluctance

    @cached_property
    def missing(self) -> str | None:
        return self.document.names.what_is_missing()

    @cached_property
    def errors(self) -> Errors | None:
        """The δs and gradients as Math gives them, worked out only when one is shown."""
        descent = self.document.current_descent
        return Errors(descent) if descent else None

    @cached_property
    def visible_neurons(self) -> dict[int, list[int]]:
        """By layer, the neurons that are drawn one by one."""
        visible = {}
        for at in self.visible_layers:
            if not self.is_compact(at):
                box, area = self.diagram.boxes[at], self.area
                reach = 1.5 * box.half_width * self.camera.zoom
                away = np.abs(self.camera.points(box.centres) - area.center().toTuple())
                inside = away < (area.width() / 2 + reach, area.height() / 2 + reach)
                visible[at] = np.flatnonzero(inside.all(axis=1)).tolist()
        return visible

    @cached_property
    def strands(self) -> list[Strand]:
        def is_visible(source: int, target: int) -> bool:
            span = self.frames[source] | self.frames[target]
            return span.right() > self.area.left() and span.left() < self.area.right()

        visible = [each for each in self.network.connections if is_visible(*each.ends)]
        return self.veiled(within_budget(visible))

    @cached_property
    def bias_strands(self) -> list[Strand]:
        layers = (at for at in self.visible_layers if at in self.diagram.bias_nodes)
        return [Strand.of_biases(at, self.network.layers[at]) for at in layers]

    def veiled(self, strands: list[Strand]) -> list[Strand]:
        hidden = self.document.veil.hidden_weights
        return [strand.hiding(hidden) for strand in strands] if hidden else strands

    @cached_property
    def strand_paths(self) -> list[Array]:
        return [self.paths(strand) for strand in self.strands]

    @cached_property
    def captions(self) -> list[Caption]:
        captions = [each for at in self.visible_layers for each in self._captioner.of_layer(at)]
        captions += self._captioner.of_neurons(self.visible_neurons)
        return captions + self._connection_captions

    @cached_property
    def _connection_captions(self) -> list[Caption]:
        return [each for strand in self.strands for each in self._captioner.of_connection(strand)]

    @cached_property
    def labels(self) -> list[Caption]:
        """Weight labels for each connection that has room for all of its own."""
        if not self.values or self.unit < _SMALLEST_LABELLED:
            return []
        labels: list[Caption] = []
        most = _MOST_LABELS // 2 if self.diagram.proportions.insets else _MOST_LABELS
        for strand in self.strands:
            connection = self.network.connection(*strand.ends)
            if connection and connection.edge_count == len(strand) <= most:
                placed = self.labels_for(strand, shares_for(*connection.weights.shape), labels)
                labels += placed if len(placed) == len(strand) else []
        for strand in self.bias_strands:
            placed = self.labels_for(strand, NEAR_BIAS_NODE, labels)
            labels += placed if len(placed) == len(strand) else []
        return labels

    def labels_for(
        self,
        strand: Strand,
        shares: Sequence[float],
        others: Sequence[Caption],
        wordings: Sequence[Wording] = (),
        may_lean: bool = False,
    ) -> list[Caption]:
        """Labels for as many of these edges as fit between the frames and the `others`.

        They give the weights, unless there are other `wordings`.
        """
        source, target = strand.ends
        frames = [each.adjusted(8, 0, -8, 0) for each in self.frames[source : target + 1]]
        span = self.frames[source] | self.frames[target]
        span.adjust(0, -_FAR, 0, _FAR)  # skip connections and bias nodes lie outside the frames
        texts = (each.rect for each in (*others, *self._connection_captions))
        near = list(filter(span.intersects, texts))
        paths = self.paths(strand)
        wordings = wordings or weights_of(self.veiled([strand])[0], self.document.decimals)
        # Where an edge runs out of view, its label looks for a place on the part that shows.
        shares = sorted(shares, key=lambda share: not self._shows(along(paths, share)))
        return place_labels(wordings, paths, shares, frames + near, self.label_size, may_lean)

    def _shows(self, points: Array) -> bool:
        x = points[:, 0]
        return bool(self.area.left() + 20 < x.min() and x.max() < self.area.right() - 20)
