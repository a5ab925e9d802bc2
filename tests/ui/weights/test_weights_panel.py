from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.explain.quantities import Kind
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Block, Edge, WholeLayer, value_of
from tests.support.gui import answering, click, control, press, type_into


@pytest.fixture
def table(window):
    layers = (Layer(3), Layer(2, bias=np.array([7.0, 8.0])))
    weights = [[1, 4], [2, 5], [3, 1 / 3]]
    window.editor.open(Document(Network(layers, (Connection.of(0, 1, weights),))))
    window.tabs.setCurrentWidget(window.weights_panel)
    QApplication.processEvents()
    return window.weights_panel.table


def box(table, row, column):
    return table.visualRect(table.model().index(row, column))


def pick(table, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    centre = box(table, row, column).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, centre)


def keys(window, *sequence):
    for each in sequence:
        press(window, each)
        QApplication.processEvents()


def paste(window, text):
    QApplication.clipboard().setText(text)
    press(window, "Ctrl+V")


def rows(window):
    return window.editor.network.connections[0].weights.T.tolist()


def test_delete_removes_an_edge_and_typing_brings_it_back(window, table):
    edge = Edge(0, 1, 2, 0)
    pick(table, 0, 2)
    assert window.editor.selection == (edge,)
    keys(window, "Del")
    assert value_of(window.editor.network, edge) is None
    keys(window, "1", "/", "4", "Return")
    assert value_of(window.editor.network, edge) == 0.25
    keys(window, "9", "x", "Return", "Esc")
    assert value_of(window.editor.network, edge) == 0.25
    keys(window, "Down", "Right")
    assert window.editor.selection == (Bias(1, 1),)


def test_a_rectangle_is_one_block_that_one_value_fills(window, table):
    pick(table, 0, 0)
    pick(table, 1, 1, Qt.KeyboardModifier.ShiftModifier)
    assert window.editor.selection == (Block(0, 1, range(2), range(2)),)
    paste(window, "0,5\n")
    assert rows(window) == [[0.5, 0.5, 3], [0.5, 0.5, 1 / 3]]
    keys(window, "Ctrl+Z")
    assert window.editor.history.undo_label is None


def test_copy_is_exact_and_follows_the_orientation(window, table):
    pick(table, 0, 0)
    keys(window, "Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == f"1\t2\t3\t7\n4\t5\t{1 / 3}\t8\n"
    window.editor.apply("Notation", lambda old: replace(old, notation=Notation.ROW_VECTOR))
    keys(window, "Ctrl+C")
    assert QApplication.clipboard().text() == f"1\t4\n2\t5\n3\t{1 / 3}\n7\t8\n"


def test_a_printout_is_pasted_whole_or_not_at_all(window, table):
    refusals = []
    window.editor.refused.connect(refusals.append)
    pick(table, 0, 1)
    paste(window, str(np.ones((3, 2))))
    assert "3 × 2" in refusals[0]
    assert "2 × 3" in refusals[0]
    assert window.editor.history.undo_label is None
    paste(window, "[[-1. -2.]\n [-3. -4.]]")
    assert rows(window) == [[1, -1, -2], [4, -3, -4]]
    pick(table, 0, 3)
    paste(window, "array([5, 6])")
    assert window.editor.network.layers[1].bias.tolist() == [5, 6]


def test_hover_and_freezing_are_drawn(window, table):
    def drawn():
        return table.viewport().grab(box(table, 1, 1)).toImage()

    plain = drawn()
    window.editor.point_at(Edge(0, 1, 1, 1))
    assert drawn() != plain
    QTest.mouseMove(table.viewport(), box(table, 0, 3).center())
    assert window.editor.hover == Bias(1, 0)
    assert drawn() == plain
    click(window.weights_panel, "Freeze")
    assert window.editor.network.connections[0].frozen.all()
    assert drawn() != plain
    click(window.weights_panel, "Unfreeze")
    assert drawn() == plain


def test_any_weight_of_a_wide_network_is_reached(window, table):
    window.editor.open(Document(dense([2, 900, 300])))
    window.editor.select([Edge(1, 2, 800, 250)])
    QApplication.processEvents()
    assert table.viewport().rect().contains(box(table, 250, 800).center())
    type_into(control(window, "Go to column"), "9999")
    assert window.editor.selection == (Bias(2, 250),)


def test_a_prompt_waits_for_a_number(window, table):
    def answer(dialog):
        type_into(control(dialog, "Set weights"), "two")
        assert dialog.isVisible()
        type_into(control(dialog, "Set weights"), "1/3")

    pick(table, 0, 0)
    with answering(answer) as seen:
        window.actions_by_name["set_weights"].trigger()
    assert "the selected 1 weight" in seen[0]
    assert rows(window)[0] == [1 / 3, 2, 3]


def test_the_inspector_edits_all_that_is_selected(window):
    editor = window.editor
    editor.open(Document(dense([2, 3, 4])))
    editor.select([WholeLayer(1), WholeLayer(2)])
    type_into(control(window.inspector, "Neurons"), "5")
    type_into(control(window.inspector, "All weights"), "2")
    QTest.keyClick(control(window.inspector, "Frozen"), Qt.Key.Key_Space)
    assert editor.network.sizes == (2, 5, 5)
    assert all((c.weights == 2).all() and c.frozen.all() for c in editor.network.connections)
    assert not editor.network.layers[2].bias.any()
    assert control(window.inspector, "Frozen").isChecked()


def test_a_hidden_weight_gives_nothing_away_and_takes_an_answer(window, table):
    edge = Edge(0, 1, 1, 1)
    window.editor.apply("Practice", lambda old: practice.begin(old, [Kind.WEIGHT], [edge]))
    QApplication.clipboard().setText("before")
    pick(table, 1, 1)
    keys(window, "Ctrl+C", "Delete")
    assert QApplication.clipboard().text() == "before"
    assert table.model().index(1, 1).data(Qt.ItemDataRole.ToolTipRole) is None
    keys(window, "F2")
    assert QApplication.focusWidget().text() == ""
    keys(window, "9", "Return")
    assert value_of(window.editor.network, edge) == 5
    assert window.editor.document.veil.hidden_weights == {edge}
    keys(window, "5", "Return")
    assert not window.editor.document.veil.hidden_weights


def test_headers_have_room_for_their_names(window, table):
    layers = (Layer(1, labels=("sepal length (cm)",)), Layer(1))
    window.editor.open(Document(Network(layers, (Connection.of(0, 1, [[1]]),))))
    assert table.columnWidth(0) >= table.horizontalHeader().sectionSizeHint(0)


def test_tab_goes_on_to_the_next_matrix_and_stops_after_the_last(window, table):
    window.editor.open(Document(dense([1, 1, 1])))
    pick(table, 0, 0)
    keys(window, "1", "Tab", "2", "Tab", "3", "Shift+Backtab", "5", "Tab", "Tab", "4", "Tab")
    parts = Edge(0, 1, 0, 0), Bias(1, 0), Edge(1, 2, 0, 0), Bias(2, 0)
    assert [value_of(window.editor.network, part) for part in parts] == [1, 5, 3, 4]
    assert table.state() != table.State.EditingState
    assert window.editor.selection == ()
    assert table.selected_areas() == []
    keys(window, "7", "Return")  # the cursor is still there, to put a slip right
    assert value_of(window.editor.network, Bias(2, 0)) == 7


def test_a_click_on_ok_takes_the_exact_number_and_no_other_text(window, table):
    def answer(dialog):
        dialog.activateWindow()
        assert QTest.qWaitForWindowActive(dialog)
        for text in ("two", "1/3"):
            assert dialog.isVisible()
            type_into(control(dialog, "Set weights"), text, enter=False)
            click(dialog, "OK")

    pick(table, 0, 0)
    with answering(answer):
        window.actions_by_name["set_weights"].trigger()
    assert rows(window)[0] == [1 / 3, 2, 3]


def test_a_click_on_another_cell_keeps_a_refused_text(window, table):
    pick(table, 0, 0)
    keys(window, "9", "x")
    pick(table, 1, 1)
    assert window.focusWidget().text() == "9x"
    keys(window, "Esc")
    pick(table, 1, 1)
    assert window.editor.selection == (Edge(0, 1, 1, 1),)
    assert window.editor.history.undo_label is None


def test_emptying_a_cell_removes_its_edge_and_tab_goes_on(window, table):
    pick(table, 0, 0)
    keys(window, "9", "Tab", "Backspace", "Tab", "6", "Return")
    weights = [value_of(window.editor.network, Edge(0, 1, at, 0)) for at in range(3)]
    assert weights == [9, None, 6]


def test_a_field_shows_all_of_a_long_exact_value(window, table):
    pick(table, 1, 2)
    keys(window, "F2")
    field = window.focusWidget()
    assert field.text() == repr(1 / 3)
    assert field.cursorPositionAt(QPoint(1, 5)) == 0
    assert field.cursorPositionAt(QPoint(field.width() - 1, 5)) == len(field.text())
    assert table.viewport().rect().contains(field.geometry())
