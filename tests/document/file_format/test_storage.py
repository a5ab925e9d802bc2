import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.document.file_format.schema import MAX_FILE_BYTES
from nnstudio.document.file_format.storage import dumps, load, loads
from nnstudio.document.layout import Layout
from nnstudio.errors import StudioError
from nnstudio.locations import resource
from nnstudio.network import reshaping
from nnstudio.network.building import dense
from nnstudio.network.parts import Neuron, Renumbering
from nnstudio.training.progress import Progress
from nnstudio.training.settings import TrainingSettings
from tests.support.documents import fruit_classifier
from tests.support.networks import ANY_FINITE, contents, networks, quick

TYPED = """{
  "format": "nnstudio",
  "version": 1,
  "layers": [
    {"size": 2},
    {"size": 2, "activation": "relu", "bias": [0, -1]},
    {"size": 1}
  ],
  "connections": [
    {"from": 0, "to": 1, "weights": [[1, 1], [1, 1]]},
    {"from": 1, "to": 2, "weights": [[1], [-2]]}
  ]
}"""


def reopened(document):
    content = dumps(document)
    again = loads(content)
    assert dumps(again) == content
    return again


@quick
@given(networks(ANY_FINITE, min_layers=0))
def test_any_network_comes_back_bit_for_bit(network):
    assert contents(reopened(Document(network)).network) == contents(network)


def test_a_minimal_file_stays_minimal_with_a_row_a_line():
    saved = dumps(loads(TYPED.encode())).decode()
    assert json.loads(saved) == json.loads(TYPED)
    assert [line.strip() for line in saved.splitlines() if "[1, " in line] == ["[1, 1],", "[1, 1]"]


def test_everything_beside_the_network_comes_back():
    document = replace(
        fruit_classifier(),
        title='A "title", [1.0]',
        description="Two\nlines, 二",
        case=(np.float64(1.5), "red"),
        decimals=4,
        data=DataSource("iris", seed=3),
        training=TrainingSettings(optimizer="sgd", learning_rate=1.0),
    )
    again = reopened(document)
    for name in ("title", "description", "case", "decimals", "data", "encoding", "training"):
        assert getattr(again, name) == getattr(document, name)


def test_offsets_stay_with_their_layers_and_neurons():
    network = dense([2, 3])
    layout = Layout({network.layers[0].key: (5, 0), network.layers[1].neuron_keys[2]: (0, -1.5)})
    again = reopened(Document(network, layout=layout))
    first, second = again.network.layers
    assert again.layout.offsets == {first.key: (5, 0), second.neuron_keys[2]: (0, -1.5)}


def test_progress_comes_back_with_the_start_networks_parts_matched():
    start = dense([2, 3, 1])
    curve = np.array([[0, 0.5, np.nan], [10, 0.25, 1]])
    again = reopened(Document(start, progress=Progress(start, curve)))
    np.testing.assert_array_equal(again.progress.curve, curve)
    assert contents(again.progress.start) == contents(start)
    for before, now in zip(again.progress.start.layers, again.network.layers, strict=True):
        assert (before.key, before.neuron_keys) == (now.key, now.neuron_keys)


def test_the_match_survives_a_change_of_shape():
    start = dense([2, 3, 1])
    network = reshaping.insert_layer(reshaping.remove_neurons(start, 1, [0]), 1, 4)
    again = reopened(Document(network, progress=Progress(start)))
    renumbering = Renumbering(again.progress.start, again.network)
    assert [renumbering.layer(at) for at in range(3)] == [0, 2, 3]
    assert [renumbering.neuron(1, at) for at in range(3)] == [None, Neuron(2, 0), Neuron(2, 1)]


@pytest.mark.parametrize(
    "content",
    [
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        TYPED.replace("\n", "\r\n").encode(),
        TYPED.replace("relu", "ReLU").encode(),
    ],
    ids=["BOM", "UTF-16", "CRLF", "ReLU"],
)
def test_files_open_as_editors_save_them(content):
    assert loads(content).predict([[0, 1], [1, 1]]).tolist() == [[1], [0]]


def refusal(content):
    with pytest.raises(StudioError) as caught:
        loads(content)
    return str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[-2]]", "[-2], [3]]", "connections[1].weights has 3 rows, but layer 1 has 2 neurons"),
        ("[-2]", "[-2, 1]", "connections[1].weights[1] has 2 values, but layer 2 has 1 neuron"),
        ("-2", "true", "connections[1].weights[1][0] must be a number or null, not true or false"),
        ("-2", '"2"', "weights[1][0] must be a number or null, not text"),
        ("-2", "1e999", "connections[1].weights[1][0] is too large"),
        ("-2", "9" * 400, "connections[1].weights[1][0] is too large"),
        ("-2", "NaN", "Line 11, column 44: numbers must be finite"),
        ("-2", "-.5", "digit before its point"),
        ("-2", "−2", "plain hyphen"),
        ("-2", "None", "spells these null"),
        ("-2", "-2 // output", "no comments"),
        ('"bias"', "'bias'", "straight double quotes"),
        ("-2", "-Infinity", "numbers must be finite"),
        ("-2", "[" * 100_000, "nested too deeply"),
        ("[[1], [-2]]", "3", "connections[1].weights must be a list"),
        ("[0, -1]", "[0]", "layers[1].bias has 1 value, but layer 1 has 2 neurons"),
        ('"bias"', '"bais"', "layers[1] has an unknown key, “bais”"),
        ("relu", "rleu", "layers[1]: “rleu” is not an activation"),
        ('{"size": 2}', '{"size": 2, "bias": 1}', "layers[0]: The input layer has no"),
        ('{"size": 2}', "{}", "layers[0] needs the key “size”"),
        ('{"size": 2}', '{"size": 2, "size": 3}', 'Line 5, column 17: the key "size" is given'),
        ('{"size": 2},', '{"size": 2}', "Line 6, column 5: this is not valid JSON"),
        ('"size": 1', '"size": 99999', "layers[2].size: A layer holds 1 to 4,096"),
        ('"size": 2', '"size": 4096', "at most 5,000,000 weights"),
        ('"to": 2', '"to": 3', "connections[1].to is 3, but there are 3 layers"),
        ('"to": 2', '"to": 0', "must lead to a later layer"),
        ('"from": 1', '"from": -1', "connections[1].from must be at least 0"),
        ('"from": 1, "to": 2', '"from": 0, "to": 1', "same two layers as connections[0]"),
        ('"to": 2', '"to": 2, "frozen": [[2, 0]]', "frozen[0] lies outside the 2 × 1 weights"),
        ('"version": 1', '"version": 2, "new": 1', "made by a newer nnstudio"),
        ('"version": 1,', "", 'needs "version": 1'),
        ("nnstudio", "other", "not an nnstudio network"),
        ("\n}", "", "Line 12, column 4: the file ends too soon"),
        ("\n}", ', "input": [1]}', "input: The network takes 2 inputs"),
        ("\n}", ', "input": [1, "2"]}', "must be a number"),
        ("\n}", ', "training": {"rate": 1}}', "training has an unknown key, “rate”"),
        ("\n}", ', "progress": {"start": {}}}', "progress.start.layers_now must have 0 entries"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    assert message in refusal(TYPED.replace(old, new).encode())


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"[1]", "not an nnstudio"), (b"\x89PNG\r\n", "not UTF-8")],
)
def test_other_files_are_refused(content, message):
    assert message in refusal(content)


def test_an_encoding_must_fit_the_network():
    content = dumps(replace(fruit_classifier(), network=dense([3, 2])))
    assert refusal(content) == "encoding.inputs has 2 features, but layer 0 has 3 neurons."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"scale": 50', b'"scale": 0', "encoding.inputs[0].scale cannot be 0"),
        (b'"fruit": [', b'"other": [', "encoding.outputs[0]: encoding.categories lacks “melon”"),
        (b'"colour": [', b'"grams": [', "encoding.inputs[0] is a number, but"),
        (b'[200, "red"]', b'[200, "blue"]', "input: colour is one of green, red"),
    ],
)
def test_an_encoding_must_agree_with_itself_and_the_input(old, new, message):
    assert message in refusal(dumps(fruit_classifier()).replace(old, new))


def test_a_missing_or_oversized_file_is_refused_by_name(tmp_path):
    path = tmp_path / "huge.json"
    with pytest.raises(StudioError, match=r"Could not open .*huge\.json"):
        load(path)
    with path.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(StudioError, match="at most 300 MB"):
        load(path)


def test_every_example_file_is_listed():
    assert {path.stem for path in resource("examples").glob("*.json")} == set(EXAMPLES)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_complete_and_ready_to_play(name):
    document = reopened(load_example(name))
    assert all([document.title, document.description, document.case])
    assert document.names.what_is_missing() is None
    assert np.isfinite(document.current_trace.a[-1]).all()
