import numpy as np
import pytest

from nnstudio.data.roles import Role
from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps, load, loads
from nnstudio.document.learning import feeding, fitting, jobs
from nnstudio.document.tables import table_edits
from nnstudio.errors import StudioError
from nnstudio.network.building import dense


def typed(*sizes):
    return table_edits.new_table(Document(dense(sizes, "tanh", "linear", 0)))


def cells(document, column):
    return document.data.own.sheet.columns[column].values.tolist()


@pytest.mark.parametrize("targets", ["0110", "0000", "3737"])
def test_a_typed_table_trains_as_it_is(targets):
    document = table_edits.fill_truth_table(typed(2, 3, 1))
    document = table_edits.paste(document, 0, 2, "\n".join(targets))
    job = jobs.job_for(document)
    assert job.train.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert job.train.targets.ravel().tolist() == list(map(float, targets))
    assert not len(job.test)


def test_an_empty_or_half_typed_table_saves_and_opens(tmp_path):
    for document in (typed(2, 1), table_edits.write(typed(2, 1), 0, 0, [["1"]])):
        document.save(tmp_path / "half.json")
        opened = load(tmp_path / "half.json")
        assert cells(opened, 0) == cells(document, 0)
        assert opened.data.own.roles == document.data.own.roles


def test_editing_a_built_in_set_changes_that_cell_alone():
    iris = fitting.network_for("iris")
    edited = table_edits.write(iris, 3, 4, [["VIRGINICA"]])
    expected = iris.data.table.columns[iris.data.table.class_column].tolist()
    expected[3] = expected[-1]
    assert cells(edited, 4) == expected
    assert feeding.misfit(edited) is None
    assert iris.data.own is None


def test_a_renamed_column_still_feeds_its_neurons():
    circle = fitting.network_for("circle")
    circle = fitting.with_data(circle, circle.data.changed(features=("xy",)))
    renamed = table_edits.rename(circle, 1, "height")
    assert renamed.network.layers[0].labels[1] == "height"
    assert np.array_equal(*(jobs.job_for(each).train.inputs for each in (circle, renamed)))
    assert renamed.data.features == ("xy",)


def test_rows_columns_and_roles():
    document = table_edits.paste(typed(2, 1), 0, 0, "a\tb\tc\n1\t2\t3\n4\t5\t6\n")
    document = table_edits.add_column(table_edits.insert_row(document, 1), Role.INPUT)
    document = table_edits.write(document, 0, 2, [["red"], ["Red"]])
    assert cells(document, 2) == ["red", "red", ""]
    document = table_edits.remove_columns(table_edits.remove_rows(document, range(1, 2)), range(1))
    document = table_edits.set_role(document, 1, Role.LEFT_OUT)
    assert {n: v.tolist() for n, v in document.data.table.columns.items()} == {
        "b": [2, 5],
        "c": [3, 6],
    }


def test_bad_edits_are_refused_by_place():
    document = table_edits.fill_truth_table(typed(2, 1))
    with pytest.raises(StudioError, match="Row 3, x₁: “many” is not a number"):
        table_edits.paste(document, 1, 0, "5\nmany")
    with pytest.raises(StudioError, match="room for 1"):
        table_edits.paste(document, 0, 2, "1\t2")
    with pytest.raises(StudioError, match="no other column"):
        table_edits.rename(document, 0, "x₂")


def test_taking_the_name_of_a_removed_column_leaves_a_network_that_opens():
    penguins = fitting.network_for("penguins")
    names = list(penguins.data.table.columns)
    island = names.index("island")
    edited = table_edits.remove_columns(penguins, range(island, island + 1))
    names.remove("island")
    number = names.index(next(name for name in names if "mass" in name))
    renamed = table_edits.rename(edited, number, "island")
    assert renamed.encoding == penguins.encoding
    assert loads(dumps(renamed)).current_trace is not None
    assert feeding.misfit(renamed)
