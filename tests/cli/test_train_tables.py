import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import nnstudio
from nnstudio.cli import main

ROWS = [(at + 1, at * 7 % 10, at * 3 % 8, "high" if at * 7 % 10 > 4 else "low") for at in range(60)]


def write(name, header="id,x,z,level", rows=ROWS):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("t.csv")


@pytest.fixture
def train(capsys):
    def run(words):
        main(["train", "-o", "out.json", "--epochs", "40", "--json", *words.split()])
        printed = capsys.readouterr()
        return json.loads(printed.out), printed.err

    return run


def test_a_table_is_learnt_and_the_guesses_are_told(train):
    write("t.csv", rows=[*ROWS, (61, 1, 1, "NA")])
    result, notes = train("--hidden 8 --data t.csv")
    assert (result["rows"], result["left_out"], result["set_aside"]) == (60, ["id"], 1)
    assert result["test_accuracy"] >= 0.9
    assert all(each in notes for each in ("last column, level", "id (row numbers)", "1 row"))


def test_targets_by_name_or_number(train):
    result, notes = train("--hidden 4 --data t.csv --target 2 --target z --leave-out id")
    assert (result["task"], result["targets"]) == ("regression", ["x", "z"])
    assert "last column" not in notes


def test_a_picture(train):
    train("--hidden 4 --data t.csv --picture 1x2")
    assert nnstudio.load("out.json").encoding.picture.columns == 2


def test_a_file_keeps_its_encoding_and_finds_columns_by_name(train):
    train("--hidden 4 --data t.csv")
    before = nnstudio.load("out.json").encoding
    write("new.csv", "level,z,x,id", [row[::-1] for row in ROWS[:40]])
    assert train("out.json --data new.csv")[0]["test_accuracy"] >= 0.85
    train("out.json --test-fraction 0.5")
    assert nnstudio.load("out.json").encoding == before


@pytest.mark.parametrize("name", ["plain.json", "plain.onnx"])
def test_a_network_without_an_encoding_gets_none(train, name):
    plain = nnstudio.Document(nnstudio.dense([1, 3, 1], "relu", "linear", 0))
    plain.save("plain.json")
    nnstudio.export_onnx(plain, "plain.onnx")
    result, _ = train(f"{name} --data t.csv --target z --leave-out level")
    assert (result["task"], nnstudio.load("out.json").encoding) == ("regression", None)


def test_a_large_table_is_referred_to_and_may_go_missing(train, tmp_path, capsys):
    write("big.csv", rows=[(at, *ROWS[at % 60][1:]) for at in range(26_000)])
    train("--hidden 2 --data big.csv --epochs 1")
    assert json.loads((tmp_path / "out.json").read_text())["data"]["table"]["path"] == "big.csv"
    assert train("out.json --epochs 1")[0]["rows"] == 26_000
    before = nnstudio.load("out.json").predict([[1, 2]])
    (tmp_path / "big.csv").unlink()
    assert np.array_equal(nnstudio.load("out.json").predict([[1, 2]]), before)
    with pytest.raises(SystemExit):
        train("out.json")
    assert "big.csv is missing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--hidden 4 --data t.csv -o t.csv", "t.csv is the network's table"),
        ("--hidden 4 --data t.csv --target size", "no column “size”"),
        ("--hidden 4 --data t.csv --target x --leave-out x", "both a target"),
        ("--hidden 4 --data t.csv --picture 28x28", "784 inputs"),
        ("--hidden 4 --data iris --leave-out 1", "--data TABLE"),
        ("net.json --data t.csv --target x", "predicts level"),
        ("net.json --data renamed.csv", "lacks: x"),
        ("net.json --data more.csv", "no output for: middle"),
    ],
)
def test_refusals_leave_files_alone(train, tmp_path, capsys, words, message):
    nnstudio.network_for(nnstudio.load_table("t.csv")).save("net.json")
    write("renamed.csv", "id,w,z,level")
    write("more.csv", rows=[*ROWS, (61, 1, 1, "middle")])
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    with pytest.raises(SystemExit):
        train(words)
    assert message in capsys.readouterr().err
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


@pytest.mark.parametrize(("option", "task"), [("", "classification"), ("--regress", "regression")])
def test_whole_numbers_are_classes_unless_told(train, option, task):
    result, notes = train(f"--hidden 4 --data t.csv --target z {option}")
    assert result["task"] == task
    assert ("--regress predicts" in notes) == (not option)
    assert bool(nnstudio.load("out.json").encoding.classes) == (not option)


def test_the_summary_says_how_to_classify_many_whole_numbers(train, capsys):
    write("t.csv", "x,grade", [(at * 7 % 10, at % 25) for at in range(75)])
    main(["train", "--hidden", "2", "--data", "t.csv", "--epochs", "1", "-o", "out.json"])
    assert "25 different whole numbers, taken as amounts. --classify" in capsys.readouterr().out
    assert train("--hidden 2 --data t.csv --classify")[0]["task"] == "classification"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--hidden 2 --data t.csv --regress", "level holds words"),
        ("--hidden 2 --data t.csv --target x --target z --classify", "Only one target"),
        ("--hidden 2 --data iris --regress", "--regress: the built-in Iris data classifies"),
        ("z.json --data t.csv --regress", "--regress: the network classifies z"),
    ],
)
def test_a_task_that_cannot_be_had_is_refused(train, capsys, words, message):
    nnstudio.network_for(nnstudio.load_table("t.csv", "z")).save("z.json")
    with pytest.raises(SystemExit):
        train(words)
    assert message in capsys.readouterr().err


def test_dates_are_refused_as_an_autoencoders_targets(train, capsys):
    write("t.csv", "day,x,y", [(f"2024-01-{at % 28 + 1:02}", at % 7, at / 7) for at in range(40)])
    with pytest.raises(SystemExit):
        train("--hidden 2 --data t.csv --reconstruct")
    assert "day holds dates" in capsys.readouterr().err
    assert not Path("out.json").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize("most_carried", [10, 1000])
def test_a_table_whose_name_is_not_utf8_is_saved(train, monkeypatch, most_carried):
    monkeypatch.setattr(
        "nnstudio.document.file_format.data_entries.MAX_CARRIED_CELLS", most_carried
    )
    write(name := os.fsdecode(b"caf\xe9.csv"))
    train(f"--hidden 2 --data {name}")
    data = nnstudio.load("out.json").data
    assert (data.title, len(data.table)) == ("caf?.csv", len(ROWS))


def test_a_path_that_the_system_refuses_gives_a_message(train, capsys):
    with pytest.raises(SystemExit):
        train(f"--hidden 2 --data {'a' * 5000}")
    assert capsys.readouterr().err.startswith("nnstudio: ")


def test_a_failure_does_not_pass_control_characters_to_the_terminal(train, capsys):
    write("t.csv", "id,x\x07,z,level")
    with pytest.raises(SystemExit):
        train("--hidden 2 --data t.csv --target nothing")
    assert "one of id, x , z, level" in capsys.readouterr().err
