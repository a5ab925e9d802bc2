"""The equations of a backward pass: in symbols, then with the numbers in, then the result."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.explain.backward_numbers import BackwardNumbers
from nnstudio.explain.definitions import branch_at, constant, filled, has_branches
from nnstudio.explain.formula import (
    Atom,
    Difference,
    Equation,
    Product,
    Role,
    Run,
    Side,
    Sum,
    Term,
    abridged,
    chain,
)
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.symbols import LOSS, RATE, Symbols, derivative
from nnstudio.explain.wiring import edges_out_of
from nnstudio.network.activations import gelu_gate
from nnstudio.network.losses import CROSS_ENTROPY
from nnstudio.network.parts import Bias, Edge, Neuron

_COUPLING = Atom("S")
_MOST_SYMBOLIC_TERMS = 3


@dataclass(frozen=True)
class Chain:
    """`terms` caps the length of a written sum."""

    numbers: BackwardNumbers
    terms: int

    @property
    def symbols(self) -> Symbols:
        return self.numbers.working.symbols

    def loss(self) -> Equation:
        numbers, descent = self.numbers, self.numbers.descent
        writing, y = descent.loss.writing, descent.targets[0]
        with np.errstate(all="ignore"):
            values = descent.loss.terms(descent.trace.z[-1], descent.trace.a[-1], descent.targets)
        outputs = np.flatnonzero(y) if descent.loss is CROSS_ENTROPY else np.arange(len(y))

        def term(at: int) -> Term:
            output = int(outputs[at])
            a = numbers.a(Neuron(numbers.last, output))
            return filled(writing.term, {"a": a, "y": numbers.y(output)})

        inside = self._sum(len(outputs), term, lambda at: values[0, outputs[at:]].sum())
        result = numbers.for_loss(descent.loss_before).derived(
            descent.loss_before, role=Role.RESULT
        )
        total = filled(writing.total, {"Σ": inside, "n": constant(len(y))})
        return Equation(LOSS, chain(total, result))

    def delta(self, neuron: Neuron, *, in_full: bool) -> list[Equation]:
        """δ, last. In full, each of its factors is worked out before it."""
        numbers, symbols = self.numbers, self.symbols
        a, result = symbols.output(neuron), numbers.delta(neuron, Role.RESULT)
        if neuron.layer == numbers.last and numbers.descent.loss.includes_activation:
            return [Equation(symbols.delta(neuron), chain(*self._shortcut(neuron), result))]
        blames = numbers.errors.blame(neuron.layer)
        blame = numbers.on_the_way(blames[neuron.index], neuron)
        if numbers.network.layers[neuron.layer].activation == "softmax":
            factor, total = self._coupling(neuron)
            named = Product((symbols.a(neuron), Difference(derivative(LOSS, a), _COUPLING)))
            worked = Product((numbers.a(neuron), Difference(blame, total)))
        else:
            factor, slope = self._slope(neuron)
            named = Product((derivative(LOSS, a), derivative(a, symbols.z(neuron))))
            worked = Product((blame, slope))
        if not in_full:
            return [Equation(symbols.delta(neuron), chain(worked, result))]
        first = Equation(derivative(LOSS, a), chain(*self._blame(neuron), blame))
        return [first, factor, Equation(symbols.delta(neuron), chain(named, worked, result))]

    def gradient(self, part: Edge | Bias) -> Equation:
        numbers, symbols = self.numbers, self.symbols
        subject = derivative(LOSS, symbols.parameter(part))
        result = numbers.gradient(part, Role.RESULT)
        if isinstance(part, Edge):
            named = Product((symbols.delta(part.end), symbols.a(part.start)))
            worked = Product((numbers.delta(part.end), numbers.a(part.start)))
            return Equation(subject, chain(named, worked, result))
        if numbers.network.layers[part.layer].bias_kind != "shared":
            return Equation(subject, chain(symbols.delta(Neuron(part.layer, part.index)), result))
        deltas = numbers.errors.delta(part.layer)
        total = self._sum(
            len(deltas),
            lambda at: numbers.delta(Neuron(part.layer, at)),
            lambda at: deltas[at:].sum(),
            [Quantity(Kind.GRADIENT, part)],
        )
        return Equation(subject, chain(Run.of("Σ ", symbols.delta(part.layer)), total, result))

    def update(self, part: Edge | Bias) -> Equation:
        numbers = self.numbers
        subject = Run((Atom("new ", Role.ASIDE), self.symbols.parameter(part)))
        if numbers.is_frozen(part):
            kept = Run((numbers.parameter(part), Atom("  (frozen)", Role.ASIDE)))
            return Equation(subject, chain(kept))
        old, new = numbers.old_and_new(part, Role.RESULT)
        step = Product((numbers.rate(), numbers.gradient(part)))
        return Equation(subject, chain(Difference(old, step), new))

    def _coupling(self, neuron: Neuron) -> tuple[Equation, Atom]:
        """S = Σ a·∂L/∂a, through which each softmax output answers for all the others."""
        numbers, layer = self.numbers, neuron.layer
        blames = numbers.errors.blame(layer)
        with np.errstate(all="ignore"):
            products = numbers.descent.trace.a[layer][0] * blames

        def term(at: int) -> Term:
            each = Neuron(layer, at)
            return Product((numbers.a(each), numbers.on_the_way(blames[at], each)))

        total = self._sum(len(blames), term, lambda at: products[at:].sum(), _delta_of(neuron))
        result = numbers.on_the_way(products.sum(), neuron)
        return Equation(_COUPLING, chain(total, result)), result

    def _gate(self, neuron: Neuron) -> Atom:
        """The t of GELU's derivative."""
        with np.errstate(all="ignore"):
            gate = gelu_gate(self.numbers.descent.trace.z[neuron.layer][0])[neuron.index]
        atom = self.numbers.derived(gate, near=1.0)
        return replace(atom, exact=atom.exact and not self.numbers.is_curved(neuron))

    @property
    def targets_add_to_one(self) -> bool:
        return math.isclose(self.numbers.descent.targets.sum(), 1, rel_tol=1e-12)

    def _shortcut(self, neuron: Neuron) -> tuple[Term, Term]:
        """Cross-entropy and its activation, differentiated together."""
        numbers, symbols = self.numbers, self.symbols
        targets = numbers.descent.targets[0]
        named: Term = symbols.a(neuron)
        worked: Term = numbers.a(neuron)
        if numbers.descent.loss is CROSS_ENTROPY and not self.targets_add_to_one:
            named = Product((named, Atom("Σy")))
            worked = Product((worked, numbers.given(targets.sum())))
        y = neuron.index
        return Difference(named, symbols.y(y)), Difference(worked, numbers.y(y))

    def _blame(self, neuron: Neuron) -> list[Term]:
        """∂L/∂a in symbols, if they are few, and in numbers."""
        numbers, symbols, index = self.numbers, self.symbols, neuron.index
        descent = numbers.descent
        if neuron.layer == numbers.last:
            text, n = descent.loss.writing.gradient, constant(descent.targets.size)
            a = numbers.a(neuron)
            return [
                filled(text, {"a": symbols.a(neuron), "y": symbols.y(index), "n": n}),
                filled(text, {"a": a, "y": numbers.y(index), "n": n}),
            ]
        edges = list(itertools.islice(edges_out_of(numbers.network, neuron), self.terms))
        if not edges:
            return []
        with np.errstate(all="ignore"):
            products = np.concatenate(
                [
                    (each.weights[index] * numbers.errors.delta(each.target))[each.present[index]]
                    for each in numbers.network.outgoing(neuron.layer)
                ]
            )
        worked = self._sum(
            len(products),
            lambda at: Product((numbers.old_and_new(edges[at])[0], numbers.delta(edges[at].end))),
            lambda at: products[at:].sum(),
            _delta_of(neuron),
        )
        if len(products) > min(self.terms - 1, _MOST_SYMBOLIC_TERMS):
            return [worked]
        return [Sum(tuple(Product((symbols.w(e), symbols.delta(e.end))) for e in edges)), worked]

    def _slope(self, neuron: Neuron) -> tuple[Equation, Atom]:
        """∂a/∂z: the activation's derivative, or the branch of it that applies."""
        numbers, symbols = self.numbers, self.symbols
        layer, trace = numbers.network.layers[neuron.layer], numbers.descent.trace
        z, a = (values[neuron.layer][0, [neuron.index]] for values in (trace.z, trace.a))
        assert layer.function.slope  # softmax, which has none, is coupled instead
        with np.errstate(all="ignore"):
            result = numbers.derived(layer.function.slope(z, a, layer.effective_alpha)[0], neuron)
        if numbers.is_curved(neuron) and result.value is not None:
            result = replace(result, exact=False)
        subject = derivative(symbols.output(neuron), symbols.z(neuron))
        text = layer.function.derivative
        reason: Term | str = ""
        if has_branches(text) and not numbers.hides_forward:  # a branch would tell the sign of z
            text, reason = branch_at(text, z[0]), _since(numbers.z(neuron), z[0])
        if has_branches(text) or text in ("0", "1", "α"):
            return Equation(subject, chain(result), reason), result
        alpha = constant(layer.effective_alpha)
        named = {"z": symbols.z(neuron), "a": symbols.a(neuron), "α": Atom("α")}
        worked = {"z": numbers.z(neuron), "a": numbers.a(neuron), "α": alpha}
        if layer.activation == "gelu":  # too long to be written twice
            sides = [filled(text, {**worked, "t": self._gate(neuron)})]
        else:
            sides = [filled(text, named), filled(text, worked)]
        return Equation(subject, chain(*sides, result), reason), result

    def _sum(
        self,
        count: int,
        term: Callable[[int], Term],
        total_from: Callable[[int], float],
        reveals: Iterable[Quantity] = (),
    ) -> Term:
        """`count` terms, of which those that find no room are given as their total."""

        def rest(start: int) -> Atom:
            with np.errstate(all="ignore"):
                return self.numbers.derived(total_from(start), reveals=reveals)

        written = abridged(map(term, range(count)), count, self.terms, rest)
        return Sum(written) if written else constant(0)


def update_rule(symbol: Term) -> Term:
    return Run.of(symbol, " ← ", Difference(symbol, Product((RATE, derivative(LOSS, symbol)))))


def _since(z: Atom, value: float) -> Term:
    """Why one branch of a derivative was taken."""
    side = " > 0" if value > 0 else " < 0" if value < 0 else ""
    return Run.of(Atom("   since ", Role.ASIDE), "z ", *Side.showing(z).pieces(), side)


def _delta_of(neuron: Neuron) -> list[Quantity]:
    return [Quantity(Kind.DELTA, neuron)]
