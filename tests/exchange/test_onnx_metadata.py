import json

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import numpy_helper

from nnstudio.document.document import Document
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.exchange.onnx_import import read_onnx
from nnstudio.exchange.onnx_metadata import restore
from tests.exchange.exported import AWKWARD, constrained, every_activation, mixed, rows_for
from tests.support.networks import contents, networks, quick

AS_IMPORTED = Document()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("onnx") / "net.onnx"


@pytest.fixture
def model(path):
    export_onnx(constrained(), path)
    return onnx.load(path)


def set_constant(model, name, values):
    tensor = next(each for each in model.graph.initializer if each.name == name)
    tensor.CopyFrom(numpy_helper.from_array(np.float32(values), name))


@quick
@given(network=networks(st.floats(-2, 2, width=32), min_layers=1, max_layers=5))
def test_an_export_comes_back_whole(network, path):
    export_onnx(Document(network), path)
    *layers, connections = contents(read_onnx(path).network)
    *expected_layers, expected_connections = contents(network)
    assert (layers, sorted(connections)) == (expected_layers, sorted(expected_connections))


def test_title_and_encoding_come_back(path):
    export_onnx(mixed(), path)
    restored = read_onnx(path)
    assert (restored.title, restored.encoding) == (AWKWARD, mixed().encoding)


def test_the_graph_imports_without_its_metadata(path):
    document = Document(every_activation())
    export_onnx(document, path)
    stripped = onnx.load(path)
    del stripped.metadata_props[:]
    onnx.save(stripped, path)
    rows = rows_for(document.network)
    assert read_onnx(path).predict(rows) == pytest.approx(document.predict(rows), abs=1e-4)


def test_edited_values_win_over_the_metadata(model):
    set_constant(model, "weights0_1", [[1, 7], [2, 3]])
    set_constant(model, "bias1", [1, 2])
    network = restore(model, AS_IMPORTED).network
    assert network.connection(0, 1).weights.tolist() == [[1, 7], [2, 3]]
    assert network.layers[1].bias.tolist() == [1, 2]
    assert network.layers[1].name == AWKWARD


def test_an_edited_graph_stays_as_imported(model):
    next(node for node in model.graph.node if node.op_type == "Tanh").op_type = "Relu"
    assert restore(model, AS_IMPORTED) is AS_IMPORTED


def test_edited_scaling_stays_as_imported(path):
    export_onnx(mixed(), path)
    model = onnx.load(path)
    set_constant(model, "output_scale", [3])
    assert restore(model, AS_IMPORTED) is AS_IMPORTED


@pytest.mark.parametrize("key", ["nnstudio.outline", "nnstudio.edges"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 5000,
        '[{"source": 0, "target": 1, "x": ' + "[" * 5000,
        '{"format": "nnstudio", "version": 1, "layers": [], "connections": []}',
        json.dumps([{"source": -1, "target": 99}]),
        json.dumps([{"source": 0, "target": 1, "missing": "?"}]),
    ],
    ids=range(7),
)
def test_damaged_metadata_is_ignored(model, key, text):
    next(each for each in model.metadata_props if each.key == key).value = text
    assert restore(model, AS_IMPORTED) is AS_IMPORTED
