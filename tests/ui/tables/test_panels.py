from dataclasses import replace

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.data.reading import read_table, read_text
from nnstudio.data.roles import Role
from nnstudio.data.sheet import ReadOptions
from nnstudio.data.source import DataSource
from nnstudio.data.table_file import TableFile
from nnstudio.document.document import Document
from nnstudio.document.file_format import storage
from nnstudio.document.file_format.storage import load
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.document.lessons import practice
from nnstudio.document.tables import table_edits
from nnstudio.explain.quantities import Kind
from nnstudio.network.building import dense
from nnstudio.ui.preferences import home
from nnstudio.ui.tables import writer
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
    job = jobs.job_for(window.editor.document)
    assert job.train.inputs.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert job.train.targets.ravel().tolist() == [0, 1, 1, 0]
    click_header(panel.grid.verticalHeader(), 1)
    assert window.editor.document.case == (0, 1)
    window.editor.undo()
    window.editor.undo()
    assert shown(panel.grid, 3) == ["1", "1", "–"]
    assert panel.grid.model().headerData(3, Qt.Orientation.Vertical) == "4  aside"


def test_delete_leaves_a_gap_and_the_fields_rename_a_column(window):
    panel = opened(window, window.data_panel, fitting.network_for("iris"))
    cell = panel.grid.visualRect(panel.grid.model().index(1, 1)).center()
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=cell)
    QTest.keyClick(panel.grid, Qt.Key.Key_Delete)
    type_into(control(panel, "Column name"), "breadth")
    assert np.isnan(window.editor.document.data.table.columns["breadth"][1])
    assert shown(panel.grid, 1)[:2] == ["4.9", "–"]
    assert window.editor.network.layers[0].labels[1] == "breadth"


def test_the_worst_row_sorts_first_and_a_click_puts_it_on_the_canvas(window, qtbot):
    iris = fitting.network_for("iris")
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
    window.editor.apply("Other weights", lambda _: fitting.network_for("iris", seed=5))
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
    window.editor.open(fitting.network_for(DataSource.of_sheet(read_text(text), title="Sales")))
    window.side_tabs.setCurrentWidget(window.inspector)
    type_into(control(window.inspector, "day"), "2024-04-30")
    QTest.keyClick(size := control(window.inspector, "size"), Qt.Key.Key_A, Qt.ControlModifier)
    QTest.keyClick(size, Qt.Key.Key_Delete)
    QTest.keyClick(size, Qt.Key.Key_Return)
    assert window.editor.document.case == ("2024-04-30", "")


def test_the_sample_picker_says_what_a_row_was_taken_for(window):
    iris = fitting.network_for("iris")
    (said,) = iris.labels_of(iris.predict([iris.case]))
    wrong = "virginica" if said != "virginica" else "versicolor"
    window.editor.open(table_edits.write(iris, 0, 4, [[wrong]]))
    assert f"{wrong}, taken for {said}" in texts(window.training_panel)


def test_an_exercise_hides_the_predictions_at_once(window, qtbot):
    panel = opened(window, window.predictions_panel, fitting.network_for("xor"))
    qtbot.waitUntil(panel.grid.isVisible)
    window.editor.apply("Practise", lambda old: practice.begin(old, [Kind.ACTIVATION]))
    assert not panel.grid.isVisible()
    assert not panel.save.isEnabled()
    assert "Predictions are hidden during an exercise." in texts(panel)


def type_cell(panel, row, column, text):
    panel.grid.scrollTo(panel.grid.model().index(row, column))
    cell = panel.grid.visualRect(panel.grid.model().index(row, column)).center()
    QTest.mouseClick(panel.grid.viewport(), LEFT, pos=cell)
    QTest.keyClick(panel.grid, Qt.Key.Key_Return)
    type_into(panel.window().focusWidget(), text)


@pytest.fixture(params=["at once", "in the background"])
def either_way(request, monkeypatch):
    if request.param == "in the background":
        monkeypatch.setattr(writer, "_MOST_CELLS_AT_ONCE", 0)


@pytest.mark.usefixtures("either_way")
def test_a_typed_category_gets_a_neuron_at_once_or_after_training_on_request(window, qtbot):
    editor, fresh = window.editor, fitting.network_for("penguins")
    row, column = int(fresh.data.split.train[0]), list(fresh.data.table.columns).index("island")
    panel = opened(window, window.data_panel, fresh)
    type_cell(panel, row, column, "Anvers")
    qtbot.waitUntil(lambda: "island: Anvers" in editor.network.layers[0].labels)
    editor.undo()
    assert editor.network is fresh.network

    opened(window, panel, trained := running.train(fresh, epochs=1))
    type_cell(panel, row, column, "Anvers")
    qtbot.waitUntil(lambda: "no input for “Anvers” in island" in panel.notice.text.text())
    assert (editor.network, editor.document.encoding) == (trained.network, trained.encoding)
    click(panel, "Fit the network to the data")
    assert "island: Anvers" in editor.network.layers[0].labels
    qtbot.waitUntil(panel.notice.isHidden)


@pytest.mark.usefixtures("either_way")
def test_edits_in_quick_succession_all_arrive_and_a_bad_one_is_refused(window, qtbot):
    panel = opened(window, window.data_panel, fitting.network_for("iris"))
    with qtbot.waitSignal(window.editor.refused):
        for column, text in enumerate(["11", "many", "13"]):
            type_cell(panel, 0, column, text)
            if text == "many":
                QTest.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: shown(panel.grid, 0)[:3] == ["11.0", "3.5", "13.0"])


def test_a_table_past_the_file_limit_leaves_the_network_in_the_copy(window, qtbot, monkeypatch):
    monkeypatch.setattr(
        storage, "MAX_FILE_BYTES", len(storage.dumps(fitting.network_for("iris"))) + 999
    )
    type_cell(opened(window, window.data_panel, fitting.network_for("iris")), 0, 0, "7")
    with qtbot.waitSignal(window.editor.refused):
        assert not window.autosave.write_now()
    (copy,) = map(load, home().glob("recovery/*/network.json"))
    assert (copy.data, copy.encoding) == (None, window.editor.document.encoding)


def test_the_message_on_unseen_categories_has_a_way_on(window, qtbot, tmp_path):
    text = "size,colour,price\n1,red,2.5\n2,green,3.5\n"
    document = fitting.network_for(DataSource.of_sheet(read_text(text), title="Fruit"))
    panel = opened(window, window.predictions_panel, document)
    (path := tmp_path / "new.csv").write_text("size,colour\n1,red\n2,blue\n")
    with answering(pick_file(path), "Cancel") as seen:
        click(panel, "Predict on a table…")
    assert "Row 2, colour" in seen[1]
    assert not panel.back.isVisible()
    with answering(pick_file(path), "Treat them as gaps"):
        click(panel, "Predict on a table…")
    qtbot.waitUntil(lambda: "colour: blue" in shown(panel.grid, 1))
    tints = [panel.cells.index(at, 0).data(Qt.ItemDataRole.BackgroundRole) for at in (0, 1)]
    assert [tint is not None for tint in tints] == [False, True]


def test_a_table_to_predict_on_that_reads_two_ways_asks_which(window, qtbot, tmp_path):
    panel = opened(window, window.predictions_panel, Document(dense([2, 1])))
    (path := tmp_path / "new.csv").write_text("x1;x2\n1,234;2\n3,456;4\n")
    with answering(pick_file(path), lambda box: QTest.keyClick(box, Qt.Key.Key_Return)):
        click(panel, "Predict on a table…")
    qtbot.waitUntil(panel.grid.isVisible)
    assert panel.cells.shown.cases.inputs[0, 0] in (1.234, 1234)


@pytest.mark.usefixtures("either_way")
def test_a_refused_cell_stays_in_edit_and_its_correction_clears_the_message(window, qtbot):
    panel = opened(window, window.data_panel, fitting.network_for("iris"))
    type_cell(panel, 0, 0, "4,125")
    field = window.focusWidget()
    assert (field.text(), panel.grid.currentIndex().row()) == ("4,125", 0)
    assert "4,125" in window.status.message.text()
    type_into(field, "4.125")
    qtbot.waitUntil(lambda: shown(panel.grid, 0)[0] == "4.125")
    assert window.status.message.property("role") != "error"


FRUIT = "size,colour,price\n1,red,2.5\n2,green,3.5\n"


@pytest.mark.parametrize("is_reopened", [False, True])
def test_an_export_spares_the_file_of_an_edited_table(window, qtbot, tmp_path, is_reopened):
    (path := tmp_path / "small.csv").write_text(FRUIT)
    fresh = fitting.network_for(DataSource.of_sheet(read_table(path), title=path.name, path=path))
    if is_reopened:
        table_edits.write(fresh, 0, 0, [["7"]]).save(tmp_path / "net.json")
        window.files.open(tmp_path / "net.json")
    else:
        type_cell(opened(window, window.data_panel, fresh), 0, 0, "7")
    assert window.editor.document.data.own.path is None
    window.tabs.setCurrentWidget(panel := window.predictions_panel)
    qtbot.waitUntil(panel.grid.isVisible)
    # The dialog is given the name without its extension, so the question is the window's own.
    with answering(pick_file(path.with_suffix("")), "Replace", "OK") as seen:
        click(panel, "Export…")
    assert "small.csv is the network's table" in seen[-1]
    assert path.read_text() == FRUIT


def test_dialogs_start_in_the_folder_last_used_and_the_summary_is_whole(window, qtbot, tmp_path):
    document = fitting.network_for(DataSource.of_sheet(read_text(FRUIT), title="Fruit"))
    panel = opened(window, window.predictions_panel, document)
    (path := tmp_path / "the fruit of the second week.csv").write_text(
        "size,colour\n,red\n2,blue\n"
    )
    with answering(pick_file(path), "Treat them as gaps"):
        click(panel, "Predict on a table…")
    notes = panel.notes
    qtbot.waitUntil(lambda: "Filled 1 gap." in notes.text())
    qtbot.waitUntil(lambda: notes.height() >= notes.heightForWidth(notes.width()))
    qtbot.waitUntil(lambda: notes.y() > panel.grid.geometry().bottom())
    assert notes.width() == panel.grid.width()
    assert panel.caption.text() == f"{path.name} · 2 rows"
    folders = []

    def note_folder(dialog):
        folders.append(dialog.directory().absolutePath())
        dialog.reject()

    with answering(note_folder, note_folder, note_folder):
        click(panel, "Export…")
        click(panel, "Predict on a table…")
        window.importer.choose_file()
    assert folders == [tmp_path.as_posix()] * 3


@pytest.mark.parametrize("way", ["another cell", "a row's number", "a heading", "the Down key"])
def test_a_refused_cell_stays_in_edit_when_the_user_moves_on(window, way):
    panel = opened(window, window.data_panel, fitting.network_for("iris"))
    grid, before = panel.grid, window.editor.document
    type_cell(panel, 0, 0, "4,125")
    field, other = window.focusWidget(), grid.visualRect(grid.model().index(2, 1)).center()
    if way == "another cell":
        QTest.mouseClick(grid.viewport(), LEFT, pos=other)
    elif way == "the Down key":
        QTest.keyClick(field, Qt.Key.Key_Down)
    else:
        click_header(grid.horizontalHeader() if way == "a heading" else grid.verticalHeader(), 2)
    assert window.focusWidget() is field
    assert (field.text(), grid.currentIndex().row()) == ("4,125", 0)
    assert window.editor.document is before
    type_into(field, "4.125", enter=False)
    QTest.mouseClick(grid.viewport(), LEFT, pos=other)
    assert (shown(grid, 0)[0], grid.currentIndex().row()) == ("4.125", 2)


def test_the_notice_takes_no_room_from_the_cells(window):
    window.resize(1280, 720)
    trained = running.train(fitting.network_for("iris"), epochs=1)
    panel = opened(window, window.data_panel, trained)
    before = panel.grid.geometry()
    type_cell(panel, int(trained.data.split.train[0]), 0, "77")
    QApplication.processEvents()
    assert panel.notice.fit.isVisible()
    assert panel.grid.geometry() == before
    assert panel.grid.viewport().height() >= 7 * panel.grid.rowHeight(0)


def test_row_numbers_keep_their_room_as_the_table_grows(window):
    panel = opened(window, window.data_panel, table_edits.new_table(Document(dense([1, 1]))))
    window.editor.apply("Rows", lambda old: table_edits.write(old, 0, 0, [["1"]] * 12_000))
    header = panel.grid.verticalHeader()
    assert header.width() >= header.fontMetrics().horizontalAdvance("12,000  aside")


def test_copying_from_a_table_that_is_not_loaded_is_refused(window, qtbot, tmp_path):
    document = fitting.network_for(DataSource.of_sheet(read_text(FRUIT), title="Fruit"))
    gone = TableFile(tmp_path / "gone.csv", ReadOptions(), "")
    data = msgspec.structs.replace(document.data, own=replace(document.data.own, content=gone))
    panel = opened(window, window.data_panel, replace(document, data=data))
    with qtbot.waitSignal(window.editor.refused, timeout=100):
        QTest.keyClick(panel.grid, Qt.Key.Key_C, Qt.ControlModifier)


def test_a_heading_gets_room_for_its_new_role(window):
    grid = opened(window, window.data_panel, fitting.network_for("iris")).grid
    window.editor.apply("Role", lambda old: table_edits.set_role(old, 0, Role.LEFT_OUT))
    title = grid.cells.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
    assert title == "sepal length · Left out"
    assert grid.columnWidth(0) > grid.fontMetrics().horizontalAdvance(title)


def test_all_columns_of_iris_fit_a_small_screen(window):
    window.resize(1280, 720)
    grid = opened(window, window.data_panel, fitting.network_for("iris")).grid
    QApplication.processEvents()
    assert window.width() == 1280
    assert grid.horizontalHeader().length() <= grid.viewport().width()
