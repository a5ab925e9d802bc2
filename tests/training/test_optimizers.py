import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from nnstudio.training.optimizers import OPTIMIZERS

ORACLES = {
    "sgd": lambda values: SGDOptimizer(values, 0.05, momentum=0, nesterov=False),
    "momentum": lambda values: SGDOptimizer(values, 0.05, momentum=0.9, nesterov=False),
    "adam": lambda values: AdamOptimizer(values, 0.05),
}


@pytest.mark.parametrize("name", ORACLES)
def test_steps_match_scikit_learn(name):
    rng = np.random.default_rng(0)
    ours = rng.normal(size=20)
    theirs = [ours.copy()]
    optimizer, oracle = OPTIMIZERS[name](ours), ORACLES[name](theirs)
    for gradient in rng.normal(size=(100, 20)):
        optimizer.step(ours, gradient.copy(), 0.05)
        oracle.update_params(theirs, [gradient])
        # scikit-learn adds Adam's ε before correcting the bias; the paper adds it after.
        np.testing.assert_allclose(ours, theirs[0], atol=1e-5 if name == "adam" else 1e-12)


def test_adam_adds_epsilon_as_in_the_paper():
    values = np.zeros(1)
    OPTIMIZERS["adam"](values).step(values, np.array([1e-8]), 1.0)
    assert values[0] == pytest.approx(-0.5)
