"""What the panel has to say about a step or a part, before any of it has a place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nnstudio.document.document import Document
from nnstudio.explain.backward import explain_backward, explain_backward_part
from nnstudio.explain.backward_matrices import backward_blocks, backward_part_blocks
from nnstudio.explain.matrices import Block, input_table, layer_activation, layer_product
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind, Quantity
from nnstudio.explain.steps import Explanation, Room, explain_neuron, explain_step
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.veil import Veil
from nnstudio.explain.working import Working
from nnstudio.network.descent import Descent
from nnstudio.network.parts import Bias, Edge, Neuron
from nnstudio.ui.stepper import Stepper

Subject = Neuron | Bias | Edge


@dataclass(frozen=True)
class Content:
    step: Step  # the one that is explained, or that computes the subject
    explain: Callable[[Room], Explanation]
    blocks: Callable[[int, int], list[Block]]
    on_curve: int | None = None  # how many neurons have a point on the curve; None: no curve


def working_of(document: Document) -> Working | None:
    if (trace := document.current_trace) is None:
        return None
    case, veil = document.current_case, document.veil
    return Working(trace, document.names, document.decimals, document.encoding, case, veil)


def content_of(
    document: Document,
    working: Working,
    stepper: Stepper,
    subject: Subject | None,
    sought: Edge | None,
) -> Content | None:
    """The subject if there is one, else the current step. An abridged matrix shows `sought`."""
    step = stepper.step
    following = stepper.timeline.after(stepper.position)
    is_input = isinstance(subject, Neuron) and subject.layer == 0
    if step and step.is_backward and not is_input:
        descent = document.current_descent
        return _backward(working, descent, step, following, subject) if descent else None
    if subject:
        neuron = subject.end if isinstance(subject, Edge) else Neuron(subject.layer, subject.index)
        if _is_asked_backward(document.veil, subject) and (descent := document.current_descent):
            step = Step(Phase.DELTA, neuron.layer, neuron.index)
            return _backward(working, descent, step, None, subject)
        step = Step(Phase.SUM if neuron.layer else Phase.INPUT, neuron.layer, neuron.index)
        explain = partial(explain_neuron, working, neuron)
        size = working.network.sizes[neuron.layer]
        known = size, size
    elif step:
        explain = partial(explain_step, working, step, following)
        known = stepper.known(step.layer)
    else:
        return None
    if step.phase is Phase.INPUT:
        return Content(step, explain, lambda rows, _: input_table(working, step.neuron, rows))
    has_curve = working.network.layers[step.layer].activation != "softmax"
    _, known_a = known
    if step.phase is Phase.ACTIVATE:
        blocks = partial(layer_activation, working, step, known)
        return Content(step, explain, blocks, known_a if has_curve else None)
    product = partial(layer_product, working, step, known, sought=sought)
    return Content(step, explain, product, known_a if has_curve and subject else None)


def _is_asked_backward(veil: Veil, part: Subject) -> bool:
    """Whether its δ or gradient is a blank, and was just tried or no forward blank is open."""
    quantity = Quantity(Kind.DELTA if isinstance(part, Neuron) else Kind.GRADIENT, part)
    if not veil.is_blank(quantity):
        return False
    was_just_tried = quantity == next(reversed(veil.answers), None)
    return was_just_tried or veil.open_kinds <= BACKWARD_KINDS


def _backward(
    working: Working, descent: Descent, step: Step, following: Step | None, part: Subject | None
) -> Content:
    if part:
        explain = partial(explain_backward_part, working, descent, part)
        return Content(step, explain, partial(backward_part_blocks, working, descent, part))
    explain = partial(explain_backward, working, descent, step, following)
    return Content(step, explain, partial(backward_blocks, working, descent, step))
