import ast
import math
import operator
import re

import numpy as np
import pytest

from nnstudio.data.encoding import Encoding, OneHot, Scaled
from nnstudio.explain.formula import as_text, atoms
from nnstudio.explain.matrices import abridge, layer_product
from nnstudio.explain.steps import Room, conclusion, explain_neuron, explain_step
from nnstudio.explain.timeline import START, Grain, Phase, Step, Timeline
from nnstudio.explain.working import Working
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.edits import connect
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Names
from nnstudio.network.parts import Bias, Edge, Neuron
from nnstudio.network.trace import trace

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FUNCTIONS = {**vars(math), "ln": math.log, "max": max}
SKIPPING = Network(
    (Layer(2), Layer(2, "relu", np.array(-1.0)), Layer(1)),
    (
        Connection.of(0, 1, [[-1, 2], [0, 1]]),
        Connection.of(1, 2, [[5], [-2]]),
        Connection.of(0, 2, [[9], [3]], present=[[False], [True]]),
    ),
)


def working_of(network, inputs, **more):
    return Working(trace(network, inputs), Names(network), **more)


def one_neuron(weight, activation="linear"):
    return Network((Layer(1), Layer(1, activation)), (Connection.of(0, 1, [[weight]]),))


def lines(working, neuron):
    return [as_text(each) for each in explain_neuron(working, neuron).equations]


def on_paper(term):
    """Work out the written text with Python's own arithmetic."""
    text = re.sub(r"\[[\d,]+ more: (.*?)\]", r"(\1)", "".join(atom.text for atom in atoms(term)))
    python = {"−": "-", "·": "*", "½": "0.5", "√": "sqrt", "π": str(math.pi), "³": "**3"}
    return worked_out(ast.parse(text.translate(str.maketrans(python)), mode="eval").body)


def worked_out(node):
    match node:
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](worked_out(left), worked_out(right))
        case ast.UnaryOp(ast.USub(), operand):
            return -worked_out(operand)
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*map(worked_out, arguments))
    return node.value


def test_a_step_in_full():
    working = working_of(SKIPPING, [3, -1])
    told = explain_step(working, Step(Phase.SUM, 1, 0), Step(Phase.ACTIVATE, 1, 0))
    assert str(told).splitlines() == [
        "Layer A, neuron 1: weighted sum",
        "z = Σ w·x + bias",
        "z = (−1)·3 + 0·(−1) + (−1) = −4",
        "The whole layer shares one bias.",
        "Next: apply ReLU",
    ]
    parts = {atom.part for atom in told.equations[0].atoms()}
    assert {Edge(0, 1, 1, 0), Neuron(0, 1), Bias(1, 0), Neuron(1, 0)} <= parts


def test_a_skip_connection_counts_and_a_missing_edge_does_not():
    working = working_of(SKIPPING, [3, -1])
    assert lines(working, Neuron(2, 0)) == ["z = 3·(−1) + 5·0 + (−2)·4 = −11", "a = −11"]
    weights, values, z, a = layer_product(working, Step(Phase.SUM, 2, 0), (1, 0), 6, 6)
    assert [cell.text for cell in weights.rows[0]] == ["", "3", "5", "−2"]
    assert [row[0].text for row in values.rows] == ["3", "−1", "0", "4"]
    assert (z.sign, z.lit, a.lit) == ("=", {0}, set())


@pytest.mark.parametrize(
    ("weight", "activation", "x", "expected"),
    [
        (0.5, "linear", 0.25, ["z = 0.5·0.25 ≈ 0.12", "a ≈ 0.12"]),
        (1 / 3, "linear", 3, ["z ≈ 0.33·3 ≈ 1", "a = 1"]),
        (-1 / 3, "relu", 1, ["z ≈ (−0.33)·1 ≈ −0.33", "a ≈ max(0, −0.33) = 0"]),
        (1, "sigmoid", 0, ["z = 1·0 = 0", "a = 1 / (1 + exp(−0)) = 0.5"]),
        (1, "sigmoid", 40, ["z = 1·40 = 40", "a = 1 / (1 + exp(−40)) ≈ 1"]),
        (1e300, "linear", 1e300, ["z = 1e300·1e300 ≈ overflow", "a ≈ overflow"]),
    ],
)
def test_equals_is_kept_for_what_is_exact(weight, activation, x, expected):
    assert lines(working_of(one_neuron(weight, activation), [x]), Neuron(1, 0)) == expected


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("terms", [1, 3, 20])
def test_the_written_arithmetic_gives_the_traced_values(activation, terms):
    network = connect(dense([5, 4, 3], activation, activation), 0, 2, seed=1)
    working = working_of(network, [0.5, -2, 1.25, 3, -0.75], decimals=8)
    for step in list(Timeline(network, Grain.NEURON))[1:]:
        values = working.trace.z if step.phase is Phase.SUM else working.trace.a
        (equation,) = explain_step(working, step, None, Room(terms)).equations
        for side in equation.sides:
            assert on_paper(side.term) == pytest.approx(
                values[step.layer][0, step.neuron], abs=1e-6
            )


def test_softmax_of_large_sums_does_not_overflow():
    network = Network((Layer(1), Layer(2, "softmax")), (Connection.of(0, 1, [[1000, 999]]),))
    told = explain_step(working_of(network, [1]), Step(Phase.ACTIVATE, 1, 1), None)
    assert as_text(told.equations[0]) == "a = exp(−1) / (exp(0) + exp(−1)) ≈ 0.37 / 1.37 ≈ 0.27"
    assert "1000" in told.remark


def test_the_first_and_last_steps_speak_the_data_s_units():
    encoding = Encoding((Scaled("area", 50, 20),), (Scaled("price", 100, 10),))
    working = working_of(one_neuron(2), [1.5], encoding=encoding, case=(80,))
    assert "x₁ = (80 − 50) / 20 = 1.5" in str(explain_step(working, START, None))
    assert conclusion(working) == "Output: price = 3·10 + 100 = 130"


def test_a_classifier_names_its_class():
    categories = {"sky": ("grey", "blue"), "rain": ("dry", "wet")}
    encoding = Encoding((OneHot("sky", "grey"),), (OneHot("rain", "wet"),), categories)
    working = working_of(one_neuron(2, "sigmoid"), [1], encoding=encoding, case=("grey",))
    assert lines(working, Neuron(0, 0)) == ["x₁ = 1, as sky is grey"]
    assert conclusion(working) == "Predicted class: wet"


@pytest.mark.parametrize("room", [3, 4, 7])
def test_abridging_keeps_the_focus_and_marks_every_gap(room):
    for focus in range(12):
        kept = abridge(12, room, focus)
        assert focus in kept
        assert len(kept) <= room
        for before, after in zip([-1, *kept], [*kept, 12], strict=True):
            assert None in (before, after) or after == before + 1
