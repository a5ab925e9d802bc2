import ast
import itertools
import math
import operator
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Derived, OneHot, Scaled
from nnstudio.explain.formula import Run, as_text, atoms
from nnstudio.explain.forward_chain import exponential_sum
from nnstudio.explain.linearity import linear_run
from nnstudio.explain.matrices import abridge, layer_product
from nnstudio.explain.steps import Room, conclusions, explain_neuron, explain_step
from nnstudio.explain.timeline import Grain, Phase, Step, Timeline
from nnstudio.explain.working import Working
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.edits import connect, rename_neuron, set_value
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Names, Notation
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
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


@st.composite
def networks(draw):
    """Any activations, every kind of bias, skip connections and missing edges."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    sizes = draw(st.lists(st.integers(1, 5), min_size=2, max_size=4))
    layers = [Layer(sizes[0])]
    for size in sizes[1:]:
        bias = draw(st.sampled_from([None, np.array(rng.normal()), rng.normal(size=size)]))
        layers.append(Layer(size, draw(st.sampled_from(list(ACTIVATIONS))), bias))
    connections = [
        Connection.of(a, b, rng.normal(size=shape), present=rng.random(shape) < 0.85)
        for a, b in itertools.combinations(range(len(sizes)), 2)
        if (shape := (sizes[a], sizes[b])) and (b == a + 1 or rng.random() < 0.4)
    ]
    return Network(tuple(layers), tuple(connections)), rng.normal(size=sizes[0])


def rounding_allows(term, decimals):
    """Each number is off by half a last digit at most, and a product scales that by its mate."""
    sizes = [abs(atom.value) for atom in atoms(term) if atom.value is not None]
    return 0.5 * 10**-decimals * (len(sizes) + sum(sizes)) + 1e-12


def read(block):
    return np.array([[on_paper(cell) if cell.text else 0 for cell in row] for row in block.rows])


@pytest.mark.parametrize("notation", Notation)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(networks(), st.integers(2, 6), st.sampled_from([2, 4, 20]))
def test_what_is_shown_works_out_within_its_rounding(notation, drawn, decimals, terms):
    network, inputs = drawn
    working = Working(trace(network, inputs), Names(network, notation), decimals)
    z, a, total = working.trace.z, working.trace.a, 0
    for step in list(Timeline(network, Grain.PRODUCT))[1:]:
        equations = explain_step(working, step, None, Room(terms)).equations
        if edge := step.edge(network):
            product = value_of(network, edge) * a[edge.source][0, edge.sender]
            total = product + (total if step.term else 0)
            expected = [product, total]
        else:
            expected = [(z if step.phase is Phase.SUM else a)[step.layer][0, step.neuron]]
        for equation, value in zip(equations, expected, strict=True):
            for side in equation.sides:
                slack = rounding_allows(side.term, decimals)
                if network.layers[step.layer].activation == "softmax":  # a small sum magnifies it
                    slack /= min(1, exponential_sum(working, step.layer).value)
                assert on_paper(side.term) == pytest.approx(value, abs=slack)
    for at, size in enumerate(network.sizes[1:], 1):
        left, right, *rest = layer_product(working, Step(Phase.SUM, at), (size, size), 30, 30)
        *bias, sums, _ = rest
        shape = (size, 1) if notation is Notation.BY_HAND else (1, size)
        assert read(sums).shape == shape
        cells = Run(tuple(cell for each in (left, right, *bias) for r in each.rows for cell in r))
        redone = read(left) @ read(right) + sum(map(read, bias))
        assert redone == pytest.approx(z[at].reshape(shape), abs=rounding_allows(cells, decimals))


@pytest.mark.parametrize(
    ("notation", "index", "rule"),
    [
        (Notation.BY_HAND, None, "z = W¹·x + bias"),
        (Notation.ROW_VECTOR, None, "z¹ = a⁰ W¹ + b¹"),
        (Notation.ROW_VECTOR, 1, "z¹₂ = Σⱼ a⁰ⱼ w¹ⱼ₂ + b¹₂"),
        (Notation.INDEXED, None, "zₖ[1] = Σⱼ wⱼₖ[1] aⱼ[0] + bₖ[1]"),
    ],
)
def test_each_notation_writes_its_own_rule(notation, index, rule):
    network = dense([3, 2])
    working = Working(trace(network, [1, 2, 3]), Names(network, notation))
    assert as_text(explain_step(working, Step(Phase.SUM, 1, index), None).rule) == rule


@pytest.mark.parametrize(
    ("notation", "written"),
    [
        (Notation.BY_HAND, ["A", "a₁", "W¹", "2×3", "x₂ → a₁"]),
        (Notation.ROW_VECTOR, ["Layer 1", "a¹₁", "W¹", "3×2", "w¹₂₁, a⁰₂ → a¹₁"]),
        (Notation.INDEXED, ["Layer 1", "a₁[1]", "W[1]", "3×2", "w₂₁[1], a₂[0] → a₁[1]"]),
    ],
)
def test_names_follow_the_notation(notation, written):
    names = Names(dense([3, 2]), notation)
    matrix = [names.matrix(0, 1), names.shape(0, 1)]
    assert [names.layer(1), names.neuron(1, 0), *matrix, names.edge(Edge(0, 1, 1, 0))] == written


def test_latex_has_fractions_and_keeps_a_name_from_acting():
    network = rename_neuron(dense([1, 2], "relu", "softmax"), 1, 0, r"\input{x}%$_")
    latex = explain_step(working_of(network, [0]), Step(Phase.ACTIVATE, 1), None).latex()
    assert r"\frac{\exp (0)}{\exp (0) + \exp (0)} = \frac{1}{2} = 0.5" in latex
    assert r"\input" not in latex
    assert not re.search(r"(?<!\\)%", latex)


@pytest.mark.parametrize("notation", Notation)
def test_linear_layers_amount_to_one_matrix(notation):
    network = connect(dense([3, 4, 2, 2], "linear", "linear"), 0, 2, seed=1)
    network = set_value(set_value(network, Bias(1, 2), 0.7), Bias(3, 1), -2)
    inputs = np.array([0.5, -2, 3])
    working = Working(trace(network, inputs), Names(network, notation), 9)
    run = linear_run(network)
    matrix, bias = map(read, run.blocks(working, 9, 9))
    matrix = matrix.T if notation is Notation.BY_HAND else matrix
    assert inputs @ matrix + bias.ravel() == pytest.approx(working.trace.a[-1][0])
    assert working.names.shape(0, 3) in run.hint(working.names)
    assert linear_run(dense([3, 4, 2], "relu", "linear")) is None


def test_softmax_of_large_sums_does_not_overflow():
    network = Network((Layer(1), Layer(2, "softmax")), (Connection.of(0, 1, [[1000, 999]]),))
    told = explain_step(working_of(network, [1]), Step(Phase.ACTIVATE, 1, 1), None)
    assert as_text(told.equations[0]) == "a = exp(−1) / (exp(0) + exp(−1)) ≈ 0.37 / 1.37 ≈ 0.27"
    assert "1000" in told.remark


def test_the_first_and_last_steps_speak_the_data_s_units():
    encoding = Encoding((Scaled("area", 50, 20),), (Scaled("price", 100, 10),))
    working = working_of(one_neuron(2), [1.5], encoding=encoding, case=(80,))
    assert "x₁ = (80 − 50) / 20 = 1.5" in str(explain_step(working, Step(Phase.INPUT, 0), None))
    assert as_text(conclusions(working)[0]) == "Output: price = 3·10 + 100 = 130"


def test_extra_features_are_worked_out_from_their_columns():
    derived = Derived("v", "square"), Derived("u", "product", "v"), Derived("u", "sine")
    encoding = Encoding((Scaled("u"), Scaled("v"), *derived), (Scaled("y"),))
    working = working_of(
        dense([5, 1]), [2, -3, 9, -6, math.sin(2)], encoding=encoding, case=(2, -3)
    )
    assert [lines(working, Neuron(0, at))[0] for at in (2, 3, 4)] == [
        "x₃ = (−3)² = 9",
        "x₄ = 2·(−3) = −6",
        "x₅ = sin(2) ≈ 0.91",
    ]
    assert working.raw_input(3).text == "2, −3"


def test_a_classifier_names_its_class():
    categories = {"sky": ("grey", "blue"), "rain": ("dry", "wet")}
    encoding = Encoding((OneHot("sky", "grey"),), (OneHot("rain", "wet"),), categories)
    working = working_of(one_neuron(2, "sigmoid"), [1], encoding=encoding, case=("grey",))
    assert lines(working, Neuron(0, 0)) == ["x₁ = 1, as sky is grey"]
    assert as_text(conclusions(working)[0]) == "Predicted class: wet"


@pytest.mark.parametrize("room", [3, 4, 7])
def test_abridging_keeps_the_focus_and_marks_every_gap(room):
    for focus in range(12):
        kept = abridge(12, room, focus)
        assert focus in kept
        assert len(kept) <= room
        for before, after in zip([-1, *kept], [*kept, 12], strict=True):
            assert None in (before, after) or after == before + 1
