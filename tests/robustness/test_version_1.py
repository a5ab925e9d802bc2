"""Every release must open these files whole. Add to them; never change what is there."""

import json
import math
import subprocess
import sys
from collections import defaultdict

import msgspec
import numpy as np
import pytest
from msgspec import inspect

from nnstudio.document.file_format.schema import FileEntry
from nnstudio.document.file_format.storage import dumps, load, loads
from tests.robustness.mutations import FIXTURES, NETWORK_FILES
from tests.robustness.soundness import assert_sound

each_file = pytest.mark.parametrize("path", NETWORK_FILES, ids=lambda path: path.stem)


def structs_in(kind):
    if isinstance(kind, inspect.StructType):
        yield kind
        inner = [field.type for field in kind.fields]
    else:
        inner = [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
        inner += [
            getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)
        ]
    for each in inner:
        yield from structs_in(each)


def gather_keys(value, tree, used):
    if isinstance(value, msgspec.Struct):
        used[type(value)] |= tree.keys()
        for field in msgspec.structs.fields(value):
            if field.encode_name in tree:
                gather_keys(getattr(value, field.name), tree[field.encode_name], used)
    elif isinstance(value, list | tuple):
        for pair in zip(value, tree, strict=True):
            gather_keys(*pair, used)


def test_the_files_use_every_key_of_the_schema():
    used = defaultdict(set)
    for content in (path.read_bytes() for path in NETWORK_FILES):
        gather_keys(msgspec.json.decode(content, type=FileEntry), json.loads(content), used)
    unused = {
        f"{struct.cls.__name__}.{field.encode_name}"
        for struct in structs_in(inspect.type_info(FileEntry))
        for field in struct.fields
        if field.encode_name not in used[struct.cls]
    }
    assert len(used) > 15
    assert not unused


@each_file
def test_saving_keeps_every_value_and_is_stable(path):
    assert json.loads(dumps(load(path), FIXTURES)) == json.loads(path.read_bytes())
    assert_sound(load(path))


@each_file
def test_it_opens_as_windows_editors_save_it(path):
    typed = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
    typed = typed.replace(b'"sigmoid"', b'"Sigmoid"').replace(
        b'n": "leaky_relu"', b'n": "Leaky ReLU"'
    )
    assert dumps(loads(typed, FIXTURES)) == dumps(load(path))


def test_a_drawn_network():
    document = load(FIXTURES / "drawn.json")
    # The hidden sums are 11 and −12, which the leak makes −3.
    assert document.predict(document.batch).tolist() == [[6.5, 7.5], [-2.5, 2.5]]
    first, _, skip = map(document.network.connection, (0, 1, 0), (1, 2, 2))
    assert first.present.tolist() == [[True, False], [True, True]]
    assert first.frozen.tolist() == [[False, False], [True, False]]
    assert skip.frozen.all()
    assert document.current_descent.loss_before == (5.5**2 + 7.5**2) / 2
    assert document.layout.notes[0].text == "Größe <b>\nsecond line"
    assert [each.verdict for each in document.exercise.answers] == ["right", "wrong", "shown"]
    assert (document.training.optimizer, document.training.patience) == ("momentum", 5)
    start = document.progress.start
    assert start.layers[1].neuron_keys[::2] == document.network.layers[2].neuron_keys
    assert document.progress.runs[0].curve.tolist() == [[0, 4, 5], [3, 1, 2]]


def test_predicting_does_not_load_numpys_random_numbers():
    code = "import sys, nnstudio; nnstudio.load(sys.argv[1]).predict([1, 2]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, FIXTURES / "drawn.json"])
    assert b"numpy.random" not in loaded.split()


def test_built_in_data():
    document = load(FIXTURES / "built-in.json")
    z = 2 - 1 + 0.25 * 4 + 0.5 * 2 + 2 * math.sin(1) - 1
    outputs = document.predict([2, 1])
    assert outputs.item() == pytest.approx(1 / (1 + math.exp(-z)))
    assert document.labels_of(outputs) == ["inside"]
    table = document.data.table
    assert len(table) == 20 - 2 + 1
    assert [column[-1] for column in table.columns.values()] == [0.5, -1, "inside"]


def test_a_carried_table():
    document = load(FIXTURES / "carried.json")
    # 2 + 2 + 0 + 1 + 3 + 1 = 9 and, with gaps, −2 + 1 = −1; each times 0.5, plus 2.
    outputs = document.predict([document.case, *document.batch])
    assert outputs.ravel().tolist() == pytest.approx([6.5, 1.5])
    columns = document.data.table.columns
    assert list(columns) == ["grams", "colour", "day", "price"]
    np.testing.assert_array_equal(columns["grams"], [50, 150, np.nan])
    assert str(columns["day"][1]) == "1970-01-09T12:30:00"
    assert document.data.split.test.tolist() == [1]


def test_a_referenced_table():
    document = load(FIXTURES / "referenced.json")
    assert document.predict([3, 4]).tolist() == [[8, 3]]
    document.data.load()
    _, right, day, code = (each.values for each in document.data.own.sheet.columns)
    assert right.tolist() == [1, 3.5, 5]
    assert str(day[0]) == "2024-02-01T00:00:00"
    assert code.tolist() == ["007", "010", "007"]
    assert document.data.table.targets == ("left", "right")
