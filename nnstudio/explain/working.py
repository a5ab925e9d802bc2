"""The arithmetic of one forward pass, a neuron at a time, with its real numbers."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnstudio.data.encoding import (
    GAP,
    Cell,
    Dated,
    Derived,
    Encoding,
    Feature,
    OneHot,
    Scaled,
    class_indices,
    dates_of,
    days_of,
)
from nnstudio.explain.formula import (
    Atom,
    Equation,
    Fraction,
    Product,
    Remainder,
    Role,
    Side,
    Sum,
    Template,
    Term,
    chain,
)
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.symbols import Symbols
from nnstudio.explain.veil import Veil
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.model import Connection, Network
from nnstudio.network.naming import Names, Notation
from nnstudio.network.parts import Bias, Edge, Neuron, Part, value_of
from nnstudio.network.trace import Trace
from nnstudio.numerals import format_exact, format_number, is_shown_exactly, shown_value

_BRANCHES = re.compile(r"(?P<above>.+) if z (?P<test>[>≥]) 0, else (?P<below>.+)")
_STRAIGHT = ("linear", "relu", "leaky_relu", "step")
_LARGEST_PLAIN_EXPONENT = 15


@dataclass(frozen=True)
class Working:
    """`trace` holds one row, which came from `case`. `terms` caps the length of a written sum."""

    trace: Trace
    names: Names
    decimals: int = 2
    encoding: Encoding | None = None
    case: tuple[Cell, ...] = ()
    veil: Veil | None = None

    @property
    def network(self) -> Network:
        return self.trace.network

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.names)

    def hides(self, quantities: Iterable[Quantity]) -> bool:
        """Whether an exercise hides any of these. Without one, they are not even listed."""
        veil = self.veil
        return veil is not None and veil.is_active and any(map(veil.hides, quantities))

    def number(
        self,
        value: float,
        part: Part | None = None,
        role: Role = Role.PLAIN,
        quantity: Quantity | None = None,
        reveals: Iterable[Quantity] = (),
    ) -> Atom:
        """A blank instead, if it is or `reveals` a hidden quantity."""
        return self._veiled(_number(float(value), self.decimals, role, part, quantity), reveals)

    def weight(self, edge: Edge) -> Atom:
        value = value_of(self.network, edge) or 0.0
        return self.cell(value, edge.source, edge.target, edge.sender, edge.receiver)

    def cell(self, weight: float, source: int, target: int, sender: int, receiver: int) -> Atom:
        """A weight that is already at hand, by its place in a matrix."""
        return self._veiled(_weight(weight, self.decimals, source, target, sender, receiver))

    def z(self, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        value = self.trace.z[neuron.layer].item(neuron.index)
        return self._veiled(
            _value(value, self.decimals, neuron.layer, neuron.index, Kind.SUM, role)
        )

    def a(self, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        value, kind = self.trace.a[neuron.layer].item(neuron.index), Kind.ACTIVATION
        return self._veiled(_value(value, self.decimals, neuron.layer, neuron.index, kind, role))

    def _veiled(self, atom: Atom, reveals: Iterable[Quantity] = ()) -> Atom:
        """Every number passes here, so that nothing hidden gets any further."""
        if self.veil is None or not self.veil.is_active:
            return atom
        if atom.quantity and self.veil.hides(atom.quantity):
            return Atom("?", Role.BLANK, atom.part, quantity=atom.quantity)
        return Atom("?", Role.BLANK, atom.part) if self.hides(reveals) else atom

    def raw_input(self, index: int) -> Atom:
        """What feeds an input neuron, in the data's own units."""
        first, *others = cells = self._cells_read_by(index)
        return Atom(", ".join(cell.text for cell in cells)) if others else first

    def _cells_read_by(self, index: int) -> tuple[Atom, ...]:
        if self.encoding is None:
            return (self.a(Neuron(0, index)),)
        features, cells = self.encoding.inputs, []
        for column in features[index].columns:
            cell = self.case[self.encoding.input_columns.index(column)]
            owner = index
            if isinstance(features[index], Derived):  # the value belongs to the column's own neuron
                owner = next((at for at, f in enumerate(features) if f.column == column), index)
            neuron = Neuron(0, owner)
            cells.append(
                Atom(cell or "missing", part=neuron)
                if isinstance(cell, str)
                else self.number(cell, neuron)
            )
        return tuple(cells)

    def input(self, index: int) -> tuple[Side, ...]:
        feature = self.encoding.inputs[index] if self.encoding else None
        result, raw = self.a(Neuron(0, index), Role.RESULT), self.raw_input(index)
        if feature and (gap := self._gap_read_by(feature)):
            is_filled = is_rescaled(feature)
            why = f"{gap} is missing{' and counts as the mean' if is_filled else ''}"
            return _because(result, why)
        if isinstance(feature, OneHot):
            return _because(result, f"{feature.column} is {raw.text}")
        if isinstance(feature, Dated):
            return self._date(feature, raw, result)
        if isinstance(feature, Derived):
            cells = self._cells_read_by(index)
            if feature.function == "product":
                return chain(Product(cells), result)
            return chain(
                Template("{}²" if feature.function == "square" else "sin({})", cells), result
            )
        if not (isinstance(feature, Scaled) and is_rescaled(feature)):
            return (Side.showing(result),)
        gaps = (raw, self.number(feature.mean), self.number(feature.scale))
        return chain(Template("({} − {}) / {}", gaps), result)

    def _gap_read_by(self, feature: Feature) -> str | None:
        places = self.encoding.positions if self.encoding else {}
        return next((name for name in feature.columns if self.case[places[name]] == GAP), None)

    def _date(self, feature: Dated, date: Atom, result: Atom) -> tuple[Side, ...]:
        days = self.number(days_of(dates_of([date.text]))[0], date.part)
        if feature.period is None:
            gaps = (days, self.number(feature.mean), self.number(feature.scale))
            term = Template("({} − {}) / {}", gaps)
        else:
            term = Template(feature.wave + "(2π · {} / {})", (days, self.number(feature.period)))
        reason = Atom(f"{date.text} is day {days.text} from 1970", Role.ASIDE)
        return Side.showing(term), Side(Template("{}, as {}", (result, reason)), False)

    def weighted_sum(self, neuron: Neuron, terms: int) -> tuple[Side, ...]:
        """Σ w·a + bias over the edges that exist, from every layer that reaches the neuron."""
        arriving = self._arriving(neuron)
        count = sum(len(senders) for _, senders in arriving)
        shown = _how_many(count, terms)
        written: list[Term] = [
            self.product(self.weight(edge), self.a(edge.start))
            for edge in itertools.islice(_edges(neuron, arriving), shown)
        ]
        if shown < count:
            written.append(Remainder(count - shown, self.subtotal(neuron, shown, count)))
        if (bias := self.network.layers[neuron.layer].bias_of(neuron.index)) is not None:
            written.append(self.number(bias, Bias(neuron.layer, neuron.index)))
        result = self.z(neuron, Role.RESULT)
        return chain(Sum(tuple(written)), result) if count else (Side.showing(result),)

    def product(self, weight: Atom, value: Atom) -> Product:
        is_row = self.names.notation is Notation.ROW_VECTOR
        return Product((value, weight) if is_row else (weight, value))

    def subtotal(self, neuron: Neuron, start: int, stop: int, role: Role = Role.PLAIN) -> Atom:
        """The products from `start` up to `stop`, added up."""
        arriving, a = self._arriving(neuron), self.trace.a
        with np.errstate(all="ignore"):
            products = [c.weights[j, neuron.index] * a[c.source][0, j] for c, j in arriving]
            total = np.concatenate(products)[start:stop].sum()
        factors = (
            Quantity(kind, part)
            for edge in itertools.islice(_edges(neuron, arriving), start, stop)
            for kind, part in ((Kind.WEIGHT, edge), (Kind.ACTIVATION, edge.start))
        )
        reveals = itertools.chain([Quantity(Kind.SUM, neuron)], factors)
        return self.number(total, role=role, reveals=reveals)

    def _arriving(self, neuron: Neuron) -> list[tuple[Connection, Indices]]:
        return [
            (connection, np.flatnonzero(connection.present[:, neuron.index]))
            for connection in self.network.incoming(neuron.layer)
        ]

    def activation(self, neuron: Neuron, terms: int) -> tuple[Side, ...]:
        """The activation's definition, or the branch of it that applies, with z put in."""
        layer = self.network.layers[neuron.layer]
        if layer.activation == "softmax":
            return self._softmax(neuron, terms)
        z, result = self.z(neuron), self.a(neuron, Role.RESULT)
        value = float(self.trace.z[neuron.layer][0, neuron.index])
        text = layer.function.definition
        if branches := _BRANCHES.fullmatch(text):
            if z.value is None:  # the branch would give away the sign of a hidden z
                return (Side.showing(result),)
            is_above = value > 0 or (value == 0 and branches["test"] == "≥")
            text = branches["above" if is_above else "below"]
        if text in ("z", "0", "1"):
            return (Side.showing(result),)
        alpha = Atom(format_exact(layer.effective_alpha), value=layer.effective_alpha)
        gaps = tuple(z if name == "z" else alpha for name in re.findall("[zα]", text))
        term = Template(re.sub("[zα]", "{}", text), gaps)
        if z.value is None or result.value is None:
            return chain(term, result)
        with np.errstate(all="ignore"):
            seen = np.array([shown_value(value, self.decimals)])
            redone = float(layer.function(seen, layer.effective_alpha)[0])
        # A curve only nears a round number: sigmoid(40) is 1 in floating point, but not in truth.
        can_be_exact = layer.activation in _STRAIGHT or value == 0
        is_equal = can_be_exact and result.exact and (z.exact or redone == result.value)
        return Side.showing(term), Side(result, is_equal)

    def softmax_shift(self, layer: int) -> float:
        """What is taken from every z, which changes no result, to keep exp(z) readable."""
        largest = float(self.trace.z[layer].max())
        is_needed = abs(largest) > _LARGEST_PLAIN_EXPONENT
        return largest if is_needed and not self.hides(self._every(Kind.SUM, layer)) else 0.0

    def exponential(self, neuron: Neuron) -> Atom:
        power = self._exponentials(neuron.layer)[neuron.index]
        return self.number(power, neuron, reveals=[Quantity(Kind.SUM, neuron)])

    def exponential_sum(self, layer: int, start: int = 0) -> Atom:
        total = self._exponentials(layer)[start:].sum()
        return self.number(total, reveals=self._every(Kind.SUM, layer))

    def _exponentials(self, layer: int) -> Array:
        with np.errstate(all="ignore"):
            powers: Array = np.exp(self.trace.z[layer][0] - self.softmax_shift(layer))
        return powers

    def _every(self, kind: Kind, layer: int) -> Iterator[Quantity]:
        return (Quantity(kind, Neuron(layer, at)) for at in range(self.network.sizes[layer]))

    def _softmax(self, neuron: Neuron, terms: int) -> tuple[Side, ...]:
        layer = neuron.layer
        z, shift = self.trace.z[layer][0], self.softmax_shift(layer)

        def power(index: int) -> Term:
            each = Neuron(layer, index)
            exponent = self.number(float(z[index]) - shift, each) if shift else self.z(each)
            return Template("exp({})", (exponent,))

        shown = _how_many(len(z), terms)
        below = [power(index) for index in range(shown)]
        if shown < len(z):
            below.append(Remainder(len(z) - shown, self.exponential_sum(layer, shown)))
        return chain(
            Fraction(power(neuron.index), Sum(tuple(below))),
            Fraction(self.exponential(neuron), self.exponential_sum(layer)),
            self.a(neuron, Role.RESULT),
        )

    def predicted_class(self) -> str | None:
        outputs = self.trace.a[-1]
        if not (self.encoding and self.encoding.classes and np.isfinite(outputs).all()):
            return None
        if self.hides(self._every(Kind.ACTIVATION, len(self.trace.a) - 1)):
            return None
        return self.encoding.classes[int(class_indices(outputs)[0])]

    def own_units(self, index: int) -> Equation | None:
        """An output turned back into its target's units, if it was scaled."""
        feature = self.encoding.outputs[index] if self.encoding else None
        if not (isinstance(feature, Scaled) and is_rescaled(feature)):
            return None
        neuron = Neuron(len(self.network.layers) - 1, index)
        scaled = Product((self.a(neuron), self.number(feature.scale)))
        with np.errstate(all="ignore"):
            value = feature.decode(self.trace.a[-1][:, index])[0]
        result = self.number(
            value, neuron, Role.RESULT, reveals=[Quantity(Kind.ACTIVATION, neuron)]
        )
        sides = chain(Sum((scaled, self.number(feature.mean))), result)
        return Equation(Atom(feature.column, part=neuron), sides)


def _because(result: Atom, reason: str) -> tuple[Side, ...]:
    return (Side(Template("{}, as {}", (result, Atom(reason, Role.ASIDE)))),)


def is_rescaled(feature: Feature) -> bool:
    return isinstance(feature, Scaled) and (feature.mean, feature.scale) != (0, 1)


def _number(
    value: float, decimals: int, role: Role, part: Part | None, quantity: Quantity | None
) -> Atom:
    exact = math.isfinite(value) and is_shown_exactly(value, decimals)
    return Atom(format_number(value, decimals), role, part, value, exact, quantity)


@lru_cache(maxsize=1024)  # while one weight is dragged, nearly every other number stays
def _weight(value: float, decimals: int, *place: int) -> Atom:
    edge = Edge(*place)
    return _number(value, decimals, Role.WEIGHT, edge, Quantity(Kind.WEIGHT, edge))


@lru_cache(maxsize=1024)
def _value(value: float, decimals: int, layer: int, index: int, kind: Kind, role: Role) -> Atom:
    neuron = Neuron(layer, index)
    return _number(value, decimals, role, neuron, Quantity(kind, neuron))


def _edges(neuron: Neuron, arriving: list[tuple[Connection, Indices]]) -> Iterator[Edge]:
    for connection, senders in arriving:
        for sender in senders:
            yield Edge(connection.source, neuron.layer, int(sender), neuron.index)


def _how_many(count: int, room: int) -> int:
    """How many terms to write out. A remainder takes the room of one, so it hides at least two."""
    return count if count <= room else room - 1
