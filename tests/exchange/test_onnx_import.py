"""Small graphs in each exporter's style, checked against onnxruntime."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import import assembly, read_onnx

RANDOM = np.random.default_rng(0)
SHAPES = {"W": (4, 3), "T": (3, 4), "S": (3, 3), "C": (7, 2), "V": (3, 1), "K": (3, 1, 2, 2)}
SHAPES |= {"b": (3,), "row": (1, 3), "m": (4,), "column": (3, 1), "small": (3, 1, 1, 1)}
CONSTANTS = {name: RANDOM.normal(size=shape).astype("f") for name, shape in SHAPES.items()}
CONSTANTS |= {
    name: np.array(value, "f")
    for name, value in {
        "zero": 0, "half": 0.5, "one": 1, "three": 3, "six": 6, "twenty": 20, "million": 1e6,
        "cubic": 0.044715, "root": 0.7978845608, "v": [1, 2, 4], "s": [2, 4, 0.5, -1],
        "nan": [[np.nan] * 3] * 4,
    }.items()
}  # fmt: skip
CONSTANTS |= {
    "flat": np.array([-1, 4]), "pairs": np.array([-1, 2]), "order": np.array([2, 0]),
    "huge": np.array([10**6, 10**6]), "labels": np.array([7, 8, 9]), "yes": np.array(True),
}  # fmt: skip
DENSE = "z = Gemm(x, W, b)\n"


def model_of(body, inputs="float[N,4] x", outputs="float[] y", opset=17):
    model = onnx.parser.parse_model(
        f'<ir_version: 9, opset_import: ["": {opset}, "ai.onnx.ml": 1]>'
        f"graph ({inputs}) => ({outputs}) {{ {body} }}"
    )
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(
        numpy_helper.from_array(value, name) for name, value in CONSTANTS.items() if name in used
    )
    return model


@pytest.fixture
def read(tmp_path):
    def read(model):
        (tmp_path / "model.onnx").write_bytes(model.SerializeToString())
        return read_onnx(tmp_path / "model.onnx")

    return read


def run(model, rows):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    feeds, start = {}, 0
    for each in session.get_inputs():
        width = int(np.prod(each.shape[1:]))
        feeds[each.name] = rows[:, start : start + width].reshape(-1, *each.shape[1:])
        start += width
    return session.run(None, feeds)


def rows_of(width):
    return np.random.default_rng(1).normal(0, 3, (20, width)).astype("f")


def assert_agrees(document, model):
    rows = rows_of(document.network.sizes[0])
    expected = run(model, rows)[0].reshape(len(rows), -1)
    np.testing.assert_allclose(document.predict(rows), expected, rtol=1e-4, atol=1e-4)


GELU = """c = Pow(z, three) d = Mul(c, cubic) e = Add(z, d) f = Mul(e, root) g = Tanh(f)
          h = Add(g, one) i = Mul(half, z) y = Mul(i, h)"""
ACCEPTED = {
    "y = Gemm<alpha=0.5, beta=2.0, transB=1>(x, T, row)": "linear",
    "t = Transpose(T) p = MatMul(x, t) z = Add(row, p) y = Tanh(z)": "tanh",
    "r = Reshape(x, flat) d = Dropout(r) c = Cast<to=1>(d) y = MatMul(c, W)": "linear",
    "y = Relu(x)": "relu",
    DENSE + "y = Gemm(z, S, b)": "linear linear",
    DENSE + "layer1 = Identity(z) y = Relu(layer1)": "linear relu",
    DENSE + "y = LeakyRelu<alpha=0.2>(z)": "leaky_relu",
    DENSE + "y = PRelu(z, half)": "leaky_relu",
    DENSE + "y = Elu<alpha=0.7>(z)": "elu",
    DENSE + "y = Clip(z, zero)": "relu",
    DENSE + "g = Sigmoid(z) y = Mul(z, g)": "silu",
    DENSE + GELU: "gelu",
    DENSE + "g = GreaterOrEqual(z, zero) y = Cast<to=1>(g)": "step",
    DENSE + "p = Softplus(z) g = Greater(z, twenty) y = Where(g, z, p)": "softplus",
    DENSE + "e = Exp(z) p = Add(e, one) y = Log(p)": "softplus",
    DENSE + "p = Mul(z, three) y = Sin(p)": "sine",
    DENSE + "r = Relu(z) y = Tanh(r)": "relu tanh",
    DENSE + "n = BatchNormalization(z, b, v, b, v) y = Relu(n)": "relu",
    DENSE + "r = Relu(z) n = BatchNormalization(r, b, v, b, v) y = Gemm(n, S)": "relu linear",
    DENSE + "r = Relu(z) y = Add(r, z)": "relu linear",
    DENSE + "r = Relu(z) c = Concat<axis=1>(r, x) y = Gemm(c, C)": "relu linear",
    DENSE + "r = Softmax(z) y = Gather<axis=1>(r, order)": "softmax linear",
    "d = Mul(x, s) p = MatMul(d, W) q = MatMul(x, W) y = Add(p, q)": "linear",
    "d = Mul(x, three) r = Relu(d) y = Div(r, three)": "relu",
}


@pytest.mark.parametrize(("body", "activations"), ACCEPTED.items())
def test_a_dense_graph_opens_with_its_layers_and_answers(read, body, activations):
    model = model_of(body)
    document = read(model)
    assert [layer.activation for layer in document.network.layers[1:]] == activations.split()
    assert_agrees(document, model)


@pytest.mark.parametrize(
    ("body", "options"),
    [
        ("y = Conv(x, K, b)", {"inputs": "float[N,1,2,2] x"}),
        ("f = Flatten(x) y = Gemm(f, W)", {"inputs": "float[N,2,2] x"}),
        ("c = Concat<axis=1>(x, u) y = Gemm(c, C)", {"inputs": "float[N,4] x, float[N,3] u"}),
        (DENSE + 'y = Gelu<approximate="tanh">(z)', {"opset": 20}),
        (DENSE + "y = BatchNormalization(z, b, v, b, v)", {"opset": 9}),
        ("z = Conv(x, K, b) y = Softmax(z)", {"inputs": "float[N,1,2,2] x", "opset": 11}),
    ],
)
def test_other_inputs_and_opsets(read, body, options):
    model = model_of(body, **options)
    assert_agrees(read(model), model)


def test_a_residual_sum_has_one_edge_for_each_neuron(read):
    model = model_of(DENSE + "h = Relu(z) p = Gemm(h, S) q = Tanh(p) y = Add(h, q)")
    document = read(model)
    assert np.array_equal(document.network.connection(1, 3).present, np.eye(3))
    assert_agrees(document, model)


def test_scaling_becomes_the_encoding_and_leaves_the_weights_alone(read):
    model = model_of("c = Sub(x, m) d = Div(c, s) z = Gemm(d, W, b) u = Mul(z, v) y = Add(u, row)")
    document = read(model)
    assert [each.mean for each in document.encoding.inputs] == pytest.approx(CONSTANTS["m"])
    assert [each.scale for each in document.encoding.outputs] == [1, 2, 4]
    assert np.array_equal(document.network.connections[0].weights, CONSTANTS["W"])
    assert_agrees(document, model)


def test_an_input_that_is_passed_straight_through_is_left_out(read):
    ends = "float[N,4] x, float[N,2] u", "float[] z, float[] same"
    assert read(model_of(DENSE + "same = Identity(u)", *ends)).network.sizes == (4, 3)


def test_class_labels_are_kept(read):
    tail = """y = Softmax(z) i = ArgMax<axis=1>(y)
              label = ai.onnx.ml.ArrayFeatureExtractor(labels, i)"""
    model = model_of(DENSE + tail, outputs="float[] y, int64[] label")
    document, rows = read(model), rows_of(4)
    expected = [str(each) for each in run(model, rows)[1].ravel()]
    assert document.labels_of(document.predict(rows)) == expected


def test_a_widened_sigmoid_is_one_neuron_for_two_classes(read):
    model = model_of(
        """d = ai.onnx.ml.Scaler<offset=[1.0,2.0,3.0], scale=[2.0,1.0,0.5]>(x) z = MatMul(d, V)
           p = Sigmoid(z) q = Sub(one, p) c = Concat<axis=1>(q, p)
           y = ai.onnx.ml.ZipMap<classlabels_strings=["no", "yes"]>(c)""",
        "float[N,3] x",
        "seq(map(string, float)) y",
    )
    document, rows = read(model), rows_of(3)
    assert document.encoding.classes == ("no", "yes")
    expected = [[each["yes"]] for each in run(model, rows)[0]]
    np.testing.assert_allclose(document.predict(rows), expected, atol=1e-5)


REFUSED = {
    DENSE + "y = LogSoftmax(z)": "LogSoftmax",
    DENSE + "e = Erf(z) y = Mul(z, e)": "Erf.*exact GELU",
    DENSE + "y = Softmax<axis=0>(z)": "Softmax.*axis",
    DENSE + "y = Clip(z, zero, six)": "Clip",
    DENSE + "y = Clip(z, zero, million)": "Clip",
    DENSE + "y = PRelu(z, v)": "PRelu",
    DENSE + "g = Greater(z, zero) y = Cast<to=1>(g)": "Greater",
    DENSE + "p = Gemm(x, W) g = Sigmoid(p) y = Mul(z, g)": "Mul.*computed",
    DENSE + GELU.replace("cubic", "half"): "Pow",
    DENSE + "i = Cast<to=7>(z) y = Cast<to=1>(i)": "Cast.*rounds",
    DENSE + "y = Add(z, column)": "rows of a batch",
    DENSE + "y = Transpose(z)": "rows of a batch",
    DENSE + "y = Gemm<transA=1>(z, S)": "whole row",
    DENSE + "y = MatMul(S, z)": "constant weights",
    DENSE + "y = Dropout(z, half, yes)": "evaluation mode",
    DENSE + "y = Div(z, zero)": "divides by zero",
    DENSE + "c = ConstantOfShape(huge) y = Add(z, c)": "too large",
    DENSE + "r = RandomNormal<shape=[3]>() y = Add(z, r)": "random",
    DENSE + "y = other.Relu(z)": "Relu",
    "r = Reshape(x, pairs) y = Softmax(r)": "Softmax",
    "y = MatMul(x, S)": "take 3 values, but 4 arrive",
    "y = MatMul(x, nan)": "not a finite number",
    "a = Add(x, y) y = Relu(a)": "cycle",
    "y = Relu(nowhere)": "nothing defines",
}


@pytest.mark.parametrize(("body", "message"), REFUSED.items())
def test_a_plausible_graph_that_we_cannot_compute_is_refused(read, body, message):
    with pytest.raises(StudioError, match=message):
        read(model_of(body))


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("y = Conv(x, small)", {"inputs": "float[N,1,2,2] x"}, "Conv.*slides"),
        ("y = MatMul(x, W)", {"inputs": "float[N,2,4] x"}, "whole row"),
        ("y = Relu(x)", {"inputs": "float[N,5000] x"}, "4,096 neurons"),
        ("y = Relu(x)", {"inputs": "float[N,M] x"}, "no fixed number"),
        (DENSE + "y = Gelu(z)", {"opset": 20}, "exact GELU"),
        (DENSE + "y = Relu(z)", {"outputs": "float[] y, float[] z"}, "separate outputs"),
    ],
)
def test_other_structures_are_refused(read, body, options, message):
    with pytest.raises(StudioError, match=message):
        read(model_of(body, **options))


def test_a_wrong_reading_is_caught_by_the_reference(read, monkeypatch):
    monkeypatch.setattr(assembly, "_encoding", lambda *_: None)
    with pytest.raises(StudioError, match="other answers"):
        read(model_of("d = Div(x, s) y = Gemm(d, W)"))


def with_external_weights(location):
    model = model_of("y = MatMul(x, W)")
    weights = model.graph.initializer[0]
    onnx.external_data_helper.set_external_data(weights, location)
    weights.ClearField("raw_data")
    return model


def test_external_weights_are_read_from_the_models_folder_only(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    for file in (folder / "w.bin", tmp_path / "w.bin"):
        file.write_bytes(CONSTANTS["W"].tobytes())
    (folder / "link.bin").symlink_to(tmp_path / "w.bin")
    (folder / "short.bin").write_bytes(b"1234")

    def read(location):
        (folder / "m.onnx").write_bytes(with_external_weights(location).SerializeToString())
        return read_onnx(folder / "m.onnx")

    assert np.array_equal(read("w.bin").network.connections[0].weights, CONSTANTS["W"])
    problems = dict.fromkeys(["../w.bin", str(tmp_path / "w.bin"), "link.bin"], "own folder")
    for location, message in (problems | {"gone.bin": "beside", "short.bin": "too short"}).items():
        with pytest.raises(StudioError, match=message):
            read(location)


def test_declared_sizes_are_checked_before_any_weight_is_read(read):
    model = with_external_weights("absent.bin")
    model.graph.initializer[0].dims[:] = [10**6, 10**6]
    with pytest.raises(StudioError, match="5,000,000 weights"):
        read(model)


def test_weights_may_be_listed_as_inputs_too(read):
    model = model_of("y = MatMul(x, W)")
    model.graph.input.append(helper.make_tensor_value_info("W", TensorProto.FLOAT, [4, 3]))
    assert read(model).network.sizes == (4, 3)


def test_a_damaged_file_opens_or_gets_a_plain_message(tmp_path):
    whole = model_of("d = Div(x, s) z = Gemm<transB=1>(d, T, b)" + GELU).SerializeToString()
    random, path, refused = np.random.default_rng(0), tmp_path / "damaged.onnx", 0
    for _ in range(400):
        damaged = bytearray(whole)
        damaged[random.integers(len(whole))] = random.integers(256)
        path.write_bytes(damaged)
        try:
            read_onnx(path)
        except StudioError:
            refused += 1
    assert refused > 200
