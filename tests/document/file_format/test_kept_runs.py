import json
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import nnstudio
from nnstudio.document.file_format import kept_runs, storage, writing
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import fitting, running, time_travel
from nnstudio.errors import StudioError
from nnstudio.network.edits import with_layer
from nnstudio.network.parameters import flatten
from nnstudio.network.reshaping import insert_layer, resize_layer
from tests.robustness.mutations import FIXTURES


def again(document, **settings):
    return running.train(running.reset(document), epochs=2, **settings)


def resized(document, size, layer=1):
    return document.with_network(resize_layer(document.network, layer, size, 0))


def nudged(document):
    last = document.network.layers[-1]
    at = len(document.network.layers) - 1
    return document.with_network(
        with_layer(document.network, at, replace(last, bias=last.bias + 1))
    )


def on_offer(document):
    """For each run: why it cannot come back, or what it and a Reset after it would give."""
    offers = []
    for at in range(len(time_travel.runs_of(document))):
        try:
            back = time_travel.with_run(document, at)
        except StudioError as error:
            offers.append(str(error))
        else:
            weights = [flatten(each.network).tolist() for each in (back, running.reset(back))]
            offers.append((time_travel.is_in_use(document, at), back.training, weights))
    return offers


def progress_in(document):
    return json.loads(dumps(document))["progress"]


@pytest.fixture(scope="module")
def first():
    return running.train(nnstudio.load_example("iris"), epochs=2)


@pytest.fixture(scope="module")
def three(first):
    return again(again(first, learning_rate=0.02), learning_rate=0.03)


def test_the_best_run_survives_an_edit_and_a_save(first):
    last = again(resized(again(resized(first, 9)), 2))
    best = time_travel.with_run(last, 1)
    opened = loads(dumps(nudged(best)))
    assert not time_travel.is_in_use(opened, 2)
    assert np.array_equal(flatten(time_travel.with_run(opened, 2).network), flatten(best.network))
    assert on_offer(opened) == on_offer(nudged(best))


@pytest.mark.parametrize("seed", range(12))
def test_reopening_changes_nothing_that_the_runs_offer(first, seed):
    chance = random.Random(seed)
    steps = (
        again,
        again,
        nudged,
        running.reset,
        lambda each: running.train(each, learning_rate=chance.random() / 10),
        lambda each: resized(each, chance.randint(1, 7)),
        lambda each: each.with_network(insert_layer(each.network, 1, 3, "tanh", 0)),
        lambda each: fitting.with_data(each, each.data.changed(seed=chance.randrange(2))),
        lambda each: time_travel.with_run(each, chance.randrange(len(time_travel.runs_of(each)))),
        lambda each: time_travel.go_back_to(
            more := running.train(each), time_travel.moments_of(more)[0]
        ),
    )
    document = first
    for _ in range(16):
        with suppress(StudioError):  # a run that cannot come back
            document = chance.choice(steps)(document)
        opened = loads(saved := dumps(document))
        assert on_offer(opened) == on_offer(document)
        assert dumps(opened) == saved


def test_nothing_is_written_twice(first, three):
    assert progress_in(first).keys() == {"start", "curve", "recipe"}
    progress = progress_in(three)
    assert [run["ending"] for run in progress["runs"]] == [{"network": 1}, {"network": 0}]
    assert len(progress["networks"]) == 2
    assert "networks" not in progress_in(again(first))  # the same run again


def test_past_the_limit_the_newest_runs_are_kept_and_the_rest_are_named(three, monkeypatch):
    assert not time_travel.left_out_warning(three)
    whole, weights = dumps(three), three.network.weight_count
    monkeypatch.setattr(kept_runs, "MAX_FILE_WEIGHTS", 3 * weights)
    assert time_travel.left_out_warning(three).endswith("the network of “rate 0.01”.")
    lost, *kept = on_offer(loads(dumps(three)))
    assert "not its network" in lost
    assert kept == on_offer(three)[1:]
    with pytest.raises(StudioError, match=f"progress.networks .* {3 * weights} weights in all"):
        loads(whole)


def test_an_edited_network_never_passes_for_a_run_that_was_left_out(first, monkeypatch):
    monkeypatch.setattr(kept_runs, "MAX_FILE_WEIGHTS", 2 * first.network.weight_count)
    assert "not its network" in on_offer(loads(dumps(nudged(first))))[0]


def test_a_file_that_is_too_long_says_what_would_help(three, monkeypatch):
    monkeypatch.setattr(storage, "MAX_FILE_BYTES", len(dumps(three)) - 1)
    with pytest.raises(StudioError, match="Clear earlier curves"):
        dumps(three)
    assert loads(dumps(time_travel.without_runs(three))).progress.epoch == 2


_VAST = {"layers": [{"size": 2000}] * 2, "connections": [{"from": 0, "to": 1, "weights": []}]}
_LONE = {"layers": [{"size": 1}], "layers_now": [None], "neurons_now": [None]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ending": {"network": 2}}, "ending.network is 2, but progress.networks has 2 networks"),
        ({"ending": {"start": -1}}, "progress.ending.start must be at least 0"),
        ({"ending": {"encoding": 3}}, "progress.ending.encoding must be an object or null"),
        ({"ending": {}, "curve": []}, "progress.ending needs a curve"),
        ({"networks": [_LONE] * 2}, "ending.network must have an input and an output layer"),
        ({"networks": [_LONE | {"neurons_now": [99]}]}, r"networks\[0\].neurons_now must have"),
        ({"networks": [_VAST]}, r"networks\[0\].connections\[0\].weights has 0 rows"),
        ({"networks": [_VAST] * 3}, "10,000,000 weights in all"),
        ({"networks": [{"layers": [{"size": 4096}] * 256}] * 2}, "2,097,152 neurons in all"),
        ({"networks": [_LONE] * 13}, "progress.networks.* 12"),
    ],
)
def test_bad_values_are_named(three, changes, message):
    tree = json.loads(dumps(three))
    tree["progress"] |= changes
    with pytest.raises(StudioError, match=message):
        loads(json.dumps(tree).encode())


def test_a_version_1_file_brings_its_runs_back():
    document = nnstudio.load(FIXTURES / "kept-runs.json")
    assert document.predict([2]).item() == 7
    earlier, present = (time_travel.with_run(document, at) for at in (1, 2))
    assert (earlier.predict([2]).item(), present.predict([2]).item()) == (2 * 4 * 5, 6)
    assert running.reset(earlier).predict([2]).item() == 2 * 0.5 * 0.25
    with pytest.raises(StudioError, match="columns or their scaling"):
        time_travel.with_run(document, 0)


@pytest.mark.parametrize("stretch", [1, 2, 3, 50])
def test_matrices_are_laid_out_alike_in_stretches_of_any_length(three, stretch, monkeypatch):
    whole = dumps(three)
    monkeypatch.setattr(writing, "_BYTES_AT_ONCE", stretch)
    assert dumps(three) == whole


def test_a_recipe_may_spell_its_activations_in_capitals(first):
    saved = dumps(first)
    assert dumps(loads(saved.replace(b'"relu"', b'"ReLU"'))) == saved
