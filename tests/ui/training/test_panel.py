import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from nnstudio import Document, dense
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.network.parameters import flatten
from nnstudio.ui.data.importer import Importer
from nnstudio.ui.theme import theme
from nnstudio.ui.training.panel import TrainingPanel
from tests.support.cards import pick_card
from tests.support.gui import answering, click, texts, type_into

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def host(qtbot):
    qtbot.addWidget(made := QWidget())
    return made


@pytest.fixture
def panel(qtbot, editor, controller, host):
    made = TrainingPanel(editor, controller, Importer(editor, host))
    qtbot.addWidget(made)
    made.resize(300, 380)
    with qtbot.waitActive(made):
        made.show()
    return made


def test_train_plots_scores_and_resets(panel, editor, controller, qtbot, until):
    start, monitor = editor.network, panel.monitor
    panel.train()
    until(lambda: not controller.active)
    plot = monitor.plot
    test_line, train_line = plot.curves.values()
    curve = editor.document.progress.curve
    assert np.array_equal(train_line.getData()[1], curve[:, 1])
    assert np.array_equal(test_line.getData()[1], curve[:, 2])
    assert monitor.epoch.text() == "Epoch 300"
    percent = int(100 * jobs.score(editor.document).value)
    until(lambda: any(f"accuracy {percent}" in text for text in texts(monitor)))
    picture = plot.grab().toImage()
    middle = picture.width() // 2
    drawn = {picture.pixelColor(middle, y).name() for y in range(picture.height())}
    assert theme.colours.accent.name() in drawn
    qtbot.mouseClick(panel.reset_button, LEFT)
    assert np.array_equal(flatten(editor.network), flatten(start))
    assert monitor.epoch.text() == "Epoch 0"


def test_train_without_data_asks_then_fits(panel, editor, until):
    def pick_iris(picker):
        pick_card(picker.cards, "iris")
        assert "4 inputs and 3 outputs" in picker.note.text()
        assert not picker.fit.isEnabled()
        click(picker, "Train")

    editor.open(Document(dense([2, 6, 1])))
    with answering(pick_iris):
        panel.step_epoch()
    until(lambda: editor.document.progress)
    assert (editor.network.sizes, editor.document.progress.epoch) == ((4, 6, 3), 1)


@pytest.mark.parametrize(("reply", "title"), [("Cancel", "Iris"), ("Use this data", "Circle")])
def test_declining_to_fit_leaves_the_network(panel, editor, reply, title):
    def decline(picker):
        pick_card(picker.cards, "circle")
        QTest.keyClick(picker.fit, Qt.Key.Key_Space)
        click(picker, reply)

    network = editor.network
    with answering(decline):
        click(panel, "Data")
    assert editor.network is network
    assert (editor.document.data.title, panel.data.text()) == (title, f"{title}…")


def test_divergence_is_explained(panel, editor, controller, until):
    document = fitting.with_data(Document(dense([4, 5, 3], "linear")), "iris")
    editor.open(jobs.with_settings(document, optimizer="sgd", batch_size=200))
    type_into(panel.learning_rate, "3")
    panel.train()
    until(panel.monitor.outcome.isVisible)
    assert "Lower the learning rate" in panel.monitor.outcome.text()
    assert not controller.active
    assert editor.document.progress.epoch > 0
    assert not panel.grab().isNull()


def test_samples_go_onto_the_canvas(panel, editor, qtbot):
    type_into(panel.sample.number, "142")
    qtbot.mouseClick(panel.sample.forward, LEFT)
    assert editor.document.case == (5.8, 2.7, 5.1, 1.9)
    assert panel.sample.number.text() == "143"  # although flower 102 has the same measurements
    assert panel.sample.answer.text().startswith(("✓ virginica", "virginica, taken for "))
    editor.apply("Set input", lambda old: old.with_input(0, 99.0))
    assert panel.sample.number.text() == ""


def test_settings_are_checked(panel, editor, qtbot):
    panel.setCurrentWidget(panel.settings)
    type_into(panel.settings.batch_size, "8")
    with qtbot.waitSignal(editor.refused):
        type_into(panel.settings.batch_size, "0")
    assert editor.document.training.batch_size == 8
    assert panel.settings.batch_size.text() == "8"


def test_controls_appear_when_they_apply_and_stay_in_place(panel, editor, controller, until):
    def buttons():
        texts(panel)  # lays it out
        shown = [each for each in panel.monitor.findChildren(QAbstractButton) if each.isVisible()]
        return {each: each.mapTo(panel, each.rect().center()) for each in shown}

    assert not buttons()
    assert [text[:11] for text in texts(panel.monitor)] == ["Press Train"]
    panel.step_epoch()
    until(lambda: editor.document.progress)
    places, plot = buttons(), panel.monitor.plot.geometry()
    for button in (panel.stop_button, panel.reset_button):
        QTest.mouseClick(button, LEFT)
        del places[button]
        assert (buttons(), panel.monitor.plot.geometry()) == (places, plot)
    editor.open(Document(dense([2, 1])))
    assert not buttons()
    assert not panel.sample.isVisible()


def test_only_a_run_that_ends_early_says_why(panel, editor, controller, until):
    for settings, says_why in (({"epochs": 2}, False), ({"stop_loss": 9}, True)):
        editor.open(jobs.with_settings(editor.document, **settings))
        panel.train()
        until(lambda: not controller.active)
        assert panel.monitor.outcome.isVisible() == says_why


def test_a_mistake_is_marked_only_on_a_trained_network(panel, editor):
    answer, start = panel.sample.answer, editor.document
    trained = running.train(start, epochs=1, learning_rate=1e-9)
    for document, shown, role in (
        (trained, "✗ setosa", "error"),
        (running.reset(trained), "setosa", ""),
    ):
        editor.open(document)
        assert (answer.shown_text(), answer.property("role")) == (shown, role)
    panel.resize(500, 380)
    texts(panel)
    assert answer.shown_text() == "setosa, taken for versicolor"
