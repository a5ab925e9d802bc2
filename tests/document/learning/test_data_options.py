import math

import numpy as np
import pytest

import nnstudio
from nnstudio import DataSource
from nnstudio.document.learning import feeding, fitting, jobs, painting
from nnstudio.errors import StudioError
from nnstudio.network.reshaping import remove_neurons, resize_layer


def with_features(document, *features):
    return fitting.with_data(document, document.data.changed(features=features))


def reopened(document):
    return nnstudio.loads(nnstudio.dumps(document))


def held_out(data):
    return {data.table.row(row, data.table.inputs) for row in data.split.test}


def test_features_are_computed_from_a_case_of_two_values():
    document = with_features(fitting.network_for("circle"), "sin y", "sin x", "xy", "y^2", "x^2")
    inputs = reopened(document).trace([[2, -3]]).a[0][0]
    assert inputs.tolist() == pytest.approx([2, -3, 4, 9, -6, math.sin(2), math.sin(-3)])


def test_removing_a_feature_keeps_the_other_weights():
    three = with_features(fitting.network_for("circle"), "x^2", "xy", "sin y")
    two = with_features(three, "x^2", "sin y")
    was, now = (each.network.connections[0].weights for each in (three, two))
    assert np.array_equal(now, was[[0, 1, 2, 4]])
    assert two.case == three.case


def test_deleting_a_feature_neuron_turns_the_feature_off():
    document = with_features(fitting.network_for("circle"), "x^2", "xy")
    edited = document.with_network(remove_neurons(document.network, 0, [2]))
    assert edited.data.features == ("xy",)
    assert feeding.misfit(edited) is None


def test_the_picture_goes_when_the_input_layer_changes():
    digits = reopened(fitting.network_for("digits"))
    assert digits.with_network(resize_layer(digits.network, 2, 9)).encoding.picture
    assert digits.with_network(resize_layer(digits.network, 0, 63)).encoding.picture is None
    with pytest.raises(StudioError, match="picture has 56 pixels"):
        nnstudio.loads(nnstudio.dumps(digits).replace(b'"rows": 8', b'"rows": 7'))


@pytest.mark.parametrize("name", ["iris", "penguins", "digits", "moons"])
def test_reconstructing_makes_the_input_the_target(name):
    rows = jobs.job_for(reopened(fitting.network_for(DataSource(name, reconstruct=True)))).train
    assert np.array_equal(rows.inputs, rows.targets)


def test_painting_and_erasing_leave_the_other_points_in_their_split():
    before = fitting.network_for("moons")
    painted = painting.add_points(before, [(5, 5 + at / 10) for at in range(50)], "second")
    assert len(painted.data.table) == 450
    assert held_out(before.data) < held_out(painted.data)
    assert painted.data.bounds == before.data.bounds
    assert painting.remove_points_near(painted, 5, 7.5, 2.6).data == before.data
    erased = reopened(painting.remove_points_near(painted, 0, 0, 1)).data
    assert held_out(erased) == {each for each in held_out(painted.data) if math.hypot(*each) > 1}


def test_painting_from_nothing():
    document = reopened(fitting.network_for("paint", [16]))
    with pytest.raises(StudioError, match="no points yet"):
        jobs.job_for(document)
    for point, label in (((-2, 0), "first"), ((2, 0), "second"), ((0, 2), "third")):
        document = painting.add_points(document, [point], label)
    trained = nnstudio.train(document, epochs=100)
    assert trained.labels_of(trained.predict([[-2, 0], [2, 0], [0, 2]])) == [
        "first",
        "second",
        "third",
    ]


def test_an_input_whose_new_square_overflows_gives_way_to_gaps():
    circle = fitting.network_for("circle").with_input(0, 1e300)
    squared = fitting.with_data(circle, circle.data.changed(features=("x^2",)))
    assert squared.current_trace.a[0].tolist() == [[0, 0, 0]]
