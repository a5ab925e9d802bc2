import numpy as np

from nnstudio.network.building import dense
from nnstudio.network.edits import connect, remove_edges
from nnstudio.network.parts import Edge
from nnstudio.training.diagnosis.probe import Probe
from nnstudio.training.diagnosis.spreads import BINS, layer_values, spread_of


def test_a_spread_matches_numpy():
    values = np.random.default_rng(0).normal(1, 2, (40, 7))
    spread, reach = spread_of(values), np.abs(values).max()
    assert (spread.low, spread.high) == (values.min(), values.max())
    assert (spread.counts == np.histogram(values, BINS, (-reach, reach))[0]).all()


def test_zeros_fall_in_the_middle_and_overflow_has_no_spread():
    assert spread_of(np.zeros(5)).counts[BINS // 2] == 5
    assert spread_of(np.array([1, np.inf])) is None


def test_a_layer_counts_skip_edges_but_not_missing_ones():
    network = remove_edges(connect(dense((2, 3, 2)), 0, 2, 0), [Edge(1, 2, 0, 0)])
    weights, activations, gradients = layer_values(Probe.of(network, np.ones((5, 2))), 2)
    assert (weights.size, activations.shape, gradients.size) == (9, (5, 2), 9)
