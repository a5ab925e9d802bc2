from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load
from nnstudio.document.learning.fitting import network_for
from nnstudio.document.lessons import practice
from nnstudio.explain.quantities import Kind
from nnstudio.explain.timeline import Grain, Phase, Step
from nnstudio.locations import resource
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Edge, Neuron, value_of
from nnstudio.ui.batch.table import FlowTable
from tests.support.gui import click, press

FIRST = [[1, 0, -1, 2], [2, 1, 0, -2], [0, -1, 1, 1]]
LAYERS = (Layer(3), Layer(4, activation="relu", bias=np.array([1.0, 0, -1, 2])), Layer(1))
CONNECTIONS = (
    Connection.of(0, 1, FIRST),
    Connection.of(0, 2, [[1], [2], [3]]),
    Connection.of(1, 2, [[1], [-1], [2], [1]]),
)
ROWS = ((1.0, 2.0, 3.0), (0.0, 1.0, -1.0))
DOCUMENT = Document(Network(LAYERS, CONNECTIONS), batch=ROWS, notation=Notation.ROW_VECTOR)


@pytest.fixture
def panel(window):
    window.editor.open(DOCUMENT)
    window.tabs.setCurrentWidget(window.batch_panel)
    QApplication.processEvents()
    return window.batch_panel


def shown(table):
    model = table.model()
    cells = [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]
    return np.array([[float(text.replace("−", "-") or "nan") for text in row] for row in cells])


def centre(table, row, column):
    QApplication.processEvents()
    return table.visualRect(table.model().index(row, column)).center()


def pick(table, row, column):
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre(table, row, column))


def enter(window, text):
    for key in (*text, "Return"):
        press(window, key)
        QApplication.processEvents()


@pytest.mark.parametrize("notation", Notation)
def test_the_matrices_shown_multiply_out(window, panel, notation):
    window.editor.open(replace(DOCUMENT, notation=notation))
    left, right, bias, sums, activations = map(shown, panel.line.tables)
    assert np.array_equal(left @ right + bias, sums)
    assert np.array_equal(np.maximum(sums, 0), activations)
    shapes = "4×3 · 3×2 = 4×2" if notation is Notation.BY_HAND else "2×3 · 3×4 = 2×4"
    assert panel.caption.text().startswith(shapes)


def test_a_skip_adds_a_product(window, panel):
    window.editor.select([Neuron(2, 0)])
    inputs, skip, hidden, weights, sums, _ = map(shown, panel.line.tables)
    assert np.array_equal(inputs @ skip + hidden @ weights, sums)
    assert panel.caption.text() == "2×3 · 3×1 + 2×4 · 4×1 = 2×1"


def test_the_tables_of_a_skip_are_not_kept(window, panel):
    usual = len(panel.findChildren(FlowTable))
    window.editor.select([Neuron(2, 0)])
    assert len(panel.findChildren(FlowTable)) > usual
    window.editor.select([Neuron(1, 0)])
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert panel.findChildren(FlowTable) == panel.line.tables


def test_values_wait_for_the_stepper(window, panel):
    window.stepper.grain = Grain.NEURON
    window.stepper.seek(window.stepper.timeline.position_of(Step(Phase.SUM, 1, 1)))
    *_, sums, activations = map(shown, panel.line.tables)
    assert np.isfinite(sums).sum(axis=0).tolist() == [2, 2, 0, 0]
    assert np.isfinite(activations).sum(axis=0).tolist() == [2, 0, 0, 0]
    window.stepper.last()
    assert panel.choice.value == 2


def test_picking_editing_and_removing_a_sample(window, panel):
    inputs, weights, _, sums, _ = panel.line.tables
    pick(sums, 1, 0)
    assert window.editor.document.case == ROWS[1]
    pick(inputs, 0, 2)
    enter(window, "5")
    assert window.editor.document.batch == ((1, 2, 5), ROWS[1])
    assert window.editor.document.case == (1, 2, 5)
    pick(weights, 2, 0)
    enter(window, "3")
    assert value_of(window.editor.network, Edge(0, 1, 2, 0)) == 3
    assert shown(sums)[0, 0] == 1 + 4 + 15 + 1
    pick(inputs, 0, 0)
    press(window, "Delete")
    assert window.editor.document.batch == ROWS[1:]


def test_adding_and_pasting_from_an_empty_batch(window, panel):
    click(panel, "Clear")
    assert shown(panel.line.tables[0]).tolist() == [[1, 1, 1]]
    assert "add more" in panel.caption.text()
    click(panel, "Add sample")
    enter(window, "4")
    QApplication.clipboard().setText("7\t8\t9")
    press(window, "Ctrl+V")
    assert window.editor.document.batch == ((1, 1, 1), (4, 1, 1), (7, 8, 9))


def test_scaled_inputs_are_typed_in_their_own_units(window, panel):
    window.editor.open(network_for("iris"))
    panel.draw.menu().aboutToShow.emit()
    panel.draw.menu().actions()[0].trigger()
    click(panel, "Add sample")
    enter(window, "6")
    document = window.editor.document
    data, scaled = map(shown, panel.line.tables)
    assert data.shape == (4, 5)
    assert data[0, 4] == document.batch[4][0] == 6
    feature = document.encoding.inputs[0]
    assert scaled[0, 4] == pytest.approx((6 - feature.mean) / feature.scale, abs=0.005)


def test_pointing_lights_the_other_views(window, panel):
    weights = panel.line.tables[1]
    QTest.mouseMove(weights.viewport(), centre(weights, 1, 3))
    assert window.editor.hover == Edge(0, 1, 1, 3)


def test_an_exercise_hides_the_batch(window, panel):
    window.editor.apply("Practice", lambda old: practice.begin(old, [Kind.ACTIVATION]))
    assert not panel.line.isVisible()
    assert "exercise" in panel.notice.text()
    window.editor.undo()
    assert panel.line.isVisible()


def test_a_hidden_tab_does_no_work(window, panel):
    window.tabs.setCurrentWidget(window.math_panel)
    window.editor.open(replace(DOCUMENT, batch=ROWS * 2))
    assert panel.line.tables[0].matrix.document is DOCUMENT
    window.tabs.setCurrentWidget(panel)
    assert len(shown(panel.line.tables[0])) == 4


def test_matrices_over_the_same_samples_scroll_together(window, panel):
    window.editor.open(replace(DOCUMENT, batch=ROWS * 50))
    inputs, weights, _, sums, _ = panel.line.tables
    pick(inputs, 0, 0)
    press(window, "PgDown")
    press(window, "PgDown")
    assert sums.rowAt(0) == inputs.rowAt(0) > 0
    assert weights.rowAt(0) == 0


def test_every_column_of_iris_shows_in_a_small_window(window, panel):
    window.resize(1280, 720)
    iris = load(resource("examples", "iris.json"))
    window.editor.open(replace(iris, notation=Notation.ROW_VECTOR, batch=()))
    window.tabs.setCurrentWidget(panel)
    QTest.qWait(1)
    assert [table.horizontalScrollBar().maximum() for table in panel.line.tables] == [0] * 5


@pytest.mark.parametrize("notation", Notation)
def test_tab_goes_through_the_new_sample_and_stops(window, panel, notation):
    window.editor.open(replace(DOCUMENT, notation=notation))
    QTest.mouseClick(panel.add, Qt.MouseButton.LeftButton)
    for key in ("7", "Tab", "8", "Tab", "9", "Tab"):
        press(window, key)
        QApplication.processEvents()
    assert window.editor.document.batch == (*ROWS, (7, 8, 9))
    assert window.focusWidget() in panel.line.tables


def test_add_sample_stays_under_the_pointer(window, panel):
    window.editor.open(replace(DOCUMENT, batch=()))
    QApplication.processEvents()
    point = panel.add.mapTo(window, panel.add.rect().center())
    for _ in range(3):
        QTest.mouseClick(window.childAt(point), Qt.MouseButton.LeftButton)
        QApplication.processEvents()
    assert len(window.editor.document.batch) == 4


def test_the_matrices_grow_with_the_panel(window, panel, qtbot):
    height = panel.line.tables[0].rowHeight(0)
    window.resize(1900, 1060)
    qtbot.waitUntil(lambda: panel.line.tables[0].rowHeight(0) > height)
    bars = [bar for table in panel.line.tables for bar in table.scroll_bars]
    qtbot.waitUntil(lambda: not any(bar.maximum() for bar in bars))
