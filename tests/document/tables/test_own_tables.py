from dataclasses import replace

import numpy as np
import pytest

import nnstudio
from nnstudio.data.values import OTHER
from nnstudio.document.learning import feeding, fitting
from nnstudio.explain.formula import as_text
from nnstudio.explain.working import Working
from nnstudio.network.parameters import flatten


def rows():
    days = np.datetime64("2023-01-01") + np.arange(60) * 9
    return [
        [at * 7 % 23, day, ("red", "blue")[at % 2], ("no", "yes", "yes")[at % 3]]
        for at, day in enumerate(days)
    ]


@pytest.fixture
def data_of(tmp_path):
    def load(cells):
        lines = ["mass,day,colour,answer", *(",".join(map(str, row)) for row in cells)]
        (tmp_path / "t.csv").write_text("\n".join(lines))
        return nnstudio.load_table(tmp_path / "t.csv", "answer")

    return load


@pytest.mark.parametrize("change", [{}, {"seed": 5}, {"test_fraction": 0.5}])
def test_test_rows_do_not_affect_the_encoding(data_of, change):
    def fitted(cells):
        document = nnstudio.network_for(data_of(cells))
        return fitting.with_data(document, document.data.changed(**change))

    clean, spoilt = fitted(rows()), rows()
    for at in clean.data.split.test:
        spoilt[at][:3] = 1e6, "1999-01-01", "green"
    document = fitted(spoilt)
    assert document.encoding == clean.encoding
    assert nnstudio.loads(nnstudio.dumps(nnstudio.train(document, epochs=1))).progress.epoch == 1


def test_a_category_seen_only_in_test_rows(data_of):
    cells = rows()
    row = int(data_of(cells).split.test[0])
    cells[row][2] = "green"
    document = feeding.with_sample(nnstudio.network_for(data_of(cells)), row)
    assert document.case[2] == OTHER
    assert document.encode([document.case])[0, -2:].tolist() == [0, 0]


def test_a_class_with_one_row_is_trained_on(data_of):
    cells = rows()
    cells[7][3] = "maybe"
    document = nnstudio.train(nnstudio.network_for(data_of(cells)), epochs=1)
    assert 7 in document.data.split.train
    assert document.encoding.classes == ("maybe", "no", "yes")


def test_a_small_table_travels_in_the_file(data_of, tmp_path):
    cells = rows()
    cells[0][:3] = "", "", ""
    document = nnstudio.network_for(data_of(cells))
    saved = nnstudio.dumps(document)
    (tmp_path / "t.csv").unlink()
    opened = nnstudio.loads(saved)
    assert nnstudio.dumps(opened) == saved
    assert nnstudio.score(opened) == nnstudio.score(document)


@pytest.mark.parametrize(
    ("case", "phrases"),
    [
        ((3.0, "1970-01-11", "red"), ["1970-01-11 is day 10", "sin(2π", "colour is red"]),
        (("", "", ""), ["mass is missing and counts as", "day is missing", "colour is missing"]),
    ],
)
def test_the_stepper_explains_each_input(data_of, case, phrases):
    document = nnstudio.network_for(data_of(rows()))
    working = Working(document.trace(case), document.names, 2, document.encoding, case)
    sides = (side for at in range(document.network.sizes[0]) for side in working.input(at))
    text = " ".join(as_text(side.term) for side in sides)
    assert [each for each in phrases if each not in text] == []


def test_reset_returns_to_when_training_on_this_data_began():
    first = nnstudio.train(nnstudio.network_for("moons"), epochs=2)
    second = nnstudio.train(first, "moons", epochs=1)
    assert second.progress.epoch == 3
    other = fitting.fit_to_data(fitting.with_data(first, "circle"))
    back = nnstudio.reset(nnstudio.train(other, epochs=2))
    assert np.array_equal(flatten(back.network), flatten(other.network))


def test_an_example_loses_its_texts_with_its_data():
    def fitted(document, name):
        return fitting.fit_to_data(fitting.with_data(document, name))

    example = nnstudio.load_example("spiral")
    assert fitted(example, "spiral").description == example.description
    assert (fitted(example, "iris").title, fitted(example, "iris").description) == ("", "")
    assert fitted(replace(example, title="Mine"), "iris").title == "Mine"
