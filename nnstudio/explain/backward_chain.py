"""The equations of a backward pass: in symbols, then with the numbers in, then the result."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.explain.backward_numbers import BackwardNumbers
from nnstudio.explain.formula import (
    Atom,
    Difference,
    Equation,
    Product,
    Remainder,
    Role,
    Run,
    Sum,
    Template,
    Term,
    chain,
)
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.symbols import LOSS, RATE, Symbols
from nnstudio.network.activations import gelu_gate
from nnstudio.network.losses import CROSS_ENTROPY
from nnstudio.network.parts import Bias, Edge, Neuron
from nnstudio.numerals import format_exact

COUPLING = Atom("S")
_LETTER = re.compile(r"(?<![a-z])[zaytnαΣ](?![a-z])")
_BRANCHES = re.compile(r"(?P<above>.+) if z > 0, else (?P<below>.+)")
_MOST_SYMBOLIC_TERMS = 3


def partial(of: Term, by: Term) -> Term:
    """∂of/∂by on one line, so that several equations fit in a low panel."""
    return Run.of("∂", of, "/∂", by)


def filled(text: str, letters: Mapping[str, Term]) -> Term:
    """Written mathematics, with a term in the place of each of its letters."""
    gaps = tuple(letters[name] for name in _LETTER.findall(text))
    return Template(_LETTER.sub("{}", text), gaps)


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
        total = filled(writing.total, {"Σ": inside, "n": _whole(len(y))})
        return Equation(LOSS, chain(total, result))

    def delta(self, neuron: Neuron, *, in_full: bool) -> list[Equation]:
        """δ, last. In full, each of its factors is worked out before it."""
        numbers, symbols = self.numbers, self.symbols
        a, result = symbols.a(neuron), numbers.delta(neuron, Role.RESULT)
        if neuron.layer == numbers.last and numbers.descent.loss.includes_activation:
            return [Equation(symbols.delta(neuron), chain(*self._shortcut(neuron), result))]
        blames = numbers.blame(neuron.layer)
        blame = numbers.on_the_way(blames[neuron.index], neuron)
        if numbers.network.layers[neuron.layer].activation == "softmax":
            factor, total = self.coupling(neuron)
            named = Product((a, Difference(partial(LOSS, a), COUPLING)))
            worked = Product((numbers.a(neuron), Difference(blame, total)))
        else:
            factor, slope = self._slope(neuron)
            named = Product((partial(LOSS, a), partial(a, symbols.z(neuron))))
            worked = Product((blame, slope))
        if not in_full:
            return [Equation(symbols.delta(neuron), chain(worked, result))]
        first = Equation(partial(LOSS, a), chain(*self._blame(neuron), blame))
        return [first, factor, Equation(symbols.delta(neuron), chain(named, worked, result))]

    def gradient(self, part: Edge | Bias) -> Equation:
        numbers, symbols = self.numbers, self.symbols
        subject = partial(LOSS, symbols.parameter(part))
        result = numbers.gradient(part, Role.RESULT)
        if isinstance(part, Edge):
            named = Product((symbols.delta(part.end), symbols.a(part.start)))
            worked = Product((numbers.delta(part.end), numbers.a(part.start)))
            return Equation(subject, chain(named, worked, result))
        if numbers.network.layers[part.layer].bias_kind != "shared":
            return Equation(subject, chain(symbols.delta(Neuron(part.layer, part.index)), result))
        deltas = numbers.descent.delta[part.layer][0]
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

    def coupling(self, neuron: Neuron) -> tuple[Equation, Atom]:
        """S = Σ a·∂L/∂a, through which each softmax output answers for all the others."""
        numbers, layer = self.numbers, neuron.layer
        blames = numbers.blame(layer)
        with np.errstate(all="ignore"):
            products = numbers.descent.trace.a[layer][0] * blames

        def term(at: int) -> Term:
            each = Neuron(layer, at)
            return Product((numbers.a(each), numbers.on_the_way(blames[at], each)))

        total = self._sum(len(blames), term, lambda at: products[at:].sum(), _delta_of(neuron))
        result = numbers.on_the_way(products.sum(), neuron)
        return Equation(COUPLING, chain(total, result)), result

    def gate(self, neuron: Neuron) -> Atom:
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
            text, n = descent.loss.writing.gradient, _whole(descent.targets.size)
            a = numbers.a(neuron)
            return [
                filled(text, {"a": symbols.a(neuron), "y": symbols.y(index), "n": n}),
                filled(text, {"a": a, "y": numbers.y(index), "n": n}),
            ]
        leaving = [
            (each, np.flatnonzero(each.present[index]))
            for each in numbers.network.outgoing(neuron.layer)
        ]
        every = (
            Edge.between(neuron, Neuron(each.target, int(receiver)))
            for each, receivers in leaving
            for receiver in receivers
        )
        edges = list(itertools.islice(every, self.terms))
        if not edges:
            return []
        with np.errstate(all="ignore"):
            products = np.concatenate(
                [
                    each.weights[index, to] * descent.delta[each.target][0, to]
                    for each, to in leaving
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
        subject, text = partial(symbols.a(neuron), symbols.z(neuron)), layer.function.derivative
        if branches := _BRANCHES.fullmatch(text):
            if numbers.hides_forward:  # the branch would tell the sign of z
                return Equation(subject, chain(result)), result
            text = branches["above" if z[0] > 0 else "below"]
        if len(text) == 1:
            return Equation(subject, chain(result)), result
        alpha = Atom(format_exact(layer.effective_alpha), value=layer.effective_alpha)
        named = {"z": symbols.z(neuron), "a": symbols.a(neuron), "α": Atom("α"), "t": Atom("t")}
        worked = {"z": numbers.z(neuron), "a": numbers.a(neuron), "α": alpha}
        if layer.activation == "gelu":  # too long to be written twice
            sides = [filled(text, {**worked, "t": self.gate(neuron)})]
        else:
            sides = [filled(text, named), filled(text, worked)]
        return Equation(subject, chain(*sides, result)), result

    def _sum(
        self,
        count: int,
        term: Callable[[int], Term],
        total_from: Callable[[int], float],
        reveals: Iterable[Quantity] = (),
    ) -> Term:
        """`count` terms, of which those that find no room are given as their total."""
        shown = count if count <= self.terms else self.terms - 1
        written = [term(at) for at in range(shown)]
        if shown < count:
            with np.errstate(all="ignore"):
                rest = self.numbers.derived(total_from(shown), reveals=reveals)
            written.append(Remainder(count - shown, rest))
        return Sum(tuple(written)) if written else _whole(0)


def update_rule(symbol: Term) -> Term:
    return Run.of(symbol, " ← ", Difference(symbol, Product((RATE, partial(LOSS, symbol)))))


def _whole(count: int) -> Atom:
    return Atom(str(count), value=count)


def _delta_of(neuron: Neuron) -> list[Quantity]:
    return [Quantity(Kind.DELTA, neuron)]
