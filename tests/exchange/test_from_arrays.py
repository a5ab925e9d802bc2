import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

import nnstudio

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
ROWS = np.random.default_rng(0).normal(size=(30, 3))


def converted(model):
    return nnstudio.from_arrays(
        model.coefs_, model.intercepts_, model.activation, model.out_activation_
    )


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
def test_a_regressor_agrees_with_scikit_learn(activation):
    model = MLPRegressor(hidden_layer_sizes=(5, 4), activation=activation, max_iter=3)
    model.set_params(random_state=0).fit(ROWS, ROWS[:, :2] ** 2)
    assert np.allclose(converted(model).predict(ROWS), model.predict(ROWS), atol=1e-12)


@pytest.mark.parametrize(("classes", "first"), [(2, 1), (3, 0)])
def test_a_classifier_agrees_with_scikit_learn(classes, first):
    model = MLPClassifier((5,), max_iter=3, random_state=0).fit(ROWS, np.arange(30) % classes)
    assert np.allclose(converted(model).predict(ROWS), model.predict_proba(ROWS)[:, first:])


def test_a_bias_can_be_shared_or_absent():
    document = nnstudio.from_arrays([[[1, 2]], [[1], [1]]], [0.5, None])
    assert document.predict([1]).tolist() == [[4]]


@pytest.mark.parametrize(
    ("weights", "biases", "cause"),
    [
        ([], [], "0 and 0"),
        ([[[1]]], [], "1 and 0"),
        ([[1, 2]], None, "not a matrix"),
        ([[[1], [1, 2]]], None, "all of one length"),
        ([np.ones((2, 3)), np.ones((1, 3))], None, r"weights\[1\].*Transpose"),
        ([[[1, 2]]], [[1, 2, 3]], "3 biases"),
        ([[[np.nan]]], None, "finite"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(weights, biases, cause):
    with pytest.raises(nnstudio.StudioError, match=cause):
        nnstudio.from_arrays(weights, biases)
