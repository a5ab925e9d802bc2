from nnstudio.data.reading import read_text
from nnstudio.data.sheet import ReadOptions
from nnstudio.data.source import DataSource
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning.fitting import network_for
from nnstudio.document.tables import table_edits
from nnstudio.network.edits import rename_neuron


def fitted(text):
    return network_for(DataSource.of_sheet(read_text(text, ReadOptions(header=True)), title="T"))


def houses():
    return fitted("garage,sold\n" + "no,late\nyes,soon\n" * 3)


def inputs(document):
    return document.network.layers[0].labels


def test_inputs_name_their_column_and_outputs_do_not():
    assert inputs(houses()) == ("garage: no", "garage: yes")
    assert houses().network.layers[-1].labels == ("soon",)


def test_a_long_column_is_left_off_only_where_the_categories_are_clear():
    rows = "Married,yes,London,London,a\nSingle,no,Oxford,Bristol,b\n" * 3
    document = fitted("marital status,has a swimming pool,town of the buyer,seller,y\n" + rows)
    assert inputs(document)[::2] == (
        "Married",
        "has a swimming pool: no",
        "town of the buyer: London",
        "seller: Bristol",
    )


def test_names_follow_a_new_category_and_a_renamed_column():
    document = table_edits.write(houses(), 0, 0, [["shared"]])
    assert inputs(document) == ("garage: no", "garage: shared", "garage: yes")
    document = document.with_network(rename_neuron(document.network, 0, 0, "mine"))
    assert inputs(table_edits.rename(document, 0, "shed")) == ("mine", "shed: shared", "shed: yes")


def test_a_file_with_bare_names_keeps_them():
    document = loads(dumps(houses()).replace(b"garage: ", b""))
    assert inputs(document) == ("no", "yes")
    assert (document.predict([["yes"]]) == houses().predict([["yes"]])).all()
