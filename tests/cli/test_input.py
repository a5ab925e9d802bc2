import json

import pytest

from nnstudio.cli import main
from nnstudio.cli.common import parse_case
from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.building import dense

INPUTS = (Dated("day", mean=1, scale=2), OneHot("metal", "steel"), Scaled("mass", 10, 20))
PARTS = Document(
    dense([3, 1], "relu", "linear", 0),
    encoding=Encoding(INPUTS, (Scaled("cost"),), {"metal": ("steel", "tin")}),
)


@pytest.mark.parametrize(
    ("text", "encoded"),
    [("1970-01-08,steel,50", [3, 1, 2]), ("1970-01-08, steel, ", [3, 1, 0]), (",,", [0, 0, 0])],
)
def test_dates_and_gaps_are_taken(text, encoded, tmp_path, capsys):
    PARTS.save(path := tmp_path / "parts.json")

    def run(*arguments):
        main([*arguments, str(path), "--input", text])
        return capsys.readouterr().out

    assert json.loads(run("trace", "--json"))["layers"][0]["a"] == encoded
    expected = PARTS.network.connections[0].weights[:, 0] @ encoded
    assert float(run("predict")) == pytest.approx(expected)
    assert "Layer 1" in run("trace")
    assert "loss" in run("trace", "--target", "1").lower()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("soon,tin,1", "“soon” is not a date"),
        (",tin,x", "not a number"),
        (",,,x", "takes 3 values"),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(StudioError, match=message):
        parse_case(PARTS, text)


def test_a_value_with_a_comma_is_counted_and_can_be_quoted():
    inputs = (OneHot("district", "Old, Town"), Scaled("age"))
    encoding = Encoding(inputs, (Scaled("price"),), {"district": ("North", "Old, Town")})
    document = Document(dense([2, 1]), encoding=encoding)
    with pytest.raises(StudioError, match=r"takes 2 values .* has 3\. Put double quotes"):
        parse_case(document, "Old, Town,50")
    with pytest.raises(StudioError, match="one of North, “Old, Town”, not"):
        parse_case(document, "East,50")
    assert parse_case(document, '"Old, Town",50') == ["Old, Town", 50]
