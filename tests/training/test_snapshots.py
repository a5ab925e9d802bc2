import numpy as np
import pytest

from nnstudio import dense
from nnstudio.training.snapshots import MAX_MOMENTS, Moment, Snapshots

NETWORK = dense([2, 3, 1], "relu", "linear", 0)


def filled(epochs, snapshots):
    for epoch in epochs:
        snapshots = snapshots.adding(Moment.of(epoch, 1, 1, NETWORK))
    return snapshots


def epochs_of(snapshots):
    return [moment.epoch for moment in snapshots.moments]


def test_a_short_run_keeps_every_epoch():
    assert epochs_of(filled(range(301), Snapshots())) == list(range(301))


@pytest.mark.parametrize("stride", [1, 7, 1000])
def test_thinning_is_even_and_within_the_budget(stride):
    budget = 20 * Moment.of(0, 1, 1, NETWORK).nbytes
    epochs = epochs_of(filled(range(0, 999 * stride + 1, stride), Snapshots(budget=budget)))
    gaps = np.diff(epochs)[:-1]
    assert (epochs[0], epochs[-1]) == (0, 999 * stride)
    assert 10 <= len(epochs) <= 20
    assert gaps.max() - gaps.min() <= stride


def test_the_count_is_limited_and_both_ends_always_stay():
    assert MAX_MOMENTS / 2 <= len(filled(range(3000), Snapshots()).moments) <= MAX_MOMENTS
    assert epochs_of(filled(range(50), Snapshots(budget=1))) == [0, 49]


def test_going_back_makes_room_for_closer_snapshots():
    cut = filled(range(4000), Snapshots()).until(16)
    assert epochs_of(filled(range(17, 20), cut)) == [0, 8, 16, 17, 18, 19]
