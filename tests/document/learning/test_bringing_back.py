from dataclasses import replace

import msgspec
import numpy as np
import pytest

import nnstudio
from nnstudio.document.differences import arrays_of
from nnstudio.document.learning import running, time_travel
from nnstudio.errors import StudioError
from nnstudio.network.parameters import flatten
from nnstudio.network.reshaping import resize_layer
from nnstudio.training.runs import MAX_RUNS


def again(document, hidden, **settings):
    """The shape changes before Reset, as it does with Run again and compare."""
    resized = document.with_network(resize_layer(document.network, 1, hidden, 0))
    return running.train(running.reset(resized), epochs=3, **settings)


def same(one, other):
    return np.array_equal(flatten(one.network), flatten(other.network))


@pytest.fixture(scope="module")
def first():
    return running.train(nnstudio.load_example("iris"), epochs=3)


def test_a_run_comes_back_with_its_settings_and_every_curve_stays(first):
    last = first
    for hidden in range(2, 2 + MAX_RUNS):
        last = again(last, hidden, learning_rate=0.1)
    back = time_travel.with_run(last, 0)
    assert same(back, first)
    assert back.training == first.training
    curves = [run.curve.tolist() for run in time_travel.runs_of(last)]
    assert [run.curve.tolist() for run in time_travel.runs_of(back)] == [*curves[1:], curves[0]]
    assert same(running.train(back), running.train(first))
    assert same(running.reset(back), running.reset(first))
    assert same(time_travel.with_run(back, MAX_RUNS - 1), last)


def test_the_present_run_comes_back_after_an_edit(first):
    edited = first.with_network(resize_layer(first.network, 1, 2))
    assert time_travel.is_in_use(first, 0)
    assert not time_travel.is_in_use(edited, 0)
    assert same(time_travel.with_run(edited, 0), first)


def test_both_branches_of_going_back_are_kept(first):
    branch = time_travel.go_back_to(running.train(first), time_travel.moments_of(first)[-1])
    longer = time_travel.with_run(branch, 0)
    assert same(longer, running.train(first))
    assert same(time_travel.with_run(longer, 0), first)


def test_other_inputs_or_columns_are_refused(first):
    last = again(first, 2)
    with pytest.raises(StudioError, match="inputs or outputs have changed"):
        time_travel.with_run(last.with_network(resize_layer(last.network, 0, 3)), 0)
    swapped = msgspec.structs.replace(last.encoding, inputs=last.encoding.inputs[::-1])
    with pytest.raises(StudioError, match="columns or their scaling"):
        time_travel.with_run(replace(last, encoding=swapped), 0)


def test_kept_networks_count_towards_the_history(first):
    assert any(each is time_travel.moments_of(first)[-1] for each in arrays_of(again(first, 2)))
