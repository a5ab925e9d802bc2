"""The numbers of the backward pass on the diagram: targets, δs, gradients and new weights."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPointF

from nnstudio.document.document import Document
from nnstudio.document.lessons import backprop
from nnstudio.errors import StudioError
from nnstudio.explain.backward_numbers import decimals_for
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Neuron, value_of
from nnstudio.numerals import format_number, format_significant
from nnstudio.ui.canvas.labels import Wording, label_rect
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import BLANK, DELTA, GRADIENT, TARGET, Caption, Role, Spot
from nnstudio.ui.canvas.strands import Strand


def beside_neurons(scene: Scene, known_deltas: Sequence[int]) -> Iterator[Caption]:
    """Right of each output its target, and right of each neuron its δ, once that is known."""
    document, errors, size = scene.document, scene.errors, scene.label_size
    # The targets belong on an exercise only if it asks for the backward pass.
    asks_forward_only = document.exercise and not backprop.is_asked_about(document)
    if errors is None or (asks_forward_only and document.veil.hides_any()):
        return
    for at, indices in scene.visible_neurons.items():
        box = scene.diagram.boxes[at]
        if box.is_grid or box.body.height() / len(box.centres) * scene.camera.zoom < 1.5 * size:
            continue
        is_last, names = at == len(scene.frames) - 1, scene.diagram.name_room.get(at)
        for neuron in (Neuron(at, index) for index in indices):
            tags = []
            if is_last:
                target = format_number(document.target[neuron.index], document.decimals)
                tags.append((Spot(Role.BADGE, neuron), f"{TARGET} {target}"))
            if neuron.index < known_deltas[at]:
                delta = errors.delta(at)[neuron.index]
                tags.append(_worded(document, DELTA, Quantity(Kind.DELTA, neuron), delta))
            around = scene.neuron_rect(neuron)
            left = around.right() + 7
            if is_last and names:
                left = scene.frames[at].right() + names * scene.camera.zoom + 2
            for spot, text in tags:
                rect = label_rect(text, size)
                rect.moveCenter(QPointF(left + rect.width() / 2, around.center().y()))
                left = rect.right() + 4
                yield Caption(spot, rect, text, size, True)


def gradients(scene: Scene, strand: Strand) -> list[Wording]:
    document, errors = scene.document, scene.errors
    assert errors is not None
    parts = map(strand.part, range(len(strand)))
    return [
        _worded(document, GRADIENT, Quantity(Kind.GRADIENT, part), errors.gradient_of(part))
        for part in parts
    ]


def new_weights(scene: Scene, strand: Strand) -> list[Wording]:
    """Each weight before and after the step."""
    document, errors = scene.document, scene.errors
    assert errors is not None
    parts, weights = [strand.part(at) for at in range(len(strand))], strand.weights.tolist()
    try:
        stepped = errors.descent.stepped
        values = [
            (value_of(stepped, part) or 0) if errors.gradient_of(part) else old
            for part, old in zip(parts, weights, strict=True)
        ]
    except StudioError:
        values = [math.inf] * len(parts)
    written = partial(format_significant, decimals=document.decimals)
    return [
        (Spot(Role.BADGE, part), f"{written(old)} → {written(new)}")
        for part, old, new in zip(parts, weights, values, strict=True)
    ]


def _worded(document: Document, symbol: str, quantity: Quantity, value: float) -> Wording:
    veil = document.veil
    if veil.hides(quantity):
        return Spot.blank(quantity), f"{symbol} {BLANK}"
    if not veil.is_blank(quantity) and veil.hides_any():  # the blanks could be worked back from it
        return Spot(Role.BADGE, quantity.part), f"{symbol} {BLANK}"
    text = format_number(value, decimals_for(value, document.decimals))
    return Spot(Role.BADGE, quantity.part), f"{symbol} {text}"
