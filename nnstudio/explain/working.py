"""The numbers of one forward pass as they are shown, also in the data's own units."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnstudio.data.encoding import Encoding, class_indices
from nnstudio.data.features import Dated, Derived, Feature, OneHot, Scaled
from nnstudio.data.values import GAP, Cell, dates_of, days_of
from nnstudio.explain.formula import (
    Atom,
    Equation,
    Product,
    Role,
    Side,
    Sum,
    Template,
    chain,
)
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.shortening import short_name
from nnstudio.explain.symbols import Symbols
from nnstudio.explain.veil import Veil
from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.naming import Names
from nnstudio.network.parts import Edge, Neuron, Part, value_of
from nnstudio.network.trace import Trace
from nnstudio.numerals import format_number, is_shown_exactly


@dataclass(frozen=True)
class Working:
    """`trace` holds one row, which came from `case`."""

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

    def every(self, kind: Kind, layer: int) -> Iterator[Quantity]:
        return (Quantity(kind, Neuron(layer, at)) for at in range(self.network.sizes[layer]))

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
        """A weight by its place in a matrix. Over a whole grid, this is three times as quick."""
        return self._veiled(_weight(weight, self.decimals, source, target, sender, receiver))

    def z(self, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        return self._of_neuron(self.trace.z, Kind.SUM, neuron, role)

    def a(self, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        return self._of_neuron(self.trace.a, Kind.ACTIVATION, neuron, role)

    def _of_neuron(self, values: Sequence[Array], kind: Kind, neuron: Neuron, role: Role) -> Atom:
        value = values[neuron.layer].item(neuron.index)
        return self._veiled(_value(value, self.decimals, neuron, kind, role))

    def _veiled(self, atom: Atom, reveals: Iterable[Quantity] = ()) -> Atom:
        """Every number passes here, so that nothing hidden gets any further."""
        if self.veil is None or not self.veil.is_active:
            return atom
        if atom.quantity and self.veil.hides(atom.quantity):
            return Atom("?", Role.BLANK, atom.part, quantity=atom.quantity)
        return Atom("?", Role.BLANK, atom.part) if self.hides(reveals) else atom

    def raw_input(self, index: int) -> Atom:
        """What feeds an input neuron, in the data's own units."""
        cells = self._cells_read_by(index)
        return cells[0] if len(cells) == 1 else Atom(", ".join(cell.text for cell in cells))

    def _cells_read_by(self, index: int) -> tuple[Atom, ...]:
        if self.encoding is None:
            return (self.a(Neuron(0, index)),)
        features, cells = self.encoding.inputs, []
        for column in features[index].columns:
            cell = self.case[self.encoding.positions[column]]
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
        """How the case becomes what an input neuron receives."""
        feature = self.encoding.inputs[index] if self.encoding else None
        result, raw = self.a(Neuron(0, index), Role.RESULT), self.raw_input(index)
        if feature and (gap := self._gap_read_by(feature)):
            is_filled = is_rescaled(feature)
            why = f"{short_name(gap)} is missing{' and counts as the mean' if is_filled else ''}"
            return (Side(_because(result, why)),)
        if isinstance(feature, OneHot):
            return (Side(_because(result, f"{short_name(feature.column)} is {raw.text}")),)
        if isinstance(feature, Dated):
            return self._date(feature, raw, result)
        if isinstance(feature, Derived):
            cells = self._cells_read_by(index)
            if feature.function == "product":
                return chain(Product(cells), result)
            text = "{}²" if feature.function == "square" else "sin({})"
            return chain(Template(text, cells), result)
        if not (isinstance(feature, Scaled) and is_rescaled(feature)):
            return (Side.showing(result),)
        return chain(self._scaling(raw, feature), result)

    def _scaling(self, value: Atom, feature: Scaled | Dated) -> Template:
        gaps = (value, self.number(feature.mean), self.number(feature.scale))
        return Template("({} − {}) / {}", gaps)

    def _gap_read_by(self, feature: Feature) -> str | None:
        places = self.encoding.positions if self.encoding else {}
        return next((name for name in feature.columns if self.case[places[name]] == GAP), None)

    def _date(self, feature: Dated, date: Atom, result: Atom) -> tuple[Side, ...]:
        days = self.number(days_of(dates_of([date.text]))[0], date.part)
        if feature.period is None:
            term = self._scaling(days, feature)
        else:
            term = Template(feature.wave + "(2π · {} / {})", (days, self.number(feature.period)))
        reason = f"{date.text} is day {days.text} from 1970"
        return Side.showing(term), Side(_because(result, reason), exact=False)

    def predicted_class(self) -> str | None:
        outputs = self.trace.a[-1]
        if not (self.encoding and self.encoding.classes and np.isfinite(outputs).all()):
            return None
        if self.hides(self.every(Kind.ACTIVATION, len(self.trace.a) - 1)):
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


def _because(result: Atom, reason: str) -> Template:
    return Template("{}, as {}", (result, Atom(reason, Role.ASIDE)))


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
def _value(value: float, decimals: int, neuron: Neuron, kind: Kind, role: Role) -> Atom:
    return _number(value, decimals, role, neuron, Quantity(kind, neuron))
