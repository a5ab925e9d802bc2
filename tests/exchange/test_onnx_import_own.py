"""Our own export opens as the same network, even after another tool has dropped its metadata."""

import itertools
import sys

import numpy as np
import onnx
import pytest

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.exchange.onnx_import import read_onnx
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.model import Connection, Layer, Network


def random_document(random):
    sizes = random.integers(1, 5, random.integers(2, 6)).tolist()
    layers = [Layer(sizes[0])]
    for size in sizes[1:]:
        bias = [None, np.array(random.normal()), random.normal(size=size)][random.integers(3)]
        layers.append(Layer(size, str(random.choice(list(ACTIVATIONS))), bias))
    connections = [
        Connection.of(a, b, weights := random.normal(size=(sizes[a], sizes[b])), weights > -1)
        for a, b in itertools.combinations(range(len(sizes)), 2)
        if random.random() < (0.85 if b == a + 1 else 0.3)
    ]
    ends = (
        tuple(Scaled(f"{role}{at}", random.normal(), random.uniform(1, 3)) for at in range(size))
        for role, size in (("x", sizes[0]), ("y", sizes[-1]))
    )
    encoding = Encoding(*ends) if random.random() < 0.5 else None
    return Document(Network(layers, connections), encoding=encoding)


@pytest.mark.parametrize("seed", range(60))
def test_a_random_network_comes_back(tmp_path, seed):
    random, path = np.random.default_rng(seed), tmp_path / "own.onnx"
    document = random_document(random)
    rows = random.normal(size=(10, document.network.sizes[0]))
    export_onnx(document, path)
    restored = read_onnx(path)
    assert [(a.activation, a.bias_kind) for a in restored.network.layers] == [
        (a.activation, a.bias_kind) for a in document.network.layers
    ]
    assert restored.network.weight_count == document.network.weight_count

    model = onnx.load(path)
    del model.metadata_props[:]
    onnx.save(model, path)
    for opened in (restored, read_onnx(path)):
        np.testing.assert_allclose(opened.predict(rows), document.predict(rows), 1e-4, 1e-4)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_a_model_with_an_undecodable_name_can_be_saved(tmp_path):
    path = tmp_path / "caf\udce9.onnx"
    export_onnx(Document(Network((Layer(1), Layer(1)))), path)
    assert loads(dumps(read_onnx(path))).title == "caf?"
