import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication
from sklearn.metrics import log_loss

import nnstudio
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import fitting, jobs, running, time_travel
from nnstudio.network.edits import set_value
from nnstudio.network.parameters import flatten
from nnstudio.network.parts import Edge, value_of
from nnstudio.network.reshaping import resize_layer
from nnstudio.numerals import format_number
from nnstudio.ui.canvas.gestures.scrubbing import Scrub
from nnstudio.ui.editor import on_network
from nnstudio.ui.theme import theme
from nnstudio.ui.training.charts import Chart, Line
from nnstudio.ui.training.controller import FLAT_OUT
from nnstudio.ui.training.loss_plot import LossPlot
from tests.support.gui import answering, pick_file

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
EDGE = Edge(0, 1, 0, 0)


@pytest.fixture(scope="module")
def epochs():
    """The document after each of 0 to 10 epochs."""
    documents = [nnstudio.load_example("iris")]
    for _ in range(10):
        documents.append(running.train(documents[-1], epochs=1))
    return documents


@pytest.fixture
def monitor(window, epochs):
    window.editor.open(epochs[-1])
    return window.training_panel.monitor


def at(plot, epoch):
    return QPoint(round(plot.x_of(epoch)), plot.height() // 2)


def shows(window, document):
    return np.array_equal(flatten(window.editor.network), flatten(document.network))


def accuracy(document):
    return f"accuracy {format_number(100 * jobs.score(document).value, 1)}%"


def choose(qtbot, monitor, text):
    menu = monitor.menu
    menu.popup(monitor.mapToGlobal(QPoint()))
    action = next(each for each in menu.actions() if each.text().startswith(text))
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def is_drawn(plot, colour):
    picture = plot.grab().toImage()
    pixels = np.frombuffer(picture.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1]
    return (abs(pixels - np.array(colour.getRgb()[:3])).sum(axis=1) < 30).sum() > 30


def test_dragging_shows_the_past_and_return_leaves_no_trace(window, monitor, epochs, qtbot):
    plot = monitor.plot
    qtbot.mousePress(plot.viewport(), LEFT, pos=at(plot, 7))
    assert shows(window, epochs[7])
    qtbot.mouseMove(plot.viewport(), at(plot, 2.2))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=at(plot, 2.2))
    assert shows(window, epochs[2])
    assert monitor.epoch.text() == "At epoch 2"
    assert monitor.readout.score.text() == accuracy(epochs[2]) != accuracy(epochs[10])
    qtbot.mouseClick(monitor.return_button, LEFT)
    assert window.editor.document is epochs[10]
    assert window.editor.history.undo_label is None


def test_keys_travel_and_going_on_is_one_undo_step(window, monitor, epochs, qtbot):
    monitor.plot.setFocus()
    for key in (Key.Key_Home, Key.Key_Right, Key.Key_Right, Key.Key_Left, Key.Key_Return):
        qtbot.keyClick(monitor.plot, key)
    assert shows(window, epochs[1])
    assert monitor.epoch.text() == "Epoch 1"
    assert window.stepper.step is None
    window.editor.undo()
    assert window.editor.document is epochs[10]


def test_train_goes_on_from_the_epoch_on_show(window, monitor, epochs, qtbot, until):
    qtbot.mouseClick(monitor.plot.viewport(), LEFT, pos=at(monitor.plot, 4))
    window.training_panel.train()
    until(lambda: not window.training.active)
    assert window.editor.document.progress.epoch == 5
    assert shows(window, epochs[5])


def test_hovering_never_shows_the_accuracy_of_another_epoch(window, monitor, epochs, qtbot):
    qtbot.mouseMove(monitor.plot.viewport(), at(monitor.plot, 1))
    qtbot.waitUntil(lambda: monitor.epoch.text() == "At epoch 1")
    assert monitor.readout.score.text() == accuracy(epochs[1])
    assert window.editor.document is epochs[10]
    window.editor.open(loads(dumps(epochs[10])))
    assert (monitor.epoch.text(), monitor.readout.score.text()) == ("At epoch 1", "")
    qtbot.mouseMove(window, QPoint(1, 1))


def test_a_drag_with_no_past_to_visit_leaves_the_present_heading(window, monitor, epochs, qtbot):
    window.editor.open(loads(dumps(epochs[10])))
    plot, outside = monitor.plot, QPoint(-300, 0)
    qtbot.mouseMove(plot.viewport(), at(plot, 7))
    qtbot.waitUntil(lambda: monitor.epoch.text() == "At epoch 7")
    qtbot.mousePress(plot.viewport(), LEFT, pos=at(plot, 7))
    qtbot.mouseMove(plot.viewport(), outside)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=outside)
    assert monitor.epoch.text() == "Epoch 10"
    assert monitor.readout.score.text() == accuracy(epochs[10])


def test_escape_ends_the_reading_of_an_epoch(window, monitor, qtbot):
    qtbot.mouseMove(monitor.plot.viewport(), at(monitor.plot, 3))
    qtbot.waitUntil(lambda: monitor.epoch.text() == "At epoch 3")
    qtbot.keyClick(monitor.plot, Key.Key_Escape)
    assert monitor.epoch.text() == "Epoch 10"
    qtbot.mouseMove(window, QPoint(1, 1))


def test_a_branch_is_named_and_drawn_from_where_it_left(window, monitor, qtbot):
    plot = monitor.plot
    qtbot.mouseClick(plot.viewport(), LEFT, pos=at(plot, 4))
    qtbot.mouseClick(monitor.go_on_button, LEFT)
    window.editor.apply("Train", lambda document: running.train(document, epochs=8))
    assert plot.chart.legend == (("accent", "run 1"), ("negative", "run 2, branched at epoch 4"))
    starts = {line.colour: curve.getData()[0][0] for line, curve in plot.curves.items()}
    assert starts == {"accent": 0, "negative": 4}
    assert plot.branch_points.getData()[0].tolist() == [4]


@pytest.mark.parametrize(
    ("values", "labels"),
    [([0.009, 11], ["0.01", "0.1", "1", "10"]), ([1e-6, 1], ["10⁻⁶", "10⁻⁴", "10⁻²", "10⁰"])],
)
def test_a_logarithmic_axis_is_snug_and_has_one_form(monitor, values, labels):
    line = Line(np.arange(2.0), np.array(values, float), "accent")
    monitor.plot.show_chart(Chart(lines=(line,), logarithmic=True), 1)
    axis, (low, high) = monitor.plot.getAxis("left"), monitor.plot.viewRange()[1]
    spacing, powers = axis.tickValues(low, high, 100)[0]
    assert axis.tickStrings(powers, 1, spacing) == labels
    assert high - low < np.ptp(np.log10(values)) + 0.6


def test_an_edit_goes_on_from_the_epoch_on_show(window, monitor, epochs, qtbot):
    edit = on_network(lambda net: set_value(net, EDGE, 7))
    qtbot.mouseClick(monitor.plot.viewport(), LEFT, pos=at(monitor.plot, 4))
    window.editor.apply("Set", edit)
    assert shows(window, edit(epochs[4]))
    assert window.editor.document is window.editor.history.document
    assert monitor.epoch.text() == "Epoch 4"
    assert not monitor.return_button.isVisible()
    window.editor.undo()
    assert window.editor.document is epochs[10]


def test_a_dragged_weight_is_that_of_the_epoch_on_show(window, monitor, epochs, qtbot):
    qtbot.mouseClick(monitor.plot.viewport(), LEFT, pos=at(monitor.plot, 4))
    window.editor.select([EDGE])
    moved = set_value(epochs[4].network, EDGE, value_of(epochs[4].network, EDGE) + 0.5)
    scrub = Scrub(window.canvas.stage, QPointF(), EDGE)
    for x, network in ((50, moved), (0, epochs[4].network), (50, moved)):
        scrub.move(QPointF(x, 0), Qt.KeyboardModifier.NoModifier)
        assert flatten(window.editor.network) == pytest.approx(flatten(network))
    scrub.finish()
    assert flatten(window.editor.history.document.network) == pytest.approx(flatten(moved))
    assert monitor.epoch.text() == "Epoch 4"
    window.editor.undo()
    assert window.editor.document is epochs[10]


def test_a_setting_keeps_the_visit_and_reset_takes_the_whole_run(window, monitor, epochs, qtbot):
    qtbot.mouseClick(monitor.plot.viewport(), LEFT, pos=at(monitor.plot, 4))
    window.editor.apply("Set", lambda doc: jobs.with_settings(doc, learning_rate=0.1))
    assert shows(window, epochs[4])
    assert window.editor.history.document.network is epochs[10].network
    window.training.reset()
    assert shows(window, epochs[0])
    assert [run.curve[-1, 0] for run in time_travel.runs_of(window.editor.document)] == [10]


def test_another_shape_is_left_before_it_can_be_edited(window, monitor, epochs, qtbot):
    window.editor.apply("Shrink", on_network(lambda net: resize_layer(net, 1, 2, 0)))
    monitor.plot.setFocus()
    qtbot.keyClick(monitor.plot, Key.Key_Left)
    assert shows(window, epochs[9])
    window.canvas.setFocus()
    assert window.editor.network.sizes[1] == 2


def test_run_again_overlays_and_clears(window, monitor, epochs, qtbot, until):
    window.editor.apply("Set", lambda doc: jobs.with_settings(doc, learning_rate=0.1, epochs=9))
    choose(qtbot, monitor, "Run again")
    until(lambda: not window.training.active)
    first = time_travel.moments_of(window.editor.document)[0]
    assert np.array_equal(flatten(first.network), flatten(epochs[0].network))
    assert [name for _, name in monitor.plot.chart.legend] == ["rate 0.01", "rate 0.1"]
    assert monitor.plot.chart.title.startswith("Cross-entropy")
    assert is_drawn(monitor.plot, theme.colours.negative)
    assert theme.colours.negative.name() in monitor.readout.train_loss.styleSheet()
    choose(qtbot, monitor, "Clear")
    assert not is_drawn(monitor.plot, theme.colours.negative)
    assert is_drawn(monitor.plot, theme.colours.accent)


def test_the_selected_weight_is_plotted_and_exported(window, monitor, epochs, qtbot, tmp_path):
    window.editor.select([Edge(0, 1, 1, 2)])
    choose(qtbot, monitor, "Plot the")
    expected = [each.network.connections[0].weights[1, 2] for each in epochs]
    assert monitor.plot.chart.lines[0].values.tolist() == expected
    path = tmp_path / "history.csv"
    with answering(pick_file(path)):
        choose(qtbot, monitor, "Export")
    assert np.loadtxt(path, delimiter=",", skiprows=1, usecols=6).tolist() == expected
    window.editor.select([])
    assert monitor.plot.chart.title == "Cross-entropy"


def test_the_scale_can_be_logarithmic(monitor, epochs, qtbot):
    assert np.array_equal(monitor.plot.chart.lines[0].values, epochs[10].progress.curve[:, 2])
    choose(qtbot, monitor, "Logarithmic")
    test_line, _ = monitor.plot.curves.values()
    assert test_line.getData()[1] == pytest.approx(np.log10(epochs[10].progress.curve[:, 2]))
    assert monitor.plot.getAxis("left").logMode


@pytest.mark.parametrize("logarithmic", [False, True])
def test_any_values_fit_the_plot(monitor, logarithmic):
    for values in ([0, 0], [5e-324, 0], [1.7e308, 1], [np.nan, 3], [-2, 3]):
        line = Line(np.arange(2.0), np.array(values, float), "accent")
        monitor.plot.show_chart(Chart(lines=(line,), logarithmic=logarithmic), 1)
        monitor.plot.grab()
        low, high = monitor.plot.viewRange()[1]
        assert all(low <= height <= high for height in monitor.plot.curves[line].getData()[1])


def test_the_legend_is_plain_text(monitor):
    monitor.plot.show_chart(Chart(legend=(("accent", "<b>a</b> &amp;"),)), 1)
    assert monitor.plot.legend.toPlainText().endswith("<b>a</b> &amp;")


def test_a_full_plot_draws_as_vectors_with_axis_titles(monitor, qtbot):
    qtbot.addWidget(plot := LossPlot())
    plot.show()
    plot.show_chart(monitor.plot.chart, 0)
    output, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(output)
    with QPainter(svg) as painter:
        plot.draw(painter, QRectF(0, 0, 600, 400))
    text = bytes(output.data()).decode()
    assert all(part in text for part in (">epoch", ">loss", theme.colours.accent.name()))
    assert "<image" not in text


def test_the_losses_follow_an_edit(window, monitor, epochs, qtbot):
    label = monitor.readout.test_loss
    assert label.text() == f"test {format_number(epochs[10].progress.curve[-1, 2], 4)}"
    window.editor.apply("Edit", on_network(lambda network: set_value(network, EDGE, 9)))
    document = window.editor.document
    table, rows = document.data.table, document.data.split.test
    outputs = document.predict(np.stack([table.columns[name][rows] for name in table.inputs], 1))
    expected = log_loss(table.columns[table.class_column][rows], outputs)
    assert abs(expected - epochs[10].progress.curve[-1, 2]) > 0.01
    qtbot.waitUntil(lambda: label.text() == f"test {format_number(expected, 4)}")


def test_the_history_is_not_exported_over_the_table(window, qtbot, tmp_path):
    content = "\n".join(["mass,cost", *(f"{n / 3},{n * 7.31}" for n in range(20))])
    (path := tmp_path / "parts.csv").write_text(content)
    document = fitting.network_for(nnstudio.load_table(path, "cost"))
    window.editor.open(running.train(document, epochs=1))
    with answering(pick_file(path.with_suffix("")), "Replace", "OK") as seen:
        choose(qtbot, window.training_panel.monitor, "Export")
    assert "is the network's table" in seen[-1]
    assert path.read_text() == content


def test_run_again_keeps_the_weights_if_no_run_can_start(window, monitor, qtbot):
    window.editor.apply("Grow", on_network(lambda net: resize_layer(net, 2, 5, 0)))
    before = window.editor.document
    with answering("Cancel"):
        choose(qtbot, monitor, "Run again")
    assert window.editor.document is before
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # the data picker


def test_the_pace_is_chosen_in_the_menu(window, monitor, qtbot):
    choose(qtbot, monitor, "Pace")
    paces = monitor.menu.actions()[0].menu()
    qtbot.waitUntil(paces.isVisible)
    qtbot.mouseClick(paces, LEFT, pos=paces.actionGeometry(paces.actions()[-1]).center())
    assert window.training.pace == FLAT_OUT
    assert [each.text() for each in paces.actions() if each.isChecked()] == ["As fast as possible"]
