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
