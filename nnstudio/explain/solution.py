"""The worked answers to an exercise, in the order of the arithmetic."""

from collections.abc import Iterator
from dataclasses import replace

from nnstudio.explain.backward import explain_backward
from nnstudio.explain.formula import Atom, Difference, Equation, Fraction, Role, Side
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind
from nnstudio.explain.steps import Explanation, Room, explain_step
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.veil import Veil
from nnstudio.explain.working import Working
from nnstudio.network.descent import Descent
from nnstudio.network.parts import Edge
from nnstudio.numerals import format_number

_IN_FULL = Room(terms=1000, equations=1000)
SPARE_DECIMALS = 2  # in the working, so that its numbers give the answer as they are printed


def solution(working: Working, veil: Veil) -> Iterator[Explanation]:
    """`working` hides nothing, and has the decimals of an answer. `veil` says what was asked."""
    for told in _worked(replace(working, decimals=working.decimals + SPARE_DECIMALS), veil):
        equations = (_ending_rounded(each, working.decimals) for each in told.equations)
        yield replace(told, equations=tuple(equations))


def _ending_rounded(equation: Equation, decimals: int) -> Equation:
    """`… ≈ 0.2447 ≈ 0.24`: the number that later lines use, and then the answer."""
    *way, last = equation.sides
    result = last.term
    if not (isinstance(result, Atom) and result.role is Role.RESULT and result.value):
        return equation
    outwards = result.value * (1 + 1e-12)  # on paper 0.125 rounds to 0.13, not to the even 0.12
    text = format_number(round(outwards, decimals), decimals)
    if text == result.text:
        return equation
    in_full = replace(last, term=replace(result, role=Role.PLAIN))
    rounded = Side.showing(replace(result, text=text, exact=False))
    return replace(equation, sides=(*way, in_full, rounded))


def _worked(working: Working, veil: Veil) -> Iterator[Explanation]:
    for layer in range(1, len(working.network.layers)):
        arriving = (edge for edge in veil.hidden_weights if edge.target == layer)
        if edges := sorted(arriving, key=lambda edge: edge.receiver):
            yield Explanation(
                f"Hidden weights into {working.names.layer_phrase(layer)}",
                "w = (z − all its other terms) / the value sent",
                tuple(_finding(working, edge) for edge in edges),
            )
        for phase in (Phase.SUM, Phase.ACTIVATE):
            told = explain_step(working, Step(phase, layer), None, _IN_FULL)
            yield Explanation(told.title, told.rule, told.equations, remark=told.remark)
    descent = veil.marker and veil.marker.descent
    if descent and veil.hides_any(*BACKWARD_KINDS):
        for layer in range(len(working.network.layers) - 1, 0, -1):
            yield from _deltas(working, descent, layer)
            if Kind.GRADIENT in veil.kinds:
                step = Step(Phase.GRADIENT, layer)
                yield explain_backward(working, descent, step, None, _IN_FULL)


def _deltas(working: Working, descent: Descent, layer: int) -> Iterator[Explanation]:
    """A neuron at a time, since a whole layer's step does not work out the factors of a δ."""
    sizes = working.network.sizes
    has_no_factors = layer == len(sizes) - 1 and descent.loss.includes_activation
    for index in [None] if has_no_factors else range(sizes[layer]):
        told = explain_backward(working, descent, Step(Phase.DELTA, layer, index), None, _IN_FULL)
        yield replace(told, rule="") if index else told


def _finding(working: Working, edge: Edge) -> Equation:
    z, sent, weight = working.z(edge.end), working.a(edge.start), working.weight(edge)
    rest = working.number((z.value or 0) - (sent.value or 0) * (weight.value or 0))
    quotient = Fraction(Difference(z, rest), sent)
    return Equation(
        working.symbols.w(edge),
        (Side.showing(quotient), Side.showing(replace(weight, role=Role.RESULT))),
    )
