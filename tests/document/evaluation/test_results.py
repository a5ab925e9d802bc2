import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from nnstudio.data.source import DataSource
from nnstudio.document.evaluation import results
from nnstudio.document.evaluation.plane import plane_of, span_of
from nnstudio.document.evaluation.regions import regions
from nnstudio.document.learning import fitting, painting


def test_confusion_agrees_with_scikit_learn():
    document = fitting.network_for("iris")
    rows, table, test = results.rows_of(document), document.data.table, document.data.split.test
    outputs = document.predict([table.row(row, table.inputs) for row in test])
    picked = np.array(rows.classes)[outputs.argmax(axis=1)]
    expected = confusion_matrix(table.columns[table.class_column][test], picked)
    assert results.confusion(document.network, rows).counts.tolist() == expected.tolist()


def test_an_autoencoder_keeps_the_classes_of_its_data():
    rows = results.rows_of(fitting.network_for(DataSource("iris", reconstruct=True), [2]))
    assert np.bincount(rows.labels).tolist() == [50, 50, 50]


def test_a_sharp_border_falls_between_the_grid_points():
    x = np.tile((np.arange(16) + 0.5) / 16, (16, 1))
    picked, lead = regions(1 / (1 + np.exp(-200 * (x[..., None] - 0.3))), "sigmoid")
    assert picked.mean() == pytest.approx(0.7, abs=1 / len(picked))
    assert lead[0, 0] == pytest.approx(1)


@pytest.mark.parametrize("values", [[], [3, 3], [np.nan, np.inf], [1e99, 1e99], [-1e308, 1e308]])
def test_a_span_is_finite_and_never_empty(values):
    low, high = span_of(np.array(values, float))
    assert 0 < high - low < np.inf


def test_painting_in_the_margin_does_not_move_the_plane():
    document = fitting.network_for("moons")
    before = plane_of(document)
    corner = before.x_range[1], before.y_range[1]
    after = plane_of(painting.add_points(document, [corner], document.encoding.classes[0]))
    assert (after.x_range, after.y_range) == (before.x_range, before.y_range)
