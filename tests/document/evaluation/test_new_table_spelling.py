"""A new table is asked about, and never read by the training table's habits."""

import json

import pytest

import nnstudio
from nnstudio.cli import main
from nnstudio.data.loading import load_table
from nnstudio.data.problems import ReadingError
from nnstudio.document.evaluation.cases import read_cases
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import fitting
from nnstudio.document.tables import table_edits

TRAINING = "day;rent;price\n03/24/2024;980,5;2,5\n04/02/2024;1.400;3,5\n05/06/2024;700;1,25\n"


@pytest.fixture
def document(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.csv").write_text(TRAINING)
    return fitting.network_for(load_table("own.csv"))


@pytest.fixture
def new(tmp_path):
    def written(row):
        (path := tmp_path / "new.csv").write_text(f"day,rent\n{row}\n")
        return path

    return written


@pytest.mark.parametrize("is_reopened", [False, True])
def test_each_question_gives_both_readings_and_leads_with_the_habit(document, new, is_reopened):
    if is_reopened:
        document = loads(dumps(table_edits.write(document, 0, 1, [["900"]])))
    path = new("03/04/2024,1.250")
    with pytest.raises(ReadingError, match=r"1.25 with.* 1250 with.*had decimal commas") as mark:
        read_cases(document, path)
    with pytest.raises(ReadingError, match=r"3 April 2024 or 4 March 2024.*month first") as order:
        read_cases(document, path, mark.value.remedies[0][1])
    columns = read_cases(document, path, order.value.remedies[0][1]).table.columns
    assert (str(columns["day"][0])[:10], columns["rent"][0]) == ("2024-03-04", 1250)


def test_a_table_that_shows_its_own_spelling_is_read_that_way(document, new):
    columns = read_cases(document, new("03/04/2024,1.250\n24/03/2024,0.5")).table.columns
    assert (str(columns["day"][0])[:10], columns["rent"][0]) == ("2024-04-03", 1.25)


def test_the_command_line_names_the_options_and_takes_them(document, new, capsys):
    document.save("n.json")
    command = ["predict", "n.json", "--json", "--data", str(new("03/04/2024,1.250"))]
    for answer in ("--decimal .", "--day-first"):
        with pytest.raises(SystemExit):
            main(command)
        assert answer in capsys.readouterr().err
        command += answer.split()
    main(command)
    expected = nnstudio.load("n.json").predict([["2024-04-03", 1.25]])
    assert json.loads(capsys.readouterr().out)["outputs"] == expected.tolist()
