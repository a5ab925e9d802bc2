"""The backward arithmetic is read back from its text and redone, as a student would redo it."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.document.document import Document
from nnstudio.document.learning.jobs import with_settings
from nnstudio.explain.backward import explain_backward, explain_backward_part
from nnstudio.explain.backward_matrices import backward_blocks, backward_part_blocks
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.formula import Role, as_text, atoms
from nnstudio.explain.quantities import Kind
from nnstudio.explain.steps import AMPLE, Room
from nnstudio.explain.timeline import Grain, Phase, Step, Timeline
from nnstudio.explain.working import Working
from nnstudio.explain.wrapping import wrapped
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.losses import LOSSES
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from tests.support.networks import networks, quick

PYTHON = {"−": "-", "·": "*", "²": "**2", "½": "0.5", "√": "sqrt", "(frozen)": ""}
FUNCTIONS = {"ln": np.log, "π": math.pi, "sign": np.sign, "abs": abs}
FUNCTIONS |= {name: getattr(np, name) for name in ("exp", "cos", "sqrt")}


def redo(term):
    """The value of a side as it is written, or None if it is in symbols."""
    if any(a.value is None and a.text and (a.part or a.text[0] in "∂ΣyS") for a in atoms(term)):
        return None
    text = re.sub(r"\[[\d,]+ more: (.*?)\]", r"(\1)", as_text(term))
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text)
    for written, python in PYTHON.items():
        text = text.replace(written, python)
    return eval(text, dict(FUNCTIONS))


def working_of(document):
    trace = document.current_trace
    return Working(trace, document.names, document.decimals, veil=document.veil)


def backward_steps(document, grain):
    timeline = Timeline(document.network, grain, backward=True)
    return list(timeline)[timeline.turn :]


def explained(document, step, room=AMPLE):
    return explain_backward(working_of(document), document.current_descent, step, None, room)


def aimed(network, loss, seed=0, **fields):
    rng = np.random.default_rng(seed)
    case, target = (rng.integers(0, 5, network.sizes[at]) / 4 for at in (0, -1))
    document = Document(network, case=tuple(case - 0.4), target=tuple(target), **fields)
    return with_settings(document, loss=loss, learning_rate=0.5)


def check_arithmetic(document, grain, room):
    descent = document.current_descent
    for step in backward_steps(document, grain):
        for equation in explained(document, step, room).equations:
            sides = [(side, redo(side.term)) for side in equation.sides]
            worked = [(side, value) for side, value in sides if value is not None]
            (_, first), (last, result) = worked[0], worked[-1]
            tolerance = 1e-11 if last.exact else 1e-6
            assert first == pytest.approx(result, rel=tolerance, abs=tolerance), as_text(equation)
            quantity = getattr(last.term, "quantity", None)
            if step.phase is Phase.LOSS:
                expected = descent.loss_before
            elif step.phase is Phase.UPDATE:
                expected = value_of(descent.stepped, equation.subject.terms[-1].part)
            elif step.phase is Phase.GRADIENT:
                expected = descent.gradient_of(quantity.part)
            elif quantity:
                expected = descent.delta[step.layer][0, quantity.part.index]
            else:
                continue
            assert result == pytest.approx(expected, rel=1e-3, abs=1e-9), as_text(equation)
        blocks = backward_blocks(working_of(document), descent, step, 3, 3)
        assert all(len(block.rows) <= 3 for block in blocks)


@pytest.mark.parametrize("notation", Notation)
@quick
@given(networks(), st.sampled_from([None, *list(LOSSES)[:3]]), st.sampled_from(Grain), st.data())
def test_the_arithmetic_shown_gives_the_descents_values(notation, network, loss, grain, data):
    document = aimed(network, loss, data.draw(st.integers(0, 9)), notation=notation, decimals=10)
    check_arithmetic(document, grain, Room(data.draw(st.integers(2, 6)), 12))


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", [None, "half_sse"])
def test_every_written_derivative_is_the_one_in_use(activation, loss):
    document = aimed(dense([2, 4, 3], activation, activation, seed=1), loss, decimals=10)
    check_arithmetic(document, Grain.NEURON, AMPLE)


def one_weight(weight, case, target, frozen=False):
    network = Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[weight]], frozen=frozen),))
    document = Document(network, case=(case,), target=(target,))
    return with_settings(document, loss="half_sse", learning_rate=0.5)


def written(document, part):
    explanation = explain_backward_part(working_of(document), document.current_descent, part)
    return [as_text(equation) for equation in explanation.equations]


def test_whole_numbers_are_equal_and_a_frozen_weight_stays():
    gradient, update = written(one_weight(2, 3, 1), Edge(0, 1, 0, 0))
    assert gradient.endswith("= 5·3 = 15")
    assert update.endswith("= 2 − 0.5·15 = −5.5")
    gradient, update = written(one_weight(2, 3, 1, frozen=True), Edge(0, 1, 0, 0))
    assert gradient.endswith("= 15")
    assert update.endswith("= 2  (frozen)")


def test_a_small_gradient_keeps_its_digits_and_moves_its_weight():
    gradient, update = written(one_weight(1, 0.0777, 0), Edge(0, 1, 0, 0))
    assert gradient.endswith("≈ 0.00604")
    assert update.endswith("≈ 0.99698")


@pytest.mark.parametrize("kind", [Kind.ACTIVATION, Kind.DELTA, Kind.GRADIENT])
def test_an_exercise_hides_all_that_would_give_its_answers_away(kind):
    document = aimed(dense([2, 3, 2], "tanh", "linear"), "mse", exercise=Exercise((kind,)))
    working, descent = working_of(document), document.current_descent
    matrices = (each.weights for each in descent.stepped.connections)
    secrets = [*descent.gradients.weights, *matrices, np.array(descent.loss_after)]
    if kind is not Kind.GRADIENT:
        secrets += descent.delta[1:]
    secrets = np.concatenate([each.ravel() for each in secrets])
    blocks = backward_part_blocks(working, descent, Neuron(1, 0), 9, 9)
    shown = []
    for step in backward_steps(document, Grain.NEURON):
        shown += [atom for each in explained(document, step).equations for atom in each.atoms()]
        blocks += backward_blocks(working, descent, step, 9, 9)
    shown += [cell for block in blocks for row in block.rows for cell in row]
    assert any(atom.role is Role.BLANK for atom in shown)
    values = [atom.value for atom in shown if atom.value]
    assert not np.isclose(np.array(values)[:, None], secrets, rtol=1e-9, atol=0).any()


def test_a_step_that_overflows_says_so():
    document = one_weight(1e200, 1e100, 0)
    assert "Overflow" in explained(document, Step(Phase.OUTCOME, 1)).remark


@pytest.mark.parametrize("activation", ["relu", "softmax"])
def test_by_hand_no_derivative_could_be_of_either_a_neuron_or_a_bias(activation):
    document = aimed(dense([2, 2, 2, 2], activation), "mse")
    told = [explained(document, step) for step in backward_steps(document, Grain.NEURON)]
    told.append(explain_backward_part(working_of(document), document.current_descent, Bias(2, 0)))
    text = "\n".join(map(str, told))
    assert "∂L/∂(output b₁) =" in text
    assert "∂L/∂bias(b₁) =" in text
    assert not re.search("∂b(?!ias)", text)


@pytest.mark.parametrize(
    ("z", "slope"),
    [(0.15, "= 1   since z = 0.15 > 0"), (-2, "= 0   since z = −2 < 0"), (0, "= 0   since z = 0")],
)
def test_the_reason_for_a_slope_stands_beside_it_unless_z_is_a_blank(z, slope):
    network = Network((Layer(1), Layer(1, "relu")), (Connection.of(0, 1, [[z]]),))
    fields = {"case": (1.0,), "target": (1.0,)}
    assert written(Document(network, **fields), Neuron(1, 0))[1].endswith(slope)
    asked = Document(network, exercise=Exercise((Kind.SUM,)), **fields)
    assert written(asked, Neuron(1, 0))[1].endswith("= ?")


def test_a_rule_wraps_between_its_formulas():
    rule = explained(aimed(dense([2, 2, 1], "relu"), "mse"), Step(Phase.DELTA, 1, 0)).rule
    lines = wrapped(list(atoms(rule)), 50, lambda atom: len(atom.text))
    assert ["".join(map(str, line)).strip() for line in lines] == [
        "δ = ∂L/∂a·∂a/∂z,   ∂L/∂a = Σ w·δ,",
        "∂a/∂z = 1 if z > 0, else 0",
    ]
