from fractions import Fraction

import numpy as np
import pytest

from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.explain.cancellation import Errors, without_noise
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.solution import solution
from nnstudio.explain.working import Working
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Bias, Edge, Neuron


def fanning_out(weights):
    """Each output's δ is −2, as its target lies 3 above it."""
    layers = (Layer(1), Layer(1), Layer(1, bias=np.zeros(1)), Layer(3))
    connections = [Connection.of(at, at + 1, w) for at, w in enumerate(([[1]], [[1]], [weights]))]
    return Document(Network(layers, tuple(connections)), case=(0.0,), target=(3.0,) * 3)


@pytest.mark.parametrize(
    "weights",
    [
        ("0.1", "0.2", "-0.3"),
        ("1e-30", "2e-30", "4e-30"),
        ("1e-31", "2e-31", "-3e-31"),
        ("0.1", "0.2", "-0.299999999"),
    ],
)
def test_errors_agree_with_exact_arithmetic(weights):
    errors = Errors(fanning_out(list(map(float, weights))).current_descent)
    exact = float(-2 * sum(map(Fraction, weights)))
    found = [errors.blame(2)[0], errors.delta(2)[0], errors.delta(1)[0]]
    found.append(errors.gradient_of(Bias(2, 0)))
    assert found == pytest.approx([exact] * 4, rel=1e-6, abs=0)


def test_an_output_that_meets_its_target_has_no_error():
    network = Network((Layer(2), Layer(1)), (Connection.of(0, 1, [[0.1], [0.2]]),))
    descent = Document(network, case=(1.0, 1.0), target=(0.3,)).current_descent
    assert descent.delta[1][0, 0] != 0
    assert (Errors(descent).delta(1)[0], Errors(descent).gradient_of(Edge(0, 1, 0, 0))) == (0, 0)


def test_the_key_and_the_marking_have_0_where_softmax_errors_cancel():
    layers = (Layer(1), Layer(1), Layer(3, "softmax", np.array([0.0, 1.0, -1.0])))
    network = Network(layers, (Connection.of(0, 1, [[1]]), Connection.of(1, 2, [[-2, -2, -2]])))
    document = practice.begin(Document(network, case=(1.0,), target=(0.0, 1.0, 0.0)), [Kind.DELTA])
    working = Working(document.current_trace, document.names)
    key = "\n".join(map(str, solution(working, document.veil)))
    assert "e−1" not in key
    assert "0.1353 / 0.553 ≈ 0.2447 ≈ 0.24\n" in key
    assert "0.6652 − 1 ≈ −0.3348 ≈ −0.33\n" in key
    assert document.veil.marker.truth(Quantity(Kind.DELTA, Neuron(1, 0))) == 0


def test_a_total_stands_when_the_size_of_its_terms_overflows():
    assert without_noise(1e308 - 0.9e308, 1e308 + 0.9e308) == pytest.approx(1e307)
