import csv
import json

import numpy as np
import pytest

import nnstudio
from nnstudio.cli import main
from nnstudio.data.reading import read_text
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.source import DataSource
from nnstudio.document.evaluation.cases import cases_in, read_cases
from nnstudio.document.evaluation.predictions import Predictions, export_predictions
from nnstudio.document.evaluation.results import rows_of
from nnstudio.document.file_format.storage import load
from nnstudio.document.learning import fitting
from nnstudio.errors import StudioError
from nnstudio.locations import resource
from nnstudio.network.reshaping import resize_layer

FRUIT = "Fruit weight,colour,kind\n" + "".join(
    f"{100 + 7 * (at % 11)},{('red', 'green')[at % 2]},{('apple', 'pear', 'plum')[at % 3]}\n"
    for at in range(30)
)


@pytest.fixture
def fruit():
    return fitting.network_for(DataSource.of_sheet(read_text(FRUIT), title="Fruit"))


@pytest.fixture
def table(tmp_path):
    def written(text):
        (path := tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return path

    return written


def predicted(document, path):
    return Predictions.of(document.network, read_cases(document, path))


def by_name(made):
    return {each.name: each.values for each in made.columns}


def test_columns_match_in_any_order_case_and_spacing_and_every_row_comes_out(fruit, table):
    text = "kind,COLOUR,note,fruit_weight\npear,Green,a,120\n,RED ,b,\napple,,c,90\n"
    made = predicted(fruit, table(text))
    assert np.allclose(made.outputs, fruit.predict([[120, "green"], ["", "red"], [90, ""]]))
    error = by_name(made)["error"]
    assert error[0] == pytest.approx(1 - made.outputs[0, 1])
    assert np.isnan(error[1])
    assert made.order("error", descending=True)[-1] == made.order("error")[-1] == 1
    assert "Filled 2 gaps." in made.cases.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Fruit weight,size\n1,2\n", "lacks a column that the network needs: colour"),
        ("Fruit weight,colour\n1,red\n2,blue\n", "Row 2, colour: the network has not seen “blue”"),
        ("Fruit weight,colour\nheavy,red\nlight,red\n5,red\n", "Row 1, Fruit weight: “heavy”"),
        ("fruitweight,FRUIT_WEIGHT,colour\n1,2,red\n", "Several columns could be Fruit weight"),
    ],
)
def test_what_does_not_match_is_named(fruit, table, text, message):
    with pytest.raises(StudioError, match=message):
        read_cases(fruit, table(text))


@pytest.mark.parametrize("header", ["", "p,q\n", "x2,x1\n"])
def test_a_plain_network_takes_columns_by_position_or_name(table, header):
    made = predicted(load(resource("examples", "xor.json")), table(f"{header}0,1\n1,1\n"))
    assert made.outputs.tolist() == [[1], [0]]


def test_a_plain_network_refuses_another_count_of_columns(table):
    with pytest.raises(StudioError, match="has 5 columns, but the network takes 2"):
        read_cases(load(resource("examples", "xor.json")), table("0,1,2,3,4\n1,1,2,3,4\n"))


def test_errors_are_in_the_targets_units_and_sort_by_size():
    text = "x,price\n" + "".join(f"{at * at},{1000.5 + 37 * at}\n" for at in range(25))
    document = fitting.network_for(DataSource.of_sheet(read_text(text), title="Prices"))
    made = Predictions.of(document.network, cases_in(rows_of(document)))
    expected = document.predict([[at * at] for at in range(25)])[:, 0] - 1000.5 - 37 * np.arange(25)
    assert np.allclose(by_name(made)["error"], expected)
    assert made.order("error", descending=True).tolist() == np.argsort(-abs(expected)).tolist()
    assert by_name(made)["set"].tolist().count("test") == 5


def test_no_exported_text_is_a_formula_and_negative_numbers_stay(fruit, table, tmp_path):
    path = table("Fruit weight,colour,=note\n-5.5,red,=1+1\n3,red,@SUM(A1)\n")
    export_predictions(predicted(fruit, path), out := tmp_path / "out.csv")
    header, *rows = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert header == ["predicted", "confidence", "Fruit weight", "colour", "'=note"]
    assert [row[2:] for row in rows] == [["-5.5", "red", "'=1+1"], ["3", "red", "'@SUM(A1)"]]


def test_the_command_prints_or_writes_but_never_over_its_inputs(fruit, table, tmp_path, capsys):
    fruit.save(file := tmp_path / "fruit.json")
    path = table("colour,Fruit weight\nred,120\ngreen,80\n")
    command = ["predict", str(file), "--data", str(path)]
    main([*command, "--json", "-o", str(tmp_path / "out.csv")])
    printed = json.loads(capsys.readouterr().out)
    assert np.allclose(printed["outputs"], fruit.predict([[120, "red"], [80, "green"]]))
    lines = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == printed["labels"]
    for source in (file, path):
        before = source.read_bytes()
        with pytest.raises(SystemExit):
            main([*command, "-o", str(source)])
        assert "would replace" in capsys.readouterr().err
        assert source.read_bytes() == before


def test_the_command_prints_an_aligned_table(fruit, table, tmp_path, capsys):
    fruit.save(file := tmp_path / "fruit.json")
    main(["predict", str(file), "--data", str(table("colour,Fruit weight\nred,120\ngreen,80\n"))])
    header, *lines = capsys.readouterr().out.splitlines()
    assert header.split() == ["row", "predicted", "confidence"]
    first, second = fruit.labels_of(fruit.predict([[120, "red"], [80, "green"]]))
    assert [line.split()[:2] for line in lines] == [["1", first], ["2", second]]
    assert {len(line) for line in lines} == {len(header)}


UNSEEN = "Fruit weight,colour\n110,red\n120,blue\n130,\n140,=pink\n"


def test_unseen_categories_are_counted_and_can_be_taken_for_gaps(fruit, table, tmp_path):
    with pytest.raises(StudioError, match=r"Row 2, colour.*blue.*2 of 4 rows.*unseen_as_gaps"):
        nnstudio.predict_table(fruit, table(UNSEEN))
    made = nnstudio.predict_table(fruit, table(UNSEEN), unseen_as_gaps=True)
    assert np.allclose(made.outputs, fruit.predict([[110, "red"], [120, ""], [130, ""], [140, ""]]))
    assert made.has_unseen.tolist() == [False, True, False, True]
    nnstudio.export_predictions(made, out := tmp_path / "out.csv")
    rows = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert [row["unseen"] for row in rows] == ["", "colour: blue", "", "colour: =pink"]


def test_the_command_line_names_its_own_remedy_for_unseen_categories(
    fruit, table, tmp_path, capsys
):
    fruit.save(tmp_path / "fruit.json")
    command = ["predict", str(tmp_path / "fruit.json"), "--data", str(table(UNSEEN))]
    with pytest.raises(SystemExit):
        main(command)
    assert capsys.readouterr().err.endswith("rows. To predict every row, add --unseen-as-gaps.\n")
    main([*command, "--unseen-as-gaps", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (len(result["outputs"]), result["unseen_rows"]) == (4, [2, 4])
    main([*command, "--unseen-as-gaps"])
    assert capsys.readouterr().out.splitlines()[2].endswith("colour: blue")


def test_columns_named_like_results_all_get_different_names(fruit, table):
    text = "Fruit weight,colour,predicted,predicted (given)\n100,red,a,b\n"
    names = [each.name for each in predicted(fruit, table(text)).columns]
    assert len(set(names)) == len(names) == 6


def test_classes_spelled_as_numbers_are_matched_by_value(table):
    text = "x,dose\n" + "".join(f"{at % 7},{('1.50', '2.00')[at % 2]}\n" for at in range(30))
    sheet = read_text(text, nnstudio.ReadOptions(kinds={"dose": ColumnKind.CATEGORY}))
    document = fitting.network_for(DataSource.of_sheet(sheet, title="Doses"))
    assert set(by_name(predicted(document, table(text)))["actual"]) == {"1.50", "2.00"}


def test_a_new_neuron_does_not_take_the_name_of_a_category_column():
    text = "x,input 2,y\n" + "".join(f"{at % 7},{'ab'[at % 2]},{at / 7}\n" for at in range(30))
    document = fitting.network_for(DataSource.of_sheet(read_text(text), title="T"))
    for size in (1, 2):
        document = document.with_network(resize_layer(document.network, 0, size))
    assert nnstudio.loads(nnstudio.dumps(document)).encoding == document.encoding
