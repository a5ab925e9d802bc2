import json
from dataclasses import replace

import pytest

from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.errors import StudioError
from nnstudio.network.model import Connection, Layer, Network

NETWORK = Network((Layer(2), Layer(1)), (Connection.of(0, 1, [[1e300], [2.05]]),))
PLAIN = dumps(Document(NETWORK, title='"2.0" or 1e3', case=(-0.0, 1e-7)))


def with_size(spelling):
    assert PLAIN.count(b'"size": 2') == 1
    return PLAIN.replace(b'"size": 2', b'"size": ' + spelling.encode())


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_file_from_a_program_that_has_only_floats_is_the_same_document(name):
    content = dumps(replace(load_example(name), decimals=3))
    floats = json.dumps(json.loads(content, parse_int=float)).encode()
    assert b'"decimals": 3.0' in floats
    assert dumps(loads(floats)) == content


@pytest.mark.parametrize("spelling", ["2.0", "2.000", "2e0", "0.2E1", "2.00e+00", "20e-1"])
def test_text_and_other_numbers_stay_as_they_are(spelling):
    assert dumps(loads(with_size(spelling))) == PLAIN


@pytest.mark.parametrize("spelling", ["2.5", "2.05", "2.00000000000000000001", "25e-1", '"2"'])
def test_what_is_not_whole_is_refused_with_its_place(spelling):
    with pytest.raises(StudioError, match=r"^layers\[0\].size must be a whole number, not"):
        loads(with_size(spelling))
