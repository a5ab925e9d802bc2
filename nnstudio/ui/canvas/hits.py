"""What is under the pointer."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Annotation, Edge, Neuron, WholeLayer
from nnstudio.ui.canvas.edge_painting import as_segments
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import CONTROLS_FROM, NAMES_FROM
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.canvas.strands import made_of

_REACH = 7.0  # pixels by which the pointer may miss an edge or a rim


def spot_at(emphasis: Emphasis, point: QPointF) -> Spot | None:
    scene = emphasis.scene
    for key, rect in reversed(scene.notes.items()):
        if rect.contains(point):
            return Spot(Role.NOTE, Annotation(key))
    for caption in (*emphasis.labels, *scene.captions):
        if caption.rect.contains(point):
            return caption.spot
    if near := neuron_near(scene, point):
        neuron, distance = near
        on_rim = not scene.is_compact(neuron.layer) and _is_on_rim(scene, neuron, point, distance)
        if scene.diagram.boxes[neuron.layer].is_picture and scene.is_compact(neuron.layer):
            return Spot(Role.PIXEL, neuron)
        is_left = point.x() < scene.neuron_rect(neuron).center().x()
        quantity = Quantity(Kind.SUM if is_left else Kind.ACTIVATION, neuron)
        if not on_rim and scene.document.veil.hides(quantity):
            return Spot.blank(quantity)
        return Spot(Role.RIM if on_rim else Role.NEURON, neuron)
    for at in scene.visible_layers:
        if scene.unit >= NAMES_FROM and layer_handle(scene, at).contains(point):
            return Spot(Role.RIM, WholeLayer(at))
    if (layer := layer_at(scene, point)) is not None:
        on_rim = scene.unit >= CONTROLS_FROM and point.x() > scene.frames[layer].right() - 4
        return Spot(Role.RIM if on_rim else Role.FRAME, WholeLayer(layer))
    edge = _edge_near(emphasis, point)
    return Spot(Role.EDGE, edge) if edge else None


def layer_at(scene: Scene, point: QPointF, besides: int | None = None) -> int | None:
    inside = (at for at in reversed(scene.visible_layers) if scene.frames[at].contains(point))
    return next((at for at in inside if at != besides), None)


def layer_handle(scene: Scene, layer: int) -> QRectF:
    """Where the knob on a layer's rim can be grabbed."""
    frame = scene.frames[layer]
    return QRectF(frame.right() - _REACH, frame.top() + 28 * scene.unit - _REACH, 14, 14)


def knob(scene: Scene, part: Neuron | WholeLayer) -> QPointF:
    """The point on a rim from which a new edge is drawn."""
    if isinstance(part, WholeLayer):
        return layer_handle(scene, part.layer).center()
    rect = scene.neuron_rect(part)
    return QPointF(rect.right(), rect.center().y())


def neuron_near(scene: Scene, point: QPointF) -> tuple[Neuron, float] | None:
    """The neuron at the point, with the distance to its outline: negative inside."""
    place = scene.camera.to_diagram(point)
    for at in reversed(scene.visible_layers):
        if scene.frames[at].adjusted(-_REACH, 0, _REACH, 0).contains(point):
            box = scene.diagram.boxes[at]
            away = np.abs(box.centres - (place.x() + box.tab / 2, place.y()))
            straight = box.half_width + box.tab / 2 - box.half_height  # a capsule is a thick line
            distances = np.hypot(np.maximum(away[:, 0] - straight, 0), away[:, 1])
            index = int(distances.argmin())
            distance = float(distances[index] - box.half_height) * scene.camera.zoom
            is_hit = box.body.contains(place) if scene.is_compact(at) else distance <= _REACH - 2
            if is_hit:
                return Neuron(at, index), distance
    return None


def _is_on_rim(scene: Scene, neuron: Neuron, point: QPointF, distance: float) -> bool:
    """A thin neuron would be all rim, so only its ends count."""
    rect = scene.neuron_rect(neuron)
    if rect.height() < 24:
        return abs(point.x() - rect.center().x()) > rect.width() / 2 - 3
    return distance > -4


def _edge_near(emphasis: Emphasis, point: QPointF) -> Edge | None:
    """The nearest edge that is drawn."""
    scene = emphasis.scene
    extra = [*made_of(scene.network, emphasis.picked_edges), *emphasis.strands]
    drawn = [(strand, scene.paths(strand)) for strand in extra]
    drawn += zip(scene.strands, scene.strand_paths, strict=True)
    nearest, least = None, math.inf
    for strand, paths in drawn:
        span = scene.frames[strand.ends[0]] | scene.frames[strand.ends[1]]
        if not span.left() <= point.x() <= span.right():
            continue
        segments = as_segments(paths)
        run, reach = segments[:, 2:] - segments[:, :2], point.toTuple() - segments[:, :2]
        share = ((reach * run).sum(axis=1) / ((run * run).sum(axis=1) + 1e-9)).clip(0, 1)
        distances = np.hypot(*(reach - share[:, None] * run).T)
        at = int(distances.argmin())
        if distances[at] < min(least, _REACH):
            nearest, least = strand.edge(at // (paths.shape[1] - 1)), float(distances[at])
    return nearest
