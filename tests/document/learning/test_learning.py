import numpy as np
import pytest

import nnstudio
from nnstudio import Document, Edge, StudioError, dense, edits, reshaping, value_of
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.network.parameters import flatten


def test_the_iris_example_starts_untrained_and_learns():
    document = nnstudio.load_example("iris")
    assert document.network.sizes == (4, 5, 3)
    assert jobs.score(document).value < 0.7
    trained = nnstudio.train(document)
    assert jobs.score(trained).value >= 0.9
    assert trained.labels_of(trained.predict([5.1, 3.5, 1.4, 0.2])) == ["setosa"]


@pytest.mark.parametrize("name", ["xor", "circle"])
def test_the_toy_sets_are_learnt_with_the_defaults(name):
    assert jobs.score(running.train(fitting.network_for(name))).value == 1


def test_fitting_keeps_other_weights_and_names_the_neurons():
    before = dense([2, 6, 7, 1])
    fitted = fitting.fit_to_data(fitting.with_data(Document(before), "iris"))
    after = fitted.network
    assert after.sizes == (4, 6, 7, 3)
    for old, new in zip(before.connections, after.connections, strict=True):
        assert np.array_equal(new.weights[: len(old.weights), : old.weights.shape[1]], old.weights)
    assert after.layers[0].labels[0] == "sepal length"
    assert after.layers[-1].labels == ("setosa", "versicolor", "virginica")
    assert after.layers[-1].activation == "softmax"
    assert fitted.case == (5.1, 3.5, 1.4, 0.2)


@pytest.mark.parametrize("sizes", [[], [3], [5, 2]])
def test_any_network_can_be_fitted(sizes):
    fitted = fitting.fit_to_data(fitting.with_data(Document(dense(sizes)), "circle"))
    assert running.train(fitted, epochs=1).progress.epoch == 1


def test_a_document_without_an_encoding_is_never_scaled():
    document = fitting.with_data(Document(dense([4, 3])), "iris")
    job = jobs.job_for(document)
    assert job.train.inputs.min() == 0.1
    assert running.train(document, epochs=1).encoding is None


def test_obstacles_are_explained():
    iris = fitting.network_for("iris")
    for document, message in (
        (Document(dense([2, 1])), "no data"),
        (
            fitting.with_data(iris, "xor"),
            "XOR needs 2 inputs and 1 output, but .* 4 inputs and 3 outputs",
        ),
        (fitting.with_data(fitting.network_for("xor"), "circle"), "other columns"),
        (iris.with_network(edits.disconnect(iris.network, 1, 2)), "Nothing leaves"),
        (iris.with_network(reshaping.resize_layer(iris.network, 2, 2)), "3 outputs"),
        (fitting.with_data(Document(dense([2, 1], output="softmax")), "xor"), "always 1"),
    ):
        with pytest.raises(StudioError, match=message):
            running.train(document)


def test_reset_goes_back_past_several_runs_and_a_save():
    document = fitting.network_for("iris")
    trained = running.train(running.train(document, epochs=2))
    back = running.reset(nnstudio.loads(nnstudio.dumps(trained)))
    assert trained.progress.epoch == 4
    assert (back.progress.epoch, running.can_reset(back)) == (0, False)
    assert np.array_equal(flatten(back.network), flatten(document.network))


def test_reset_keeps_later_changes_of_shape_and_names():
    document = fitting.network_for("iris", [5])
    trained = running.train(document, epochs=5)
    edited = reshaping.add_neuron(trained.network, 1, 0, seed=1)
    edited = edits.remove_edges(edits.rename_layer(edited, 1, "mine"), [Edge(0, 1, 0, 1)])
    back = running.reset(trained.with_network(edited)).network
    assert back.layers[1].name == "mine"
    assert value_of(back, Edge(0, 1, 0, 1)) is None
    weights = back.connections[0].weights
    assert np.array_equal(weights[1:, 1:], document.network.connections[0].weights[1:])
    assert np.array_equal(weights[:, 0], edited.connections[0].weights[:, 0])
    assert not back.layers[1].bias.any()


def test_extra_features_on_a_lone_input_layer_leave_a_document_that_works():
    document = nnstudio.network_for("circle", hidden=[])
    document = document.with_network(reshaping.remove_layer(document.network, 1))
    document = fitting.with_data(document, document.data.changed(features=("xy",)))
    assert nnstudio.loads(nnstudio.dumps(document)).current_trace
    assert fitting.fit_to_data(document).network.sizes == (3, 1)
