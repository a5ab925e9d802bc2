"""Drawing a scene, back to front. The canvas, thumbnails and figures all draw through here."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnstudio.explain.timeline import Phase
from nnstudio.network.parts import Annotation, Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.numerals import format_number
from nnstudio.ui.canvas.edge_painting import as_segments, draw_segments, draw_strands, line_pen
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import along
from nnstudio.ui.canvas.neuron_painting import draw_capsule, draw_neurons
from nnstudio.ui.canvas.notes import draw_note
from nnstudio.ui.canvas.spots import Caption, Role, Spot
from nnstudio.ui.canvas.strands import made_of
from nnstudio.ui.canvas.tags import draw_tag
from nnstudio.ui.text import SMALLEST_TEXT, draw_centred, text_width
from nnstudio.ui.theme import Colours, translucent

FADED = 0.3
_CONTROLS = (Role.SMALLER, Role.LARGER, Role.SIZE, Role.CLEAR)
_MOST_DOTS = 150
_MOST_TRAVELLING_NUMBERS = 6


class Painting:
    def __init__(self, painter: QPainter, emphasis: Emphasis, colours: Colours) -> None:
        self.painter, self.emphasis, self.colours = painter, emphasis, colours
        self.scene = emphasis.scene
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def frames(self) -> None:
        painter, colours, emphasis = self.painter, self.colours, self.emphasis
        radius = 12 * min(self.scene.unit, 2)
        painter.setBrush(translucent(colours.surface, 0.75))
        for at in self.scene.visible_layers:
            pen = QPen(colours.faint if WholeLayer(at) == emphasis.hover else colours.border, 1)
            if WholeLayer(at) in emphasis.selected:
                pen = QPen(colours.accent, 2)
            elif emphasis.step and emphasis.step.layer == at:
                pen = QPen(colours.accent, 1)
            painter.setPen(pen)
            painter.drawRoundedRect(self.scene.frames[at], radius, radius)

    def edges(self) -> None:
        scene = self.scene
        paths = scene.strand_paths + [scene.paths(strand) for strand in scene.bias_strands]
        draw_strands(
            self.painter, scene.strands + scene.bias_strands, paths, self.colours, scene.unit
        )

    def emphasised_edges(self) -> None:
        scene, strands = self.scene, self.emphasis.strands
        paths = [scene.paths(strand) for strand in strands]
        draw_strands(self.painter, strands, paths, self.colours, scene.unit, bold=True)
        picked = scene.veiled(made_of(scene.network, self.emphasis.picked_edges))
        paths = [scene.paths(strand) for strand in picked]
        halo = line_pen(translucent(self.colours.accent, 0.35), 11 if len(picked) < 60 else 1)
        for each in paths:
            draw_segments(self.painter, as_segments(each), halo)
        draw_strands(self.painter, picked, paths, self.colours, max(scene.unit, 1), bold=True)

    def neurons(self, known: Callable[[int], tuple[int, int]] | None = None) -> None:
        for at in self.scene.visible_layers:
            size = self.scene.network.sizes[at]
            draw_neurons(
                self.painter, self.scene, at, known(at) if known else (size, size), self.colours
            )

    def bias_nodes(self) -> None:
        for node in self.scene.diagram.bias_nodes.values():
            rect = self.scene.camera.rect(node)
            self.painter.setPen(self.colours.muted)
            self.painter.setBrush(self.colours.surface)
            self.painter.drawEllipse(rect)
            if (size := round(0.42 * rect.height())) >= SMALLEST_TEXT:
                draw_centred(self.painter, rect.center(), "+1", size, self.colours.text, True)

    def still(self, known: Callable[[int], tuple[int, int]] | None = None) -> None:
        """The whole picture, without the controls that edit it."""
        self.frames()
        self.painter.setOpacity(FADED if self.emphasis.fades_the_rest else 1)
        self.edges()
        self.painter.setOpacity(1)
        self.emphasised_edges()
        self.neurons(known)
        self.rings()
        self.bias_nodes()
        for caption in self.scene.captions:
            if caption.spot.role not in _CONTROLS:
                self._caption(replace(caption, text=caption.text.removesuffix(" ▾")))
        self.labels()
        self.notes()

    def notes(self) -> None:
        colours = self.colours
        for note in self.scene.document.layout.notes:
            is_selected = Annotation(note.key) in self.emphasis.selected
            outline = QPen(colours.accent, 2) if is_selected else QPen(colours.border, 1)
            if (rect := self.scene.notes[note.key]).intersects(self.scene.area):
                draw_note(self.painter, note.text, rect, outline, colours.note, colours.text)

    def rings(self) -> None:
        """Mark the selected, the pointed-at and the active neuron."""
        emphasis, accent = self.emphasis, self.colours.accent
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        visible, cells = set(self.scene.visible_layers), []
        for part in emphasis.selected | {emphasis.hover}:
            if isinstance(part, Neuron) and part.layer in visible:
                if self.scene.is_compact(part.layer):
                    cells.append(self.scene.neuron_rect(part))
                else:
                    self._ring(part, 0, QPen(accent, 2.5 if part in emphasis.selected else 1.5))
        if cells:
            self.painter.setPen(QPen(accent, 2 if len(cells) < 20 else 1))
            self.painter.drawRects(cells)
        if emphasis.focus:
            self._lead_to_frame(emphasis.focus)
        if emphasis.active:
            self._ring(emphasis.active, 2, QPen(translucent(accent, 0.22), 3))
            self._ring(emphasis.active, 0, QPen(accent, 2.5))

    def _lead_to_frame(self, neuron: Neuron) -> None:
        """Join a neuron in a grid to the points on the frame at which its edges meet."""
        scene, box = self.scene, self.scene.diagram.boxes[neuron.layer]
        if box.is_grid:
            rect = scene.neuron_rect(neuron)
            self.painter.setPen(QPen(self.colours.accent, 2))
            for side, x in ((-1, rect.left()), (1, rect.right())):
                if 0 <= neuron.layer + side < len(scene.frames):
                    port = scene.camera.points(box.ports(np.array([neuron.index]), side))[0]
                    self.painter.drawLine(QPointF(x, rect.center().y()), QPointF(*port))

    def _ring(self, neuron: Neuron, distance: float, pen: QPen) -> None:
        self.painter.setPen(pen)
        rect = self.scene.neuron_rect(neuron)
        draw_capsule(self.painter, rect.adjusted(-distance, -distance, distance, distance))

    def captions(self) -> None:
        for caption in self.scene.captions:
            self._caption(caption)

    def lit_captions(self, pointed: Spot | None) -> None:
        """The caption under the pointer, and those of selected biases and connections."""
        chosen = self.emphasis.selected | {self.emphasis.hover}
        if pointed is None and chosen == {None}:
            return
        for caption in self.scene.captions:
            role, part = caption.spot.role, caption.spot.part
            stands_alone = role in (Role.BIAS, Role.SHAPE)
            if (stands_alone and part in chosen) or (
                caption.spot == pointed and role != Role.FRAME
            ):
                self.painter.setPen(Qt.PenStyle.NoPen)
                self.painter.setBrush(self.colours.accent_soft)
                self.painter.drawRoundedRect(caption.rect.adjusted(-1, 0, 1, 0), 4, 4)
                self._caption(caption, self.colours.accent)

    def _caption(self, caption: Caption, ink: QColor | None = None) -> None:
        centre = caption.rect.center()
        ink = ink or (self.colours.text if caption.bold else self.colours.muted)
        draw_centred(self.painter, centre, caption.text, caption.size, ink, caption.bold)

    def labels(self) -> None:
        picked = set(self.emphasis.picked_edges)
        for label in self.emphasis.labels:
            self._label(label, label.spot.part in picked)

    def _label(self, label: Caption, is_picked: bool) -> None:
        spot, colours, painter = label.spot, self.colours, self.painter
        if spot.role in (Role.WEIGHT, Role.BIAS) and isinstance(spot.part, Edge | Bias):
            weight = value_of(self.scene.network, spot.part) or 0.0
            outline = colours.of_sign(weight) if weight else colours.faint
            painter.setPen(QPen(colours.accent, 2) if is_picked else QPen(outline, 1))
            painter.setBrush(colours.surface)
            draw_capsule(painter, label.rect)
            ink = colours.text if weight else colours.muted
            draw_centred(painter, label.rect.center(), label.text, label.size, ink, True)
        else:
            is_wrong = spot.quantity and self.scene.document.veil.attempt(spot.quantity) is not None
            pen = QPen(colours.bad if is_wrong else colours.accent, 2 if is_picked else 1)
            draw_tag(painter, label.rect, label.text, label.size, pen, colours)

    def flow(self, travel: float) -> None:
        """The values on their way into the step's neurons, or the errors on their way back."""
        step, document = self.emphasis.step, self.scene.document
        trace, errors = document.current_trace, self.scene.errors
        if step is None or trace is None or step.phase not in (Phase.SUM, Phase.DELTA):
            return
        strands = self.emphasis.flowing()
        count = sum(map(len, strands))
        some = slice(None, None, count // _MOST_DOTS + 1)
        for strand in strands:
            # Having arrived, the dots wait short of the neuron, where they can still be seen.
            share, values = 0.78 * travel, trace.a[strand.ends[0]][0][strand.senders[some]]
            if errors and step.phase is Phase.DELTA:
                share = 1 - 0.55 * travel
                values = errors.delta(strand.ends[1])[strand.receivers[some]]
            points = along(self.scene.paths(strand)[some], share).tolist()
            has_room = count <= _MOST_TRAVELLING_NUMBERS and self.scene.unit >= 0.5
            if has_room and travel < 0.8 and not document.veil.is_active:
                for point, value in zip(points, values.tolist(), strict=True):
                    text, size = format_number(value, document.decimals), self.scene.label_size
                    draw_bubble(self.painter, QPointF(*point), text, size, self.colours)
            else:
                carrying = np.asarray((values != 0) | document.veil.is_active).tolist()
                self._dots(points, carrying, 4.5 if count < 40 else 2.5)

    def _dots(self, points: list[list[float]], carrying: list[bool], radius: float) -> None:
        accent, surface = self.colours.accent, self.colours.surface
        labels = [each.rect.adjusted(-2, -2, 2, 2) for each in self.emphasis.labels]
        for point, carries in zip(points, carrying, strict=True):
            if any(rect.contains(*point) for rect in labels):  # it passes behind them
                continue
            self.painter.setPen(QPen(surface if carries else accent, 1))
            self.painter.setBrush(accent if carries else surface)
            self.painter.drawEllipse(QPointF(*point), radius, radius)


def draw_bubble(painter: QPainter, centre: QPointF, text: str, size: int, colours: Colours) -> None:
    rect = QRectF(0, 0, text_width(text, size, True) + size, 1.6 * size)
    rect.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours.accent)
    draw_capsule(painter, rect)
    draw_centred(painter, centre, text, size, colours.on_accent, True)
