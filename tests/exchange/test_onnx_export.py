import json
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.exchange.onnx_import import read_onnx
from nnstudio.exchange.onnx_writing import bare_model
from nnstudio.network.model import Connection, Layer, Network
from tests.exchange.exported import AWKWARD, MIXED_ROWS, chain, every_activation, mixed, rows_for
from tests.support.networks import networks, quick


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("onnx") / "net.onnx"


def run(path, rows):
    onnx.checker.check_model(path, full_check=True)
    return onnxruntime.InferenceSession(path).run(["output"], {"input": np.float32(rows)})[0]


def metadata(path):
    return {each.key: each.value for each in onnx.load(path).metadata_props}


def narrowed(network):
    """In float32 a bias of −1e−200 is 0, at which a step fires."""
    layers = [
        each if each.bias is None else replace(each, bias=np.float32(each.bias))
        for each in network.layers
    ]
    return Network(layers, [c.with_weights(np.float32(c.weights)) for c in network.connections])


@quick
@given(network=networks(min_layers=1, max_layers=5))
def test_onnxruntime_agrees_with_predict(network, path):
    document, rows = Document(network), rows_for(network)
    export_onnx(document, path)
    expected = Document(narrowed(network)).predict(rows)
    assert run(path, rows) == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("count", [1, 30])
def test_every_activation_at_any_batch_size(count, path):
    document = Document(every_activation())
    rows = rows_for(document.network, count)
    export_onnx(document, path)
    assert run(path, rows) == pytest.approx(document.predict(rows), abs=1e-4)


def test_a_classifier_scales_in_the_graph_and_names_its_classes(path):
    document, rows = load_example("iris"), [[5.1, 3.5, 1.4, 0.2], [6.5, 3.0, 5.2, 2.0]]
    assert "setosa, versicolor, virginica" in export_onnx(document, path)
    assert run(path, rows) == pytest.approx(document.predict(rows), abs=1e-5)
    assert json.loads(metadata(path)["classes"]) == ["setosa", "versicolor", "virginica"]
    assert not {"data", "input", "progress"} & set(json.loads(metadata(path)["nnstudio.outline"]))


def test_other_features_stay_outside_and_are_explained(path):
    document = mixed()
    message = export_onnx(document, path)
    assert message.count("Outside the graph") == 3
    assert json.loads(metadata(path)["inputs"])[:2] == [AWKWARD, "colour = red"]
    rows = document.encode(MIXED_ROWS[:1])
    rows[0, 0] = MIXED_ROWS[0][0]
    assert run(path, rows) == pytest.approx(document.predict(MIXED_ROWS[:1]), rel=1e-6)


def test_a_huge_mean_keeps_its_digits_and_is_warned_of(path):
    encoding = Encoding((Scaled("serial", 9_000_000.4, 2.0),), (Scaled("y"),))
    document, rows = Document(chain(1, 1), encoding=encoding), [[9_000_001.0]]
    assert "too few for serial" in export_onnx(document, path)
    assert run(path, rows) == pytest.approx(document.predict(rows), abs=1e-6)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": Network()}, "no layers"),
        ({"network": Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[1e39]]),))}, "layer A"),
        ({"encoding": Encoding((Scaled("x", 0, 1e-60),), (Scaled("y"),))}, "too small"),
        ({"encoding": Encoding((Scaled("x"),), (Scaled("y", 1e60),))}, "output mean"),
    ],
)
def test_a_refusal_leaves_the_old_file(changes, cause, path):
    path.write_bytes(b"old")
    with pytest.raises(StudioError, match=cause):
        export_onnx(replace(Document(chain(1, 1)), **changes), path)
    assert path.read_bytes() == b"old"


def test_the_graph_fills_a_gap_with_the_training_mean_and_still_opens(path):
    document = load_example("iris")
    assert "NaN for a gap" in export_onnx(document, path)
    mean = document.data.table.columns["petal length"][document.data.split.train].mean()
    rows = [[6.5, 3.0, np.nan, 2.0]]
    expected = pytest.approx(document.predict([[6.5, 3.0, mean, 2.0]]), abs=1e-5)
    assert run(path, rows) == expected
    assert read_onnx(path).encoding == document.encoding
    model = onnx.load(path)
    del model.metadata_props[:]
    onnx.save(model, path)
    assert read_onnx(path).predict(rows) == expected


def test_a_graph_that_fills_gaps_otherwise_does_not_open(path):
    export_onnx(load_example("iris"), path)
    model = onnx.load(path)
    fill = next(each for each in model.graph.initializer if each.name == "zero")
    fill.raw_data = np.float32(1).tobytes()
    onnx.save(model, path)
    with pytest.raises(StudioError, match="IsNaN"):
        read_onnx(path)


def test_an_export_without_the_filling_keeps_its_names(path):
    export_onnx(document := mixed(), path)
    model = onnx.load(path)
    model.graph.CopyFrom(bare_model(document, fills_gaps=False).graph)
    onnx.save(model, path)
    assert read_onnx(path).encoding == document.encoding


def test_a_long_list_of_columns_is_numbered_and_whole_in_the_description(path):
    message = export_onnx(mixed(), path)
    assert "\n2. colour = red\n" in message
    assert "… and 3 more" in message
    assert "\n9. cos(2π · days(sold) / 1" in onnx.load(path).doc_string
