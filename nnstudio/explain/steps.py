"""Each step of a forward pass in words, symbols and numbers."""

from dataclasses import dataclass, replace

from nnstudio.explain.formula import Atom, Equation, Formula, Role, Run, Side, Sum, as_text, chain
from nnstudio.explain.latex import as_latex, words_as_latex
from nnstudio.explain.rules import activation_rule, subject, sum_rule
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working, is_rescaled
from nnstudio.network.parts import Edge, Neuron
from nnstudio.numerals import format_exact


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
    answer: str = ""  # the network's, once there is no next step

    def __str__(self) -> str:
        lines = (self.title, *map(as_text, (self.rule, *self.equations)), self.omission)
        return "\n".join(filter(None, (*lines, self.remark, self.outlook, self.answer)))

    def latex(self) -> str:
        """A heading, an `align*` of the formulas, and the words after them."""
        formulas = filter(None, map(as_latex, (self.rule, *self.equations)))
        aligned = " \\\\\n".join(f"  & {formula}" for formula in formulas)
        lines = (
            rf"\textbf{{{words_as_latex(self.title)}}}",
            aligned and f"\\begin{{align*}}\n{aligned}\n\\end{{align*}}",
            *map(words_as_latex, (self.omission, self.remark, self.answer)),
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
        equations = [
            Equation(
                subject(symbols, "z", each, alone=alone), working.weighted_sum(each, room.terms)
            )
            for each in neurons
        ]
    else:
        title = f"{place}: {working.network.layers[layer].function.title} activation"
        rule, remark = (
            activation_rule(symbols, layer, step.neuron),
            _activation_remark(working, step),
        )
        equations = [
            Equation(subject(symbols, "a", each, alone=alone), working.activation(each, room.terms))
            for each in neurons
        ]
    omitted = size - len(neurons) if step.neuron is None else 0
    answer = conclusion(working) if following is None or following.is_backward else ""
    return Explanation(title, rule, tuple(equations), omitted, remark, outlook, answer)


def explain_neuron(working: Working, neuron: Neuron, room: Room = AMPLE) -> Explanation:
    """Where both of a neuron's numbers come from."""
    layer, place = neuron.layer, _place(working, neuron.layer, neuron.index)
    symbols = working.symbols
    if layer == 0:
        equation = Equation(symbols.a(neuron), working.input(neuron.index))
        return Explanation(place, _input_rule(working), (equation,))
    equations = (
        Equation(
            subject(symbols, "z", neuron, alone=True), working.weighted_sum(neuron, room.terms)
        ),
        Equation(subject(symbols, "a", neuron, alone=True), working.activation(neuron, room.terms)),
    )
    rule = Run.of(
        sum_rule(symbols, layer, neuron.index),
        ",  ",
        " ",
        activation_rule(symbols, layer, neuron.index),
    )
    remarks = (
        _sum_remark(working, layer),
        _activation_remark(working, Step(Phase.ACTIVATE, layer, neuron.index)),
    )
    decoded = working.own_units(neuron.index) if layer == len(working.trace.a) - 1 else None
    remark, answer = " ".join(filter(None, remarks)), as_text(decoded) if decoded else ""
    return Explanation(place, rule, equations, remark=remark, answer=answer)


def conclusion(working: Working) -> str:
    """The network's answer: a class, or its outputs in the targets' own units."""
    if label := working.predicted_class():
        return f"Predicted class: {label}"
    last, size = len(working.network.layers) - 1, working.network.sizes[-1]
    answers = (
        working.own_units(index)
        or Equation(
            Atom(working.names.neuron(last, index)),
            (Side.showing(working.a(Neuron(last, index), Role.RESULT)),),
        )
        for index in range(min(size, 4))
    )
    return f"Output: {', '.join(map(as_text, answers))}{', …' if size > 4 else ''}"


def _explain_product(working: Working, edge: Edge, term: int) -> Explanation:
    """One product of a weighted sum, and the total so far."""
    neuron, symbols = edge.end, working.symbols
    product = working.subtotal(neuron, term, term + 1, Role.RESULT)
    numbers = working.product(working.weight(edge), working.a(edge.start))
    total = working.subtotal(neuron, 0, term + 1, Role.RESULT)
    added = chain(Sum((working.subtotal(neuron, 0, term), product)), total)
    equations = (
        Equation(working.product(symbols.w(edge), symbols.a(edge.start)), chain(numbers, product)),
        Equation(Atom("total so far"), added if term else chain(total)),
    )
    title = f"{_place(working, neuron.layer, neuron.index)}: product {term + 1:,}"
    return Explanation(title, sum_rule(symbols, neuron.layer, neuron.index), equations)


def _place(working: Working, layer: int, index: int | None) -> str:
    named = working.network.layers[layer]
    place = named.name or ("L" + working.names.layer_phrase(layer)[1:] if layer else "Input layer")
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


def _activation_remark(working: Working, step: Step) -> str:
    layer = working.network.layers[step.layer]
    if layer.activation == "softmax" and (shift := working.softmax_shift(step.layer)):
        return f"The largest z, {working.number(shift).text}, is first taken from every z."
    if layer.function.default_alpha is not None:
        return f"α = {format_exact(layer.effective_alpha)}."
    if layer.activation == "step" and step.neuron is not None:
        z = working.z(Neuron(step.layer, step.neuron))
        return f"Here {as_text(Equation(Atom('z'), (Side.showing(z),)))}."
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
