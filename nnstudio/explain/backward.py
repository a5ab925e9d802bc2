"""Each step of a backward pass in words, symbols and numbers."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnstudio.explain.backward_chain import Chain, update_rule
from nnstudio.explain.backward_numbers import BackwardNumbers
from nnstudio.explain.formula import Atom, Equation, Formula, Role, Run, chain
from nnstudio.explain.steps import AMPLE, Explanation, Room
from nnstudio.explain.symbols import LOSS, derivative
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.wiring import edges_into
from nnstudio.explain.working import Working, is_rescaled
from nnstudio.network.descent import Descent
from nnstudio.network.losses import CROSS_ENTROPY
from nnstudio.network.model import Network
from nnstudio.network.naming import Names
from nnstudio.network.parts import Bias, Edge, Neuron

_GRADIENT_RULE = "∂L/∂w = ∂L/∂z·∂z/∂w = δ·a"


def explain_backward(
    working: Working, descent: Descent, step: Step, following: Step | None, room: Room = AMPLE
) -> Explanation:
    worker = Chain(BackwardNumbers(working, descent), room.terms)
    if step.phase is Phase.LOSS:
        explanation = _loss(worker)
    elif step.phase is Phase.DELTA:
        explanation = _deltas(worker, step, room)
    elif step.phase is Phase.OUTCOME:
        explanation = _outcome(worker.numbers)
    else:
        explanation = _parameters(worker, step, room)
    outlook = _outlook(working.names, following) if following else ""
    return replace(explanation, outlook=outlook)


def explain_backward_part(
    working: Working, descent: Descent, part: Neuron | Edge | Bias, room: Room = AMPLE
) -> Explanation:
    """Where a computing neuron's δ comes from, or a weight's or bias's gradient and new value."""
    if isinstance(part, Neuron):
        step = Step(Phase.DELTA, part.layer, part.index)
        return explain_backward(working, descent, step, None, room)
    worker = Chain(BackwardNumbers(working, descent), room.terms)
    symbol, gradient_rule = Atom("w"), _GRADIENT_RULE
    if isinstance(part, Bias):
        symbol = working.symbols.any_bias
        gradient_rule = f"∂L/∂{symbol} = ∂L/∂z·∂z/∂{symbol} = δ·1"
    remarks = _shared_remark(worker.numbers, [part]), _frozen_remark(worker.numbers, [part])
    return Explanation(
        f"Gradient of the {working.names.part(part)}",
        Run.of(gradient_rule, ",   ", update_rule(symbol)),
        (worker.gradient(part), worker.update(part)),
        remark=" ".join(filter(None, remarks)),
    )


def _outlook(names: Names, following: Step) -> str:
    """`Next: …`, for a step of the backward pass."""
    place = _place(names, following)
    if edge := following.edge(names.network):
        return f"Next: the gradient of {names.edge(edge)}"
    phrases = {
        Phase.LOSS: "the loss",
        Phase.DELTA: f"δ of {place}",
        Phase.GRADIENT: f"the gradients into {place}",
        Phase.UPDATE: f"the new weights into {place}",
        Phase.OUTCOME: "the loss after the step",
    }
    return f"Next: {phrases[following.phase]}"


def _place(names: Names, step: Step) -> str:
    if step.neuron is None:
        return names.layer_phrase(step.layer)
    return names.neuron(step.layer, step.neuron)


def _loss(worker: Chain) -> Explanation:
    descent, encoding = worker.numbers.descent, worker.numbers.working.encoding
    remarks = []
    if encoding and any(map(is_rescaled, encoding.outputs)):
        remarks.append("The target is scaled as the output is: y = (value − mean) / scale.")
    if descent.loss is CROSS_ENTROPY and not descent.targets.all():
        remarks.append("Outputs whose y is 0 add nothing.")
    if descent.loss.includes_activation and np.isin(descent.trace.a[-1], (0, 1)).any():
        remarks.append("The logarithms are computed from z, so they stay finite.")
    title, rule = f"Loss: {descent.loss.title.lower()}", f"L = {descent.loss.definition}"
    return Explanation(title, rule, (worker.loss(),), remark=" ".join(remarks))


def _deltas(worker: Chain, step: Step, room: Room) -> Explanation:
    numbers = worker.numbers
    title = f"Error δ = ∂L/∂z of {_place(numbers.working.names, step)}"
    size, omitted = numbers.network.sizes[step.layer], 0
    if step.neuron is None and size > 1:
        neurons = [Neuron(step.layer, index) for index in range(min(size, room.equations))]
        equations = [worker.delta(each, in_full=False)[0] for each in neurons]
        omitted, remark = size - len(neurons), _delta_remark(worker, step.layer, None)
    else:
        neuron = Neuron(step.layer, step.neuron or 0)
        equations = worker.delta(neuron, in_full=True)
        remark = _delta_remark(worker, step.layer, neuron)
    return Explanation(title, _delta_rule(worker, step.layer), tuple(equations), omitted, remark)


def _takes_shortcut(numbers: BackwardNumbers, layer: int) -> bool:
    return layer == numbers.last and numbers.descent.loss.includes_activation


def _delta_rule(worker: Chain, layer: int) -> Formula:
    numbers = worker.numbers
    loss, function = numbers.descent.loss, numbers.network.layers[layer].function
    if _takes_shortcut(numbers, layer):
        is_plain = loss is not CROSS_ENTROPY or worker.targets_add_to_one
        return f"δ = {loss.writing.gradient}" if is_plain else "δ = a·Σy − y"
    blame = loss.writing.gradient if layer == numbers.last else "Σ w·δ"
    if function.slope is None:
        return f"δ = a·(∂L/∂a − S),   ∂L/∂a = {blame},   S = Σ a·∂L/∂a"
    rule = f"δ = ∂L/∂a·∂a/∂z,   ∂L/∂a = {blame}"
    # GELU's derivative is a line to itself, and is left to the equations.
    return rule if function.name == "gelu" else f"{rule},   ∂a/∂z = {function.derivative}"


def _delta_remark(worker: Chain, at: int, neuron: Neuron | None) -> str:
    numbers, names = worker.numbers, worker.numbers.working.names
    layer, remarks = numbers.network.layers[at], []
    if _takes_shortcut(numbers, at):
        return f"The derivatives of cross-entropy and {layer.function.title} cancel down to this."
    leaving = numbers.network.outgoing(at)
    reached = [each.target for each in leaving if each.edge_count]
    if neuron:
        reached = [each.target for each in leaving if each.present[neuron.index].any()]
    if at < numbers.last and not reached:
        remarks.append("No edge leaves it, so no error comes back.")
    elif reached not in ([], [at + 1]):
        remarks.append(f"Error comes from {' and '.join(map(names.layer_phrase, reached))}.")
    if layer.activation == "softmax":
        remarks.append("Every softmax output depends on every z; S carries that.")
    elif layer.activation == "step":
        remarks.append("A step is flat, so no error passes through it.")
    elif neuron and layer.activation == "gelu":
        remarks.append("t = ½·(1 + tanh(√(2/π)·(z + 0.044715·z³))).")
    return " ".join(remarks)


def _parameters(worker: Chain, step: Step, room: Room) -> Explanation:
    """The gradients, or the new values, of what leads into a neuron or a layer."""
    numbers, names = worker.numbers, worker.numbers.working.names
    place, omitted = f"into {_place(names, step)}", 0
    parts: list[Edge | Bias]
    if edge := step.edge(numbers.network):
        parts, title = [edge], f"Gradient of {names.edge(edge)}"
    else:
        parts, omitted = _leading_into(numbers.network, step, room.equations)
        title = f"{'Gradients' if step.phase is Phase.GRADIENT else 'New weights'} {place}"
    say = _frozen_remark if step.phase is Phase.UPDATE else _shared_remark
    remark = say(numbers, parts) if parts else "No edge or bias leads here."
    layer = numbers.network.layers[step.layer]
    if step.phase is Phase.UPDATE:
        rule: Formula = update_rule(Atom("w"))
        equations = tuple(map(worker.update, parts))
    else:
        rule, equations = _GRADIENT_RULE, tuple(map(worker.gradient, parts))
        if layer.bias_kind == "shared" and not edge and step.neuron not in (None, layer.size - 1):
            remark = f"{remark} The shared bias comes with the layer's last neuron.".strip()
        if any(isinstance(part, Bias) for part in parts):
            total = "Σ δ" if layer.bias_kind == "shared" else "δ"
            rule = Run.of(rule, ",   ", derivative(LOSS, Atom("bias")), f" = {total}")
    return Explanation(title, rule, equations, omitted, remark)


def _leading_into(network: Network, step: Step, room: int) -> tuple[list[Edge | Bias], int]:
    """As many weights and biases as there is room for, and how many more there are."""
    layer, arriving = network.layers[step.layer], network.incoming(step.layer)
    indices = range(layer.size) if step.neuron is None else range(step.neuron, step.neuron + 1)
    biased = {"each": indices, "shared": [layer.size - 1], "none": []}[layer.bias_kind]

    def every() -> Iterator[Edge | Bias]:
        for index in indices:
            yield from edges_into(network, Neuron(step.layer, index))
            if index in biased:
                yield Bias(step.layer, index)

    parts = list(itertools.islice(every(), room))
    biases = sum(index in indices for index in biased)
    columns = slice(indices.start, indices.stop)
    edges = sum(int(np.count_nonzero(each.present[:, columns])) for each in arriving)
    omitted = edges + biases - len(parts)
    if omitted and step.neuron is not None and biases and room > 1:
        parts[-1] = Bias(step.layer, step.neuron)  # one more weight would teach less
    return parts, omitted


def _shared_remark(numbers: BackwardNumbers, parts: list[Edge | Bias]) -> str:
    layers = numbers.network.layers
    if any(isinstance(part, Bias) and layers[part.layer].bias_kind == "shared" for part in parts):
        return "A shared bias sums every δ."
    return ""


def _frozen_remark(numbers: BackwardNumbers, parts: list[Edge | Bias]) -> str:
    frozen = list(filter(numbers.is_frozen, parts))
    if not frozen:
        return ""
    noun = "weight" if any(isinstance(part, Edge) for part in frozen) else "bias"
    return f"A frozen {noun} keeps its value."


def _outcome(numbers: BackwardNumbers) -> Explanation:
    descent, title = numbers.descent, "The loss before and after the step"
    rule = f"L = {descent.loss.definition},   η = {numbers.rate().text}"
    if numbers.overflow:
        return Explanation(title, rule, (), remark=numbers.overflow)
    before, after = descent.loss_before, descent.loss_after
    is_hidden = numbers.hides_any()
    values = {
        " before": numbers.for_loss(before, None if is_hidden else after).derived(before),
        " after": numbers.for_loss(after, before).after(after, Role.RESULT),
    }
    equations = tuple(
        Equation(Run((LOSS, Atom(when, Role.ASIDE))), chain(value))
        for when, value in values.items()
    )
    if is_hidden:
        answer = ""
    elif after < before:
        answer = "The loss falls."
    elif after == before:
        answer = "The loss stays as it is."
    else:
        answer = "The loss rises: the step overshoots. Try a smaller η."
    answers = (Atom(answer, Role.RESULT),) if answer else ()
    return Explanation(title, rule, equations, answers=answers)
