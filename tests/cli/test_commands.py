import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from nnstudio.cli import main
from nnstudio.locations import resource
from tests.support.documents import fruit_classifier
from tests.support.worked import FORWARD_CASES, TOLERANCE

XOR = str(resource("examples", "xor.json"))


@pytest.fixture
def run(capsys):
    def printed(*arguments):
        main([str(argument) for argument in arguments])
        output, errors = capsys.readouterr()
        assert errors == ""
        return json.loads(output) if "--json" in arguments else output

    return printed


@pytest.mark.parametrize(("example", "case"), FORWARD_CASES)
def test_every_worked_value_comes_out(run, example, case):
    path, row = resource("examples", f"{example}.json"), ",".join(map(str, case["input"]))
    expected = [pytest.approx(values, abs=TOLERANCE) for values in case["activations"]]
    first, *later = run("trace", path, "--input", row, "--json")["layers"]
    assert first == {"z": None, "a": case["input"]}
    assert [layer["a"] for layer in later] == expected
    assert run("predict", path, "--input", row, "--json") == {"outputs": expected[-1:]}


def test_predict_prints_a_line_for_each_input(run):
    assert run("predict", XOR, "--input", "-1,2", "--input", "1/4, 0.25") == "1\n0.5\n"


def test_trace_reads_as_a_table(run):
    lines = [line.split() for line in run("trace", XOR, "--input", "0,0").splitlines()]
    assert ["Layer", "1:", "A,", "ReLU"] in lines
    assert ["a₂", "-1", "0"] in lines


def test_a_classifier_takes_the_datas_units(run, tmp_path):
    path = tmp_path / "fruit.json"
    fruit_classifier().save(path)
    arguments = path, "--input", "200, red"
    assert run("predict", *arguments) == "melon  (melon 2, apple 1)\n"
    assert run("predict", *arguments, "--json") == {"outputs": [[2, 1]], "labels": ["melon"]}
    assert run("trace", *arguments, "--json")["layers"][0] == {"z": None, "a": [2, 1]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", XOR], "--input"),
        (["predict", XOR, "--input", "1"], "takes 2 inputs, but a row has 1 value"),
        (["predict", XOR, "--input", ""], "takes 2 inputs"),
        (["predict", XOR, "--input", "1,nan"], "“nan” is not a number"),
        (["predict", XOR, "--input", "1e308,1e308"], "Overflow"),
        (["trace", XOR, "--input", "1e308,1e308", "--json"], "Overflow in layer A"),
        (["trace", XOR, "--input", "1,1", "--input", "0,0"], "one --input"),
        (["predict", "missing.json", "--input", "1"], "Could not open missing.json"),
        (["predcit", XOR], "Did you mean predict?"),
        (["--fast"], "--fast"),
    ],
)
def test_a_failure_is_one_plain_line(capsys, arguments, message):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    output, errors = capsys.readouterr()
    assert stopped.value.code
    assert output == ""
    assert message in errors
    assert errors.count("\n") == 1


@pytest.mark.parametrize(("arguments", "path"), [([], None), ([XOR], Path(XOR))])
def test_without_a_command_the_window_opens_after_the_display_check(monkeypatch, arguments, path):
    calls = []
    window = SimpleNamespace(run=lambda path: calls.append(path) or 3)
    monkeypatch.setitem(sys.modules, "nnstudio.ui.startup.application", window)
    monkeypatch.setattr(
        "nnstudio.ui.startup.preflight.check_display", lambda: calls.append("check")
    )
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert (calls, stopped.value.code) == (["check", path], 3)


def test_help_lists_the_commands(run):
    listed = run("--help").partition("Commands:")[2].split()
    assert {"predict", "trace", "train"} <= set(listed)


def test_predict_loads_neither_qt_nor_training():
    script = "import sys; from nnstudio.cli import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "predict", XOR, "--input", "0,1"]
    output, *modules = subprocess.check_output(command, text=True).split()
    assert output == "1"
    assert not {"PySide6", "tqdm", "nnstudio.document.learning"} & set(modules)
