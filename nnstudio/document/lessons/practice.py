"""The edits of an exercise: setting one, answering it, and giving it new numbers."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from nnstudio.document.document import Document
from nnstudio.document.lessons import backprop
from nnstudio.errors import StudioError
from nnstudio.explain import variants
from nnstudio.explain.exercise import MAX_HIDDEN_WEIGHTS, MAX_SEED, Exercise, Verdict
from nnstudio.explain.marking import Marker
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind, Quantity
from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.parts import Edge
from nnstudio.network.trace import trace
from nnstudio.numerals import shown_value

MAX_VARIANT_WEIGHTS = 20_000
_ATTEMPTS = 20
_FAINTEST_LAYER = 0.01  # its largest activation, or δ
_NO_EXERCISE = "There is no exercise to work on."


def begin(document: Document, hide: Collection[Kind], edges: Sequence[Edge] = ()) -> Document:
    """Hide these kinds of number. Weights are picked, unless `edges` says which."""
    if missing := document.names.what_is_missing():
        raise StudioError(missing)
    if not hide:
        raise StudioError("Choose something to hide.")
    if BACKWARD_KINDS.intersection(hide):
        if not document.target:
            raise StudioError("Gradients need a target. Set one first.")
        document.descend([document.current_case], [document.target])  # says why, if it cannot
    seed = document.exercise.seed if document.exercise else 0
    exercise = Exercise(tuple(kind for kind in Kind if kind in hide), seed=seed)
    if Kind.WEIGHT in hide:
        marker = _marker(replace(document, exercise=exercise))
        edges = edges or variants.weights_to_find(marker, np.random.default_rng(seed))
        _check_determined(document, marker, edges)
        exercise = exercise.hiding(edges)
    return replace(document, exercise=exercise)


def end(document: Document) -> Document:
    return replace(document, exercise=None)


def start_over(document: Document) -> Document:
    return replace(document, exercise=_exercise(document).unanswered())


def why_backward_waits(document: Document) -> str | None:
    """Why the blanks of the backward pass are set aside, if they are. Their answers are kept."""
    marker = document.veil.marker
    if marker is None or marker.descent or not backprop.is_asked_about(document):
        return None
    if len(document.network.layers) > 1 and backprop.obstacle(document):
        return "The loss does not suit the output layer."
    return "The backward pass overflows." if backprop.has_descent(document) else "Set a target."


def answer(document: Document, quantity: Quantity, value: float) -> Document:
    _check_blank(document, quantity)
    is_right = _marker(document).accepts(quantity, value)
    return _record(document, quantity, value, Verdict.RIGHT if is_right else Verdict.WRONG)


def show(document: Document, quantity: Quantity) -> Document:
    _check_blank(document, quantity)
    truth = _marker(document).truth(quantity)
    return _record(document, quantity, truth, Verdict.SHOWN)


def new_numbers(document: Document) -> Document:
    return variant(document, _exercise(document).seed % MAX_SEED + 1)


def variant(document: Document, seed: int) -> Document:
    """The same exercise in small integers. One structure and one seed always give the same.

    The numbers no longer stand for any data, so the data, its scaling and the batch are left out.
    """
    exercise = _exercise(document)
    if document.network.weight_count > MAX_VARIANT_WEIGHTS:
        raise StudioError(f"New numbers are for networks of up to {MAX_VARIANT_WEIGHTS:,} weights.")
    rng = np.random.default_rng(seed)
    unanswered = structs.replace(exercise, seed=seed, answers=())
    plain = replace(_without_data(document), exercise=unanswered)
    for _ in range(_ATTEMPTS):
        drawn = _drawn(plain, rng)
        if _is_lively(drawn):
            break
    return drawn


def printed_variants(document: Document, count: int, keeps_numbers: bool) -> Iterator[Document]:
    """Those that New numbers would give, one after another, rounded as they are printed."""
    current = start_over(document)
    if reason := why_backward_waits(document):
        raise StudioError(f"The backward blanks would be missing. {reason}")
    for at in range(count):
        if at or not keeps_numbers:
            current = new_numbers(current)
        printed = as_printed(current)
        if not printed.veil.blank_count:
            raise StudioError(f"Variant {at + 1} has no blanks.")
        yield printed


def as_printed(document: Document) -> Document:
    """With no digits but those on show, which are all that a reader on paper has.

    The inputs are those that the input layer receives, so no scaling comes between.
    """

    def printed(values: ArrayLike) -> Array:
        shown = np.vectorize(lambda value: shown_value(value, document.decimals), otypes=[float])
        return np.asarray(shown(shown(values)))  # 0.00499 is shown as 0.005, and that as 0.01

    layers = tuple(
        layer if layer.bias is None else replace(layer, bias=printed(layer.bias))
        for layer in document.network.layers
    )
    connections = (
        each.with_weights(printed(each.weights)) for each in document.network.connections
    )
    return replace(
        _without_data(document),
        network=Network(layers, tuple(connections)),
        case=tuple(printed(_marker(document).trace.a[0][0]).tolist()),
        target=tuple(printed(document.target).tolist()),
    )


def _without_data(document: Document) -> Document:
    return replace(document, data=None, encoding=None, progress=None, batch=())


def _drawn(document: Document, rng: np.random.Generator) -> Document:
    inputs = variants.small_inputs(document.network.sizes[0], rng)
    network = variants.small_network(document.network, inputs, rng)
    target = variants.small_target(network, trace(network, inputs).a[-1][0], rng)
    drawn = replace(
        document,
        network=network,
        case=tuple(inputs.tolist()),
        target=tuple(target.tolist()) if document.target else (),
    )
    exercise, marker = _exercise(drawn), _marker(drawn)
    if Kind.WEIGHT in exercise.hide and not all(map(marker.can_find, exercise.edges)):
        return replace(drawn, exercise=exercise.hiding(variants.weights_to_find(marker, rng)))
    return drawn


def _is_lively(document: Document) -> bool:
    """Whether something reaches every layer, forwards and backwards, and nothing saturates."""
    marker = _marker(document)
    if variants.saturates(marker.trace):
        return False
    deltas = marker.descent.delta[1:] if marker.descent else ()
    return all(np.abs(values).max() >= _FAINTEST_LAYER for values in (*marker.trace.a, *deltas))


def _check_determined(document: Document, marker: Marker, edges: Sequence[Edge]) -> None:
    names = document.names
    if not edges:
        raise StudioError("No weight can be worked out: every edge carries 0, or nearly.")
    if len(edges) > MAX_HIDDEN_WEIGHTS:
        raise StudioError(f"An exercise hides at most {MAX_HIDDEN_WEIGHTS} weights.")
    for at, edge in enumerate(edges):
        if not marker.can_find(edge):
            raise StudioError(
                f"The {names.part(edge)} carries 0, or nearly, so its weight cannot be worked out."
            )
        if any(edge.end == other.end for other in edges[:at]):
            raise StudioError(
                f"The sum of {names.part(edge.end)} can determine only one of its weights. "
                "Select one edge into each neuron."
            )


def _record(document: Document, quantity: Quantity, value: float, verdict: Verdict) -> Document:
    if not math.isfinite(value):
        raise StudioError("This number has overflowed, so it has no answer.")
    return replace(document, exercise=_exercise(document).answered(quantity, value, verdict))


def _check_blank(document: Document, quantity: Quantity) -> None:
    if document.exercise and not document.veil.is_blank(quantity):
        raise StudioError("This number is not a blank of the exercise.")


def _exercise(document: Document) -> Exercise:
    if document.exercise is None or not document.network.layers:
        raise StudioError(_NO_EXERCISE)
    return document.exercise


def _marker(document: Document) -> Marker:
    if document.veil.marker is None:
        raise StudioError(_NO_EXERCISE)
    return document.veil.marker
