import pytest

from nnstudio.cli import main
from nnstudio.data.reading import read_text
from nnstudio.data.source import DataSource
from nnstudio.document.learning import fitting

TABLE = "size,price\n1,2.5\n2,3.5\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict n.json --data new.csv -o own.csv", "own.csv is the network's table"),
        ("train n.json --epochs 1 -o own.csv", "own.csv is the network's table"),
        ("predict n.json --data new.csv -o new.csv", "new.csv is the table being predicted on"),
        ("predict n.json --data new.csv -o renamed.csv", "exists, and is not an export"),
        ("train n.json --epochs 1 -o renamed.csv", "renamed.csv exists, and is not a network"),
        ("train n.json --epochs 1 -o other.json", "other.json exists, and is not a network"),
    ],
)
def test_no_command_writes_over_a_table(tmp_path, monkeypatch, capsys, command, message):
    monkeypatch.chdir(tmp_path)
    for name in ("own.csv", "new.csv", "renamed.csv"):
        (tmp_path / name).write_text(TABLE)
    (tmp_path / "other.json").write_text('{"format": "mine"}')
    fitting.network_for(DataSource.of_sheet(read_text(TABLE), title="own.csv")).save("n.json")
    with pytest.raises(SystemExit):
        main(command.split())
    assert message in capsys.readouterr().err
    assert {each.read_text() for each in tmp_path.glob("*.csv")} == {TABLE}


@pytest.mark.parametrize("command", ["predict n.json --data new.csv", "train n.json --epochs 1"])
def test_a_command_replaces_an_empty_file_and_its_own_output(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(TABLE)
    (output := tmp_path / "out").touch()
    written = []
    for seed in (1, 2):
        fitting.network_for(DataSource.of_sheet(read_text(TABLE), title="t"), (3,), seed).save(
            "n.json"
        )
        main([*command.split(), "-o", "out"])
        written.append(output.read_bytes())
    assert written[0] != written[1]


def test_predictions_replace_earlier_ones_with_other_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitting.network_for(DataSource.of_sheet(read_text(TABLE), title="t")).save("n.json")
    for table, heading in (
        (TABLE, "actual,predicted,error,size"),
        ("size,shop\n3,north\n", "predicted,size,shop"),
        (TABLE, "actual,predicted,error,size"),
    ):
        (tmp_path / "new.csv").write_text(table)
        main(["predict", "n.json", "--data", "new.csv", "-o", "out.csv"])
        assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith(heading)
