import json

import numpy as np
import pytest

from nnstudio.cli import main
from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.locations import resource
from nnstudio.network.model import Connection, Layer, Network
from tests.support.documents import fruit_classifier
from tests.support.worked import ANSWERS, TOLERANCE

BACKPROP = [str(resource("examples", "backprop.json")), "--input", "0.05,0.1"]


@pytest.fixture
def trace(capsys):
    def printed(*arguments):
        main(["trace", *map(str, arguments)])
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return printed


def test_the_published_loss_and_weights_come_out(trace):
    (case,) = ANSWERS["backprop"]
    step = ("--target", "0.01,0.99", "--loss", "half_sse", "--learning-rate", "0.5")
    result = trace(*BACKPROP, *step, "--json")
    assert result["loss"] == pytest.approx(case["loss"], abs=TOLERANCE)
    weights = [each["new_weights"] for each in result["connections"]]
    np.testing.assert_allclose(weights, case["new_weights"], atol=TOLERANCE, rtol=0)
    assert [layer["new_bias"] for layer in result["layers"]] == [None, 0.35, 0.6]
    solution = trace(*BACKPROP, *step)
    for value in (case["loss"], *np.ravel(case["new_weights"])):
        assert f"≈ {round(value, 6)}\n" in solution


def test_a_missing_edge_is_null_and_a_target_is_in_its_own_units(trace, tmp_path):
    connection = Connection.of(0, 1, [[2], [0]], present=[[True], [False]])
    network = Network((Layer(2), Layer(1, bias=np.array([1.0]))), (connection,))
    encoding = Encoding((Scaled("u"), Scaled("v")), (Scaled("price", 100, 10),))
    Document(network, encoding=encoding).save(path := tmp_path / "price.json")
    result = trace(path, "--input", "3,1", "--target", 150, "--learning-rate", "1/4", "--json")
    assert result["loss"] == (7 - 5) ** 2
    assert result["layers"][1] == {"z": [7], "a": [7], "delta": [4], "new_bias": [0]}
    assert result["connections"] == [
        {"from": 0, "to": 1, "gradient": [[12], [None]], "new_weights": [[-1], [None]]}
    ]


def test_a_class_is_a_target(trace, tmp_path):
    fruit_classifier().save(path := tmp_path / "fruit.json")
    given = path, "--input", "200,red", "--json", "--target"
    assert trace(*given, "apple") == trace(*given, "0,1") != trace(*given, "melon")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "1"], "2 outputs, but the target has 1 value"),
        (["--target", "1,x"], "“x” is not a number"),
        (["--target", "1e308,0"], "Overflow"),
        (["--target", "1,0", "--learning-rate", "-1"], "above 0"),
        (["--target", "1,0", "--loss", "hinge"], "half_sse"),
        (["--loss", "mse"], "need a --target"),
    ],
)
def test_a_bad_step_is_refused_plainly(capsys, arguments, message):
    with pytest.raises(SystemExit) as stopped:
        main(["trace", *BACKPROP, *arguments])
    output, errors = capsys.readouterr()
    assert (bool(stopped.value.code), output) == (True, "")
    assert message in errors
