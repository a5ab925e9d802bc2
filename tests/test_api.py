import re

import numpy as np
import pytest

import nnstudio
from nnstudio import Bias, Edge, StudioError, edits, reshaping


@pytest.mark.parametrize("name", nnstudio.__all__)
def test_every_public_name_exists(name):
    assert getattr(nnstudio, name) is not None


def test_a_misspelt_name_is_an_attribute_error():
    assert not hasattr(nnstudio, "laod")


NETWORK = nnstudio.dense([2, 3, 1])


@pytest.mark.parametrize("bad", [7, -1, 0.5])
@pytest.mark.parametrize(
    "call",
    [
        lambda at: edits.set_value(NETWORK, Edge(0, 1, at, 0), 1),
        lambda at: edits.set_value(NETWORK, Edge(0, at, 0, 0), 1),
        lambda at: edits.set_value(NETWORK, Bias(1, at), 1),
        lambda at: edits.set_activation(NETWORK, at, "tanh"),
        lambda at: edits.set_bias_kind(NETWORK, at, "shared"),
        lambda kind: edits.set_bias_kind(NETWORK, 1, kind),
        lambda at: edits.rename_layer(NETWORK, at, "x"),
        lambda at: edits.rename_neuron(NETWORK, 1, at, "x"),
        lambda at: edits.add_edges(NETWORK, [Edge(0, 2, 0, at)]),
        lambda at: edits.remove_edges(NETWORK, [Edge(0, 1, 0, at)]),
        lambda at: edits.connect(NETWORK, 0, at),
        lambda at: edits.disconnect(NETWORK, at, 2),
        lambda at: reshaping.resize_layer(NETWORK, at, 2),
        lambda at: reshaping.add_neuron(NETWORK, at, 0),
        lambda at: reshaping.add_neuron(NETWORK, 1, at),
        lambda at: reshaping.remove_neurons(NETWORK, 1, [at]),
        lambda at: reshaping.insert_layer(NETWORK, at, 2),
        lambda at: reshaping.remove_layer(NETWORK, at),
        lambda at: nnstudio.value_of(NETWORK, Edge(0, 1, at, 0)),
        lambda at: nnstudio.value_of(NETWORK, Bias(at, 0)),
    ],
)
def test_a_bad_index_is_refused_by_name(call, bad):
    with pytest.raises(StudioError, match=re.escape(str(bad))):
        call(bad)


@pytest.mark.parametrize(
    "call",
    [
        nnstudio.Layer,
        lambda size: nnstudio.dense([2, size, 1]),
        lambda size: nnstudio.network_for("xor", hidden=[size]),
        lambda size: reshaping.resize_layer(NETWORK, 1, size),
        lambda size: reshaping.insert_layer(NETWORK, 1, size),
        lambda size: nnstudio.train(nnstudio.network_for("xor"), batch_size=size),
        lambda size: nnstudio.train(nnstudio.network_for("xor"), epochs=size),
        lambda size: nnstudio.load_table("any.csv", picture=(size, 2)),
    ],
)
def test_a_fractional_size_is_refused(call):
    with pytest.raises(StudioError, match=r"must be an integer, not 2\.5"):
        call(2.5)


def test_numpy_integers_serve_as_sizes_and_indices():
    network = reshaping.resize_layer(NETWORK, np.int64(1), np.int32(5))
    assert network.sizes == (2, 5, 1)


def test_the_advice_on_a_bad_cell_works_in_python(tmp_path):
    (path := tmp_path / "t.csv").write_text("rooms,price\n1,5.5\n2,7.5\n3O,8.5\n4,9.5\n2,7.1\n")
    with pytest.raises(StudioError) as refusal:
        nnstudio.load_table(path)
    assert "options=ReadOptions(kinds={'rooms': 'number'})" in str(refusal.value)
    assert "--" not in str(refusal.value)
    data = nnstudio.load_table(path, options=nnstudio.ReadOptions(kinds={"rooms": "number"}))
    np.testing.assert_array_equal(data.table.columns["rooms"], [1, 2, np.nan, 4, 2])


@pytest.mark.parametrize("kinds", [{"rooms": "integer"}, {"rooms": float}, ["rooms"]])
def test_a_bad_kind_is_refused(kinds):
    with pytest.raises(StudioError, match="number"):
        nnstudio.ReadOptions(kinds=kinds)
