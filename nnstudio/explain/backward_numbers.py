"""The numbers of a backward pass, which are often too small for the usual decimals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from nnstudio.errors import StudioError
from nnstudio.explain.cancellation import Errors
from nnstudio.explain.definitions import STRAIGHT, constant
from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind, Quantity
from nnstudio.explain.working import Working
from nnstudio.network.descent import Descent
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Neuron, Part, value_of
from nnstudio.numerals import format_number, is_shown_exactly

_DIGITS = 3
_FULL_DECIMALS = 4
_MOST_PLAIN_DECIMALS = 6
_MOST_DECIMALS = 12


def decimals_for(value: float, decimals: int) -> int:
    """At least `decimals`, and enough for three digits: 0.00731 is not written 0.01.

    A number that ends within four decimals is written in full, so that its products add up.
    """
    needed = _decimals_needed(value)
    if is_shown_exactly(value, _FULL_DECIMALS):
        needed = max(needed, _FULL_DECIMALS)
    if needed <= max(decimals, _MOST_PLAIN_DECIMALS):
        return max(decimals, needed)
    return 0  # what rounds to nothing is written with an exponent


def format_quantity(kind: Kind, value: float, decimals: int) -> str:
    """A number of either pass, as the steps write it."""
    return format_number(
        value, decimals_for(value, decimals) if kind in BACKWARD_KINDS else decimals
    )


def decimals_apart(value: float, other: float, decimals: int) -> int:
    """Decimals for `value` that also show three digits of its distance from `other`."""
    usual, needed = decimals_for(value, decimals), _decimals_needed(value - other)
    return max(usual, needed) if _decimals_needed(value) < needed <= _MOST_DECIMALS else usual


def loss_decimals(loss: float, decimals: int, beside: float | None = None) -> int:
    """The same wherever a loss stands, unless it would then look like the one `beside` it."""
    least = max(decimals, _FULL_DECIMALS)
    usual = decimals_for(loss, least)
    if beside is None or format_number(loss, usual) != format_number(beside, usual):
        return usual
    return decimals_apart(loss, beside, least)


def _decimals_needed(value: float) -> int:
    if value == 0 or not math.isfinite(value):
        return 0
    return _DIGITS - 1 - math.floor(math.log10(abs(value)))


@dataclass(frozen=True)
class BackwardNumbers:
    """Each is a blank while it is, or would give away, something that an exercise hides."""

    working: Working
    descent: Descent

    @property
    def network(self) -> Network:
        return self.working.network

    @cached_property
    def errors(self) -> Errors:
        return Errors(self.descent)

    @property
    def last(self) -> int:
        return len(self.network.layers) - 1

    def hides_any(self, *kinds: Kind) -> bool:
        veil = self.working.veil
        return veil is not None and veil.hides_any(*kinds)

    @cached_property
    def hides_forward(self) -> bool:
        return self.hides_any(Kind.SUM, Kind.ACTIVATION, Kind.WEIGHT)

    def given(
        self,
        value: float,
        part: Part | None = None,
        role: Role = Role.PLAIN,
        quantity: Quantity | None = None,
        reveals: Iterable[Quantity] = (),
        near: float = 0.0,
    ) -> Atom:
        """A number, with enough digits to tell it from `near`."""
        decimals = decimals_apart(float(value), float(near), self.working.decimals)
        working = replace(self.working, decimals=decimals)
        return working.number(value, part, role, quantity, reveals)

    def derived(
        self,
        value: float,
        part: Part | None = None,
        role: Role = Role.PLAIN,
        quantity: Quantity | None = None,
        reveals: Iterable[Quantity] = (),
        near: float = 0.0,
    ) -> Atom:
        """A number that the forward pass could be worked out from."""
        atom = self.given(value, part, role, quantity, reveals, near)
        if not self.hides_forward or atom.role is Role.BLANK:
            return atom
        return atom if quantity and self._is_solved(quantity) else Atom("?", Role.BLANK, part)

    def _is_solved(self, quantity: Quantity) -> bool:
        veil = self.working.veil
        return veil is not None and veil.is_solved(quantity)

    def is_curved(self, neuron: Neuron) -> bool:
        """Whether its values only near round numbers: sigmoid(40) is 1 in floating point alone."""
        activation = self.network.layers[neuron.layer].activation
        z = self.descent.trace.z[neuron.layer][0]
        if activation == "softmax":
            return bool((z != z[0]).any())
        is_straight = activation in STRAIGHT or (activation == "elu" and z[neuron.index] > 0)
        return not is_straight and bool(z[neuron.index] != 0)

    def z(self, neuron: Neuron) -> Atom:
        value = self.descent.trace.z[neuron.layer][0, neuron.index]
        return self.given(value, neuron, quantity=Quantity(Kind.SUM, neuron))

    def a(self, neuron: Neuron, *beside: float) -> Atom:
        """An activation, with enough digits for every difference that the pass takes of it."""
        value = float(self.descent.trace.a[neuron.layer][0, neuron.index])
        others = [*beside, *((1.0, -1.0) if self.is_curved(neuron) else ())]
        if neuron.layer == self.last:
            others.append(float(self.descent.targets[0, neuron.index]))
        near = min(others, key=lambda other: abs(value - other) or math.inf, default=0.0)
        atom = self.given(value, neuron, quantity=Quantity(Kind.ACTIVATION, neuron), near=near)
        is_rounded = atom.value is not None and self.is_curved(neuron)
        return replace(atom, exact=False) if is_rounded else atom

    def y(self, output: int) -> Atom:
        target, a = self.descent.targets[0, output], self.descent.trace.a[-1][0, output]
        return self.given(target, near=0.0 if self.hides_forward else a)

    def rate(self) -> Atom:
        return constant(self.descent.learning_rate)

    def delta(self, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        value = self.errors.delta(neuron.layer)[neuron.index]
        return self.derived(value, neuron, role, Quantity(Kind.DELTA, neuron))

    def on_the_way(self, value: float, neuron: Neuron, role: Role = Role.PLAIN) -> Atom:
        """A part of the working of a neuron's δ, which may be all of it."""
        return self.derived(value, neuron, role, reveals=[Quantity(Kind.DELTA, neuron)])

    def gradient(self, part: Edge | Bias, role: Role = Role.PLAIN) -> Atom:
        quantity, reveals = Quantity(Kind.GRADIENT, part), []
        # The veil itself knows that a bias's gradient is δ.
        if isinstance(part, Edge) and not self._is_solved(quantity):
            reveals = [Quantity(Kind.DELTA, part.end)]
        return self.derived(self.errors.gradient_of(part), part, role, quantity, reveals)

    def is_frozen(self, part: Edge | Bias) -> bool:
        if isinstance(part, Bias):
            return self.network.layers[part.layer].freeze_bias
        connection = self.network.connection(part.source, part.target)
        return connection is not None and bool(connection.frozen[part.sender, part.receiver])

    def parameter(self, part: Edge | Bias, near: float = 0.0) -> Atom:
        value = value_of(self.network, part) or 0.0
        if isinstance(part, Bias):
            return self.given(value, part, near=near)
        return self.given(value, part, Role.WEIGHT, Quantity(Kind.WEIGHT, part), near=near)

    def old_and_new(self, part: Edge | Bias, role: Role = Role.PLAIN) -> tuple[Atom, Atom]:
        """A weight or a bias before and after the step, with enough digits to tell them apart."""
        old = value_of(self.network, part) or 0.0
        step = self.descent.learning_rate * self.errors.gradient_of(part)
        new = old if self.is_frozen(part) else old - step
        if self.gradient(part).role is Role.BLANK:
            return self.parameter(part), Atom("?", Role.BLANK)
        return self.parameter(part, near=new), self.derived(new, role=role, near=old)

    @cached_property
    def overflow(self) -> str:
        """Why the step cannot be taken, if it cannot."""
        try:
            _ = self.descent.stepped
        except StudioError as error:
            return str(error)
        return ""

    def for_loss(self, loss: float, beside: float | None = None) -> "BackwardNumbers":
        decimals = loss_decimals(loss, self.working.decimals, beside)
        return replace(self, working=replace(self.working, decimals=decimals))

    def after(self, value: float, role: Role = Role.PLAIN, near: float = 0.0) -> Atom:
        """A number of the network once it has stepped, which every gradient went into."""
        if self.hides_any():
            return Atom("?", Role.BLANK)
        return self.given(value, role=role, near=near)
