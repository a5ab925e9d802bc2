import json

import pytest

from nnstudio.cli import main


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "fruit.csv"
    path.write_text("mass;kind\n1,5;pear\n3O;plum\n2,5;\n")
    return str(path)


def test_json_describes_each_column(table, capsys):
    main(["inspect", table, "--json", "--kind", "Mass=number", "--separator", "semicolon"])
    result = json.loads(capsys.readouterr().out)
    assert result["rows"] == 3
    assert result["columns"] == [
        {"name": "mass", "kind": "number", "missing": 1, "mean": 2},
        {"name": "kind", "kind": "category", "missing": 1, "distinct": 2},
    ]


def test_plain_output_says_what_was_dropped(table, capsys):
    main(["inspect", table, "--kind", "mass=number"])
    output = capsys.readouterr().out
    assert "3 rows, 2 columns" in output
    assert "Read with a header, semicolon separators, decimal commas, utf-8 text." in output
    assert "1 unreadable value" in output


def test_a_bad_cell_is_named_with_the_option(table, capsys):
    with pytest.raises(SystemExit):
        main(["inspect", table])
    message = capsys.readouterr().err
    assert "line 3, in column “mass”, “3O”" in message
    assert "--kind" in message


@pytest.mark.parametrize(
    "command", [["inspect"], ["train", "--hidden", "2", "-o", "net.json", "--data"]]
)
@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("floor area,y\n1,1\n2,2\n3O,3\n4,4\n", "with --kind 'floor area=number' such"),
        ("day,y\n01/02/2024,1\n03/04/2024,2\n", "with --day-first or --month-first."),
        ("x;y\n1,234;1\n2,345;2\n", "with --decimal . or --decimal ,"),
        ("x\n1,5\n2,5\n", "--separator comma for two, or --separator semicolon"),
    ],
)
def test_advice_names_flags(command, text, advice, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(SystemExit):
        main([*command, "t.csv"])
    assert advice in capsys.readouterr().err
