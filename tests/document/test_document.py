import pytest

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.document.layout import Layout
from nnstudio.errors import StudioError
from nnstudio.network import reshaping
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from tests.support.documents import fruit_classifier


def test_a_classifier_takes_the_datas_units_and_names_its_pick():
    document = fruit_classifier()
    outputs = document.predict([[200, "green"], [100, "red"]])
    assert outputs.tolist() == [[2, 0], [0, 1]]
    assert document.labels_of(outputs) == ["melon", "apple"]


def test_outputs_come_back_in_the_datas_units():
    network = Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[1]]),))
    encoding = Encoding((Scaled("celsius", 0, 5),), (Scaled("fahrenheit", 32, 9),))
    assert Document(network, encoding=encoding).predict([100]).tolist() == [[212]]


def test_an_unknown_category_is_refused():
    with pytest.raises(StudioError, match="blue"):
        fruit_classifier().with_input(1, "blue")


def test_input_values_follow_their_neurons():
    document = Document(dense([3, 1]), case=(4.0, 5.0, 6.0))
    network = reshaping.arrange_neurons(document.network, 0, [2, reshaping.NEW, 0])
    assert document.with_network(network).case == (6, 1, 4)


def test_the_encoding_follows_its_neurons():
    document = fruit_classifier()
    smaller = document.with_network(reshaping.remove_neurons(document.network, 0, [0]))
    assert smaller.case == ("red",)
    assert smaller.current_trace.a[-1].tolist() == [[0, 1]]


def test_moves_add_up_and_tidying_clears_them():
    layout = Layout().moved([1, 2], 3, 4).moved([1], 1, 1)
    assert (layout.offset(1), layout.offset(2), layout.offset(3)) == ((4, 5), (3, 4), (0, 0))
    assert layout.tidied() == Layout()
