import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.errors import StudioError
from nnstudio.exchange.code import export_script, script
from nnstudio.network.model import Connection, Layer, Network
from tests.exchange.exported import (
    AWKWARD,
    MIXED_ROWS,
    chain,
    constrained,
    every_activation,
    mixed,
    rows_for,
    run_script,
)
from tests.support.networks import networks, quick

pytestmark = pytest.mark.filterwarnings("ignore:You are using a softmax", "ignore:__array__")


def close_to(expected, style):
    tolerance = 1e-11 if style == "numpy" else 1e-4
    return pytest.approx(expected, rel=tolerance, abs=tolerance)


@quick
@given(network=networks(min_layers=1, max_layers=5))
def test_random_networks_agree_with_predict(network, style, tmp_path_factory):
    document, rows = Document(network), rows_for(network)
    predict = run_script(document, style, tmp_path_factory.mktemp("script"))["predict"]
    assert predict(rows) == close_to(document.predict(rows), style)


def test_every_activation_agrees(style, tmp_path):
    document = Document(every_activation())
    rows, predict = rows_for(document.network), run_script(document, style, tmp_path)["predict"]
    assert predict(rows) == close_to(document.predict(rows), style)
    assert predict(rows[0]) == close_to(document.predict(rows[0]), style)


def test_categories_gaps_dates_and_awkward_names(style, tmp_path):
    names = run_script(mixed(), style, tmp_path)
    assert names["predict"](MIXED_ROWS) == close_to(mixed().predict(MIXED_ROWS), style)
    assert names["INPUTS"][0] == AWKWARD
    with pytest.raises(ValueError, match="blue"):
        names["predict"]([[1, "blue", 1, ""]])


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_agree(name, tmp_path):
    document = load_example(name)
    names, rows = run_script(document, "numpy", tmp_path), [document.current_case]
    assert names["predict"](rows) == close_to(document.predict(rows), "numpy")
    if labels := document.labels_of(document.predict(rows)):
        assert names["classify"](rows) == labels


def train_numpy(names, x):
    for name in ("W1", "W2", "W0_2", "b1"):
        names[name] += 0.1
    with pytest.raises(ValueError, match="read-only"):
        names["b2"] += 0.1
    return [[1.1, 0], [0.5, -0.9]], names["W2"], names["b1"]


def train_torch(names, x):
    torch, model = names["torch"], names["model"]
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.05, weight_decay=0.5)
    for _ in range(3):
        optimizer.zero_grad()
        model(torch.tensor(x)).square().mean().backward()
        optimizer.step()
    learned = model.linear1.weight.T, model.linear2.weight.T, model.bias1
    return [each.detach().numpy() for each in learned]


def train_keras(names, x):
    model = names["model"]
    model.compile(names["keras"].optimizers.AdamW(0.05, weight_decay=0.5), "mse")
    model.fit(x, np.zeros_like(x), epochs=3, verbose=0)
    held, *_ = (each for each in model.trainable_weights if each.constraint)
    free = [each.numpy() for each in model.trainable_weights if not each.constraint]
    return held.numpy(), *sorted(free, key=np.ndim, reverse=True)


def test_training_keeps_missing_shared_and_frozen_values(style, tmp_path):
    names, x = run_script(constrained(), style, tmp_path), rows_for(constrained().network)
    train = {"numpy": train_numpy, "torch": train_torch, "keras": train_keras}[style]
    first, second, shared = map(np.array, train(names, x))
    assert (first[0, 1], first[1, 0], shared.shape) == (0, 0.5, ())
    assert first[0, 0] != 1
    assert shared != 0.25
    expected = np.tanh(x @ first + shared) @ second + x @ [[0.25, 0.5], [0.75, 1]] + [0.5, -0.5]
    assert names["predict"](x) == close_to(expected, style)


@pytest.mark.parametrize("style", ["keras"], indirect=True)
def test_a_keras_model_saves_and_loads(style, tmp_path):
    names, x = run_script(constrained(), style, tmp_path), rows_for(constrained().network)
    names["model"].save(tmp_path / "net.keras")
    loaded = names["keras"].saving.load_model(tmp_path / "net.keras")
    assert loaded.predict(x, verbose=0) == close_to(constrained().predict(x), style)


def test_a_plain_network_gets_a_plain_script(style):
    text = script(Document(chain(2, 3, 1)), style).text
    assert not any(word in text for word in ("Hold", "Bias", "trainable", "np.load"))
    assert len(text.splitlines()) < 70


def test_large_weights_load_from_beside_the_script(style, tmp_path):
    document = Document(chain(40, 40, 2))
    rows, predict = rows_for(document.network), run_script(document, style, tmp_path)["predict"]
    assert (tmp_path / "net.npz").exists()
    assert predict(rows) == close_to(document.predict(rows), style)


def test_a_script_runs_alone_from_any_folder(tmp_path):
    document = replace(load_example("digits"), title=AWKWARD)
    export_script(document, tmp_path / "digits.py", "numpy")
    command = [sys.executable, tmp_path / "digits.py"]
    printed = subprocess.run(command, cwd=tmp_path.parent, capture_output=True, check=True).stdout
    label = document.labels_of(document.predict(document.encoding.typical_case()))
    assert printed.decode().splitlines()[-1] == str(label)


def test_refusals():
    huge = Document(Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[1e39]]),)))
    assert "1e+39" in script(huge, "numpy").text
    for document, style, cause in [
        (huge, "torch", "float32"),
        (huge, "jax", "not a style"),
        (Document(), "numpy", "no layers"),
    ]:
        with pytest.raises(StudioError, match=cause):
            script(document, style)
