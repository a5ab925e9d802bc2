import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from nnstudio.data.reading import read_text
from nnstudio.data.roles import Role
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.history import History
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.document.lessons import backprop
from nnstudio.document.tables import table_edits
from nnstudio.document.tables.refitting import Advice, advice, refit
from nnstudio.network.building import dense

FRUIT = "mass,colour,kind\n" + "".join(
    f"{100 + 7 * (at % 11)},{('green', 'red')[at % 3 % 2]},{('pear', 'plum')[at % 2]}\n"
    for at in range(40)
)
CASES = [[120, "red"], [150, "green"]]


@pytest.fixture
def fruit():
    return fitting.network_for(DataSource.of_sheet(read_text(FRUIT), title="Fruit"))


def write(document, column, text, rows="train"):
    return table_edits.write(document, int(getattr(document.data.split, rows)[0]), column, [[text]])


@pytest.mark.parametrize(
    "edit",
    [
        lambda fruit: write(fruit, 0, "900"),
        lambda fruit: table_edits.paste(fruit, 40, 0, "500\tred\tplum\n600\tred\tpear"),
        lambda fruit: table_edits.remove_rows(fruit, range(3, 12)),
    ],
)
def test_an_untrained_network_is_scaled_by_the_rows_that_it_will_train_on(fruit, edit):
    edited = edit(fruit)
    mass = jobs.job_for(edited).train.inputs[:, 0]
    assert (mass.mean(), mass.std()) == pytest.approx((0, 1), abs=1e-9)
    assert edited.encoding != fruit.encoding
    assert edited.network is fruit.network
    assert advice(edited) == Advice()


def test_a_new_category_gets_a_neuron_and_the_others_keep_their_weights(fruit):
    edited = write(fruit, 1, "blue")
    assert edited.network.layers[0].labels == (
        "mass",
        "colour: blue",
        "colour: green",
        "colour: red",
    )
    assert np.allclose(edited.predict(CASES), fruit.predict(CASES))


def test_a_third_class_turns_one_sigmoid_into_a_softmax(fruit):
    output = write(fruit, 2, "apple").network.layers[-1]
    assert (output.labels, output.activation) == (("apple", "pear", "plum"), "softmax")


def test_a_category_in_test_rows_alone_is_named_and_not_learnt(fruit):
    edited = write(fruit, 1, "blue", "test")
    assert edited.encoding == fruit.encoding
    assert "“blue” in colour" in advice(edited).text
    assert not advice(edited).can_refit


@pytest.mark.parametrize(
    ("column", "text", "named"), [(0, "900", "keeps"), (1, "blue", "blue"), (2, "apple", "apple")]
)
def test_a_trained_network_changes_only_when_asked(fruit, column, text, named):
    trained = running.train(fruit, epochs=2)
    edited = write(trained, column, text)
    assert np.array_equal(edited.predict(CASES), trained.predict(CASES))
    assert named in advice(edited).text
    assert advice(edited).can_refit
    fitted = refit(edited)
    assert advice(fitted) == Advice()
    assert running.train(fitted, epochs=1).progress.epoch == 3


def test_fitting_the_layers_keeps_each_category_with_its_trained_weights(fruit):
    trained = running.train(fruit, epochs=2)
    fitted = fitting.fit_to_data(write(trained, 1, "blue"))
    assert np.allclose(fitted.predict(CASES), trained.predict(CASES))


def test_a_change_of_target_and_back_leaves_a_network_trained(fruit):
    trained = running.train(fruit, epochs=2)
    back = table_edits.set_role(table_edits.set_role(trained, 2, Role.INPUT), 2, Role.TARGET)
    assert write(back, 0, "900").encoding == trained.encoding


def test_an_encoding_from_other_rows_is_kept(fruit):
    borrowed = replace(fruit, encoding=write(fruit, 0, "500").encoding)
    assert write(borrowed, 0, "900").encoding == borrowed.encoding


def test_a_new_column_is_named_until_it_has_a_neuron(fruit):
    edited = write(table_edits.add_column(fruit, Role.INPUT), 2, "5")
    assert advice(edited) == Advice("The network has no input for input 1.", can_refit=True)
    assert refit(edited).network.layers[0].labels[-1] == "input 1"


def test_numbers_that_went_in_as_typed_stay_so():
    typed = table_edits.fill_truth_table(table_edits.new_table(Document(dense([2, 1]))))
    typed = table_edits.paste(typed, 0, 2, "0\n1\n1\n0")
    for document in (typed, fitting.fit_to_data(typed), fitting.network_for("circle")):
        edited = write(document, 0, "900")
        assert jobs.job_for(edited).train.inputs.max() == 900
        assert advice(edited) == Advice()


def test_a_target_keeps_its_value_in_the_datas_units():
    text = "x,y\n" + "".join(f"{at * at},{at}.5\n" for at in range(30))
    document = fitting.network_for(DataSource.of_sheet(read_text(text), title="Line"))
    edited = write(backprop.with_target(document, [7]), 1, "900")
    assert edited.encoding.outputs != document.encoding.outputs
    assert backprop.target_value(edited, 0) == pytest.approx(7)


def test_an_edit_shares_the_other_columns_and_frees_what_it_replaced(fruit):
    gapped = write(write(fruit, 2, ""), 0, "1")
    edited = write(gapped, 0, "2")
    assert edited.data.table.columns["colour"] is gapped.data.table.columns["colour"]
    replaced = weakref.ref(write(edited, 0, "3").data.table.columns["mass"])
    gc.collect()
    assert replaced() is None


def test_old_copies_of_a_table_count_against_the_undo_budget():
    history = History(table_edits.insert_row(fitting.network_for("digits"), 0), budget=3_000_000)
    for _ in range(6):
        history.record("Insert", table_edits.insert_row(history.document, 0))
    for _ in range(6):
        history.undo()
    assert len(history.document.data.own.sheet) > 1798


def masses_tested(document):
    return sorted(document.data.table.columns["mass"][document.data.split.test].tolist())


def test_edits_move_no_row_between_train_and_test_once_trained():
    rows = "".join(f"{at * 7 % 40},{('pear', 'plum')[at % 2]}\n" for at in range(40))
    data = DataSource.of_sheet(read_text("mass,kind\n" + rows), title="Fruit")
    document = running.train(fitting.network_for(data), epochs=2)
    tested, first = masses_tested(document), int(data.split.test[0])
    for row in range(10):
        document = table_edits.write(document, row, 1, [["plum"]])
    document = table_edits.write(document, first, 1, [[""]])  # set aside, and brought back
    document = table_edits.write(document, first, 1, [["pear"]])
    document = table_edits.write(table_edits.insert_row(document, 0), 0, 0, [["99", "pear"]])
    assert masses_tested(document) == masses_tested(loads(dumps(document))) == tested
    gone = set(document.data.table.columns["mass"][5:20].tolist())
    document = table_edits.remove_rows(document, range(5, 20))
    assert masses_tested(document) == [each for each in tested if each not in gone]
    assert document.data.changed(seed=3).test_rows is None


def test_a_category_of_test_rows_only_is_named_with_its_reason(fruit):
    edited = write(write(running.train(fruit, epochs=1), 1, "blue", "test"), 1, "pink")
    text = advice(edited).text
    assert "“blue” in colour, “pink” in colour" in text
    assert text.endswith("No training row has “blue”.")
