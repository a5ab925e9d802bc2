"""Turning the formula for a graph's output into a network and its encoding."""

from dataclasses import replace

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Feature, OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import.affine import ABSENT, Affine, Scaling, Source, Term
from nnstudio.exchange.onnx_import.classes import Classified
from nnstudio.exchange.onnx_import.interpreter import Interpreter
from nnstudio.network.arrays import Array
from nnstudio.network.limits import check_size
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.numerals import listed

_CLASS_COLUMN = "class"


def assemble(run: Interpreter) -> tuple[Document, str]:
    """The document, and the name of the tensor that it computes."""
    name, scores, classes = _result(run)
    if _is_widened_sigmoid(scores):
        scores = Affine.of(scores.terms[0].source, (scores.rows, 1))
        classes = classes or ("0", "1")
    units = scores.as_scaling
    if classes or not units.scale.all():
        units = replace(scores, scaling=None).as_scaling
    last = _own_layer(units.base) or run.layer(units.base).terms[0].source
    network = _network(run.input, last)
    return Document(network, encoding=_encoding(run, units, classes)), name


def _result(run: Interpreter) -> tuple[str, Affine, tuple[str, ...]]:
    """All outputs must be views of one set of scores."""
    found: dict[str, Affine] = {}
    labellings = set()
    for name in run.graph.outputs:
        value = run.values.get(name)
        if isinstance(value, StudioError):
            raise value
        scores = name
        if isinstance(value, Classified):
            labellings.add(value.classes)
            scores, value = value.scores, run.values[value.scores]
        if not isinstance(value, Affine):
            raise StudioError(f"The output “{name}” depends on no input.")
        found[scores] = value
    name, first = next(iter(found.items()))
    if len(labellings) > 1 or any(
        each.terms is not first.terms or each.offset is not first.offset for each in found.values()
    ):
        raise StudioError(
            f"It has separate outputs ({listed(run.graph.outputs)}), "
            "and a network has one output layer."
        )
    classes = next(iter(labellings), ())
    if classes and not len(set(classes)) == len(classes) == first.width:
        raise StudioError(f"Its {first.width} scores do not each have a class label of their own.")
    return name, first, classes


def _is_widened_sigmoid(value: Affine) -> bool:
    """[1 − p, p], as scikit-learn gives for two classes."""
    term = value.lone_term
    return (
        term is not None
        and (term.source.activation, term.source.size) == ("sigmoid", 1)
        and (term.scale.tolist(), value.shift.tolist()) == ([-1, 1], [1, 0])
    )


def _own_layer(value: Affine) -> Source | None:
    """The computed layer whose activations these are, unchanged."""
    term = value.lone_term
    if term is None or term.source.z is None or value.shift.any() or (term.scale != 1).any():
        return None
    return term.source if np.array_equal(term.columns, np.arange(term.source.size)) else None


def _network(first: Source, last: Source) -> Network:
    """The layers on which `last` depends, found by walking back from it."""
    arriving: dict[Source, dict[Source, list[Term]]] = {first: {}}
    waiting = [last]
    while waiting:
        source = waiting.pop()
        if source not in arriving and source.z:
            arriving[source] = {}
            for term in source.z.terms:
                if (term.columns != ABSENT).any():
                    arriving[source].setdefault(term.source, []).append(term)
            waiting += arriving[source]
    order = sorted(arriving, key=lambda source: source.place)
    places = {source: at for at, source in enumerate(order)}
    joined = {
        (places[sender], places[receiver]): terms
        for receiver in order
        for sender, terms in arriving[receiver].items()
    }
    check_size([source.size for source in order], joined)
    layers = (
        Layer(each.size, each.activation, each.z.offset if each.z else None, each.alpha)
        for each in order
    )
    connections = (_connection(*ends, joined[ends]) for ends in sorted(joined))
    return Network(tuple(layers), tuple(connections))


def _connection(source: int, target: int, terms: list[Term]) -> Connection:
    """A residual sum has one edge for each neuron. The others are missing, not zero."""
    shape = (terms[0].source.size, len(terms[0].columns))
    weights, present = np.zeros(shape), np.zeros(shape, bool)
    for term in terms:
        targets = np.flatnonzero(term.columns != ABSENT)
        columns, scale = term.columns[targets], term.scale[targets]
        edges = (columns if term.matrix is None else slice(None), targets)
        weights[edges] += scale if term.matrix is None else term.matrix[:, columns] * scale
        present[edges] = True
    return Connection.of(source, target, weights, present)


def _encoding(run: Interpreter, units: Scaling, classes: tuple[str, ...]) -> Encoding | None:
    inputs = _scaled("input", -run.shift / run.scale, 1 / run.scale)
    if classes:
        chosen = tuple(OneHot(_CLASS_COLUMN, name) for name in classes[-units.base.width :])
        return Encoding(inputs, chosen, {_CLASS_COLUMN: classes})
    outputs = _scaled("output", units.shift, units.scale)
    plain = all(each == Scaled(each.column) for each in (*inputs, *outputs))
    return None if plain else Encoding(inputs, outputs)


def _scaled(role: str, means: Array, scales: Array) -> tuple[Feature, ...]:
    if not np.isfinite([means, scales]).all():
        raise StudioError(f"The scaling of its {role}s is not finite.")
    pairs = zip((means + 0.0).tolist(), scales.tolist(), strict=True)  # + 0.0 turns −0 into 0
    return tuple(Scaled(f"{role} {number}", *pair) for number, pair in enumerate(pairs, 1))
