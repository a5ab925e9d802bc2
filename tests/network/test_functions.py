"""Activations and losses against textbook formulas and scikit-learn."""

import math

import numpy as np
import pytest
from sklearn import metrics

from nnstudio.errors import StudioError
from nnstudio.network.activations import ACTIVATIONS, activation_named
from nnstudio.network.losses import loss_for
from nnstudio.network.model import Layer

ROW = [-5, -1.5, -0.1, 0, 0.3, 2, 6]
FORMULAS = {
    "linear": lambda z: z,
    "relu": lambda z: max(0, z),
    "leaky_relu": lambda z: max(z, z / 100),
    "elu": lambda z: z if z > 0 else math.exp(z) - 1,
    "gelu": lambda z: z / 2 * (1 + math.tanh((2 / math.pi) ** 0.5 * (z + 0.044715 * z**3))),
    "silu": lambda z: z / (1 + math.exp(-z)),
    "softplus": lambda z: math.log(1 + math.exp(z)),
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
    "tanh": math.tanh,
    "sine": math.sin,
    "step": lambda z: int(z >= 0),
    "softmax": lambda z: math.exp(z) / sum(map(math.exp, ROW)),
}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_matches_its_formula(name):
    layer = Layer(len(ROW), name)
    values = layer.function(np.array([ROW]), layer.effective_alpha)
    assert values[0] == pytest.approx([FORMULAS[name](z) for z in ROW])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activation_and_slope_stay_finite_far_from_zero(name):
    z, gradient = np.array([[-1e4, 1e4]]), np.ones((1, 2))
    a = ACTIVATIONS[name](z, 1.0)
    ACTIVATIONS[name].pull_back(gradient, z, a, 1.0)
    assert np.isfinite([a, gradient]).all()


def test_gelu_has_a_slope_where_its_cube_overflows():
    z, gelu = np.array([-1e200, 1e200]), ACTIVATIONS["gelu"]
    with np.errstate(over="ignore"):
        assert gelu.slope(z, gelu(z), 0).tolist() == [0, 1]


def test_relu_is_flat_at_zero():
    assert ACTIVATIONS["relu"].slope(np.zeros(1), np.zeros(1), 0) == 0


def test_names_are_read_as_people_write_them():
    assert activation_named(" Leaky ReLU").name == "leaky_relu"
    with pytest.raises(StudioError, match="“rleu” is not an activation"):
        activation_named("rleu")


def summed_binary_log_loss(y, a):
    return sum(map(metrics.log_loss, y.T, a.T))


@pytest.mark.parametrize(
    ("name", "activation", "oracle"),
    [
        ("mse", "linear", metrics.mean_squared_error),
        ("half_sse", "tanh", lambda y, a: metrics.mean_squared_error(y, a) * 3 / 2),
        ("mae", "linear", metrics.mean_absolute_error),
        ("cross_entropy", "softmax", metrics.log_loss),
        ("cross_entropy", "sigmoid", summed_binary_log_loss),
    ],
)
def test_loss_matches_scikit_learn(name, activation, oracle):
    z, y = np.random.default_rng(0).normal(size=(9, 3)), np.tile(np.eye(3), (3, 1))
    a = ACTIVATIONS[activation](z)
    assert loss_for(name, activation).per_row(z, a, y).mean() == pytest.approx(oracle(y, a))


@pytest.mark.parametrize("activation", ["softmax", "sigmoid"])
def test_cross_entropy_cannot_overflow(activation):
    z, y = np.array([[1e4, -1e4]]), np.array([[0.0, 1.0]])
    assert loss_for(None, activation).per_row(z, ACTIVATIONS[activation](z), y) == 2e4


def test_cross_entropy_after_relu_is_refused_with_the_remedy():
    with pytest.raises(StudioError, match="Make it Softmax or Sigmoid"):
        loss_for("cross_entropy", "relu")
