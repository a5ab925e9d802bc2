import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

from nnstudio.data.fitting import fit_encoding, suits
from nnstudio.data.source import DataSource
from nnstudio.data.splitting import split
from nnstudio.data.table import Table
from nnstudio.errors import StudioError

IRIS = DataSource("iris")


def test_iris_is_the_published_table():
    table, published = IRIS.table, load_iris()
    assert np.array_equal(np.transpose([table.columns[c] for c in table.inputs]), published.data)
    assert np.array_equal(table.columns["species"], published.target_names[published.target])


def test_the_circle_is_a_disc_inside_a_ring():
    columns = DataSource("circle").table.columns
    assert np.array_equal(
        np.hypot(columns["x₁"], columns["x₂"]) < 1.2, columns["region"] == "inside"
    )


def test_the_split_is_stratified_seeded_and_complete():
    rows = IRIS.split
    assert sorted([*rows.train, *rows.test]) == list(range(150))
    _, counts = np.unique(IRIS.table.columns["species"][rows.test], return_counts=True)
    assert counts.tolist() == [10, 10, 10]
    assert np.array_equal(rows.test, DataSource("iris").split.test)
    assert not np.array_equal(rows.test, DataSource("iris", seed=1).split.test)


def test_every_class_keeps_a_training_row():
    assert len(split(IRIS.table, 0.999, 0).train) == 3


def test_a_truth_table_is_neither_split_nor_scaled():
    data = DataSource("xor", test_fraction=0.5)
    encoding = fit_encoding(data.table, data.split.train)
    assert len(data.split.test) == 0
    assert encoding.encode_inputs(data.table.columns).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert encoding.encode_targets(data.table.columns).tolist() == [[0], [1], [1], [0]]


def test_scaling_is_fitted_on_the_training_rows_alone():
    table, rows = IRIS.table, IRIS.split
    encoding = fit_encoding(table, rows.train)
    raw = load_iris().data
    expected = StandardScaler().fit(raw[rows.train]).transform(raw)
    np.testing.assert_allclose(encoding.encode_inputs(table.columns), expected, atol=1e-9)


def test_categories_get_a_neuron_each_and_a_constant_column_is_safe():
    columns = {"sky": np.array(["sun", "rain"]), "k": np.ones(2), "y": np.array([1.0, 3.0])}
    table = Table(columns, ("y",))
    encoding = fit_encoding(table, np.arange(2))
    assert encoding.encode_inputs(columns).tolist() == [[0, 1, 0], [1, 0, 0]]
    assert encoding.encode_targets(columns).tolist() == [[-1], [1]]
    assert suits(encoding, table)
    assert not suits(encoding, IRIS.table)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "mnist"}, "not a built-in"),
        ({"name": "iris", "test_fraction": 1}, "test share"),
        ({"name": "iris", "test_fraction": float("nan")}, "test share"),
        ({"name": "iris", "seed": -1}, "seed"),
    ],
)
def test_bad_sources_are_refused(fields, message):
    with pytest.raises(StudioError, match=message):
        DataSource(**fields)
