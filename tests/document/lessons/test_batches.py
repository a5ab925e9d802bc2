from dataclasses import replace

import pytest

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Scaled
from nnstudio.data.values import GAP
from nnstudio.document.document import Document
from nnstudio.document.learning.fitting import network_for
from nnstudio.document.lessons import batches
from nnstudio.errors import StudioError
from nnstudio.network.building import dense
from tests.support.documents import fruit_classifier


@pytest.fixture
def document():
    return Document(dense([2, 3], "relu", "linear", 0))


@pytest.mark.parametrize(
    "text",
    ["0,5\t2\n-1\t4\n", "0,5;2\n\n−1;4", "1/2, 2\r\n-1, 4", "0.5  2\n-1 4", "[[.5 2.] [-1 4]]"],
)
def test_pasted_rows_are_read_and_the_first_becomes_the_input(document, text):
    pasted = batches.paste_rows(document, text)
    assert pasted.batch == ((0.5, 2), (-1, 4))
    assert pasted.case == (0.5, 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" \n", "no rows"),
        ("1 2\n3", "Row 2 has 1 value, but the network takes 2"),
        ("1 2\n3 nan", "Row 2: “nan” is not a number"),
        ("[[1 2 3]]", "takes 2 inputs"),
        ("1 2\n" * 257, "up to 256 rows"),
    ],
)
def test_a_bad_paste_is_refused(document, text, complaint):
    with pytest.raises(StudioError, match=complaint):
        batches.paste_rows(document, text)


def test_categories_are_pasted_as_words():
    document = fruit_classifier()
    case = document.current_case
    line = "\t".join(map(str, case))
    assert batches.paste_rows(document, line).batch == (case,)
    word = next(cell for cell in case if isinstance(cell, str))
    with pytest.raises(StudioError, match="not “plaid”"):
        batches.paste_rows(document, line.replace(word, "plaid"))


def test_dates_and_gaps_are_pasted():
    encoding = Encoding((Dated("day"), Scaled("mass")), (Scaled("y"),))
    document = Document(dense([2, 1]), encoding=encoding)
    pasted = batches.paste_rows(document, "2024-01-31\t2\n2024-02-01\t\n")
    assert pasted.batch == (("2024-01-31", 2), ("2024-02-01", GAP))
    with pytest.raises(StudioError, match="“soon” is not a date"):
        batches.paste_rows(document, "soon\t2")


def test_editing_an_empty_batch_changes_the_input_alone(document):
    edited = batches.set_cell(document, 0, 1, 7.0)
    assert (edited.case, edited.batch) == ((1, 7), ())


def test_rows_from_the_data_are_in_its_own_units():
    document = batches.take_from_data(network_for("iris"), 256)
    assert len(document.batch) == 150
    assert document.batch[0] == (5.1, 3.5, 1.4, 0.2)


def test_the_target_follows_a_row_of_the_data():
    document = replace(batches.take_from_data(network_for("iris"), 150), target=(1.0, 0.0, 0.0))
    assert batches.pick_row(document, 149).target == (0, 0, 1)


@pytest.mark.parametrize("text", ['"1.25","0.5"', "1.25\t0.5\t\n", "1,250;0,5;"])
def test_quotes_and_a_last_separator_are_pasted(document, text):
    assert batches.paste_rows(document, text).batch == ((1.25, 0.5),)


def test_a_comma_that_may_mark_thousands_is_not_guessed_at(document):
    with pytest.raises(StudioError, match="Row 2: “1,250” can be read two ways"):
        batches.paste_rows(document, "980\t2\n1,250\t0.5")
