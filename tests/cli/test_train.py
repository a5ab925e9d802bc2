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


def trained(capsys, out, *arguments):
    main(["train", *map(str, arguments), "-o", str(out), "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("data", "hidden", "goal"), [("spiral", "16,16", 0.97), ("digits", 32, 0.96)]
)
def test_the_defaults_need_no_tuning(out, capsys, data, hidden, goal):
    runs = [trained(capsys, out, "--hidden", hidden, "--data", data, "--seed", n) for n in range(5)]
    assert np.median([each["test_accuracy"] for each in runs]) >= goal


def test_epochs_overrides_a_saved_stopping_rule(out, capsys):
    early = trained(capsys, out, IRIS, "--stop-loss", 0.3, "--max-epochs", 200)
    assert early["epochs"] == nnstudio.load(out).progress.epoch < 200
    assert "reached 0.3" in early["stopped"]
    exact = trained(capsys, out, out, "--epochs", 9)
    assert (exact["epochs"], exact["stopped"]) == (9, None)


def test_options_reach_the_saved_file(out, capsys):
    options = "--optimizer adamw --weight-decay 0.2 --l1 0.01 --l2 0.02 --dropout 0.1 --loss mae"
    data = "--data moons --noise 0.3 --size 60 --feature xy --seed 4"
    result = trained(capsys, out, "--hidden", 3, "--epochs", 2, *options.split(), *data.split())
    saved = nnstudio.load(out)
    assert saved.training == nnstudio.TrainingSettings(
        "adamw", epochs=2, loss="mae", seed=4, weight_decay=0.2, l1=0.01, l2=0.02, dropout=0.1
    )
    assert (result["rows"], saved.data.noise, saved.data.seed) == (60, 0.3, 4)
    assert saved.network.sizes[0] == 3


def test_reconstruct_builds_an_autoencoder(out, capsys):
    result = trained(capsys, out, "--hidden", 8, "--data", "iris", "--reconstruct", "--epochs", 50)
    assert nnstudio.load(out).network.sizes == (4, 8, 4)
    assert result["test_r2"] > 0.9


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
        ([IRIS, "--epochs", "5", "--patience", "2"], "--max-epochs"),
        ([IRIS, "--optimizer", "sgd", "--weight-decay", "0.1"], "adamw"),
        ([IRIS, "--l1", "-1"], "L1 penalty"),
        ([IRIS, "--noise", "0.1"], "no noise"),
        ([IRIS, "--test-fraction", "1"], "test share"),
        ([IRIS, "--target", "1"], "predicts species"),
        ([XOR, "--data", "circle", "--optimizer", "sgd", "--learning-rate", "1e200"], "finite"),
    ],
)
def test_a_failure_is_one_message_and_keeps_the_old_file(out, capsys, arguments, message):
    out.write_text(old := '{"format": "nnstudio"}')
    with pytest.raises(SystemExit) as stopped:
        main(["train", *arguments, "-o", str(out)])
    printed = capsys.readouterr()
    assert stopped.value.code
    assert message in printed.err
    assert (printed.out, printed.err.count("\n"), out.read_text()) == ("", 1, old)
