from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import nnstudio
from nnstudio.data.builtin import DATA_SETS
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.evaluation import results
from nnstudio.document.learning import fitting, running
from nnstudio.document.lessons import practice
from nnstudio.explain.quantities import Kind
from nnstudio.network.building import dense
from nnstudio.network.edits import set_activation, set_value
from nnstudio.network.parts import Bias, Edge, Neuron
from nnstudio.ui.editor import on_network
from nnstudio.ui.results.choosing import VIEWS
from tests.support.gui import control, type_into

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def show(window, document):
    window.editor.open(document)
    window.side_tabs.setCurrentWidget(window.results)
    QApplication.processEvents()
    return window.results.plot


def pixel_of(plot, x, y):
    return QPointF(*plot.view.axes(plot.area).pixels(np.array([[x, y]]))[0]).toPoint()


def is_blue(plot, x, y):
    colour = plot.grab().toImage().pixelColor(pixel_of(plot, x, y))
    return colour.blue() > colour.red()


def drag(plot, button, start, end, *, release=True):
    QTest.mousePress(plot, button, pos=start)
    QTest.mouseMove(plot, end)
    if release:
        QTest.mouseRelease(plot, button, pos=end)


def weights(across, up):
    def edit(network):
        return set_value(set_value(network, Edge(0, 1, 0, 0), across), Edge(0, 1, 1, 0), up)

    return on_network(edit)


def test_the_map_has_the_right_way_up_and_follows_a_preview(window, qtbot):
    document = fitting.with_data(Document(dense([2, 1], "relu", "sigmoid")), "xor")
    plot = show(window, document)
    window.editor.preview(weights(9, -9))
    assert is_blue(plot, 0.8, 0.2)
    assert not is_blue(plot, 0.2, 0.8)
    window.editor.preview(weights(-9, 9))
    qtbot.waitUntil(lambda: not is_blue(plot, 0.8, 0.2))
    assert is_blue(plot, 0.2, 0.8)


def test_a_click_picks_a_point_or_sets_the_input(window):
    plot = show(window, fitting.network_for("xor"))
    QTest.mouseClick(plot, LEFT, pos=pixel_of(plot, 1, 0) + QPoint(2, 2))
    assert window.editor.document.case == (1, 0)
    drag(plot, LEFT, pixel_of(plot, 0.5, 0.5), pixel_of(plot, 0.3, 0.6))
    assert window.editor.document.case == pytest.approx((0.3, 0.6), abs=0.01)
    window.editor.undo()
    assert window.editor.document.case == (1, 0)


def test_clicks_on_a_cell_go_through_its_rows(window):
    document = fitting.network_for("iris")
    plot, table = show(window, document), document.data.table
    found = results.confusion(document.network, results.rows_of(document))
    cell = np.unravel_index(found.counts.argmax(), found.counts.shape)
    rows = found.rows_in(*cell)
    for row in (*rows, rows[0]):
        QTest.mouseClick(plot, LEFT, pos=plot.view.cell(*cell, plot.area).center().toPoint())
        assert window.editor.document.case == table.row(row, table.inputs)


def test_a_stroke_is_one_undo_step_and_can_be_erased_or_cancelled(window):
    plot, editor = show(window, fitting.network_for("xor")), window.editor
    QTest.mouseClick(control(window, "Paint points"), LEFT)
    QTest.mouseClick(plot, LEFT, pos=plot.view.legend(plot.area).boxes[1].center().toPoint())
    ends = pixel_of(plot, 0.3, 0.5), pixel_of(plot, 0.7, 0.5)
    editor.rng = np.random.default_rng(0)
    drag(plot, LEFT, *ends)
    painted = editor.document.data.painted
    assert len(painted) > 4
    assert {label for *_, label in painted} == {plot.view.rows.classes[1]}
    drag(plot, LEFT, *ends, release=False)
    QTest.keyClick(plot, Qt.Key.Key_Escape)
    QTest.mouseRelease(plot, LEFT)
    assert editor.document.data.painted == painted
    drag(plot, RIGHT, *ends)
    assert not editor.document.data.painted
    editor.undo()
    assert editor.document.data.painted == painted
    editor.undo()
    assert not editor.document.data.painted


def test_a_slow_view_ends_on_the_newest_weights(window, qtbot):
    plot = show(window, fitting.network_for("digits"))
    for value in range(5):
        window.editor.preview(weights(value, 1))
        plot.repaint()
    qtbot.waitUntil(lambda: plot.view.document is window.editor.document)


def test_the_switch_offers_the_other_view(window):
    plot = show(window, fitting.network_for("spiral"))
    QTest.mouseClick(control(window, "Confusion matrix"), LEFT)
    assert plot.view.title == "Confusion matrix"


def test_each_output_of_a_regression_can_be_plotted(window, qtbot):
    document = fitting.network_for("weather")
    plot, table = show(window, document), document.data.table
    QTest.mouseClick(control(window, "Plot the next output"), LEFT)
    qtbot.waitUntil(lambda: plot.view.output == 1)
    assert plot.view.points[:, 0] == pytest.approx(table.columns[table.targets[1]])


def test_an_empty_map_is_ready_for_painting(window):
    plot = show(window, fitting.network_for("paint"))
    QTest.mouseClick(plot, LEFT, pos=pixel_of(plot, 1, -1))
    assert window.editor.document.data.painted[0][:2] == pytest.approx((1, -1), abs=0.05)


def test_which_tab_comes_forward(window):
    editor, tabs = window.editor, window.side_tabs
    editor.open(fitting.network_for("iris"))
    assert tabs.currentWidget() is window.inspector
    assert window.results.plot.view is None
    editor.apply("Choose", lambda old: fitting.fit_to_data(fitting.with_data(old, "moons")))
    for selection, front in (
        ([Edge(0, 1, 0, 0)], window.results),
        ([Neuron(1, 0)], window.inspector),
        ([], window.results),
        ([Bias(1, 0)], window.results),
    ):
        editor.select(selection)
        assert tabs.currentWidget() is front
    editor.select([])
    tabs.setCurrentWidget(window.inspector)
    window.training.toggle()
    assert tabs.currentWidget() is window.results
    window.training.stop()


def test_a_run_leaves_a_selection_in_the_inspector_until_it_ends(window):
    window.editor.open(fitting.network_for("iris"))
    window.editor.select([Neuron(1, 0)])
    window.training.toggle()
    assert window.side_tabs.currentWidget() is window.inspector
    window.editor.select([])
    assert window.side_tabs.currentWidget() is window.results
    window.training.stop()


def test_a_run_leaves_the_field_that_is_being_typed_in(window):
    window.editor.open(fitting.network_for("iris"))
    QApplication.processEvents()
    field = next(each for each in window.inspector.findChildren(QLineEdit) if each.isVisible())
    type_into(field, "1.2", enter=False)
    window.training.toggle()
    window.training.stop()
    assert field.isVisible()
    assert window.focusWidget() is field


def test_an_exercise_hides_the_results(window):
    document = practice.begin(fitting.network_for("xor"), list(Kind)[:1])
    assert show(window, document).view is None
    assert "exercise" in window.results.message.text()


def test_a_hint_floats_over_the_canvas_without_moving_it(window, qtbot):
    show(window, fitting.network_for("moons"))
    before = window.canvas.geometry()
    window.editor.apply("Step", on_network(lambda network: set_activation(network, 1, "step")))
    window.training.one_epoch()
    qtbot.waitUntil(window.hint_bar.isVisible, timeout=15_000)
    assert window.canvas.rect().contains(window.hint_bar.geometry())
    assert window.canvas.geometry() == before


def test_maps_in_neurons_can_be_switched_off_and_undone(window):
    show(window, fitting.network_for("moons"))
    window.actions_by_name["neuron_maps"].trigger()
    assert not window.editor.document.neuron_maps
    window.editor.undo()
    assert window.editor.document.neuron_maps


SOURCES = [
    *map(DataSource, DATA_SETS),
    *(DataSource(name, reconstruct=True) for name in ("digits", "iris", "moons")),
]


@pytest.mark.parametrize("weight", [1, 1e308])
@pytest.mark.parametrize("data", SOURCES, ids=lambda data: data.name)
def test_every_data_set_draws_to_svg_even_with_overflowing_weights(qapp, data, weight):
    document = fitting.network_for(data, [4, 2])
    for edge in (Edge(0, 1, 0, 0), Edge(1, 2, 0, 0)):
        document = replace(document, network=set_value(document.network, edge, weight))
    views = [view for view in VIEWS if view.suits(document)]
    assert views
    for view in views:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        with QPainter(generator) as painter:
            view(document).draw(painter, QRectF(0, 0, 300, 270))
        assert b"<text" in buffer.data().data()


def test_a_point_has_the_same_number_as_its_sample(window, tmp_path):
    lines = ["mass,cost", "0.5,", *(f"{n + 0.5},{n * 7.31}" for n in range(1, 20))]
    (path := tmp_path / "parts.csv").write_text("\n".join(lines))
    plot = show(window, fitting.network_for(nnstudio.load_table(path, "cost")))
    tip = plot.view.tip_at(QPointF(pixel_of(plot, 3.5, 21.93)), plot.area)
    assert tip.startswith("Sample 4 ")
    type_into(control(window, "Sample"), "4")
    assert window.editor.document.case == (3.5,)


def test_the_matrix_names_its_epoch_until_an_edit(window, qtbot):
    plot = show(window, running.train(fitting.network_for("iris"), epochs=3))
    assert plot.view.summary.startswith("Epoch 3: ")
    window.editor.apply("Set", weights(1, 1))
    qtbot.waitUntil(lambda: "Epoch" not in plot.view.summary)


def test_a_click_fills_the_extra_inputs_of_a_network_without_an_encoding(window):
    data = DataSource("xor", features=("xy",))
    plot = show(window, fitting.with_data(Document(dense([3, 1], output="sigmoid")), data))
    QTest.mouseClick(plot, LEFT, pos=pixel_of(plot, 0.4, 0.5))
    x, y, product = window.editor.document.case
    assert (x, y, product) == pytest.approx((0.4, 0.5, x * y), abs=0.01)
