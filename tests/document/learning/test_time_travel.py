import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest

import nnstudio
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.history import History
from nnstudio.document.learning import running, time_travel
from nnstudio.errors import StudioError
from nnstudio.network.edits import rename_neuron, set_value
from nnstudio.network.parameters import flatten
from nnstudio.network.parts import Bias, Edge
from nnstudio.network.reshaping import resize_layer

EDGE = Edge(0, 1, 0, 0)


def stepped(document, epochs, **settings):
    for _ in range(epochs):
        document = running.train(document, epochs=1, optimizer="sgd", **settings)
    return document


@pytest.fixture(scope="module")
def start():
    return nnstudio.load_example("iris")


@pytest.fixture(scope="module")
def trained(start):
    return stepped(start, 6)


def test_going_on_from_an_epoch_repeats_the_run(start, trained):
    back = time_travel.go_back_to(trained, time_travel.moments_of(trained)[3])
    assert np.array_equal(flatten(back.network), flatten(stepped(start, 3).network))
    assert back.progress.runs[0].curve is trained.progress.curve
    again = stepped(back, 3)
    assert np.array_equal(flatten(again.network), flatten(trained.network))
    assert np.array_equal(again.progress.curve, trained.progress.curve)


def test_the_past_has_its_own_shape_and_the_present_names(trained):
    wider = rename_neuron(resize_layer(trained.network, 1, 20, 0), 0, 0, "stem")
    moment = time_travel.moments_of(trained)[2]
    past = time_travel.network_at(wider, moment)
    assert np.array_equal(flatten(past), flatten(moment.network))
    assert past.layers[0].labels[0] == "stem"
    more_inputs = resize_layer(trained.network, 0, 5, 0)
    weights = time_travel.network_at(more_inputs, moment).connections[0].weights
    assert np.array_equal(weights[:4], moment.network.connections[0].weights)
    assert len(weights) == 5


def test_a_weight_has_no_history_from_before_it_existed(trained):
    wider = stepped(trained.with_network(resize_layer(trained.network, 1, 20, 0)), 2)
    history = time_travel.ValueHistory(wider.network, Edge(0, 1, 0, 19))
    values = history.over(time_travel.moments_of(wider))
    assert np.isnan(values[:7]).all()
    assert values[-1] == wider.network.connections[0].weights[0, 19]


def test_a_weight_typed_after_reset_survives_the_next_reset(trained):
    reset = running.reset(trained)
    typed = reset.with_network(set_value(reset.network, EDGE, 7))
    assert running.reset(stepped(typed, 1)).network.connections[0].weights[0, 0] == 7
    assert time_travel.without_runs(reset).progress is None


def test_runs_are_saved_and_snapshots_are_not(trained):
    second = stepped(running.reset(trained), 2, learning_rate=0.1)
    again = loads(dumps(second))
    assert dumps(again) == dumps(second)
    assert np.array_equal(again.progress.runs[0].curve, trained.progress.curve)
    assert again.progress.runs[0].recipe == trained.progress.recipe
    assert [moment.epoch for moment in time_travel.moments_of(stepped(again, 1))] == [2, 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"curve": [[2, 1, 1], [1, 1, 1]]}, "rising order"),
        ({"recipe": {"sizes": [], "activations": [], "settings": {}}}, "one activation"),
        ({"recipe": {"sizes": [1, 1], "activations": ["x"], "settings": {}}}, "activation"),
    ],
)
def test_a_faulty_run_is_refused(trained, change, message):
    file = json.loads(dumps(running.reset(trained)))
    file["progress"]["runs"][0] |= change
    with pytest.raises(StudioError, match=message):
        loads(json.dumps(file).encode())


def test_snapshots_count_once_towards_the_undo_budget(trained):
    def held(document):
        history = History(document)
        for title in "abc":
            history.record("Rename", replace(document, title=title))
        return history.bytes_held

    extra = sum(moment.nbytes for moment in time_travel.moments_of(trained))
    bare = replace(trained.progress, snapshots=type(trained.progress.snapshots)(), ending=None)
    assert held(trained) - held(replace(trained, progress=bare)) == extra


def test_the_table_is_exact_and_holds_no_formula(trained):
    second = stepped(running.reset(trained), 2, learning_rate=0.1)
    named = second.with_network(rename_neuron(second.network, 0, 0, "=1;=2"))
    text = time_travel.history_csv(named, [EDGE, Bias(1, 0)]).decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(text))
    assert [row[1] for row in rows] == ["rate 0.01"] * 7 + ["rate 0.1"] * 3
    assert np.array_equal(np.array([row[3:6] for row in rows[:7]], float), trained.progress.curve)
    assert float(rows[-1][6]) == second.network.connections[0].weights[0, 0]
    for delimiter in ",;":
        header = next(csv.reader(io.StringIO(text), delimiter=delimiter))
        assert not [cell for cell in header if cell.startswith("=")]
