import numpy as np
import pytest
from hypothesis import given

from nnstudio.errors import StudioError
from nnstudio.network.building import dense, parse_shape
from nnstudio.network.initialisers import draw_weights, randomise
from nnstudio.network.model import Layer
from nnstudio.network.naming import Names
from nnstudio.network.parameters import flatten, trainable
from tests.support.networks import contents, networks, quick


@pytest.mark.parametrize("text", ["8-9-9-4", " 8, 9, 9, 4 ", "8 → 9 → 9 → 4", "8-9*2-4"])
def test_shapes_are_read(text):
    assert parse_shape(text) == (8, 9, 9, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "dashes"), ("2-0", "1 to 4,096"), ("1*300", "256 layers"), ("4096*2", "5,000,000")],
)
def test_bad_shapes_are_refused(text, message):
    with pytest.raises(StudioError, match=message):
        parse_shape(text)


def test_dense_joins_neighbours_fully():
    assert Names(dense([8, 9, 9, 4])).summary() == "8 → 9 → 9 → 4 · 189 weights · 22 biases"


def test_the_seed_decides_the_weights():
    first, again, other = (contents(dense([3, 4], seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("activation", "variance"), [("relu", 2 / 400), ("tanh", 2 / 500)])
def test_he_and_xavier_have_their_published_variance(activation, variance):
    weights = draw_weights(400, Layer(100, activation), seed=0)
    assert weights.var() == pytest.approx(variance, rel=0.03)
    assert weights.mean() == pytest.approx(0, abs=0.002)


@quick
@given(networks())
def test_randomising_spares_missing_and_frozen_values(network):
    fixed, drawn = ~trainable(network), randomise(network, seed=0)
    np.testing.assert_array_equal(flatten(drawn)[fixed], flatten(network)[fixed])
    np.testing.assert_array_equal(trainable(drawn), ~fixed)
