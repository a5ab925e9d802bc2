import json

import numpy as np
import pytest

import nnstudio
from nnstudio.cli import main
from nnstudio.locations import resource
from nnstudio.network.parameters import flatten

IRIS, XOR = (str(resource("examples", f"{name}.json")) for name in ("iris", "xor"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.json"


def test_a_new_network_learns_iris(out, capsys):
    main(["train", "--hidden", "8", "--data", "iris", "--target", "5", "-o", str(out), "--json"])
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert (result["task"], result["rows"], result["epochs"]) == ("classification", 150, 300)
    assert result["test_accuracy"] >= 0.9
    assert printed.err == ""
    assert nnstudio.load(out).progress.curve[-1, 2] == result["test_loss"]


def test_a_file_trains_as_in_python(out, capsys):
    main(["train", IRIS, "--epochs", "7", "--optimizer", "sgd", "--seed", "3", "-o", str(out)])
    expected = nnstudio.train(nnstudio.load(IRIS), epochs=7, optimizer="sgd", seed=3)
    assert np.array_equal(flatten(nnstudio.load(out).network), flatten(expected.network))
    assert "7 epochs on Iris (150 rows), to predict species" in capsys.readouterr().out


def test_without_test_rows_the_test_keys_are_null(out, capsys):
    main(["train", XOR, "--data", "xor", "--epochs", "2", "-o", str(out), "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["test_loss"], result["test_accuracy"]) == (None, None)
    assert nnstudio.load(out).encoding is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "FILE or --hidden"),
        (["--hidden", "4"], "--data"),
        (["--hidden", "four", "--data", "xor"], "--hidden four"),
        ([IRIS, "--data", "mnist"], "not a built-in"),
        ([XOR, "--data", "iris"], "needs 4 inputs"),
        ([XOR, "--loss", "cross_entropy"], "needs probabilities"),
        ([IRIS, "--epochs", "0"], "epochs"),
        ([IRIS, "--test-fraction", "1"], "test share"),
        ([IRIS, "--target", "1"], "predicts species"),
        ([XOR, "--data", "circle", "--optimizer", "sgd", "--learning-rate", "1e200"], "finite"),
    ],
)
def test_a_failure_is_one_message_and_keeps_the_old_file(out, capsys, arguments, message):
    out.write_text("old")
    with pytest.raises(SystemExit) as stopped:
        main(["train", *arguments, "-o", str(out)])
    printed = capsys.readouterr()
    assert stopped.value.code
    assert message in printed.err
    assert (printed.out, printed.err.count("\n"), out.read_text()) == ("", 1, "old")
