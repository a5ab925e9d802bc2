"""Each step of a forward pass in words, symbols and numbers."""

from dataclasses import dataclass, replace

from nnstudio.explain.formula import Atom, Equation, Formula, Role, Run, Side, Sum, as_text, chain
from nnstudio.explain.forward_chain import (
    activation,
    product,
    softmax_shift,
    subtotal,
    weighted_sum,
)
from nnstudio.explain.latex import display_as_latex, prose_as_latex
from nnstudio.explain.rules import activation_rule, sum_rule
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working, is_rescaled
from nnstudio.network.parts import Edge, Neuron
from nnstudio.numerals import format_exact

_MOST_OUTPUTS = 4  # in a conclusion


@dataclass(frozen=True)
class Room:
    """How much may be written: terms in a sum, and equations for a whole layer."""

    terms: int = 12
    equations: int = 12


AMPLE = Room()


@dataclass(frozen=True)
class Explanation:
    title: str
    rule: Formula  # the formula in symbols
    equations: tuple[Equation, ...]
    omitted: int = 0  # neurons whose equations found no room
    remark: str = ""
    outlook: str = ""  # what comes next
    answers: tuple[Formula, ...] = ()  # once there is no next step: wordings, the fullest first

    @property
    def answer(self) -> str:
        return as_text(self.answers[0]) if self.answers else ""

    def __str__(self) -> str:
        lines = (self.title, *map(as_text, (self.rule, *self.equations)), self.omission)
        return "\n".join(filter(None, (*lines, self.remark, self.outlook, self.answer)))

    def latex(self) -> str:
        """A heading, an `align*` of the formulas, and the words after them."""
        lines = (
            rf"\textbf{{{prose_as_latex(self.title)}}}",
            display_as_latex((self.rule, *self.equations)),
            *map(prose_as_latex, (self.omission, self.remark, self.answer)),
        )
        return "\n".join(filter(None, lines))

    @property
    def omission(self) -> str:
        return f"… and {self.omitted:,} more" if self.omitted else ""


def explain_step(
    working: Working, step: Step, following: Step | None, room: Room = AMPLE
) -> Explanation:
    layer, symbols, alone = step.layer, working.symbols, step.neuron is not None
    outlook = _next(working, step, following) if following else ""
    if step.term is not None and (edge := step.edge(working.network)):
        return replace(_explain_product(working, edge, step.term), outlook=outlook)
    rule: Formula
    size = working.network.sizes[layer]
    indices = range(min(size, room.equations)) if step.neuron is None else [step.neuron]
    neurons = [Neuron(layer, index) for index in indices]
    place = _place(working, layer, step.neuron)
    if step.phase is Phase.INPUT:
        title, rule, remark = "Inputs", _input_rule(working), ""
        equations = [Equation(symbols.a(each), working.input(each.index)) for each in neurons]
    elif step.phase is Phase.SUM:
        title = f"{place}: weighted sum{'s' if step.neuron is None and size > 1 else ''}"
        rule, remark = sum_rule(symbols, layer, step.neuron), _sum_remark(working, layer)
        equations = [_sum_equation(working, each, room, alone=alone) for each in neurons]
    else:
        title = f"{place}: {working.network.layers[layer].function.title} activation"
        rule = activation_rule(symbols, layer, step.neuron)
        remark = _activation_remark(working, layer, step.neuron)
        equations = [_activation_equation(working, each, room, alone=alone) for each in neurons]
    omitted = size - len(neurons) if step.neuron is None else 0
    answers = conclusions(working) if following is None or following.is_backward else ()
    return Explanation(title, rule, tuple(equations), omitted, remark, outlook, answers)


def explain_neuron(working: Working, neuron: Neuron, room: Room = AMPLE) -> Explanation:
    """Where both of a neuron's numbers come from."""
    layer, place = neuron.layer, _place(working, neuron.layer, neuron.index)
    symbols = working.symbols
    if layer == 0:
        equation = Equation(symbols.a(neuron), working.input(neuron.index))
        return Explanation(place, _input_rule(working), (equation,))
    equations = (
        _sum_equation(working, neuron, room, alone=True),
        _activation_equation(working, neuron, room, alone=True),
    )
    index = neuron.index
    rule = Run.of(sum_rule(symbols, layer, index), ",   ", activation_rule(symbols, layer, index))
    remarks = _sum_remark(working, layer), _activation_remark(working, layer, index)
    decoded = working.own_units(index) if layer == len(working.trace.a) - 1 else None
    answers = (decoded, decoded.outcome()) if decoded else ()
    remark = " ".join(filter(None, remarks))
    return Explanation(place, rule, equations, remark=remark, answers=answers)


def conclusions(working: Working) -> tuple[Formula, ...]:
    """The network's answer, ever more briefly: a class, or outputs in the targets' own units."""
    if label := working.predicted_class():
        return (Atom(f"Predicted class: {label}", Role.RESULT),)
    size = working.network.sizes[-1]
    outputs = [_output(working, index) for index in range(min(size, _MOST_OUTPUTS))]
    outcomes = [each.outcome() for each in outputs]
    briefer = (outcomes[:count] for count in range(len(outcomes), 0, -1))
    return tuple(_listed(shown, size) for shown in (outputs, *briefer))


def _listed(outputs: list[Equation], size: int) -> Run:
    listed = [piece for each in outputs for piece in (Atom(", "), *each.pieces())]
    return Run.of("Output: ", *listed[1:], ", …" if size > len(outputs) else "")


def _remark_on_branch(z: Atom) -> str:
    """Says why one branch of a definition was taken."""
    return f"Here {as_text(Equation(Atom('z'), (Side.showing(z),)))}."


def _output(working: Working, index: int) -> Equation:
    if decoded := working.own_units(index):
        return decoded
    last = len(working.network.layers) - 1
    value = working.a(Neuron(last, index), Role.RESULT)
    return Equation(Atom(working.names.neuron(last, index)), (Side.showing(value),))


def _sum_equation(working: Working, neuron: Neuron, room: Room, *, alone: bool) -> Equation:
    """By hand, a neuron that is `alone` on the page needs no index."""
    symbols = working.symbols
    z = Atom("z", part=neuron) if alone and symbols.is_by_hand else symbols.z(neuron)
    return Equation(z, weighted_sum(working, neuron, room.terms))


def _activation_equation(working: Working, neuron: Neuron, room: Room, *, alone: bool) -> Equation:
    symbols = working.symbols
    a = Atom("a", part=neuron) if alone and symbols.is_by_hand else symbols.a(neuron)
    return Equation(a, activation(working, neuron, room.terms))


def _explain_product(working: Working, edge: Edge, term: int) -> Explanation:
    """One product of a weighted sum, and the total so far."""
    neuron, symbols = edge.end, working.symbols
    result = subtotal(working, neuron, term, term + 1, Role.RESULT)
    named = product(working, symbols.w(edge), symbols.a(edge.start))
    worked = product(working, working.weight(edge), working.a(edge.start))
    total = subtotal(working, neuron, 0, term + 1, Role.RESULT)
    added = chain(Sum((subtotal(working, neuron, 0, term), result)), total)
    equations = (
        Equation(named, chain(worked, result)),
        Equation(Atom("total so far"), added if term else chain(total)),
    )
    title = f"{_place(working, neuron.layer, neuron.index)}: product {term + 1:,}"
    return Explanation(title, sum_rule(symbols, neuron.layer, neuron.index), equations)


def _place(working: Working, layer: int, index: int | None) -> str:
    named = working.network.layers[layer]
    phrase = working.names.layer_phrase(layer).removeprefix("the ")
    place = named.name or phrase[0].upper() + phrase[1:]
    return place if index is None else f"{place}, {named.labels[index] or f'neuron {index + 1}'}"


def _input_rule(working: Working) -> str:
    is_scaled = working.encoding and any(map(is_rescaled, working.encoding.inputs))
    return "x = (value − mean) / scale" if is_scaled else ""


def _sum_remark(working: Working, layer: int) -> str:
    sources = [connection.source for connection in working.network.incoming(layer)]
    if not sources:
        return "No edge reaches this layer."
    if sources != [layer - 1]:
        return f"From {' and '.join(map(working.names.layer_phrase, sources))}."
    kind = working.network.layers[layer].bias_kind
    return "The whole layer shares one bias." if kind == "shared" else ""


def _activation_remark(working: Working, at: int, index: int | None) -> str:
    layer = working.network.layers[at]
    if layer.activation == "softmax" and (shift := softmax_shift(working, at)):
        return f"The largest z, {working.number(shift).text}, is first taken from every z."
    if layer.function.default_alpha is not None:
        return f"α = {format_exact(layer.effective_alpha)}."
    if layer.activation == "step" and index is not None:
        return _remark_on_branch(working.z(Neuron(at, index)))
    return ""


def _next(working: Working, step: Step, following: Step) -> str:
    names, layer, index = working.names, following.layer, following.neuron
    target = names.layer_phrase(layer) if index is None else names.neuron(layer, index)
    if following.is_backward:
        return "Next: the loss"
    if edge := following.edge(working.network):
        return f"Next: the product from {names.neuron(edge.source, edge.sender)} to {target}"
    if following.phase is Phase.SUM:
        return f"Next: the weighted sum{'s' if index is None else ''} of {target}"
    function = working.network.layers[layer].function
    action = "pass z on unchanged" if function.name == "linear" else f"apply {function.title}"
    return f"Next: {action}" + ("" if index == step.neuron else f" to {target}")
