import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.data.reading import read_text
from nnstudio.data.source import DataSource
from nnstudio.document import learning, practice, table_edits
from nnstudio.document.document import Document
from nnstudio.explain.quantities import Kind
from nnstudio.network.building import dense
from tests.support.gui import answering, click, control, pick_file, texts, type_into

LEFT = Qt.MouseButton.LeftButton


def opened(window, panel, document):
    window.editor.open(document)
    window.tabs.setCurrentWidget(panel)
    QApplication.processEvents()
    return panel


def click_header(header, section):
    along = header.sectionViewportPosition(section) + 12
    is_side = header.orientation() == Qt.Orientation.Vertical
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(8, along) if is_side else QPoint(along, 8))


def shown(grid, row):
    model = grid.model()
    return [model.index(row, at).data() for at in range(model.columnCount())]


def test_a_truth_table_is_typed_with_the_keyboard_and_undone(window):
    panel = opened(window, window.data_panel, Document(dense([2, 2, 1], "tanh", "sigmoid", 0)))
    click(panel, "Type a table")
    for key in "000011101110":
        QTest.keyClick(window.focusWidget(), key)
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        QApplication.processEvents()
    job = learning.job_for(window.editor.document)
    assert job.train.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert job.train.targets.ravel().tolist() == [0, 1, 1, 0]
    click_header(panel.grid.verticalHeader(), 1)
    assert window.editor.document.case == (0, 1)
    window.editor.undo()
    window.editor.undo()
    assert shown(panel.grid, 3) == ["1", "1", "–"]
    assert panel.grid.model().headerData(3, Qt.Orientation.Vertical) == "4  set aside"


def test_delete_leaves_a_gap_and_the_fields_rename_a_column(window):
    panel = opened(window, window.data_panel, learning.network_for("iris"))
    cell = panel.grid.visualRect(panel.grid.model().index(1, 1)).center()
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=cell)
    QTest.keyClick(panel.grid, Qt.Key.Key_Delete)
    type_into(control(panel, "Column name"), "breadth")
    assert np.isnan(window.editor.document.data.table.columns["breadth"][1])
    assert shown(panel.grid, 1)[:2] == ["4.9", "–"]
    assert window.editor.network.layers[0].labels[1] == "breadth"


def test_the_worst_row_sorts_first_and_a_click_puts_it_on_the_canvas(window, qtbot):
    iris = learning.network_for("iris")
    panel = opened(window, window.predictions_panel, iris)
    table = iris.data.table
    cases = [table.row(at, table.inputs) for at in range(150)]
    worst = iris.predict(cases)[np.arange(150), np.arange(150) // 50].argmin()
    qtbot.waitUntil(panel.grid.isVisible)
    click_header(panel.grid.horizontalHeader(), 4)
    qtbot.waitUntil(lambda: panel.cells.row_title(0) == str(worst + 1))
    cell = panel.grid.visualRect(panel.cells.index(0, 1)).center()
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=cell)
    assert window.editor.document.case == cases[worst]
    before = shown(panel.grid, 0)
    window.editor.apply("Other weights", lambda _: learning.network_for("iris", seed=5))
    qtbot.waitUntil(lambda: shown(panel.grid, 0) != before)


def test_another_table_is_predicted_on_and_exported(window, qtbot, tmp_path):
    document = Document(dense([2, 1], "tanh", "linear", 0))
    panel = opened(window, window.predictions_panel, document)
    (path := tmp_path / "new.csv").write_text("x2,x1\n1,2\n3,4\n")
    with answering(pick_file(path)):
        click(panel, "Predict on a table…")
    qtbot.waitUntil(panel.grid.isVisible)
    with answering(pick_file(tmp_path / "out.csv")):
        click(panel, "Export…")
    written = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    assert written[:, 0] == pytest.approx(document.predict([[2, 1], [4, 3]])[:, 0])


def test_the_inspector_takes_a_date_and_a_gap(window):
    text = "day,size,sold\n" + "".join(f"2024-03-{n:02},{n * n},{n}.5\n" for n in range(1, 26))
    window.editor.open(learning.network_for(DataSource.of_sheet(read_text(text), title="Sales")))
    window.side_tabs.setCurrentWidget(window.inspector)
    type_into(control(window.inspector, "day"), "2024-04-30")
    QTest.keyClick(size := control(window.inspector, "size"), Qt.Key.Key_A, Qt.ControlModifier)
    QTest.keyClick(size, Qt.Key.Key_Delete)
    QTest.keyClick(size, Qt.Key.Key_Return)
    assert window.editor.document.case == ("2024-04-30", "")


def test_the_sample_picker_says_what_a_row_was_taken_for(window):
    iris = learning.network_for("iris")
    (said,) = iris.labels_of(iris.predict([iris.case]))
    wrong = "virginica" if said != "virginica" else "versicolor"
    window.editor.open(table_edits.write(iris, 0, 4, [[wrong]]))
    assert f"{wrong}, taken for {said}" in texts(window.training_panel)


def test_an_exercise_hides_the_predictions_at_once(window, qtbot):
    panel = opened(window, window.predictions_panel, learning.network_for("xor"))
    qtbot.waitUntil(panel.grid.isVisible)
    window.editor.apply("Practise", lambda old: practice.begin(old, [Kind.ACTIVATION]))
    assert not panel.grid.isVisible()
    assert not panel.save.isEnabled()
    assert "Predictions are hidden during an exercise." in texts(panel)
