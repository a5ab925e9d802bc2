"""Damaged input gives a sound document or a plain refusal."""

import gzip
import math

import numpy as np
import onnx
import pytest

from nnstudio.data.reading import read_table, read_text
from nnstudio.data.source import DataSource
from nnstudio.document import clipping
from nnstudio.document.document import Document
from nnstudio.document.evaluation.cases import read_cases
from nnstudio.document.file_format.storage import dumps, load, loads
from nnstudio.document.learning import fitting
from nnstudio.document.lessons import batches
from nnstudio.document.tables import table_edits
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.exchange.onnx_import import read_onnx
from nnstudio.network.matrix_text import read_matrix
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.numerals import format_exact, parse_number, parse_whole_number
from tests.robustness.mutations import (
    FIXTURES,
    NETWORK_FILES,
    chances,
    damaged_bytes,
    damaged_json,
    damaged_text,
    naming,
    refusable,
)
from tests.robustness.soundness import read_soundly

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TABLE = b"""grams,colour,day,price
50,red,2024-01-31,1.5
"1,500.5",green,2024-02-01,2
,red,,3.25
70,green,2024-03-09,4
"""


def each_example(count, make, attempt):
    """`attempt` checks one damaged input, and returns None if it was refused."""
    refusals = 0
    for chance in chances(count):
        damaged = make(chance)
        with naming(damaged):
            refusals += attempt(damaged) is None
    assert refusals


@pytest.mark.parametrize("path", NETWORK_FILES, ids=lambda path: path.stem)
@pytest.mark.parametrize("damage", [damaged_json, damaged_bytes])
def test_network_files(path, damage):
    content = path.read_bytes()
    each_example(
        150,
        lambda chance: damage(content, chance),
        lambda damaged: read_soundly(loads, damaged, FIXTURES),
    )


@pytest.mark.parametrize("name", ["table.csv", "table.csv.gz"])
def test_tables(tmp_path, name):
    path, trained = tmp_path / name, load(FIXTURES / "carried.json")

    def make(chance):
        if path.suffix == ".csv":
            return damaged_bytes(TABLE, chance)
        packed = gzip.compress(damaged_bytes(TABLE, chance), mtime=0)
        return chance.choice((packed, damaged_bytes(packed, chance)))

    def fitted():
        data = DataSource.of_sheet(read_table(path), title=name)
        return fitting.fit_to_data(fitting.with_data(Document(), data))

    def attempt(damaged):
        path.write_bytes(damaged)
        with refusable():
            assert read_cases(trained, path).inputs.shape[1] == 5
        return read_soundly(fitted)

    each_example(50, make, attempt)


def test_a_network_is_not_fitted_to_dates_that_no_file_could_hold_as_outputs():
    data = DataSource.of_sheet(read_text("x,day\n1,2024-01-31\n2,2024-02-14\n"), title="Days")
    with pytest.raises(StudioError, match="day holds dates"):
        fitting.fit_to_data(fitting.with_data(Document(), data))


def test_a_carried_negative_zero_keeps_its_sign():
    content = (FIXTURES / "carried.json").read_bytes().replace(b"[1.5, 2,", b"[-0.0, -10.0,")
    assert b"[-0.0,-10,3,null]" in dumps(read_soundly(loads, content))


@pytest.mark.parametrize("name", ["drawn.json", "carried.json"])
@pytest.mark.parametrize("part", ["file", "graph", "metadata"])
def test_onnx_models(tmp_path, name, part):
    path = tmp_path / "model.onnx"
    export_onnx(load(FIXTURES / name), path)
    content = path.read_bytes()

    def make(chance):
        model = onnx.load_model_from_string(content)
        if part == "metadata":
            entry = max(model.metadata_props, key=lambda each: len(each.value))
            entry.value = damaged_json(entry.value, chance).decode()
            return chance.choice((model.SerializeToString(),) * 9 + (content[:99],))
        if part == "graph":
            del model.metadata_props[:]
        changed = bytearray(model.SerializeToString())
        for _ in range(chance.randint(1, 3)):  # in place, so that the lengths inside stay right
            changed[chance.randrange(len(changed))] = chance.choice((0, 1, 2, 7, 49, 127, 255))
        return bytes(changed)

    def attempt(damaged):
        path.write_bytes(damaged)
        return read_soundly(read_onnx, path)

    each_example(40, make, attempt)


@pytest.mark.parametrize("parts", [[WholeLayer(1)], [Neuron(1, 0)], [*map(WholeLayer, range(3))]])
def test_pasting_on_the_canvas(parts):
    document = load(FIXTURES / "drawn.json")
    before, content = dumps(document), clipping.copy(document, parts).write()

    def pasted(damaged, into, selection):
        return clipping.paste(into, clipping.Clip.read(damaged), selection, seed=0)[0]

    def attempt(damaged):
        read_soundly(pasted, damaged, Document(), [])
        return read_soundly(pasted, damaged, document, [Neuron(len(damaged) % 3, 0)])

    each_example(
        50, lambda chance: chance.choice((damaged_json, damaged_bytes))(content, chance), attempt
    )
    assert dumps(document) == before


@pytest.mark.parametrize(
    ("name", "text", "paste"),
    [
        ("drawn.json", "[[1. 2.]\n [3. 4.]]", batches.paste_rows),
        ("drawn.json", "x\ty\n1\t2\n3\t4\n", batches.paste_rows),
        ("carried.json", "50\tred\t2024-01-31\n7\tgreen\t\n", batches.paste_rows),
        (
            "carried.json",
            "50\tred\t2024-01-31\n7\tgreen\t\n",
            lambda document, text: table_edits.paste(document, 3, 0, text),
        ),
    ],
)
def test_pasting_rows(name, text, paste):
    document = load(FIXTURES / name)
    before = dumps(document)
    each_example(
        50,
        lambda chance: damaged_text(text, chance),
        lambda damaged: read_soundly(paste, document, damaged),
    )
    assert dumps(document) == before


@pytest.mark.parametrize("text", ["1\t-2,5\n\t1/3\n", "array([[1., 2e-3],\n [3., 4.]], dtype=f)"])
def test_pasting_a_matrix(text):
    def attempt(damaged):
        with refusable():
            values = read_matrix(damaged)
            assert values.size
            assert not np.isinf(values).any()
            return values

    each_example(500, lambda chance: damaged_text(text, chance), attempt)


@pytest.mark.parametrize("parse", [parse_number, parse_whole_number])
def test_the_number_field(parse):
    def attempt(damaged):
        with refusable():
            value = parse(damaged)
            assert math.isfinite(value)
            assert parse_number(format_exact(value)) == value
            return value

    typed = ("−1.5e3", "1/3", "4,096", "+ 2")
    each_example(1000, lambda chance: damaged_text(chance.choice(typed), chance), attempt)
