import pytest

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Scaled
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.building import dense

ENCODING = Encoding((Dated("sold", "year"),), (Scaled("price", 0.0, 1.0),))
DOCUMENT = Document(dense([1, 1]), encoding=ENCODING)


@pytest.mark.parametrize("text", ["2023-03-25", "25/03/2023", "3/25/23", "25 Mar 2023"])
def test_a_date_is_read_as_a_table_would_spell_it(text):
    assert DOCUMENT.read_cell(0, text) == "2023-03-25"


def test_a_date_with_two_readings_is_refused():
    with pytest.raises(StudioError, match="two ways"):
        DOCUMENT.read_cell(0, "03/04/2023")
